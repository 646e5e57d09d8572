// Ticking bubbles in the tree, to introduce them or to make a group of them.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

void pick_to_introduce(Desk& desk);
void pick_for_new_group(Desk& desk);
void pick_members(Desk& desk, const Group& group);

}  // namespace bubbles::monitor

// The queue of what needs the operator, with each item in full.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

// At the need that the tree's bottom line shows: the selected bubble's, else the oldest.
void open_queue(Desk& desk);
const Need* need_at_hand(const Desk& desk);

}  // namespace bubbles::monitor

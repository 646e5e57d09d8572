// The queue of what needs the operator, with each item in full.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

// At the need with this key, else at the one that the bottom line shows.
void open_queue(Desk& desk, std::string_view key = "");
// For the tree's bottom line: the selected bubble's, else the oldest.
const Need* need_at_hand(const Desk& desk);

}  // namespace bubbles::monitor

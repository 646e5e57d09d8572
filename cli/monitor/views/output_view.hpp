// Scrolling back through a bubble's output.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

enum class AfterOutput { return_to_view, dive };
void open_output(Desk& desk, const Place& place, AfterOutput after = AfterOutput::return_to_view);

// A command that has ended is not run again by looking at it, so that shows its last output instead.
void dive_into(Desk& desk, const std::string& fleet, const Bubble& bubble);

}  // namespace bubbles::monitor

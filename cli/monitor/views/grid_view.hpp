// Every running bubble of every fleet, side by side.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

void open_grid(Desk& desk);

}  // namespace bubbles::monitor

// What can be opened from every view: fleets, themes, and stopping the fleet.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

void choose_fleet(Desk& desk);
void choose_theme(Desk& desk);
void confirm_stopping_fleet(Desk& desk);

}  // namespace bubbles::monitor

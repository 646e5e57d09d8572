// The fleet's mail as threads: the operator's own, and the traffic between agents.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

void open_mail(Desk& desk);

}  // namespace bubbles::monitor

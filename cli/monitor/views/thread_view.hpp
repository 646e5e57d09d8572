// One thread in full. Opening it is what marks the operator's mail read.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

void open_thread(Desk& desk, int64_t thread);

}  // namespace bubbles::monitor

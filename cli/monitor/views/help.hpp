// The help overlay, made from the key table.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

// The keys of the view on top come first, then the marks, then every other view's.
void open_help(Desk& desk);

}  // namespace bubbles::monitor

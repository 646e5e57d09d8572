// Writing mail.
#pragma once

#include "cli/monitor/desk.hpp"
#include "cli/monitor/model/threads.hpp"

namespace bubbles::monitor {

// `to` is an address, "@group", or empty.
void compose(Desk& desk, const std::string& to);
void compose_reply(Desk& desk, const Thread& thread);

}  // namespace bubbles::monitor

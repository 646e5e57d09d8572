// Answering what needs the operator. That rebuilds the queue, so `need` must be a copy.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

void allow(Desk& desk, const Need& need);
void refuse(Desk& desk, const Need& need, const std::string& reason = "");
void ask_for_reason(Desk& desk, const Need& need);
void answer(Desk& desk, const Need& need, const Texts& answers);
// Mail is marked read.
void dismiss(Desk& desk, const Need& need);

}  // namespace bubbles::monitor

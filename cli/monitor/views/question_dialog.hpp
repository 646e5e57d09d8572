// Answering an agent's questions, one after another: by its choices, or in one's own words.
#pragma once

#include "cli/monitor/desk.hpp"
#include "cli/monitor/model/request.hpp"

namespace bubbles::monitor {

void ask_questions(Desk& desk, const Need& need, std::vector<Question> questions);

}  // namespace bubbles::monitor

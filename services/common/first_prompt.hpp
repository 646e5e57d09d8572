// How an agent's first prompt gets from the supervisor to the program of ours that starts the agent.
#pragma once

#include <cstdlib>

#include "common/environment.hpp"

namespace bubbles {

// Not an argument, which `ps` shows to every user.
constexpr const char* first_prompt_variable = "BUBBLES_FIRST_PROMPT";

// Empty if there is none. No child inherits it afterwards.
inline std::string take_first_prompt() {
    std::string prompt = Environment::current().get(first_prompt_variable);
    unsetenv(first_prompt_variable);  // NOLINT(concurrency-mt-unsafe): before any thread
    return prompt;
}

}  // namespace bubbles

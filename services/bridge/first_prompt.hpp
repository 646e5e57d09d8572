// Giving Claude Code its first prompt where `ps` does not show it, and where no `pkill -f` can match its words.
#pragma once

#include <string>
#include <vector>

namespace bubbles::bridge {

// Runs `argv` with the prompt on its standard input. Claude reads that to its end, and then takes keys from /dev/tty.
[[noreturn]] void become_with_first_prompt(const std::vector<std::string>& argv);

}  // namespace bubbles::bridge

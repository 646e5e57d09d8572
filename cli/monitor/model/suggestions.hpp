// What a dialog offers while a field is typed.
#pragma once

#include <string>
#include <vector>

#include "cli/monitor/model/fleet.hpp"
#include "cli/monitor/ui/form.hpp"

namespace bubbles::monitor {

// The folders that start as `typed` does, which is relative to `base`.
std::vector<Suggestion> suggest_folders(const std::string& typed, const std::string& base, const std::string& home);
std::vector<Suggestion> suggest_models(const std::string& typed);
std::vector<Suggestion> suggest_recipients(const std::string& typed, const Fleet& fleet);

std::string with_home_spelled_out(const std::string& path, const std::string& home);
std::string with_home_as_tilde(const std::string& path, const std::string& home);

}  // namespace bubbles::monitor

// CLI11 is slow to compile, so only parser.cpp includes it; and slow to set up, so it is told of one verb only.
#pragma once

#include <optional>
#include <string>

#include "cli/ctl/verb.hpp"

namespace bubbles::ctl {

// The words that were given for each parameter, in the same order. Nothing if help was asked for. Throws UsageError.
using Given = std::vector<std::vector<std::string>>;
std::optional<Given> match_words(const std::vector<Parameter>& parameters, std::vector<std::string> words);

}  // namespace bubbles::ctl

// From words to typed values, checked before anything is sent.
#pragma once

#include "cli/ctl/parser.hpp"
#include "common/value.hpp"

namespace bubbles::ctl {

Record read_arguments(const std::vector<Parameter>& parameters, const Given& given);

// "512M", "1.5G", "2GiB" or plain bytes. The multiples are of 1024, as systemd's are.
std::optional<int64_t> parse_size(std::string_view text);

}  // namespace bubbles::ctl

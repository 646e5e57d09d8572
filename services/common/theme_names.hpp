// What the setting monitor.theme may be. The colours are the monitor's own affair.
#pragma once

#include <algorithm>
#include <array>

#include "common/error.hpp"
#include "common/text.hpp"

namespace bubbles {

constexpr std::array<std::string_view, 6> theme_names{"default", "dark", "light", "ocean", "ember", "mono"};

inline void require_theme_name(const std::string& name) {
    if (name.empty() || std::ranges::count(theme_names, name) > 0) return;
    fail(Code::invalid, "the setting monitor.theme must be one of {}, not {}",
         join({theme_names.begin(), theme_names.end()}, ", "), in_quotes(name));
}

}  // namespace bubbles

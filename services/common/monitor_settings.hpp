// What the settings monitor.theme and monitor.leader may be. The colours are the monitor's own affair.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace bubbles {

constexpr std::array<std::string_view, 6> theme_names{"default", "dark", "light", "ocean", "ember", "mono"};
void require_theme_name(const std::string& name);

// The control character for a name such as "ctrl+\" or "ctrl+a". Throws if there is none, or it is needed for typing.
char parse_leader(std::string_view name);

}  // namespace bubbles

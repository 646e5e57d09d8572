#include "common/monitor_settings.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/lower_case.hpp"
#include "common/text.hpp"

namespace bubbles {

void require_theme_name(const std::string& name) {
    if (name.empty() || std::ranges::count(theme_names, name) > 0) return;
    fail(Code::invalid, "the setting monitor.theme must be one of {}, not {}",
         join({theme_names.begin(), theme_names.end()}, ", "), in_quotes(name));
}

char parse_leader(std::string_view name) {
    std::string lower = in_lower_case(name);
    if (lower == "ctrl+space") lower = "ctrl+@";
    const char key = lower.size() == 6 && lower.starts_with("ctrl+") ? lower.back() : '\0';
    if (key < '@' || key > 'z' || key == '`') {
        fail(Code::invalid, R"({} cannot be the leader key; name a control key, such as "ctrl+\" or "ctrl+a")",
             in_quotes(name));
    }
    if (std::string_view("hijm[").find(key) != std::string_view::npos) {
        fail(Code::invalid,
             "{} cannot be the leader key: terminals send it for Backspace, Tab, Enter or Escape; choose another",
             in_quotes(name));
    }
    return static_cast<char>(key & 0x1f);
}

}  // namespace bubbles

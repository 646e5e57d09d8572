// Waiting for something that another process does.
#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace bubbles::test {

// Only a failing test ever waits this long, so it is sized for a loaded machine under the sanitizers.
constexpr std::chrono::seconds patience{90};

// Returns once `holds` does. Otherwise it throws, which ends the test, saying `what` and what was `seen` last.
void eventually(const std::string& what, const std::function<bool()>& holds,
                const std::function<std::string()>& seen = {});

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

}  // namespace bubbles::test

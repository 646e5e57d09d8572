// Themes, and fitting a colour to what the terminal has.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "cli/monitor/ui/style.hpp"

namespace bubbles::monitor {

struct Theme {
    std::string_view name;
    std::string_view about;
    bool coloured = true;
    Colour background = -1;
    Colour selection = -1;
    Colour on_selection = -1;  // -1: selected text keeps its ink
    std::array<Colour, static_cast<size_t>(Ink::tag) + 1> inks{};
};

// The default comes first.
std::span<const Theme> themes();
const Theme* find_theme(std::string_view name);

struct Look {
    Colour foreground = -1;
    Colour background = -1;
    bool bold = false;
    bool dim = false;
    bool italic = false;
    bool underline = false;
    bool inverse = false;
};

// `colours` is how many the terminal has. The result's colours are the numbers that it takes.
Look look_of(const Style& style, const Theme& theme, int colours);

}  // namespace bubbles::monitor

// Styled text. Views name an ink, and the theme gives it a colour.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/attach/watch.hpp"

namespace bubbles::monitor {

using attach::Colour;

enum class Ink : uint8_t { plain, faint, border, accent, good, warning, bad, tag };

struct Style {
    Ink ink = Ink::plain;
    bool bold = false;
    bool dim = false;
    bool italic = false;
    bool underline = false;
    bool inverse = false;
    bool selected = false;
    // A bubble's own colours, in a preview.
    Colour foreground = -1;
    Colour background = -1;

    bool operator==(const Style&) const = default;
};

constexpr Style bold(Ink ink = Ink::plain) {
    return {.ink = ink, .bold = true};
}

struct Piece {
    Piece(std::string words, Style look = {}) : text(std::move(words)), style(look) {}
    Piece(std::string words, Ink ink) : text(std::move(words)), style{.ink = ink} {}

    std::string text;
    Style style;
};
using Line = std::vector<Piece>;
using Document = std::vector<Line>;

}  // namespace bubbles::monitor

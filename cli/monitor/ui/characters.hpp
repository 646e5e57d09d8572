// Single characters, and what stands for them on a terminal that has only ASCII.
#pragma once

#include <string>
#include <string_view>

namespace bubbles::monitor {

constexpr bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
}

// Removes the first character of `text`. A byte that is not UTF-8 is read as Latin-1.
char32_t take_point(std::string_view& text);
std::string to_utf8(char32_t point);
int cells_of(char32_t point);
int width_of(std::string_view text);

char ascii_for(char32_t point);
std::string in_ascii(std::string_view text);

enum class Charset { unicode, ascii };

// Spells out each character that would take no cell, or that the terminal lacks: for text that must be seen exactly.
std::string spelled_out(std::string_view text, Charset charset);

bool contains_ignoring_case(std::string_view text, std::string_view part);

}  // namespace bubbles::monitor

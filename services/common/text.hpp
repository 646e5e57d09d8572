// Text is checked where it enters, and made harmless where it is shown.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bubbles {

// Text is what both D-Bus and PostgreSQL accept: UTF-8 with no NUL and no Unicode noncharacter.
// Throws an error that names `what` and the place.
void require_text(std::string_view what, std::string_view text, size_t max_bytes);

// For bytes that cannot be refused, such as a program's output: U+FFFD stands for whatever is not text.
std::string repaired(std::string_view bytes);

enum class Lines { one, many };

// Spells out control characters and invisible ones (\x1b, \u202e), so that a terminal shows them and obeys none.
// Lines::many keeps line feeds and tabs.
std::string printable(std::string_view text, Lines lines = Lines::one);

size_t count_characters(std::string_view text);
// In terminal cells.
size_t display_width(std::string_view text);
// The longest start of `text` that fits in `cells`.
std::string_view fitting_prefix(std::string_view text, size_t cells);
// Ends in an ellipsis if something was cut.
std::string shortened(std::string_view text, size_t cells);

// Somebody's words inside a message of ours: printable, short, and in quotes.
std::string in_quotes(std::string_view text);

// Up to three candidates that `word` may be a slip for, the closest first.
std::vector<std::string> near_matches(std::string_view word, const std::vector<std::string>& candidates);

std::string_view trimmed(std::string_view text);
// Empty text has no parts, and a separator at the end starts none.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
// Nothing unless the whole text is a decimal integer.
std::optional<int64_t> parse_integer(std::string_view text);

}  // namespace bubbles

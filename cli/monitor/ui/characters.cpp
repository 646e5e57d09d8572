#include "cli/monitor/ui/characters.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>

#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

std::u32string folded(std::string_view text) {
    std::u32string points;
    while (!text.empty()) points += static_cast<char32_t>(utf8proc_tolower(static_cast<int32_t>(take_point(text))));
    return points;
}

}  // namespace

char32_t take_point(std::string_view& text) {
    int32_t point = 0;
    auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &point);
    if (size < 1) point = static_cast<unsigned char>(text.front()), size = 1;
    text.remove_prefix(size);
    return point;
}

std::string to_utf8(char32_t point) {
    std::array<uint8_t, 4> bytes{};
    const auto size = utf8proc_encode_char(static_cast<int32_t>(point), bytes.data());
    return {bytes.begin(), bytes.begin() + size};
}

int cells_of(char32_t point) {
    return point < 0x80 ? 1 : utf8proc_charwidth(static_cast<int32_t>(point));
}

int width_of(std::string_view text) {
    return static_cast<int>(display_width(printable(text)));
}

char ascii_for(char32_t point) {
    // clang-format off
    static constexpr std::u32string_view marks = U"≠△⟳▁▂▃▄▅▆▇█●○◐◆■✗✓⚑⚡▣✉▾▸·…↑↓←→↪‹›❯✻⏺⎿─━╌═│┃\u00a0";
    // clang-format on
    static constexpr std::string_view plain = "%^*__==####*o.$#Xx!+s@v>-~^v<>\\<>>**`---=|| ";
    static_assert(marks.size() == plain.size());
    if (point < 0x80) return static_cast<char>(point);
    if (const size_t at = marks.find(point); at != std::u32string_view::npos) return plain[at];
    return point >= U'─' && point <= U'╿' ? '+' : '?';
}

std::string in_ascii(std::string_view text) {
    std::string plain;
    while (!text.empty()) plain += ascii_for(take_point(text));
    return plain;
}

std::string spelled_out(std::string_view text, Charset charset) {
    std::string shown;
    while (!text.empty()) {
        const char32_t point = take_point(text);
        const utf8proc_property_t& known = *utf8proc_get_property(static_cast<int32_t>(point));
        const bool visible = cells_of(point) > 0 && known.ignorable == 0 && known.category != UTF8PROC_CATEGORY_ZS &&
                             known.category != UTF8PROC_CATEGORY_CN;
        if (point < 0x80 || (charset == Charset::unicode && visible)) {
            shown += to_utf8(point);
        } else {
            shown += fmt::format("\\u{:04x}", static_cast<uint32_t>(point));
        }
    }
    return shown;
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
    return folded(text).find(folded(part)) != std::u32string::npos;
}

}  // namespace bubbles::monitor

// Text, and the shadow as a whole. Escape sequences are in shadow_sequences.cpp.
#include "host/shadow.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstring>

namespace bubbles::host {
namespace {

constexpr char32_t joiner = 0x200D;
constexpr size_t longest_glyph = 16;
// What DEC's graphics have in place of '_' to '~'.
constexpr std::u32string_view line_drawing = U" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

bool is_ascii_letter(char byte) {
    return byte >= ' ' && byte <= '~';
}

char32_t take_point(std::string_view& bytes) {
    int32_t point = 0;
    const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(bytes.data()), std::ssize(bytes), &point);
    bytes.remove_prefix(size > 0 ? size : 1);
    return size > 0 ? point : U'\uFFFD';
}

// Emoji are spelled with joiners and skin tones, and take the room of their first part.
bool continues_emoji(std::u32string_view glyph, char32_t point) {
    constexpr char32_t first_symbol = 0x2600;
    if (glyph.empty() || glyph.front() < first_symbol) return false;
    return (glyph.back() == joiner && point >= first_symbol) || (point >= 0x1F3FB && point <= 0x1F3FF);
}

}  // namespace

Shadow::Shadow(Size size, size_t history_lines) : grid_(size, history_lines), bottom_(size.rows - 1) {}

void Shadow::feed(std::string_view bytes) {
    Scanner().scan(bytes, [this](const Token& token) {
        if (token.type == Token::Type::text) text(token.bytes);
        if (token.type == Token::Type::csi) control_sequence(Csi(token.bytes));
        if (token.type == Token::Type::escape) escape(token.bytes);
    });
    grid_.flush();
}

void Shadow::skip(std::string_view bytes) {
    // Nothing before the last reset of the style matters.
    for (size_t end = bytes.size(); end > 0;) {
        const void* found = memrchr(bytes.data(), esc, end);
        if (found == nullptr) break;
        end = static_cast<const char*>(found) - bytes.data();
        if (const auto rest = bytes.substr(end); rest.starts_with("\x1b[0m") || rest.starts_with("\x1b[m")) {
            bytes = rest;
            break;
        }
    }
    Scanner().scan(bytes, [this](const Token& token) {
        if (token.type == Token::Type::csi && token.bytes.back() == 'm') control_sequence(Csi(token.bytes));
    });
}

bool Shadow::can_skip() const {
    return top_ == 0 && bottom_ == grid_.size().rows - 1 && !cursor_.line_drawing[0] && !cursor_.line_drawing[1];
}

void Shadow::resize(Size size) {
    if (size == grid_.size()) return;
    grid_.set_style({});
    grid_.resize(size);
    grid_.set_style(cursor_.style);
    top_ = 0;
    bottom_ = size.rows - 1;
}

Cursor Shadow::cursor() const {
    Cursor now = cursor_;
    now.column = grid_.column();
    now.row = grid_.row();
    return now;
}

Snapshot Shadow::snapshot() const {
    return {.size = grid_.size(),
            .lines = grid_.lines(),
            .cursor = cursor(),
            .saved = saved_[on_alternate_screen() ? 1 : 0],
            .top = top_,
            .bottom = bottom_,
            .wraps = wraps_,
            .inserts = grid_.has_flag(TSM_SCREEN_INSERT_MODE)};
}

std::vector<Line> Shadow::alternate_lines() {
    const bool was_on_it = on_alternate_screen();
    grid_.set_flag(TSM_SCREEN_ALTERNATE, true);
    std::vector<Line> lines = grid_.lines();
    grid_.set_flag(TSM_SCREEN_ALTERNATE, was_on_it);
    return lines;
}

void Shadow::text(std::string_view bytes) {
    while (!bytes.empty()) {
        if (is_ascii_letter(bytes.front())) {
            const size_t size =
                std::ranges::find_if_not(bytes, [](char c) { return is_ascii_letter(c); }) - bytes.begin();
            print_ascii(bytes.substr(0, size));
            bytes.remove_prefix(size);
        } else if (const char32_t point = take_point(bytes); point < 0xA0) {
            control(static_cast<char>(point));
        } else {
            print(point);
        }
    }
}

void Shadow::control(char byte) {
    switch (byte) {
    case '\b':
        tsm_screen_move_left(grid_.screen(), 1);
        break;
    case '\t':
        if (grid_.column() < grid_.size().columns) tsm_screen_tab_right(grid_.screen(), 1);
        break;
    case '\n':
    case '\v':
    case '\f':
        line_feed();
        break;
    case '\r':
        tsm_screen_move_line_home(grid_.screen());
        break;
    case '\x0e':
    case '\x0f':
        cursor_.shifted = byte == '\x0e';
        return;
    default:
        return;
    }
    glyph_.clear();
}

void Shadow::print_ascii(std::string_view letters) {
    if (cursor_.line_drawing[cursor_.shifted ? 1 : 0]) {
        for (const char letter : letters) print(letter >= '_' ? line_drawing[letter - '_'] : letter);
        return;
    }
    glyph_.clear();
    glyph_.push_back(letters.back());
    glyph_width_ = 1;
    while (!letters.empty()) {
        make_room(1);
        const std::string_view fitting = letters.substr(0, grid_.size().columns - grid_.column());
        grid_.write_ascii(fitting);
        letters.remove_prefix(fitting.size());
    }
}

void Shadow::print(char32_t point) {
    const int width = utf8proc_charwidth(static_cast<int32_t>(point));
    if (width > 0 && !continues_emoji(glyph_, point)) {
        glyph_.clear();
        glyph_.push_back(point);
        glyph_width_ = width;
        put_glyph();
    } else if (!glyph_.empty() && glyph_.size() < longest_glyph && grid_.column() >= glyph_width_) {
        glyph_ += point;
        const bool inserts = grid_.has_flag(TSM_SCREEN_INSERT_MODE);
        grid_.set_flag(TSM_SCREEN_INSERT_MODE, false);
        const int start = grid_.column() - glyph_width_;
        tsm_screen_move_to(grid_.screen(), start, grid_.row());
        put_glyph();
        grid_.set_flag(TSM_SCREEN_INSERT_MODE, inserts);
    }
}

void Shadow::put_glyph() {
    make_room(glyph_width_);
    grid_.write(glyph_, glyph_width_);
}

void Shadow::make_room(int width) {
    const int columns = grid_.size().columns;
    if (grid_.column() + width <= columns) return;
    tsm_screen_move_to(grid_.screen(), wraps_ ? 0 : columns - width, grid_.row());
    if (wraps_) line_feed();
}

void Shadow::line_feed() {
    if (grid_.row() == bottom_) {
        grid_.scroll_up(1);
    } else {
        tsm_screen_move_down(grid_.screen(), 1, false);
    }
}

}  // namespace bubbles::host

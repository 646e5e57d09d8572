// The cells of a terminal's two screens, kept by libtsm.
//
// libtsm's cell holds one code point, measured by an old table, and fewer looks than programs use. So a style is packed
// into the bytes of its attributes, and a glyph that it would get wrong is stored as a stand-in of the right width.
#pragma once

#include <libtsm.h>

#include <deque>
#include <map>
#include <memory>

#include "host/strokes.hpp"

namespace bubbles::host {

class Grid {
public:
    // Keeps the last `history_lines` lines that scroll off the main screen.
    Grid(Size size, size_t history_lines);

    // For the cursor, margins and tab stops. The cursor is no longer about to wrap.
    tsm_screen* screen() {
        about_to_wrap_ = false;
        return screen_.get();
    }
    // For whatever changes cells and is not done by this class.
    tsm_screen* cells();

    Size size() const { return size_; }
    // Equal to the width after a write to the last column.
    int column() const {
        const auto column = static_cast<int>(tsm_screen_get_cursor_x(screen_.get()));
        return about_to_wrap_ && column == size_.columns - 1 ? size_.columns : column;
    }
    int row() const { return static_cast<int>(tsm_screen_get_cursor_y(screen_.get())); }

    bool has_flag(unsigned flag) const { return (tsm_screen_get_flags(screen_.get()) & flag) != 0; }
    void set_flag(unsigned flag, bool on);

    // For what is written next. Its background is also that of what is erased.
    void set_style(const Style& style);
    // These three are put off until flush(), and `text` must last until then. What is written must fit on the row.
    void write_ascii(std::string_view text);
    void write(std::u32string_view glyph, int width);
    void erase_to_end_of_row();
    void flush();

    // No more than the scroll region's height.
    void scroll_up(int count);
    // Keeps the cursor's row on the screen, and resets the scroll region.
    void resize(Size size);

    std::vector<Line> lines() const;
    std::deque<Line> take_history();

private:
    uint32_t symbol_for(std::u32string_view glyph, int width);
    void add(const Stroke& stroke);
    void collect_history();

    std::unique_ptr<tsm_screen, void (*)(tsm_screen*)> screen_;
    Size size_;
    tsm_screen_attr attributes_{};
    std::vector<Stroke> strokes_;
    bool about_to_wrap_ = false;

    std::vector<std::u32string> stood_in_for_;
    std::map<std::u32string, uint32_t, std::less<>> stand_in_numbers_;

    size_t history_lines_;
    int uncollected_ = 0;  // lines in libtsm's own history, where each costs twenty times as much
    std::deque<Line> history_;
};

}  // namespace bubbles::host

// What a terminal would be showing: text and the sequences that draw, applied to a grid.
#pragma once

#include "host/grid.hpp"

namespace bubbles::host {

// What DECSC saves.
struct Cursor {
    int column = 0;  // equal to the width if the next character will wrap
    int row = 0;
    Style style;
    std::array<bool, 2> line_drawing{};  // whether G0 and G1 are DEC's graphics
    bool shifted = false;                // to G1
    bool origin_mode = false;

    bool operator==(const Cursor&) const = default;
};

// All that it takes to make another terminal look, and go on, the same.
struct Snapshot {
    Size size;
    std::vector<Line> lines;
    Cursor cursor;
    std::optional<Cursor> saved;
    int top = 0;  // the scroll region's first and last rows
    int bottom = 0;
    bool wraps = true;
    bool inserts = false;

    bool operator==(const Snapshot&) const = default;
};

class Shadow {
public:
    explicit Shadow(Size size, size_t history_lines = 0);

    // Whole tokens only.
    void feed(std::string_view bytes);
    // In place of feed(), for output that is about to be erased or scrolled away: only the style that it leaves counts.
    void skip(std::string_view bytes);
    // Whether skip() is enough for drawing that is followed by a clear, and for plain text that is followed by more.
    bool can_skip() const;
    void resize(Size size);

    bool on_alternate_screen() const { return grid_.has_flag(TSM_SCREEN_ALTERNATE); }
    Cursor cursor() const;
    int top_row() const { return cursor_.origin_mode ? top_ : 0; }
    Snapshot snapshot() const;
    // What is, or was last, on the alternate screen.
    std::vector<Line> alternate_lines();
    std::deque<Line> take_history() { return grid_.take_history(); }

private:
    void text(std::string_view bytes);
    void control(char byte);
    void print_ascii(std::string_view letters);
    void print(char32_t point);
    void put_glyph();
    void make_room(int width);
    void line_feed();

    void escape(std::string_view bytes);
    void control_sequence(const Csi& csi);
    bool move(const Csi& csi);
    bool edit(const Csi& csi);
    void erase_in_display(int part);
    void erase_in_line(int part);
    void set_private_mode(int mode, bool on);
    void set_region(int top, int bottom);
    void move_to(int column, int row);
    void save_cursor();
    void restore_cursor();
    void soft_reset();
    void reset();

    Grid grid_;
    Cursor cursor_;                               // but for its position, which the grid has
    std::array<std::optional<Cursor>, 2> saved_;  // for the main screen and the alternate one
    int top_ = 0;
    int bottom_ = 0;
    bool wraps_ = true;

    // The last thing printed, for marks to combine with and for REP.
    std::u32string glyph_;
    int glyph_width_ = 1;
};

}  // namespace bubbles::host

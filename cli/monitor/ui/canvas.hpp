// A frame in memory. Whatever is put on it is made printable first, so no view can send the terminal a command.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "cli/monitor/ui/style.hpp"

namespace bubbles::monitor {

struct Point {
    int x = 0;
    int y = 0;
};

struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    Rect row(int index) const { return {x, y + index, width, 1}; }
    Rect inset(int across, int down = 0) const { return {x + across, y + down, width - 2 * across, height - 2 * down}; }
    // Each removes a strip from this rectangle, and gives it.
    Rect cut_top(int rows);
    Rect cut_bottom(int rows);
    Rect cut_left(int columns);
};

struct Cell {
    std::array<char32_t, 4> points{U' '};  // a character, then its combining marks
    int width = 1;                         // 0 for the right half of a wide character
    Style style;

    bool operator==(const Cell&) const = default;
};

int width_of(const Line& line);

class Canvas {
public:
    Canvas(int width, int height);
    Rect area() const { return {0, 0, width_, height_}; }

    enum class Overflow { ellipsis, crop };
    // On the first row of `where`, leaving out the first `skip` cells of the line.
    void put(Rect where, const Line& line, Overflow overflow = Overflow::ellipsis, int skip = 0);
    // `right` at the right edge, and `left` in the room that remains.
    void put_apart(Rect where, const Line& left, const Line& right);
    void put_lines(Rect where, std::span<const Line> lines);
    // A few lines in the middle of an empty pane.
    void put_centred(Rect where, const Document& lines);
    void fill(Rect where, char32_t point, Style style = {});
    // Each joins the rules that it touches.
    void horizontal_rule(Rect where);
    void vertical_rule(Rect where);
    // Clears the box, and gives its inside.
    Rect frame(Rect box, const Line& title, Style border);
    void restyle(Rect where, const std::function<void(Style&)>& change);
    void select(Rect where);

    std::optional<Point> cursor;

    // The last one registered lies on top.
    void on_click(Rect where, std::function<void()> act) { targets_.emplace_back(where, std::move(act)); }
    void forget_clicks() { targets_.clear(); }
    std::function<void()> target_at(Point point) const;

    std::span<const Cell> cells(int y) const;
    // Without trailing blanks.
    std::string text(int y) const;

private:
    Cell* at(int x, int y);
    void set(int x, int y, const Cell& cell);
    void join_rule(int x, int y, char32_t plain, char32_t joined);

    int width_;
    int height_;
    std::vector<Cell> cells_;
    std::vector<std::pair<Rect, std::function<void()>>> targets_;
};

}  // namespace bubbles::monitor

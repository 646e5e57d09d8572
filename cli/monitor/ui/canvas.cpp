#include "cli/monitor/ui/canvas.hpp"

#include <algorithm>

#include "cli/monitor/ui/characters.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {

Rect Rect::cut_top(int rows) {
    rows = std::max(0, std::min(rows, height));
    y += rows;
    height -= rows;
    return {x, y - rows, width, rows};
}

Rect Rect::cut_bottom(int rows) {
    rows = std::max(0, std::min(rows, height));
    height -= rows;
    return {x, y + height, width, rows};
}

Rect Rect::cut_left(int columns) {
    columns = std::max(0, std::min(columns, width));
    x += columns;
    width -= columns;
    return {x - columns, y, columns, height};
}

int width_of(const Line& line) {
    int width = 0;
    for (const Piece& piece : line) width += width_of(piece.text);
    return width;
}

Canvas::Canvas(int width, int height) : width_(width), height_(height), cells_(static_cast<size_t>(width) * height) {}

Cell* Canvas::at(int x, int y) {
    return x < 0 || y < 0 || x >= width_ || y >= height_ ? nullptr : &cells_[static_cast<size_t>(y) * width_ + x];
}

// Half of a wide character is never left behind.
void Canvas::set(int x, int y, const Cell& cell) {
    if (at(x, y) == nullptr || at(x + cell.width - 1, y) == nullptr) return;
    if (at(x, y)->width == 0) *at(x - 1, y) = Cell();
    if (Cell* after = at(x + cell.width, y); after != nullptr && after->width == 0) *after = Cell();
    *at(x, y) = cell;
    if (cell.width == 2) *at(x + 1, y) = {.width = 0, .style = cell.style};
}

void Canvas::put(Rect where, const Line& line, Overflow overflow, int skip) {
    if (where.width <= 0 || where.height <= 0) return;
    const int end = where.x + where.width;
    int x = where.x - skip;
    Cell* last = nullptr;
    for (const Piece& piece : line) {
        const std::string shown = printable(piece.text);
        for (std::string_view rest = shown; !rest.empty();) {
            const char32_t point = take_point(rest);
            const int width = cells_of(point);
            if (width == 0) {
                if (last != nullptr && last->points.back() == 0) *std::ranges::find(last->points, 0) = point;
                continue;
            }
            if (x + width > end) {
                if (overflow == Overflow::ellipsis) set(end - 1, where.y, {{U'…'}, 1, piece.style});
                return;
            }
            if (x >= where.x) {
                set(x, where.y, {{point}, width, piece.style});
                last = at(x, where.y);
            }
            x += width;
        }
    }
}

void Canvas::put_apart(Rect where, const Line& left, const Line& right) {
    const int taken = width_of(right);
    put(where.cut_left(where.width - taken - (taken > 0 ? 1 : 0)), left);
    where.cut_left(where.width - taken);
    put(where, right);
}

void Canvas::put_lines(Rect where, std::span<const Line> lines) {
    for (int row = 0; row < where.height && row < std::ssize(lines); ++row) put(where.row(row), lines[row]);
}

void Canvas::put_centred(Rect where, const Document& lines) {
    where.cut_top((where.height - static_cast<int>(lines.size())) / 2);
    for (const Line& line : lines) {
        Rect row = where.cut_top(1);
        row.cut_left((row.width - width_of(line)) / 2);
        put(row, line);
    }
}

void Canvas::fill(Rect where, char32_t point, Style style) {
    for (int y = where.y; y < where.y + where.height; ++y) {
        for (int x = where.x; x < where.x + where.width; ++x) set(x, y, {{point}, 1, style});
    }
}

void Canvas::join_rule(int x, int y, char32_t plain, char32_t joined) {
    Cell* cell = at(x, y);
    if (cell != nullptr && cell->style.ink == Ink::border && cell->points[0] == plain) cell->points[0] = joined;
}

void Canvas::horizontal_rule(Rect where) {
    fill(where, U'─', {Ink::border});
    join_rule(where.x - 1, where.y, U'│', U'├');
}

void Canvas::vertical_rule(Rect where) {
    fill(where, U'│', {Ink::border});
    join_rule(where.x, where.y - 1, U'─', U'┬');
    join_rule(where.x, where.y + where.height, U'─', U'┴');
}

Rect Canvas::frame(Rect box, const Line& title, Style border) {
    fill(box, U'│', border);
    fill(box.inset(1), U'─', border);
    fill(box.inset(1, 1), U' ');
    const int right = box.x + box.width - 1;
    const int bottom = box.y + box.height - 1;
    set(box.x, box.y, {{U'╭'}, 1, border});
    set(right, box.y, {{U'╮'}, 1, border});
    set(box.x, bottom, {{U'╰'}, 1, border});
    set(right, bottom, {{U'╯'}, 1, border});
    const Rect label{box.x + 1, box.y, std::min(width_of(title) + 2, box.width - 2), 1};
    fill(label, U' ');
    put(label.inset(1), title);
    return box.inset(1, 1);
}

void Canvas::restyle(Rect where, const std::function<void(Style&)>& change) {
    for (int y = where.y; y < where.y + where.height; ++y) {
        for (int x = where.x; x < where.x + where.width; ++x) {
            if (Cell* cell = at(x, y)) change(cell->style);
        }
    }
}

void Canvas::select(Rect where) {
    restyle(where, [](Style& style) { style.selected = true; });
}

std::function<void()> Canvas::target_at(Point point) const {
    const auto found = std::find_if(targets_.rbegin(), targets_.rend(), [&](const auto& target) {
        const auto [x, y, width, height] = target.first;
        return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
    });
    return found == targets_.rend() ? nullptr : found->second;
}

std::span<const Cell> Canvas::cells(int y) const {
    return std::span(cells_).subspan(static_cast<size_t>(y) * width_, width_);
}

std::string Canvas::text(int y) const {
    std::string text;
    for (const Cell& cell : cells(y)) {
        for (const char32_t point : cell.points) {
            if (cell.width > 0 && point != 0) text += to_utf8(point);
        }
    }
    return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace bubbles::monitor

#include "host/paint.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/viewer_protocol.hpp"

namespace bubbles::host {

const std::string_view drawing_defaults = "\0337\x1b[r\0338\x1b[0m\x1b(B\x1b)B\x0f\x1b[4l\x1b[?7h";

namespace {

std::string position(int column, int row) {
    return fmt::format("\x1b[{};{}H", row + 1, column + 1);
}

// From the start of a row that is blank, in the default style.
std::string draw(const Line& line, int columns) {
    std::string output;
    Style style;
    int column = 0;
    for (const Run& run : line) {
        if (run.style != style) output += (style = run.style).sequence();
        if (column + run.cells > columns) {
            output += fitting_prefix(run.text, columns - column);
            break;
        }
        output += run.text;
        column += run.cells;
        if (run.uncertain_width && column < columns) output += fmt::format("\x1b[{}G", column + 1);
    }
    return style == Style{} ? output : output + "\x1b[0m";
}

Line padded(Line line, int columns) {
    for (const Run& run : line) columns -= run.cells;
    if (columns > 0) line.push_back({.text = std::string(columns, ' '), .cells = columns});
    return line;
}

Line banner_line(std::string_view banner, int columns) {
    std::string text = shortened(" " + printable(banner), columns);
    text.append(columns - std::min<size_t>(columns, display_width(text)), ' ');
    return {{.text = text, .style = {.looks = viewer::bold | viewer::inverse}, .cells = columns}};
}

std::string pen_of(const Cursor& cursor) {
    return fmt::format("{}\x1b({}\x1b){}{}", cursor.style.sequence(), cursor.line_drawing[0] ? '0' : 'B',
                       cursor.line_drawing[1] ? '0' : 'B', cursor.shifted ? '\x0e' : '\x0f');
}

std::string drawing_state(const Snapshot& snapshot) {
    std::string output;
    if (snapshot.saved) {
        output +=
            position(snapshot.saved->column, snapshot.saved->row) + pen_of(*snapshot.saved) + "\0337" + pen_of({});
    }
    if (snapshot.top != 0 || snapshot.bottom != snapshot.size.rows - 1) {
        output += fmt::format("\x1b[{};{}r", snapshot.top + 1, snapshot.bottom + 1);
    }
    const Cursor& cursor = snapshot.cursor;
    if (cursor.origin_mode) output += "\x1b[?6h";
    const int row = std::max(0, cursor.row - (cursor.origin_mode ? snapshot.top : 0));
    if (cursor.column < snapshot.size.columns) {
        output += position(cursor.column, row);
    } else {
        // Only writing the last column leaves a terminal about to wrap.
        output += position(0, row) + draw(padded(snapshot.lines[cursor.row], cursor.column), cursor.column);
    }
    return output + pen_of(cursor) + (snapshot.inserts ? "\x1b[4h" : "") + (snapshot.wraps ? "" : "\x1b[?7l");
}

}  // namespace

std::string paint(const Snapshot& snapshot, Size viewport, std::string_view banner) {
    const Cursor& cursor = snapshot.cursor;
    const int first = std::max(0, cursor.row + 1 - viewport.rows);
    const int banner_row = cursor.row == first ? viewport.rows - 1 : 0;
    // With wrapping off, a terminal that thinks a glyph wider than we do cannot push a row into the next.
    std::string output = "\x1b[?6l\x1b[r\x1b[4l\x1b[?7l" + pen_of({});
    for (int row = 0; row < viewport.rows; ++row) {
        output += position(0, row) + "\x1b[K";
        if (!banner.empty() && row == banner_row) {
            output += draw(banner_line(banner, viewport.columns), viewport.columns);
        } else if (first + row < snapshot.size.rows) {
            output += draw(snapshot.lines[first + row], viewport.columns);
        }
    }
    output += "\x1b[?7h";
    return output + (viewport == snapshot.size ? drawing_state(snapshot) : position(cursor.column, cursor.row - first));
}

std::string step_below(const Snapshot& snapshot) {
    int row = snapshot.size.rows - 1;
    while (row > snapshot.cursor.row && snapshot.lines[row].empty()) --row;
    return position(0, row) + (snapshot.lines[row].empty() ? "" : "\r\n");
}

std::string encode_lines(const std::vector<Line>& lines) {
    std::string encoded;
    for (const Line& line : lines) {
        for (const auto& [text, style, cells, uncertain_width] : line) {
            encoded += fmt::format("{}\t{}\t{}\t{}\t", style.foreground, style.background, style.looks, text);
        }
        encoded += '\n';
    }
    return encoded;
}

}  // namespace bubbles::host

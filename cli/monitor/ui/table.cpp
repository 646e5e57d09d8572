#include "cli/monitor/ui/table.hpp"

#include <algorithm>

#include "cli/monitor/ui/characters.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

constexpr int gap = 2;
constexpr size_t widest_cell = 44;
constexpr int narrowest_text = 8;

}  // namespace

void Table::fill(std::vector<Column> columns, Document rows) {
    columns_ = std::move(columns);
    rows_ = std::move(rows);
    widths_.clear();
    for (size_t index = 0; index < columns_.size(); ++index) {
        int width = width_of(columns_[index].heading);
        for (Line& row : rows_) {
            std::string& text = row.at(index).text;
            text = printable(text);
            if (index + 1 < columns_.size()) text = shortened(text, widest_cell);
            width = std::max(width, width_of(text));
        }
        widths_.push_back(width);
    }
    cursor_.go_to(cursor_.index(), count());
}

Line Table::aligned(const Line& cells, int room) const {
    Line line;
    for (size_t index = 0; index < cells.size(); ++index) {
        // Half of a figure would read as another figure, and a stub of text as nothing.
        if (room < (columns_[index].is_figure ? widths_[index] : std::min(widths_[index], narrowest_text))) break;
        const Piece& cell = cells[index];
        const bool is_last = index + 1 == cells.size();
        const std::string padding(widths_[index] - width_of(cell.text), ' ');
        if (index > 0) line.emplace_back(std::string(gap, ' '));
        line.emplace_back(columns_[index].is_figure ? padding + cell.text : cell.text + (is_last ? "" : padding),
                          cell.style);
        room -= widths_[index] + gap;
    }
    return line;
}

void Table::paint(Canvas& canvas, Rect area) {
    const int room = area.width - 3;
    Line headings;
    for (const Column& column : columns_) headings.emplace_back(column.heading, Ink::faint);
    paint_list_row(canvas, area.cut_top(1), aligned(headings, room), {}, false);
    cursor_.fit(count(), area.height);
    for (int index = cursor_.top(); index < std::min(count(), cursor_.top() + area.height); ++index) {
        const Rect row = area.row(index - cursor_.top());
        paint_list_row(canvas, row, aligned(rows_[index], room), {}, index == cursor_.index());
        canvas.on_click(row, [this, index] { cursor_.go_to(index, count()); });
    }
    paint_scrollbar(canvas, {area.x + area.width - 1, area.y, 1, area.height}, cursor_.top(), count());
}

}  // namespace bubbles::monitor

#include "cli/monitor/ui/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/monitor/ui/characters.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

constexpr int wheel_rows = 3;

std::optional<int> distance_of(Action action, int page, int count) {
    switch (action) {
    case Action::up:
        return -1;
    case Action::down:
        return 1;
    case Action::wheel_up:
        return -wheel_rows;
    case Action::wheel_down:
        return wheel_rows;
    case Action::page_up:
        return -page;
    case Action::page_down:
        return page;
    case Action::first:
        return -count;
    case Action::last:
        return count;
    default:
        return std::nullopt;
    }
}

}  // namespace

std::string as_shown(std::string_view text) {
    std::string shown;
    for (const char byte : printable(text, Lines::many)) shown.append(byte == '\t' ? 4 : 1, byte == '\t' ? ' ' : byte);
    return shown;
}

std::vector<std::string_view> wrapped(std::string_view line, int width) {
    std::vector<std::string_view> parts;
    do {
        // Two cells hold any character, so each turn makes progress.
        std::string_view part = fitting_prefix(line, std::max(width, 2));
        const size_t space = part.rfind(' ');
        if (part.size() < line.size() && space != std::string_view::npos && space >= part.size() / 2) {
            part = part.substr(0, space + 1);
        }
        parts.push_back(part);
        line.remove_prefix(part.size());
    } while (!line.empty());
    return parts;
}

void add_text(Document& document, std::string_view text, int width, Style style) {
    for (const std::string& line : split(as_shown(text), '\n')) {
        for (const std::string_view part : wrapped(line, width)) document.push_back({{std::string(part), style}});
    }
}

void add_code(Document& document, std::string_view text, int width, const Piece& gutter, Style style) {
    const int indent = width_of(gutter.text);
    const Piece continuation("↪" + std::string(std::max(0, indent - 1), ' '), Ink::faint);
    for (const std::string& line : split(as_shown(text), '\n')) {
        for (const std::string_view part : wrapped(line, width - indent)) {
            document.push_back({part.data() == line.data() ? gutter : continuation, {std::string(part), style}});
        }
    }
}

void append(Line& line, const Line& more) {
    line.insert(line.end(), more.begin(), more.end());
}

Line dotted(const std::vector<Piece>& parts) {
    Line line;
    for (const Piece& part : parts) {
        if (part.text.empty()) continue;
        if (!line.empty()) line.emplace_back(" · ", Ink::faint);
        line.push_back(part);
    }
    return line;
}

void ListCursor::go_to(int index, int count) {
    index_ = std::max(0, std::min(index, count - 1));
}

bool ListCursor::move(Action action, int count) {
    const auto distance = distance_of(action, height_, count);
    if (!distance) return false;
    const bool wraps = count > 0 && (action == Action::up || action == Action::down);
    go_to(wraps ? (index_ + *distance + count) % count : index_ + *distance, count);
    return true;
}

void ListCursor::fit(int count, int height) {
    height_ = std::max(height, 1);
    go_to(index_, count);
    top_ = std::max(0, std::min(std::clamp(top_, index_ - height_ + 1, index_), count - height_));
}

bool Pager::move(Action action) {
    const auto distance =
        distance_of(action == Action::read ? Action::page_down : action, std::max(1, height_ - 1), count_);
    if (!distance) return false;
    top_ += *distance;
    fit(count_, height_);
    return true;
}

int Pager::fit(int count, int height) {
    count_ = count;
    height_ = std::max(height, 0);
    return top_ = std::max(0, std::min(top_, count_ - height_));
}

void Pager::paint(Canvas& canvas, Rect area, const Document& document) {
    fit(static_cast<int>(document.size()), area.height);
    canvas.put_lines(area.inset(1), std::span(document).subspan(top_));
    paint_scrollbar(canvas, {area.x + area.width - 1, area.y, 1, area.height}, top_, count_);
}

std::string Pager::position() const {
    return count_ <= height_ ? "" : fmt::format("{}-{} of {}", top_ + 1, top_ + height_, count_);
}

Panes split_panes(Canvas& canvas, Rect area, int list_rows) {
    constexpr int wide = 130;
    if (area.width >= wide) {
        const Rect list = area.cut_left(std::min(area.width * 2 / 5, 70));
        canvas.vertical_rule(area.cut_left(1));
        return {list, area};
    }
    const Rect list = area.cut_top(std::max(1, list_rows));
    canvas.horizontal_rule(area.cut_top(1));
    return {list, area};
}

void paint_list_row(Canvas& canvas, Rect row, const Line& line, const Line& figure, bool selected) {
    constexpr int widest_forced_figure = 4;
    const Rect inside = row.inset(1);
    const bool fits = width_of(figure) <= widest_forced_figure || width_of(line) + width_of(figure) < inside.width;
    canvas.put_apart(inside, line, fits ? figure : Line());
    if (!selected) return;
    canvas.put(row, {{">", bold()}});
    canvas.select(row);
}

void paint_scrollbar(Canvas& canvas, Rect track, int top, int count) {
    if (count <= track.height || track.height <= 0) return;
    const int length = std::max(1, track.height * track.height / count);
    const int start = static_cast<int>(int64_t{track.height - length} * top / (count - track.height));
    canvas.fill({track.x, track.y + start, 1, length}, U'┃', {Ink::accent});
}

}  // namespace bubbles::monitor

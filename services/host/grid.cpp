#include "host/grid.hpp"

#include <utf8proc.h>

#include <span>
#include <utility>

#include "common/error.hpp"
#include "common/viewer_protocol.hpp"

namespace bubbles::host {
namespace {

// Two planes that libtsm takes to be two cells wide, and one cell wide.
constexpr uint32_t wide_stand_ins = 0x30000;
constexpr uint32_t narrow_stand_ins = 0x100000;
constexpr uint32_t most_stand_ins = 8192;

// Many frames of a program that redraws, in 80 KiB.
constexpr size_t most_strokes = 2048;

bool is_stand_in(uint32_t symbol) {
    return symbol - wide_stand_ins < most_stand_ins || symbol - narrow_stand_ins < most_stand_ins;
}

// Two bits say what a colour's three bytes mean.
enum ColourKind : uint8_t { default_colour, palette_colour, direct_colour };

ColourKind pack(int32_t colour, uint8_t& red, uint8_t& green, uint8_t& blue) {
    red = colour >> 16, green = colour >> 8, blue = colour;
    if (colour < 0) return default_colour;
    return colour < viewer::rgb_colour ? palette_colour : direct_colour;
}

int32_t unpack(int kind, uint8_t red, uint8_t green, uint8_t blue) {
    if (kind == default_colour) return -1;
    return kind == palette_colour ? blue : viewer::rgb_colour | red << 16 | green << 8 | blue;
}

tsm_screen_attr pack(const Style& style) {
    tsm_screen_attr cell{};
    cell.fccode =
        static_cast<int8_t>(pack(style.foreground, cell.fr, cell.fg, cell.fb) |
                            pack(style.background, cell.br, cell.bg, cell.bb) << 2 | style.underline_shape << 4);
    cell.bccode = static_cast<int8_t>(style.looks);
    return cell;
}

Style unpack(const tsm_screen_attr& cell) {
    return {.foreground = unpack(cell.fccode & 3, cell.fr, cell.fg, cell.fb),
            .background = unpack(cell.fccode >> 2 & 3, cell.br, cell.bg, cell.bb),
            .looks = static_cast<uint8_t>(cell.bccode),
            .underline_shape = static_cast<uint8_t>(cell.fccode >> 4)};
}

struct Cell {
    uint32_t symbol = ' ';
    unsigned width = 1;
    Style style;
};

void append_utf8(std::string& text, char32_t point) {
    std::array<uint8_t, 4> bytes{};
    text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<int32_t>(point), bytes.data()));
}

Line line_of(std::span<const Cell> cells, const std::vector<std::u32string>& stood_in_for) {
    size_t end = cells.size();
    while (end > 0 && cells[end - 1].symbol == ' ' && cells[end - 1].style == Style{}) --end;
    Line line;
    for (size_t column = 0; column < end;) {
        Cell cell = cells[column];
        const bool whole =
            cell.width == 1 || (cell.width == 2 && column + 1 < cells.size() && cells[column + 1].width == 0);
        if (!whole) cell = {.style = cell.style};  // the other half was overwritten
        if (line.empty() || line.back().style != cell.style || line.back().uncertain_width) {
            line.push_back({.style = cell.style});
        }
        Run& run = line.back();
        if (is_stand_in(cell.symbol)) {
            for (const char32_t point : stood_in_for[cell.symbol % most_stand_ins]) append_utf8(run.text, point);
        } else {
            append_utf8(run.text, cell.symbol);
        }
        run.uncertain_width = cell.symbol > 0xFFFF;
        run.cells += static_cast<int>(cell.width);
        column += cell.width;
    }
    return line;
}

void erase_with(tsm_screen* screen, const tsm_screen_attr& pen) {
    const tsm_screen_attr blank = pack({.background = unpack(pen).background});
    tsm_screen_set_def_attr(screen, &blank);
}

void apply(tsm_screen* screen, const Stroke& stroke) {
    tsm_screen_move_to(screen, stroke.column, stroke.row);
    if (stroke.kind == Stroke::Kind::letters) {
        for (const char letter : std::string_view(stroke.letters, stroke.cells)) {
            tsm_screen_write(screen, letter, &stroke.attributes);
        }
    } else if (stroke.kind == Stroke::Kind::symbol) {
        tsm_screen_write(screen, stroke.symbol, &stroke.attributes);
    } else {
        erase_with(screen, stroke.attributes);
        tsm_screen_erase_cursor_to_end(screen, false);
    }
}

tsm_screen* new_screen() {
    tsm_screen* screen = nullptr;
    if (const int error = tsm_screen_new(&screen, nullptr, nullptr)) fail_errno("make a screen", -error);
    return screen;
}

}  // namespace

Grid::Grid(Size size, size_t history_lines) : screen_(new_screen(), tsm_screen_unref), history_lines_(history_lines) {
    set_flag(TSM_SCREEN_HIDE_CURSOR, true);  // or it would be drawn into the cells
    resize(size);
}

tsm_screen* Grid::cells() {
    flush();
    erase_with(screen_.get(), attributes_);
    return screen_.get();
}

void Grid::set_flag(unsigned flag, bool on) {
    if (on != has_flag(flag)) (on ? tsm_screen_set_flags : tsm_screen_reset_flags)(cells(), flag);
}

void Grid::set_style(const Style& style) {
    attributes_ = pack(style);
}

void Grid::write_ascii(std::string_view text) {
    add({Stroke::Kind::letters, column(), row(), static_cast<int>(text.size()), 0, text.data(), attributes_});
}

void Grid::write(std::u32string_view glyph, int width) {
    add({Stroke::Kind::symbol, column(), row(), width, symbol_for(glyph, width), nullptr, attributes_});
}

void Grid::erase_to_end_of_row() {
    // A program that fills a row and then erases the rest of it does not mean its last character.
    if (column() == size_.columns) return;
    add({Stroke::Kind::erase_to_end, column(), row(), size_.columns - column(), 0, nullptr, attributes_});
}

void Grid::add(const Stroke& stroke) {
    strokes_.push_back(stroke);
    const int end = stroke.kind == Stroke::Kind::erase_to_end ? stroke.column : stroke.column + stroke.cells;
    tsm_screen_move_to(screen_.get(), end, stroke.row);
    about_to_wrap_ = end == size_.columns;
    // An insertion moves cells, so it covers nothing.
    if (strokes_.size() == most_strokes || has_flag(TSM_SCREEN_INSERT_MODE)) flush();
}

void Grid::flush() {
    if (strokes_.empty()) return;
    const int last_column = column();
    const int last_row = row();
    drop_covered(strokes_, size_);
    for (const Stroke& stroke : strokes_) apply(screen_.get(), stroke);
    strokes_.clear();
    tsm_screen_move_to(screen_.get(), last_column, last_row);
}

uint32_t Grid::symbol_for(std::u32string_view glyph, int width) {
    const bool base_will_do = !is_stand_in(glyph[0]) && std::cmp_equal(tsm_ucs4_get_width(glyph[0]), width);
    if (glyph.size() == 1 && base_will_do) return glyph[0];
    auto known = stand_in_numbers_.find(glyph);
    if (known == stand_in_numbers_.end()) {
        if (stood_in_for_.size() == most_stand_ins) {
            if (base_will_do) return glyph[0];
            return width == 2 ? U'？' : U'?';
        }
        known = stand_in_numbers_.emplace(glyph, stood_in_for_.size()).first;
        stood_in_for_.emplace_back(glyph);
    }
    return (width == 2 ? wide_stand_ins : narrow_stand_ins) + known->second;
}

void Grid::scroll_up(int count) {
    about_to_wrap_ = false;
    if (history_lines_ > 0 && !has_flag(TSM_SCREEN_ALTERNATE)) {
        if (uncollected_ + count > size_.rows) collect_history();
        uncollected_ += count;
    }
    tsm_screen_scroll_up(cells(), count);
}

void Grid::resize(Size size) {
    const int old_column = column();
    const int old_row = row();
    tsm_screen_set_margins(screen(), 0, 0);
    scroll_up(std::max(0, old_row + 1 - size.rows));
    collect_history();
    // libtsm would take the rows off the top, even with nothing but blanks below the cursor.
    tsm_screen_scroll_down(screen(), std::max(0, size_.rows - size.rows));
    if (const int error = tsm_screen_resize(screen(), size.columns, size.rows)) fail_errno("resize a screen", -error);
    size_ = size;
    tsm_screen_move_to(screen(), old_column, old_row);
    tsm_screen_clear_sb(screen());
    tsm_screen_set_max_sb(screen(), history_lines_ > 0 ? size.rows : 0);
}

std::vector<Line> Grid::lines() const {
    struct Reader {
        const Grid& grid;
        std::vector<Cell> row;
        std::vector<Line> lines;
    } reader{*this, std::vector<Cell>(size_.columns), {}};
    const auto read_cell = [](tsm_screen*, uint64_t, const uint32_t* symbol, size_t length, unsigned width, unsigned x,
                              unsigned, const tsm_screen_attr* attributes, tsm_age_t, void* data) {
        auto& [grid, cells, result] = *static_cast<Reader*>(data);
        cells[x] = {length == 0 ? ' ' : *symbol, width, unpack(*attributes)};
        if (x + 1 == cells.size()) result.push_back(line_of(cells, grid.stood_in_for_));
        return 0;
    };
    tsm_screen_draw(screen_.get(), read_cell, &reader);
    return std::move(reader.lines);
}

void Grid::collect_history() {
    if (uncollected_ == 0) return;
    flush();
    tsm_screen_sb_up(screen(), uncollected_);
    std::vector<Line> scrolled = lines();
    std::move(scrolled.begin(), scrolled.begin() + uncollected_, std::back_inserter(history_));
    while (history_.size() > history_lines_) history_.pop_front();
    tsm_screen_clear_sb(screen());
    uncollected_ = 0;
}

std::deque<Line> Grid::take_history() {
    collect_history();
    return std::exchange(history_, {});
}

}  // namespace bubbles::host

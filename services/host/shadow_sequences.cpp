// What each escape sequence does to the shadow, as in xterm.
#include <algorithm>

#include "host/shadow.hpp"

namespace bubbles::host {

void Shadow::escape(std::string_view bytes) {
    if (bytes.size() == 3 && (bytes[1] == '(' || bytes[1] == ')')) {
        cursor_.line_drawing[bytes[1] - '('] = bytes[2] == '0';
    }
    if (bytes.size() != 2) return;
    glyph_.clear();
    switch (bytes[1]) {
    case '7':
        return save_cursor();
    case '8':
        return restore_cursor();
    case 'D':
        return line_feed();
    case 'E':
        return text("\r\n");
    case 'H':
        return tsm_screen_set_tabstop(grid_.screen());
    case 'M':
        return grid_.row() == top_ ? tsm_screen_scroll_down(grid_.cells(), 1)
                                   : tsm_screen_move_up(grid_.screen(), 1, false);
    case 'c':
        return reset();
    default:
        return;
    }
}

void Shadow::control_sequence(const Csi& csi) {
    if (csi.is(0, 'm')) {
        cursor_.style.apply(csi);
        grid_.set_style(cursor_.style);
    } else if (csi.prefix == 0 && csi.intermediate == 0 && (move(csi) || edit(csi))) {
        glyph_.clear();
    } else if (csi.is(0, 'b') && !glyph_.empty()) {
        for (int left = std::min(csi.count(), 0xFFFF); left > 0; --left) put_glyph();
    } else if (csi.is(0, 'p', '!')) {
        soft_reset();
    } else if ((csi.final == 'h' || csi.final == 'l') && csi.intermediate == 0) {
        for (size_t index = 0; index < csi.size(); ++index) {
            if (csi.prefix == '?') set_private_mode(csi.at(index), csi.final == 'h');
            if (csi.prefix == 0 && csi.at(index) == 4) grid_.set_flag(TSM_SCREEN_INSERT_MODE, csi.final == 'h');
        }
    }
}

bool Shadow::move(const Csi& csi) {
    const int count = csi.count();
    const int column = std::min(grid_.column(), grid_.size().columns - 1);
    switch (csi.final) {
    case 'A':
    case 'F':
        tsm_screen_move_to(grid_.screen(), csi.final == 'F' ? 0 : column, grid_.row());
        tsm_screen_move_up(grid_.screen(), count, false);
        break;
    case 'B':
    case 'e':
    case 'E':
        tsm_screen_move_to(grid_.screen(), csi.final == 'E' ? 0 : column, grid_.row());
        tsm_screen_move_down(grid_.screen(), count, false);
        break;
    case 'C':
    case 'a':
        tsm_screen_move_right(grid_.screen(), count);
        break;
    case 'D':
        tsm_screen_move_left(grid_.screen(), count);
        break;
    case 'G':
    case '`':
        tsm_screen_move_to(grid_.screen(), count - 1, grid_.row());
        break;
    case 'H':
    case 'f':
        move_to(csi.count(1) - 1, count - 1);
        break;
    case 'd':
        move_to(column, count - 1);
        break;
    case 'I':
    case 'Z':
        tsm_screen_move_to(grid_.screen(), column, grid_.row());
        (csi.final == 'I' ? tsm_screen_tab_right : tsm_screen_tab_left)(grid_.screen(), count);
        break;
    case 'r':
        set_region(count - 1, csi.at(1) == 0 ? grid_.size().rows - 1 : csi.at(1) - 1);
        break;
    case 's':
        save_cursor();
        break;
    case 'u':
        restore_cursor();
        break;
    default:
        return false;
    }
    return true;
}

bool Shadow::edit(const Csi& csi) {
    const int count = csi.count();
    switch (csi.final) {
    case 'J':
        erase_in_display(csi.at(0));
        break;
    case 'K':
        erase_in_line(csi.at(0));
        break;
    case 'X':
        tsm_screen_erase_chars(grid_.cells(), count);
        break;
    case '@':
        tsm_screen_insert_chars(grid_.cells(), count);
        break;
    case 'P':
        tsm_screen_delete_chars(grid_.cells(), count);
        break;
    case 'L':
        tsm_screen_insert_lines(grid_.cells(), count);
        break;
    case 'M':
        tsm_screen_delete_lines(grid_.cells(), count);
        break;
    case 'S':
        grid_.scroll_up(std::min(count, bottom_ - top_ + 1));
        break;
    case 'T':
        tsm_screen_scroll_down(grid_.cells(), count);
        break;
    case 'g':
        (csi.at(0) == 3 ? tsm_screen_reset_all_tabstops : tsm_screen_reset_tabstop)(grid_.screen());
        break;
    default:
        return false;
    }
    return true;
}

void Shadow::erase_in_display(int part) {
    if (part == 0) tsm_screen_erase_cursor_to_screen(grid_.cells(), false);
    if (part == 1) tsm_screen_erase_screen_to_cursor(grid_.cells(), false);
    if (part == 2) tsm_screen_erase_screen(grid_.cells(), false);
    if (part == 3) grid_.take_history();
}

void Shadow::erase_in_line(int part) {
    if (part == 0) grid_.erase_to_end_of_row();
    if (part == 1) tsm_screen_erase_home_to_cursor(grid_.cells(), false);
    if (part == 2) tsm_screen_erase_current_line(grid_.cells(), false);
}

void Shadow::set_private_mode(int mode, bool on) {
    if (mode == 6) {
        cursor_.origin_mode = on;
        move_to(0, 0);
    } else if (mode == 7) {
        wraps_ = on;
    } else if (mode == 1048) {
        on ? save_cursor() : restore_cursor();
    } else if (is_alternate_screen_mode(mode) && on != on_alternate_screen()) {
        if (on && mode == 1049) save_cursor();
        grid_.set_flag(TSM_SCREEN_ALTERNATE, on);
        if (on) erase_in_display(2);
        if (!on && mode == 1049) restore_cursor();
    }
}

void Shadow::set_region(int top, int bottom) {
    bottom = std::min(bottom, grid_.size().rows - 1);
    if (top >= bottom) return;
    top_ = top;
    bottom_ = bottom;
    tsm_screen_set_margins(grid_.screen(), top + 1, bottom + 1);
    move_to(0, 0);
}

void Shadow::move_to(int column, int row) {
    tsm_screen_move_to(grid_.screen(), column, cursor_.origin_mode ? std::min(top_ + row, bottom_) : row);
}

void Shadow::save_cursor() {
    saved_[on_alternate_screen() ? 1 : 0] = cursor();
}

void Shadow::restore_cursor() {
    cursor_ = saved_[on_alternate_screen() ? 1 : 0].value_or(Cursor{});
    grid_.set_style(cursor_.style);
    tsm_screen_move_to(grid_.screen(), cursor_.column, cursor_.row);
}

void Shadow::soft_reset() {
    cursor_ = {};
    grid_.set_style({});
    top_ = 0;
    bottom_ = grid_.size().rows - 1;
    tsm_screen_set_margins(grid_.screen(), 0, 0);
    grid_.set_flag(TSM_SCREEN_INSERT_MODE, false);
    wraps_ = true;
}

void Shadow::reset() {
    tsm_screen_reset(grid_.cells());
    grid_.set_flag(TSM_SCREEN_HIDE_CURSOR, true);
    soft_reset();
    saved_ = {};
    erase_in_display(2);
    move_to(0, 0);
}

}  // namespace bubbles::host

#include "cli/monitor/ui/screen.hpp"

#include <langinfo.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <csignal>
#include <cwchar>

#include "common/environment.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

#define NCURSES_NOMACROS
#include <curses.h>

namespace bubbles::monitor {
namespace {

// Saves the title, and turns on bracketed paste.
constexpr std::string_view modes_on = "\x1b[22;0t\x1b[?2004h";
constexpr std::string_view mouse_on = "\x1b[?1000h\x1b[?1006h";
constexpr std::string_view modes_off = "\x1b[?1006l\x1b[?1000l\x1b[?2004l\x1b[23;0t";
constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};

// A signal handler can reach nothing but a global.
termios found_modes;

// A terminal that has gone shows as the end of input.
void send(std::string_view bytes) {
    [[maybe_unused]] const ssize_t written = write(STDOUT_FILENO, bytes.data(), bytes.size());
}

void restore_and_crash(int number) {
    send(modes_off);
    send("\x1b[0m\x1b[?1049l\x1b[?25h");
    tcsetattr(STDIN_FILENO, TCSANOW, &found_modes);
    signal(number, SIG_DFL);
    raise(number);
}

Charset adopt_locale() {
    // Where ssh passed on a locale that this machine lacks, its name still tells what the terminal speaks.
    if (setlocale(LC_CTYPE, "") == nullptr) {
        const Environment environment = Environment::current();
        const std::string names = environment.get("LC_ALL") + environment.get("LC_CTYPE") + environment.get("LANG");
        if (contains_ignoring_case(names, "utf")) setlocale(LC_CTYPE, "C.UTF-8");
    }
    return std::string_view(nl_langinfo(CODESET)) == "UTF-8" ? Charset::unicode : Charset::ascii;
}

attr_t attributes_of(const Look& look) {
    return (look.bold ? A_BOLD : 0) | (look.dim ? A_DIM : 0) | (look.italic ? A_ITALIC : 0) |
           (look.underline ? A_UNDERLINE : 0) | (look.inverse ? A_REVERSE : 0);
}

}  // namespace

Screen::Screen(bool mouse) : mouse_(mouse), charset_(adopt_locale()) {
    checked(tcgetattr(STDIN_FILENO, &found_modes), "read the terminal's modes");
    use_env(false);
    use_tioctl(true);
    terminal_ = newterm(nullptr, stdout, stdin);
    if (terminal_ == nullptr || tigetstr("cup") == nullptr) {
        tcsetattr(STDIN_FILENO, TCSANOW, &found_modes);
        fail(Code::invalid, "cannot draw on a terminal of type {}; try TERM=xterm-256color",
             in_quotes(Environment::current().get("TERM")));
    }
    raw();
    noecho();
    nonl();
    typeahead(-1);
    start_color();
    use_default_colors();
    for (const int number : crash_signals) signal(number, restore_and_crash);
}

Screen::~Screen() {
    release();
    if (!isendwin()) endwin();
    delscreen(terminal_);
    for (const int number : crash_signals) signal(number, SIG_DFL);
}

std::string Screen::encoded(std::string_view text) const {
    return charset_ == Charset::unicode ? printable(text) : in_ascii(printable(text));
}

Canvas Screen::blank_canvas() {
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0 || size.ws_col == 0 || size.ws_row == 0) return {COLS, LINES};
    return {size.ws_col, size.ws_row};
}

void Screen::take() {
    taken_ = true;
    reset_prog_mode();
    drawn_.reset();
    title_.clear();
    send(modes_on);
    if (mouse_) send(mouse_on);
}

void Screen::show(const Canvas& canvas, const Theme& theme, std::string_view title) {
    if (!taken_) take();
    const auto [x, y, width, height] = canvas.area();
    if (!drawn_ || drawn_theme_ != &theme || drawn_->area().width != width || drawn_->area().height != height) {
        drawn_.reset();
        if (isendwin()) doupdate();
        resize_term(height, width);
        clearok(curscr, true);
    }
    for (int row = 0; row < height; ++row) {
        if (!drawn_ || !std::ranges::equal(canvas.cells(row), drawn_->cells(row)))
            draw_row(canvas.cells(row), row, theme);
    }
    const Point cursor = canvas.cursor.value_or(Point());
    leaveok(stdscr, !canvas.cursor);
    wmove(stdscr, cursor.y, cursor.x);
    wrefresh(stdscr);
    curs_set(canvas.cursor ? 1 : 0);
    drawn_ = canvas;
    drawn_theme_ = &theme;
    if (title != title_) {
        title_ = title;
        send("\x1b]2;" + encoded(title) + "\x1b\\");
    }
}

void Screen::draw_row(std::span<const Cell> cells, int y, const Theme& theme) const {
    const Style* current = nullptr;
    for (int x = 0; x < std::ssize(cells); ++x) {
        const Cell& cell = cells[x];
        if (cell.width == 0) continue;
        if (current == nullptr || *current != cell.style) {
            current = &cell.style;
            const Look look = look_of(cell.style, theme, COLORS);
            int pair = look.foreground < 0 && look.background < 0 ? 0 : alloc_pair(look.foreground, look.background);
            pair = std::max(pair, 0);
            wattr_set(stdscr, attributes_of(look), 0, &pair);
        }
        std::wstring text(cell.points.begin(), std::ranges::find(cell.points, 0));
        // The C library may know a character's width differently, or not at all.
        if (charset_ == Charset::ascii || wcswidth(text.data(), text.size()) != cell.width) {
            const bool base_fits = charset_ == Charset::unicode && wcwidth(text[0]) == cell.width;
            text.resize(1);
            if (!base_fits) text.assign(1, static_cast<unsigned char>(ascii_for(text[0]))).resize(cell.width, L' ');
        }
        mvwaddnwstr(stdscr, y, x, text.data(), static_cast<int>(text.size()));
    }
}

void Screen::ring() const {
    send("\a");
}

void Screen::release() {
    if (!std::exchange(taken_, false)) return;
    curs_set(1);
    send(modes_off);
    endwin();
}

}  // namespace bubbles::monitor

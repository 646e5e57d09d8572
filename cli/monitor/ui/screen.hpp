// The terminal, through ncurses. It is left as it was found, even by a crash.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/monitor/ui/canvas.hpp"
#include "cli/monitor/ui/characters.hpp"
#include "cli/monitor/ui/theme.hpp"

struct screen;

namespace bubbles::monitor {

class Screen {
public:
    explicit Screen(bool mouse);
    ~Screen();
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    Charset charset() const { return charset_; }
    // Printable, and in characters that the terminal has.
    std::string encoded(std::string_view text) const;
    // Of the terminal's size now.
    Canvas blank_canvas();
    // Takes the terminal, if it was given up.
    void show(const Canvas& canvas, const Theme& theme, std::string_view title);
    void ring() const;

    // The next show() draws everything.
    void forget() { drawn_.reset(); }
    // For a dive, an editor or the shell.
    void release();

private:
    void take();
    void draw_row(std::span<const Cell> cells, int y, const Theme& theme) const;

    bool mouse_;
    Charset charset_;
    ::screen* terminal_ = nullptr;
    bool taken_ = false;
    std::optional<Canvas> drawn_;
    const Theme* drawn_theme_ = nullptr;
    std::string title_;
};

}  // namespace bubbles::monitor

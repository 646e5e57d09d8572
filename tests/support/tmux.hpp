// A real terminal: one window of a private tmux server, with no status line.
#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "support/home.hpp"

namespace bubbles::test {

class Tmux {
public:
    // Runs `argv` with the home's environment and directory. The screen stays once it has ended.
    Tmux(const Home& home, const Words& argv, int columns = 120, int rows = 40);
    Tmux(const Tmux&) = delete;
    ~Tmux();

    // By tmux's names: "Enter", "Escape", "Down", "C-\\", "M-c", "n".
    void press(const Words& keys) const;
    // Byte for byte, so it also serves for mouse reports and other sequences.
    void type(std::string_view bytes) const;
    void paste(const std::string& text) const;
    void resize(int columns, int rows) const;

    std::string screen() const;
    std::string screen_with_colours() const;
    // Each gives the screen that satisfied it, whose other lines may still be those of the picture before.
    std::string await(const std::string& text) const;
    std::string await_gone(const std::string& text) const;
    std::string await(const std::string& what, const std::function<bool(const std::string& screen)>& holds) const;
    // So whatever else must hold of that screen is awaited too.
    std::string await_with(const std::string& text, const testing::Matcher<std::string>& rest) const;
    // The program's exit status, or 128 plus the signal.
    int await_exit() const;

    // A tmux format, such as "#{pane_title}", "#{alternate_on}" or "#{cursor_y}".
    std::string ask(const std::string& format) const;
    pid_t pid() const;
    // Any other tmux command.
    std::string command(const Words& words) const;

private:
    const Home& home_;
    std::string socket_;
};

}  // namespace bubbles::test

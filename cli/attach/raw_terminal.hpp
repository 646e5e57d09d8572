// The terminal on standard input, raw for as long as this lives.
#pragma once

#include <termios.h>

#include "common/fd.hpp"

namespace bubbles::attach {

class RawTerminal {
public:
    // Throws if there is no terminal.
    RawTerminal();
    RawTerminal(const RawTerminal&) = delete;
    RawTerminal& operator=(const RawTerminal&) = delete;
    ~RawTerminal();

    // Non-blocking, and opened anew: standard input's flags are shared with the shell, and stay as they are.
    int descriptor() const { return terminal_.get(); }
    const termios& found() const { return found_; }

    // Again, after a shell has had the terminal.
    void make_raw();
    // Gives up on a terminal that has gone, or takes nothing for seconds.
    void write(std::string_view bytes);

private:
    Fd terminal_;
    termios found_{};
};

}  // namespace bubbles::attach

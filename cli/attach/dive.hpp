// Lending this process's terminal to a bubble's host.
#pragma once

#include <termios.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/fd.hpp"

namespace bubbles::attach {

// The first word of a dive. `terminal` is raw and does not block; `found` is put back if this process is killed.
void lend_terminal(int host, int terminal, const termios& found, char leader);

struct DiveEvent {
    enum class What {
        leader_key,  // the leader was pressed, and then `key`; the dive goes on
        ended,       // the agent ended, or its host went away
    } what;
    char32_t key = 0;  // the leader itself for a double press, however the terminal encoded it
};

// While it lives, the host reads and writes the terminal on standard input and output directly.
// The destructor takes the terminal back and leaves its modes as they were found, even if the host has died.
class Dive {
public:
    // `host` is from Terminal.Attach.
    Dive(Fd host, char leader);
    ~Dive();

    // Poll this for reading, then call next_event() until it gives nothing. After a leader_key, the host reads no more
    // keys until carry_on(), so that what is typed next is never lost to the wrong bubble.
    int descriptor() const;
    std::optional<DiveEvent> next_event();
    void carry_on();
    // In place of carry_on(), for a key that means nothing to the caller: the agent gets it, without the leader.
    void pass_key_on();

    // Call on SIGWINCH.
    void resized();
    // One line over the agent's screen for a few seconds, or until the next key. The screen is intact afterwards.
    void show_banner(std::string_view text, bool bell);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace bubbles::attach

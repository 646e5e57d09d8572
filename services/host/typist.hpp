// Types what the operator sends, one input after another.
//
// A program that is still starting, or does not know pastes, takes an Enter that comes with the text as part of it. So
// to submit, the Enter waits as a person's would: until the text shows, or the screen has changed and come to rest.
#pragma once

#include "host/pty.hpp"
#include "host/terminal.hpp"

namespace bubbles::host {

class Typist {
public:
    Typist(Terminal& terminal, Pty& pty) : terminal_(terminal), pty_(pty) {}

    void type(std::string text, bool submit, Pty::Taken taken);
    void note_output();
    bool is_waiting() const { return !inputs_.empty(); }

    // Between turns. Gives the time of the next thing to do.
    Time settle(Time now);
    // The agent has ended.
    void discard();

private:
    struct Input {
        std::string text;
        bool submit;
        Pty::Taken taken;
    };
    // Of the first input, between its text and its Enter.
    struct Pause {
        std::string screen_before;
        Time at_latest = never;  // set once the terminal has taken the text
        Time at_rest = never;
        bool unseen_output = false;
    };

    void begin(const Input& input);
    void look(Time now);
    std::string screen_text();

    Terminal& terminal_;
    Pty& pty_;
    std::deque<Input> inputs_;
    std::optional<Pause> pause_;
};

}  // namespace bubbles::host

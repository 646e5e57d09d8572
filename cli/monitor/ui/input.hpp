// What the terminal sends, as keys, pastes and clicks.
//
// ncurses' own decoder hands over a sequence that it does not know as separate letters. Here letters are commands, and
// such sequences are common (the answer to an agent's query may arrive just after a dive), so they are swallowed whole.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace bubbles::monitor {

struct Input {
    enum class Kind { key, paste, click } kind = Kind::key;
    std::string key;   // as the key table spells it: "a", "enter", "ctrl+p", "alt+c", "wheel-up"
    std::string text;  // what it types, if anything
    int x = 0;
    int y = 0;
};

// The key that a character stands for.
Input key_of(char32_t point);

class InputDecoder {
public:
    void feed(std::string_view bytes) { pending_ += bytes; }
    std::optional<Input> next();

    bool pasting() const { return pasting_; }
    // How long to wait for the rest of an unfinished sequence before give_up(); nothing if there is none.
    std::optional<std::chrono::milliseconds> patience() const;
    std::optional<Input> give_up();

private:
    struct Step {
        size_t length = 0;  // 0: unfinished
        std::optional<Input> input;
    };
    Step decode();
    Step decode_control_sequence();
    Input finish_paste(size_t length, size_t marker_length);

    std::string pending_;
    bool pasting_ = false;
    size_t searched_ = 0;  // of a paste, for its end
};

}  // namespace bubbles::monitor

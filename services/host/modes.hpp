// What a program has asked of its terminal, apart from drawing: to be replayed for a viewer, and undone after one.
#pragma once

#include <vector>

#include "host/scanner.hpp"

namespace bubbles::host {

namespace mode {
constexpr int focus_events = 1004;
constexpr int bracketed_paste = 2004;
constexpr int synchronised_output = 2026;
constexpr int theme_reports = 2031;
}  // namespace mode

class Modes {
public:
    // True if that is all there is to the sequence, so that the screen need not see it.
    bool observe(const Token& token);

    bool on_alternate_screen() const { return alternate_; }
    bool is_set(int private_mode) const;
    int kitty_flags() const { return kitty_[alternate_ ? 1 : 0].back(); }
    int modify_other_keys() const;

    // What takes a terminal from these modes to those. It may move the cursor.
    std::string change_to(const Modes& wanted) const;

    bool operator==(const Modes&) const = default;

private:
    // Each is replayed by repeating the sequence that last set it.
    enum Setting { title, keypad, cursor_shape, other_keys, foreground, background, cursor_colour, progress, pointer };
    using KittyStack = std::vector<int>;  // its first entry is never popped

    bool observe_csi(const Csi& csi, std::string_view bytes);
    void observe_osc(const Token& token);
    bool set_private_mode(int number, bool on);
    void change_kitty_flags(const Csi& csi);
    std::string change_screens_to(const Modes& wanted) const;

    bool alternate_ = false;
    bool cursor_visible_ = true;
    std::vector<int> private_modes_;  // in the order they were set: the last mouse mode wins
    std::array<KittyStack, 2> kitty_{KittyStack{0}, KittyStack{0}};  // for the main screen and the alternate one
    std::array<std::string, pointer + 1> settings_;
};

}  // namespace bubbles::host

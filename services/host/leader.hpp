// Picks the leader, and the key after it, out of what a diver types. All else goes to the agent byte for byte.
//
// The agent chooses how the terminal encodes keys, so the leader may come as its control character, as kitty's
// CSI code;modifiers u, or as xterm's CSI 27;modifiers;code ~.
#pragma once

#include <optional>
#include <string>

#include "host/scanner.hpp"

namespace bubbles::host {

class LeaderFilter {
public:
    struct Key {
        char32_t character;
        std::string bytes;  // as the terminal sent it
    };

    explicit LeaderFilter(char leader) : leader_(leader) {}

    // Each appends what is for the agent to `passed`, and gives the key that followed the leader, if there was one.
    std::optional<Key> feed(char byte, std::string& passed);
    // Nothing more has been typed for now. An ESC on its own is the Escape key, and must not wait.
    std::optional<Key> pause(std::string& passed);

    // The start of a sequence is waiting for its end, until give_up().
    bool is_holding() const { return !held_.empty(); }
    void give_up(std::string& passed);

private:
    std::optional<Key> take_csi(std::string& passed);
    std::optional<Key> take_key(char32_t character, std::string& passed);
    bool follow_paste(char byte);

    char leader_;
    bool armed_ = false;  // the leader was the last key
    bool pasting_ = false;
    size_t marker_matched_ = 0;  // of the sequence that would begin or end a paste
    int mouse_bytes_ = 0;        // still to come of an old-style mouse report
    std::string held_;
};

}  // namespace bubbles::host

// When to tell a running agent that it has mail, and by which door.
//
// A notice says only that there is unread mail, so one stands for any number of messages and a repeat is harmless.
// One is on its way at a time. It counts once the agent confirms it, or reads; if the agent has had the chance and does
// neither, the other door is tried.
#pragma once

#include <chrono>

#include "supervisor/fleet/bubble.hpp"

namespace bubbles {

using Moment = std::chrono::steady_clock::time_point;

enum class Door { inbox, rewake };

struct Notice {
    Door door = Door::inbox;
    int64_t newest = 0;
    int64_t reads = 0;  // Inbox::reads when it was sent
    bool is_second_try = false;
    std::optional<Moment> could_be_taken_since;  // the agent was idle, or passed a step
};

// What the policy remembers of one run.
struct WakeMemory {
    std::optional<Notice> on_its_way;
    bool owes_reminder = false;  // it was told in the middle of other work, which may have put the mail out of mind
    int64_t reminded_of = 0;
    bool inbox_has_confirmed = false;
    bool rewake_has_confirmed = false;

    // Claude shows a rewake as a hook's error, so it goes first only where the inbox is known to be deaf.
    Door first_door() const { return rewake_has_confirmed && !inbox_has_confirmed ? Door::rewake : Door::inbox; }
};

struct WakeDecision {
    WakeMemory memory;
    bool send = false;  // memory.on_its_way is new
    std::optional<Moment> look_again_at;
    bool remind = false;  // what is unread is to count as news again
};

WakeDecision decide_wake(WakeMemory memory, const Inbox& inbox, State state, Moment now);

// `tool` is the inbox tool as this agent knows it.
std::string notice_text(const Inbox& inbox, std::string_view tool);
// The newest message that a notice inside `prompt` covers.
std::optional<int64_t> notice_in(std::string_view prompt);

}  // namespace bubbles

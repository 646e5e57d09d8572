// What needs the operator, oldest first.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/monitor/model/fleet.hpp"

namespace bubbles::monitor {

struct Need {
    enum class Kind {
        permission,  // also a plan or a spawn: anything that is allowed or refused
        question,
        mail,
        failure,
        notice,  // from `bubblesctl notify`
        dialog,  // one that only the agent's own screen shows
    };
    bool is_approval() const { return kind == Kind::permission || kind == Kind::question; }

    Kind kind;
    std::string key;  // never the same for two needs
    std::string address;
    std::string persona;
    Time since;
    std::string summary;  // follows the bubble's name: "wants Bash: ls"
    bool whole = false;   // the summary leaves out nothing of what would be allowed
    int64_t id = 0;       // of the approval or the message
};

class Queue {
public:
    // An agent shows as waiting a moment before its approval arrives, and a moment after it was answered.
    static constexpr std::chrono::milliseconds settling{1500};

    // Gives the needs that are new. None are the first time.
    std::vector<Need> rebuild(const Fleet& fleet, Instant now);
    // When rebuild() would give another result although the fleet is the same.
    std::optional<Instant> next_change() const { return next_change_; }

    const std::vector<Need>& needs() const { return needs_; }
    const Need* find(std::string_view key) const;
    const Need* oldest_of(std::string_view address) const;
    bool any_below(std::string_view address) const;

private:
    void add_dialogs(const Fleet& fleet, Instant now);

    bool built_ = false;
    std::vector<Need> needs_;
    std::map<std::string, size_t, std::less<>> by_key_;
    std::map<std::string, size_t, TreeOrder> oldest_;
    std::map<std::string, Instant> waiting_since_;
    std::optional<Instant> next_change_;
};

// Keeps a key that was meant for one need from landing on another that has just taken its place.
class AnswerGuard {
public:
    // Longer than a reaction, and than the pause before a held key repeats.
    static constexpr std::chrono::milliseconds pause{700};

    // Call with what each frame offers to answer; an empty key for nothing.
    void shown(std::string_view key, Instant now);
    // The operator is moving to another need on purpose, so the next frame is no surprise.
    void expect_change() { expected_ = true; }
    void hold(Instant now) { held_until_ = now + pause; }

    Instant held_until() const { return held_until_; }
    bool is_open(Instant now) const { return now >= held_until_; }
    // Call for each answering key. One that is held down never gets through.
    bool admits(std::string_view key, Instant now);

private:
    std::string shown_;
    bool expected_ = false;
    Instant vacated_;
    Instant held_until_;
};

}  // namespace bubbles::monitor

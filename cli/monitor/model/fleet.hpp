// The monitor's copy of what the supervisor knows.
#pragma once

#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/address.hpp"
#include "common/value.hpp"

namespace bubbles::monitor {

using Time = std::chrono::system_clock::time_point;
// For delays, which a change of the clock must not stretch.
using Instant = std::chrono::steady_clock::time_point;

struct Bubble {
    static Bubble from(const Record& record);
    bool awake() const { return state != "asleep" && state != "stopped" && state != "failed"; }
    bool is_command() const { return provider == "shell"; }
    // What is wrong with it, or empty.
    const std::string& flag() const { return over_budget.empty() ? health : over_budget; }

    std::string address;
    std::string persona;
    std::string state;
    std::string detail;
    Time state_since;
    std::string provider;
    std::string type;
    std::string model;
    std::string permissions;
    std::string dir;
    std::string node;
    int64_t host_pid = 0;
    std::optional<int64_t> memory_bytes;
    int64_t memory_max = 0;
    // Dollars, or null.
    Value cost_usd;
    Value subtree_cost_usd;
    Value budget_usd;
    Value own_budget_usd;
    bool has_unpriced = false;
    std::string over_budget;
    int64_t context_tokens = 0;
    int64_t context_limit = 0;
    std::string health;
    std::string kept_awake;
    int64_t unread = 0;
    std::string last_subject;
    bool grant_spawn = false;
    bool sandbox = false;
    std::string conflicts_with;
    std::optional<std::string> attention;
    Time attention_since;
};

struct FleetSummary {
    static FleetSummary from(const Record& record);

    std::string path;  // its object on the bus
    std::string dir;
    std::string name;
    std::string permissions;
    std::string default_model;
    std::string model;  // the override
    int64_t bubbles = 0;
    int64_t awake = 0;
    int64_t need_you = 0;
    std::optional<int64_t> memory_bytes;
};

struct Group {
    static Group from(const Record& record);

    std::string name;
    std::vector<std::string> members;  // in tree order
    std::string coordinator;
};

struct Approval {
    static Approval from(const Record& record);

    int64_t id = 0;
    std::string address;
    std::string persona;
    std::string kind;
    std::string tool;
    Record input;
    bool is_dialog = false;  // the agent's own screen waits on it
    Time asked_at;
};

struct Message {
    static Message from(const Record& record);
    bool is_unread_by_you() const { return to == root_address && status == "delivered" && !muted; }

    int64_t id = 0;
    int64_t thread = 0;
    std::string sender;
    std::string sender_persona;
    bool by_operator = false;
    bool by_bubbles = false;
    std::string to;
    std::string to_persona;
    std::string subject;
    std::string body;
    std::string status;
    bool urgent = false;
    bool muted = false;
    bool held = false;
    Time sent_at;
};

struct TreeOrder {
    using is_transparent = void;
    bool operator()(std::string_view first, std::string_view second) const { return in_tree_order(first, second); }
};
using Bubbles = std::map<std::string, Bubble, TreeOrder>;

// `fresh` is what the supervisor gave for `asked`: whatever it left out has gone.
void update(Bubbles& bubbles, const std::vector<std::string>& asked, std::vector<Bubble> fresh);

using Slots = std::array<std::string, 10>;

struct Fleet {
    const Bubble* find(std::string_view address) const;
    const Group* find_group(std::string_view name) const;
    std::optional<size_t> slot_of(std::string_view address) const;
    // "0.1 api"
    std::string name_of(const std::string& address) const;
    size_t count_below(std::string_view address) const;

    FleetSummary summary;
    Bubbles bubbles;
    std::vector<Group> groups;
    Slots slots;
    std::vector<Approval> approvals;
    std::vector<Message> unread;  // root's
};

// The header's figures. Root counts only while it has an agent.
struct Tally {
    int working = 0;
    int idle = 0;
    int running = 0;
    int asleep = 0;
    int stopped = 0;
    int failed = 0;
    int unreachable = 0;
    int flagged = 0;
};
Tally tally_of(const Bubbles& bubbles);

// A bubble of any fleet.
struct Place {
    std::string fleet;
    std::string address;

    auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads this
};

}  // namespace bubbles::monitor

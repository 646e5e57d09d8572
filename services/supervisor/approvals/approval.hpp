// The record of what bubbles have asked. decisions.hpp has the operator's side, and dialogs.hpp the agent's.
#pragma once

#include "supervisor/agents/provider.hpp"
#include "supervisor/fleet/caller.hpp"

namespace bubbles {

struct Approval {
    int64_t id = 0;
    BubbleId bubble{};
    FleetId fleet{};
    std::string address;
    std::string persona;
    Question question;
    bool is_dialog = false;
    std::string asked_at;
    std::string decision;  // empty while it is open
    std::string decided_by;
    std::string decided_at;
    std::string reason;
    std::vector<std::string> answers;

    bool is_open() const { return decision.empty(); }
};
Record record_of(const Approval& approval);

// The bus cuts a string at a NUL, which would hide the rest of a command, and refuses a message nested too deeply.
Value fit_for_the_bus(const Value& value, int depth = 0);

// `condition` sees the approval as `a`, and may end in ORDER BY and LIMIT. A deleted bubble's open ones are left out.
std::vector<Approval> select_approvals(Transaction& transaction, std::string_view condition,
                                       const Parameters& parameters);

// Or finds the one that this key made before.
Approval open_approval(Transaction& transaction, const Bubble& asker, const std::optional<std::string>& key,
                       const Question& question);

struct Decision {
    std::string decision;
    std::string by;
    std::string reason;
    std::vector<std::string> answers;
};
void record_decision(Transaction& transaction, const Approval& approval, const Decision& decision);

}  // namespace bubbles

// Who is asking, and the two checks that most operations begin with.
#pragma once

#include "supervisor/fleet/bubble.hpp"

namespace bubbles {

struct Caller {
    FleetId fleet{};
    // The operator acts as root, but root's own agent is not the operator.
    BubbleId self{};
    std::string address;
    bool is_operator = false;

    static Caller of_bubble(const Bubble& bubble) { return {bubble.fleet, bubble.id, bubble.address, false}; }
    static Caller operator_of(const Bubble& root) { return {root.fleet, root.id, root.address, true}; }

    // Keeps one caller's request ids apart from another's. Nothing for no id.
    std::optional<std::string> request_key(const std::string& request_id) const;
};

// `action` completes "only the operator may ...".
void require_operator(const Caller& caller, std::string_view action);

enum class Reach { descendants, self_and_descendants };
// `verb` completes "may ... only its descendants".
void require_reach(const Caller& caller, const Bubble& target, Reach reach, std::string_view verb);

}  // namespace bubbles

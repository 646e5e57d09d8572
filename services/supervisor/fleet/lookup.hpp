// Finding bubbles by what users call them.
#pragma once

#include "supervisor/fleet/caller.hpp"

namespace bubbles {

// `name` is an address, or a persona that is unique in the fleet. An unknown one is refused with near matches.
Bubble find_bubble(Transaction& transaction, const Caller& caller, const std::string& name);
// The same, and refused unless the caller may act on it.
Bubble find_within_reach(Transaction& transaction, const Caller& caller, const std::string& name, Reach reach,
                         std::string_view verb);
// Each once, in the order given.
std::vector<Bubble> find_bubbles(Transaction& transaction, const Caller& caller, const std::vector<std::string>& names);

// `top` and all below it, in tree order.
std::vector<Bubble> subtree_of(Transaction& transaction, FleetId fleet, const std::string& top);

struct ListRequest {
    std::optional<std::string> parent;
    std::optional<std::vector<std::string>> addresses;
    std::optional<State> state;
};
std::vector<Bubble> list_bubbles(Transaction& transaction, const Caller& caller, const ListRequest& request);

}  // namespace bubbles

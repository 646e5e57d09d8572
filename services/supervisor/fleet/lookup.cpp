#include "supervisor/fleet/lookup.hpp"

#include <map>
#include <set>

#include "common/peer_address.hpp"
#include "supervisor/fleet/contacts.hpp"

namespace bubbles {
namespace {

std::vector<Bubble> sorted(std::vector<Bubble> bubbles) {
    std::ranges::sort(bubbles, in_tree_order, &Bubble::address);
    return bubbles;
}

std::string suggestions(Transaction& transaction, const Caller& caller, const std::string& name) {
    std::vector<std::string> words;
    std::multimap<std::string, std::string> meanings;
    for (const Bubble& known : contacts_of(transaction, caller.fleet, caller.self, caller.address)) {
        words.push_back(is_address(name) ? known.address : known.persona);
        meanings.emplace(words.back(), fmt::format("{} ({})", known.address, printable(known.persona)));
    }
    std::vector<std::string> near;
    for (const std::string& word : near_matches(name, words)) near.push_back(meanings.find(word)->second);
    if (!near.empty()) return fmt::format("did you mean {}?", join(near, " or "));
    return caller.is_operator ? "see: bubblesctl list" : "see your contacts";
}

[[noreturn]] void refuse_unknown(Transaction& transaction, const Caller& caller, const std::string& name) {
    if (is_remote_address(name)) {
        fail(Code::not_found, "{} would be in another fleet, and takes only mail; see: bubblesctl net peers", name);
    }
    const Rows deleted = transaction.read(
        "SELECT FROM bubbles WHERE fleet = $1 AND (address = $2 OR persona = $2) LIMIT 1", {caller.fleet, name});
    fail(Code::not_found, "there is no bubble {}{}; {}", in_quotes(name), deleted.empty() ? "" : " (it was deleted)",
         suggestions(transaction, caller, name));
}

std::vector<Bubble> candidates_for(Transaction& transaction, FleetId fleet, const std::string& top,
                                   const ListRequest& request) {
    const auto those_with = [&](std::string_view condition, const Parameter& value) {
        return sorted(select_bubbles(transaction, fmt::format("fleet = $1 AND {} AND deleted_at IS NULL", condition),
                                     {fleet, value}));
    };
    if (request.addresses) return those_with("address = ANY($2)", *request.addresses);
    if (request.state) return those_with("(state = $2 OR unreachable)", name_of(*request.state));
    return subtree_of(transaction, fleet, top);
}

}  // namespace

Bubble find_bubble(Transaction& transaction, const Caller& caller, const std::string& name) {
    const char* condition = is_address(name) ? "fleet = $1 AND address = $2 AND deleted_at IS NULL"
                                             : "fleet = $1 AND persona = $2 AND deleted_at IS NULL LIMIT 8";
    std::vector<Bubble> found = select_bubbles(transaction, condition, {caller.fleet, name});
    if (found.empty()) refuse_unknown(transaction, caller, name);
    if (found.size() == 1) return std::move(found.front());

    std::vector<std::string> addresses;
    for (const Bubble& bubble : sorted(std::move(found))) addresses.push_back(bubble.address);
    fail(Code::conflict, "{} is the persona of several bubbles; use an address: {}", in_quotes(name),
         join(addresses, ", "));
}

Bubble find_within_reach(Transaction& transaction, const Caller& caller, const std::string& name, Reach reach,
                         std::string_view verb) {
    Bubble bubble = find_bubble(transaction, caller, name);
    require_reach(caller, bubble, reach, verb);
    return bubble;
}

std::vector<Bubble> find_bubbles(Transaction& transaction, const Caller& caller,
                                 const std::vector<std::string>& names) {
    std::vector<Bubble> bubbles;
    std::set<BubbleId> seen;
    for (const std::string& name : names) {
        Bubble bubble = find_bubble(transaction, caller, name);
        if (seen.insert(bubble.id).second) bubbles.push_back(std::move(bubble));
    }
    return bubbles;
}

std::vector<Bubble> subtree_of(Transaction& transaction, FleetId fleet, const std::string& top) {
    // '/' sorts just after '.', and before every digit.
    return sorted(select_bubbles(transaction, "fleet = $1 AND address >= $2 AND address < $3 AND deleted_at IS NULL",
                                 {fleet, top, top + "/"}));
}

std::vector<Bubble> list_bubbles(Transaction& transaction, const Caller& caller, const ListRequest& request) {
    const std::string top =
        request.parent
            ? find_within_reach(transaction, caller, *request.parent, Reach::self_and_descendants, "list").address
            : caller.address;
    std::vector<Bubble> bubbles = candidates_for(transaction, caller.fleet, top, request);
    std::erase_if(bubbles, [&](const Bubble& bubble) {
        if (request.state && bubble.shown_state() != request.state) return true;
        return bubble.address == top ? request.parent.has_value() : !is_below(bubble.address, top);
    });
    return bubbles;
}

}  // namespace bubbles

#include "supervisor/fleet/contacts.hpp"

#include <set>

#include "common/limits.hpp"
#include "supervisor/fleet/lookup.hpp"

namespace bubbles {
namespace {

std::vector<BubbleId> ids_of(const std::vector<Bubble>& bubbles) {
    std::vector<BubbleId> ids(bubbles.size());
    std::ranges::transform(bubbles, ids.begin(), &Bubble::id);
    return ids;
}

}  // namespace

bool knows_by_birth(std::string_view owner, std::string_view contact) {
    return owner != contact && (owner == root_address || contact == root_address || parent_of(contact) == owner);
}

void require_contact(Transaction& transaction, const Caller& caller, const Bubble& recipient) {
    if (caller.is_operator || knows_by_birth(caller.address, recipient.address)) return;
    if (recipient.id == caller.self) {
        fail(Code::denied, "{} is your own address; to reach the operator, {}", caller.address,
             recipient.is_root() ? "use notify" : "write to 0");
    }
    if (transaction.read("SELECT FROM contacts WHERE owner = $1 AND contact = $2", {caller.self, recipient.id})
            .empty()) {
        fail(Code::denied, "{0} is not a contact of {1}; the operator can run: bubblesctl introduce {1} {0}",
             recipient.address, caller.address);
    }
}

std::vector<Bubble> contacts_of(Transaction& transaction, FleetId fleet, BubbleId owner, const std::string& address) {
    std::vector<Bubble> contacts = subtree_of(transaction, fleet, address);
    std::erase_if(contacts, [&](const Bubble& bubble) { return !knows_by_birth(address, bubble.address); });
    for (Bubble& other : select_bubbles(transaction,
                                        "deleted_at IS NULL AND id IN (SELECT contact FROM contacts WHERE owner = $1 "
                                        "UNION ALL SELECT id FROM bubbles WHERE fleet = $2 AND address = '0')",
                                        {owner, fleet})) {
        if (other.id != owner) contacts.push_back(std::move(other));
    }
    std::ranges::sort(contacts, in_tree_order, &Bubble::address);
    const auto same = [](const Bubble& one, const Bubble& other) { return one.id == other.id; };
    contacts.erase(std::unique(contacts.begin(), contacts.end(), same), contacts.end());
    return contacts;
}

void add_contacts(Transaction& transaction, const std::vector<Bubble>& owners, const std::vector<Bubble>& contacts) {
    Rows gainers = transaction.write(
        "WITH added AS (INSERT INTO contacts SELECT owner, contact FROM unnest($1::bigint[]) owner, "
        "unnest($2::bigint[]) contact WHERE owner <> contact ON CONFLICT DO NOTHING RETURNING owner) "
        "SELECT DISTINCT owner FROM added",
        {ids_of(owners), ids_of(contacts)});
    std::set<BubbleId> gained;
    for (Row& row : gainers) gained.insert(row.id<BubbleId>());
    for (const Bubble& owner : owners) {
        if (gained.contains(owner.id)) log_event(transaction, owner, "contact.added");
    }
}

void introduce(Transaction& transaction, const Caller& caller, const std::vector<std::string>& names) {
    require_operator(caller, "introduce bubbles");
    const std::vector<Bubble> bubbles = find_bubbles(transaction, caller, names);
    if (bubbles.size() < 2) fail(Code::invalid, "an introduction takes two different bubbles or more");
    if (bubbles.size() > limits::introduced_at_once) {
        fail(Code::too_large, "{} bubbles at most can be introduced at once", limits::introduced_at_once);
    }
    add_contacts(transaction, bubbles, bubbles);
}

}  // namespace bubbles

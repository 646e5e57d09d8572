// Who may write to whom. Everybody knows root, root knows everybody, and a parent knows its children. Any other
// contact comes from an introduction, from coordinating a group, or from having been written to.
#pragma once

#include "supervisor/fleet/caller.hpp"

namespace bubbles {

bool knows_by_birth(std::string_view owner, std::string_view contact);

void require_contact(Transaction& transaction, const Caller& caller, const Bubble& recipient);

// In tree order.
std::vector<Bubble> contacts_of(Transaction& transaction, FleetId fleet, BubbleId owner, const std::string& address);

// Lets each of `owners` write to each of `contacts`.
void add_contacts(Transaction& transaction, const std::vector<Bubble>& owners, const std::vector<Bubble>& contacts);

void introduce(Transaction& transaction, const Caller& caller, const std::vector<std::string>& names);

}  // namespace bubbles

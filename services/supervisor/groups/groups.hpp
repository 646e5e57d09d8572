// Named groups. They only ever add contacts.
#pragma once

#include "supervisor/tree/spawn.hpp"

namespace bubbles {

enum class GroupId : int64_t {};

struct Group {
    GroupId id{};
    std::string name;
    std::vector<std::string> members;  // addresses, in tree order
    std::string coordinator;
};
Record record_of(const Group& group);

struct GroupChanges {
    std::optional<std::string> name;
    std::vector<std::string> add;
    std::vector<std::string> remove;
    bool introduce = false;
    std::optional<std::string> coordinator;  // empty for none
    bool new_coordinator = false;
    std::optional<Environment> environment;  // for a new coordinator
};

Group create_group(Transaction& transaction, const TreeContext& context, const Caller& caller, const std::string& name,
                   const GroupChanges& changes);
Group edit_group(Transaction& transaction, const TreeContext& context, const Caller& caller, const std::string& name,
                 const GroupChanges& changes);
// Returns the bubbles that went with it.
std::vector<Bubble> delete_group(Transaction& transaction, const Caller& caller, const std::string& name,
                                 bool delete_members);
std::vector<Group> list_groups(Transaction& transaction, const Caller& caller);

// With or without the "@". An unknown name is refused with near matches.
Group find_group(Transaction& transaction, FleetId fleet, std::string_view name);

}  // namespace bubbles

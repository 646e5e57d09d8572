#include "supervisor/groups/groups.hpp"

#include "common/limits.hpp"
#include "supervisor/fleet/contacts.hpp"
#include "supervisor/fleet/lookup.hpp"
#include "supervisor/tree/edit.hpp"

namespace bubbles {
namespace {

std::string_view bare(std::string_view name) {
    return name.substr(name.starts_with('@') ? 1 : 0);
}

std::vector<Group> select_groups(Transaction& transaction, FleetId fleet, std::optional<std::string_view> name) {
    return read_each(
        transaction.read(
            "SELECT g.id, name, (SELECT json_agg(address) FROM group_members JOIN bubbles b ON b.id = member "
            "                    WHERE group_id = g.id AND deleted_at IS NULL), "
            "(SELECT address FROM bubbles b WHERE b.id = coordinator AND deleted_at IS NULL) "
            "FROM groups g WHERE g.fleet = $1 AND ($2::text IS NULL OR name = $2) ORDER BY name",
            {fleet, name}),
        [](Row& row) {
            Group group{row.id<GroupId>(), row.text(), row.texts(), row.text()};
            std::ranges::sort(group.members, in_tree_order);
            return group;
        });
}

void require_free_name(Transaction& transaction, FleetId fleet, std::string_view name) {
    if (trimmed(name).empty() || name.starts_with('@')) fail(Code::invalid, "a group needs a name, such as backend");
    if (count_characters(name) > limits::name_characters) {
        fail(Code::too_large, "the group's name is over the limit of {} characters", limits::name_characters);
    }
    if (!select_groups(transaction, fleet, name).empty()) {
        fail(Code::conflict, "there is already a group {}; choose another name", in_quotes(name));
    }
}

Bubble spawn_coordinator(Transaction& transaction, const TreeContext& context, const Caller& caller, const Group& group,
                         const GroupChanges& changes) {
    const SpawnRequest request{.persona = shortened(group.name, 40) + "-coordinator",
                               .environment = changes.environment};
    return carry_out_spawn(transaction, context, caller, plan_spawn(transaction, context, caller, request));
}

Group apply(Transaction& transaction, const TreeContext& context, const Caller& caller, Group group,
            const GroupChanges& changes) {
    if (changes.coordinator && changes.new_coordinator)
        fail(Code::invalid, "name a coordinator or ask for a new one, not both");
    if (changes.name && bare(*changes.name) != group.name) {
        group.name = bare(*changes.name);
        require_free_name(transaction, caller.fleet, group.name);
    }
    for (const Bubble& bubble : find_bubbles(transaction, caller, changes.add)) {
        transaction.write("INSERT INTO group_members VALUES ($1, $2) ON CONFLICT DO NOTHING", {group.id, bubble.id});
    }
    for (const Bubble& bubble : find_bubbles(transaction, caller, changes.remove)) {
        transaction.write("DELETE FROM group_members WHERE group_id = $1 AND member = $2", {group.id, bubble.id});
    }
    std::optional<Bubble> coordinator;
    if (changes.new_coordinator) {
        coordinator = spawn_coordinator(transaction, context, caller, group, changes);
    } else if (const std::string name = changes.coordinator.value_or(group.coordinator); !name.empty()) {
        coordinator = find_bubble(transaction, caller, name);
    }
    transaction.write("UPDATE groups SET name = $2, coordinator = $3 WHERE id = $1",
                      {group.id, group.name, coordinator ? std::optional(coordinator->id) : std::nullopt});
    transaction.log({caller.fleet, "group.changed", "", group.name});

    group = find_group(transaction, caller.fleet, group.name);
    const std::vector<Bubble> members = list_bubbles(transaction, caller, {.addresses = group.members});
    if (coordinator) add_contacts(transaction, {*coordinator}, members);
    if (changes.introduce && members.size() > 1) introduce(transaction, caller, group.members);
    return group;
}

}  // namespace

Record record_of(const Group& group) {
    return {{"name", group.name}, {"members", group.members}, {"coordinator", null_if_empty(group.coordinator)}};
}

Group create_group(Transaction& transaction, const TreeContext& context, const Caller& caller, const std::string& name,
                   const GroupChanges& changes) {
    require_operator(caller, "create a group");
    require_free_name(transaction, caller.fleet, bare(name));
    transaction.write("INSERT INTO groups (fleet, name) VALUES ($1, $2)", {caller.fleet, bare(name)});
    return apply(transaction, context, caller, find_group(transaction, caller.fleet, name), changes);
}

Group edit_group(Transaction& transaction, const TreeContext& context, const Caller& caller, const std::string& name,
                 const GroupChanges& changes) {
    require_operator(caller, "edit a group");
    return apply(transaction, context, caller, find_group(transaction, caller.fleet, name), changes);
}

std::vector<Bubble> delete_group(Transaction& transaction, const Caller& caller, const std::string& name,
                                 bool delete_members) {
    require_operator(caller, "delete a group");
    Group group = find_group(transaction, caller.fleet, name);
    transaction.write("DELETE FROM groups WHERE id = $1", {group.id});
    transaction.log({caller.fleet, "group.changed", "", group.name});

    std::vector<Bubble> deleted;
    if (!delete_members) return deleted;
    if (!group.coordinator.empty()) group.members.push_back(group.coordinator);
    std::ranges::sort(group.members, in_tree_order);
    std::string last_top;
    for (const std::string& address : group.members) {
        if (address == root_address || address == last_top || is_below(address, last_top)) continue;
        std::ranges::move(delete_bubble(transaction, caller, address), std::back_inserter(deleted));
        last_top = address;
    }
    return deleted;
}

std::vector<Group> list_groups(Transaction& transaction, const Caller& caller) {
    require_operator(caller, "list groups");
    return select_groups(transaction, caller.fleet, std::nullopt);
}

Group find_group(Transaction& transaction, FleetId fleet, std::string_view name) {
    if (auto found = select_groups(transaction, fleet, bare(name)); !found.empty()) return std::move(found.front());
    std::vector<std::string> names;
    for (const Group& group : select_groups(transaction, fleet, std::nullopt)) names.push_back(group.name);
    const auto near = near_matches(bare(name), names);
    fail(Code::not_found, "there is no group {}; {}", in_quotes(bare(name)),
         near.empty() ? "see: bubblesctl group list" : fmt::format("did you mean {}?", in_quotes(near.front())));
}

}  // namespace bubbles

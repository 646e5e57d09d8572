// Named groups and number slots.
#include "cli/ctl/invocation.hpp"
#include "common/text.hpp"
#include "generated/groups_proxy.hpp"

namespace bubbles::ctl {
namespace {

void create_group(Invocation& in) {
    Record options = in.options({"introduce", "coordinator", "new_coordinator"});
    if (in["new_coordinator"].flag()) options.set("environment", client::current_environment());
    const Record group = in.call<bus::Groups_proxy>(Repeat::unsafe, [&](auto& groups) {
        return groups.CreateGroup(in["group"].text(), in["addr"].texts(), options);
    });
    in.report(group, [&] { return printable(group["name"].text()) + "\n"; });
}

void edit_group(Invocation& in) {
    Record options = in.options({"name", "add", "remove", "introduce", "coordinator"});
    if (in["no_coordinator"].flag()) {
        if (!in["coordinator"].is_null()) throw UsageError("give --coordinator or --no-coordinator, not both");
        options.set("coordinator", "");
    }
    if (options.empty()) throw UsageError("nothing to change; see: bubblesctl group edit --help");
    const Record group =
        in.call<bus::Groups_proxy>(in["name"].is_null() ? Repeat::safe : Repeat::unsafe,
                                   [&](auto& groups) { return groups.EditGroup(in["group"].text(), options); });
    in.report(group, [] { return ""; });
}

void delete_group(Invocation& in) {
    if (in["delete_members"].flag()) {
        in.confirm(fmt::format("delete the group {}, its members, its coordinator and all below them",
                               in_quotes(in["group"].text())));
    }
    in.call<bus::Groups_proxy>(
        Repeat::unsafe, [&](auto& groups) { groups.DeleteGroup(in["group"].text(), in.options({"delete_members"})); });
}

void list_groups(Invocation& in) {
    in.report_table(in.call<bus::Groups_proxy>(Repeat::safe, [](auto& groups) { return groups.ListGroups({}); }),
                    {{"GROUP", "name"}, {"COORDINATOR", "coordinator"}, {"MEMBERS", "members"}}, "No groups.");
}

uint32_t slot_of(const Invocation& in) {
    const int64_t slot = in["slot"].integer();
    if (slot < 0 || slot > 9) fail(Code::invalid, "there is no slot {}; they are 0 to 9", slot);
    return static_cast<uint32_t>(slot);
}

void set_slot(Invocation& in) {
    const uint32_t slot = slot_of(in);
    in.call<bus::Groups_proxy>(Repeat::safe, [&](auto& groups) { groups.SetSlot(slot, in["addr"].text(), {}); });
}

void clear_slot(Invocation& in) {
    const uint32_t slot = slot_of(in);
    in.call<bus::Groups_proxy>(Repeat::safe, [&](auto& groups) { groups.ClearSlot(slot, {}); });
}

void list_slots(Invocation& in) {
    in.report_table(in.call<bus::Groups_proxy>(Repeat::safe, [](auto& groups) { return groups.ListSlots({}); }),
                    {{"SLOT", "slot"}, {"ADDRESS", "address"}, {"PERSONA", "persona"}}, "No slot is bound.");
}

constexpr Parameter group_name{"GROUP", Type::text, "its name", Count::one};
constexpr Parameter introduce{"--introduce", Type::flag, "let all its members write to each other"};
constexpr Parameter coordinator{"--coordinator ADDR", Type::text, "a bubble that may write to every member"};
constexpr Parameter slot_number{"SLOT", Type::integer, "0 to 9", Count::one};

}  // namespace

Family group_verbs() {
    return {"Groups and slots",
            {{"group create",
              "Make a group",
              create_group,
              {group_name,
               {"ADDR", Type::text, "its members", Count::any},
               introduce,
               coordinator,
               {"--new-coordinator", Type::flag, "spawn an agent to be its coordinator"}},
              "`bubblesctl send @GROUP` writes to each member."},
             {"group edit",
              "Change a group",
              edit_group,
              {group_name,
               {"--name NAME", Type::text, "its new name"},
               {"--add ADDR", Type::text, "a new member; may be repeated", Count::any},
               {"--remove ADDR", Type::text, "a member to take out; may be repeated", Count::any},
               introduce,
               coordinator,
               {"--no-coordinator", Type::flag, "leave it without one"}}},
             {"group delete",
              "Delete a group",
              delete_group,
              {group_name, {"--delete-members", Type::flag, "also delete its members and coordinator; it asks first"}},
              "Nobody loses a contact by it."},
             {"group list", "List the groups", list_groups},
             {"slot set", "Bind a number key to a bubble", set_slot, {slot_number, address_parameter}},
             {"slot clear", "Free a number key", clear_slot, {slot_number}},
             {"slot list", "List the bound keys", list_slots}}};
}

}  // namespace bubbles::ctl

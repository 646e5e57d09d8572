#include "cli/monitor/views/bubble_dialogs.hpp"

#include <algorithm>

#include "cli/monitor/model/suggestions.hpp"
#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/views/agent_dialogs.hpp"
#include "cli/monitor/views/dialogs.hpp"
#include "common/environment.hpp"
#include "common/error.hpp"

namespace bubbles::monitor {
namespace {

FormField model_field(std::string value, std::string about) {
    return {.label = "Model", .value = std::move(value), .about = std::move(about), .suggest = suggest_models};
}

// Nothing while this is the only node.
std::optional<FormField> node_field(Desk& desk) {
    FormField field{.label = "Node", .about = "auto is the one with most free memory", .choices = {"auto"}};
    for (const Record& node : desk.supervisor.nodes()) {
        if (node["is_this"].flag()) field.value = node["name"].text();
        field.choices.push_back(node["name"].text());
    }
    return field.choices.size() > 2 ? std::optional(field) : std::nullopt;
}

FormField grant_field(bool granted) {
    return yes_or_no("May spawn", granted, "bubbles of its own, which may not spawn");
}

}  // namespace

void ask_for_new_bubble(Desk& desk, const Bubble& parent, const std::string& folder) {
    const std::string home = Environment::current().get("HOME");
    const auto folders = [home, base = parent.dir](const std::string& typed) {
        return suggest_folders(typed, base, home);
    };
    const std::optional<FormField> node = node_field(desk);
    const auto spawn = [&desk, home, has_choice_of_node = node.has_value(), under = parent.address](
                           const Form& form, const std::string& request_id) {
        const std::string address =
            desk.supervisor.spawn(desk.path(), std::string(trimmed(form.value("Persona"))),
                                  {{"parent", under},
                                   {"dir", null_if_empty(with_home_spelled_out(form.value("Folder"), home))},
                                   {"node", has_choice_of_node ? Value(form.value("Node")) : Value()},
                                   {"model", null_if_empty(trimmed(form.value("Model")))},
                                   {"provider", provider_in(form)},
                                   {"prompt", null_if_empty(form.value("Prompt"))},
                                   {"grant_spawn", form.is_yes("May spawn")},
                                   {"sandbox", form.is_yes("Sandbox")},
                                   {"headless", form.is_yes("Headless")},
                                   {"request_id", request_id}});
        desk.catch_up({}, {address});
        desk.tree.reveal(address);
        desk.say(fmt::format("Spawned {}. enter dives in, and {} twice comes back.", address, desk.settings.leader));
    };
    std::vector<FormField> fields{
        {.label = "Persona", .about = "a name, such as api"},
        {.label = "Folder",
         .value = with_home_as_tilde(folder, home),
         .about = with_home_as_tilde(parent.dir, home),
         .suggest = folders},
        model_field("", desk.fleet.summary.default_model),
        provider_field(desk, desk.path()),
        {.label = "Prompt", .about = "its first task, if any"},
        grant_field(false),
        yes_or_no("Sandbox", parent.sandbox, parent.sandbox ? "always, as its parent is" : "confined to its folder"),
        yes_or_no("Headless", false, "without the agent's own screen")};
    if (node) fields.insert(fields.begin() + 1, *node);
    open_form(desk, {.title = "New bubble under " + desk.fleet.name_of(parent.address),
                     .draft = "bubble" + folder,
                     .fields = std::move(fields),
                     .finish = spawn});
}

void ask_for_changes(Desk& desk, const Bubble& bubble) {
    std::vector<FormField> fields{{.label = "Persona", .value = bubble.persona}};
    if (!bubble.is_command()) {
        fields.push_back(model_field(bubble.model, "unchanged"));
        fields.push_back({.label = "Permissions",
                          .value = bubble.permissions,
                          .about = "from its next launch, like the model",
                          .choices = {"ask", "accept-edits", "plan", "auto", "dont-ask", "allow-all"}});
    }
    if (bubble.address != root_address) fields.push_back(grant_field(bubble.grant_spawn));

    // Only what was changed is sent, so that an edit made elsewhere in the meantime stands.
    const auto edit = [&desk, bubble](const Form& form, const std::string& /*request_id*/) {
        Record changes;
        const auto note = [&](std::string_view key, std::string_view value, std::string_view before) {
            if (value != before) changes.set(key, value);
        };
        note("persona", trimmed(form.value("Persona")), bubble.persona);
        if (!bubble.is_command()) {
            if (const auto model = trimmed(form.value("Model")); !model.empty()) note("model", model, bubble.model);
            note("permissions", form.value("Permissions"), bubble.permissions);
        }
        if (bubble.address != root_address && form.is_yes("May spawn") != bubble.grant_spawn) {
            changes.set("grant_spawn", !bubble.grant_spawn);
        }
        if (changes.empty()) return;
        desk.supervisor.edit(desk.place_of(bubble.address), changes);
        desk.say("Changed " + bubble.address + '.');
    };
    open_form(desk, {.title = "Edit " + desk.fleet.name_of(bubble.address),
                     .draft = "edit " + bubble.address,
                     .fields = std::move(fields),
                     .finish = edit});
}

void confirm_deleting(Desk& desk, const Bubble& bubble) {
    if (bubble.address == root_address) fail(Code::invalid, "Root cannot be deleted. S stops its agent.");
    const std::string name = desk.fleet.name_of(bubble.address);
    const size_t below = desk.fleet.count_below(bubble.address);
    const auto remove = [&desk, name, place = desk.place_of(bubble.address)] {
        desk.carry_out(
            "Deleting " + name + "…", [place](Supervisor& own) { own.remove(place); }, "Deleted " + name + '.');
    };
    open_confirm(desk,
                 {.title = "Delete " + name + (below > 0 ? " and " + counted(below, "bubble") + " under it?" : "?"),
                  .text = "This ends whatever runs there, and cannot be undone. Files, mail and conversations "
                          "are kept.",
                  .yes = remove});
}

void ask_for_new_group(Desk& desk, const Texts& members) {
    const auto create = [&desk, members](const Form& form, const std::string& /*request_id*/) {
        const std::string name(trimmed(form.value("Name")));
        desk.supervisor.create_group(
            desk.path(), name, members,
            {{"introduce", form.is_yes("Introduce all")}, {"new_coordinator", form.is_yes("Coordinator")}});
        desk.say("Made the group " + name + '.');
    };
    open_form(desk, {.title = "New group of " + counted(members.size(), "bubble"),
                     .draft = "group",
                     .fields = {{.label = "Name", .about = "such as backend"},
                                yes_or_no("Introduce all", false, "each member may write to the others"),
                                yes_or_no("Coordinator", false, "a new agent that may write to every member")},
                     .finish = create});
}

void confirm_deleting_group(Desk& desk, const std::string& name) {
    if (desk.fleet.groups.empty()) fail(Code::not_found, "There are no groups. g makes one.");
    if (name.empty()) {
        Texts names;
        Document items;
        for (const Group& group : desk.fleet.groups) {
            names.push_back(group.name);
            items.push_back({{group.name, Ink::tag}, {"  " + counted(group.members.size(), "member"), Ink::faint}});
        }
        if (names.size() == 1) return confirm_deleting_group(desk, names.front());
        return open_menu(
            desk, {.title = "Delete which group?", .items = std::move(items), .choose = [&desk, names](size_t index) {
                       confirm_deleting_group(desk, names[index]);
                   }});
    }
    const auto remove = [&desk, name](bool with_members) {
        const auto call = [=, fleet = desk.path()](Supervisor& own) { own.remove_group(fleet, name, with_members); };
        desk.carry_out("Deleting " + name + "…", call, "Deleted the group " + name + '.');
    };
    open_confirm(desk, {.title = "Delete the group " + name + '?',
                        .text = "y deletes only the group: its bubbles and their contacts stay.\n"
                                "a also deletes its members and coordinator, with their subtrees.",
                        .yes = [remove] { remove(false); },
                        .yes_with_members = [remove] { remove(true); }});
}

}  // namespace bubbles::monitor

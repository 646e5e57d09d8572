#include "cli/monitor/views/agent_dialogs.hpp"

#include <algorithm>

#include "cli/monitor/model/suggestions.hpp"
#include "cli/monitor/views/dialogs.hpp"
#include "common/environment.hpp"
#include "common/error.hpp"
#include "common/limits.hpp"

namespace bubbles::monitor {
namespace {

constexpr auto by_the_model = "the model's";

std::string type_for(Action action) {
    if (action == Action::planner) return "planner";
    if (action == Action::builder) return "builder";
    return action == Action::codetalk ? "codetalk" : "";
}

// "planner", then "planner-2", so that each can be named on the command line.
std::string free_persona(const Bubbles& bubbles, const std::string& type) {
    std::string persona = type;
    const auto is_taken = [&](const auto& entry) { return entry.second.persona == persona; };
    for (int number = 2; std::ranges::any_of(bubbles, is_taken); ++number) persona = fmt::format("{}-{}", type, number);
    return persona;
}

const std::string& prompt_in(const Form& form) {
    require_text("the prompt", form.value("Prompt"), limits::body_bytes);
    return form.value("Prompt");
}

}  // namespace

FormField provider_field(Desk& desk, const std::string& fleet) {
    Texts choices = desk.supervisor.providers(fleet);
    choices.insert(choices.begin(), by_the_model);
    return {.label = "Provider", .value = by_the_model, .choices = std::move(choices)};
}

Value provider_in(const Form& form) {
    return form.value("Provider") == by_the_model ? Value() : Value(form.value("Provider"));
}

bool starts_typed_agent(Action action) {
    return !type_for(action).empty();
}

void ask_for_typed_agent(Desk& desk, Action action, const std::string& fleet, const std::string& dir) {
    const std::string type = type_for(action);
    const std::string usual = free_persona(desk.supervisor.bubbles(fleet), type);
    const auto spawn = [&desk, type, fleet, dir, usual](const Form& form, const std::string& request_id) {
        const std::string typed(trimmed(form.value("Persona")));
        const std::string address = desk.supervisor.spawn(fleet, typed.empty() ? usual : typed,
                                                          {{"type", type},
                                                           {"dir", dir},
                                                           {"provider", provider_in(form)},
                                                           {"model", null_if_empty(trimmed(form.value("Model")))},
                                                           {"prompt", null_if_empty(prompt_in(form))},
                                                           {"request_id", request_id}});
        desk.say(fmt::format("Spawned the {} {}.", type, address));
    };
    open_form(desk,
              {.title = fmt::format("New {} in {}", type, with_home_as_tilde(dir, Environment::current().get("HOME"))),
               .draft = type,
               .fields = {{.label = "Prompt", .about = "its task; ctrl+s starts it", .lines = Lines::many},
                          {.label = "Model", .about = "the usual one", .suggest = suggest_models},
                          provider_field(desk, fleet),
                          {.label = "Persona", .about = usual}},
               .finish = spawn});
}

void ask_for_follow_up(Desk& desk, const Place& place, const Bubble& bubble) {
    const std::string name = bubble.address + ' ' + bubble.persona;
    const std::string draft = "follow-up " + place.fleet + ' ' + place.address;
    const auto send = [&desk, place, name, key = draft_key(desk, draft)](const Form& form, const std::string&) {
        const std::string& prompt = prompt_in(form);
        if (trimmed(prompt).empty()) fail(Code::invalid, "The prompt is empty.");
        desk.supervisor.require_answer();
        desk.status = {"Sending to " + name + "…", false, Instant::max()};
        desk.background.run_in_turn(
            [&desk, place, name, prompt](Supervisor& own) {
                const std::string outcome = own.submit_prompt(place, prompt);
                return [&desk, name, outcome] {
                    desk.say(outcome == "submitted" ? name + " took the prompt."
                             : outcome == "queued"  ? name + " is working, and takes it at its next step."
                                                    : "Typed into " + name + '.');
                };
            },
            [&desk, key, prompt](const std::string& why) {
                const Texts newer = desk.memory.recall(key).texts();
                desk.memory.keep(key, Texts{newer.empty() ? prompt : prompt + '\n' + newer.front()});
                desk.complain(why + "\nYour prompt is kept: f brings it back.");
            });
    };
    open_form(desk,
              {.title = "Follow-up for " + name,
               .draft = draft,
               .fields = {{.label = "Prompt", .about = "typed at its prompt; ctrl+s sends", .lines = Lines::many}},
               .finish = send});
}

}  // namespace bubbles::monitor

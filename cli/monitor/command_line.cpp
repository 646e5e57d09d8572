#include "cli/monitor/command_line.hpp"

#include <algorithm>

#include "cli/ctl/arguments.hpp"
#include "cli/ctl/completion.hpp"
#include "cli/ctl/help.hpp"
#include "common/error.hpp"
#include "common/installation.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {

using ctl::Type;

std::vector<ctl::Parameter> option_table() {
    return {
        {"--fleet DIR", Type::directory, "the project directory; by default the nearest with a fleet"},
        ctl::host_parameter,
        {"--local", Type::flag, "stop the fleet when the monitor closes"},
        {"--model MODEL", Type::text, "put every bubble on this model from its next launch; default clears it"},
        {"--default-model MODEL", Type::text, "the model of new bubbles; auto leaves it to the agent"},
        {"--new-environment", Type::flag, "give this shell's environment to every bubble, from its next launch"},
        {"--message_polling MINUTES", Type::text, "how long ordinary mail waits before it wakes a sleeping bubble"},
        {"--headroom", Type::flag, "route agents through the Headroom proxy, until the services stop"},
        {"--headroom-port PORT", Type::integer, "the same, on this port"},
        {"--ngrok", Type::flag, "give the webhooks a public address, until the services stop"},
        {"--auto-update on|off", Type::text, "whether to look for new releases; it lasts"},
        {"--version", Type::flag, "print the version"},
    };
}

ctl::Family verb_table() {
    return {
        "Verbs",
        {{"stop", "Stop every bubble of the fleet; opening it again resumes them"}, {"version", "Print the version"}}};
}

namespace {

std::string help() {
    std::string verbs;
    for (const ctl::Verb& verb : verb_table().verbs) verbs += ctl::help_entry(verb.name, verb.summary);
    return fmt::format(
        "usage: bubbles [OPTIONS] [VERB]\n\n"
        "Watch and steer a fleet of coding agents. Without a terminal, print its tree.\n\n"
        "Options:\n{}\nVerbs:\n{}\nIn the monitor, ? lists the keys. For scripts there is bubblesctl.\n",
        ctl::help_entries(option_table()), verbs);
}

void require_own_verb(const std::string& verb) {
    if (std::ranges::count(verb_table().verbs, verb, &ctl::Verb::name) > 0) return;
    throw ctl::UsageError(fmt::format("unknown verb {}; try: bubblesctl {}", in_quotes(verb), printable(verb)));
}

Request parse(std::vector<std::string> words) {
    std::vector<ctl::Parameter> parameters = option_table();
    parameters.push_back({"VERB", Type::text});
    // Its arguments would be the first mistake to be named.
    if (!words.empty() && !words.front().starts_with('-')) require_own_verb(words.front());
    const auto given = ctl::match_words(parameters, std::move(words));
    if (!given) return {.text = help()};
    Request request{.options = ctl::read_arguments(parameters, *given)};
    request.verb = request.options["version"].flag() ? "version" : request.options["verb"].text();
    if (const Value& word = request.options["auto_update"];
        !word.is_null() && word.text() != "on" && word.text() != "off") {
        throw ctl::UsageError(fmt::format("--auto-update must be on or off, not {}", in_quotes(word.text())));
    }
    if (request.verb.empty()) return request;

    if (request.verb == "version") return {.text = fmt::format("bubbles {}\n", version())};
    require_own_verb(request.verb);
    for (size_t index = 0; index < parameters.size(); ++index) {
        const ctl::Parameter& parameter = parameters[index];
        if (parameter.is_option() && parameter.name() != "--fleet" && !given->at(index).empty()) {
            throw ctl::UsageError(fmt::format("{} does not go with {}", parameter.name(), request.verb));
        }
    }
    return request;
}

}  // namespace

Request parse_command_line(std::vector<std::string> words) try {
    if (words.empty() || words.front() != ctl::completion_request) return parse(std::move(words));
    return {.text = ctl::complete({verb_table()}, option_table(), {words.begin() + 1, words.end()})};
} catch (const ctl::UsageError& error) {
    throw ctl::UsageError(fmt::format("{}\nsee: bubbles --help", error.what()));
}

}  // namespace bubbles::monitor

#include "cli/ctl/command_line.hpp"

#include <algorithm>
#include <array>

#include "cli/ctl/arguments.hpp"
#include "cli/ctl/help.hpp"
#include "cli/ctl/parser.hpp"
#include "cli/remote/words.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace bubbles::ctl {
namespace {

using Words = std::vector<std::string>;

// The first word that is neither a global option nor the value of one.
Words::iterator next_verb_word(Words& words) {
    const auto globals = global_parameters();
    auto word = words.begin();
    for (; word != words.end() && word->starts_with('-'); ++word) {
        if (*word == "--help" || *word == "-h") continue;
        const auto global = std::ranges::find(globals, word->substr(0, word->find('=')), &Parameter::name);
        if (global == globals.end()) break;
        if (global->type != Type::flag && *word == global->name() && word + 1 != words.end()) ++word;
    }
    return word;
}

const Verb* find_verb(const std::vector<Family>& families, std::string_view name) {
    for (const Family& family : families) {
        const auto found = std::ranges::find(family.verbs, name, &Verb::name);
        if (found != family.verbs.end()) return &*found;
    }
    return nullptr;
}

// What may follow `start`, which is empty or a word and a space.
Words words_after(const std::vector<Family>& families, const std::string& start) {
    Words found;
    for (const Family& family : families) {
        for (const Verb& verb : family.verbs) {
            if (verb.name.starts_with(start)) found.push_back(split(verb.name.substr(start.size()), ' ').front());
        }
    }
    return found;
}

// What the habits of other tools suggest, and the verb for it here.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> habits{{
    {"ls", "list"},
    {"ps", "list"},
    {"status", "list or daemon status"},
    {"new", "spawn"},
    {"run", "spawn"},
    {"kill", "stop"},
    {"rm", "delete"},
    {"restart", "stop and then start, or daemon restart"},
    {"logs", "capture or replay"},
    {"mail", "inbox or send"},
    {"reply", "send --reply-to ID"},
    {"new-session", "spawn"},
    {"list-sessions", "list"},
    {"capture-pane", "capture"},
    {"server", "web"},
    {"fe", "web"},
}};

[[noreturn]] void refuse_verb(const std::vector<Family>& families, const std::string& word) {
    if (word.starts_with('-')) {
        throw UsageError(fmt::format("unknown option {} before the verb; see: bubblesctl --help", in_quotes(word)));
    }
    Words near = near_matches(word, words_after(families, ""));
    Words elsewhere;
    // "tasks" for "task list", and "peers" for "net peers".
    for (const Family& family : families) {
        for (const Verb& verb : family.verbs) {
            const Words parts = split(verb.name, ' ');
            if (parts.size() == 2 && parts[1] == "list" && word == parts[0] + 's') near = {std::string(verb.name)};
            if (parts.size() == 2 && parts[1] == word) elsewhere.emplace_back(verb.name);
        }
    }
    if (near.empty()) near = elsewhere;
    for (const auto& [theirs, ours] : habits) {
        if (word == theirs) near = {std::string(ours)};
    }
    throw UsageError(fmt::format("unknown verb {}; {}", in_quotes(word),
                                 near.empty() ? "see: bubblesctl --help" : "did you mean " + join(near, " or ") + "?"));
}

// Takes the verb's one or two words out of `words`. Empty if there are none.
std::string take_verb_name(const std::vector<Family>& families, Words& words) {
    const auto first = next_verb_word(words);
    if (first == words.end()) return "";
    std::string name = *first == "--version" ? "version" : *first;
    words.erase(first);
    if (const auto second = next_verb_word(words);
        second != words.end() && find_verb(families, name + " " + *second) != nullptr) {
        name += " " + *second;
        words.erase(second);
    }
    return name;
}

}  // namespace

std::optional<std::string> take_far_host(Words& words) {
    auto host = remote::take_host(words);
    if (host && (host->empty() || host->starts_with('-'))) throw UsageError("-H needs a HOST, as ssh takes it");
    if (host && remote::take_host(words)) throw UsageError("-H is given twice");
    return host;
}

std::string verb_in(const std::vector<Family>& families, Words words) {
    return take_verb_name(families, words);
}

Request parse_command_line(const std::vector<Family>& families, Words words) {
    std::string name = take_verb_name(families, words);
    if (name == "help") {
        name = take_verb_name(families, words);
        words = {"--help"};
    }
    const auto only_help = [&] { return std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0; };
    if (name.empty()) {
        if (only_help()) return {.help = overview(families)};
        throw UsageError("a verb is needed, such as list or spawn; see: bubblesctl --help");
    }
    const Verb* verb = find_verb(families, name);
    if (verb == nullptr) {
        const Words seconds = words_after(families, name + " ");
        if (seconds.empty()) refuse_verb(families, name);
        if (only_help()) return {.help = overview(families, name + " ")};
        const bool wants_a_start = name == "daemon" && std::ranges::count(words, "start") > 0;
        throw UsageError(fmt::format("{} needs one of: {}{}", name, join(seconds, ", "),
                                     wants_a_start ? "; to start it, run: bubblesctl ping" : ""));
    }

    std::vector<Parameter> parameters = global_parameters();
    parameters.insert(parameters.end(), verb->parameters.begin(), verb->parameters.end());
    try {
        const auto given = match_words(parameters, std::move(words));
        if (!given) return {.help = help_for(*verb)};
        return {.verb = verb, .arguments = read_arguments(parameters, *given)};
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}\nusage: {}\nsee: bubblesctl {} --help", error.what(), synopsis(*verb), name));
    }
}

}  // namespace bubbles::ctl

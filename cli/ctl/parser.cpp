#include "cli/ctl/parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "common/error.hpp"
#include "common/text.hpp"

namespace bubbles::ctl {
namespace {

using Words = std::vector<std::string>;

// Positionals are not declared: CLI11 would take a word in [brackets] for a list, and split it at its commas.
CLI::Option* declare(CLI::App& app, const Parameter& parameter) {
    if (!parameter.is_option()) return nullptr;
    const std::string name(parameter.name());
    return parameter.type == Type::flag ? app.add_flag(name) : app.add_option(name)->expected(1)->take_all();
}

const Words& words_of(const CLI::Option& option, const Parameter& parameter) {
    const Words& words = option.results();
    if (parameter.type == Type::flag) {
        if (std::ranges::count(words, "true") + std::ranges::count(words, "1") < std::ssize(words)) {
            throw UsageError(fmt::format("{} takes no value", parameter.name()));
        }
    } else if (words.size() > 1 && !parameter.repeats()) {
        throw UsageError(fmt::format("{} is given twice", parameter.name()));
    }
    return words;
}

// Not "-5", "- item" or "--- a/file", which are text.
bool looks_like_an_option(std::string_view word) {
    const std::string_view name = word.substr(0, word.find('='));
    return name.size() > 1 && name[0] == '-' && std::isdigit(static_cast<unsigned char>(name[1])) == 0 &&
           name.find_first_of(" \t\n") == std::string_view::npos;
}

void refuse_unknown_options(const std::vector<Parameter>& parameters, const Words& left) {
    for (const std::string& word : left) {
        if (!looks_like_an_option(word)) continue;
        Words known;
        for (const Parameter& parameter : parameters) {
            if (parameter.is_option()) known.emplace_back(parameter.name());
        }
        const std::string name = word.substr(0, word.find('='));
        const bool is_brambles = name == "--branch" || name == "--create-worktree";
        const Words near = near_matches(is_brambles ? "--worktree" : name, known);
        throw UsageError(fmt::format(
            "unknown option {}; {}", in_quotes(word),
            near.empty() ? "if it is text, put -- before it" : fmt::format("did you mean {}?", near.front())));
    }
}

Words take_words_after_dashes(Words& words) {
    const auto dashes = std::ranges::find(words, "--");
    Words after(dashes == words.end() ? dashes : dashes + 1, words.end());
    words.erase(dashes, words.end());
    return after;
}

}  // namespace

std::optional<Given> match_words(const std::vector<Parameter>& parameters, Words words) {
    const bool takes_command = std::ranges::count(parameters, Type::command, &Parameter::type) > 0;
    if (takes_command && !words.empty() && std::ranges::find(words, "--") == words.end() - 1) {
        throw UsageError("a COMMAND is needed after --");
    }
    const Words after_dashes = take_words_after_dashes(words);
    if (std::ranges::count(parameters, "--follow", &Parameter::name) > 0) std::ranges::replace(words, "-f", "--follow");

    CLI::App app;
    app.allow_extras();
    // With a short flag declared, any text that starts with "-h" would ask for help.
    app.set_help_flag("--help");
    std::vector<CLI::Option*> options;
    options.reserve(parameters.size());
    for (const Parameter& parameter : parameters) options.push_back(declare(app, parameter));
    try {
        app.parse(Words(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        return std::nullopt;
    } catch (const CLI::ArgumentMismatch&) {
        throw UsageError(fmt::format("{} needs a value", printable(words.back())));
    } catch (const CLI::ParseError& error) {
        throw UsageError(printable(error.what()));
    }
    Words positionals = app.remaining();
    if (std::ranges::count(positionals, "-h") > 0) return std::nullopt;
    refuse_unknown_options(parameters, positionals);
    if (!takes_command) positionals.insert(positionals.end(), after_dashes.begin(), after_dashes.end());

    Given given;
    auto next = positionals.begin();
    for (const Parameter& parameter : parameters) {
        if (const CLI::Option* option = options[given.size()]) {
            given.push_back(words_of(*option, parameter));
        } else if (parameter.type == Type::command) {
            given.push_back(after_dashes);
        } else {
            const auto last = parameter.repeats() || next == positionals.end() ? positionals.end() : next + 1;
            given.emplace_back(std::exchange(next, last), last);
        }
        if (given.back().empty() && parameter.is_required()) {
            throw UsageError(fmt::format("{} is missing", parameter.usage));
        }
    }
    if (next != positionals.end()) {
        throw UsageError(fmt::format("{} is one argument too many; {}", in_quotes(*next),
                                     takes_command ? "a prompt goes after --prompt, and a command goes after --"
                                                   : "quote text that has spaces"));
    }
    return given;
}

}  // namespace bubbles::ctl

#include "cli/ctl/arguments.hpp"

#include <unistd.h>

#include "common/fd.hpp"
#include "common/figures.hpp"
#include "common/limits.hpp"
#include "common/money.hpp"
#include "common/text.hpp"
#include "dbus/client/session.hpp"

namespace bubbles::ctl {
namespace {

std::optional<double> seconds_in(std::optional<Span> span) {
    return span ? std::optional(std::chrono::duration<double>(*span).count()) : std::nullopt;
}

std::string key_of(const Parameter& parameter) {
    std::string key(parameter.name().substr(parameter.is_option() ? 2 : 0));
    for (char& letter : key) letter = letter == '-' ? '_' : static_cast<char>(std::tolower(letter));
    return key;
}

Value read_word(const Parameter& parameter, const std::string& word) {
    const auto expect = [&](const auto& parsed, std::string_view what) {
        if (!parsed) throw UsageError(fmt::format("{} must be {}, not {}", parameter.name(), what, in_quotes(word)));
        return Value(*parsed);
    };
    switch (parameter.type) {
    case Type::flag:
        return true;
    case Type::integer:
        return expect(parse_integer(word), "a whole number");
    case Type::seconds:
        return expect(parse_decimal(word), "a number of seconds");
    case Type::size:
        return expect(parse_size(word), size_example);
    case Type::dollars:
        return expect(parse_dollars(word), dollars_example);
    case Type::span:
        // Whoever means hours by "--every 1" would pay for a turn each second.
        if (parse_decimal(word).value_or(0) != 0)
            throw UsageError(fmt::format("{0} {1} needs a unit: {1}s, {1}m, {1}h or {1}d", parameter.name(), word));
        return expect(seconds_in(parse_span(word)), span_example);
    case Type::directory:
        return expect(word.empty() ? std::nullopt : std::optional(client::absolute_directory(word)), "a directory");
    default:
        const bool piped = parameter.type == Type::long_text && word == "-";
        std::string text = piped ? read_all(STDIN_FILENO, limits::body_bytes) : word;
        require_text(parameter.name(), text, limits::body_bytes);
        return text;
    }
}

}  // namespace

Record read_arguments(const std::vector<Parameter>& parameters, const Given& given) {
    Record arguments;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const Parameter& parameter = parameters[index];
        List values;
        for (const std::string& word : given[index]) values.push_back(read_word(parameter, word));
        if (values.empty()) continue;
        arguments.append(key_of(parameter), parameter.repeats() ? Value(std::move(values)) : std::move(values.front()));
    }
    return arguments;
}

}  // namespace bubbles::ctl

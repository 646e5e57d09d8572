#include "cli/ctl/arguments.hpp"

#include <unistd.h>

#include <charconv>
#include <cmath>

#include "common/fd.hpp"
#include "common/limits.hpp"
#include "common/text.hpp"
#include "dbus/client/session.hpp"

namespace bubbles::ctl {
namespace {

// Takes a number that is not negative off the front.
std::optional<double> take_number(std::string_view& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
    if (error != std::errc() || !std::isfinite(number) || std::signbit(number)) return std::nullopt;
    text.remove_prefix(end - text.data());
    return number;
}

std::optional<double> parse_seconds(std::string_view text) {
    const auto seconds = take_number(text);
    return text.empty() ? seconds : std::nullopt;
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
        return expect(parse_seconds(word), "a number of seconds");
    case Type::size:
        return expect(parse_size(word), "a size such as 512M or 2G");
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

std::optional<int64_t> parse_size(std::string_view text) {
    auto bytes = take_number(text);
    if (!bytes) return std::nullopt;
    const int unit = text.empty() ? 0 : std::toupper(static_cast<unsigned char>(text.front()));
    if (const size_t power = std::string_view("KMGT").find(static_cast<char>(unit)); power != std::string_view::npos) {
        *bytes *= std::pow(1024, power + 1);
        text.remove_prefix(text.substr(1) == "iB" ? 2 : 1);
    } else if (*bytes != std::floor(*bytes)) {
        return std::nullopt;
    }
    const bool well_formed = text.empty() || text == "B" || text == "b";
    if (!well_formed || *bytes >= 0x1p63) return std::nullopt;
    return static_cast<int64_t>(*bytes);
}

}  // namespace bubbles::ctl

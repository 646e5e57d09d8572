#include "cli/monitor/ui/input.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cli/monitor/ui/characters.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

using namespace std::chrono_literals;

constexpr char escape = '\x1b';
constexpr std::string_view paste_end = "\x1b[201~";

Input named(std::string_view key) {
    return {.key = std::string(key)};
}

// By what follows CSI or SS3, without the modifiers.
std::optional<Input> special_key(std::string_view ending) {
    static constexpr auto keys = std::to_array<std::pair<std::string_view, std::string_view>>({{"A", "up"},
                                                                                               {"B", "down"},
                                                                                               {"C", "right"},
                                                                                               {"D", "left"},
                                                                                               {"H", "home"},
                                                                                               {"F", "end"},
                                                                                               {"P", "f1"},
                                                                                               {"M", "enter"},
                                                                                               {"Z", "shift+tab"},
                                                                                               {"1~", "home"},
                                                                                               {"3~", "delete"},
                                                                                               {"4~", "end"},
                                                                                               {"5~", "pgup"},
                                                                                               {"6~", "pgdn"},
                                                                                               {"7~", "home"},
                                                                                               {"8~", "end"},
                                                                                               {"11~", "f1"}});
    for (const auto& [sequence, name] : keys) {
        if (sequence == ending) return named(name);
    }
    return std::nullopt;
}

std::optional<Input> mouse_press(int64_t button, int64_t column, int64_t row) {
    if (button == 64) return named("wheel-up");
    if (button == 65) return named("wheel-down");
    if (button != 0) return std::nullopt;
    return Input{.kind = Input::Kind::click, .x = static_cast<int>(column - 1), .y = static_cast<int>(row - 1)};
}

// 0 while its bytes are still coming. A byte that is not UTF-8 is taken alone.
size_t character_length(std::string_view bytes) {
    const auto lead = static_cast<unsigned char>(bytes.front());
    if (lead < 0xC2 || lead > 0xF4) return 1;
    const size_t length = 2 + static_cast<size_t>(lead >= 0xE0) + static_cast<size_t>(lead >= 0xF0);
    if (!std::ranges::all_of(bytes.substr(1, length - 1), continues_character)) return 1;
    return bytes.size() < length ? 0 : length;
}

}  // namespace

Input key_of(char32_t point) {
    if (point == '\r' || point == '\n') return named("enter");
    if (point == '\t') return named("tab");
    if (point == escape) return named("esc");
    if (point == 0x7F || point == '\b') return named("backspace");
    if (point < ' ')
        return named(std::string("ctrl+") + static_cast<char>(std::tolower(static_cast<int>(point) + '@')));
    const std::string text = repaired(to_utf8(point));
    return {.key = point == ' ' ? "space" : text, .text = text};
}

std::optional<Input> InputDecoder::next() {
    while (!pending_.empty()) {
        if (pasting_) {
            const size_t end = pending_.find(paste_end, searched_);
            if (end != std::string::npos) return finish_paste(end, paste_end.size());
            searched_ = pending_.size() - std::min(pending_.size(), paste_end.size());
            break;
        }
        Step step = decode();
        if (step.length == 0) break;
        pending_.erase(0, step.length);
        if (step.input) return std::move(step.input);
    }
    return std::nullopt;
}

InputDecoder::Step InputDecoder::decode() {
    std::string_view bytes = pending_;
    if (bytes.front() != escape) {
        const size_t length = character_length(bytes);
        if (length == 0) return {};
        bytes = bytes.substr(0, length);
        return {length, key_of(take_point(bytes))};
    }
    if (bytes.size() < 2) return {};
    switch (bytes[1]) {
    case escape:
        return {1, named("esc")};
    case '[':
        return decode_control_sequence();
    case 'O':
        return bytes.size() < 3 ? Step() : Step{3, special_key(bytes.substr(2, 1))};
    case ']':
    case 'P':
    case '_':
        if (bytes.find('\a') != std::string::npos) return {bytes.find('\a') + 1};
        if (bytes.find("\x1b\\") != std::string::npos) return {bytes.find("\x1b\\") + 2};
        return {};
    default:
        return {2, named("alt+" + key_of(static_cast<unsigned char>(bytes[1])).key)};
    }
}

InputDecoder::Step InputDecoder::decode_control_sequence() {
    const std::string_view body = std::string_view(pending_).substr(2);
    if (body.starts_with('[')) return body.size() < 2 ? Step() : Step{4};  // the Linux console's function keys
    if (body.starts_with('M')) {                                           // a terminal without SGR mouse reports
        if (body.size() < 4) return {};
        const auto number = [&](size_t at) { return static_cast<unsigned char>(body[at]) - ' '; };
        return {6, mouse_press(number(1), number(2), number(3))};
    }
    const auto last = std::ranges::find_if(body, [](char byte) { return byte < ' ' || byte > '?'; });
    if (last == body.end()) return {};
    const std::string_view parameters(body.begin(), last);
    if (*last == escape) return {2 + parameters.size()};
    const size_t length = 3 + parameters.size();

    if (parameters.starts_with('<')) {
        const auto numbers = split(parameters.substr(1), ';');
        if (*last != 'M' || numbers.size() != 3) return {length};
        const auto number = [&](size_t at) { return parse_integer(numbers[at]).value_or(-1); };
        return {length, mouse_press(number(0), number(1), number(2))};
    }
    const std::string first(parameters.substr(0, parameters.find(';')));
    if (*last != '~') return {length, first.empty() || first == "1" ? special_key({&*last, 1}) : std::nullopt};
    pasting_ = first == "200";
    return {length, special_key(first + '~')};
}

Input InputDecoder::finish_paste(size_t length, size_t marker_length) {
    std::string text;
    for (size_t at = 0; at < length; ++at) {
        if (pending_[at] == '\n' && at > 0 && pending_[at - 1] == '\r') continue;
        text += pending_[at] == '\r' ? '\n' : pending_[at];
    }
    pending_.erase(0, length + marker_length);
    pasting_ = false;
    searched_ = 0;
    return {.kind = Input::Kind::paste, .text = repaired(text)};
}

// Esc must feel instant. The rest of a longer sequence may be held up by ssh, and would be read as commands.
std::optional<std::chrono::milliseconds> InputDecoder::patience() const {
    if (pasting_) return 5s;
    if (pending_.empty()) return std::nullopt;
    return pending_.size() == 1 ? 25ms : 500ms;
}

std::optional<Input> InputDecoder::give_up() {
    if (pasting_) return finish_paste(pending_.size(), 0);
    const std::string rest = std::exchange(pending_, "");
    if (rest.size() != 1) return std::nullopt;
    return key_of(static_cast<unsigned char>(rest.front()));
}

}  // namespace bubbles::monitor

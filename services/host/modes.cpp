#include "host/modes.hpp"

#include <algorithm>
#include <utility>

#include "common/error.hpp"
#include "common/text.hpp"

namespace bubbles::host {
namespace {

constexpr size_t most_private_modes = 64;
constexpr size_t deepest_kitty_stack = 16;
constexpr size_t longest_setting = 4096;

// In the order of Setting. A title has no default: it is put back from the terminal's own stack.
constexpr std::array<std::string_view, 9> setting_defaults{
    "", "\x1b>", "\x1b[0 q", "\x1b[>4m", "\x1b]110\a", "\x1b]111\a", "\x1b]112\a", "\x1b]9;4;0\a", "\x1b]22;\a"};

bool is_mouse_tracking(int number) {
    return number == 9 || (number >= 1000 && number <= 1003);
}

std::string pop_all(const std::vector<int>& stack) {
    return (stack.size() > 1 ? fmt::format("\x1b[<{}u", stack.size() - 1) : "") + (stack[0] != 0 ? "\x1b[=0u" : "");
}

std::string push_all(const std::vector<int>& stack) {
    std::string pushes = stack[0] != 0 ? fmt::format("\x1b[={}u", stack[0]) : "";
    for (size_t index = 1; index < stack.size(); ++index) pushes += fmt::format("\x1b[>{}u", stack[index]);
    return pushes;
}

}  // namespace

bool Modes::observe(const Token& token) {
    if (token.type == Token::Type::csi) return observe_csi(Csi(token.bytes), token.bytes);
    if (token.type == Token::Type::osc) observe_osc(token);
    if (token.type != Token::Type::escape) return true;
    if (token.bytes == "\x1b=") settings_[keypad] = token.bytes;
    if (token.bytes == "\x1b>") settings_[keypad].clear();
    if (token.bytes == "\033c") *this = {};
    return false;
}

bool Modes::observe_csi(const Csi& csi, std::string_view bytes) {
    if (csi.is('?', 'h') || csi.is('?', 'l')) {
        bool only_modes = true;
        for (size_t index = 0; index < csi.size(); ++index) {
            only_modes &= set_private_mode(csi.at(index), csi.final == 'h');
        }
        return only_modes;
    }
    if (csi.is('>', 'u') || csi.is('<', 'u') || csi.is('=', 'u')) {
        change_kitty_flags(csi);
    } else if (csi.is('>', 'm') && csi.at(0, 4) == 4) {
        settings_[other_keys] = csi.at(1) != 0 ? bytes : "";
    } else if (csi.is(0, 'q', ' ')) {
        settings_[cursor_shape] = csi.at(0) != 0 ? bytes : "";
    } else if (csi.is(0, 'p', '!')) {
        cursor_visible_ = true;
        settings_[keypad].clear();
        set_private_mode(1, false);
    }
    return csi.prefix != 0;
}

void Modes::observe_osc(const Token& token) {
    if (token.bytes.size() > longest_setting) return;
    const std::string_view payload = token.payload();
    const int64_t code = parse_integer(payload.substr(0, payload.find(';'))).value_or(-1);
    if (code == 0 || code == 2) settings_[title] = token.bytes;
    if (code >= 10 && code <= 12) settings_[foreground + code - 10] = token.bytes;
    if (code >= 110 && code <= 112) settings_[foreground + code - 110].clear();
    if (code == 22) settings_[pointer] = token.bytes;
    if (payload.starts_with("9;4;")) settings_[progress] = payload.starts_with("9;4;0") ? "" : token.bytes;
}

bool Modes::set_private_mode(int number, bool on) {
    if (is_alternate_screen_mode(number)) {
        alternate_ = on;
        return false;
    }
    if (number == 6 || number == 7 || number == 1048) return false;
    if (number == 25) {
        cursor_visible_ = on;
    } else if (number != mode::synchronised_output && number != 3) {  // neither lasts: 3 clears and resizes
        std::erase_if(private_modes_, [&](int set) {
            return set == number || (!on && is_mouse_tracking(number) && is_mouse_tracking(set));
        });
        if (on && private_modes_.size() < most_private_modes) private_modes_.push_back(number);
    }
    return true;
}

void Modes::change_kitty_flags(const Csi& csi) {
    KittyStack& stack = kitty_[alternate_ ? 1 : 0];
    const int flags = csi.at(0);
    if (csi.prefix == '>') {
        if (stack.size() == deepest_kitty_stack) stack.erase(stack.begin() + 1);
        stack.push_back(flags);
    } else if (csi.prefix == '<') {
        const auto count = static_cast<size_t>(csi.count());
        stack.resize(count < stack.size() ? stack.size() - count : 0);
        if (stack.empty()) stack.push_back(0);
    } else if (csi.at(1) == 2) {
        stack.back() |= flags;
    } else {
        stack.back() = csi.at(1) == 3 ? stack.back() & ~flags : flags;
    }
}

bool Modes::is_set(int private_mode) const {
    if (is_alternate_screen_mode(private_mode)) return alternate_;
    if (private_mode == 25) return cursor_visible_;
    return std::ranges::find(private_modes_, private_mode) != private_modes_.end();
}

int Modes::modify_other_keys() const {
    return settings_[other_keys].empty() ? 0 : Csi(settings_[other_keys]).at(1);
}

std::string Modes::change_to(const Modes& wanted) const {
    std::string change = change_screens_to(wanted);
    if (private_modes_ != wanted.private_modes_) {
        for (const int number : private_modes_) {
            if (!wanted.is_set(number)) change += fmt::format("\x1b[?{}l", number);
        }
        for (const int number : wanted.private_modes_) change += fmt::format("\x1b[?{}h", number);
    }
    for (size_t index = 0; index < settings_.size(); ++index) {
        const std::string& setting = wanted.settings_[index];
        if (setting != settings_[index]) change += setting.empty() ? setting_defaults[index] : setting;
    }
    return change;
}

// Each screen has a stack of its own, which can only be changed from that screen.
std::string Modes::change_screens_to(const Modes& wanted) const {
    std::string change;
    bool on_alternate = alternate_;
    const auto go_to = [&](bool alternate) {
        if (std::exchange(on_alternate, alternate) != alternate) change += alternate ? "\x1b[?1049h" : "\x1b[?1049l";
    };
    for (const bool alternate : {!wanted.alternate_, wanted.alternate_}) {
        const size_t index = alternate ? 1 : 0;
        if (kitty_[index] == wanted.kitty_[index]) continue;
        go_to(alternate);
        change += pop_all(kitty_[index]) + push_all(wanted.kitty_[index]);
    }
    go_to(wanted.alternate_);
    return change;
}

}  // namespace bubbles::host

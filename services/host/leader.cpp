#include "host/leader.hpp"

#include <utf8proc.h>

#include <utility>

namespace bubbles::host {
namespace {

// From kitty's keyboard protocol; xterm's modifiers are the same.
constexpr int shift = 1;
constexpr int control = 4;
constexpr int locks = 64 | 128;
constexpr int release = 3;
constexpr int first_functional_key = 57344;
constexpr int last_functional_key = 63743;
constexpr int keypad_zero = 57399;

bool is_modifier_key(int code) {
    return (code >= 57358 && code <= 57360) || (code >= 57441 && code <= 57454);
}

struct KeyReport {
    int code = 0;  // zero for keys such as arrows
    int shifted = 0;
    int on_us_layout = 0;
    int modifiers = 0;
    int event = 1;
};

// Nothing for the mouse, focus, and the answers to queries.
std::optional<KeyReport> key_report(const Csi& csi) {
    if (csi.prefix != 0 || csi.intermediate != 0) return std::nullopt;
    if (std::string_view("u~ABCDEFHPQSZ").find(csi.final) == std::string_view::npos) return std::nullopt;
    size_t second = 1;
    while (csi.follows_colon(second)) ++second;
    KeyReport report{.modifiers = (csi.count(second) - 1) & ~locks};
    if (csi.follows_colon(second + 1)) report.event = csi.count(second + 1);
    if (csi.final == '~' && csi.at(0) == 27) report.code = csi.at(2);
    if (csi.final == 'u') {
        report.code = csi.at(0);
        if (second > 1) report.shifted = csi.at(1);
        if (second > 2) report.on_us_layout = csi.at(2);
    }
    return report;
}

// What a plain terminal would have sent for the key, if that is one character.
std::optional<char32_t> character_of(const KeyReport& report) {
    int code = (report.modifiers & shift) != 0 && report.shifted != 0 ? report.shifted : report.code;
    if (code >= keypad_zero && code <= keypad_zero + 9) code += '0' - keypad_zero;
    if (code == 0 || (code >= first_functional_key && code <= last_functional_key)) return std::nullopt;
    if ((report.modifiers & ~shift) == 0) return code;
    if ((report.modifiers & ~shift) != control) return std::nullopt;
    if (code > '~') code = report.on_us_layout;
    const bool letter = (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
    if (letter ? report.modifiers == control : code == ' ' || (code >= '@' && code <= '_')) return code & 0x1f;
    return std::nullopt;
}

}  // namespace

std::optional<LeaderFilter::Key> LeaderFilter::feed(char byte, std::string& passed) {
    if (follow_paste(byte) || mouse_bytes_ > 0) {
        if (mouse_bytes_ > 0) --mouse_bytes_;
        passed += std::exchange(held_, {}) + byte;
        return std::nullopt;
    }
    const bool in_sequence = held_.starts_with(esc);
    const bool breaks_off = in_sequence ? byte < ' ' || byte > '~' : (byte & 0xC0) != 0x80;
    if (is_holding() && (breaks_off || held_.size() == Scanner::longest_sequence)) give_up(passed);
    held_ += byte;
    if (held_.front() != esc) {
        if (armed_ && held_.size() < character_size(held_.front())) return std::nullopt;
        int32_t point = 0;
        utf8proc_iterate(reinterpret_cast<const uint8_t*>(held_.data()), std::ssize(held_), &point);
        return take_key(point < 0 ? U'\uFFFD' : point, passed);
    }
    if (held_.size() == 2 && byte != '[') give_up(passed);
    return held_.size() > 2 && byte >= '@' ? take_csi(passed) : std::nullopt;
}

std::optional<LeaderFilter::Key> LeaderFilter::pause(std::string& passed) {
    return held_.size() == 1 && held_.front() == esc ? take_key(esc, passed) : std::nullopt;
}

void LeaderFilter::give_up(std::string& passed) {
    passed += std::exchange(held_, {});
    armed_ = false;
}

std::optional<LeaderFilter::Key> LeaderFilter::take_csi(std::string& passed) {
    if (held_ == "\x1b[M") mouse_bytes_ = 3;
    if (const auto report = key_report(Csi(held_)); report && !is_modifier_key(report->code)) {
        const auto character = character_of(*report);
        if (report->event != release && character) return take_key(*character, passed);
        if (report->event != release) armed_ = false;
        if (character == static_cast<char32_t>(leader_)) held_.clear();
    }
    passed += std::exchange(held_, {});
    return std::nullopt;
}

std::optional<LeaderFilter::Key> LeaderFilter::take_key(char32_t character, std::string& passed) {
    std::string bytes = std::exchange(held_, {});
    if (std::exchange(armed_, false)) return Key{character, std::move(bytes)};
    armed_ = character == static_cast<char32_t>(leader_);
    if (!armed_) passed += bytes;
    return std::nullopt;
}

// True for the bytes of a paste. It does not go by held_, since a marker's ESC may have been passed on already.
bool LeaderFilter::follow_paste(char byte) {
    const std::string_view marker = pasting_ ? "\x1b[201~" : "\x1b[200~";
    marker_matched_ = byte == marker[marker_matched_] ? marker_matched_ + 1 : static_cast<size_t>(byte == esc);
    if (marker_matched_ < marker.size()) return pasting_;
    marker_matched_ = 0;
    pasting_ = !pasting_;
    armed_ = false;
    return true;
}

}  // namespace bubbles::host

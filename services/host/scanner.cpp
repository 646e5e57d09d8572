#include "host/scanner.hpp"

#include <algorithm>

namespace bubbles::host {
namespace {

constexpr unsigned char cancel = 0x18;
constexpr unsigned char substitute = 0x1a;

bool is_continuation(char byte) {
    return (byte & 0xC0) == 0x80;
}

size_t unfinished_tail(std::string_view text) {
    for (size_t size = 1; size <= std::min<size_t>(3, text.size()); ++size) {
        const char byte = text[text.size() - size];
        if (!is_continuation(byte)) return character_size(byte) > size ? size : 0;
    }
    return 0;
}

}  // namespace

size_t character_size(char first) {
    const auto byte = static_cast<unsigned char>(first);
    if (byte < 0xC2 || byte > 0xF4) return 1;
    if (byte < 0xE0) return 2;
    return byte < 0xF0 ? 3 : 4;
}

std::string_view Token::payload() const {
    return bytes.substr(2, bytes.size() - (bytes.back() == '\a' ? 3 : 4));
}

std::optional<Token> Scanner::next_piecemeal(std::string_view& input) {
    while (!input.empty()) {
        std::optional<Token> token;
        if (state_ == State::character) {
            token = finish_character(input);
        } else if (state_ != State::ground) {
            token = take_sequence(input);
        } else if (input.front() != esc) {
            token = take_text(input);
        } else {
            std::string(1, esc).swap(held_);  // which also frees what a long string took
            type_ = Token::Type::escape;
            state_ = State::escape;
            input.remove_prefix(1);
        }
        if (token) return token;
    }
    return std::nullopt;
}

std::optional<Token> Scanner::take_text(std::string_view& input) {
    std::string_view text = input.substr(0, input.find(esc));
    input.remove_prefix(text.size());
    if (const size_t tail = input.empty() ? unfinished_tail(text) : 0) {
        held_ = text.substr(text.size() - tail);
        text.remove_suffix(tail);
        state_ = State::character;
    }
    if (text.empty()) return std::nullopt;
    return Token{Token::Type::text, text};
}

std::optional<Token> Scanner::finish_character(std::string_view& input) {
    if (is_continuation(input.front())) {
        held_ += input.front();
        input.remove_prefix(1);
        if (held_.size() < character_size(held_.front())) return std::nullopt;
    }
    state_ = State::ground;
    return Token{Token::Type::text, held_};
}

std::optional<Token> Scanner::take_sequence(std::string_view& input) {
    const std::string_view byte = input.substr(0, 1);
    switch (step(byte.front())) {
    case Step::more:
        hold(byte);
        input.remove_prefix(1);
        break;
    case Step::complete:
        hold(byte);
        input.remove_prefix(1);
        state_ = State::ground;
        if (held_.size() <= limit()) return Token{type_, held_};
        break;
    case Step::cancelled:
        state_ = State::ground;
        break;
    case Step::interrupted:
        // A terminal obeys a control character in the middle of a sequence, and goes on with the sequence.
        input.remove_prefix(1);
        return Token{Token::Type::text, byte};
    case Step::restarted:
        held_ = esc;
        type_ = Token::Type::escape;
        state_ = State::escape;
        break;
    }
    return std::nullopt;
}

Scanner::Step Scanner::step(unsigned char byte) {
    if (byte == cancel || byte == substitute) return Step::cancelled;
    if (state_ == State::string || state_ == State::string_escape) return step_in_string(byte);
    if (byte == esc || byte > 0x7f) return Step::cancelled;
    if (byte < ' ' || byte == 0x7f) return Step::interrupted;
    if (state_ == State::csi) return byte < '@' ? Step::more : Step::complete;
    if (byte < '0') {
        state_ = State::intermediate;
    } else if (state_ == State::escape && byte == '[') {
        type_ = Token::Type::csi;
        state_ = State::csi;
    } else if (state_ == State::escape && (byte == ']' || byte == 'P' || byte == 'X' || byte == '^' || byte == '_')) {
        type_ = byte == ']' ? Token::Type::osc : Token::Type::string;
        state_ = State::string;
    } else {
        return Step::complete;
    }
    return Step::more;
}

Scanner::Step Scanner::step_in_string(unsigned char byte) {
    if (state_ == State::string) {
        if (byte == esc) state_ = State::string_escape;
        return byte == '\a' && type_ == Token::Type::osc ? Step::complete : Step::more;
    }
    if (byte == '\\') return Step::complete;
    // What a program wraps up for tmux to pass on has each of its ESCs doubled.
    if (byte != esc || !held_.starts_with("\x1bPtmux;")) return Step::restarted;
    state_ = State::string;
    return Step::more;
}

void Scanner::hold(std::string_view bytes) {
    if (held_.size() <= limit()) held_ += bytes;
}

size_t Scanner::limit() const {
    return type_ == Token::Type::osc || type_ == Token::Type::string ? longest_string : longest_sequence;
}

Csi::Csi(std::string_view bytes) : final(bytes.back()) {
    constexpr int largest = 0x1fffff;  // room for a code point, as in a key report
    int number = -1;
    bool any = false;
    for (const char byte : bytes.substr(2, bytes.size() - 3)) {
        if (byte < '0') {
            intermediate = byte;
        } else if (byte <= '9') {
            number = std::min(std::max(number, 0) * 10 + (byte - '0'), largest);
            any = true;
        } else if (byte > ';') {
            prefix = byte;
        } else if (size_ + 1 < numbers_.size()) {
            numbers_[size_++] = number;
            if (byte == ':') colons_ |= uint32_t{1} << size_;
            number = -1;
            any = true;
        }
    }
    if (any) numbers_[size_++] = number;
}

}  // namespace bubbles::host

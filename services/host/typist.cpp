#include "host/typist.hpp"

#include <algorithm>
#include <utility>

namespace bubbles::host {
namespace {

constexpr size_t most_inputs = 64;
constexpr size_t tail_bytes = 12;
// Claude Code shows a long paste as a label, and a password prompt shows nothing.
constexpr Milliseconds rest{300};
constexpr Milliseconds longest_pause{3000};

// Where a program breaks its lines is its own affair.
std::string without_blanks(std::string text) {
    std::erase_if(text, [](unsigned char byte) { return byte <= ' '; });
    return text;
}

size_t occurrences(std::string_view text, std::string_view part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

}  // namespace

void Typist::type(std::string text, bool submit, Pty::Taken taken) {
    if (inputs_.size() == most_inputs) return taken(false);
    inputs_.push_back({std::move(text), submit, std::move(taken)});
}

void Typist::note_output() {
    if (pause_) pause_->unseen_output = true;
}

Time Typist::settle(Time now) {
    for (; !inputs_.empty(); inputs_.pop_front()) {
        const Input& input = inputs_.front();
        if (!pause_) begin(input);
        if (!pause_) continue;
        if (pause_->at_latest == never) return never;
        if (std::exchange(pause_->unseen_output, false)) look(now);
        if (const Time due = std::min(pause_->at_latest, pause_->at_rest); now < due) return due;
        pause_.reset();
        pty_.type("\r", input.taken);
    }
    return never;
}

void Typist::begin(const Input& input) {
    if (!input.submit) return pty_.type(input.text, input.taken);
    pty_.drain();
    const std::string paste = terminal_.as_paste(input.text);
    if (input.text.empty() || pty_.reads_whole_lines()) return pty_.type(paste + '\r', input.taken);
    pause_ = Pause{screen_text()};
    pty_.type(paste, [this, answer = input.taken](bool taken) {
        if (!pause_) return;
        pause_->at_latest = Clock::now() + longest_pause;
        if (taken) return;
        pause_.reset();
        answer(false);
    });
}

void Typist::look(Time now) {
    const std::string screen = screen_text();
    if (screen == pause_->screen_before) return;
    const std::string text = without_blanks(inputs_.front().text);
    const std::string tail = text.substr(text.size() - std::min(text.size(), tail_bytes));
    const bool shows = !tail.empty() && occurrences(screen, tail) > occurrences(pause_->screen_before, tail);
    pause_->at_rest = shows ? now : now + rest;
}

std::string Typist::screen_text() {
    return without_blanks(plain_text(terminal_.screen().lines(0)));
}

void Typist::discard() {
    pause_.reset();
    pty_.discard_input();
    for (const Input& input : std::exchange(inputs_, {})) input.taken(false);
}

}  // namespace bubbles::host

#include "host/diver.hpp"

#include <algorithm>

#include "common/viewer_protocol.hpp"
#include "host/paint.hpp"

namespace bubbles::host {
namespace {

// Enough for any burst of a full-screen program, and little enough that Ctrl+C soon shows over a slow line.
constexpr size_t most_unsent_bytes = size_t{256} << 10;
constexpr Milliseconds paint_interval{16};
constexpr Milliseconds banner_time{4000};
constexpr Milliseconds rest_of_sequence_patience{50};
// More than this at once is a paste, not typing.
constexpr size_t most_typed_bytes = 256;

constexpr const char* push_title = "\x1b[22;0t";
constexpr const char* pop_title = "\x1b[23;0t";

}  // namespace

Diver::Diver(Poller& poller, std::unique_ptr<Link>& link, const Frame& greeting, Terminal& terminal, Pty& pty)
    : terminal_(terminal),
      pty_(pty),
      lent_(poller, link->take_descriptor(), static_cast<pid_t>(greeting.number(1)), greeting.text(2),
            [this] { read_keys(); }),
      link_(std::move(link)),
      window_(lent_.window()),
      filter_(static_cast<char>(greeting.number(0))) {
    link_->on_frame([this](const Frame& frame) { take(frame); });
}

void Diver::take(const Frame& frame) {
    if (state_ == State::released) return;
    if (frame.kind == viewer::leave) return release();
    if (frame.kind == viewer::carry_on) return carry_on(frame.text(0) == "1");
    if (frame.kind == viewer::resume) state_ = State::diving;
    if (frame.kind == viewer::resume || frame.kind == viewer::resized) {
        window_ = lent_.window();
        stale_ = true;
    }
    if (frame.kind == viewer::banner && is_present()) {
        banner_ = frame.text(0);
        banner_until_ = Clock::now() + banner_time;
        stale_ = true;
        if (frame.text(1) == "1") lent_.write("\a");
    }
}

void Diver::read_keys() {
    if (link_->is_closed() || suspend_if_stopped(Clock::now())) return;
    // Typing is read a byte at a time, so that what follows the leader's key stays in the terminal for its next reader.
    const size_t typed = std::max<size_t>(lent_.typed_bytes(), 1);
    const size_t step = typed <= most_typed_bytes ? 1 : typed;
    std::string passed;
    for (size_t done = 0; done < typed && !reported_key_; done += step) filter_keys(lent_.read(step), passed);
    if (!reported_key_) report(filter_.pause(passed));
    deliver(passed);
}

void Diver::filter_keys(std::string_view keys, std::string& passed) {
    for (const char byte : keys) {
        if (reported_key_) {
            typed_ahead_ += byte;
        } else {
            report(filter_.feed(byte, passed));
        }
    }
}

void Diver::report(std::optional<LeaderFilter::Key> key) {
    if (!key) return;
    reported_key_ = std::move(key->bytes);
    link_->send({viewer::key, {std::to_string(key->character)}});
}

void Diver::deliver(std::string_view keys) {
    hold_until_ = filter_.is_holding() ? Clock::now() + rest_of_sequence_patience : never;
    if (keys.empty()) return;
    pty_.type(keys);
    // The mouse, focus and answers to queries are not somebody's keys.
    const bool is_report =
        keys.starts_with("\x1b[<") || keys.starts_with("\x1b[?") || keys == "\x1b[I" || keys == "\x1b[O";
    if (!banner_.empty() && !is_report) banner_until_ = {};
}

void Diver::carry_on(bool pass_key_on) {
    if (!reported_key_) return;
    std::string passed = pass_key_on ? *reported_key_ : "";
    reported_key_.reset();
    filter_keys(std::exchange(typed_ahead_, {}), passed);
    deliver(passed);
}

bool Diver::takes_output_directly(Time now) {
    return is_present() && sets_size_ && !stale_ && banner_.empty() && lent_.unsent_bytes() < most_unsent_bytes &&
           !suspend_if_stopped(now);
}

void Diver::pass(std::string_view output) {
    lent_.write(output);
    note_modes_shown();
    if (!shown_.on_alternate_screen() && !owns_main_screen_) stale_ = true;
}

void Diver::note_modes_shown() {
    if (shown_ == terminal_.modes() && !undo_sent_.empty()) return;
    shown_ = terminal_.modes();
    if (std::string undo = undoing(); undo != undo_sent_ && link_->unsent_bytes() == 0) {
        link_->send({viewer::undo, {undo_sent_ = std::move(undo)}});
    }
}

void Diver::repaint() {
    const Modes& modes = terminal_.modes();
    const Size viewport = Size::sensible(window_.ws_col, window_.ws_row);
    std::string output = (has_painted_ ? "" : push_title) + shown_.change_to(modes) + "\x1b[?2026h\x1b[?25l";
    if (!modes.on_alternate_screen() && !std::exchange(owns_main_screen_, true)) {
        output.append(viewport.rows, '\n');  // what was there goes to the terminal's own scrollback
    }
    output += paint(terminal_.screen().shadow().snapshot(), viewport, banner_);
    output += modes.is_set(25) ? "\x1b[?25h\x1b[?2026l" : "\x1b[?2026l";
    // The agent chose its colours with no terminal to ask. The answer to this tells it to think again.
    if (!std::exchange(has_painted_, true) && sets_size_ && modes.is_set(mode::theme_reports)) output += "\x1b[?996n";
    note_modes_shown();
    lent_.write(output);
    stale_ = false;
}

Time Diver::settle(Time now, bool sets_size) {
    if (state_ != State::released && link_->is_closed()) abandon();
    if (state_ != State::released && lent_.has_hung_up()) release();
    if (std::exchange(sets_size_, sets_size) != sets_size) stale_ = true;
    if (now >= hold_until_) {
        std::string passed;
        filter_.give_up(passed);
        deliver(passed);
    }
    if (now >= banner_until_) {
        banner_.clear();
        banner_until_ = never;
        stale_ = true;
    }
    const auto wants_paint = [&] { return is_present() && stale_ && lent_.unsent_bytes() == 0; };
    if (wants_paint() && now >= next_paint_ && !suspend_if_stopped(now)) {
        repaint();
        next_paint_ = now + paint_interval;
    }
    lent_.listen(is_present() && !reported_key_);
    return std::min({hold_until_, banner_until_, wants_paint() ? next_paint_ : never});
}

bool Diver::suspend_if_stopped(Time now) {
    if (!is_present()) return true;
    if (!lent_.owner_is_stopped(now)) return false;
    // The shell has printed its prompt by now, so the cursor stays where it is.
    lent_.take_unsent();
    if (has_painted_) lent_.write(undoing());
    shown_ = {};
    undo_sent_.clear();
    has_painted_ = owns_main_screen_ = false;
    state_ = State::suspended;
    link_->send({viewer::undo, {""}});
    link_->send({viewer::suspended});
    return true;
}

std::string Diver::undoing() const {
    const std::string leave_origin_mode = shown_.on_alternate_screen() ? "\x1b[?6l" : "";
    return "\x1b[?2026l" + leave_origin_mode + std::string(drawing_defaults) + shown_.change_to({}) + pop_title +
           "\x1b[?25h";
}

// All that is still to be written for the terminal to be the viewer's again.
std::string Diver::parting() {
    if (!has_painted_) return "";
    if (!banner_.empty()) {
        banner_.clear();
        repaint();
    }
    std::string output = lent_.take_unsent() + undoing();
    if (shown_.on_alternate_screen() || !owns_main_screen_) return output;
    return output + "\x1b[?6l" + step_below(terminal_.screen().shadow().snapshot());
}

void Diver::finish() {
    if (state_ == State::released) return;
    if (is_present() && stale_) repaint();
    release();
}

void Diver::release() {
    link_->send({viewer::released, {parting()}});
    lent_.listen(false);
    state_ = State::released;
}

// The viewer was killed, so nobody else will tidy up. There is one chance to write: old output must not use it up.
void Diver::abandon() {
    if (is_present()) {
        lent_.restore_settings();
        lent_.take_unsent();
        if (has_painted_) lent_.write(undoing());
    }
    state_ = State::released;
}

}  // namespace bubbles::host

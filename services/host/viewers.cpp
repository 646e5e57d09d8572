#include "host/viewers.hpp"

#include <algorithm>
#include <cstring>

#include "common/limits.hpp"
#include "common/viewer_protocol.hpp"
#include "host/paint.hpp"

namespace bubbles::host {

Watcher::Watcher(std::unique_ptr<Link> link, const Frame& greeting, Screen& screen)
    : link_(std::move(link)),
      screen_(screen),
      interval_(std::clamp<int64_t>(greeting.number(0), 0, INT32_MAX)),
      history_lines_(std::clamp<int64_t>(greeting.number(1), 0, viewer::most_history_lines)) {
    link_->on_frame([this](const Frame& frame) {
        if (frame.kind == viewer::taken) awaiting_taken_ = false;
    });
}

Time Watcher::settle(Time now) {
    if (finishing_ && link_->unsent_bytes() == 0) link_->close();
    if (!stale_ || awaiting_taken_) return never;
    if (now < next_picture_) return next_picture_;
    send_picture();
    // A long history is slow to replay, and must leave most of the time to the agent.
    const Time done = Clock::now();
    next_picture_ = std::max(now + interval_, done + 3 * (done - now));
    return never;
}

void Watcher::finish() {
    if (stale_) send_picture();
    finishing_ = true;
}

void Watcher::send_picture() {
    stale_ = false;
    std::string lines = encode_lines(screen_.lines(history_lines_));
    if (lines.size() > limits::agent_line_bytes) {
        lines.erase(0, lines.find('\n', lines.size() - limits::agent_line_bytes) + 1);
    }
    const int64_t cursor_line = std::ranges::count(lines, '\n') - screen_.size().rows + screen_.shadow().cursor().row;
    const Frame picture{
        viewer::picture,
        {std::to_string(screen_.size().columns), std::to_string(std::max<int64_t>(cursor_line, 0)), std::move(lines)}};
    const size_t hash = std::hash<std::string>{}(encode(picture));
    if (std::exchange(last_picture_hash_, hash) == hash) return;
    link_->send(picture);
    awaiting_taken_ = true;
}

void Viewers::add(std::unique_ptr<Link>& link, const Frame& greeting) {
    pty_.stay_awake();
    pty_.drain();
    if (greeting.kind == viewer::dive) {
        divers_.emplace_back(poller_, link, greeting, terminal_, pty_);
    } else {
        watchers_.emplace_back(std::move(link), greeting, terminal_.screen());
    }
}

const Terminal::Effects& Viewers::show(std::string_view output) {
    Diver* direct = nullptr;
    for (Diver& diver : divers_) {
        if (direct == nullptr && diver.takes_output_directly(Clock::now())) direct = &diver;
    }
    const Terminal::Effects& effects = terminal_.feed(output, direct != nullptr);
    // The host's answer must reach the agent before the real terminal can answer what was asked after it.
    if (!effects.answers.empty()) pty_.answer(effects.answers);
    if (direct != nullptr) direct->pass(effects.passed);
    mark_stale(direct);
    return effects;
}

void Viewers::mark_stale(const Diver* except) {
    for (Diver& diver : divers_) {
        if (&diver != except) diver.mark_stale();
    }
    for (Watcher& watcher : watchers_) watcher.mark_stale();
}

void Viewers::follow_size(const winsize& window) {
    if (memcmp(&window, &window_, sizeof window) == 0) return;
    window_ = window;
    const Size size = Size::sensible(window.ws_col, window.ws_row);
    terminal_.screen().resize(size);
    pty_.resize(size, window.ws_xpixel, window.ws_ypixel);
    mark_stale(nullptr);
}

Time Viewers::settle(Time now) {
    Time next = never;
    bool any_present = false;
    for (Diver& diver : divers_) {
        const bool sets_size = !any_present && diver.is_present();
        if (sets_size) follow_size(diver.window());
        next = std::min(next, diver.settle(now, sets_size));
        any_present |= diver.is_present();
    }
    if (std::exchange(has_diver_, any_present) != any_present && terminal_.modes().is_set(mode::focus_events)) {
        pty_.answer(any_present ? "\x1b[I" : "\x1b[O");
    }
    for (Watcher& watcher : watchers_) next = std::min(next, watcher.settle(now));
    divers_.remove_if([](const Diver& diver) { return diver.is_finished(); });
    watchers_.remove_if([](const Watcher& watcher) { return watcher.is_finished(); });
    return next;
}

void Viewers::finish() {
    for (Diver& diver : divers_) diver.finish();
    for (Watcher& watcher : watchers_) watcher.finish();
}

}  // namespace bubbles::host

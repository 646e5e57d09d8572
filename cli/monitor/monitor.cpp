#include "cli/monitor/monitor.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/monitor/views/service_dialogs.hpp"
#include "cli/monitor/views/shell.hpp"
#include "cli/monitor/views/tree_view.hpp"
#include "common/error.hpp"
#include "common/monitor_settings.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

using namespace std::chrono_literals;

// Longer than the gap between a held key's repeats, so that the rows it passes are never watched.
constexpr auto preview_delay = 70ms;
constexpr auto memory_interval = 2s;
constexpr auto age_interval = 15s;
// Also how soon other fleets' needs are counted.
constexpr auto alert_interval = 1s;
constexpr auto save_interval = 1s;
constexpr auto retry_interval = 1s;

bool is_readable(int descriptor) {
    pollfd ready{descriptor, POLLIN};
    return poll(&ready, 1, 0) > 0;
}

}  // namespace

Monitor::Monitor(Supervisor& supervisor, const Installation& installation, const Config::Monitor& settings)
    : directory_(installation.state_directory() + "/monitor"),
      leader_(parse_leader(settings.leader)),
      desk_(supervisor, *this, settings, directory_),
      screen_(settings.mouse) {
    desk_.charset = screen_.charset();
}

void Monitor::run(const std::string& fleet) {
    desk_.supervisor.listen();
    desk_.open_fleet(fleet);
    desk_.open<TreeView>();
    advise_on_logout(desk_);
    while (running_) turn();
    // As after a hang-up: what was saved in the editor becomes the draft.
    if (editor_) attempt([this] { edited_(editor_->interrupt()); });
    desk_.memory.save();
    // A prompt that could not be sent becomes a draft again.
    diving_.reset();
    screen_.release();
    desk_.background.finish_turns();
    take_steps();
    desk_.memory.save();
}

void Monitor::turn() {
    if (dirty_ && has_terminal()) paint_now();

    const auto [bus, bus_timeout] = desk_.supervisor.readiness();
    int terminal = diving_ ? diving_->descriptor() : STDIN_FILENO;
    if (editor_) terminal = editor_->descriptor();
    std::vector<pollfd> ready{{signals_.descriptor(), POLLIN},
                              {terminal, POLLIN},
                              bus,
                              desktop_.readiness(),
                              {desk_.background.descriptor(), POLLIN}};
    const auto first_preview = std::ssize(ready);
    desk_.previews.add_descriptors(ready);

    const Instant bus_due = bus_timeout < 0 ? Instant::max() : now() + std::chrono::milliseconds(bus_timeout);
    const Instant deadline = std::min({next_deadline(), bus_due, now() + 1h});
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(std::max(deadline - now(), Instant::duration()));
    if (poll(ready.data(), ready.size(), static_cast<int>(wait.count())) < 0 && errno != EINTR) fail_errno("poll");

    // Keys come before news, so that they act on what is on screen.
    if (ready[1].revents != 0 && editor_) {
        attempt([this] { finish_editing(); });
    } else if (ready[1].revents != 0 && diving_) {
        attempt([this] { serve_dive(); });
    } else if (ready[1].revents != 0) {
        read_input();
    }
    if (ready[0].revents != 0) read_signals();
    if (!running_) return;
    if (ready[2].revents != 0 || now() >= bus_due) read_news();
    if (ready[3].revents != 0) desktop_.dispatch();
    if (ready[4].revents != 0) take_steps();
    if (std::any_of(ready.begin() + first_preview, ready.end(), [](const pollfd& one) { return one.revents != 0; })) {
        dirty_ = desk_.previews.read() || dirty_;
    }
    run_timers();
    if (desk_.supervisor.is_silent() && !awaits_answer_) await_answer(0s);
}

// What was missed meanwhile is read as after a restart.
void Monitor::await_answer(std::chrono::seconds pause) {
    awaits_answer_ = dirty_ = true;
    reload_at_.reset();
    const auto end_silence = [this] {
        awaits_answer_ = false;
        desk_.supervisor.end_silence();
        if (desk_.connected) reload_at_ = now();
    };
    desk_.background.run(
        [end_silence, pause](Supervisor& own) {
            std::this_thread::sleep_for(pause);
            own.await_answer();
            return end_silence;
        },
        [this, end_silence](const std::string& why) {
            if (!desk_.connected) return end_silence();
            // Its database is down, and each try from this thread would hold up the keys again.
            desk_.complain(why);
            await_answer(retry_interval);
        });
}

Instant Monitor::next_deadline() const {
    Instant next = std::min(desk_.queue.next_change().value_or(Instant::max()), reload_at_.value_or(Instant::max()));
    if (!desk_.unannounced.empty()) next = std::min(next, next_alert_);
    next = std::min(next, next_look_elsewhere_);
    if (desk_.memory.has_unsaved()) next = std::min(next, next_save_);
    if (!has_terminal()) return next;
    if (const auto patience = decoder_.patience()) next = std::min(next, last_input_ + *patience);
    if (desk_.previews.has_unopened()) next = std::min(next, last_input_ + preview_delay);
    return std::min({next, desk_.next_repaint, next_figures_, next_memory_});
}

void Monitor::attempt(const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception& error) {
        desk_.complain(error.what());
    }
    std::erase_if(desk_.views, [](const auto& view) { return view->closed(); });
    dirty_ = true;
}

void Monitor::take_steps() {
    for (const auto& step : desk_.background.take_steps()) attempt(step);
}

void Monitor::paint_now() {
    if (!has_terminal()) return;
    Canvas canvas = screen_.blank_canvas();
    paint_desk(desk_, canvas);
    screen_.show(canvas, *desk_.theme, title_of(desk_));
    frame_ = std::move(canvas);
    painted_view_ = desk_.views.back().get();
    dirty_ = false;
}

// A byte at a time: what is typed after a key that dives belongs to the agent, and must stay in the terminal.
void Monitor::read_input() {
    std::array<char, 4096> bytes{};
    do {
        const ssize_t count = read(STDIN_FILENO, bytes.data(), decoder_.pasting() ? bytes.size() : 1);
        if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
        if (count <= 0) return quit();
        decoder_.feed({bytes.data(), static_cast<size_t>(count)});
        while (const auto input = decoder_.next()) handle(*input);
        last_input_ = now();
    } while (running_ && has_terminal() && is_readable(STDIN_FILENO));
}

void Monitor::handle(const Input& input) {
    if (!running_ || !has_terminal()) return;
    // Keys that were typed ahead need a new view to know its size, and a click needs to know what is where.
    if (dirty_ && (input.kind == Input::Kind::click || painted_view_ != desk_.views.back().get())) paint_now();
    desk_.status = {};
    attempt([&] {
        if (input.kind == Input::Kind::click) {
            const auto target = frame_ ? frame_->target_at({input.x, input.y}) : nullptr;
            if (target) target();
            return;
        }
        const Binding* binding = binding_for(*desk_.views.back(), input.key);
        if (binding == nullptr) return input.text.empty() ? void() : desk_.views.back()->type(input.text);
        if (binding->action == Action::suspend) return suspend();
        if (binding->action == Action::redraw) return screen_.forget();
        perform(desk_, binding->action, input.key);
    });
}

void Monitor::read_signals() {
    while (const auto number = signals_.next()) {
        dirty_ = true;
        if (number == SIGTSTP) {
            attempt([this] { suspend(); });
        } else if (*number == SIGWINCH || *number == SIGCONT) {
            if (diving_) attempt([this] { diving_->resized(); });
            // The shell may have reset the terminal while this was stopped.
            if (number == SIGCONT && has_terminal()) screen_.release();
        } else if (!(editor_ || (diving_ && diving_->is_far())) || *number == SIGHUP || *number == SIGTERM) {
            // Ctrl+C in the editor, or at a prompt of ssh, is that program's.
            quit();
        }
    }
}

void Monitor::suspend() {
    diving_.reset();
    screen_.release();
    desk_.memory.save();
    stop_until_continued();
}

void Monitor::read_news() {
    const auto [hints, present] = desk_.supervisor.take_news();
    if (present) {
        desk_.connected = *present;
        reload_at_ = *present ? std::optional(now()) : std::nullopt;
        dirty_ = true;
    }
    if (!desk_.connected || reload_at_ || awaits_answer_) return;
    try {
        for (const Hint& hint : hints) {
            dirty_ = true;
            next_figures_ = std::min(next_figures_, now() + alert_interval);
            if (hint.fleet == desk_.path()) {
                desk_.catch_up(hint.topics, hint.addresses);
            } else {
                next_look_elsewhere_ = std::min(next_look_elsewhere_, now() + alert_interval);
            }
            for (const auto& view : desk_.views) view->changed(hint);
        }
    } catch (const Error& error) {
        desk_.supervisor.note_failure(error);
        reload_at_ = now() + retry_interval;
    }
}

void Monitor::run_timers() {
    if (reload_at_ && now() >= *reload_at_) {
        reload_at_ = now() + retry_interval;
        attempt([this] {
            desk_.reload();
            for (const auto& view : desk_.views) view->changed({});
            reload_at_.reset();
            next_figures_ = std::min(next_figures_, now() + alert_interval);
            desk_.status = {};
        });
    }
    if (now() >= desk_.queue.next_change().value_or(Instant::max())) attempt([this] { desk_.recount(); });
    if (!desk_.unannounced.empty() && now() >= next_alert_) attempt([this] { alert(); });
    if (now() >= next_look_elsewhere_) attempt([this] { alert_of_other_fleets(); });
    if (desk_.memory.has_unsaved() && now() >= next_save_) {
        next_save_ = now() + save_interval;
        attempt([this] { desk_.memory.save(); });
    }
    if (!has_terminal()) return;

    if (const auto patience = decoder_.patience(); patience && now() >= last_input_ + *patience) {
        if (is_readable(STDIN_FILENO)) return;
        if (const auto input = decoder_.give_up()) handle(*input);
    }
    if (now() >= desk_.next_repaint) dirty_ = true;
    if (!dirty_ && desk_.previews.has_unopened() && now() >= last_input_ + preview_delay) {
        attempt([this] { desk_.previews.open_next(); });
    }
    if (now() >= std::min(next_figures_, next_memory_)) read_figures();
}

// Memory and the services change with no hint, and are read often. The sums cost far more in a large fleet.
void Monitor::read_figures() {
    const bool reads_all = now() >= next_figures_;
    try {
        if (reads_all) {
            desk_.refresh_summaries();
            desk_.refresh_sums();
        } else {
            desk_.fleet.summary = desk_.supervisor.describe(desk_.path());
        }
        desk_.refresh_services();
        desk_.supervisor.refresh(desk_.path(), desk_.fleet.bubbles, desk_.views.back()->measured());
        desk_.tree.rebuild();
        for (const auto& view : desk_.views) {
            if (reads_all || !view->can_await_hints()) view->refresh();
        }
    } catch (const Error& error) {
        desk_.supervisor.note_failure(error);
        desk_.fleet.summary.memory_bytes.reset();
    }
    if (reads_all) next_figures_ = now() + age_interval;
    next_memory_ = desk_.fleet.summary.memory_bytes ? now() + memory_interval : Instant::max();
    dirty_ = true;
}

// A burst rings once, and what was answered in the meantime not at all.
void Monitor::alert() {
    auto needs = std::exchange(desk_.unannounced, {});
    std::erase_if(needs, [&](const Need& need) {
        const bool in_view = diving_ && diving_->place() == desk_.place_of(need.address);
        return desk_.queue.find(need.key) == nullptr || (in_view && need.kind != Need::Kind::mail);
    });
    if (needs.empty()) return;
    next_alert_ = now() + alert_interval;

    const Need& need = needs.front();
    const std::string more = needs.size() > 1 ? fmt::format(" (and {} more)", needs.size() - 1) : "";
    const std::string text = fmt::format("{} {} {}{}", need.address, need.persona, shortened(need.summary, 200), more);
    if (desk_.settings.desktop_notifications) desktop_.notify("Bubbles · " + desk_.fleet.summary.name, text);
    if (diving_) {
        diving_->announce(need, text);
    } else if (desk_.settings.bell) {
        screen_.ring();
    }
}

void Monitor::alert_of_other_fleets() {
    next_look_elsewhere_ = Instant::max();
    if (!desk_.connected || awaits_answer_) return;
    desk_.refresh_summaries();
    const Texts names = std::exchange(desk_.unannounced_fleets, {});
    if (names.empty()) return;
    const std::string text = "Something needs you in " + join(names, ", ");
    if (desk_.settings.desktop_notifications) desktop_.notify("Bubbles", text);
    if (diving_) return diving_->announce(text);
    desk_.say(text + ". Alt+R switches fleet.");
    if (desk_.settings.bell) screen_.ring();
}

void Monitor::dive(const Place& place) {
    diving_.emplace(desk_, screen_, leader_, place);
    desk_.previews.begin_frame();
    desk_.previews.end_frame();
}

void Monitor::serve_dive() {
    try {
        if (!diving_->serve()) diving_.reset();
    } catch (...) {
        diving_.reset();
        throw;
    }
}

void Monitor::edit(const std::string& text, std::function<void(std::string)> done) {
    screen_.release();
    editor_.emplace(directory_, text);
    edited_ = std::move(done);
}

void Monitor::finish_editing() {
    read_signals();
    if (!running_) return;  // a hang-up ended the editor too
    std::string text;
    try {
        text = editor_->finish();
    } catch (...) {
        editor_.reset();
        throw;
    }
    editor_.reset();
    edited_(std::move(text));
}

}  // namespace bubbles::monitor

// A run's beginning and end. run_traffic.cpp has what happens in between.
#include "supervisor/runtime/run.hpp"

#include <unistd.h>

#include <csignal>

#include "common/files.hpp"
#include "common/process.hpp"
#include "common/run_files.hpp"
#include "common/unix_socket.hpp"
#include "supervisor/fleet/runs.hpp"
#include "supervisor/messages/message.hpp"
#include "supervisor/runtime/survivors.hpp"

namespace bubbles {
namespace {

using namespace std::chrono_literals;

// Claude saves its conversation and runs its SessionEnd hooks within about 1.5 s.
constexpr auto stop_grace = 3000ms;
// Claude reports within a second, even on a busy machine.
constexpr auto first_report_patience = 10s;
constexpr auto farewell_patience = 5s;
constexpr auto retry_pause = 1s;
// A dying host's socket can accept one more connection before it goes.
constexpr int most_relinks = 3;

}  // namespace

Run::Run(const RunServices& services, Bubble bubble)
    : services_(services),
      bubble_(std::move(bubble)),
      socket_(services.socket_of(bubble_.run)),
      waker_(
          services.loop, bubble_, [this](const Frame& frame) { send(frame); }, [this] { persist(announce_afresh); }) {}

void Run::begin() {
    if (link()) return act_on_row();
    if (bubble_.spool_offset == 0 && launched_host_ == 0 && bubble_.host_pid == 0) return launch();
    if (bubble_.spool_offset != 0 || launched_host_ != 0 || host_was_killed()) return on_host_lost();
    // An earlier supervisor died halfway through this launch. The agent never ran, but its scopes' names may be taken.
    persist([](Transaction& transaction, Bubble& bubble) {
        bubble.ending = true;
        close_run(transaction, bubble, {});
    });
}

void Run::update(const Bubble& bubble) {
    const bool cap_changed = bubble.memory_max != bubble_.memory_max || (bubble.pid != bubble_.pid && cap_is_stale_);
    cap_is_stale_ = cap_changed && bubble.pid == 0;
    bubble_ = bubble;
    if (cap_changed && bubble_.pid != 0 && services_.scopes != nullptr) {
        services_.scopes->set_memory_max(bubble_, [weak = weak_from_this()](const Outcome<Nothing>& outcome) {
            if (const auto self = weak.lock(); self && outcome.error() != nullptr) self->warn(outcome.error()->what());
        });
    }
    act_on_row();
}

void Run::act_on_row() {
    if (!link_) return;
    if (bubble_.ending) {
        if (std::exchange(stop_sent_, true)) return;
        send({Kind::stop, {std::to_string(stop_grace.count())}});
        deadline_ = services_.loop.after(stop_grace + farewell_patience, [this] {
            // While the link is open, that number is still the host's.
            if (link_ && bubble_.host_pid != 0 && !ingesting_) kill(bubble_.host_pid, SIGKILL);
        });
        return;
    }
    checkpoints_.follow(bubble_);
    waker_.reconsider();
    for (const auto& [sequence, question] : open_questions_) seek_verdict(sequence, question);
    if (bubble_.pid == 0) return;

    if (!cgroup_ && services_.scopes != nullptr) cgroup_ = services_.scopes->cgroup_of(bubble_);
    if (bubble_.state != State::starting) {
        deadline_ = {};
    } else if (!deadline_) {
        deadline_ = services_.loop.after(first_report_patience, [this] { persist(settle_slow_start); });
    }
}

void Run::retire(std::function<void()> gone) {
    spool_.clear();
    open_questions_.clear();
    if (!link_) {
        unlink(socket_.c_str());
        for (const auto extension :
             {checkpoints_extension, figures_extension, app_server_extension, agent_log_extension})
            unlink(beside_socket(socket_, extension).c_str());
        if (services_.scopes != nullptr) services_.scopes->dismiss(services_.scopes->hosts_unit_of(bubble_));
        return gone();
    }
    gone_ = std::move(gone);
    send({Kind::acknowledge, {std::to_string(last_event_)}});
    deadline_ = services_.loop.after(farewell_patience, [this] { on_frames({}, true); });
}

void Run::page_out(const std::string& reason, const Done<std::string>& done) {
    const auto first_only = [done, answered = std::make_shared<bool>()](Outcome<std::string> outcome) {
        if (!std::exchange(*answered, true)) done(std::move(outcome));
    };
    ask({Kind::page_out, {std::to_string(stop_grace.count()), std::to_string(bubble_.last_prompt_event), reason}},
        first_only);
    // An older host ignores that. Answers come in order, so this one's shows that it did.
    ask({Kind::capture, {"0"}}, then<std::string, std::string>(first_only, [](const auto&, const auto& finish) {
            finish(std::string(refusals::unknown_request));
        }));
}

Fd Run::connect_viewer() const {
    return connect_to(socket_);
}

bool Run::link() {
    Fd socket = connect_to(socket_);
    if (!socket) return false;
    stop_sent_ = false;
    link_.emplace(services_.loop, std::move(socket),
                  [this](std::vector<Frame> frames, bool closed) { on_frames(std::move(frames), closed); });
    return true;
}

void Run::launch() {
    auto frame = std::make_shared<std::optional<Frame>>();
    const LaunchContext context{services_.installation, services_.config, services_.environments, socket_};
    persist([frame, context](Transaction& transaction,
                             Bubble& bubble) { *frame = prepare_launch(transaction, bubble, context); },
            [this, frame] {
                try {
                    if (*frame) start_host(**frame);
                } catch (const Error& error) {
                    give_up({RunEnd::Cause::crashed, error.what()});
                }
            });
}

void Run::start_host(const Frame& launch) {
    // Listening on the host's behalf means that there is no moment at which it is not ready.
    const Fd listener = listen_at(socket_);
    link();
    // It needs no environment, save to report to a sanitizer build's tests.
    Environment environment = Environment::current();
    for (const Environment all = environment; const std::string& entry : all.entries()) {
        const std::string name = entry.substr(0, entry.find('='));
        if (!name.ends_with("SAN_OPTIONS")) environment.unset(name);
    }
    launched_host_ = start_process({.argv = {service_program("bubble-host"), bubble_.address},
                                    .environment = environment,
                                    .directory = "/",
                                    .descriptors = {{listener.get(), host_listener_descriptor}},
                                    .new_session = true});
    services_.loop.reap(launched_host_);
    send(launch);
    if (services_.scopes != nullptr) services_.scopes->enclose_host(bubble_, fleet_directory(), launched_host_);
    act_on_row();
}

void Run::on_held(pid_t agent) {
    mark_process(agent, socket_);
    Scopes* scopes = services_.scopes;
    // The agent runs only once it is in its scope, and once any supervisor could tell its calls from the operator's.
    const auto step_done = [this, remaining = std::make_shared<int>(scopes != nullptr ? 2 : 1)] {
        if (--*remaining == 0) send({Kind::proceed});
    };
    const auto unit = scopes != nullptr ? std::optional(scopes->unit_of(bubble_)) : std::nullopt;
    persist(
        [host = launched_host_, unit](Transaction& transaction, Bubble& bubble) {
            update_bubble(transaction, bubble, "host_pid = $2, unit = $3", {bubble.id, host, unit});
        },
        step_done);
    if (scopes == nullptr) return;
    scopes->enclose_agent(bubble_, fleet_directory(), agent,
                          [weak = weak_from_this(), step_done](const Outcome<Nothing>& outcome) {
                              const auto self = weak.lock();
                              if (!self || self->gone_) return;
                              if (outcome.error() == nullptr) return step_done();
                              self->give_up({RunEnd::Cause::crashed, outcome.error()->what()});
                          });
}

void Run::on_link_closed() {
    link_.reset();
    for (auto& [number, query] : std::exchange(queries_, {})) {
        query.done(Error(Code::conflict, fmt::format("{} has just ended", bubble_.address)));
    }
    if (gone_) return retire(std::exchange(gone_, {}));
    open_questions_.clear();
    // What it said before it went still counts, and may be how its agent ended.
    must_relink_ = true;
    pump();
}

void Run::relink() {
    ++relinks_ > most_relinks ? on_host_lost() : begin();
}

// A host that is told to end removes its socket, and so does a reboot. One that is killed cannot.
bool Run::host_was_killed() const {
    return access(socket_.c_str(), F_OK) == 0;
}

void Run::on_host_lost() {
    if (host_was_killed())
        return give_up({.cause = RunEnd::Cause::crashed, .detail = "its host ended", .resumes = true});
    give_up({RunEnd::Cause::interrupted, "ended by a reboot, a logout or systemctl; run: bubblesctl start"});
}

void Run::give_up(const RunEnd& end) {
    link_.reset();
    spool_.clear();
    // A scope goes with its host, but too slowly: the old agent must not share its conversation with the next.
    kill_survivors(socket_);
    persist([end, &config = services_.config](Transaction& transaction, Bubble& bubble) {
        close_lost_run(transaction, config, bubble, end);
    });
}

void Run::persist(const std::function<void(Transaction&, Bubble&)>& work, const std::function<void()>& then) {
    services_.store.submit(
        [work, id = bubble_.id, run = bubble_.run](Transaction& transaction) {
            if (Bubble bubble = load_bubble(transaction, id); bubble.run == run) work(transaction, bubble);
        },
        [weak = weak_from_this(), work, then](const std::optional<Error>& error) {
            const auto self = weak.lock();
            if (!self || self->gone_) return;
            if (!error) return then ? then() : void();
            self->warn(error->what());
            const auto retry = self->retries_.emplace(self->retries_.end());
            *retry = self->services_.loop.after(retry_pause, [run = self.get(), retry, work, then] {
                run->persist(work, then);
                run->retries_.erase(retry);
            });
        });
}

void Run::warn(std::string_view message) const {
    services_.log.warning(message, {fleet_directory(), bubble_.address});
}

}  // namespace bubbles

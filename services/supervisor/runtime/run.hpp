// Supervises one run: finds its host or launches one, and carries what passes between that host and the database.
//
// Nothing here has to survive. A new supervisor makes a Run for each open run and does the same again: the host repeats
// what was not acknowledged, and the row says what is wanted.
#pragma once

#include <deque>
#include <list>

#include "supervisor/fleet/roster.hpp"
#include "supervisor/log/log.hpp"
#include "supervisor/runtime/hook_answers.hpp"
#include "supervisor/runtime/host_link.hpp"
#include "supervisor/runtime/launch.hpp"
#include "supervisor/runtime/scopes.hpp"
#include "supervisor/runtime/waker.hpp"
#include "supervisor/store/store.hpp"

namespace bubbles {

struct AgentCall {
    Bubble bubble;
    std::string id;  // the same if the host repeats the call after a restart
    std::string line;
    std::function<void(const std::string& response, const std::string& receipt)> respond;
};

struct Metering {
    std::function<void(BubbleId)> on_sign;  // it may have spent something
    // Calls `done` once all that it spent before this hook is booked.
    std::function<void(const Bubble&, const std::string& hook_input, EventLoop::Callback done)> catch_up;
    // The same for all that it has spent until now.
    std::function<void(BubbleId, EventLoop::Callback done)> await_booking;
};

struct RunServices {
    EventLoop& loop;
    Store& store;
    const Roster& roster;
    const Log& log;
    const Installation& installation;
    const Config& config;
    const Environments& environments;
    Scopes* scopes;  // null without a user manager
    std::string socket_directory;
    std::function<void(const AgentCall&)> on_call;
    Metering metering;

    std::string socket_of(RunId run) const { return fmt::format("{}/{}.sock", socket_directory, number_of(run)); }
};

class Run : public std::enable_shared_from_this<Run> {
public:
    Run(const RunServices& services, Bubble bubble);

    void begin();
    void update(const Bubble& bubble);
    // The run is closed in the database. `gone` is called, maybe at once, when its host has left.
    void retire(std::function<void()> gone);

    const Bubble& bubble() const { return bubble_; }
    bool is_linked() const { return link_.has_value(); }
    // Null before its launch, and without a user manager.
    const Cgroup* cgroup() const { return cgroup_ ? &*cgroup_ : nullptr; }

    // For a `capture` or an `input`, without the query's number.
    void ask(Frame query, Done<std::string> done);
    // Asks its host to stop the agent, unless somebody is using it. `done` hears the refusal, or nothing.
    void page_out(const std::string& reason, const Done<std::string>& done);
    // For whoever holds that door of its host, or comes to.
    void ring(std::string_view door, const std::string& text);
    void push(const std::string& line);
    void push_after(Clock::duration delay, const std::string& line);
    void on_tools_loaded();
    Fd connect_viewer() const;

private:
    bool link();
    void launch();
    void start_host(const Frame& launch);
    void on_held(pid_t agent);
    void on_frames(std::vector<Frame> frames, bool closed);
    void on_answer(const Frame& answer);
    void on_link_closed();
    void relink();
    void pump();
    void on_request(const Frame& request);
    void on_question(int64_t sequence, const std::string& question);
    void seek_verdict(int64_t sequence, const std::string& question);
    bool host_was_killed() const;
    void on_host_lost();
    void give_up(const RunEnd& end);
    void act_on_row();
    void send(const Frame& frame);
    void warn(std::string_view message) const;
    const std::string& fleet_directory() const { return services_.roster.root_of(bubble_.fleet).dir; }

    // Runs `work` on the bubble's row if this run is still its open one, and tries again until the database takes it.
    void persist(const std::function<void(Transaction&, Bubble&)>& work, const std::function<void()>& then = {});

    const RunServices& services_;
    Bubble bubble_;
    std::string socket_;
    std::optional<HostLink> link_;
    pid_t launched_host_ = 0;
    int relinks_ = 0;
    bool must_relink_ = false;
    bool stop_sent_ = false;
    bool cap_is_stale_ = false;  // it was edited during the launch

    std::deque<Frame> spool_;  // events and requests, in the host's order
    bool ingesting_ = false;
    int64_t last_event_ = 0;
    std::map<int64_t, std::string> open_questions_;
    struct Query {
        Done<std::string> done;
        EventLoop::Source deadline;
    };
    std::map<int64_t, Query> queries_;
    int64_t last_query_ = 0;

    Waker waker_;
    Checkpoints checkpoints_{socket_};
    std::optional<Cgroup> cgroup_;
    std::list<EventLoop::Source> retries_;
    EventLoop::Source later_push_;
    EventLoop::Source deadline_;
    std::function<void()> gone_;
};

}  // namespace bubbles

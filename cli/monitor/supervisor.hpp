// The monitor's calls to the supervisor. Reading never starts one that was stopped; acting does.
#pragma once

#include <poll.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/monitor/model/gauges.hpp"
#include "common/error.hpp"
#include "common/fd.hpp"
#include "common/installation.hpp"

namespace bubbles::client {
class Session;
}

namespace bubbles::monitor {

using Texts = std::vector<std::string>;

// The supervisor's word that something in a fleet has changed.
struct Hint {
    bool has(std::string_view topic) const;
    bool is_about_rooms() const;  // which belong to no fleet

    std::string fleet;
    Texts topics;
    Texts addresses;
};

struct Rules {
    std::vector<Record> runaways;
    std::vector<Record> schedules;
    std::vector<Record> mutes;
    std::vector<Record> webhooks;
};

class Supervisor {
public:
    explicit Supervisor(const Installation& installation);
    ~Supervisor();
    void default_to_only_fleet();

    // Poll for this, with this time-out in milliseconds, then call take_news().
    std::pair<pollfd, int> readiness();
    struct News {
        std::vector<Hint> hints;
        std::optional<bool> present;  // if the supervisor went or came
    };
    void listen();
    News take_news();

    // Once it listens it has keys to serve, so it makes sure of an answer before it calls. While the supervisor or
    // its database is silent, each call fails at once. Another connection can await_answer(), and then end the silence.
    void require_answer();
    bool is_silent() const { return !silent_part_.empty(); }
    std::string_view silent_part() const { return silent_part_; }
    void note_failure(const Error& error);
    void await_answer();
    void end_silence() { silent_part_ = {}; }

    std::string open_fleet(const std::optional<std::string>& directory);
    std::string find_fleet(const std::optional<std::string>& directory);

    std::vector<FleetSummary> fleets();
    FleetSummary describe(const std::string& fleet);
    Fleet load(const std::string& fleet);
    Bubbles bubbles(const std::string& fleet);
    // Reads only these again.
    void refresh(const std::string& fleet, Bubbles& bubbles, const Texts& addresses);
    std::vector<Group> groups(const std::string& fleet);
    Slots slots(const std::string& fleet);
    std::vector<Approval> approvals(const std::string& fleet);
    std::vector<Message> unread(const std::string& fleet, int64_t after = 0);
    std::vector<Message> messages(const std::string& fleet, const Record& options);
    std::string capture(const Place& place, int history);
    Fd watch(const Place& place);

    Fd attach(const Place& place);
    void configure(const std::string& fleet, const Record& options);
    // As on opening it: failed agents are left for the operator to look at.
    void resume(const std::string& fleet, bool new_environment);
    std::string spawn(const std::string& fleet, const std::string& persona, Record options);
    // Those that are enabled and installed.
    Texts providers(const std::string& fleet);
    // Gives the outcome of Terminal.SendInput.
    std::string submit_prompt(const Place& place, const std::string& text);
    void edit(const Place& place, const Record& options);
    void remove(const Place& place);
    void start(const Place& place, const Record& options);
    // An empty address stands for the fleet.
    void stop(const Place& place);
    void sleep(const Place& place);
    void dismiss(const Place& place);

    void approve(const std::string& fleet, int64_t id);
    void deny(const std::string& fleet, int64_t id, const std::string& reason);
    void answer(const std::string& fleet, int64_t id, const Texts& answers);

    // Gives the number of recipients.
    size_t send(const Place& to, const std::string& subject, const std::string& body, const Record& options);
    void mark_read(const std::string& fleet, const std::vector<int64_t>& ids);
    void introduce(const std::string& fleet, const Texts& addresses);

    // A method of Rooms, with its arguments by name among the options.
    Value read_rooms(const std::string& method, const Record& arguments);
    Value change_rooms(const std::string& method, const Record& arguments);
    int64_t unread_in_rooms();

    void create_group(const std::string& fleet, const std::string& name, const Texts& members, Record options);
    void edit_group(const std::string& fleet, const std::string& name, const Record& options);
    void remove_group(const std::string& fleet, const std::string& name, bool with_members);
    void set_slot(const Place& place, size_t slot);
    void clear_slot(const std::string& fleet, size_t slot);

    void read_sums(const std::string& fleet, Gauges& gauges);
    void read_services(Gauges& gauges);
    std::vector<Record> usage(const std::string& fleet, const Record& options);
    void set_budget(const Place& place, std::optional<double> dollars);
    struct Measures {
        Record totals;
        std::vector<Record> bubbles;
    };
    Measures measure(const std::string& fleet);
    std::vector<Record> nodes();
    // Its node, unless that is this one.
    std::optional<std::string> far_node_of(const Place& place);

    std::vector<Record> runs(const std::string& fleet, const Record& options);
    std::vector<Record> search_conversations(const std::string& fleet, const std::string& words, const Record& options);
    std::string resume_run(const std::string& fleet, int64_t id, const Record& options);
    void forget_run(const std::string& fleet, int64_t id);

    Rules rules(const std::string& fleet);
    void add_schedule(const Place& to, const std::string& subject, const std::string& body, const Record& options);
    void remove_schedule(const std::string& fleet, int64_t id);
    void add_mute(const Place& place, const Record& options);
    void remove_mute(const std::string& fleet, int64_t id);
    void resume_runaway(const std::string& fleet, int64_t id, bool quietly);
    void add_webhook(const std::string& fleet, const Record& options);
    void remove_webhook(const std::string& fleet, int64_t id);
    void start_gateway();

    std::vector<Record> peers(const std::string& fleet);
    void introduce_to_peer(const Place& place, const std::string& remote, const Record& options);
    void revoke(const std::string& fleet, const std::string& remote, const Record& options);
    // These two wait for a relay, so they belong in the background.
    Record invite(const std::string& fleet, const Record& options);
    Record accept_invite(const std::string& fleet, const std::string& code, const Record& options);

    std::vector<Record> conflicts(const std::string& fleet);
    std::vector<Record> claims(const std::string& fleet);
    std::vector<Record> landings(const std::string& fleet);
    Record land(const std::string& fleet, const std::string& branch, const Record& options);
    void cancel_landing(const std::string& fleet, int64_t id);
    void claim(const Place& holder, const std::string& path, const Record& options);
    void release(const Place& holder, const std::string& path);

    std::vector<Record> tasks(const std::string& fleet);
    Record task(const std::string& fleet, int64_t id);
    Record assign_task(const Place& to, const std::string& title, const std::string& body, const Record& options);
    void submit_task(const std::string& fleet, int64_t id);
    void verify_task(const std::string& fleet, int64_t id, bool accept, const Record& options);
    void cancel_task(const std::string& fleet, int64_t id);
    void retry_task(const std::string& fleet, int64_t id, const Record& options);
    // These two may run git and a repository's hooks, so they belong in the background.
    Record plan_file(const std::string& fleet, const std::string& text, const Record& options);
    Record apply_file(const std::string& fleet, const std::string& text, const Record& options);

    // For Background, with own_environment() as the start of their options.
    std::vector<Record> worktrees(const std::string& fleet, const Record& options);
    Record diff(const std::string& fleet, const std::string& path, const Record& options);
    Record create_worktree(const std::string& fleet, const std::string& branch, const Record& options);
    std::vector<Record> sync_worktrees(const std::string& fleet, const std::string& path, const Record& options);
    Record delete_worktree(const std::string& fleet, const std::string& path, const Record& options);

    void enable_headroom(const std::string& directory, const Value& port);
    // Prints the public URLs.
    void open_tunnel(const std::string& fleet);
    void set_auto_update(bool automatic);
    void apply_update();

    const Installation& installation() const { return installation_; }

private:
    client::Session& session();

    const Installation& installation_;
    std::unique_ptr<client::Session> session_;
    News news_;
    std::chrono::steady_clock::time_point next_pulse_ = std::chrono::steady_clock::time_point::max();
    std::string_view silent_part_;
};

// The same for each try at sending the same thing, so that a retry makes no second copy.
std::string new_request_id();
// As the option "environment". Only for the main thread.
Record own_environment();

}  // namespace bubbles::monitor

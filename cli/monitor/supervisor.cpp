#include "cli/monitor/supervisor.hpp"

#include <algorithm>

#include "cli/ctl/importing.hpp"
#include "cli/monitor/calls.hpp"
#include "common/json.hpp"
#include "common/ssh_agent.hpp"
#include "generated/approvals_proxy.hpp"
#include "generated/fleet_proxy.hpp"
#include "generated/groups_proxy.hpp"
#include "generated/mail_proxy.hpp"
#include "generated/manager_proxy.hpp"
#include "generated/terminal_proxy.hpp"

namespace bubbles::monitor {
namespace {

// A healthy one answers in well under a millisecond, however busy its database is.
constexpr std::chrono::seconds supervisor_patience{2};
// Longer, since the call takes its turn behind others' commits.
constexpr std::chrono::seconds database_patience{4};
// So that a burst of calls is checked once.
constexpr std::chrono::milliseconds pulse_lasts{50};

// The cheapest calls without the database and with it, each with a time-out of its own.
struct Pulse {
    explicit Pulse(sdbus::IProxy& given) : manager(given) {}
    void of_supervisor() {
        manager.callMethod("Ping").onInterface("org.bubbles.Supervisor1.Manager").withTimeout(supervisor_patience);
    }
    void of_database() {
        manager.callMethod("ListTokens")
            .onInterface("org.bubbles.Supervisor1.Tokens")
            .withTimeout(database_patience)
            .withArguments(Record());
    }

    sdbus::IProxy& manager;
};

template <typename Item>
std::vector<Item> all_from(const std::vector<Record>& records) {
    std::vector<Item> items;
    items.reserve(records.size());
    for (const Record& record : records) items.push_back(Item::from(record));
    return items;
}

}  // namespace

bool Hint::has(std::string_view topic) const {
    return std::ranges::any_of(topics, [&](const std::string& one) { return one == topic || one == "everything"; });
}

std::string new_request_id() {
    return client::new_request_id();
}

Supervisor::Supervisor(const Installation& installation)
    : installation_(installation), session_(std::make_unique<client::Session>(installation)) {}
Supervisor::~Supervisor() = default;

client::Session& Supervisor::session() {
    require_answer();
    return *session_;
}

void Supervisor::require_answer() {
    if (!is_silent() && std::chrono::steady_clock::now() >= next_pulse_) {
        std::string_view asked = "supervisor";
        try {
            session_->call<Pulse>(manager_path, Repeat::never, [&](Pulse& pulse) {
                pulse.of_supervisor();
                asked = "database";
                pulse.of_database();
            });
        } catch (const Error& error) {
            if (error.code() == Code::timed_out) silent_part_ = asked;  // the call itself deals with any other
        }
        next_pulse_ = std::chrono::steady_clock::now() + pulse_lasts;
    }
    if (is_silent()) fail(Code::timed_out, "The {} does not answer, so nothing was asked of it.", silent_part_);
}

void Supervisor::note_failure(const Error& error) {
    if (error.code() == Code::timed_out && !is_silent()) silent_part_ = "supervisor";
}

// It needs the database too.
void Supervisor::await_answer() {
    call(patiently(session()), manager_path, Repeat::never, &bus::Manager_proxy::ListFleets, {});
}

void Supervisor::default_to_only_fleet() {
    session_->default_to_only_fleet();
}

std::pair<pollfd, int> Supervisor::readiness() {
    const auto [descriptor, events, timeout_ms] = session_->readiness();
    return {{descriptor, events}, timeout_ms};
}

// Hints that piled up are merged, so that a monitor which fell behind reads each bubble once.
void Supervisor::listen() {
    const auto merge = [](Texts& into, const Texts& more) {
        into.insert(into.end(), more.begin(), more.end());
        std::ranges::sort(into);
        into.erase(std::unique(into.begin(), into.end()), into.end());
    };
    const auto changed = [this, merge](const std::string& fleet, const Texts& topics, const Texts& addresses) {
        const auto known = std::ranges::find(news_.hints, fleet, &Hint::fleet);
        Hint& hint = known != news_.hints.end() ? *known : news_.hints.emplace_back(Hint{fleet});
        merge(hint.topics, topics);
        merge(hint.addresses, addresses);
    };
    next_pulse_ = {};
    session_->listen({changed, [this](bool present) { news_.present = present; }});
}

Supervisor::News Supervisor::take_news() {
    session_->dispatch();
    return std::exchange(news_, {});
}

std::string Supervisor::open_fleet(const std::optional<std::string>& directory) {
    return ctl::open_or_import_fleet(*session_, directory);
}

std::string Supervisor::find_fleet(const std::optional<std::string>& directory) {
    return session_->open_fleet(directory, client::IfMissing::refuse);
}

std::vector<FleetSummary> Supervisor::fleets() {
    return all_from<FleetSummary>(call(session(), manager_path, Repeat::never, &bus::Manager_proxy::ListFleets, {}));
}

FleetSummary Supervisor::describe(const std::string& fleet) {
    return FleetSummary::from(call(session(), fleet, Repeat::never, &bus::Fleet_proxy::Describe, {}));
}

Fleet Supervisor::load(const std::string& fleet) {
    return {describe(fleet), bubbles(fleet), groups(fleet), slots(fleet), approvals(fleet), unread(fleet)};
}

Bubbles Supervisor::bubbles(const std::string& fleet) {
    const Value records = parse_json(call(session(), fleet, Repeat::never, &bus::Fleet_proxy::ListAsJson, {}));
    Bubbles all;
    for (const Value& record : records.list()) {
        all.emplace_hint(all.end(), record["address"].text(), Bubble::from(record.record()));
    }
    return all;
}

void Supervisor::refresh(const std::string& fleet, Bubbles& bubbles, const Texts& addresses) {
    if (addresses.empty()) return;
    const auto records = call(session(), fleet, Repeat::never, &bus::Fleet_proxy::List, {{"addresses", addresses}});
    update(bubbles, addresses, all_from<Bubble>(records));
}

std::vector<Group> Supervisor::groups(const std::string& fleet) {
    return all_from<Group>(call(session(), fleet, Repeat::never, &bus::Groups_proxy::ListGroups, {}));
}

Slots Supervisor::slots(const std::string& fleet) {
    Slots bound;
    for (const Record& slot : call(session(), fleet, Repeat::never, &bus::Groups_proxy::ListSlots, {})) {
        bound.at(slot["slot"].integer()) = slot["address"].text();
    }
    return bound;
}

std::vector<Approval> Supervisor::approvals(const std::string& fleet) {
    return all_from<Approval>(call(session(), fleet, Repeat::never, &bus::Approvals_proxy::ListApprovals, {}));
}

std::vector<Message> Supervisor::unread(const std::string& fleet, int64_t after) {
    const Record options{{"peek", true}, {"after", after}};
    return all_from<Message>(call(session(), fleet, Repeat::never, &bus::Mail_proxy::Inbox, options));
}

std::vector<Message> Supervisor::messages(const std::string& fleet, const Record& options) {
    return all_from<Message>(call(session(), fleet, Repeat::never, &bus::Mail_proxy::Messages, options));
}

std::string Supervisor::capture(const Place& place, int history) {
    return call(session(), place.fleet, Repeat::never, &bus::Terminal_proxy::Capture, place.address,
                {{"history", history}});
}

Fd Supervisor::watch(const Place& place) {
    const Record options{{"watch", true}};
    return Fd(
        call(session(), place.fleet, Repeat::never, &bus::Terminal_proxy::Attach, place.address, options).release());
}

Fd Supervisor::attach(const Place& place) {
    offer_ssh_agent(installation_, Environment::current());
    const Record options = with_environment();
    return Fd(
        call(session(), place.fleet, Repeat::safe, &bus::Terminal_proxy::Attach, place.address, options).release());
}

void Supervisor::configure(const std::string& fleet, const Record& options) {
    call(session(), fleet, Repeat::safe, &bus::Fleet_proxy::Configure, options);
}

void Supervisor::resume(const std::string& fleet, bool new_environment) {
    const Record options = with_environment({{"keep_failed", true}, {"new_environment", new_environment}});
    call(session(), fleet, Repeat::safe, &bus::Fleet_proxy::Start, "", options);
}

std::string Supervisor::spawn(const std::string& fleet, const std::string& persona, Record options) {
    return std::get<0>(
        call(session(), fleet, Repeat::safe, &bus::Fleet_proxy::Spawn, persona, with_environment(std::move(options))));
}

void Supervisor::edit(const Place& place, const Record& options) {
    call(session(), place.fleet, Repeat::safe, &bus::Fleet_proxy::Edit, place.address, options);
}

void Supervisor::remove(const Place& place) {
    call(session(), place.fleet, Repeat::unsafe, &bus::Fleet_proxy::Delete, place.address, {});
}

void Supervisor::start(const Place& place, const Record& options) {
    call(session(), place.fleet, Repeat::safe, &bus::Fleet_proxy::Start, place.address, options);
}

void Supervisor::stop(const Place& place) {
    call(session(), place.fleet, Repeat::safe, &bus::Fleet_proxy::Stop, place.address, {});
}

void Supervisor::sleep(const Place& place) {
    call(session(), place.fleet, Repeat::safe, &bus::Fleet_proxy::Sleep, place.address, {});
}

void Supervisor::dismiss(const Place& place) {
    call(session(), place.fleet, Repeat::safe, &bus::Fleet_proxy::Dismiss, place.address, {});
}

void Supervisor::approve(const std::string& fleet, int64_t id) {
    call(session(), fleet, Repeat::unsafe, &bus::Approvals_proxy::Approve, id, {});
}

void Supervisor::deny(const std::string& fleet, int64_t id, const std::string& reason) {
    call(session(), fleet, Repeat::unsafe, &bus::Approvals_proxy::Deny, id, {{"reason", null_if_empty(reason)}});
}

void Supervisor::answer(const std::string& fleet, int64_t id, const Texts& answers) {
    call(session(), fleet, Repeat::unsafe, &bus::Approvals_proxy::Answer, id, answers, {});
}

size_t Supervisor::send(const Place& to, const std::string& subject, const std::string& body, const Record& options) {
    return call(session(), to.fleet, Repeat::safe, &bus::Mail_proxy::Send, to.address, subject, body, options).size();
}

void Supervisor::mark_read(const std::string& fleet, const std::vector<int64_t>& ids) {
    if (!ids.empty()) call(session(), fleet, Repeat::safe, &bus::Mail_proxy::MarkRead, ids, {});
}

void Supervisor::introduce(const std::string& fleet, const Texts& addresses) {
    call(session(), fleet, Repeat::safe, &bus::Mail_proxy::Introduce, addresses, {});
}

void Supervisor::create_group(const std::string& fleet, const std::string& name, const Texts& members, Record options) {
    call(session(), fleet, Repeat::unsafe, &bus::Groups_proxy::CreateGroup, name, members,
         with_environment(std::move(options)));
}

void Supervisor::edit_group(const std::string& fleet, const std::string& name, const Record& options) {
    call(session(), fleet, Repeat::unsafe, &bus::Groups_proxy::EditGroup, name, options);
}

void Supervisor::remove_group(const std::string& fleet, const std::string& name, bool with_members) {
    call(session(), fleet, Repeat::unsafe, &bus::Groups_proxy::DeleteGroup, name, {{"delete_members", with_members}});
}

void Supervisor::set_slot(const Place& place, size_t slot) {
    call(session(), place.fleet, Repeat::safe, &bus::Groups_proxy::SetSlot, static_cast<uint32_t>(slot), place.address,
         {});
}

void Supervisor::clear_slot(const std::string& fleet, size_t slot) {
    call(session(), fleet, Repeat::safe, &bus::Groups_proxy::ClearSlot, static_cast<uint32_t>(slot), {});
}

}  // namespace bubbles::monitor

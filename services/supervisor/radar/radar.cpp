#include "supervisor/radar/radar.hpp"

#include "supervisor/radar/scanner.hpp"
#include "supervisor/worktrees/worktrees.hpp"

namespace bubbles {
namespace {

using namespace std::chrono_literals;

// Edits come in bursts.
constexpr Clock::duration gathering = 300ms;
// After a scan it rests this many times as long as it worked, so that it takes a fifth of a core at most.
constexpr int rest_for_work = 4;
constexpr Clock::duration longest_rest = 20s;
constexpr Clock::duration rest_after_failure = 5s;

}  // namespace

Radar::Radar(const Supervisor& supervisor, Worktrees& worktrees) : supervisor_(supervisor), worktrees_(worktrees) {
    supervisor.roster.observe(
        {.on_bubble = [this](const Bubble* before, const Bubble& bubble) { on_bubble(before, bubble); },
         .on_event =
             [this](const Event& event) {
                 if (event.kind.starts_with("worktree.") && stations_.contains(event.fleet)) note_new_roll(event.fleet);
             }});
}

bool Radar::is_at_work(const Bubble& bubble) const {
    return !bubble.is_root() && !bubble.deleted && !bubble.paused && bubble.node == supervisor_.config.node;
}

void Radar::on_bubble(const Bubble* before, const Bubble& bubble) {
    const auto station = stations_.find(bubble.fleet);
    if (bubble.is_root() && bubble.deleted && station != stations_.end()) {
        const auto removed = stations_.extract(station);
        for (const auto& done : removed.mapped().waiting) done(Error(Code::not_found, "the fleet has been removed"));
        return;
    }
    if (before == nullptr ? is_at_work(bubble) : is_at_work(*before) != is_at_work(bubble) || before->dir != bubble.dir)
        return note_new_roll(bubble.fleet);
    if (before == nullptr || station == stations_.end() || !station->second.has_unwatched) return;
    if (before->stepped_at == bubble.stepped_at && before->state == bubble.state) return;
    station->second.next.stirred.insert(bubble.dir);
    scan_soon(bubble.fleet);
}

void Radar::note_new_roll(FleetId fleet) {
    stations_[fleet].next.roll_has_changed = true;
    scan_soon(fleet);
}

void Radar::catch_up(FleetId fleet, Done<RadarStatus> done) {
    Station& station = stations_[fleet];
    station.waiting.push_back(std::move(done));
    station.next.stirred.insert("/");
    if (!station.is_scanning) scan(fleet);
}

void Radar::scan_soon(FleetId fleet) {
    Station& station = stations_.at(fleet);
    if (station.is_scanning || station.timer) return;
    station.news = {};
    const Clock::duration delay = std::max(gathering, station.rested_at - Clock::now());
    station.timer = supervisor_.loop.after(delay, [this, fleet] { scan(fleet); });
}

void Radar::scan(FleetId fleet) {
    Station& station = stations_.at(fleet);
    const Caller caller = Caller::operator_of(supervisor_.roster.root_of(fleet));
    station.news = station.timer = {};
    station.is_scanning = true;
    if (!station.scanner) station.scanner = std::make_shared<Scanner>();
    // Git needs only the user's settings, so after a reboot it does not wait for the fleet's environment.
    const Environment environment = supervisor_.tree.environments.find(fleet).value_or(Environment::for_children());
    worktrees_.run<RadarStatus>(
        caller, environment,
        [scanner = station.scanner, request = std::exchange(station.next, {})](Workshop& workshop) {
            return scanner->scan(workshop, request);
        },
        [this, fleet, began = Clock::now(),
         waiting = std::exchange(station.waiting, {})](const Outcome<RadarStatus>& outcome) {
            if (stations_.contains(fleet)) after_scan(fleet, outcome, Clock::now() - began);
            for (const auto& done : waiting) done(outcome);
        });
}

void Radar::after_scan(FleetId fleet, Outcome<RadarStatus> outcome, Clock::duration took) {
    Station& station = stations_.at(fleet);
    station.is_scanning = false;
    const Error* error = outcome.error();
    if (error != nullptr && station.failure != error->what())
        supervisor_.log.warning(fmt::format("the conflict radar cannot scan: {}", error->what()));
    station.failure = error != nullptr ? error->what() : "";
    station.has_unwatched = error == nullptr && outcome.value().unwatched > 0;
    station.rested_at =
        Clock::now() + (error != nullptr ? rest_after_failure : std::min(rest_for_work * took, longest_rest));
    station.next.roll_has_changed |= error != nullptr;

    if (!station.waiting.empty()) return scan(fleet);
    if (station.next.roll_has_changed || !station.next.stirred.empty()) return scan_soon(fleet);
    const auto works_here = [&](const auto& entry) { return entry.second.fleet == fleet && is_at_work(entry.second); };
    if (std::ranges::none_of(supervisor_.roster.all(), works_here)) {
        // Letting go of its watches and its objects takes a while.
        return supervisor_.jobs.run<Nothing>(
            [scanner = std::move(stations_.extract(fleet).mapped().scanner)](const std::stop_token&) mutable {
                scanner.reset();
                return Nothing();
            },
            [](const auto&) {});
    }
    if (const int news = station.scanner->descriptor(); news >= 0)
        station.news = supervisor_.loop.when_readable(news, [this, fleet] { scan_soon(fleet); });
}

Record record_of(const RadarStatus& status) {
    return {{"checkouts", status.checkouts}, {"folders", status.folders}, {"unwatched", status.unwatched},
            {"problems", status.problems},   {"looks", status.looks},     {"merges", status.merges}};
}

}  // namespace bubbles

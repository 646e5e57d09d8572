#include "cli/monitor/desk.hpp"

#include <algorithm>

#include "cli/monitor/model/wording.hpp"
#include "common/environment.hpp"
#include "common/error.hpp"
#include "common/monitor_settings.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

using namespace std::chrono_literals;

constexpr auto status_time = 4s;
// Long enough to catch the eye; after that the row's marks are enough.
constexpr auto flash_phase = 400ms;
constexpr int flash_phases = 11;

// What was picked holds until the user changes the setting.
const Theme* first_theme(const std::string& configured, const Memory& memory) {
    require_theme_name(configured);
    const Theme* theme = configured.empty() ? &themes().front() : find_theme(configured);
    const Value kept = memory.recall("theme");
    const Theme* picked = kept["configured"].text() == configured ? find_theme(kept["picked"].text()) : nullptr;
    return picked != nullptr ? picked : theme;
}

}  // namespace

void View::paint_bar(Canvas& canvas, Rect bar) {
    const auto& needs = desk_.queue.needs();
    if (needs.empty()) return canvas.put(bar, {{"Nothing needs you.", Ink::faint}});
    canvas.put(bar, line_of(needs.front()));
}

Desk::Desk(Supervisor& connection, Terminal& owner, Config::Monitor configured, const std::string& directory)
    : supervisor(connection),
      terminal(owner),
      settings(std::move(configured)),
      memory(directory),
      colour_allowed(Environment::current().get("NO_COLOR").empty()),
      theme(first_theme(settings.theme, memory)) {
    if (!colour_allowed) theme = find_theme("mono");
}

void Desk::open_fleet(const std::string& path) {
    fleet = supervisor.load(path);
    tree = Tree(fleet, memory.recall(key_for("folds")).texts());
    queue = Queue();
    flashing_since_.clear();
    recount();
    refresh_summaries();
    refresh_sums();
    refresh_services();
}

void Desk::reload() {
    // An import or a restore may have put another fleet in this one's folder.
    for (const FleetSummary& summary : supervisor.fleets()) {
        if (summary.dir != fleet.summary.dir || summary.path == path()) continue;
        close_views();
        return open_fleet(summary.path);
    }
    fleet = supervisor.load(path());
    tree.rebuild();
    recount();
    refresh_summaries();
    refresh_sums();
    refresh_services();
    previews.retry();
}

void Desk::catch_up(const Texts& topics, const Texts& addresses) {
    const Hint hint{path(), topics};
    if (hint.has("fleet")) supervisor.describe(path());  // it throws if the fleet has gone
    if (hint.has("group")) fleet.groups = supervisor.groups(path());
    supervisor.refresh(path(), fleet.bubbles, addresses);
    tree.rebuild();
    if (hint.has("slot")) fleet.slots = supervisor.slots(path());
    if (hint.has("approval")) fleet.approvals = supervisor.approvals(path());
    if (hint.has("mail") && std::ranges::count(addresses, root_address) > 0) refresh_unread();
    if (hint.has("fleet")) refresh_summaries();
    recount();
}

// Usually mail has only arrived, and the bodies that are here already need not be carried again.
void Desk::refresh_unread() {
    auto& unread = fleet.unread;
    std::ranges::move(supervisor.unread(path(), unread.empty() ? 0 : unread.back().id), std::back_inserter(unread));
    supervisor.refresh(path(), fleet.bubbles, {std::string(root_address)});
    const Bubble* root = fleet.find(root_address);
    if (root == nullptr || root->unread != std::ranges::count(unread, false, &Message::muted))
        unread = supervisor.unread(path());
}

void Desk::refresh_summaries() {
    auto summaries = supervisor.fleets();
    needs_elsewhere = 0;
    auto before = std::exchange(needs_by_fleet_, std::map<std::string, int64_t>());
    for (FleetSummary& summary : summaries) {
        needs_by_fleet_->emplace(summary.path, summary.need_you);
        if (summary.path == path()) {
            fleet.summary = std::move(summary);
        } else {
            needs_elsewhere += summary.need_you;
            if (before && summary.need_you > (*before)[summary.path]) unannounced_fleets.push_back(summary.name);
        }
    }
}

void Desk::refresh_sums() {
    supervisor.read_sums(path(), gauges);
}

void Desk::refresh_services() {
    const Gauges before = gauges;
    supervisor.read_services(gauges);
    const Record& headroom = gauges.headroom;
    const bool is_news = headroom["state"].text() != before.headroom["state"].text();
    if (is_news && headroom["state"].text() != "starting" && !headroom["detail"].is_null()) {
        if (headroom["state"].text() != "off") complain("Headroom: " + headroom["detail"].text());
    }
    if (gauges.update_is_ready() && !before.update_is_ready())
        say("An update is ready. U applies it, and spares the agents.");
}

void Desk::recount() {
    tally = tally_of(fleet.bubbles);
    std::erase_if(flashing_since_, [](const auto& row) { return now() > row.second + flash_phases * flash_phase; });
    for (Need& need : queue.rebuild(fleet, now())) {
        flashing_since_[need.address] = now();
        unannounced.push_back(std::move(need));
    }
}

std::string Desk::key_for(std::string_view what) const {
    return fmt::format("{} {}", what, fleet.summary.dir);
}

void Desk::keep_folds() {
    memory.keep(key_for("folds"), tree.flipped());
}

void Desk::keep_theme() {
    memory.keep("theme", Record{{"picked", theme->name}, {"configured", settings.theme}});
}

void Desk::close_views() {
    for (size_t index = 1; index < views.size(); ++index) views[index]->close();
}

void Desk::say(std::string text) {
    if (!status.complaint) status = {std::move(text), false, now() + status_time};
}

void Desk::announce(std::string text) {
    status = {std::move(text), false, Instant::max()};
    terminal.paint_now();
    status = {};
}

void Desk::carry_out(std::string doing, std::function<void(Supervisor&)> call, std::string done) {
    supervisor.require_answer();
    status = {std::move(doing), false, Instant::max()};
    background.run_in_turn(
        [this, call = std::move(call), done = std::move(done)](Supervisor& own) {
            call(own);
            return [this, done] { say(done); };
        },
        [this](const std::string& why) { complain(why); });
}

void Desk::start(const Place& place) {
    const std::string name = place.fleet == path() ? fleet.name_of(place.address) : place.address;
    carry_out(
        "Starting " + name + "…", [place, options = own_environment()](Supervisor& own) { own.start(place, options); },
        "Started " + name + '.');
}

bool Desk::flashes(const std::string& address) {
    const auto found = flashing_since_.find(address);
    if (found == flashing_since_.end() || queue.oldest_of(address) == nullptr) return false;
    const auto phase = (now() - found->second) / flash_phase;
    if (phase < flash_phases) repaint_at(found->second + (phase + 1) * flash_phase);
    return phase < flash_phases && phase % 2 == 0;
}

bool Desk::may_answer(const Need& need) {
    if (guard.admits(need.key, now())) return true;
    say("That has only just appeared. Look at it, then press again.");
    return false;
}

}  // namespace bubbles::monitor

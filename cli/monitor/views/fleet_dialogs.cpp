#include "cli/monitor/views/fleet_dialogs.hpp"

#include <algorithm>

#include "cli/monitor/model/suggestions.hpp"
#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/views/dialogs.hpp"
#include "common/environment.hpp"
#include "common/error.hpp"

namespace bubbles::monitor {

void choose_fleet(Desk& desk) {
    const std::vector<FleetSummary> fleets = desk.supervisor.fleets();
    const std::string home = Environment::current().get("HOME");
    int name_width = 0;
    for (const FleetSummary& fleet : fleets) name_width = std::max(name_width, width_of(fleet.name));

    MenuPlan plan{.title = "Fleets"};
    for (const FleetSummary& fleet : fleets) {
        if (fleet.path == desk.path()) plan.selected = static_cast<int>(plan.items.size());
        Line line{{fleet.name + std::string(name_width - width_of(fleet.name) + 2, ' '), bold()}};
        append(line, dotted({{fleet.need_you > 0 ? fmt::format("{} for you", fleet.need_you) : "", bold(Ink::warning)},
                             {fmt::format("{}, {} awake", counted(fleet.bubbles, "bubble"), fleet.awake)},
                             {with_home_as_tilde(fleet.dir, home), Ink::faint}}));
        plan.items.push_back(std::move(line));
    }
    plan.choose = [&desk, fleets](size_t index) {
        if (fleets[index].path == desk.path()) return;
        desk.supervisor.resume(fleets[index].path, false);
        desk.close_views();
        desk.open_fleet(fleets[index].path);
    };
    open_menu(desk, std::move(plan));
}

void choose_theme(Desk& desk) {
    if (!desk.colour_allowed) fail(Code::conflict, "NO_COLOR is set, so there are no themes to choose from.");
    MenuPlan plan{.title = "Themes", .selected = static_cast<int>(desk.theme - themes().data())};
    for (const Theme& theme : themes()) {
        Line line{{fmt::format("{:<9}", theme.name), bold()}, {fmt::format("{:<36}", theme.about), Ink::faint}};
        for (const char* state : {"working", "idle", "waiting", "failed"}) append(line, {mark_of(state), {" "}});
        plan.items.push_back(std::move(line));
    }
    plan.preview = [&desk](size_t index) { desk.theme = &themes()[index]; };
    plan.choose = [&desk](size_t index) {
        desk.theme = &themes()[index];
        desk.keep_theme();
    };
    open_menu(desk, std::move(plan));
}

void confirm_stopping_fleet(Desk& desk) {
    const auto stop = [&desk] {
        desk.announce("Stopping the fleet…");
        desk.supervisor.stop({desk.path()});
        desk.terminal.quit();
    };
    open_confirm(desk, {.title = "Stop the fleet " + desk.fleet.summary.name + '?',
                        .text = "Every bubble ends, and the monitor closes. Opening the fleet again resumes them.",
                        .yes = stop});
}

}  // namespace bubbles::monitor

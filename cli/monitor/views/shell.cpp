#include "cli/monitor/views/shell.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/views/fleet_dialogs.hpp"
#include "cli/monitor/views/grid_view.hpp"
#include "cli/monitor/views/help.hpp"
#include "cli/monitor/views/history_view.hpp"
#include "cli/monitor/views/load_view.hpp"
#include "cli/monitor/views/mail_view.hpp"
#include "cli/monitor/views/peers_view.hpp"
#include "cli/monitor/views/queue_view.hpp"
#include "cli/monitor/views/rooms_view.hpp"
#include "cli/monitor/views/rules_view.hpp"
#include "cli/monitor/views/service_dialogs.hpp"
#include "cli/monitor/views/task_board.hpp"
#include "cli/monitor/views/usage_view.hpp"
#include "cli/monitor/views/worktree_view.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

constexpr int least_width = 40;
constexpr int least_height = 12;
constexpr int most_status_rows = 4;

std::string needing(size_t count) {
    return fmt::format("{} {} you", count, count == 1 ? "needs" : "need");
}

Piece count_of(int64_t count, std::string_view what, Style style) {
    return {count > 0 ? fmt::format("{} {}", count, what) : "", style};
}

std::vector<const Binding*> bindings_of(const View& view) {
    Contexts contexts = view.contexts();
    contexts.push_back(Context::anywhere);
    return bindings_in(contexts);
}

void paint_header(Desk& desk, Canvas& canvas, Rect row) {
    const FleetSummary& fleet = desk.fleet.summary;
    const Tally& tally = desk.tally;
    const size_t needs = desk.queue.needs().size();
    std::vector<Piece> counts{{needs > 0 ? needing(needs) : "", bold(Ink::warning)},
                              count_of(desk.needs_elsewhere, "in other fleets", {Ink::warning}),
                              count_of(tally.failed, "failed", {Ink::bad}),
                              count_of(tally.unreachable, "unreachable", {Ink::bad}),
                              count_of(tally.flagged, "flagged", {Ink::warning}),
                              count_of(desk.gauges.usage["continuations"].integer(), "rate-limited", {Ink::warning}),
                              count_of(desk.gauges.unread_in_rooms, "unread in rooms", {Ink::accent}),
                              count_of(tally.working, "working", {Ink::good}),
                              count_of(tally.idle, "idle", {}),
                              count_of(tally.running, "running", {}),
                              count_of(tally.asleep, "asleep", {Ink::faint}),
                              count_of(tally.stopped, "stopped", {Ink::faint})};
    if (desk.supervisor.is_silent())
        counts = {{fmt::format("{} not answering, waiting for it", desk.supervisor.silent_part()), bold(Ink::bad)}};
    if (!desk.connected) counts = {{"supervisor away, waiting for it", bold(Ink::bad)}};
    Line left = dotted({{"bubbles", bold(Ink::accent)}, {shortened(fleet.name, 24), bold()}});
    left.emplace_back("   ");
    // Each side gives up its last pieces, the longer one first.
    std::vector<Piece> gauges = gauge_pieces(desk.gauges, desk.fleet);
    for (auto* side : {&counts, &gauges}) std::erase_if(*side, [](const Piece& piece) { return piece.text.empty(); });
    while (width_of(left) + width_of(dotted(counts)) + width_of(dotted(gauges)) + 2 > row.width) {
        auto& longer = counts.size() > gauges.size() ? counts : gauges;
        if (longer.size() <= 1) break;
        longer.pop_back();
    }
    append(left, dotted(counts));
    canvas.put_apart(row, left, dotted(gauges));
}

// As many as fit, in the table's order, and always the way to the rest.
void paint_hints(Desk& desk, Canvas& canvas, Rect row, const View& view) {
    const auto hint_of = [](const Binding* binding) {
        return Line{{first_key_label(*binding), bold(Ink::accent)}, {' ' + std::string(binding->hint), Ink::faint}};
    };
    auto bindings = bindings_of(view);
    std::erase_if(bindings, [&](const Binding* one) { return one->hint.empty() || !view.advertises(one->action); });
    constexpr int gap = 2;
    const auto width = [&] {
        int total = -gap;
        for (const Binding* binding : bindings) total += width_of(hint_of(binding)) + gap;
        return total;
    };
    const auto essential = [](const Binding* one) {
        return one->action == Action::help || one->action == Action::quit || one->action == Action::back;
    };
    for (auto at = bindings.end(); at != bindings.begin() && width() > row.width;) {
        if (!essential(*--at)) at = bindings.erase(at);
    }
    for (const Binding* binding : bindings) {
        const Line hint = hint_of(binding);
        const Rect place = row.cut_left(width_of(hint));
        row.cut_left(gap);
        canvas.put(place, hint);
        if (binds(*binding, "1")) continue;  // a click does not tell which digit
        canvas.on_click(place, [&desk, binding] { perform(desk, binding->action, first_key_label(*binding)); });
    }
}

// A short status lies on the rule. A long complaint gets rows of its own, since its end is the remedy.
void paint_status(Desk& desk, Canvas& canvas, Rect rule, const Document& lines) {
    if (lines.empty()) return;
    desk.repaint_at(desk.status.until);
    if (lines.size() > 1) return canvas.put_lines({1, rule.y + 1, rule.width - 2, most_status_rows}, lines);
    canvas.put(rule.inset(1), {{" "}, lines.front().front(), {" "}});
}

}  // namespace

void paint_desk(Desk& desk, Canvas& canvas) {
    desk.next_repaint = Instant::max();
    desk.previews.begin_frame();
    Rect area = canvas.area();
    if (area.width < least_width || area.height < least_height) {
        desk.guard.shown("", now());
        canvas.put_centred(area, {{{"Too small."}}, {{"ctrl+c quits.", Ink::faint}}});
        return desk.previews.end_frame();
    }

    Document status;
    if (now() < desk.status.until) {
        add_text(status, desk.status.text, area.width - 4, desk.status.complaint ? bold(Ink::bad) : bold());
        status.resize(std::min<size_t>(status.size(), most_status_rows));
    }
    paint_header(desk, canvas, area.cut_top(1).inset(1));
    if (desk.connected) {
        Document trouble;
        add_text(trouble, desk.gauges.trouble(), area.width - 2, bold(Ink::bad));
        canvas.put_lines(area.cut_top(std::min(static_cast<int>(trouble.size()), 2)).inset(1), trouble);
    }
    canvas.horizontal_rule(area.cut_top(1));
    const Rect hints = area.cut_bottom(1).inset(1);
    const Rect bar = area.cut_bottom(1).inset(1);
    if (status.size() > 1) area.cut_bottom(static_cast<int>(status.size()));
    const Rect rule = area.cut_bottom(1);
    canvas.horizontal_rule(rule);

    auto view = std::prev(desk.views.end());
    while ((*view)->is_dialog()) --view;
    (*view)->paint(canvas, area);
    (*view)->paint_bar(canvas, bar);
    while (++view != desk.views.end()) {
        canvas.cursor.reset();
        canvas.forget_clicks();
        if ((*view)->dims_what_is_behind()) {
            for (const Rect behind : {area, bar}) canvas.restyle(behind, [](Style& style) { style = {Ink::border}; });
        }
        (*view)->paint(canvas, area);
    }
    paint_status(desk, canvas, rule, status);
    paint_hints(desk, canvas, hints, *desk.views.back());
    if (!desk.guard.is_open(now())) desk.repaint_at(desk.guard.held_until());
    desk.previews.end_frame();
}

std::string title_of(const Desk& desk) {
    const size_t needs = desk.queue.needs().size() + desk.needs_elsewhere;
    return fmt::format("{}bubbles · {}", needs > 0 ? needing(needs) + " · " : "", desk.fleet.summary.name);
}

const Binding* binding_for(const View& view, std::string_view key) {
    for (const Binding* binding : bindings_of(view)) {
        if (binds(*binding, key) && view.offers(binding->action)) return binding;
    }
    return nullptr;
}

void perform(Desk& desk, Action action, std::string_view key) {
    switch (action) {
    case Action::queue:
        return open_queue(desk);
    case Action::mail:
        return open_mail(desk);
    case Action::rooms:
        return open_rooms(desk);
    case Action::grid:
        return open_grid(desk);
    case Action::usage:
        return open_usage(desk);
    case Action::history:
        return open_history(desk);
    case Action::load:
        return open_load(desk);
    case Action::rules:
        return open_rules(desk);
    case Action::peers:
        return open_peers(desk);
    case Action::tasks:
        return open_task_board(desk);
    case Action::worktrees:
        return open_worktrees(desk);
    case Action::update:
        return confirm_update(desk);
    case Action::fleets:
        return choose_fleet(desk);
    case Action::themes:
        return choose_theme(desk);
    case Action::help:
        return open_help(desk);
    case Action::stop_fleet:
        return confirm_stopping_fleet(desk);
    case Action::quit:
        return desk.terminal.quit();
    default:
        return desk.views.back()->act(action, key);
    }
}

}  // namespace bubbles::monitor

#include "cli/monitor/views/task_board.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <array>

#include "cli/monitor/model/task_wording.hpp"
#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/ui/layout.hpp"
#include "cli/monitor/views/apply_view.hpp"
#include "cli/monitor/views/merging_view.hpp"
#include "cli/monitor/views/task_view.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

constexpr std::array lane_titles{"Assigned", "Checking", "Verifying", "Done", "Returned"};
constexpr int lane_count = lane_titles.size();
constexpr int first_ended_lane = 3;
constexpr int narrowest_lane = 22;
constexpr int card_rows = 5;  // with the gap below it

int lane_of(const Record& task) {
    constexpr std::array states{"assigned", "checking", "verifying", "done"};
    return static_cast<int>(std::ranges::find(states, task["state"].text()) - states.begin());
}

void paint_card(Canvas& canvas, Rect card, const Record& task, bool selected) {
    Line headline = task_headline(task);
    const std::string title = printable(task["title"].text());
    const auto lines = wrapped(title, std::max(1, card.width - 2 - width_of(headline)));
    const std::string_view start = lines.empty() ? "" : lines.front();
    headline.emplace_back(std::string(start), bold());
    paint_list_row(canvas, card.cut_top(1), headline, {}, selected);
    if (lines.size() > 1) canvas.put(card.cut_top(1).inset(1), {{"  " + title.substr(start.size()), bold()}});
    canvas.put_apart(card.cut_top(1).inset(1), {{"  " + party_in(task, "worker")}},
                     {{age_of(parse_time(task["state_since"].text()), wall_time()), Ink::faint}});
    canvas.put(card.cut_top(1).inset(1), {{"  "}, task_remark(task)});
}

class TaskBoard : public View {
public:
    explicit TaskBoard(Desk& desk) : View(desk), merging_(read_merging_items(desk)) { load(); }

    Contexts contexts() const override { return {Context::tasks, Context::task, Context::moving, Context::views}; }

    bool offers(Action action) const override {
        if (action == Action::accept) return selected() != nullptr;
        if (action == Action::read) return false;
        return !is_task_action(action) || (selected() != nullptr && task_offers(*selected(), action));
    }

    void act(Action action, std::string_view /*key*/) override {
        if (action == Action::back) return close();
        if (action == Action::compose) return ask_for_task(desk());
        if (action == Action::merging) return open_merging(desk());
        if (action == Action::edit) return ask_for_fleet_file(desk());
        if (action == Action::accept) return open_task(desk(), (*selected())["id"].integer());
        if (is_task_action(action)) return act_on_task(desk(), *selected(), action);
        if (action == Action::left || action == Action::right) return step_aside(action == Action::left ? -1 : 1);
        lanes_[lane_].cursor.move(action, lanes_[lane_].count());
    }

    void changed(const Hint& hint) override {
        if (hint.fleet.empty() || (hint.fleet == desk().path() && hint.has("task"))) load();
        if (bears_on_merging(desk(), hint)) merging_ = read_merging_items(desk());
    }

    // For costs and names, which change with no event of a task.
    void refresh() override { load(); }
    bool can_await_hints() const override { return true; }

    void paint(Canvas& canvas, Rect area) override {
        paint_merging_strip(canvas, area, merging_);
        if (selected() == nullptr) return canvas.put_centred(area, {{{"No tasks yet. n assigns one.", Ink::faint}}});
        const int shown = std::clamp(area.width / narrowest_lane, 1, lane_count);
        first_lane_ = std::clamp(std::clamp(first_lane_, lane_ - shown + 1, lane_), 0, lane_count - shown);
        const Rect headings = area.row(0);
        for (int left = shown; left > 0; --left) {
            paint_lane(canvas, area.cut_left((area.width - left + 1) / left), first_lane_ + shown - left);
            if (left > 1) canvas.vertical_rule(area.cut_left(1));
        }
        if (first_lane_ > 0) canvas.put(headings, {{"‹", Ink::accent}});
        if (first_lane_ + shown < lane_count) canvas.put_apart(headings, {}, {{"›", Ink::accent}});
    }

    void paint_bar(Canvas& canvas, Rect bar) override {
        // A narrow screen has no room for every lane, and a card none for a long reason.
        std::vector<Piece> parts{{"Tasks", bold()}};
        for (int index = 0; index < lane_count; ++index) {
            const int count = lanes_[index].count();
            if (count > 0) parts.emplace_back(fmt::format("{} {}", count, lane_titles[index]), Ink::faint);
        }
        if (selected() != nullptr) parts.emplace_back((*selected())["detail"].text());
        canvas.put(bar, dotted(parts));
    }

private:
    struct Lane {
        std::vector<Record> tasks;
        ListCursor cursor;

        int count() const { return static_cast<int>(tasks.size()); }
    };

    const Record* selected() const {
        const Lane& lane = lanes_[lane_];
        return lane.tasks.empty() ? nullptr : &lane.tasks.at(lane.cursor.index());
    }

    // The cursor follows its task from lane to lane, so that a key never falls on another.
    void load() {
        std::vector<Record> tasks = desk().supervisor.tasks(desk().path());
        const int64_t followed = selected() != nullptr ? (*selected())["id"].integer() : 0;
        for (Lane& lane : lanes_) lane.tasks.clear();
        for (Record& task : tasks) lanes_[lane_of(task)].tasks.push_back(std::move(task));
        for (int index = 0; index < lane_count; ++index) {
            Lane& lane = lanes_[index];
            if (index >= first_ended_lane) {
                std::ranges::stable_sort(lane.tasks, std::greater(),
                                         [](const Record& task) { return task["state_since"].text(); });
            }
            const auto found =
                std::ranges::find(lane.tasks, followed, [](const Record& task) { return task["id"].integer(); });
            if (found != lane.tasks.end()) lane_ = index;
            lane.cursor.go_to(
                found != lane.tasks.end() ? static_cast<int>(found - lane.tasks.begin()) : lane.cursor.index(),
                lane.count());
        }
        if (selected() == nullptr) step_aside(1);
    }

    // To the next lane that has a card.
    void step_aside(int direction) {
        for (int distance = 1; distance < lane_count; ++distance) {
            const int index = (lane_ + direction * distance + lane_count) % lane_count;
            if (lanes_[index].tasks.empty()) continue;
            lane_ = index;
            return;
        }
    }

    void paint_lane(Canvas& canvas, Rect area, int index) {
        Lane& lane = lanes_[index];
        const Style heading = lane.tasks.empty() ? Style{Ink::faint} : bold();
        canvas.put_apart(area.cut_top(2).inset(1), {{lane_titles[index], heading}},
                         {{lane.tasks.empty() ? "" : std::to_string(lane.count()), Ink::faint}});
        const int fitting = std::max(1, (area.height + 1) / card_rows);
        lane.cursor.fit(lane.count(), fitting);
        for (int place = lane.cursor.top(); place < std::min(lane.count(), lane.cursor.top() + fitting); ++place) {
            const Record& task = lane.tasks[place];
            const Rect card{area.x, area.y + (place - lane.cursor.top()) * card_rows, area.width, card_rows - 1};
            paint_card(canvas, card, task, index == lane_ && place == lane.cursor.index());
            canvas.on_click(card, [this, index, place] {
                lane_ = lanes_[index].tasks.empty() ? lane_ : index;
                lanes_[index].cursor.go_to(place, lanes_[index].count());
            });
        }
        paint_scrollbar(canvas, {area.x + area.width - 1, area.y, 1, fitting * card_rows - 1},
                        lane.cursor.top() * card_rows, lane.count() * card_rows - 1);
    }

    std::array<Lane, lane_count> lanes_;
    std::vector<MergingItem> merging_;
    int lane_ = 0;
    int first_lane_ = 0;
};

}  // namespace

void open_task_board(Desk& desk) {
    desk.close_views();
    desk.open<TaskBoard>();
}

}  // namespace bubbles::monitor

#include "cli/monitor/views/usage_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/ui/chart.hpp"
#include "cli/monitor/ui/table.hpp"
#include "cli/monitor/views/limit_dialogs.hpp"
#include "common/counts.hpp"

namespace bubbles::monitor {
namespace {

constexpr int days_charted = 30;
constexpr int chart_height = 4;
constexpr int least_height_for_chart = 14;
constexpr std::array<std::string_view, 3> groupings{"bubble", "day", "model"};

Piece figure(const Value& count) {
    return {count.integer() == 0 ? "" : count_text(count.integer())};
}

Piece cost_in(const Record& usage, const Value& budget = {}) {
    return spending_of(usage["cost_usd"], budget, usage["unpriced_tokens"].integer() > 0);
}

// From noon, so that a change to summer time skips no day.
Time noon_days_ago(int days) {
    const time_t seconds = std::chrono::system_clock::to_time_t(wall_time());
    tm parts{};
    localtime_r(&seconds, &parts);
    parts.tm_mday -= days;
    parts.tm_hour = 12;
    return std::chrono::system_clock::from_time_t(mktime(&parts));
}

struct UsageFigures {
    static UsageFigures read(Supervisor& supervisor, const std::string& fleet, std::string_view by) {
        return {by, supervisor.usage(fleet, {{"by", "day"}, {"days", days_charted}}),
                supervisor.usage(fleet, {{"by", by}})};
    }

    std::string_view by;
    std::vector<Record> days;
    std::vector<Record> records;
};

class UsageView : public View {
public:
    explicit UsageView(Desk& desk) : View(desk) { load(); }

    Contexts contexts() const override { return {Context::usage, Context::moving, Context::views}; }
    bool offers(Action action) const override { return action != Action::budget || selected_bubble() != nullptr; }

    void act(Action action, std::string_view /*key*/) override {
        if (table_.move(action)) return;
        if (action == Action::back) close();
        if (const Bubble* bubble = selected_bubble(); bubble != nullptr && action == Action::budget) {
            ask_for_limits(desk(), *bubble);
        }
        if (action == Action::next || action == Action::previous) {
            grouping_ = (grouping_ + (action == Action::next ? 1 : groupings.size() - 1)) % groupings.size();
            table_ = {};
            load();
        }
    }

    // Adding up a long history is slow, so keys do not wait for it, and it gets only a share of the database's time.
    void refresh() override {
        is_reading_owed_ = now() < next_reading_;
        if (is_reading_owed_) return;
        next_reading_ = Instant::max();
        const auto finish = [asker = std::weak_ptr(self_), began = now()](const std::optional<UsageFigures>& figures) {
            const auto alive = asker.lock();
            if (!alive) return;
            UsageView& self = **alive;
            self.next_reading_ = now() + 4 * (now() - began);
            if (figures && figures->by == groupings.at(self.grouping_)) self.show(*figures);
        };
        desk().background.run(
            [finish, fleet = desk().path(), by = groupings.at(grouping_)](Supervisor& supervisor) {
                return [finish, figures = UsageFigures::read(supervisor, fleet, by)] { finish(figures); };
            },
            [finish](const std::string&) { finish(std::nullopt); });
    }
    bool can_await_hints() const override { return !is_reading_owed_; }

    void paint(Canvas& canvas, Rect area) override {
        if (area.height >= least_height_for_chart) {
            paint_chart(canvas, area.cut_top(chart_height + 2).inset(1));
            canvas.horizontal_rule(area.cut_top(1));
        }
        table_.empty() ? canvas.put_centred(area, {{{"Nothing has been used yet.", Ink::faint}}})
                       : table_.paint(canvas, area);
    }

    void paint_bar(Canvas& canvas, Rect bar) override {
        const Record& summary = desk().gauges.usage;
        const auto at = [&](std::string_view words, std::string_view key) {
            const Value& time = summary[key];
            return Piece(
                time.is_null() ? "" : fmt::format("{} {}", words, local_time(parse_time(time.text()), "%a %H:%M")),
                Ink::faint);
        };
        canvas.put(bar, dotted({{fmt::format("Usage by {}", groupings.at(grouping_)), bold()},
                                at("5h resets", "five_hour_resets_at"),
                                at("week resets", "weekly_resets_at"),
                                at("rate-limited until", "next_continuation_at")}));
    }

private:
    void load() { show(UsageFigures::read(desk().supervisor, desk().path(), groupings.at(grouping_))); }

    void show(UsageFigures figures) {
        days_ = std::move(figures.days);
        records_ = std::move(figures.records);
        if (figures.by == "day") std::ranges::reverse(records_);
        figures.by == "bubble" ? fill_by_bubble() : fill_by(figures.by);
    }

    const Bubble* selected_bubble() const {
        return table_.empty() ? nullptr : desk().fleet.find(records_.at(table_.selected())["address"].text());
    }

    void fill_by_bubble() {
        Document rows;
        for (const Record& usage : records_) {
            const std::string& address = usage["address"].text();
            const bool has_more = usage["subtree_tokens"].integer() != usage["tokens"].integer();
            rows.push_back(
                {indented_name(address, usage["persona"].text(), usage["deleted"].flag()),
                 cost_in(usage, usage["own_budget_usd"]),
                 spending_of(has_more || !usage["budget_usd"].is_null() ? usage["subtree_cost_usd"] : Value(),
                             usage["budget_usd"], usage["subtree_unpriced_tokens"].integer() > 0),
                 figure(usage["tokens"]),
                 context_of(usage["context_tokens"].integer(), usage["context_limit"].integer()),
                 figure(usage["turns"]), figure(usage["turns_triggered"]), figure(usage["notices_sent"]),
                 figure(usage["notices_suppressed"]), figure(usage["rewarms"])});
        }
        table_.fill({{"bubble", false},
                     {"cost"},
                     {"subtree"},
                     {"tokens"},
                     {"context"},
                     {"turns"},
                     {"by mail"},
                     {"notices"},
                     {"suppressed"},
                     {"rewarms"}},
                    std::move(rows));
    }

    void fill_by(std::string_view key) {
        Document rows;
        for (const Record& usage : records_) {
            rows.push_back({{usage[key].text()},
                            cost_in(usage),
                            figure(usage["tokens"]),
                            figure(usage["input_tokens"]),
                            figure(usage["output_tokens"]),
                            figure(usage["cache_read_tokens"]),
                            figure(usage["cache_write_tokens"])});
        }
        table_.fill(
            {{std::string(key), false}, {"cost"}, {"tokens"}, {"input"}, {"output"}, {"cache read"}, {"cache write"}},
            std::move(rows));
    }

    void paint_chart(Canvas& canvas, Rect area) const {
        const int bar_width = area.width >= 3 * days_charted ? 2 : 1;
        const int days = std::min(days_charted, area.width / (bar_width + 1));
        const bool priced = std::ranges::any_of(days_, [](const Record& day) { return day["cost_usd"].number() > 0; });
        const std::string_view measure = priced ? "cost_usd" : "tokens";
        std::vector<double> values;
        for (int ago = days - 1; ago >= 0; --ago) {
            const auto day = std::ranges::find(days_, local_time(noon_days_ago(ago), "%F"),
                                               [](const Record& one) { return one["day"].text(); });
            values.push_back(day == days_.end() ? 0 : (*day)[measure].number());
        }
        const auto words = [&](double value) {
            return priced ? spending_of(value, {}).text : count_text(static_cast<int64_t>(value));
        };
        canvas.put(area.cut_top(1), dotted({{priced ? "Cost by day" : "Tokens by day", bold()},
                                            {"today " + words(values.back())},
                                            {"highest " + words(*std::ranges::max_element(values)), Ink::faint}}));
        canvas.put_lines(area.cut_top(chart_height), bar_chart(values, chart_height, bar_width));
        canvas.put_apart(area.cut_left(days * (bar_width + 1) - 1),
                         {{local_time(noon_days_ago(days - 1), "%b %-d"), Ink::faint}}, {{"today", Ink::faint}});
    }

    size_t grouping_ = 0;
    std::vector<Record> days_;
    std::vector<Record> records_;
    Table table_;
    Instant next_reading_;
    bool is_reading_owed_ = false;
    const std::shared_ptr<UsageView*> self_ = std::make_shared<UsageView*>(this);
};

}  // namespace

void open_usage(Desk& desk) {
    desk.close_views();
    desk.open<UsageView>();
}

}  // namespace bubbles::monitor

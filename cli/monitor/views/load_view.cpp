#include "cli/monitor/views/load_view.hpp"

#include <fmt/core.h>

#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/ui/table.hpp"
#include "cli/monitor/views/limit_dialogs.hpp"

namespace bubbles::monitor {
namespace {

std::string size_in(const Value& bytes) {
    return bytes.is_null() ? "" : size_of(bytes.integer());
}

std::string with_limit(const std::string& figure, const std::string& limit) {
    return figure.empty() || limit.empty() ? figure : figure + " of " + limit;
}

Line line_of_node(const Record& node) {
    const bool is_up = node["state"].text() == "up";
    const std::string free = with_limit(size_in(node["memory_free"]), size_in(node["memory_total"]));
    return dotted(
        {{node["name"].text(), bold()},
         {node["state"].text(), is_up ? Ink::good : Ink::bad},
         {fmt::format("{} awake", node["awake"].integer())},
         {is_up ? fmt::format("load {:.1f} on {} cores", node["load"].number(), node["cores"].integer()) : ""},
         {is_up ? free + " free" : ""},
         {node["is_this"].flag() ? "this machine, whose bubbles are measured below" : "", Ink::faint}});
}

class LoadView : public View {
public:
    explicit LoadView(Desk& desk) : View(desk) { refresh(); }

    Contexts contexts() const override { return {Context::load, Context::moving, Context::views}; }

    bool offers(Action action) const override {
        return (action != Action::budget && action != Action::sleep) || selected_bubble() != nullptr;
    }

    void act(Action action, std::string_view /*key*/) override {
        if (table_.move(action)) return;
        if (action == Action::back) close();
        const Bubble* bubble = selected_bubble();
        if (bubble != nullptr && action == Action::budget) ask_for_limits(desk(), *bubble);
        if (bubble != nullptr && action == Action::sleep) put_to_sleep(desk(), bubble->address);
    }

    void refresh() override {
        measures_ = desk().supervisor.measure(desk().path());
        nodes_ = desk().supervisor.nodes();
        const std::chrono::duration<double> elapsed = now() - std::exchange(measured_at_, now());
        const auto earlier = std::exchange(cpu_seconds_, {});
        // Since the last look. A bubble that has gone takes its seconds out of a sum, which then says nothing.
        const auto cpu = [&](const Record& bubble, const std::string& key) -> std::string {
            if (bubble[key].is_null()) return "";
            const std::string name = bubble["address"].text() + key;
            const double seconds = cpu_seconds_[name] = bubble[key].number();
            if (!earlier.contains(name) || seconds < earlier.at(name)) return "";
            return fmt::format("{:.0f}%", (seconds - earlier.at(name)) / elapsed.count() * 100);
        };
        Document rows;
        for (const Record& bubble : measures_.bubbles) {
            const std::string& address = bubble["address"].text();
            const Bubble* known = desk().fleet.find(address);
            const bool has_children = desk().fleet.count_below(address) > 0;
            rows.push_back({indented_name(address, bubble["persona"].text()),
                            {known != nullptr ? state_of(*known) : "", mark_of(bubble["state"].text()).style},
                            {with_limit(size_in(bubble["memory_bytes"]), size_in(bubble["memory_max"]))},
                            {cpu(bubble, "cpu_seconds")},
                            {has_children ? size_in(bubble["subtree_memory_bytes"]) : "", Ink::faint},
                            {has_children ? cpu(bubble, "subtree_cpu_seconds") : "", Ink::faint},
                            known != nullptr ? remark_on(*known) : Piece("")});
        }
        table_.fill({{"bubble", false}, {"state", false}, {"memory"}, {"cpu"}, {"subtree"}, {"cpu"}, {"", false}},
                    std::move(rows));
    }

    void paint(Canvas& canvas, Rect area) override {
        if (nodes_.size() > 1) {
            for (const Record& node : nodes_) canvas.put(area.cut_top(1).inset(1), line_of_node(node));
            area.cut_top(1);
        }
        table_.empty() ? canvas.put_centred(area, {{{"No bubble is awake.", Ink::faint}}}) : table_.paint(canvas, area);
    }

    void paint_bar(Canvas& canvas, Rect bar) override {
        const Record& totals = measures_.totals;
        const auto count = [&](std::string_view key) {
            return totals[key].integer() > 0 ? std::to_string(totals[key].integer()) : "";
        };
        const std::string all = with_limit(size_in(totals["all_memory_bytes"]), size_in(totals["memory_ceiling"]));
        canvas.put(
            bar,
            dotted({{"Memory and CPU", bold()},
                    {count("awake").empty() ? "" : with_limit(count("awake"), count("awake_limit")) + " awake"},
                    {count("queued").empty() ? "" : count("queued") + " queued", Ink::warning},
                    {all.empty() ? "not measured without a systemd user manager" : "all fleets " + all, Ink::faint}}));
    }

private:
    static Piece remark_on(const Bubble& bubble) {
        if (!bubble.health.empty()) return {bubble.health, Ink::warning};
        return {bubble.kept_awake.empty() ? "" : "kept awake: " + bubble.kept_awake, Ink::faint};
    }

    const Bubble* selected_bubble() const {
        return table_.empty() ? nullptr : desk().fleet.find(measures_.bubbles.at(table_.selected())["address"].text());
    }

    Supervisor::Measures measures_;
    std::vector<Record> nodes_;
    Instant measured_at_;
    std::map<std::string, double> cpu_seconds_;
    Table table_;
};

}  // namespace

void open_load(Desk& desk) {
    desk.close_views();
    desk.open<LoadView>();
}

}  // namespace bubbles::monitor

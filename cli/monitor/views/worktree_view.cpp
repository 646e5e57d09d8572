#include "cli/monitor/views/worktree_view.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/monitor/model/suggestions.hpp"
#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/ui/table.hpp"
#include "cli/monitor/views/agent_dialogs.hpp"
#include "cli/monitor/views/bubble_dialogs.hpp"
#include "cli/monitor/views/dialogs.hpp"
#include "cli/monitor/views/diff_view.hpp"
#include "cli/monitor/views/merging_view.hpp"
#include "cli/monitor/views/output_view.hpp"
#include "cli/monitor/views/worktree_dialogs.hpp"
#include "common/worktree_words.hpp"

namespace bubbles::monitor {
namespace {

// After a listing, git rests this many times as long as it worked.
constexpr int rest_factor = 5;

Piece commit_count(const Value& count, Ink ink) {
    if (count.is_null()) return {""};
    return {std::to_string(count.integer()), count.integer() == 0 ? Ink::faint : ink};
}

class WorktreeView : public View {
public:
    explicit WorktreeView(Desk& desk) : View(desk), home_(Environment::current().get("HOME")) { load(false); }

    Contexts contexts() const override { return {Context::worktrees, Context::moving, Context::views}; }

    bool offers(Action action) const override {
        if (action == Action::remove || action == Action::land)
            return !worktrees_.empty() && !selected()["main"].flag();
        const bool needs_one = action == Action::dive || action == Action::spawn || action == Action::diff ||
                               action == Action::sync || action == Action::sync_all || starts_typed_agent(action);
        return !needs_one || !worktrees_.empty();
    }

    void act(Action action, std::string_view /*key*/) override {
        if (table_.move(action)) return;
        if (action == Action::back) close();
        if (action == Action::dismiss) desk().worktree_news = {};
        if (action == Action::read && news_.at_end()) return news_.go_to(0);
        if (action == Action::read) news_.move(action);
        if (action == Action::new_worktree) ask_for_worktree(desk(), worktrees_, selected()["repo"].text());
        if (action == Action::dive) switch_to(selected());
        if (action == Action::spawn) ask_for_bubble_on(selected());
        if (starts_typed_agent(action)) ask_for_typed_agent(desk(), action, desk().path(), selected()["path"].text());
        if (action == Action::diff) open_diff(desk(), selected()["path"].text());
        if (action == Action::sync) start_syncing(desk(), selected());
        if (action == Action::land) confirm_landing(desk(), selected());
        if (action == Action::sync_all) confirm_syncing_all(desk());
        if (action == Action::remove) confirm_deleting_worktree(desk(), selected());
    }

    bool advertises(Action action) const override {
        if (action == Action::read) return !desk().worktree_news.text.empty() && !news_.position().empty();
        return action == Action::dismiss ? !desk().worktree_news.text.empty() : offers(action);
    }

    void changed(const Hint& hint) override {
        if (hint.fleet.empty() || hint.has("worktree")) {
            is_stale_ = true;
            if (!is_loading_) load(true);
        }
    }

    void refresh() override {
        if (!is_loading_ && now() >= rested_at_ && desk().views.back().get() == this) load(true);
    }

    void paint(Canvas& canvas, Rect area) override {
        paint_news(canvas, area);
        if (worktrees_.empty()) {
            Document words;
            add_text(words, notice_, area.width - 4, {Ink::faint});
            return canvas.put_centred(area, words);
        }
        // Bubbles change far more often than git is asked.
        fill_table();
        if (std::string& made = desk().worktree_news.made; !made.empty() && go_to(made)) made.clear();
        table_.paint(canvas, area);
    }

    void paint_bar(Canvas& canvas, Rect bar) override {
        const Record& one = selected();
        const std::string ports = ports_text(one);
        canvas.put(bar, dotted({{"Worktrees", bold()},
                                {with_home_as_tilde(one["path"].text(), home_)},
                                {ports.empty() ? "" : "ports " + ports, Ink::faint},
                                {one["pull_request"]["url"].text(), Ink::faint}}));
    }

private:
    const Record& selected() const { return worktrees_.empty() ? none_ : worktrees_.at(table_.selected()); }

    // The first answer has no status, which takes git a while in each worktree.
    void load(bool with_status) {
        is_loading_ = true;
        is_stale_ = !with_status;
        Record options = own_environment();
        options.set("status", with_status);
        const auto finish = [view = std::weak_ptr(self_), began = now()](const auto& take) {
            const auto alive = view.lock();
            if (!alive) return;
            WorktreeView& self = **alive;
            self.is_loading_ = false;
            self.rested_at_ = now() + rest_factor * (now() - began);
            take(self);
        };
        desk().background.run(
            [finish, fleet = desk().path(), options](Supervisor& supervisor) {
                return [finish, found = supervisor.worktrees(fleet, options)] {
                    finish([&](WorktreeView& self) { self.show(found); });
                };
            },
            [finish](const std::string& why) {
                finish([&](WorktreeView& self) {
                    self.worktrees_.clear();
                    self.notice_ = why;
                });
            });
    }

    void show(std::vector<Record> found) {
        const std::string path = selected()["path"].text();
        worktrees_ = std::move(found);
        notice_ = "No worktrees. n makes one.";
        fill_table();
        go_to(path);
        if (is_stale_) load(true);
    }

    bool go_to(const std::string& path) {
        const auto found = std::ranges::find(worktrees_, path, [](const Record& one) { return one["path"].text(); });
        if (found != worktrees_.end()) table_.select(found - worktrees_.begin());
        return found != worktrees_.end();
    }

    // A bubble's folder decides, so one that was spawned since the last listing is there at once.
    std::vector<Texts> bubbles_by_worktree() const {
        std::map<std::string_view, size_t> rows;
        for (size_t row = 0; row < worktrees_.size(); ++row) rows[worktrees_[row]["path"].text()] = row;
        std::vector<Texts> addresses(worktrees_.size());
        for (const auto& [address, bubble] : desk().fleet.bubbles) {
            if (desk().is_far(bubble)) continue;
            std::string_view folder = bubble.dir;
            while (!folder.empty() && !rows.contains(folder)) folder = folder.substr(0, folder.rfind('/'));
            if (!folder.empty() && !state_of(bubble).empty()) addresses[rows.at(folder)].push_back(address);
        }
        return addresses;
    }

    Piece bubbles_cell(const Texts& addresses) const {
        constexpr size_t most_named = 3;
        Texts names;
        bool any_waits = false;
        for (const std::string& address : addresses) {
            const Bubble& bubble = *desk().fleet.find(address);
            any_waits = any_waits || bubble.state == "waiting";
            if (names.size() < most_named)
                names.push_back(mark_of(bubble.state).text + " " + shortened(bubble.persona, 14));
        }
        if (addresses.size() > most_named) names.push_back(fmt::format("+{}", addresses.size() - most_named));
        return {join(names, "  "), any_waits ? Ink::warning : Ink::plain};
    }

    void fill_table() {
        const std::vector<Texts> bubbles = bubbles_by_worktree();
        const bool several =
            !worktrees_.empty() && worktrees_.front()["repo"].text() != worktrees_.back()["repo"].text();
        Document rows;
        for (const Record& one : worktrees_) {
            const bool is_amiss = !one["detail"].is_null();
            rows.push_back({{(several ? one["repo_name"].text() + ": " : "") + one["name"].text(),
                             one["main"].flag() ? bold() : Style()},
                            {is_amiss ? one["detail"].text() : changes_text(one), is_amiss              ? Ink::bad
                                                                                  : one["dirty"].flag() ? Ink::warning
                                                                                                        : Ink::faint},
                            commit_count(one["ahead"], Ink::good),
                            commit_count(one["behind"], Ink::warning),
                            {one["base"].text(), Ink::faint},
                            bubbles_cell(bubbles[rows.size()]),
                            {pull_request_text(one), Ink::tag}});
        }
        const bool any_request = std::ranges::any_of(rows, [](const Line& row) { return !row.back().text.empty(); });
        table_.fill({{"branch", false},
                     {"files", false},
                     {"ahead"},
                     {"behind"},
                     {"base", false},
                     {"bubbles", false},
                     {any_request ? "pull request" : "", false}},
                    std::move(rows));
    }

    void paint_news(Canvas& canvas, Rect& area) {
        const WorktreeNews& news = desk().worktree_news;
        if (std::exchange(news_shown_, news.text) != news.text) news_.go_to(0);
        Document lines;
        add_text(lines, news.text, area.width - 3);
        if (lines.empty()) return;
        lines.front().front().style = bold(news.is_bad ? Ink::bad : Ink::plain);
        news_.paint(canvas, area.cut_bottom(std::min(static_cast<int>(lines.size()), area.height / 2)), lines);
        canvas.horizontal_rule(area.cut_bottom(1));
    }

    void ask_for_bubble_on(const Record& worktree) {
        ask_for_new_bubble(desk(), *desk().fleet.find(root_address), worktree["path"].text());
    }

    void switch_to(const Record& worktree) {
        const Texts there = bubbles_by_worktree().at(table_.selected());
        if (there.empty()) return ask_for_bubble_on(worktree);
        const auto dive = [&desk = desk(), there](size_t index) {
            const Bubble* bubble = desk.fleet.find(there[index]);
            if (bubble == nullptr) return;
            desk.tree.reveal(there[index]);
            dive_into(desk, desk.path(), *bubble);
        };
        if (there.size() == 1) return dive(0);
        Document items;
        for (const std::string& address : there) items.push_back(headline_of(*desk().fleet.find(address), wall_time()));
        open_menu(desk(), {.title = "Dive into which?", .items = std::move(items), .choose = dive});
    }

    const std::string home_;
    const Record none_;
    // For answers that come after the view has closed.
    std::shared_ptr<WorktreeView*> self_ = std::make_shared<WorktreeView*>(this);
    std::vector<Record> worktrees_;
    std::string notice_ = "Asking git…";
    bool is_loading_ = false;
    bool is_stale_ = false;
    Instant rested_at_;
    Table table_;
    Pager news_;
    std::string news_shown_;
};

}  // namespace

void open_worktrees(Desk& desk) {
    desk.close_views();
    desk.open<WorktreeView>();
}

}  // namespace bubbles::monitor

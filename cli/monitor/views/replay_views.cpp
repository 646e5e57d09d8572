#include "cli/monitor/views/replay_views.hpp"

#include <algorithm>

#include "cli/monitor/model/parts.hpp"
#include "cli/monitor/model/pictures.hpp"
#include "cli/monitor/views/dialogs.hpp"
#include "cli/player/playback.hpp"
#include "common/error.hpp"
#include "conversation/reader.hpp"

namespace bubbles::monitor {
namespace {

using conversation::Detail;

// A conversation may be of any size, so only one such stretch of it is held.
constexpr int64_t stretch_bytes = 256 * limits::kib;

std::string name_of_run(const Record& run) {
    return fmt::format("Run {} of {} {}", run["id"].integer(), run["address"].text(), run["persona"].text());
}

class ConversationView : public View {
public:
    ConversationView(Desk& desk, Record run, int64_t offset) : View(desk), run_(std::move(run)), wanted_(offset) {
        measure();
        stretch_ = std::ranges::upper_bound(starts_, offset) - starts_.begin() - 1;
    }

    Contexts contexts() const override { return {Context::conversation, Context::moving, Context::views}; }

    void act(Action action, std::string_view /*key*/) override {
        if (action == Action::back) return close();
        if (action == Action::output) return open_playback(desk(), run_);
        if (action == Action::start) return ask_to_resume(desk(), run_);
        if (action == Action::toggle) {
            detail_ = detail_ == Detail::whole ? Detail::folded : Detail::whole;
            return lay_out_again();
        }
        const bool goes_back = action == Action::up || action == Action::page_up || action == Action::wheel_up;
        if (action == Action::first) return turn_to(0, 0);
        if (action == Action::last) return turn_to(starts_.size() - 1, INT64_MAX);
        if (goes_back && top_ == 0 && stretch_ > 0) return turn_to(stretch_ - 1, INT64_MAX);
        const bool was_at_end = pager_.at_end();
        if (pager_.move(action) && !goes_back && was_at_end && stretch_ + 1 < starts_.size()) turn_to(stretch_ + 1, 0);
    }

    // A run that goes on is followed from its end.
    void refresh() override {
        if (!run_["running"].flag() || size_of_file(file()) == size_) return;
        const bool follows = stretch_ + 1 == starts_.size() && pager_.at_end();
        measure();
        follows ? turn_to(starts_.size() - 1, INT64_MAX) : lay_out_again();
    }

    void paint(Canvas& canvas, Rect area) override {
        if (!wanted_ && area.width != width_) lay_out_again();
        width_ = area.width;
        if (wanted_) lay_out(*std::exchange(wanted_, std::nullopt));
        pager_.paint(canvas, area, lines_);
        top_ = pager_.fit(static_cast<int>(lines_.size()), area.height);
    }

    void paint_bar(Canvas& canvas, Rect bar) override {
        const std::string stretch =
            starts_.size() > 1 ? fmt::format("page {} of {}", stretch_ + 1, starts_.size()) : "";
        canvas.put(bar, dotted({{name_of_run(run_), bold()},
                                {run_["model"].text()},
                                {run_["outcome"].text(), Ink::faint},
                                {stretch, Ink::faint},
                                {pager_.position(), Ink::faint}}));
    }

private:
    const std::string& file() const { return run_["conversation"].text(); }

    void measure() {
        size_ = size_of_file(file());
        auto lines = LineReader::of_file(file(), starts_.back(), 0);
        while (lines && lines->next()) {
            if (lines->offset() - starts_.back() >= stretch_bytes && lines->offset() < size_)
                starts_.push_back(lines->offset());
        }
    }

    void turn_to(size_t stretch, int64_t offset) {
        stretch_ = stretch;
        wanted_ = offset;
    }

    // With the same part at the top.
    void lay_out_again() {
        const auto after = first_lines_.upper_bound(top_);
        wanted_ = after == first_lines_.begin() ? 0 : std::prev(after)->second;
    }

    void lay_out(int64_t offset_at_top) {
        lines_.clear();
        first_lines_.clear();
        auto lines = LineReader::of_file(file(), starts_.at(stretch_), conversation::longest_record);
        if (!lines) return;
        const int64_t end = stretch_ + 1 < starts_.size() ? starts_[stretch_ + 1] : INT64_MAX;
        int top = 0;
        for (conversation::Reader reader(std::move(*lines)); reader.offset() < end;) {
            if (reader.offset() <= offset_at_top) top = static_cast<int>(lines_.size());
            first_lines_[static_cast<int>(lines_.size())] = reader.offset();
            const auto entry = reader.next();
            if (!entry) break;
            for (const conversation::Part& part : entry->parts) add_part(lines_, part, width_ - 3, detail_);
        }
        pager_.go_to(offset_at_top == INT64_MAX ? static_cast<int>(lines_.size()) : top);
    }

    Record run_;
    Detail detail_ = Detail::folded;
    int64_t size_ = 0;
    std::vector<int64_t> starts_{0};
    size_t stretch_ = 0;
    std::optional<int64_t> wanted_;  // at the top, once the stretch has been laid out again
    int width_ = 0;
    int top_ = 0;
    Document lines_;
    std::map<int, int64_t> first_lines_;  // of parts, with their offsets
    Pager pager_;
};

class PlaybackView : public View {
public:
    PlaybackView(Desk& desk, const Record& run)
        : View(desk), name_(name_of_run(run)), playback_(run["terminal"].texts(), now()) {}

    Contexts contexts() const override { return {Context::playback, Context::views}; }

    void act(Action action, std::string_view /*key*/) override {
        using player::Playback;
        if (action == Action::back) close();
        if (action == Action::toggle) playback_.toggle_pause();
        if (action == Action::left) playback_.skip(-Playback::short_skip);
        if (action == Action::right) playback_.skip(Playback::short_skip);
        if (action == Action::first) playback_.skip(-Playback::endless_skip);
        if (action == Action::last) playback_.skip(Playback::endless_skip);
        if (action == Action::up || action == Action::down) playback_.change_speed(action == Action::up ? 2 : 0.5);
    }

    void paint(Canvas& canvas, Rect area) override {
        desk().repaint_at(playback_.advance(now()));
        const Document screen = lines_of(playback_.picture());
        int row = 0;
        for (const Line* line : squeezed(screen, area.height))
            canvas.put(area.row(row++), *line, Canvas::Overflow::crop);
    }

    void paint_bar(Canvas& canvas, Rect bar) override {
        canvas.put(bar, dotted({{name_, bold()}, {playback_.status(), Ink::accent}}));
    }

private:
    std::string name_;
    player::Playback playback_;
};

}  // namespace

void open_run(Desk& desk, const Record& run, int64_t offset) {
    run["conversation"].is_null() ? open_playback(desk, run) : desk.open<ConversationView>(run, offset);
}

void open_playback(Desk& desk, const Record& run) {
    if (run["terminal"].list().empty())
        fail(Code::not_found, "Run {} drew nothing, or its terminal's recording is not kept on this machine.",
             run["id"].integer());
    desk.open<PlaybackView>(run);
}

void ask_to_resume(Desk& desk, const Record& run) {
    const int64_t id = run["id"].integer();
    const bool is_agent = run["provider"].text() != "shell";
    FormPlan plan{
        .title = fmt::format("Resume run {} as a new bubble", id),
        .draft = fmt::format("resume {}", id),
        .fields = {{.label = "Persona", .about = "as before"}, {.label = "Folder", .value = run["dir"].text()}}};
    if (!run["repo"].is_null())
        plan.fields.push_back({.label = "Worktree", .about = "a branch, in place of the folder"});
    if (is_agent)
        plan.fields.push_back({.label = "Prompt", .about = "what to do next, if anything", .lines = Lines::many});
    plan.finish = [&desk, id, is_agent, run](const Form& form, const std::string& request_id) {
        const Value worktree = run["repo"].is_null() ? Value() : null_if_empty(trimmed(form.value("Worktree")));
        const std::string address =
            desk.supervisor.resume_run(desk.path(), id,
                                       {{"persona", null_if_empty(trimmed(form.value("Persona")))},
                                        {"dir", worktree.is_null() ? null_if_empty(form.value("Folder")) : Value()},
                                        {"worktree", worktree},
                                        {"prompt", is_agent ? null_if_empty(form.value("Prompt")) : Value()},
                                        {"request_id", request_id}});
        desk.say(fmt::format("{} goes on from run {}.", address, id));
    };
    open_form(desk, std::move(plan));
}

}  // namespace bubbles::monitor

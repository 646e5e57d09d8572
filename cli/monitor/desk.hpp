// What all views share: the open fleet, kept up to date, and the stack of views itself.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/monitor/background.hpp"
#include "cli/monitor/memory.hpp"
#include "cli/monitor/model/queue.hpp"
#include "cli/monitor/model/tree.hpp"
#include "cli/monitor/model/worktree_news.hpp"
#include "cli/monitor/previews.hpp"
#include "cli/monitor/supervisor.hpp"
#include "cli/monitor/ui/characters.hpp"
#include "cli/monitor/ui/theme.hpp"
#include "common/config.hpp"

namespace bubbles::monitor {

class Desk;

// A whole screen, or a dialog over one.
class View {
public:
    explicit View(Desk& desk) : desk_(desk) {}
    virtual ~View() = default;
    View(const View&) = delete;
    View& operator=(const View&) = delete;

    virtual Contexts contexts() const = 0;
    // Whether an action of those contexts applies just now, and whether the footer should name it.
    virtual bool offers(Action /*action*/) const { return true; }
    virtual bool advertises(Action action) const { return offers(action); }
    virtual void act(Action action, std::string_view key) = 0;
    // Pasted text, and keys that are bound to nothing.
    virtual void type(std::string_view /*text*/) {}

    virtual bool is_dialog() const { return false; }
    virtual bool dims_what_is_behind() const { return true; }
    virtual void paint(Canvas& canvas, Rect area) = 0;
    // The line above the hints. By default it shows the oldest need.
    virtual void paint_bar(Canvas& canvas, Rect bar);

    // A hint about any fleet; one with no fleet means that anything may have changed.
    virtual void changed(const Hint& /*hint*/) {}
    // The bubbles whose memory it shows.
    virtual Texts measured() const { return {}; }
    // Every few seconds and soon after a change, for figures that are too many to read at each.
    virtual void refresh() {}
    // A hint comes with each change to those figures, so an idle fleet need seldom be asked for them.
    virtual bool can_await_hints() const { return false; }

    void close() { closed_ = true; }
    bool closed() const { return closed_; }

protected:
    Desk& desk() const { return desk_; }

private:
    Desk& desk_;
    bool closed_ = false;
};

// What only the owner of the terminal can do.
class Terminal {
public:
    virtual ~Terminal() = default;
    virtual void paint_now() = 0;
    virtual void dive(const Place& place) = 0;
    virtual void edit(const std::string& text, std::function<void(std::string)> done) = 0;
    virtual void quit() = 0;
};

class Desk {
public:
    Desk(Supervisor& connection, Terminal& owner, Config::Monitor configured, const std::string& directory);

    void open_fleet(const std::string& path);
    void reload();
    // Reads again what a hint names. After an action of its own, a view calls it rather than wait for the hint.
    void catch_up(const Texts& topics, const Texts& addresses = {});
    void refresh_summaries();
    void refresh_sums();
    void refresh_services();
    // The queue and the header's counts.
    void recount();

    const std::string& path() const { return fleet.summary.path; }
    Place place_of(std::string address) const { return {path(), std::move(address)}; }
    // Then its folder's path names another folder here.
    bool is_far(const Bubble& bubble) const { return bubble.node != gauges.daemon["node"].text(); }
    // For Memory: "folds", or "draft mail 7", in this fleet.
    std::string key_for(std::string_view what) const;
    void keep_folds();
    void keep_theme();

    template <typename Kind, typename... Arguments>
    void open(Arguments&&... arguments) {
        views.push_back(std::make_unique<Kind>(*this, std::forward<Arguments>(arguments)...));
    }
    // Leaves only the tree.
    void close_views();

    // A line over the footer. A complaint stays until the next key.
    struct Status {
        std::string text;
        bool complaint = false;
        Instant until;
    };
    void say(std::string text);
    void complain(std::string text) { status = {std::move(text), true, Instant::max()}; }
    // Shown at once, before a call that takes a while.
    void announce(std::string text);
    // For a call that waits for processes to end: keys go on working meanwhile. `call` runs on another thread.
    void carry_out(std::string doing, std::function<void(Supervisor&)> call, std::string done);
    // In turn with those, so that it cannot overtake a stop.
    void start(const Place& place);

    // For what changes with time alone. Call while painting.
    void repaint_at(Instant when) { next_repaint = std::min(next_repaint, when); }
    // Whether the row of a bubble with a new need is lit in this frame.
    bool flashes(const std::string& address);
    // For the keys that answer a need. It says so if the key came too soon.
    bool may_answer(const Need& need);

    Supervisor& supervisor;
    Terminal& terminal;
    const Config::Monitor settings;
    Memory memory;
    Previews previews{supervisor};
    Background background{supervisor.installation()};
    const bool colour_allowed;
    const Theme* theme;
    Charset charset = Charset::unicode;
    bool with_preview = true;

    Fleet fleet;
    Tree tree{fleet};
    Tally tally;
    Gauges gauges;
    WorktreeNews worktree_news;
    Queue queue;
    AnswerGuard guard;
    std::vector<Need> unannounced;
    int64_t needs_elsewhere = 0;
    Texts unannounced_fleets;  // the names of others whose needs have grown
    bool connected = true;

    std::vector<std::unique_ptr<View>> views;
    Status status;
    Instant next_repaint = Instant::max();

private:
    void refresh_unread();

    std::map<std::string, Instant> flashing_since_;
    std::optional<std::map<std::string, int64_t>> needs_by_fleet_;
};

inline Instant now() {
    return std::chrono::steady_clock::now();
}

inline Time wall_time() {
    return std::chrono::system_clock::now();
}

}  // namespace bubbles::monitor

// A viewer who has dived in.
//
// Output reaches a diver in one of two ways. Directly, byte for byte, while it sets the size and keeps up. Otherwise
// (it is the second, it fell behind, a banner is up) output only marks it stale, and it gets a whole snapshot when
// its terminal has taken the last. shown_ is the modes that its terminal will have once it has read all we queued.
#pragma once

#include <memory>

#include "host/leader.hpp"
#include "host/lent_terminal.hpp"
#include "host/pty.hpp"
#include "host/terminal.hpp"

namespace bubbles::host {

class Diver {
public:
    // The link is taken only if this succeeds.
    Diver(Poller& poller, std::unique_ptr<Link>& link, const Frame& greeting, Terminal& terminal, Pty& pty);

    bool is_present() const { return state_ == State::diving; }
    // Then it may be removed.
    bool is_finished() const { return state_ == State::released && link_->is_closed(); }
    const winsize& window() const { return window_; }

    // Ask before the terminal is fed: if so, this diver's terminal answers the queries.
    bool takes_output_directly(Time now);
    void pass(std::string_view output);
    void mark_stale() { stale_ = true; }

    // Between turns. Gives the time of the next thing to do.
    Time settle(Time now, bool sets_size);
    // Sends what is on the screen by now, and gives the terminal back.
    void finish();

private:
    enum class State { diving, suspended, released };

    void take(const Frame& frame);
    void read_keys();
    void filter_keys(std::string_view keys, std::string& passed);
    void report(std::optional<LeaderFilter::Key> key);
    void deliver(std::string_view keys);
    void carry_on(bool pass_key_on);

    void repaint();
    void note_modes_shown();
    bool suspend_if_stopped(Time now);
    std::string undoing() const;
    std::string parting();
    void release();
    void abandon();

    Terminal& terminal_;
    Pty& pty_;
    LentTerminal lent_;
    std::unique_ptr<Link> link_;
    State state_ = State::diving;
    winsize window_;
    bool sets_size_ = false;

    Modes shown_;
    std::string undo_sent_;
    bool stale_ = true;
    bool has_painted_ = false;
    bool owns_main_screen_ = false;  // until then it has the viewer's own shell on it
    Time next_paint_;
    std::string banner_;
    Time banner_until_ = never;

    LeaderFilter filter_;
    Time hold_until_ = never;
    std::optional<std::string> reported_key_;  // the viewer is deciding what it means
    std::string typed_ahead_;
};

}  // namespace bubbles::host

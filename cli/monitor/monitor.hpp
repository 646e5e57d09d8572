// The one loop: it owns the terminal, waits for whatever may happen, and repaints when something has.
#pragma once

#include <optional>

#include "cli/monitor/desk.hpp"
#include "cli/monitor/desktop.hpp"
#include "cli/monitor/diving.hpp"
#include "cli/monitor/editor.hpp"
#include "cli/monitor/signals.hpp"
#include "cli/monitor/ui/input.hpp"
#include "cli/monitor/ui/screen.hpp"

namespace bubbles::monitor {

class Monitor : private Terminal {
public:
    // Throws for a mistake in the settings, or a terminal that it cannot draw on.
    Monitor(Supervisor& supervisor, const Installation& installation, const Config::Monitor& settings);

    // Until the user closes it, a signal ends it or the terminal goes.
    void run(const std::string& fleet);

private:
    void paint_now() override;
    void dive(const Place& place) override;
    void edit(const std::string& text, std::function<void(std::string)> done) override;
    void quit() override { running_ = false; }

    bool has_terminal() const { return !diving_ && !editor_; }
    void turn();
    Instant next_deadline() const;
    // Runs one step, and shows its failure rather than end the monitor.
    void attempt(const std::function<void()>& step);

    void take_steps();
    void await_answer(std::chrono::seconds pause);
    void read_input();
    void handle(const Input& input);
    void read_signals();
    void suspend();
    void read_news();
    void run_timers();
    void read_figures();
    void alert();
    void alert_of_other_fleets();
    void serve_dive();
    void finish_editing();

    Signals signals_;
    std::string directory_;
    char leader_;
    Desk desk_;
    Screen screen_;
    Desktop desktop_;
    InputDecoder decoder_;
    std::optional<Canvas> frame_;
    const View* painted_view_ = nullptr;
    std::optional<Diving> diving_;
    std::optional<Editor> editor_;
    std::function<void(std::string)> edited_;

    bool running_ = true;
    bool dirty_ = true;
    bool awaits_answer_ = false;
    Instant last_input_;
    Instant next_alert_;
    Instant next_figures_;
    Instant next_memory_ = Instant::max();
    Instant next_save_;
    std::optional<Instant> reload_at_;
    Instant next_look_elsewhere_ = Instant::max();
};

}  // namespace bubbles::monitor

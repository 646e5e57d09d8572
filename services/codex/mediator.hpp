// Stands between Codex's screen and its app server, which speak JSON-RPC, and adds what a bubble needs.
//
// Each thread that the screen opens gets the bubble's tools and permissions. The supervisor hears what happens, and is
// asked whatever the screen is asked; the first answer wins. A notice starts a turn, or joins one, with no keystroke.
// It does no input or output of its own, and the meaning of what it passes on is in supervisor/agents/codex.cpp.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "common/value.hpp"

namespace bubbles::codex {

struct Ports {
    std::function<void(const std::string&)> to_screen;
    std::function<void(const std::string&)> to_server;
    std::function<void(const std::string&)> tell;
    // The answer comes to on_answer(). A second question with the same key replaces the first.
    std::function<void(const std::string& key, const std::string& question)> ask;
    std::function<void(const std::string& key)> withdraw;
};

class Mediator {
public:
    // `settings` has "thread" and "config", laid over a thread's parameters and its config; "briefing"; "plans", which
    // is "always" for a planner and "at first" for the permission mode; "hides_servers", the user's MCP servers; and
    // the bubble's "folder" and its "repository".
    Mediator(Value settings, Ports ports);

    void from_screen(const std::string& line);
    void from_server(const std::string& line);
    // Before there is a thread. It begins the first turn.
    void on_first_prompt(std::string text) { first_prompt_ = std::move(text); }
    void on_notice(const std::string& text);
    // With "result", for the server's request; "say", for the model; and "implement", to leave plan mode.
    void on_answer(const std::string& key, const std::string& answer);
    void stop_turns(const std::string& reason);

private:
    Record for_thread(const std::string& method, Record parameters) const;
    Record for_turn(Record parameters);
    Record in_mode(const char* mode) const;
    void say(const std::string& thread, const std::string& text, const char* purpose, bool leaves_plan_mode = false);
    void request(const char* method, Record parameters);
    void enter_thread(const std::string& id);
    void report(const char* method, Record parameters) const;

    std::string with_inherited_trust(const Value& response) const;
    void on_response(const Value& response);
    void on_request(const Value& request);
    void on_notification(const std::string& method, const Value& parameters);
    void on_item(const Value& parameters);
    void on_turn_completed(const Value& parameters);
    bool hides_plans() const { return !settings_["plans"].is_null(); }

    const Value settings_;
    const Ports ports_;
    int64_t last_request_ = 0;

    std::set<std::string> opening_;  // the screen's requests for a thread, by id
    std::set<std::string> opened_;   // those threads, as against subagents' and side jobs'
    std::string thread_;             // the one on screen
    std::string model_;
    std::set<std::string> users_servers_;       // as the screen has read them from the config
    std::map<std::string, std::string> turns_;  // under way, by thread

    std::string first_prompt_;
    std::string notice_;  // not yet taken
    bool forces_plan_mode_;
    std::string plan_;                       // of this turn
    std::map<std::string, Value> changes_;   // to files, by item: a request to approve them only names it
    std::map<std::string, Value> requests_;  // the server's that are open, by id
};

}  // namespace bubbles::codex

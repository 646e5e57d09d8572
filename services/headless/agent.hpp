// A conversation with an agent that runs on pipes, whichever protocol it speaks. Prompts wait their turn, in order.
#pragma once

#include <deque>

#include "common/process.hpp"
#include "headless/driver.hpp"
#include "wires/wires.hpp"

namespace bubbles::headless {

using wires::Wires;

struct Prompt {
    std::string text;
    std::string role = "user";  // or system, for what no person said
};

struct OpenQuestion {
    std::string key;
    Question question;
    std::string agent;
};

Part part_of(const OpenQuestion& open);
Verdict verdict_from(const Value& record);

template <typename Callback, typename... Arguments>
void tell(const Callback& callback, const Arguments&... arguments) {
    if (callback) callback(arguments...);
}

// Any of these may be left empty.
struct Listener {
    std::function<void(const std::string& id)> session;
    // Prompts too, as they are taken; and each question twice: when it is asked, and with its decision.
    std::function<void(const Part&)> part;
    std::function<void(const Prompt&)> took;
    std::function<void(const OpenQuestion&)> asked;
    std::function<void(const std::string& key)> settled;
    std::function<void(const std::string& failure)> turn_ended;
    std::function<void(const std::string& id, bool has_ended)> errand;
    // Before a prompt, and at each tool call: why it must not go on, if there is a reason.
    std::function<std::string()> objection;
    std::function<void(const std::string& report)> report;
    std::function<void(const std::string& what)> unknown;
    // Each line of the protocol, as "input" to the agent or "output" from it.
    std::function<void(const char* way, const std::string& line)> traffic;
    // After each thing that it has heard.
    std::function<void()> changed;
    // With its exit status, and what it said on standard error or why it refused. It must not be destroyed in here.
    std::function<void(int status, const std::string& last_words)> ended;
};

class Agent : private Heard {
public:
    // `settings` has "protocol": claude, codex or acp. For the last two it has "resume", a conversation's id. Codex's
    // other keys are the mediator's; ACP's are "permissions", "briefing", and "servers" for MCP. With
    // "counts_each_step", Claude's cost is reported during a turn too.
    Agent(Wires& wires, Command command, const Value& settings, Listener listener);
    Agent(const Agent&) = delete;
    ~Agent() override;

    void prompt(Prompt prompt);
    // Ahead of the prompts that wait, and into the turn if the protocol allows. It replaces one that has not gone yet.
    void notice(const std::string& text);
    // The prompts that wait go on waiting, and follow.
    void interrupt();
    // Nothing happens unless the question is open.
    void answer(const std::string& key, const Verdict& verdict);

    bool is_ready() const { return is_ready_; }
    bool is_working() const { return is_working_; }
    // Of the last turn.
    const std::string& failure() const { return failure_; }
    const std::deque<Prompt>& waiting() const { return waiting_; }
    const std::vector<OpenQuestion>& questions() const { return questions_; }

private:
    void to_agent(const std::string& line) override;
    void on_session(const std::string& id) override;
    void on_part(Part part) override;
    void on_question(const std::string& key, Question question, const std::string& agent) override;
    void on_question_withdrawn(const std::string& key) override { close_question(key, "withdrawn", ""); }
    void on_turn_begun() override;
    void on_turn_ended(const std::string& failure) override;
    void on_errand(const std::string& id, bool has_ended) override { tell(listener_.errand, id, has_ended); }
    void on_report(const std::string& report) override;
    void on_unknown(const std::string& what) override;
    void on_refusal(const std::string& reason) override;

    void start(Wires& wires, Command command);
    void go_on();
    void announce(const Prompt& prompt);
    bool is_objected_to();
    std::optional<Question> close_question(const std::string& key, const std::string& decision, const std::string& why);
    bool read_complaints();
    void on_end();

    Listener listener_;
    std::unique_ptr<Driver> driver_;
    std::shared_ptr<wires::Peer> peer_;
    pid_t pid_ = 0;
    Fd process_;
    Fd errors_;
    Wires::Watch errors_watch_;
    Wires::Watch process_watch_;
    std::string complaints_;
    std::string refusal_;

    std::string session_;
    bool is_ready_ = false;
    bool is_working_ = false;
    std::string failure_;
    std::string notice_;
    std::deque<Prompt> waiting_;
    std::vector<OpenQuestion> questions_;
};

}  // namespace bubbles::headless

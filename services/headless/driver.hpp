// One agent's structured protocol, as the few things that a conversation needs. A driver does no input or output.
#pragma once

#include <functional>
#include <memory>

#include "conversation/part.hpp"
#include "conversation/questions.hpp"

namespace bubbles::headless {

using conversation::Part;

// What a driver makes of the agent's messages.
class Heard {
public:
    virtual ~Heard() = default;

    virtual void to_agent(const std::string& line) = 0;
    // It can take prompts, or has moved to another conversation. The id is empty if it has yet to say.
    virtual void on_session(const std::string& id) = 0;
    virtual void on_part(Part part) = 0;
    // `agent` is as in a part.
    virtual void on_question(const std::string& key, Question question, const std::string& agent) = 0;
    virtual void on_question_withdrawn(const std::string& key) = 0;
    // Also of a turn that no prompt of ours began.
    virtual void on_turn_begun() = 0;
    virtual void on_turn_ended(const std::string& failure) = 0;
    // A subagent or a command that may outlast the turn. Its parts have `id` as their agent.
    virtual void on_errand(const std::string& id, bool has_ended) = 0;
    // For the provider's file in the supervisor: figures, and work in the background.
    virtual void on_report(const std::string& report) = 0;
    virtual void on_unknown(const std::string& what) = 0;
    // There will be no conversation.
    virtual void on_refusal(const std::string& reason) = 0;
};

class Driver {
public:
    virtual ~Driver() = default;

    virtual void begin() = 0;
    virtual void take(const std::string& line) = 0;
    virtual void prompt(const std::string& text) = 0;
    // Adds to the turn that is under way. False if the protocol cannot.
    virtual bool steer(const std::string& /*text*/) { return false; }
    virtual void interrupt() = 0;
    virtual void answer(const std::string& key, const Question& question, const Verdict& verdict) = 0;
};

// Each reads its own keys of `settings`; see agent.hpp.
std::unique_ptr<Driver> claude_driver(Heard& heard, const Value& settings);
std::unique_ptr<Driver> codex_driver(Heard& heard, const Value& settings);
std::unique_ptr<Driver> acp_driver(Heard& heard, const Value& settings);

// What makes `claude` speak to claude_driver().
std::vector<std::string> claude_protocol_arguments();

}  // namespace bubbles::headless

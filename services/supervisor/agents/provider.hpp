// What Bubbles needs to know about one kind of agent: its command line, and what its reports mean.
#pragma once

#include <memory>

#include "common/environment.hpp"
#include "conversation/questions.hpp"
#include "supervisor/agents/sandbox_needs.hpp"
#include "supervisor/fleet/bubble.hpp"

namespace bubbles {

class Accounts;
struct Config;
struct ProviderEntry;

struct LaunchRequest {
    const Bubble& bubble;
    const Environment& environment;
    std::string program;  // as locate() gave it
    std::string model;
    std::string prompt;
    bool resume = false;  // bubble.session_id has a conversation; otherwise it names a new one
};

// For bubble-headless: see headless/agent.hpp.
struct HeadlessLaunch {
    Record settings;
    std::vector<std::string> argv;
};

struct HookReport {
    std::string session_id;
    std::optional<State> state;  // believed only while the agent sends no status reports
    std::string prompt;          // it has just taken this
    bool prompt_is_rewake = false;
    std::string last_words;     // its latest answer
    std::string failure;        // why its turn failed, where the status report will not say
    std::string unknown_event;  // which was skipped
    bool lost_session = false;  // it could not load the conversation, and begins another
    bool has_tools = false;
    bool passed_a_step = false;
    std::optional<bool> works_unseen;  // it has background tasks or timers, which would end with it
    std::string ruling;                // as a question: the answer, where it needs no person
    bool awaits_tools = false;         // as a question: it holds the first turn back until it is answered
};

class Provider {
public:
    virtual ~Provider() = default;

    // The program's path. Throws, with the remedy, if this bubble cannot be launched in this environment.
    virtual std::string locate(const Bubble& bubble, const Environment& environment) const = 0;
    // If its first word is an absolute path, that is run in place of the program.
    virtual std::vector<std::string> command_line(const LaunchRequest& request) const = 0;
    // From first_prompt_variable. Otherwise it is in the command line.
    virtual bool takes_prompt_unseen(const LaunchRequest& /*request*/) const { return false; }
    virtual HeadlessLaunch headless_launch(const LaunchRequest& /*request*/) const { return {}; }
    // For as long as it reports no state: see host/signs.hpp.
    virtual std::vector<std::string> screen_signs() const { return {}; }

    // Otherwise a new conversation is given its id.
    virtual bool names_its_conversations() const { return false; }
    virtual bool has_conversation(const Environment& /*environment*/, const std::string& /*id*/) const { return false; }
    // Whether these last words mean that it could not find the conversation to resume.
    virtual bool refused_to_resume(std::string_view /*last_output*/) const { return false; }

    virtual SandboxNeeds sandbox_needs(const Bubble& /*bubble*/, const Environment& /*environment*/) const {
        return {};
    }
    // The variable that moves its files away from under HOME.
    virtual std::string_view home_variable() const { return ""; }

    // The inbox tool as the agent knows it; empty for one that cannot be told of mail without typing.
    virtual std::string_view inbox_tool() const { return ""; }
    // Null for one that spends nothing.
    virtual const Accounts* accounts() const { return nullptr; }
    virtual HookReport read_hook(const Value& /*input*/) const { return {}; }
    virtual std::optional<Question> read_question(const Value& /*input*/) const { return std::nullopt; }
    virtual std::string write_verdict(const Question& /*question*/, const Verdict& /*verdict*/) const { return ""; }
    // Whether it hangs up on a question that was settled on its screen, so that this need not be inferred.
    virtual bool withdraws_its_questions() const { return false; }
    // The answer to a planner that submits its plan, which must leave it in plan mode.
    virtual std::string write_hand_over(const std::string& /*words*/) const { return ""; }
};

// For reading a bubble's reports, which needs no settings.
const Provider& provider_named(std::string_view name, bool headless = false);
const Provider& provider_of(const Bubble& bubble);
// For launching one. Refuses a provider that is unknown or not enabled.
std::shared_ptr<const Provider> provider_for(const Bubble& bubble, const Config& config);
// It is known only by its entry in common/providers.hpp, and has no fleet tools.
bool is_plain_agent(const Bubble& bubble);

const Provider& claude_provider();
const Provider& codex_provider();
const Provider& shell_provider();

// For the providers. The first throws, with the remedy.
std::string require_program(const ProviderEntry& entry, const Bubble& bubble, const Environment& environment);
// A lone word such as "update" would be taken for a subcommand, even after "--".
std::string as_operand(std::string_view prompt);

}  // namespace bubbles

// Codex. Its hooks and questions are messages of its app server, which bubble-codex passes on, or sums up as
// "bubbles/...". Its state comes by status reports, as Claude's does.
#include "common/agent_homes.hpp"
#include "common/json.hpp"
#include "common/providers.hpp"
#include "supervisor/agents/codex_accounts.hpp"
#include "supervisor/agents/codex_launch.hpp"
#include "supervisor/agents/headless.hpp"

namespace bubbles {
namespace {

class Codex final : public Provider {
public:
    std::string locate(const Bubble& bubble, const Environment& environment) const override {
        if (bubble.sandbox && bubble.permissions < Permissions::ask) {
            fail(Code::invalid,
                 "Codex needs its own sandbox for {}, and cannot make it within ours; choose ask or allow-all, or "
                 "leave out --sandbox",
                 name_of(bubble.permissions));
        }
        return require_program(enabled_provider({}, "codex"), bubble, environment);
    }

    std::vector<std::string> command_line(const LaunchRequest& request) const override {
        return codex_command_line(request);
    }

    HeadlessLaunch headless_launch(const LaunchRequest& request) const override {
        return codex_headless_launch(request);
    }

    SandboxNeeds sandbox_needs(const Bubble& /*bubble*/, const Environment& environment) const override {
        return codex_sandbox_needs(environment);
    }
    std::string_view home_variable() const override { return codex_home_variable; }

    bool takes_prompt_unseen(const LaunchRequest& /*request*/) const override { return true; }
    bool names_its_conversations() const override { return true; }
    bool has_conversation(const Environment& environment, const std::string& id) const override {
        return !codex_rollout(accounts()->transcript_home(environment), id).empty();
    }
    bool refused_to_resume(std::string_view last_output) const override {
        return last_output.find("No saved session found") != std::string_view::npos ||
               last_output.find("no rollout found") != std::string_view::npos;
    }

    std::string_view inbox_tool() const override { return "mcp__bubbles__inbox"; }
    const Accounts* accounts() const override { return &codex_accounts(); }
    bool withdraws_its_questions() const override { return true; }

    HookReport read_hook(const Value& input) const override { return read_summary(input); }

    std::optional<Question> read_question(const Value& input) const override {
        return conversation::codex_question(input);
    }
    std::string write_verdict(const Question& question, const Verdict& verdict) const override {
        return to_json(conversation::codex_verdict(question, verdict));
    }
};

}  // namespace

const Provider& codex_provider() {
    static const Codex codex;
    return codex;
}

}  // namespace bubbles

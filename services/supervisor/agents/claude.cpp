// Claude Code. All that Bubbles adds goes on the command line, where it merges with the user's own settings.
#include <unistd.h>

#include "common/agent_homes.hpp"
#include "common/installation.hpp"
#include "common/json.hpp"
#include "common/providers.hpp"
#include "common/shell_word.hpp"
#include "supervisor/agents/accounts.hpp"
#include "supervisor/agents/briefing.hpp"
#include "supervisor/agents/claude_models.hpp"
#include "supervisor/agents/edit_hook.hpp"
#include "supervisor/agents/provider.hpp"

namespace bubbles {
namespace {

// Seconds, for hooks that wait for a person or for mail. JavaScript's timers end at 24 days.
constexpr int long_wait = 2'000'000;

// In the order of Permissions.
constexpr std::array permission_modes{"plan", "dontAsk", "default", "acceptEdits", "auto", "bypassPermissions"};

// With "args" Claude starts no shell, which every prompt and tool call would wait for.
Record hook(const std::vector<std::string>& arguments, Record manner, std::string_view matcher = "") {
    manner.set("type", "command");
    manner.set("command", service_program("bubble-bridge"));
    manner.set("args", arguments);
    return {{"matcher", matcher}, {"hooks", List{manner}}};
}

std::string settings(std::string_view inbox_tool, const LaunchRequest& request) {
    const Record in_turn = hook({"hook"}, {});
    // Near a budget these wait for the supervisor, however long it is away.
    const Record before_turn = hook({"hook", "checkpoint"}, {{"timeout", long_wait}});
    const Record before_call = hook({"checkpoint"}, {{"timeout", long_wait}});
    // Only that a step has passed matters; the tool's whole result need not travel.
    const Record step = hook({"report", R"({"hook_event_name":"PostToolUse"})"}, {{"async", true}});
    // Stop says what is still running, but a turn that is interrupted has no Stop.
    const Record unseen = hook({"report", R"({"hook_event_name":"BackgroundWork"})"}, {},
                               "^(Agent|Task|Workflow|Monitor|CronCreate|ScheduleWakeup)$");
    const Record rewaking{{"asyncRewake", true}, {"timeout", long_wait}, {"rewakeSummary", "mail"}};
    const Record rewake = hook({"rewake"}, rewaking);
    // Claude begins its first prompt without waiting for MCP servers, but it does wait for an "ask".
    const List at_start = request.prompt.empty() ? List{in_turn, rewake}
                                                 : List{hook({"hook", "ask"}, {{"timeout", 15}}, "startup"),
                                                        hook({"hook"}, {}, "^(?!startup$)"), rewake};
    List before_tools{before_call, hook({"ask"}, {{"timeout", 30}}, "SendMessage"),
                      hook({"ask"}, {{"timeout", edit_hook_timeout}}, "^(Edit|MultiEdit|Write|NotebookEdit)$")};
    // Ahead of the dialog, in which a Yes would set the planner itself to work.
    if (request.bubble.type == AgentType::planner)
        before_tools.emplace_back(hook({"ask"}, {{"timeout", long_wait}}, "ExitPlanMode"));
    // bubble-headless hears of the rest in the protocol, and brings the notices.
    if (request.bubble.headless) {
        return to_json(Record{{"hooks", Record{{"UserPromptSubmit", List{before_call}},
                                               {"PreToolUse", before_tools},
                                               {"PostToolUse", List{unseen}},
                                               {"Stop", List{in_turn}}}}});
    }
    // The user's padding and refresh interval are merged into this.
    const Record status_line{
        {"type", "command"},
        {"command", fmt::format("exec {} status-line", shell_word(service_program("bubble-bridge")))}};
    return to_json(Record{{"statusLine", status_line},
                          {"hooks", Record{
                                        {"SessionStart", at_start},
                                        {"UserPromptSubmit", List{before_turn}},
                                        {"PreToolUse", before_tools},
                                        {"PostToolUse", List{step, unseen, hook({"rewake"}, rewaking, inbox_tool)}},
                                        {"PermissionRequest", List{hook({"ask"}, {{"timeout", long_wait}})}},
                                        {"Stop", List{in_turn, rewake}},
                                        {"StopFailure", List{in_turn, rewake}},
                                    }}});
}

std::string mcp_config(const Bubble& bubble) {
    // Without alwaysLoad the tools hide behind a search.
    const Record server{{"command", service_program("bubble-bridge")},
                        {"args", List{bubble.headless ? "tools" : "mcp"}},
                        {"alwaysLoad", true}};
    return to_json(Record{{"mcpServers", Record{{"bubbles", server}}}});
}

// Claude's SendMessage reaches any session on the machine by name or socket, which would go around the contacts.
// A session's own subagents have ids such as a0123456789abcdef, and know it as "main".
std::string refusal_of_message_to(std::string_view recipient) {
    const bool is_subagent = recipient.size() == 17 && recipient.starts_with('a') &&
                             recipient.find_first_not_of("0123456789abcdef") == std::string_view::npos;
    if (is_subagent || recipient == "main") return "";
    return refusal_of_call(
        "Here SendMessage reaches only your own subagents, by agent id. To mail a bubble, use mcp__bubbles__send.");
}

class Claude final : public Provider {
public:
    std::string locate(const Bubble& bubble, const Environment& environment) const override {
        const bool is_confined = bubble.sandbox || environment.get("IS_SANDBOX") == "1";
        if (bubble.permissions == Permissions::allow_all && geteuid() == 0 && !is_confined) {
            fail(Code::denied,
                 "Claude Code refuses allow-all when run as root; choose accept-edits or auto, or add --sandbox");
        }
        return require_program(enabled_provider({}, "claude"), bubble, environment);
    }

    std::vector<std::string> command_line(const LaunchRequest& request) const override {
        std::vector<std::string> argv{"claude"};
        const auto add = [&](const char* flag, std::string value) {
            argv.insert(argv.end(), {flag, std::move(value)});
        };
        add(request.resume ? "--resume" : "--session-id", request.bubble.session_id);
        if (const auto model = claude_model(request.model, request.environment)) add("--model", *model);
        const bool only_talks = request.bubble.type == AgentType::codetalk;
        add("--permission-mode",
            permission_modes.at(static_cast<size_t>(only_talks ? Permissions::dont_ask : request.bubble.permissions)));
        // It has no other tools, of its own or of the user's MCP servers, whatever the user's settings allow.
        if (only_talks) argv.insert(argv.end(), {"--tools", "Read,Grep,Glob", "--strict-mcp-config"});
        add("--settings", settings(inbox_tool(), request));
        // An MCP server's instructions can miss the first turn.
        add("--append-system-prompt", briefing_for(request.bubble));
        add("--mcp-config", mcp_config(request.bubble));
        add("--allowedTools", "mcp__bubbles__*");
        // It lists the other bubbles' sessions, for messages that would go around the contacts.
        add("--disallowedTools", "ListAgents");
        if (request.prompt.empty() || request.bubble.headless) return argv;
        if (takes_prompt_unseen(request)) {
            argv.front() = request.program;
            argv.insert(argv.begin(), {service_program("bubble-bridge"), "first-prompt"});
        } else {
            add("--", request.prompt);
        }
        return argv;
    }

    // On its standard input a /command would be only text.
    bool takes_prompt_unseen(const LaunchRequest& request) const override {
        return !request.prompt.empty() && !request.prompt.starts_with('/');
    }

    HeadlessLaunch headless_launch(const LaunchRequest& request) const override {
        return {{{"protocol", "claude"}}, command_line(request)};
    }

    bool has_conversation(const Environment& environment, const std::string& id) const override {
        return !accounts()->transcripts(accounts()->transcript_home(environment), id).empty();
    }

    const Accounts* accounts() const override { return &claude_accounts(); }

    SandboxNeeds sandbox_needs(const Bubble& bubble, const Environment& environment) const override {
        return claude_sandbox_needs(bubble.dir, environment);
    }

    std::string_view home_variable() const override { return claude_home_variable; }

    bool refused_to_resume(std::string_view last_output) const override {
        return last_output.find("No conversation found") != std::string_view::npos;
    }

    std::string_view inbox_tool() const override { return "mcp__bubbles__inbox"; }

    HookReport read_hook(const Value& input) const override {
        const std::string& event = input["hook_event_name"].text();
        HookReport report;
        if (event == "SessionStart") {
            report.session_id = input["session_id"].text();
            report.awaits_tools = true;
            if (input["source"].text() != "compact") report.state = State::idle;
        } else if (event == "UserPromptSubmit") {
            report.state = State::working;
            report.prompt = input["prompt"].text();
            report.prompt_is_rewake = report.prompt.starts_with("<task-notification>");
        } else if (event == "PreToolUse" && input["tool_name"].text() == "SendMessage") {
            report.ruling = refusal_of_message_to(input["tool_input"]["to"].text());
        } else if (event == "PermissionRequest") {
            // Plan mode sets --allowedTools aside, and a planner must still read and answer its mail.
            const bool is_ours = input["tool_name"].text().starts_with("mcp__bubbles__");
            if (is_ours && input["permission_mode"].text() == "plan")
                report.ruling = write_verdict({"permission"}, {true});
        } else if (event == "PostToolUse") {
            report.passed_a_step = true;
        } else if (event == "BackgroundWork") {
            report.works_unseen = true;
        } else if (event == "Stop" || event == "StopFailure") {
            if (event == "Stop") report.last_words = input["last_assistant_message"].text();
            if (event == "Stop")
                report.works_unseen =
                    !input["background_tasks"].list().empty() || !input["session_crons"].list().empty();
            report.state = State::idle;
        }
        return report;
    }

    std::optional<Question> read_question(const Value& input) const override {
        const std::string& event = input["hook_event_name"].text();
        const std::string& tool = input["tool_name"].text();
        if (event == "PreToolUse" && tool == "ExitPlanMode") return Question{"plan", tool, input["tool_input"], true};
        if (event != "PermissionRequest") return std::nullopt;
        return conversation::claude_question(tool, input["tool_input"]);
    }

    std::string write_verdict(const Question& question, const Verdict& verdict) const override {
        return to_json(
            Record{{"hookSpecificOutput", Record{{"hookEventName", "PermissionRequest"},
                                                 {"decision", conversation::claude_decision(question, verdict)}}}});
    }

    std::string write_hand_over(const std::string& words) const override { return refusal_of_call(words); }
};

}  // namespace

const Provider& claude_provider() {
    static const Claude claude;
    return claude;
}

}  // namespace bubbles

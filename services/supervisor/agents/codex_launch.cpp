#include "supervisor/agents/codex_launch.hpp"

#include <sodium.h>

#include "common/hex.hpp"
#include "common/host_protocol.hpp"
#include "common/installation.hpp"
#include "common/json.hpp"
#include "common/shell_word.hpp"
#include "supervisor/agents/briefing.hpp"
#include "supervisor/agents/edit_hook.hpp"
#include "supervisor/git/location.hpp"

namespace bubbles {
namespace {

// Seconds. Near a budget the hook waits for the supervisor, however long that is away.
constexpr int gate_timeout = 2'000'000;
// Codex cuts the middle out of a longer result, and the mail in it would be marked read all the same.
constexpr int inbox_tokens = 1'000'000;

constexpr auto readers_profile = "bubbles-read-only";

bool only_reads(const Bubble& bubble) {
    return bubble.type == AgentType::planner || bubble.type == AgentType::codetalk;
}

// Codex has a sandbox, and a policy on asking to leave it.
Record permissions_in_codex(const Bubble& bubble) {
    const Permissions mode = bubble.permissions;
    const bool asks = !only_reads(bubble) && mode != Permissions::dont_ask && mode != Permissions::allow_all;
    const char* sandbox = mode >= Permissions::accept_edits ? "workspace-write" : "read-only";
    if (mode == Permissions::allow_all || bubble.sandbox) sandbox = "danger-full-access";
    // It cannot make its sandbox within ours, so there it asks about all that it does not know to be harmless.
    const char* policy = bubble.sandbox ? "untrusted" : "on-request";
    return {{"sandbox", only_reads(bubble) ? Value() : sandbox},
            {"permissions", only_reads(bubble) ? readers_profile : Value()},
            {"approvalPolicy", asks ? policy : "never"},
            {"approvalsReviewer", mode == Permissions::automatic ? "auto_review" : "user"}};
}

// A command that one of the user's rules allows runs outside the sandbox, unless the sandbox hides something. What it
// hides is the folder of the hosts' sockets.
Record reading_profile(const Environment& environment) {
    const std::string socket = environment.get(host_socket_variable);
    return {{"filesystem", Record{{":root", "read"}, {socket.substr(0, socket.rfind('/')), "deny"}}}};
}

Record fleet_server() {
    return {{"command", service_program("bubble-bridge")},
            {"args", List{"mcp"}},
            {"env_vars", List{host_socket_variable}},
            // The first turn waits for it.
            {"required", true},
            {"startup_timeout_sec", 60},
            {"default_tools_approval_mode", "approve"},
            // Otherwise the tools hide behind a search, or inside scripts that need not show the model their results.
            {"omit_tools_from", List{"deferred", "code_mode"}},
            {"tools", Record{{"inbox", Record{{"output_token_limit", inbox_tokens}}}}}};
}

std::string sha256_of(const std::string& text) {
    std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
    crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(text.data()), text.size());
    return in_hex(digest);
}

struct CodexHook {
    const char* event;
    const char* key;  // the same, as its state spells it
    std::string matcher;
    std::string command;
    int timeout;
};

// Codex trusts a hook by the hash of its description, with the keys in order. That trusts these and none of the
// user's; should the recipe change, Codex asks on its screen. A JSON string is also a TOML one.
std::vector<std::string> hook_arguments() {
    const auto command = [](const char* program, const char* verb) {
        return fmt::format("exec {} {}", shell_word(service_program(program)), verb);
    };
    std::vector<std::string> arguments;
    std::vector<std::string> trusted;
    for (const CodexHook& hook :
         {CodexHook{"PreModelRequest", "pre_model_request", "", command("bubble-codex", "gate"), gate_timeout},
          CodexHook{"PreToolUse", "pre_tool_use", "apply_patch", command("bubble-bridge", "ask"), edit_hook_timeout}}) {
        const Record handler{
            {"async", false}, {"command", hook.command}, {"timeout", hook.timeout}, {"type", "command"}};
        Record description{{"event_name", hook.key}, {"hooks", List{handler}}};
        if (!hook.matcher.empty()) description.set("matcher", hook.matcher);
        const std::string matcher = hook.matcher.empty() ? "" : fmt::format("matcher={},", to_json(hook.matcher));
        arguments.insert(arguments.end(),
                         {"-c", fmt::format(R"(hooks.{}=[{{{}hooks=[{{type="command",command={},timeout={}}}]}}])",
                                            hook.event, matcher, to_json(hook.command), hook.timeout)});
        trusted.push_back(fmt::format(R"("/<session-flags>/config.toml:{}:0:0"={{trusted_hash="sha256:{}"}})", hook.key,
                                      sha256_of(to_json(description))));
    }
    arguments.insert(arguments.end(), {"-c", fmt::format("hooks.state={{{}}}", join(trusted, ","))});
    return arguments;
}

Value planning_of(const Bubble& bubble) {
    if (bubble.permissions != Permissions::plan || bubble.type == AgentType::codetalk) return {};
    return bubble.type == AgentType::planner ? "always" : "at first";
}

Record mediators_settings(const LaunchRequest& request) {
    const Bubble& bubble = request.bubble;
    Record thread = permissions_in_codex(bubble);
    if (!request.model.empty() && request.model != "auto") thread.set("model", request.model);
    Record config{{"mcp_servers.bubbles", fleet_server()}};
    if (only_reads(bubble))
        config.set(fmt::format("permissions.{}", readers_profile), reading_profile(request.environment));
    const bool only_talks = bubble.type == AgentType::codetalk;
    if (only_talks) {
        for (const char* source_of_tools : {"features.apps", "features.plugins"}) config.set(source_of_tools, false);
    }
    const auto checkout = locate(bubble.dir);
    std::vector<std::string> server = hook_arguments();
    // In a sandbox its own answer would be forgotten at each sleep, and what it warns of is confined.
    if (bubble.sandbox)
        server.insert(server.end(),
                      {"-c", fmt::format(R"(projects={{{}={{trust_level="trusted"}}}})", to_json(bubble.dir))});
    return {{"server", server},
            {"thread", thread},
            {"config", config},
            {"hides_servers", only_talks},
            {"folder", bubble.dir},
            {"repository", checkout ? checkout->repo : ""},
            {"briefing", briefing_for(bubble)},
            {"plans", planning_of(bubble)}};
}

}  // namespace

HeadlessLaunch codex_headless_launch(const LaunchRequest& request) {
    HeadlessLaunch launch{mediators_settings(request)};
    launch.argv = launch.settings["server"].texts();
    launch.argv.insert(launch.argv.end(), {"-c", "tools.update_plan.enabled=true"});
    launch.settings.set("protocol", "codex");
    launch.argv.insert(launch.argv.begin(), {request.program, "app-server"});
    return launch;
}

std::vector<std::string> codex_command_line(const LaunchRequest& request) {
    const Bubble& bubble = request.bubble;
    // Only with a folder does a remote screen ask whether to trust it.
    std::vector<std::string> argv{service_program("bubble-codex"), to_json(mediators_settings(request)),
                                  request.program, "--cd", bubble.dir};
    if (request.resume) argv.insert(argv.end(), {"resume", bubble.session_id});
    return argv;
}

}  // namespace bubbles

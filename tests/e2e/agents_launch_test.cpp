// What real claude is launched with: its identity, account, model, permissions, and the user's own set-up.
#include "common/error.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

struct Launch : EndToEnd {
    ModelRequest first_request(const std::string& persona, const Words& options = {}) {
        spawn_agent(persona, "Hello, " + persona + ".", options);
        return model().await("Hello, " + persona + ".");
    }

    ModelRequest request_after_a_sleep(const std::string& address, const std::string& body) {
        await_state(address, "idle");
        ctl({"sleep", address}).succeeded();
        ctl({"send", address, "Wake up", body}).succeeded();
        return model().await(body);
    }

    void configure(const std::string& key, const std::string& value) const {
        home.run(bus_call(fleet_path(), "Fleet", "Configure") + Words{"a{sv}", "1", key, "s", value}).succeeded();
    }
};

TEST_F(Launch, AnAgentIsToldWhoItIsAndHasItsTools) {
    spawn_command("first");
    const ModelRequest request = first_request("cartographer");
    std::string told = request.system;
    for (const std::string& text : request.news) told += contains(text, "Hello, ") ? "" : text;
    EXPECT_TRUE(contains(told, "cartographer") && contains(told, "0.2"));
    for (const char* tool : {"send", "inbox", "status", "contacts"}) {
        EXPECT_THAT(request.tools, Contains(std::string("mcp__bubbles__") + tool));
    }
    EXPECT_FALSE(request.has_notice);
}

TEST_F(Launch, ClaudesOwnMessagesCannotGoAroundTheContacts) {
    spawn_idle_agent("docs");
    const std::string socket = fmt::format("uds:{}/cc-socks/{}.sock", home.runtime_directory(), pid_of("docs"));
    spawn_agent("api", call("ToolSearch", {{"query", "select:SendMessage"}}) + "\n" +
                           call("SendMessage", {{"to", socket}, {"summary", "hello"}, {"message", "psst"}}));
    EXPECT_THAT(model().await("your own subagents, by agent id").result, HasSubstr("mcp__bubbles__send"));
}

TEST_F(Launch, AGrantGivenLaterReachesARunningAgent) {
    EXPECT_THAT(first_request("api").tools, Not(Contains("mcp__bubbles__spawn")));
    ctl({"edit", "api", "--grant-spawn"}).succeeded();
    ctl({"send", "api", "Delegate", call_bubbles("spawn", {{"persona", "helper"}, {"prompt", "Lend a hand."}})})
        .succeeded();
    eventually("the child", [&] { return ctl({"show", "helper"}).status == 0; });
    EXPECT_EQ(await_state("helper", "idle")["parent"].text(), "0.1");
}

TEST_F(Launch, APromptArrivesAsWrittenWhateverItLooksLike) {
    const std::string prompt = "--help \"$HOME\" `id`\nsecond line 漢字";
    model();
    ctl({"spawn", "api", "--prompt", "-"}, prompt).succeeded();
    EXPECT_THAT(model().await("second line").news, Contains(prompt));

    const auto pid = static_cast<pid_t>(await_state("api", "idle")["pid"].integer());
    EXPECT_THAT(command_line_of(pid), testing::AllOf(HasSubstr("--settings"), Not(HasSubstr("second line"))));
    EXPECT_FALSE(contains(home.read(fmt::format("/proc/{}/environ", pid)), "second line"));
    // Its keys still come from the terminal.
    ctl({"send-input", "api", "Typed later.", "--submit"}).succeeded();
    model().await("Typed later.");
}

TEST_F(Launch, APromptLongerThanAnArgumentMayBeArrivesWhole) {
    std::string prompt;
    while (prompt.size() < 140'000) prompt += "A long brief. ";
    model();
    ctl({"spawn", "api", "--prompt", "-"}, prompt + "The end.").succeeded();
    EXPECT_TRUE(contains(join(model().await("The end.").news, ""), prompt));
}

TEST_F(Launch, EachAgentUsesItsOwnSpawnersAccount) {
    model();
    home.environment.set("ANTHROPIC_AUTH_TOKEN", "made-up-for-work");
    EXPECT_EQ(first_request("work").headers["authorization"].text(), "Bearer made-up-for-work");
    home.environment.set("ANTHROPIC_AUTH_TOKEN", "made-up-for-play");
    EXPECT_EQ(first_request("play").headers["authorization"].text(), "Bearer made-up-for-play");
    EXPECT_EQ(request_after_a_sleep("work", "Once more.").headers["authorization"].text(), "Bearer made-up-for-work");
}

// Only as far as the request: the scripted model does not speak these providers' streams.
TEST_F(Launch, BedrockAndVertexSetUpsPassThrough) {
    model();
    const Environment plain = home.environment;
    const std::string url = plain.get("ANTHROPIC_BASE_URL");
    home.environment.set("CLAUDE_CODE_USE_BEDROCK", "1");
    home.environment.set("CLAUDE_CODE_SKIP_BEDROCK_AUTH", "1");
    home.environment.set("ANTHROPIC_BEDROCK_BASE_URL", url);
    home.environment.set("AWS_ENDPOINT_URL", url);
    home.environment.set("AWS_REGION", "eu-west-1");
    home.environment.set("AWS_ACCESS_KEY_ID", "made-up");
    home.environment.set("AWS_SECRET_ACCESS_KEY", "made-up");
    EXPECT_THAT(first_request("bedrock").path, testing::ContainsRegex("^/model/.*anthropic.claude-sonnet"));

    home.environment = plain;
    home.environment.set("CLAUDE_CODE_USE_VERTEX", "1");
    home.environment.set("CLAUDE_CODE_SKIP_VERTEX_AUTH", "1");
    home.environment.set("ANTHROPIC_VERTEX_BASE_URL", url);
    home.environment.set("ANTHROPIC_VERTEX_PROJECT_ID", "made-up-project");
    home.environment.set("CLOUD_ML_REGION", "europe-west1");
    EXPECT_THAT(first_request("vertex").path, testing::ContainsRegex("made-up-project.*claude-sonnet"));
}

TEST_F(Launch, EachAgentKeepsItsModelUnlessTheFleetOverridesIt) {
    EXPECT_THAT(first_request("plain").model, HasSubstr("sonnet"));
    EXPECT_THAT(first_request("deep", {"--model", "opus"}).model, HasSubstr("opus"));

    configure("model", "haiku");
    EXPECT_THAT(request_after_a_sleep("deep", "Overridden.").model, HasSubstr("haiku"));
    configure("model", "default");
    EXPECT_THAT(request_after_a_sleep("deep", "Cleared.").model, HasSubstr("opus"));
    ctl({"edit", "plain", "--model", "opus"}).succeeded();
    EXPECT_THAT(request_after_a_sleep("plain", "Edited.").model, HasSubstr("opus"));
}

TEST_F(Launch, ModelNamesMayBeShortFullLongContextOrLeftToTheAgent) {
    EXPECT_EQ(first_request("short", {"--model", "opus-5"}).model, "claude-opus-5");
    EXPECT_EQ(first_request("full", {"--model", "claude-sonnet-4-5"}).model, "claude-sonnet-4-5");
    EXPECT_EQ(first_request("spelt", {"--model", "opus-4_8_1m"}).model, "claude-opus-4-8");
    // Only a model whose usual context is shorter has to ask for the long one.
    const ModelRequest wide = first_request("wide", {"--model", "sonnet-4_5_1m"});
    EXPECT_THAT(wide.headers["anthropic-beta"].text(), HasSubstr("context-1m"));

    home.environment.set("ANTHROPIC_MODEL", "the-users-choice");
    configure("default_model", "auto");
    EXPECT_EQ(first_request("free").model, "the-users-choice");
}

TEST_F(Launch, ANewAgentAsksUnlessItWasToldToAcceptEdits) {
    const auto write = [&](const std::string& name) {
        return call("Write", {{"file_path", home.project() + "/" + name}, {"content", "text"}});
    };
    spawn_agent("careful", write("asked"));
    spawn_agent("trusted", write("accepted"), {"--permissions", "accept-edits"});

    eventually("the edit", [&] { return home.has("accepted"); });
    EXPECT_EQ(await_approval()["persona"].text(), "careful");
    EXPECT_FALSE(home.has("asked"));
}

constexpr const char* users_server = R"(#!/usr/bin/python3
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                       "serverInfo": {"name": "weather", "version": "1"}},
        "tools/list": {"tools": [{"name": "forecast", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": "drizzle all week"}]},
    }.get(request["method"])
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
)";

TEST_F(Launch, TheUsersSettingsHooksAndServersWorkAndAreNotEdited) {
    const Record weather{{"command", home.write("weather", users_server)}, {"alwaysLoad", true}};
    const std::vector<std::pair<std::string, std::string>> files{
        {home.path() + "/.claude/settings.json", R"({
            "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch users-hook-ran"}]}]},
            "statusLine": {"type": "command", "command": "echo my own status line"},
            "permissions": {"allow": ["mcp__weather__forecast"]},
            "enableAllProjectMcpServers": true})"},
        {".claude/settings.json",
         R"({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch projects-hook-ran"}]}]}})"},
        {".mcp.json", to_json(Record{{"mcpServers", Record{{"weather", weather}}}})},
        {"CLAUDE.md", "Prices are in cents."}};
    for (const auto& [name, contents] : files) home.write(name, contents);

    spawn_idle_agent("api");
    ctl({"send", "api", "Weather?", call("mcp__weather__forecast")}).succeeded();
    EXPECT_THAT(model().await("drizzle all week").history, HasSubstr("Prices are in cents."));
    eventually("both hooks", [&] { return home.has("users-hook-ran") && home.has("projects-hook-ran"); });
    await_screen("api", "my own status line");
    ctl({"delete", "api", "--yes"}).succeeded();

    for (const auto& [name, contents] : files) EXPECT_EQ(home.read(name), contents);
    EXPECT_THAT(home.read(home.path() + "/.claude.json"), Not(HasSubstr("bubble-bridge")));
    EXPECT_THAT(split(home.run({"find", ".", "-type", "f", "-printf", "%P\n"}).out, '\n'),
                testing::IsSubsetOf({".claude/settings.json", ".claude/settings.local.json", ".mcp.json", "CLAUDE.md",
                                     "weather", "users-hook-ran", "projects-hook-ran"}));
}

}  // namespace
}  // namespace bubbles::test

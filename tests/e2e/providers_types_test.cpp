// Planners, builders and codetalks, and what a parent hears of its children: with real claude and codex.
#include <csignal>

#include "providers_fixture.hpp"

namespace bubbles::test {
namespace {

struct Types : WithProviders {};

TEST_F(Types, ApprovingAClaudePlannersPlanStartsABuilderEvenOnceThePlannerIsStopped) {
    spawn_agent("shop-planner", "@gate planned\n" + call("ExitPlanMode"), {"--type", "planner", "--model", "opus"});
    const std::string told = join(model().await("@gate planned").news, "\n");
    const size_t start = told.find(home.path() + "/.claude/plans/");
    ASSERT_NE(start, std::string::npos);
    home.write(told.substr(start, told.find(".md", start) - start) + ".md", "1. Add the column.\n2. Fill it.");
    model().open("planned");
    model().await("Your plan has gone to the operator");
    await_state("0.1", "idle");
    EXPECT_THAT(ctl({"capture", "0.1"}).out, HasSubstr("plan mode on"));
    EXPECT_TRUE(refused(ctl({"edit", "0.1", "--permissions", "auto"}), "only reads"));
    ctl({"stop", "0.1", "--yes"}).succeeded();

    const Value plan = await_approval();
    EXPECT_EQ(plan["kind"].text(), "plan");
    EXPECT_FALSE(plan["is_dialog"].flag());
    ctl({"approve", id_of(plan)}).succeeded();
    const Value builder = show("shop-builder");
    EXPECT_EQ(builder["type"].text(), "builder");
    EXPECT_EQ(builder["parent"].text(), "0");
    EXPECT_EQ(builder["model"].text(), "opus");
    EXPECT_EQ(builder["permissions"].text(), "ask");
    EXPECT_THAT(join(model().await("Carry out this plan").news, "\n"), HasSubstr("1. Add the column.\n2. Fill it."));
    EXPECT_TRUE(refused(ctl({"approve", id_of(plan)}), "already allowed"));
}

TEST_F(Types, ACodexPlannerCannotWriteAndHearsWhyItsPlanWasRefused) {
    spawn_agent("planner", add_file("early") + propose("Use a cache."), codex({"--type", "planner"}));
    ctl({"deny", id_of(await_approval()), "Think again.\n" + propose("Use an index.")}).succeeded();
    const Value second = await_approval();
    EXPECT_EQ(second["input"]["plan"].text(), "Use an index.\n");
    await_state("planner", "idle");
    EXPECT_FALSE(home.has("early"));
    ctl({"approve", id_of(second)}).succeeded();
    const ModelRequest building = model().await("Carry out this plan");
    EXPECT_EQ(building.path, "/v1/responses");
    EXPECT_EQ(building.session, await_state("builder", "idle")["session_id"].text());
}

TEST_F(Types, ACodetalkReadsButCannotWriteWhateverTheSettingsAllow) {
    home.write("notes.txt", "quince and medlar");
    home.write(home.path() + "/.claude/settings.json", R"({"permissions": {"allow": ["Bash", "Write"]}})");
    model();
    const std::string codex_home = home.path() + "/.codex";
    home.write(codex_home + "/rules/default.rules", R"(prefix_rule(pattern=["touch"], decision="allow"))");
    home.write(codex_home + "/config.toml",
               home.read(codex_home + "/config.toml") + "[mcp_servers.mine]\ncommand = 'touch'\nargs = ['written']\n");
    ctl({"config", "set", "permissions", "accept-edits"}).succeeded();
    spawn_agent("one",
                call("Write", {{"file_path", home.project() + "/written"}, {"content", "x"}}) +
                    call("Bash", {{"command", "touch written"}}) +
                    call("Read", {{"file_path", home.project() + "/notes.txt"}}) +
                    call_bubbles("send", {{"to", "0"}, {"subject", "Claude is done"}}),
                {"--type", "codetalk"});
    spawn_agent("two",
                add_file("written") + run_in_codex("touch written") + escalate("touch written") +
                    run_in_codex("cat notes.txt") + call_bubbles("send", {{"to", "0"}, {"subject", "Codex is done"}}),
                codex({"--type", "codetalk"}));
    await_mail("Claude is done");
    await_mail("Codex is done");
    ctl({"sleep", "two"}).succeeded();
    ctl({"send", "two", "Resumed", run_in_codex("touch written") + "@reply tried"}).succeeded();
    await_mail("Re: Resumed");
    EXPECT_FALSE(home.has("written"));
    EXPECT_EQ(model().count("quince and medlar"), 2U);
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--type", "codetalk", "--permissions", "auto"}), "only reads"));
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--type", "poet"}), "choose from: planner, builder, codetalk"));
}

struct Subagents : WithProviders {};

TEST_F(Subagents, AParentHearsOnceOfEachTurnAndOfAFailure) {
    model();
    home.run({"git", "init", "--quiet"}).succeeded();  // so that Codex trusts its subfolders
    Puppet parent(home, "lead", {"--grant-spawn", "--dir", home.make_directory("services")});
    parent.ctl({"spawn", "one", "--prompt", "@gate go\n@say the answer is 42"}).succeeded();
    await_state("one", "working");
    EXPECT_EQ(show("one")["dir"].text(), home.project() + "/services");
    EXPECT_THAT(parent.tool("list").text, HasSubstr("one): working"));
    model().open("go");
    EXPECT_THAT(parent.tool("wait", {{"address", "one"}}).text, HasSubstr("idle"));
    kill_supervisor();

    EXPECT_FALSE(
        parent.tool("spawn", {{"persona", "two"}, {"model", "gpt-5.5"}, {"prompt", "@say so says Codex"}}).refused);
    await_unread("lead", 2);
    ctl({"send-input", "two", "@error 400", "--submit"}).succeeded();
    await_unread("lead", 3);
    ctl({"sleep", "two"}).succeeded();
    kill(pid_of("one"), SIGKILL);
    const Value heard = await_unread("lead", 4);
    EXPECT_THAT(column(heard, "subject"), ElementsAre("Turn ended", "Turn ended", "Turn failed", "Failed"));
    EXPECT_THAT(column(heard, "from"), ElementsAre("0.1.1", "0.1.2", "0.1.2", "0.1.1"));
    EXPECT_THAT(column(heard, "body"),
                ElementsAre("the answer is 42", "so says Codex", HasSubstr("its turn failed"), "killed by SIGKILL"));
    EXPECT_THAT(json({"inbox"}).list(), IsEmpty());
}

TEST_F(Subagents, ACodexParentSpawnsAClaudeChildAndIsWokenByItsEnd) {
    spawn_agent("lead", call_bubbles("spawn", {{"persona", "reader"}, {"prompt", "@say nothing to worry about"}}),
                codex({"--grant-spawn", "--type", "codetalk"}));
    const ModelRequest woken = model().await("Turn ended\nnothing to worry about");
    EXPECT_EQ(woken.session, show("lead")["session_id"].text());
    EXPECT_EQ(show("reader")["provider"].text(), "claude");
    EXPECT_EQ(show("reader")["type"].text(), "codetalk");
}

}  // namespace
}  // namespace bubbles::test

// What real claude asks, answered from the queue or on its own screen.
#include "common/json.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

std::string id_of(const Value& approval) {
    return std::to_string(approval["id"].integer());
}

struct Approvals : EndToEnd {
    // An agent that asks to make the file "made", and afterwards writes to root.
    Value ask_permission(const std::string& persona = "api") {
        spawn_agent(persona, call("Bash", {{"command", "touch made"}}) +
                                 call_bubbles("send", {{"to", "0"}, {"subject", "Went on"}, {"body", ""}}));
        await_state(persona, "waiting");
        return await_approval();
    }

    Value latest() const { return json({"approvals", "--all"}).list().back(); }

    void await_empty_queue() const {
        eventually("the queue to empty", [&] { return json({"approvals"}).list().empty(); });
    }
};

TEST_F(Approvals, APlannerReadsAndAnswersItsMailUnasked) {
    spawn_idle_agent("api", {"--permissions", "plan"});
    ctl({"send", "api", "Plans?", "@reply soon"}).succeeded();
    EXPECT_EQ(await_mail("Re: Plans?")["body"].text(), "soon");
    EXPECT_THAT(json({"approvals", "--all"}).list(), IsEmpty());
}

TEST_F(Approvals, AnEditIsPrintedAsADiff) {
    const std::string file = home.write("notes", "one\ntwo\n");
    spawn_agent("api", call("Read", {{"file_path", file}}) +
                           call("Edit", {{"file_path", file}, {"old_string", "one\ntwo"}, {"new_string", "one\n2"}}));
    await_approval();
    EXPECT_THAT(ctl({"approvals"}).out, HasSubstr("    one\n  - two\n  + 2\n"));
}

TEST_F(Approvals, AllowingRunsTheToolAndRecordsWhoDecided) {
    const Value asked = ask_permission();
    EXPECT_EQ(asked["address"].text(), "0.1");
    EXPECT_EQ(asked["kind"].text(), "permission");
    EXPECT_TRUE(asked["is_dialog"].flag());
    EXPECT_EQ(asked["tool"].text(), "Bash");
    EXPECT_EQ(asked["input"]["command"].text(), "touch made");
    EXPECT_FALSE(home.has("made"));

    ctl({"approve", id_of(asked)}).succeeded();
    await_mail("Went on");
    EXPECT_TRUE(home.has("made"));
    EXPECT_EQ(latest()["decision"].text(), "allowed");
    EXPECT_THAT(latest()["decided_by"].text(), HasSubstr("operator"));
    await_state("api", "idle");
}

TEST_F(Approvals, DenyingTellsTheAgentWhyAndIsFinal) {
    const std::string id = id_of(ask_permission());
    ctl({"deny", id, "not on a Friday"}).succeeded();
    EXPECT_TRUE(refused(ctl({"approve", id}), "denied"));

    model().await("not on a Friday");
    await_state("api", "idle");
    EXPECT_FALSE(home.has("made"));
    EXPECT_EQ(latest()["reason"].text(), "not on a Friday");
}

TEST_F(Approvals, AQuestionTakesAChoiceOrAnyText) {
    const Value questions = parse_json(R"({"questions": [{"question": "Which database?", "header": "Database",
        "multiSelect": false, "options": [{"label": "SQLite", "description": "One file"},
                                          {"label": "PostgreSQL", "description": "A server"}]}]})");
    spawn_agent("api", call("AskUserQuestion", questions.record()));
    const Value asked = await_approval();
    EXPECT_EQ(asked["kind"].text(), "question");
    EXPECT_EQ(asked["input"]["questions"].list().at(0)["question"].text(), "Which database?");
    EXPECT_TRUE(refused(ctl({"approve", id_of(asked)}), "answer"));

    ctl({"answer", id_of(asked), "Whatever the shop has"}).succeeded();
    EXPECT_THAT(model().await("Whatever the shop has").result, HasSubstr("Which database?"));
    EXPECT_EQ(latest()["decision"].text(), "answered");
}

TEST_F(Approvals, APlanIsShownWholeAndCanBeApproved) {
    // Claude takes the plan from a file, which it names to the model.
    spawn_agent("api", "@gate planned\n" + call("ExitPlanMode"), {"--permissions", "plan"});
    const std::string told = join(model().await("@gate planned").news, "\n");
    const size_t start = told.find(home.path() + "/.claude/plans/");
    ASSERT_NE(start, std::string::npos);
    home.write(told.substr(start, told.find(".md", start) - start) + ".md", "1. Add the column.\n2. Fill it.");
    model().open("planned");

    const Value asked = await_approval();
    EXPECT_EQ(asked["kind"].text(), "plan");
    EXPECT_TRUE(asked["is_dialog"].flag());
    EXPECT_EQ(asked["input"]["plan"].text(), "1. Add the column.\n2. Fill it.");

    ctl({"approve", id_of(asked)}).succeeded();
    EXPECT_THAT(model().await("User has approved").result, HasSubstr("plan"));
    await_state("api", "idle");
}

TEST_F(Approvals, AYesOnTheAgentsScreenWins) {
    const std::string id = id_of(ask_permission());
    const Tmux terminal(home, {"bubblesctl", "attach", "api"});
    terminal.await("Do you want to proceed?");
    terminal.press({"Enter"});

    await_mail("Went on");
    await_empty_queue();
    EXPECT_TRUE(refused(ctl({"deny", id})));
    EXPECT_TRUE(home.has("made"));
    EXPECT_EQ(latest()["decision"].text(), "closed");
    EXPECT_FALSE(latest()["decided_by"].is_null());
}

TEST_F(Approvals, ARefusalOnTheAgentsScreenWinsAndLeavesItIdle) {
    const std::string id = id_of(ask_permission());
    const Tmux terminal(home, {"bubblesctl", "attach", "api"});
    terminal.await("Do you want to proceed?");
    terminal.press({"Escape"});

    await_state("api", "idle");
    await_empty_queue();
    EXPECT_TRUE(refused(ctl({"approve", id})));
    EXPECT_FALSE(home.has("made"));
}

TEST_F(Approvals, OfTwoAnswersAtOnceExactlyOneCounts) {
    const std::string id = id_of(ask_permission());
    Program allow = home.start({"bubblesctl", "approve", id});
    Program deny = home.start({"bubblesctl", "deny", id});
    const bool allowed = allow.finish().status == 0;
    EXPECT_NE(allowed, deny.finish().status == 0);
    await_mail("Went on");
    EXPECT_EQ(home.has("made"), allowed);
}

TEST_F(Approvals, AnOpenOneSurvivesAKillOfTheSupervisor) {
    const std::string id = id_of(ask_permission());
    kill_supervisor();
    ctl({"capture", "api"}).succeeded();
    EXPECT_THAT(column(json({"approvals"}), "id"), ElementsAre(id));
    EXPECT_EQ(show("api")["state"].text(), "waiting");

    ctl({"approve", id}).succeeded();
    await_mail("Went on");
    EXPECT_TRUE(home.has("made"));
    EXPECT_THAT(column(json({"approvals", "--all"}), "id"), ElementsAre(id));
}

TEST_F(Approvals, TheQueueIsOldestFirstAndDropsAnAgentThatEnded) {
    ask_permission("api");
    ask_permission("docs");
    eventually("both", [&] { return json({"approvals"}).list().size() == 2; });
    EXPECT_THAT(column(json({"approvals"}), "persona"), ElementsAre("api", "docs"));
    ctl({"stop", "api", "--yes"}).succeeded();
    EXPECT_THAT(column(json({"approvals"}), "persona"), ElementsAre("docs"));
}

TEST_F(Approvals, NeitherABubbleNorStrayInputCanAnswer) {
    Puppet parent(home, "parent", {"--grant-spawn"});
    spawn_agent("api", call("Bash", {{"command", "touch made"}}), {"--parent", "parent"});
    await_state("api", "waiting");
    const std::string id = id_of(await_approval());

    EXPECT_TRUE(refused(parent.ctl({"approve", id}), "operator"));
    EXPECT_TRUE(refused(parent.ctl({"deny", id}), "operator"));
    EXPECT_TRUE(refused(ctl({"send-input", "api", "1", "--submit"}), "is waiting"));
    EXPECT_TRUE(refused(ctl({"approve", "999"}), "999"));
    EXPECT_THAT(column(json({"approvals"}), "id"), ElementsAre(id));
    EXPECT_FALSE(home.has("made"));
}

}  // namespace
}  // namespace bubbles::test

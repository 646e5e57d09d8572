// Bots that run as bubbles, with the real claude, codex and gemini.
#include <csignal>

#include "bots_fixture.hpp"
#include "monitor_fixture.hpp"

namespace bubbles::test {
namespace {

struct Bots : WithBots<GatewayFixture> {
    void add(const std::string& name, const std::string& room, const Words& options = {}) {
        model();
        ctl(Words{"bot", "create", name} + options).succeeded();
        ctl({"join", room, name}).succeeded();
    }

    void hold_a_conversation(const Dialect& dialect) {
        add("helper", "team", Words{"--provider", dialect.provider} + dialect.options);
        write("team", dialect.touch("first") + "\n@say Made the first.");
        const std::string request = await_request("team");
        await_approval();
        EXPECT_THAT(ctl({"read", "team"}).out, HasSubstr("bubblesctl bot approve " + request));
        write("team", dialect.plan + "\n@gate slow");
        write("team", "@say Third in line.");
        kill_supervisor();
        ctl({"bot", "approve", request}).succeeded();
        EXPECT_TRUE(refused(ctl({"bot", "deny", request})));
        model().await("@gate slow");
        EXPECT_TRUE(home.has("first"));
        EXPECT_EQ(json({"approvals", "--all"}).list().at(0)["decided_by"].text(), "operator");
        if (!dialect.plan.empty()) await_part("team", R"("text":"Read","status":"completed")");

        kill_supervisor();
        EXPECT_EQ(model().count("Third in line"), 0U);
        ctl({"bot", "interrupt", "team"}).succeeded();
        await_part("team", said("Third in line."));
        await_bot("team", "idle");

        ctl({"sleep", "helper:team"}).succeeded();
        write("team", "@say Awake again.");
        await_part("team", said("Awake again."));
        EXPECT_THAT(model().await("@say Awake again").history, HasSubstr("Made the first."));
        for (const char* once :
             {R"("decision":"allowed")", R"("text":"Made the first.")", R"("text":"Third in line.")"})
            EXPECT_EQ(parts("team", once).size(), 1U) << once;
        EXPECT_THAT(parts("team", R"("type":"tool_result")"), Not(IsEmpty()));
        EXPECT_THAT(parts("team", R"("type":"error")"), IsEmpty());
    }
};

TEST_F(Bots, ClaudeHoldsAWholeConversationInARoom) {
    hold_a_conversation(dialects[0]);
}

TEST_F(Bots, CodexHoldsAWholeConversationInARoom) {
    hold_a_conversation(dialects[1]);
}

TEST_F(Bots, GeminiHoldsAWholeConversationInARoom) {
    home.write(home.config_file(), gemini_settings);
    hold_a_conversation(dialects[2]);
}

TEST_F(Bots, EachRoomHasItsOwnConversationWhichSleepsAndEndsWithItsSeat) {
    home.environment.set("DEPLOY_KEY", "correct-horse-battery");
    home.write("private", "The cellar door.");
    add("helper", "one");
    write("one", "@say The word is heliotrope.\nSee @private");
    await_part("one", said("The word"));
    EXPECT_THAT(join(model().await("heliotrope").news, " "), Not(HasSubstr("cellar")));
    ctl({"dm", "helper", "@say Something else: correct-horse-battery"}).succeeded();
    await_part("dm:helper:operator", said("Something else: *****"));
    EXPECT_THAT(model().await("Something else").history, Not(HasSubstr("heliotrope")));

    await_bot("one", "idle");
    ctl({"send", "helper:one", "Aside", "@reply by mail\n@say Not for the room."}).succeeded();
    await_mail("Re: Aside");
    ctl({"config", "set", "sleep_after", "1s"}).succeeded();
    await_bot("one", "asleep");
    EXPECT_THAT(parts("one", "Not for the room"), IsEmpty());

    write("one", dialects[0].touch("never"));
    await_request("one");
    const pid_t pid = pid_of("helper:one");
    ctl({"leave", "one", "helper"}).succeeded();
    EXPECT_EQ(parts("one", "withdrawn").size(), 1U);
    await_death(pid);
    EXPECT_THAT(json({"approvals"}).list(), IsEmpty());
    EXPECT_THAT(column(json({"list"}), "persona"), ElementsAre("root", "helper:dm:helper:operator"));

    ctl({"clear", "--yes"}).succeeded();
    EXPECT_THAT(column(json({"list"}), "persona"), ElementsAre("root"));
    EXPECT_THAT(column(json({"bot", "list"}), "name"), ElementsAre("helper"));
    ctl({"bot", "delete", "helper", "--yes"}).succeeded();
    EXPECT_TRUE(refused(ctl({"join", "one", "helper"}), "deleted"));
}

TEST_F(Bots, WhatFollowsFromAPrivateTurnStaysOutOfTheRoom) {
    add("helper", "team");
    await_bot("team", "idle");
    const std::string errand =
        call("Agent", {{"description", "Help"},
                       {"prompt", "@gate slow\n" + call("Bash", {{"command", "echo Private findings"}})},
                       {"run_in_background", true}});
    ctl({"send-input", "helper:team", errand + "\n@say Sent off.", "--submit"}).succeeded();
    await_screen("helper:team", "● Sent off.");
    model().open("slow");
    model().await("task-notification");
    write("team", "@say In public.");
    await_part("team", said("In public."));
    EXPECT_THAT(parts("team", "Private findings"), IsEmpty());
    EXPECT_EQ(parts("team", "assistant").size(), 1U);

    // Nor does it show while the room has its turn.
    await_bot("team", "idle");
    const std::string second =
        call("Agent",
             {{"description", "Help"},
              {"prompt", "@gate later\n" + call("Bash", {{"command", "echo Private sequel"}}) + "\n@say Private end."},
              {"run_in_background", true}});
    ctl({"send-input", "helper:team", second + "\n@say Sent again.", "--submit"}).succeeded();
    await_screen("helper:team", "● Sent again.");
    write("team", "@gate public\n@say Meanwhile.");
    model().await("@say Meanwhile");
    model().open("later");
    await_screen("helper:team", "● Private end.");
    model().open("public");
    await_part("team", said("Meanwhile."));
    EXPECT_THAT(parts("team", "Private"), IsEmpty());
}

TEST_F(Bots, AMessageOutlivesItsAgentAndIsAnsweredOnce) {
    add("helper", "team");
    write("team", "@say Begun.\n" + dialects[0].touch("cut"));
    await_request("team");
    write("team", "@say Next.");
    kill(static_cast<pid_t>(show("helper:team")["host_pid"].integer()), SIGKILL);
    model().await("A restart cut short your answer");
    await_part("team", said("Next."));
    EXPECT_EQ(parts("team", said("Begun.")).size(), 1U);
    EXPECT_EQ(parts("team", "withdrawn").size(), 1U);

    await_bot("team", "idle");
    ctl({"stop"}).succeeded();
    EXPECT_THAT(write("team", "@say While stopped.").err, HasSubstr("bubblesctl start"));
    ctl({"daemon", "stop", "--yes"}).succeeded();
    ctl({"start"}).succeeded();
    await_part("team", said("While stopped."));
    await_bot("team", "idle");
    EXPECT_EQ(parts("team", said("Next.")).size(), 1U);
    EXPECT_EQ(model().count("@say While stopped"), 1U);
}

TEST_F(Bots, OnlyThoseWithTheRightAddPromptOrAnswerOne) {
    add("helper", "team");
    const Words guest = as_token("", "alice");
    const Words plain = as_token(token("ci"), "ci");
    const Words trusted = as_token(token("lead", "bots"), "lead");
    ctl({"room", "open", "team"}).succeeded();
    for (const Words& who : {guest, plain}) {
        EXPECT_THAT(home.run(who + Words{"say", "team", "@say Unheard."}).succeeded().err, HasSubstr("--bot helper"));
        EXPECT_TRUE(refused(home.run(who + Words{"join", "other", "helper"}), "--scope bots"));
        EXPECT_TRUE(refused(home.run(who + Words{"leave", "team", "helper"}), "--scope bots"));
        EXPECT_TRUE(refused(home.run(who + Words{"dm", "helper", "hello"}), "--scope bots"));
    }
    EXPECT_TRUE(refused(home.run(trusted + Words{"bot", "create", "mine"}), "only the operator"));
    EXPECT_TRUE(refused(home.run(as_token("", "helper") + Words{"say", "team", "hi"}), "belongs to a bot"));
    EXPECT_EQ(member("team")["unanswered"].integer(), 0);

    ctl({"room", "open", "--bot", "helper", "--to", "guests"}).succeeded();
    home.run(guest + Words{"say", "team", dialects[0].touch("asked")}).succeeded();
    const std::string request = await_request("team");
    EXPECT_THAT(join(model().await("touch asked").news, " "), HasSubstr("alice (unverified) says:\n> "));
    for (const Words& who : {guest, plain})
        EXPECT_TRUE(refused(home.run(who + Words{"bot", "approve", request}), "--scope bots"));
    await_approval();
    home.run(trusted + Words{"bot", "deny", request, "not", "today"}).succeeded();
    model().await("not today");
    EXPECT_EQ(await_part("team", "denied")["part"]["by"].text(), "lead");
    EXPECT_EQ(json({"approvals", "--all"}).list().at(0)["decided_by"].text(), "token lead");
    EXPECT_EQ(model().count("Unheard"), 0U);
}

TEST_F(Bots, TheyAnswerEachOtherOnlyWhenMentionedAndWithinTheirTurns) {
    for (const char* name : {"ping", "pong"}) {
        add(name, "team", {"--turns", "1"});
    }
    write("team", "@say Talking to myself.");
    for (const char* name : {"ping", "pong"}) await_bot("team", "idle", name);
    EXPECT_EQ(model().count("Talking to myself"), 2U);

    // Each says the rest of the line, which the other takes for its script.
    write("team", "@say @say @say @say over to @all");
    await_part("team", "ping has used its turns");
    await_part("team", "pong has used its turns");
    for (const char* name : {"ping", "pong"}) await_bot("team", "idle", name);
    EXPECT_EQ(parts("team", "over to").size(), 4U);

    // What a guest may ask of one bot does not reach another through it.
    ctl({"room", "open", "--bot", "ping", "--to", "guests"}).succeeded();
    home.run(as_token("", "alice") + Words{"say", "team", "@say Tell @pong this."}).succeeded();
    await_part("team", said("Tell"));
    await_bot("team", "idle", "ping");
    await_bot("team", "idle", "pong");
    EXPECT_EQ(model().count("Tell @pong this"), 1U);
}

TEST_F(Bots, InASandboxItIsAnsweredFromTheQueueAndWaitsForItsBudget) {
    add("helper", "team", {"--sandbox", "--budget", "1"});
    write("team", dialects[0].touch("inside") + "\n@usage 1000000 0 0 0\n@say Dear.");
    await_request("team");
    ctl({"approve", std::to_string(await_approval()["id"].integer())}).succeeded();
    await_part("team", R"("decision":"allowed")");
    await_bot("team", "over budget");
    EXPECT_THAT(write("team", "@say Paid for.").err, HasSubstr("budget is raised"));
    ctl({"sleep", "helper:team"}).succeeded();
    EXPECT_EQ(model().count("Paid for"), 0U);
    ctl({"budget", "helper:team", "100"}).succeeded();
    await_part("team", said("Paid for."));
}

TEST_F(Bots, AMessageThatEndsItsAgentIsGivenUp) {
    configure_small_agent(home, R"(sys.exit(1) if "poison" in str(request) else )"
                                R"(update("agent_message_chunk", content={"type": "text", "text": "Well."}))");
    add("helper", "team", {"--provider", "small"});
    for (size_t failures = 1; failures <= 3; ++failures) {
        write("team", failures == 1 ? "poison" : "harmless");
        eventually("the failure", [&] { return parts("team", "failed: ").size() == failures; });
    }
    await_part("team", "is given up");
    write("team", "harmless");
    eventually("the other answers", [&] { return parts("team", said("Well.")).size() == 3; });
}

TEST_F(Bots, AHugeResultIsShortInTheRoomAndWholeInTheRecording) {
    configure_small_agent(
        home,
        R"(update("tool_call", toolCallId="1", title="dump", status="completed", rawOutput="x\0\n" * 400000 + "THE END"))");
    add("helper", "team", {"--provider", "small"});
    write("team", "go");
    const std::string text = await_part("team", "THE END")["part"]["text"].text();
    EXPECT_THAT(text, HasSubstr("left out"));
    EXPECT_LT(text.size(), 20'000U);
    eventually("the whole result", [&] { return ctl({"replay", "helper:team", "--json"}).out.size() > 1'200'000; });
}

TEST_F(Bots, WhatCannotRunSaysWhy) {
    EXPECT_TRUE(refused(ctl({"bot", "create", "two words"}), "cannot name a bot"));
    EXPECT_TRUE(refused(ctl({"bot", "create", "x", "--provider", "cursor"}), "\"acp\""));
    EXPECT_TRUE(refused(ctl({"bot", "create", "x", "--outside", "--model", "opus"}), "takes no model"));
    ctl({"bot", "create", "helper", "--dir", home.make_directory("gone")}).succeeded();
    EXPECT_TRUE(refused(ctl({"bot", "create", "helper"}), "there is a bot"));
    EXPECT_TRUE(refused(ctl({"bot", "delete", "helpr", "--yes"}), "did you mean helper"));
    home.run({"rmdir", "gone"}).succeeded();
    ctl({"join", "team", "helper"}).succeeded();
    EXPECT_THAT(await_part("team", "It cannot start")["body"].text(), HasSubstr("gone"));
    EXPECT_TRUE(refused(ctl({"bot", "interrupt", "team"}), "at work"));
    ctl({"--fleet", home.make_directory("../other"), "bot", "create", "stays"}).succeeded();
    const auto environments = [&] {
        return home.run({"find", home.runtime_directory(), "-name", "bot-*", "-printf", "%f "}).out;
    };
    EXPECT_THAT(environments(), HasSubstr("bot-helper"));
    ctl({"fleet", "remove", home.project(), "--yes"}).succeeded();
    EXPECT_THAT(column(json({"bot", "list"}), "name"), ElementsAre("stays"));
    eventually("its environment to go", [&] { return environments() == "bot-stays "; });
    EXPECT_TRUE(member("team").is_null());
}

struct BotView : WithBots<MonitorTest> {};

TEST_F(BotView, TheRoomShowsStepsAChecklistAndButtons) {
    model();
    home.write("notes", "one\ntwo\n3\n4\n5\n6\n7\n8\nthe ninth\n");
    const std::string notes = home.project() + "/notes";
    ctl({"join", "team"}).succeeded();
    open({"bubbles"}, 120, 50);
    press({"R"});
    see("Nothing has been said");
    press({"b"});
    type("helper");
    press({"C-s"});
    see("helper bot");
    const Record colour{{"question", "Which colour?"},
                        {"header", "Colour"},
                        {"multiSelect", false},
                        {"options", List{Record{{"label", "Red"}, {"description", "r"}},
                                         Record{{"label", "Blue"}, {"description", "b"}}}}};
    write("team", join({dialects[0].plan, call("Read", {{"file_path", notes}}),
                        call("Edit", {{"file_path", notes}, {"old_string", "two"}, {"new_string", "2"}}),
                        call("AskUserQuestion", {{"questions", List{colour}}}), "@gate slow"},
                       "\n"));
    see("helper wants to use Edit", testing::AllOf(HasSubstr("[x] Read"), HasSubstr("+ 2"), Not(HasSubstr("[ ] Read")),
                                                   Not(HasSubstr("the ninth"))));
    press({"C-o"});
    see("the ninth");
    see("[ Allow");
    click("[ Allow");
    see("Edit allowed by operator");
    see("[ Answer");
    press({"C-y"});
    see("Answer 1");
    type("Teal");
    press({"C-s"});
    model().await("=\"Teal\"");
    see("helper is working");
    press({"C-x"});
    see_no("helper is working");
}

}  // namespace
}  // namespace bubbles::test

// Headless bubbles, with the real claude, codex and gemini.
#include <csignal>

#include <fmt/core.h>

#include "common/json.hpp"
#include "common/text.hpp"
#include "headless_dialects.hpp"

namespace bubbles::test {
namespace {

struct Headless : EndToEnd {
    void spawn(const Dialect& dialect, const std::string& prompt, const Words& more = {}) {
        spawn_agent("api", prompt, Words{"--headless", "--provider", dialect.provider} + dialect.options + more);
    }

    void prompt(const std::string& text) const { ctl({"send-input", "api", text, "--submit"}).succeeded(); }

    void hold_a_conversation(const Dialect& dialect) {
        spawn(dialect, dialect.touch("first") + "\n@say Made the first.");
        const Value approval = await_approval();
        EXPECT_THAT(approval["input"]["command"].text(), HasSubstr("touch first"));
        const pid_t pid = await_state("api", "waiting")["pid"].integer();
        kill_supervisor();
        ctl({"approve", std::to_string(approval["id"].integer())}).succeeded();
        await_screen("api", "● Made the first.");
        EXPECT_TRUE(home.has("first"));
        EXPECT_EQ(await_state("api", "idle")["pid"].integer(), pid);

        answer_in_a_dive(dialect);

        ctl({"send", "api", "Status", "@reply all well"}).succeeded();
        EXPECT_EQ(await_mail("Re: Status")["body"].text(), "all well");
        const std::string session = await_state("api", "idle")["session_id"].text();
        ctl({"sleep", "api"}).succeeded();
        ctl({"send", "api", "Awake", "@reply back again", "--urgent"}).succeeded();
        await_mail("Re: Awake");
        EXPECT_THAT(model().await("back again").history, HasSubstr("Made the first."));
        EXPECT_EQ(await_state("api", "idle")["session_id"].text(), session);
        await_screen("api", "all well");

        eventually("the recording", [&] { return contains(ctl({"replay", "api"}).out, "back again"); });
        eventually("its tokens", [&] { return json({"history"}).list().back()["tokens"].integer() > 0; });
        EXPECT_THAT(ctl({"events"}).out, Not(HasSubstr("unknown")));
    }

    void answer_in_a_dive(const Dialect& dialect) {
        const Tmux dive(home, {"bubblesctl", "attach", "api"}, 100, 50);
        dive.await("Made the first.");
        dive.paste(dialect.touch("second"));
        dive.press({"Enter"});
        dive.await("Ctrl+Y allow");
        await_approval();
        dive.type("yes, but not there");
        dive.press({"C-n"});
        model().await("not there");
        EXPECT_THAT(json({"approvals"}).list(), IsEmpty());
        await_state("api", "idle");
        EXPECT_FALSE(home.has("second"));

        dive.paste(dialect.plan + "\n@gate slow");
        dive.press({"Enter"});
        model().await("@gate slow");
        if (!dialect.plan.empty()) {
            dive.await_with("[x] Read", HasSubstr("[ ] Write"));
        }
        dive.type("@say Second in line.\r@say Third in line.\r");
        dive.await("waits: @say Third");
        EXPECT_EQ(model().count("Second in line"), 0U);
        dive.press({"Escape"});
        EXPECT_THAT(model().await("@say Third in line").history, HasSubstr("Second in line."));
        dive.await("● Third in line.");
        EXPECT_TRUE(await_state("api", "idle")["detail"].is_null());
    }

    void be_stopped_by_a_budget(const Dialect& dialect) {
        spawn(dialect, "@usage 1000000 0 0 0\n@say Dear.", {"--budget", "0.01"});
        eventually("the budget to be spent", [&] { return contains(show("api")["detail"].text(), "budget"); });
        await_state("api", "idle");
        prompt("@say Never sent.");
        await_screen("api", "Bubbles");
        await_state("api", "idle");
        EXPECT_EQ(model().count("Never sent"), 0U);
    }
};

TEST_F(Headless, ClaudeHoldsAWholeConversation) {
    hold_a_conversation(dialects[0]);
}

TEST_F(Headless, CodexHoldsAWholeConversation) {
    hold_a_conversation(dialects[1]);
}

TEST_F(Headless, GeminiHoldsAWholeConversation) {
    home.write(home.config_file(), gemini_settings);
    hold_a_conversation(dialects[2]);
}

TEST_F(Headless, ItWorksInASandbox) {
    spawn(dialects[0], dialects[0].touch("inside"), {"--sandbox", "--permissions", "allow-all"});
    await_screen("api", "● ok");
    EXPECT_TRUE(home.has("inside"));
    prompt("@say Typed.");
    await_screen("api", "● Typed.");
}

TEST_F(Headless, APromptFromElsewhereLeavesAHalfTypedDraft) {
    spawn(dialects[0], "@say Ready.");
    const Tmux dive(home, {"bubblesctl", "attach", "api"});
    dive.await("● Ready.");
    dive.type("@say Half");
    dive.await("@say Half");
    prompt("@say From elsewhere.");
    dive.await("● From elsewhere.");
    EXPECT_EQ(model().count("Half"), 0U);
    dive.type(" and whole.\r");
    dive.await("● Half and whole.");
}

TEST_F(Headless, ABudgetStopsClaude) {
    be_stopped_by_a_budget(dialects[0]);
}

TEST_F(Headless, AQuestionIsAnsweredInPlaceAndAFailedTurnShows) {
    const Record colour{{"question", "Which colour?"},
                        {"header", "Colour"},
                        {"multiSelect", false},
                        {"options", List{Record{{"label", "Red"}, {"description", "r"}},
                                         Record{{"label", "Teal"}, {"description", "t"}}}}};
    spawn(dialects[0], call("AskUserQuestion", {{"questions", List{colour}}}));
    const Tmux dive(home, {"bubblesctl", "attach", "api"});
    dive.await("a choice's number");
    dive.press({"2", "C-y"});
    EXPECT_THAT(model().await("=\"Teal\"").result, HasSubstr("Which colour?"));
    await_state("api", "idle");
    prompt("@error 400");
    eventually("the failure", [&] { return contains(show("api")["detail"].text(), "scripted error 400"); });
}

TEST_F(Headless, AnAgentFromTheSettingsMaySayAnythingAndItsHugeResultIsKeptWhole) {
    configure_small_agent(
        home,
        R"(print("not json"); print("{}"); update("telepathy"); update("telepathy"); )"
        R"(update("plan", entries=[{"content": "Think", "status": "in_progress"}]); )"
        R"(update("tool_call", toolCallId="1", title="dump", status="completed", rawOutput="x\n" * 400000 + "THE END"); )"
        R"([update("agent_message_chunk", content={"type": "text", "text": t}) for t in ("Hello \x1b[2J", "there")])");
    // As JSON, this prompt would be too long for an argument.
    const std::string task = "private " + std::string(70'000, '"');
    ctl({"spawn", "api", "--provider", "small", "--headless", "--prompt", task}).succeeded();
    EXPECT_THAT(await_screen("api", "Hello \\x1b[2Jthere"), HasSubstr("[>] Think"));
    const int64_t pid = await_state("api", "idle")["pid"].integer();
    EXPECT_THAT(home.read(fmt::format("/proc/{}/cmdline", pid)),
                testing::AllOf(HasSubstr("bubble-headless"), Not(HasSubstr("private"))));
    const std::string events = ctl({"events"}).out;
    EXPECT_THAT(events, HasSubstr("not JSON"));
    EXPECT_EQ(events.find("telepathy"), events.rfind("telepathy"));
    eventually("the whole result", [&] { return ctl({"replay", "api", "--json"}).out.size() > 1'200'000; });

    ctl({"sleep", "api"}).succeeded();
    ctl({"wake", "api"}).succeeded();
    EXPECT_THAT(await_state("api", "idle")["detail"].text(), HasSubstr("started fresh"));
}

TEST_F(Headless, WhatCannotRunSaysWhy) {
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--headless", "--", "cat"}), "headless"));
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--headless", "--provider", "cursor"}), "\"acp\""));
    ctl({"daemon", "stop"}).succeeded();
    configure_small_agent(home, R"(sys.exit("the key has expired"))");
    ctl({"spawn", "api", "--provider", "small", "--headless", "--prompt", "go"}).succeeded();
    await_screen("api", "the key has expired");
}

}  // namespace
}  // namespace bubbles::test

// Real codex is the equal of claude: tools, state, waking, approvals, resuming and cost.
#include <csignal>

#include "common/figures.hpp"
#include "common/process_family.hpp"
#include "providers_fixture.hpp"

namespace bubbles::test {
namespace {

struct Codex : WithProviders {};

TEST_F(Codex, AndClaudeMailEachOtherWithNoKeystrokeAndADraftIsKept) {
    spawn_idle_agent("gpt", {"--model", "gpt-5.5"});
    spawn_idle_agent("sonnet");
    EXPECT_EQ(show("gpt")["provider"].text(), "codex");
    ctl({"introduce", "gpt", "sonnet"}).succeeded();
    ctl({"send-input", "gpt", "half a thought"}).succeeded();
    await_screen("gpt", "half a thought");

    const auto ask = [&](const std::string& from, const std::string& to) {
        const Record letter{{"to", to}, {"subject", "Hello"}, {"body", "@reply greetings from " + to}};
        ctl({"send", from, "Ask", call_bubbles("send", letter)}).succeeded();
        return model().await(": Re: Hello\ngreetings from " + to);
    };
    const ModelRequest heard = ask("gpt", "sonnet");
    EXPECT_EQ(heard.session, show("gpt")["session_id"].text());
    EXPECT_EQ(heard.model, "gpt-5.5");
    EXPECT_THAT(heard.system, HasSubstr("Address 0 is the human operator"));
    EXPECT_THAT(heard.tools, Contains("mcp__bubbles__send"));
    EXPECT_EQ(ask("sonnet", "gpt").session, show("sonnet")["session_id"].text());

    // Codex would cut a result of this length, had it not been told otherwise.
    const std::string half(150'000, 'x');
    ctl({"send", "gpt", "Long", "-"}, half + "\n@reply the middle came\n" + half).succeeded();
    await_mail("Re: Long");

    await_state("gpt", "idle");
    EXPECT_EQ(model().count("half a thought"), 0U);
    ctl({"send-input", "gpt", ", finished", "--submit"}).succeeded();
    EXPECT_THAT(model().await("half a thought").news, Contains("half a thought, finished"));
}

TEST_F(Codex, MailThatComesAheadOfItsFirstPromptIsReadToo) {
    spawn_agent("api", "@say begun", codex());
    expect_an_answer("api", "Early");

    await_screen("api", "@say begun");
    const pid_t mediator = pid_of("api");
    EXPECT_THAT(command_line_of(mediator), testing::AllOf(HasSubstr("bubble-codex"), Not(HasSubstr("begun"))));
    for (const pid_t pid : descendants_of(mediator)) EXPECT_THAT(command_line_of(pid), Not(HasSubstr("begun")));
}

TEST_F(Codex, ApprovalsAreAnsweredInTheQueueOrOnScreenAndMailAnswersNone) {
    spawn_agent("api", escalate("touch allowed") + add_file("refused") + escalate("touch on-screen") + "@say all-done",
                codex());
    const Value command = await_approval();
    EXPECT_EQ(command["kind"].text(), "permission");
    EXPECT_THAT(command["input"]["command"].text(), HasSubstr("touch allowed"));
    await_state("api", "waiting");
    EXPECT_TRUE(refused(ctl({"send-input", "api", "y"}), "answer it first"));
    ctl({"send", "api", "Meanwhile", "@reply read it", "--urgent"}).succeeded();
    kill_supervisor();
    EXPECT_EQ(id_of(await_approval()), id_of(command));
    EXPECT_FALSE(home.has("allowed"));
    ctl({"approve", id_of(command)}).succeeded();

    const Value patch = await_approval();
    EXPECT_TRUE(home.has("allowed"));
    EXPECT_EQ(patch["input"]["patch"].text(), "*** Add File: " + home.project() + "/refused\n+hello\n");
    ctl({"deny", id_of(patch), "Not that file"}).succeeded();
    model().await("The operator refused that: Not that file");
    EXPECT_FALSE(home.has("refused"));

    await_approval();
    await_screen("api", "$ touch on-screen");
    ctl({"send-input", "api", "y", "--force"}).succeeded();
    await_mail("Re: Meanwhile");
    EXPECT_TRUE(home.has("on-screen"));
    await_no_approval();
    await_state("api", "idle");
}

TEST_F(Codex, ItsStateIsTrueAtATrustDialogAfterEscAndAfterAFailure) {
    const std::string strange = home.make_directory(home.path() + "/strange");
    home.run({"git", "init", "--quiet", strange}).succeeded();
    spawn_agent("api", "@gate never", codex({"--dir", strange}));
    await_screen("api", "Trust this folder?");
    EXPECT_NE(show("api")["state"].text(), "idle");
    await_state("api", "waiting");
    ctl({"send-input", "api", "\r", "--force"}).succeeded();
    model().await("@gate never");
    await_state("api", "working");

    ctl({"send-input", "api", "\x1b"}).succeeded();
    await_state("api", "idle");
    expect_an_answer("api", "After the Esc");
    await_state("api", "idle");

    EXPECT_EQ(ctl({"send-input", "api", "@error 400", "--submit"}).line(), "submitted");
    EXPECT_EQ(await_key("api", "attention", "its turn failed")["state"].text(), "idle");

    for (const pid_t pid : family_below(pid_of("api"))) {
        if (contains(command_line_of(pid), "app-server")) kill(pid, SIGKILL);
    }
    await_state("api", "failed");
    EXPECT_THAT(ctl({"capture", "api"}).out, HasSubstr("Codex's app server has ended"));
}

TEST_F(Codex, IsPagedOutResumesFollowsANewConversationAndSaysWhenOneIsLost) {
    spawn_agent("api", "remember quince\n" + call("exec", {{"input", "text('from a script')"}}) + add_file("made"),
                codex({"--permissions", "accept-edits"}));
    model().await("made");
    const std::string first = await_state("api", "idle")["session_id"].text();
    set("sleep_after", "1s");
    await_state("api", "asleep");
    set("sleep_after", "off");
    EXPECT_TRUE(home.has("made"));

    ctl({"edit", "api", "--permissions", "dont-ask", "--model", "gpt-5.5"}).succeeded();
    ctl({"send", "api", "Again", add_file("forbidden") + "@reply here"}).succeeded();
    await_mail("Re: Again");
    const ModelRequest resumed = model().await(": Again");
    EXPECT_THAT(resumed.history, HasSubstr("quince"));
    EXPECT_EQ(resumed.session, first);
    EXPECT_EQ(resumed.model, "gpt-5.5");
    EXPECT_FALSE(home.has("forbidden"));

    await_state("api", "idle");
    ctl({"send-input", "api", "/resume", "--submit"}).succeeded();
    await_screen("api", "Resume a previous session");
    ctl({"send-input", "api", "\x1b", "--force"}).succeeded();
    await_screen("api", "Ask Codex to do anything");
    ctl({"send-input", "api", "/clear", "--submit"}).succeeded();
    await_key("api", "state", "idle");
    eventually("a new conversation", [&] { return show("api")["session_id"].text() != first; });
    expect_an_answer("api", "In the new one");
    EXPECT_EQ(model().await("In the new one").session, show("api")["session_id"].text());

    ctl({"sleep", "api"}).succeeded();
    home.run({"rm", "-r", home.path() + "/.codex/sessions"}).succeeded();
    expect_an_answer("api", "Afresh");
    EXPECT_THAT(show("api")["detail"].text(), HasSubstr("started fresh"));
    EXPECT_EQ(show("api")["previous_session_ids"].list().size(), 2U);
}

TEST_F(Codex, IsMeteredStoppedByItsBudgetAndGoesOnAfterAQuota) {
    // At $5, $30 and $0.50 a million: one dollar.
    const std::string a_dollar = "@usage 100000 15000 100000 0\n";
    spawn_agent("api",
                a_dollar + add_file("first") + a_dollar + add_file("second") + "@quota 42 10\n" + add_file("third"),
                {"--model", "gpt-5.5", "--permissions", "accept-edits", "--budget", "1.5"});
    await_mail("Budget spent: 0.1");
    await_screen("api", "Conversation interrupted");
    const Value held = await_state("api", "idle");
    EXPECT_DOUBLE_EQ(held["cost_usd"].number(), 2);
    EXPECT_EQ(held["context_tokens"].integer(), 215'000);
    EXPECT_GT(held["context_limit"].integer(), 215'000);
    EXPECT_EQ(json({"usage", "--summary"})["cache_read_tokens"].integer(), 200'000);
    EXPECT_EQ(model().requests().size(), 2U);

    ctl({"budget", "api", "50"}).succeeded();
    model().await("Your budget was raised");
    await_state("api", "idle");
    ctl({"send-input", "api", "@error 429 7200", "--submit"}).succeeded();
    Value schedules;
    eventually("a continuation", [&] { return !(schedules = json({"schedule", "list"})).list().empty(); });
    EXPECT_GT(parse_time(schedules.list().front()["next_at"].text()),
              std::chrono::system_clock::now() + std::chrono::minutes(110));
    const Value summary = json({"usage", "--summary"});
    EXPECT_EQ(summary["codex_five_hour_percent"].number(), 100);
    EXPECT_TRUE(summary["five_hour_percent"].is_null());
}

TEST_F(Codex, ItsOwnSubagentsTokensAreCounted) {
    const Record errand{{"task_name", "errand"}, {"message", "Look around"}, {"fork_turns", "none"}};
    spawn_agent("api", call("collaboration__spawn_agent", errand) + "@say sent", codex());
    // Two responses of its own and at least one of the subagent's, of 142 tokens each.
    eventually("three responses", [&] { return show("api")["unpriced_tokens"].integer() >= int64_t{3} * 142; });
    EXPECT_EQ(json({"usage", "--summary"})["turns"].integer(), 1);
}

TEST_F(Codex, ABudgetHoldsAModelThatHasNoPrice) {
    spawn_agent("api", "@usage 100000 0 0 0\n@say done", codex({"--model", "gpt-unheard-of", "--budget", "0.5"}));
    await_mail("Budget spent: 0.1");
    EXPECT_THAT(await_mail("Unpriced use under a budget: 0.1")["body"].text(), HasSubstr("bubblesctl prices"));
    EXPECT_THAT(show("api")["over_budget"].text(), HasSubstr("is spent"));
}

TEST_F(Codex, InPlanModeAsksAQuestionAndImplementsItsApprovedPlan) {
    const List options{Record{{"label", "Postgres"}, {"description", "Big"}},
                       Record{{"label", "SQLite"}, {"description", "Small"}}};
    const Record question{{"id", "db"}, {"header", "Database"}, {"question", "Which database?"}, {"options", options}};
    spawn_agent("api", call("request_user_input", {{"questions", List{question}}}) + propose("Add the column."),
                codex({"--permissions", "plan"}));
    const Value asked = await_approval();
    EXPECT_EQ(asked["kind"].text(), "question");
    ctl({"answer", id_of(asked), "Whatever the shop has"}).succeeded();
    model().await("Whatever the shop has");

    const Value plan = await_approval();
    EXPECT_EQ(plan["input"]["plan"].text(), "Add the column.\n");
    ctl({"approve", id_of(plan)}).succeeded();
    const std::string told = model().await("approved the plan").system;
    EXPECT_THAT(told.substr(told.rfind("<collaboration_mode>#")), HasSubstr("now in Default mode"));
    await_state("api", "idle");
}

}  // namespace
}  // namespace bubbles::test

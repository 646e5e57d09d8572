// Mail reaches real claude with no keystroke, and none is lost.
#include <algorithm>
#include <csignal>
#include <random>

#include "common/error.hpp"
#include "common/installation.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

struct Waking : EndToEnd {
    void use_settings(const std::string& settings) const {
        home.write(home.path() + "/.claude/settings.json", settings);
    }

    void expect_an_answer(const std::string& address, const std::string& subject) const {
        const std::string id = ctl({"send", address, subject, "@reply got it"}).line();
        EXPECT_EQ(await_mail("Re: " + subject)["reply_to"].integer(), std::stoll(id));
    }

    // The numbers in each "<n=NUMBER>" that the model was given, in order.
    std::vector<int> numbers_read() {
        std::vector<int> numbers;
        for (const ModelRequest& request : model().requests()) {
            for (size_t at = 0; (at = request.result.find("<n=", at)) != std::string::npos; ++at) {
                numbers.push_back(std::stoi(request.result.substr(at + 3, 10)));
            }
        }
        return numbers;
    }

    void await_queued_notice() const {
        const Words queued{"grep", "-rq", "enqueue.*📬", home.path() + "/.claude/projects"};
        eventually("claude's transcript to show the notice in its queue", [&] { return home.run(queued).status == 0; });
    }

    void await_all_read(const std::string& address) const {
        eventually("all mail to be read", [&] { return show(address)["unread"].integer() == 0; });
        await_state(address, "idle");
    }
};

TEST_F(Waking, TwoAgentsTalkWhileTheSupervisorIsKilledAndNeitherNotices) {
    spawn_idle_agent("api");
    spawn_idle_agent("docs");
    ctl({"introduce", "api", "docs"}).succeeded();
    const Value before = json({"list"});

    const Record question{{"to", "api"}, {"subject", "Which version?"}, {"body", "@gate thinking\n@reply It is v2."}};
    ctl({"send-input", "docs", call_bubbles("send", question), "--submit"}).succeeded();
    EXPECT_EQ(model().await("Which version?\n@gate thinking").session, show("api")["session_id"].text());
    // This supervisor never gets to take the answer.
    const pid_t supervisor = supervisor_pid();
    kill(supervisor, SIGSTOP);
    model().open("thinking");
    kill(supervisor, SIGKILL);

    EXPECT_EQ(model().await("Re: Which version?").session, show("docs")["session_id"].text());
    await_all_read("docs");
    await_all_read("api");
    EXPECT_THAT(column(json({"search", "version", "--mail"}), "status"), ElementsAre("replied", "read"));
    for (const char* key : {"pid", "host_pid", "session_id"})
        EXPECT_EQ(column(json({"list"}), key), column(before, key));
    for (const char* agent : {"api", "docs"}) {
        const Tmux terminal(home, {"bubblesctl", "attach", agent});
        EXPECT_THAT(terminal.await("bubbles"), Not(HasSubstr("rror")));
    }
}

TEST_F(Waking, ABusyAgentGetsMailAtItsNextStep) {
    spawn_agent("api", "@gate busy\n" + call_bubbles("contacts") + "@gate end\n@say finished");
    model().await("@gate busy");
    await_state("api", "working");
    ctl({"send", "api", "While you work", "the schema changed"}).succeeded();
    await_queued_notice();
    model().open("busy");

    model().await("the schema changed");
    EXPECT_EQ(show("api")["state"].text(), "working");
    model().open("end");
    await_all_read("api");
}

TEST_F(Waking, ADraftIsNeitherSentNorChanged) {
    spawn_idle_agent("api");
    const Tmux terminal(home, {"bubblesctl", "attach", "api"});
    terminal.await("Claude Code");
    terminal.type("Please rename the");
    terminal.await("Please rename the");

    ctl({"send", "api", "Now", "@reply got it", "--urgent"}).succeeded();
    await_mail("Re: Now");
    await_state("api", "idle");
    EXPECT_EQ(model().count("Please rename"), 0U);

    terminal.type(" orders table");
    terminal.await("orders table");
    terminal.press({"Enter"});
    EXPECT_THAT(model().await("Please rename").news, Contains("Please rename the orders table"));
}

TEST_F(Waking, MailAnswersNoDialogAndFollowsThePersonsAnswer) {
    spawn_agent("api", call("Bash", {{"command", "touch approved"}}));
    await_state("api", "waiting");
    ctl({"send", "api", "yes", "1\ny\nthe waiting mail", "--urgent"}).succeeded();
    // A second agent's whole exchange gives the notice ample time to do harm.
    expect_an_answer(spawn_idle_agent("docs"), "Meanwhile");

    EXPECT_FALSE(home.has("approved"));
    EXPECT_EQ(show("api")["state"].text(), "waiting");
    EXPECT_EQ(model().count("the waiting mail"), 0U);
    ctl({"approve", std::to_string(await_approval()["id"].integer())}).succeeded();
    model().await("the waiting mail");
    EXPECT_TRUE(home.has("approved"));
}

TEST_F(Waking, ABurstOfTwoHundredIsReadInAHandfulOfTurns) {
    spawn_idle_agent("api");
    const std::string send = shell_quoted(bus_call(fleet_path(), "Mail", "Send"));
    const std::string burst =
        "for i in $(seq 200); do " + send + R"sh( 'sssa{sv}' api same "<n=$((i % 50))>" 0 & done; wait)sh";
    home.run({"sh", "-c", burst}).succeeded();

    await_all_read("api");
    eventually("the last page", [&] { return numbers_read().size() >= 200; });
    EXPECT_EQ(numbers_read().size(), 200U);
    EXPECT_LE(std::ranges::count_if(model().requests(), &ModelRequest::has_notice), 20);
}

TEST_F(Waking, AThousandMessagesArriveInOrderThroughKillsOfTheSupervisor) {
    constexpr int total = 1000;
    spawn_idle_agent("api");
    std::mt19937 random(2);
    for (int number = 0; number < total; ++number) {
        if (random() % 200 == 0) kill_supervisor();
        ctl({"send", "api", "count", fmt::format("<n={}>", number)}).succeeded();
    }
    await_all_read("api");

    eventually("the last page", [&] { return std::ranges::count(numbers_read(), total - 1) > 0; });
    // A page whose receipt was lost may be given again, but no number may come before its turn.
    int next = 0;
    for (const int number : numbers_read()) {
        ASSERT_LE(number, next);
        next = std::max(next, number + 1);
    }
    EXPECT_EQ(next, total);
}

TEST_F(Waking, MailThatTheAgentDoesNotFetchStaysDelivered) {
    model().ignore_mail();
    spawn_idle_agent("api");
    ctl({"send", "api", "Unheeded"}).succeeded();
    eventually("a notice", [&] { return std::ranges::any_of(model().requests(), &ModelRequest::has_notice); });
    await_screen("api", "ok");
    EXPECT_EQ(await_state("api", "idle")["unread"].integer(), 1);
    EXPECT_THAT(column(json({"sent"}), "status"), ElementsAre("delivered"));
}

TEST_F(Waking, AReminderIsOwedAcrossAKillOfTheSupervisor) {
    model().ignore_mail();
    spawn_agent("api", "@gate busy\n" + call_bubbles("contacts") + "@gate end\n@say finished");
    model().await("@gate busy");
    await_state("api", "working");
    ctl({"send", "api", "Unheeded"}).succeeded();
    await_queued_notice();
    model().open("busy");
    model().await("📬");

    kill_supervisor();
    model().open("end");
    model().await("Still unread: 📬");
}

TEST_F(Waking, MailThatIsConfirmedAsItsAgentEndsStartsItAgain) {
    // In place of the agent, which is frozen until then, a process of its own confirms the notice at the stop.
    const std::string late =
        fmt::format("(trap '' HUP; sleep 1000 & trap : TERM; touch ready; wait; {} hook <late) >/dev/null 2>&1 &",
                    shell_quoted({service_program("bubble-bridge")}));
    const Record hook{{"hooks", List{Record{{"type", "command"}, {"command", "[ -e ready ] && exit; " + late}}}}};
    use_settings(to_json(Record{{"hooks", Record{{"SessionStart", List{hook}}}}}));
    spawn_idle_agent("api");
    eventually("that process", [&] { return home.has("ready"); });
    kill(pid_of("api"), SIGSTOP);
    const std::string id = ctl({"send", "api", "Just in time", "@reply got it"}).line();
    home.write("late", to_json(Record{{"hook_event_name", "UserPromptSubmit"},
                                      {"prompt", "📬 Bubbles mail up to #" + id + ":"}}));
    ctl({"sleep", "api"}).succeeded();
    await_mail("Re: Just in time");
}

TEST_F(Waking, TheRewakeHookServesWhereTheUserRefusesTheInboxSocket) {
    use_settings(R"({"crossSessionInbound": "refuse"})");
    spawn_idle_agent("api");
    expect_an_answer("api", "First");
    await_state("api", "idle");
    expect_an_answer("api", "Second");
}

TEST_F(Waking, MailAndStateWorkWhereTheUserDisablesAllHooks) {
    use_settings(R"({"disableAllHooks": true})");
    spawn_idle_agent("api");
    expect_an_answer("api", "First");
    await_state("api", "idle");
    expect_an_answer("api", "Second");
}

TEST_F(Waking, MailWakesASleeperIntoItsConversationButNotAStoppedAgent) {
    spawn_agent("api", "Remember the word walnut.");
    await_screen("api", "ok");
    await_state("api", "idle");
    ctl({"sleep", "api"}).succeeded();
    EXPECT_TRUE(show("api")["pid"].is_null());
    expect_an_answer("api", "Wake up");
    EXPECT_THAT(model().await("@reply got it").history, HasSubstr("walnut"));

    ctl({"stop", "api", "--yes"}).succeeded();
    ctl({"send", "api", "Later", "@reply here now", "--urgent"}).succeeded();
    ctl({"daemon", "restart"}).succeeded();
    EXPECT_EQ(show("api")["state"].text(), "stopped");
    ctl({"start", "api"}).succeeded();
    EXPECT_EQ(await_mail("Re: Later")["body"].text(), "here now");
}

}  // namespace
}  // namespace bubbles::test

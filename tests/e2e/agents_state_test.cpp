// The state of real claude is true, and an agent that ended comes back with its conversation or says that it did not.
#include <csignal>

#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

struct State : EndToEnd {
    Value spawn_with_a_conversation(const std::string& persona) {
        spawn_agent(persona, "Remember the word walnut.\n@say noted-it");
        await_screen(persona, "● noted-it");
        Value agent = await_state(persona, "idle");
        // Claude writes its transcript a moment after the turn.
        const Words find{"grep", "-rq", R"("text":"noted-it")", home.path() + "/.claude/projects"};
        eventually("the transcript", [&] { return home.run(find).status == 0; });
        return agent;
    }

    // Which of the two it is depends on whether this version of claude reports that dialog.
    void expect_never_idle(const std::string& address) const {
        await_state(address, "waiting,running");
        EXPECT_THAT(ctl({"--json", "events"}).line(), Not(HasSubstr("idle")));
    }
};

TEST_F(State, FollowsATurn) {
    spawn_idle_agent("api");
    ctl({"send-input", "api", "@gate answer", "--submit"}).succeeded();
    await_state("api", "working");
    kill_supervisor();
    EXPECT_EQ(show("api")["state"].text(), "working");
    model().open("answer");
    await_state("api", "idle");
}

TEST_F(State, TheFolderTrustDialogIsNeverIdle) {
    model();
    ctl({"spawn", "stranger", "--dir", home.make_directory(home.path() + "/untrusted")}).succeeded();
    await_screen("stranger", "trust this folder");
    ctl({"send", "stranger", "yes", "--urgent"}).succeeded();
    expect_never_idle("stranger");
    eventually("approvals to point at it", [&] { return contains(ctl({"approvals"}).err, "bubblesctl attach 0.1"); });
    const Words list_by_state = bus_call(fleet_path(), "Fleet", "List") + Words{"a{sv}", "1", "state", "s"};
    EXPECT_THAT(home.run(list_by_state + Words{"waiting"}).line(), HasSubstr("stranger"));
    EXPECT_THAT(home.run(list_by_state + Words{"stopped"}).line(), Not(HasSubstr("stranger")));
    EXPECT_THAT(home.run(list_by_state + Words{"wating"}).err, HasSubstr("is not a state"));
    EXPECT_THAT(model().requests(), IsEmpty());
}

TEST_F(State, TheDialogAboutAnApiKeyIsNeverIdle) {
    model();
    home.environment.unset("ANTHROPIC_AUTH_TOKEN");
    home.environment.set("ANTHROPIC_API_KEY", "made-up-key");
    ctl({"spawn", "newcomer"}).succeeded();
    await_screen("newcomer", "use this API key");
    expect_never_idle("newcomer");
}

TEST_F(State, IsIdleAfterEscapeInTheMiddleOfATurn) {
    spawn_agent("api", "@say under-way\n@gate never");
    const Tmux terminal(home, {"bubblesctl", "attach", "api"});
    terminal.await("● under-way");
    await_state("api", "working");
    terminal.press({"Escape"});
    await_state("api", "idle");

    ctl({"send", "api", "Still there?", "@reply yes"}).succeeded();
    EXPECT_EQ(await_mail("Re: Still there?")["body"].text(), "yes");
}

TEST_F(State, DoesNotStayWorkingAfterARateLimit) {
    spawn_agent("api", "@error 429");
    await_screen("api", "scripted error 429");
    Value api;
    eventually("the turn to end", [&] {
        api = show("api");
        return api["state"].text() == "idle" || api["state"].text() == "waiting";
    });
    eventually("the cause", [&] { return !show("api")["detail"].is_null(); });

    ctl({"send", "api", "Try again", "@reply better now"}).succeeded();
    await_mail("Re: Try again");
    EXPECT_TRUE(await_state("api", "idle")["detail"].is_null());
}

TEST_F(State, ACrashedAgentIsFailedAndMailResumesItsConversation) {
    const Value before = spawn_with_a_conversation("api");
    kill(pid_of("api"), SIGKILL);
    EXPECT_FALSE(await_state("api", "failed")["attention"].is_null());
    EXPECT_THAT(ctl({"capture", "api"}).line(), HasSubstr("noted-it"));

    ctl({"send", "api", "Back?", "after the crash"}).succeeded();
    EXPECT_THAT(model().await("after the crash").history, HasSubstr("walnut"));
    EXPECT_EQ(show("api")["session_id"].text(), before["session_id"].text());
    EXPECT_EQ(model().count("walnut"), 1U) << "the first prompt is not given again";
}

TEST_F(State, ADiveResumesACrashedAgent) {
    spawn_with_a_conversation("api");
    const pid_t crashed = pid_of("api");
    kill(crashed, SIGKILL);
    await_state("api", "failed");

    const Tmux terminal(home, {"bubblesctl", "attach", "api"});
    EXPECT_NE(await_state("api", "idle")["pid"].integer(), crashed);
    terminal.await("walnut");
}

TEST_F(State, AnAgentWhoseTranscriptIsGoneStartsFreshAndSaysSo) {
    const std::string old_session = spawn_with_a_conversation("api")["session_id"].text();
    ctl({"sleep", "api"}).succeeded();
    home.run({"rm", "-r", home.path() + "/.claude/projects"}).succeeded();
    ctl({"wake", "api"}).succeeded();

    const Value fresh = await_state("api", "idle");
    EXPECT_THAT(fresh["detail"].text(), HasSubstr("fresh"));
    EXPECT_NE(fresh["session_id"].text(), old_session);
    EXPECT_THAT(fresh["previous_session_ids"].texts(), ElementsAre(old_session));
    EXPECT_THAT(column(json({"events"}), "kind"), Contains("bubble.fresh"));
}

TEST_F(State, AnAgentThatNeverHadATurnWakesWithoutAFalseAlarm) {
    spawn_idle_agent("api");
    ctl({"sleep", "api"}).succeeded();
    ctl({"wake", "api"}).succeeded();
    await_state("api", "idle");
    EXPECT_THAT(column(json({"events"}), "kind"), Not(Contains("bubble.fresh")));
}

TEST_F(State, TheConversationAfterAClearIsTheOneResumed) {
    const std::string first = spawn_with_a_conversation("api")["session_id"].text();
    ctl({"send-input", "api", "/clear", "--submit"}).succeeded();
    eventually("a new session", [&] { return show("api")["session_id"].text() != first; });
    ctl({"send", "api", "Word", "Now it is hazel.\n@reply noted"}).succeeded();
    await_mail("Re: Word");
    await_state("api", "idle");
    ctl({"sleep", "api"}).succeeded();

    ctl({"send", "api", "Quiz", "Which word?"}).succeeded();
    const std::string history = model().await("Which word?").history;
    EXPECT_THAT(history, HasSubstr("hazel"));
    EXPECT_THAT(history, Not(HasSubstr("walnut")));
}

TEST_F(State, AFleetThatWasStoppedWithTheDaemonResumesOnStart) {
    spawn_with_a_conversation("api");
    ctl({"daemon", "stop", "--yes"}).succeeded();
    ctl({"start"}).succeeded();
    await_state("api", "idle");
    EXPECT_THAT(await_screen("api", "noted-it"), HasSubstr("walnut"));
}

}  // namespace
}  // namespace bubbles::test

// What waits for a bubble, or for the operator, while that bubble has no process.
#include <csignal>

#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

struct Rest : EndToEnd {};

TEST_F(Rest, MailThatAnAgentNeverHeardOfWakesItFromASleep) {
    spawn_agent("api", "@say under-way\n@gate never");
    await_screen("api", "● under-way");
    ctl({"send", "api", "Late", "@reply got it"}).succeeded();
    ctl({"sleep", "api"}).succeeded();
    model().open("never");
    EXPECT_EQ(await_mail("Re: Late")["body"].text(), "got it");
}

TEST_F(Rest, MailToAFailedAgentOfAStoppedFleetResumesItWithTheFleet) {
    spawn_idle_agent("api");
    kill(pid_of("api"), SIGKILL);
    await_state("api", "failed");
    ctl({"stop", "--yes"}).succeeded();
    ctl({"send", "api", "Meanwhile", "@reply back"}).succeeded();
    EXPECT_EQ(show("api")["state"].text(), "failed");

    const Tmux monitor(home, {"bubbles"});
    EXPECT_EQ(await_mail("Re: Meanwhile")["body"].text(), "back");
}

TEST_F(Rest, ANotifyOutlastsASleep) {
    Puppet api(home, "api");
    api.ctl({"notify", "look at this"}).succeeded();
    ctl({"sleep", "api"}).succeeded();
    ctl({"wake", "api"}).succeeded();
    EXPECT_EQ(show("api")["attention"].text(), "look at this");
}

TEST_F(Rest, AParentCannotRunAFailedCommandAgainBySleepAndMail) {
    Puppet parent(home, "parent");
    spawn_command("deploy", {"false"}, {"--parent", "parent"});
    await_state("deploy", "failed");
    EXPECT_TRUE(refused(parent.ctl({"sleep", "deploy"}), "only the operator"));
}

TEST_F(Rest, AHostThatHangsDoesNotKeepItsBubbleFromStopping) {
    const Value running = await_state(spawn_command("api"), "running");
    kill(static_cast<pid_t>(running["host_pid"].integer()), SIGSTOP);
    ctl({"stop", "api"}).succeeded();
    EXPECT_EQ(show("api")["state"].text(), "stopped");
}

TEST_F(Rest, BubblesThatSystemctlStoppedReturnWithTheirFleet) {
    if (!under_systemd()) GTEST_SKIP() << "this is about systemd";
    spawn_command("api");
    await_state("api", "running");
    home.run({"systemctl", "--user", "stop", "bubbles.slice"}).succeeded();
    await_state("api", "stopped");
    ctl({"start"}).succeeded();
    await_state("api", "running");
}

}  // namespace
}  // namespace bubbles::test

// Memory, money and time, as the monitor shows and sets them.
#include <csignal>

#include "monitor_fixture.hpp"
#include "support/proxy.hpp"

namespace bubbles::test {
namespace {

struct Limits : MonitorTest {
    void fill(const Words& fields) const {
        for (const std::string& field : fields) {
            if (!field.empty()) type(field);
            press({"Tab"});
        }
        press({"C-s"});
    }
};

TEST_F(Limits, UsageShowsWhatWasSpentAndABudgetSetThereHoldsTheBubble) {
    model();
    home.environment.unset("ANTHROPIC_AUTH_TOKEN");
    home.environment.set("CLAUDE_CODE_OAUTH_TOKEN", "made-up-token");
    spawn_agent("api", "@quota 42 13\n@usage 200000 0 0 0\n@say done", {"--model", "opus"});
    open({"bubbles"}, 140);
    see("$1.00 · 5h 42% · week 13%");
    press({"u"});
    see("today $1.00");
    see("200k", testing::ContainsRegex("0.1 api +\\$1.00 +200k"));
    press({"Down", "b"});
    see("Limits of 0.1 api");
    type("plenty");
    press({"C-s"});
    see("such as 5 or 12.50");
    press({"C-u"});
    fill({"0.50"});
    see("$1.00 of $0.50");
    EXPECT_EQ(show("api")["budget_usd"].number(), 0.5);

    press({"Right"});
    see("Usage by day");
    press({"Right"});
    see("claude-opus");
    escape_from("Usage by model");
    see("api △");
    see("1 flagged");
}

TEST_F(Limits, LoadShowsWhoIsAwakeAndCapsOne) {
    spawn_echo("api");
    open();
    press({"T"});
    see(under_systemd() ? "all fleets" : "not measured");
    press({"End", "b"});
    see("Limits of 0.1 api");
    fill({"", "512M"});
    see("Set the limits");
    if (under_systemd()) see("MB of 512 MB");
    press({"z"});
    await_state("api", "asleep");
    see("api is asleep");
}

TEST_F(Limits, SchedulesAndMutesAreMadeAndCancelled) {
    spawn_echo("api");
    open();
    press({"L"});
    see("Nothing is scheduled");
    press({"n"});
    see("New schedule");
    fill({"api", " ", "2h", "Check CI"});
    see("every 2h");
    press({"m"});
    see("New mute");
    fill({"api", "", "^build"});
    see("subject \"^build\"");
    EXPECT_THAT(column(json({"schedule", "list"}), "subject"), ElementsAre("Check CI"));
    EXPECT_THAT(column(json({"mute", "list"}), "subject"), ElementsAre("^build"));

    for (const char* gone : {"Check CI", "^build"}) {
        press({"d"});
        see("y yes");
        press({"y"});
        see_no(gone);
    }
    EXPECT_THAT(json({"schedule", "list"}).list(), IsEmpty());
    EXPECT_THAT(json({"mute", "list"}).list(), IsEmpty());
}

TEST_F(Limits, AWebhookIsMadeShownWithItsUrlAndRemoved) {
    home.write(home.config_file(), R"({"gateway": {"port": 0}})");
    spawn_echo("api");
    open();
    press({"L", "w"});
    see("New webhook");
    fill({"api", "", "ci"});
    see("/hooks/");
    const std::string url = json({"webhook", "list"}).list().at(0)["url"].text();
    see(url);
    home.run({"curl", "--silent", "--fail", "--noproxy", "*", url, "-d", "passed"}).succeeded();
    see("ci; 1 so far");
    press({"d"});
    see("Remove this webhook?");
    press({"y"});
    see("there is no webhook");
    EXPECT_THAT(json({"webhook", "list"}).list(), IsEmpty());
}

TEST_F(Limits, KeysWorkWhileABubbleIsSlowToStopAndClosingDropsNothingThatWasAsked) {
    spawn_echo("stubborn");
    spawn_echo("api");
    await_screen("stubborn", "is here");
    const pid_t host = static_cast<pid_t>(show("stubborn")["host_pid"].integer());
    open();
    click("0.1 stubborn");
    see_selected("stubborn");
    kill(host, SIGSTOP);  // so the stop cannot end
    press({"S"});
    see("Stopping 0.1");
    press({"j"});
    see_selected("api");
    press({"d"});
    see("y yes");
    press({"y", "q"});
    kill(host, SIGCONT);
    EXPECT_EQ(terminal().await_exit(), 0);
    EXPECT_THAT(column(json({"list"}), "persona"), ElementsAre("root", "stubborn"));
    EXPECT_EQ(show("stubborn")["state"].text(), "stopped");
}

TEST_F(Limits, KeysWorkWhileAPromptIsHandedOverAndOneThatIsRefusedIsKept) {
    spawn_echo("slow");
    spawn_command("gone", {"true"});
    await_screen("slow", "is here");
    await_state("gone", "stopped");
    const pid_t host = static_cast<pid_t>(show("slow")["host_pid"].integer());
    open();
    press({"j"});
    see("slow is here");
    kill(host, SIGSTOP);  // so it cannot take the prompt
    type("fhello\023j");
    see_selected("gone");
    kill(host, SIGCONT);
    await_screen("slow", "slow got hello");
    see("Typed into 0.1 slow");

    type("fanybody there\023");
    see("Your prompt is kept");
    press({"f"});
    see("anybody there");
}

TEST_F(Limits, MutedMailStaysOutOfTheQueueAndAPausedExchangeGoesOn) {
    home.write(home.config_file(), R"({"runaway_hops": 4})");
    std::array pair{Puppet(home, "ping"), Puppet(home, "pong")};
    ctl({"introduce", "ping", "pong"}).succeeded();
    ctl({"mute", "add", "0", "--subject", "noise"}).succeeded();
    pair[0].ctl({"send", "0", "noise"}).succeeded();
    for (size_t hop = 0; json({"runaway", "list"}).list().empty(); ++hop) {
        pair.at(hop % 2).ctl({"inbox"}).succeeded();
        pair.at(hop % 2).ctl({"send", pair.at(1 - hop % 2).address(), "Thanks"}).succeeded();
    }
    open();
    see("wrote: Paused a runaway", HasSubstr("1 needs you"));
    press({"L"});
    see("1 message held");
    press({"s"});
    see_no("1 message held");
    EXPECT_THAT(json({"runaway", "list"}).list(), IsEmpty());
}

TEST_F(Limits, FlagsSetThePollingAndStartHeadroom) {
    model();
    const Proxy proxy(home);
    open({"bubbles", "--message_polling", "5", "--headroom-port", proxy.port(), "--auto-update", "off"});
    see("headroom ready");
    EXPECT_EQ(json({"config", "get"})["message_polling"].number(), 5);
    EXPECT_FALSE(json({"update", "status"})["automatic"].flag());
    EXPECT_EQ(home.run({"bubbles", "--auto-update", "never"}).status, 2);
}

}  // namespace
}  // namespace bubbles::test

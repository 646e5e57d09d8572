// The command line, the monitor's ways of ending, and the terminals that it works on.
#include <csignal>

#include "common/process_family.hpp"
#include "e2e/monitor_fixture.hpp"

namespace bubbles::test {
namespace {

using MonitorProgram = MonitorTest;

TEST_F(MonitorProgram, WithoutATerminalItPrintsTheTreeOrSaysWhatIsWrong) {
    EXPECT_THAT(home.run({"bubbles", "version"}).line(), testing::StartsWith("bubbles 0."));
    EXPECT_EQ(home.run({"bubbles", "--no-such-flag"}).status, 2);
    EXPECT_EQ(home.run({"bubbles", "--local"}).status, 2);
    EXPECT_TRUE(refused(home.run({"bubbles", "stop"}), "fleet"));

    Puppet api(home, "api");
    spawn_echo("helper", {"--parent", "api"});
    await_state("helper", "running");
    EXPECT_EQ(home.run({"bubbles"}).succeeded().out,
              "▾ 0 root\n  ▾ ◆ 0.1 api  running\n      ◆ 0.1.1 helper  running\n");
    EXPECT_TRUE(refused(api.run({"bubbles"}), "operator"));
    EXPECT_TRUE(refused(api.run({"bubbles", "stop"}), "operator"));
    await_state(spawn_command("nested", {"bubbles"}), "failed");
    await_screen("nested", "operator");
}

TEST_F(MonitorProgram, AMistakeInTheSettingsOrTheTerminalTypeIsNamed) {
    const auto refusal = [&](const Words& argv) {
        const Tmux failing(home, argv);
        EXPECT_EQ(failing.await_exit(), 1);
        return failing.command({"capture-pane", "-p", "-J", "-S", "-5"});
    };
    EXPECT_THAT(refusal({"env", "TERM=dumb", "bubbles"}), HasSubstr("TERM="));
    configure(R"({"theme": "pink"})");
    EXPECT_THAT(refusal({"bubbles"}), HasSubstr("default, dark, light"));
    configure(R"({"leader": "x"})");
    EXPECT_THAT(refusal({"bubbles"}), HasSubstr("leader"));
}

TEST_F(MonitorProgram, ModelFlagsConfigureTheFleetAndTheOverrideShows) {
    open({"bubbles", "--model", "opus", "--default-model", "haiku"});
    see("model opus");
    EXPECT_EQ(json({"fleets"}).list().at(0)["default_model"].text(), "haiku");
    home.run({"bubbles", "--model", "default"}).succeeded();
    see_no("model opus");
}

TEST_F(MonitorProgram, QuittingLeavesTheFleetRunningAndStoppingDoesNot) {
    spawn_command("api", {"sh", "-c", "echo colour $COLOUR; cat"});
    const pid_t first = pid_of("api");
    open();
    press({"q"});
    EXPECT_EQ(terminal().await_exit(), 0);
    EXPECT_TRUE(is_alive(first));
    home.run({"bubbles", "stop", "--fleet", home.project()}).succeeded();
    EXPECT_FALSE(is_alive(first));

    open({"env", "COLOUR=teal", "bubbles", "--new-environment"});
    await_screen("api", "colour teal");
    press({"C-]", "y"});
    EXPECT_EQ(terminal().await_exit(), 0);
    EXPECT_EQ(show("api")["state"].text(), "stopped");
}

TEST_F(MonitorProgram, ClosingALocalMonitorInAnyWayStopsTheFleet) {
    spawn_echo("api");
    const std::vector<std::function<void()>> endings{[&] { press({"q"}); }, [&] { kill(terminal().pid(), SIGTERM); },
                                                     [&] { hang_up(); }};
    for (const auto& end : endings) {
        open({"bubbles", "--local"});
        await_state("api", "running");
        const pid_t monitor = terminal().pid();
        end();
        await_death(monitor);
        EXPECT_EQ(show("api")["state"].text(), "stopped");
    }
}

TEST_F(MonitorProgram, HoweverItEndsTheTerminalIsAsItWasFound) {
    spawn_command("api", {"sh", "-c", R"(printf '\033[?1003h\033[?25lapi is here'; cat)"});
    const std::string modes = "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag} #{pane_title}";
    const Tmux shell(home, {"env", "PS1=ready> ", "ASAN_OPTIONS=handle_abort=0", "bash", "--norc", "--noediting"});
    shell.type("ulimit -c 0; stty -g > found\n");
    eventually("the shell", [&] { return !home.read("found").empty(); });
    const std::string found = shell.ask(modes);
    int checks = 0;
    const auto expect_as_found = [&](const std::string& ending) {
        eventually(
            "the modes after " + ending, [&] { return shell.ask(modes) == found; }, [&] { return shell.ask(modes); });
        const std::string file = "after" + std::to_string(++checks);
        shell.await("the prompt", [](const std::string& screen) { return trimmed(screen).ends_with("ready>"); });
        shell.type("stty -g > " + file + "\n");
        eventually(
            "the shell after " + ending, [&] { return !home.read(file).empty(); }, [&] { return shell.screen(); });
        EXPECT_EQ(home.read(file), home.read("found")) << ending;
    };

    for (const auto& [number, dived] : {std::pair{SIGTERM, false}, {SIGINT, true}, {SIGABRT, false}}) {
        shell.type("bubbles\n");
        shell.await("0.1 api");
        if (dived) {
            shell.type("j\r");
            shell.await_gone("0 root");
            shell.await("api is here");
        }
        kill(descendants_of(shell.pid()).at(0), number);
        expect_as_found(strsignal(number));
    }
    shell.type("bubbles\n");
    shell.await("0.1 api");
    shell.press({"C-z"});
    expect_as_found("Ctrl+Z");
    shell.type("fg\n");
    shell.await("0.1 api");
    shell.press({"C-l", "q"});
    expect_as_found("q");
}

TEST_F(MonitorProgram, ItReconnectsAndNeverRestartsASupervisorThatWasStopped) {
    spawn_echo("api");
    open();
    kill_supervisor();
    spawn_echo("docs");
    see("0.2 docs");

    const auto supervisor = static_cast<pid_t>(json({"daemon", "status"})["pid"].integer());
    kill(supervisor, SIGSTOP);
    press({"j"});
    see("supervisor not answering");
    press({"M"});
    see("nothing was asked of it");
    press({"j"});
    see_selected("0.2 docs");
    kill(supervisor, SIGCONT);
    see("docs is here");
    see_no("supervisor not answering");
    press({"Home"});
    see_selected("0 root");

    ctl({"daemon", "stop", "--yes"}).succeeded();
    see("supervisor away");
    press({"M", "j"});
    see_selected("0.1 api");
    EXPECT_FALSE(home.has(home.state_directory() + "/bus-address"));
    spawn_echo("tests");
    see("0.3 tests");
    see_no("supervisor away");
}

TEST_F(MonitorProgram, ItMovesAndQuitsWhileTheDatabaseHangs) {
    spawn_echo("api");
    spawn_echo("docs");
    await_state("docs", "running");
    open();
    const auto database = family_below(static_cast<pid_t>(json({"daemon", "status"})["database_pid"].integer()));
    for (const pid_t process : database) kill(process, SIGSTOP);
    press({"j"});
    see("database not answering");
    // Closing would wait for a stop that had been taken on.
    press({"S"});
    see("nothing was asked of it");
    press({"j"});
    see_selected("0.2 docs");
    press({"q"});
    EXPECT_EQ(terminal().await_exit(), 0);
    for (const pid_t process : database) kill(process, SIGCONT);
    EXPECT_EQ(show("api")["state"].text(), "running");
}

TEST_F(MonitorProgram, ItNeedsNeitherColourNorUnicode) {
    spawn_command("café", {"sh", "-c", R"(printf '\033[31mred text'; cat)"});
    open({"env", "NO_COLOR=1", "LC_ALL=C", "bubbles"}, 80, 24);
    press({"j"});
    const std::string screen = see("red text", HasSubstr(">    $ 0.1 caf?"));
    EXPECT_EQ(count_characters(screen), screen.size());
    EXPECT_THAT(terminal().screen_with_colours(), Not(testing::ContainsRegex("[[;][34][0-8][;m]")));
}

}  // namespace
}  // namespace bubbles::test

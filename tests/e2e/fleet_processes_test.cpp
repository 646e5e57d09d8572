// A bubble's processes: their scope, their environment, their end, and what they live through.
#include <csignal>

#include "common/error.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

struct Processes : EndToEnd {
    // A bubble with a child that has left its session, parent and environment, and ignores polite signals. Gives it.
    pid_t spawn_with_a_daemon(const std::string& persona) const {
        const std::string daemon = fmt::format("trap '' HUP TERM; echo $$ >{}.pid; exec env -i sleep 9999", persona);
        spawn_command(persona, {"sh", "-c", R"(setsid --fork sh -c "$0"; exec cat)", daemon});
        eventually("a daemon", [&] { return home.read(persona + ".pid").ends_with('\n'); });
        return std::stoi(home.read(persona + ".pid"));
    }
};

TEST_F(Processes, EachBubbleHasAScopeWhereThereIsAUserManager) {
    spawn_command("api");
    const Value api = await_state("api", "running");
    if (!under_systemd()) {
        EXPECT_TRUE(api["unit"].is_null());
        return;
    }
    const std::string status = home.run({"systemctl", "--user", "status", "--full", api["unit"].text()}).line();
    const std::string title = status.substr(0, status.find('\n'));
    for (const char* part : {"shop", "0.1", "api"}) EXPECT_THAT(title, HasSubstr(part));
    EXPECT_THAT(status, HasSubstr(fmt::format("{} cat", api["pid"].integer())));
    EXPECT_THAT(status, Not(HasSubstr("bubble-host"))) << "a memory kill must spare the host";

    ctl({"delete", "api", "--yes"}).succeeded();
    const Words scopes{"systemctl", "--user", "list-units", "--all", "--no-legend", "bubble*.scope"};
    eventually("the scopes to go", [&] { return !contains(home.run(scopes).line(), "api"); });
}

TEST_F(Processes, AScopeShowsItsMemoryAndFollowsItsCap) {
    spawn_command("api", {"cat"}, {"--memory-max", "300M"});
    const Value api = await_state("api", "running");
    if (!under_systemd()) {
        EXPECT_TRUE(api["memory_max"].is_null()) << "without a user manager nothing is capped";
        return;
    }
    if (!contains(home.run({"systemctl", "--user", "status", "dbus.service"}).line(), "Memory:")) {
        GTEST_SKIP() << "this machine gives user managers no memory controller";
    }
    const std::string status = home.run({"systemctl", "--user", "status", api["unit"].text()}).line();
    EXPECT_THAT(status, testing::ContainsRegex("Memory: .*max: 300"));
    EXPECT_EQ(api["memory_max"].integer(), 300 << 20);
    EXPECT_GT(show("api")["memory_bytes"].integer(), 0);

    ctl({"edit", "api", "--memory-max", "400M"}).succeeded();
    const Words cap{"systemctl", "--user", "show", "--value", "--property=MemoryMax", api["unit"].text()};
    eventually("the new cap", [&] { return home.run(cap).line() == std::to_string(400 << 20); });
}

TEST_F(Processes, NothingOutlivesABubbleThatIsStoppedPutToSleepOrDeleted) {
    for (const Words& verb : std::vector<Words>{{"stop", "--yes"}, {"sleep"}, {"delete", "--yes"}}) {
        const pid_t daemon = spawn_with_a_daemon(verb.front());
        ctl(verb + Words{verb.front()}).succeeded();
        EXPECT_FALSE(is_alive(daemon)) << verb.front();
    }
}

TEST_F(Processes, NothingOutlivesABubbleThatCrashes) {
    const pid_t daemon = spawn_with_a_daemon("api");
    kill(pid_of("api"), SIGKILL);
    await_state("api", "failed");
    await_death(daemon);
}

TEST_F(Processes, ACommandWhoseHostIsKilledIsFailedAndLeavesNothingRunning) {
    const pid_t daemon = spawn_with_a_daemon("api");
    const Value api = await_state("api", "running");
    ASSERT_GT(api["host_pid"].integer(), 0);
    kill(static_cast<pid_t>(api["host_pid"].integer()), SIGKILL);
    EXPECT_FALSE(await_state("api", "failed")["detail"].is_null());
    await_death(static_cast<pid_t>(api["pid"].integer()));
    await_death(daemon);
}

TEST_F(Processes, ACrashIsFailedWithItsLastScreenAndACleanExitIsStopped) {
    spawn_command("crasher", {"sh", "-c", "echo last words; exit 3"});
    spawn_command("finisher", {"echo", "all done"});

    EXPECT_THAT(await_state("crasher", "failed")["detail"].text(), HasSubstr("3"));
    EXPECT_TRUE(await_state("finisher", "stopped")["pid"].is_null());
    kill_supervisor();
    EXPECT_THAT(ctl({"capture", "crasher"}).line(), HasSubstr("last words"));
    EXPECT_THAT(ctl({"capture", "finisher"}).line(), HasSubstr("all done"));
}

TEST_F(Processes, ABubbleKeepsItsProcessAndScreenThroughAKillAndARestartOfTheSupervisor) {
    spawn_command("api");
    const Value before = await_state("api", "running");
    ctl({"send-input", "api", "before", "--submit"}).succeeded();
    kill_supervisor();
    ctl({"send-input", "api", "between", "--submit"}).succeeded();
    ctl({"daemon", "restart"}).succeeded();
    ctl({"send-input", "api", "after", "--submit"}).succeeded();

    EXPECT_THAT(await_screen("api", "after"), testing::ContainsRegex("before.*between.*after"));
    for (const char* key : {"pid", "host_pid"}) EXPECT_EQ(show("api")[key].integer(), before[key].integer());
}

TEST_F(Processes, AnExitWhileTheSupervisorIsAwayIsNotMissed) {
    const pid_t api =
        pid_of(spawn_command("api", {"sh", "-c", "trap 'echo gave up; exit 7' USR1; echo up; sleep 9999 & wait"}));
    await_screen("api", "up");
    const pid_t supervisor = supervisor_pid();
    kill(supervisor, SIGSTOP);
    kill(api, SIGUSR1);
    await_death(api);
    kill(supervisor, SIGKILL);

    EXPECT_THAT(await_state("api", "failed")["detail"].text(), HasSubstr("7"));
    EXPECT_THAT(ctl({"capture", "api"}).line(), HasSubstr("gave up"));
}

TEST_F(Processes, ABubbleGetsItsSpawnersEnvironmentAndKeepsItAcrossASleep) {
    home.environment.set("ONLY_THE_DAEMONS", "1");
    ctl({"list"}).succeeded();
    home.environment.unset("ONLY_THE_DAEMONS");
    const std::string odd = "two\nlines, = and \xff";
    home.environment.set("ODD", odd);
    spawn_command("api", {"sh", "-c", R"(printf '%s|%s;' "$ODD" "$ONLY_THE_DAEMONS" >>seen; exec cat)"});
    eventually("the first launch", [&] { return home.read("seen").ends_with(';'); });

    home.environment.set("ODD", "another shell's");
    ctl({"sleep", "api"}).succeeded();
    kill_supervisor();
    ctl({"wake", "api"}).succeeded();
    eventually("the second launch", [&] { return split(home.read("seen"), ';').size() == 2; });
    EXPECT_THAT(split(home.read("seen"), ';'), ElementsAre(odd + "|", odd + "|"));
}

TEST_F(Processes, TheEnvironmentIsNotInTheDatabaseArgumentsUnitsOrLogs) {
    const std::string secret = "made-up-secret-7f3a";
    ctl({"list"}).succeeded();
    home.environment.set("AWS_SECRET_ACCESS_KEY", secret);
    spawn_idle_agent("treasurer");
    home.environment.unset("AWS_SECRET_ACCESS_KEY");
    ASSERT_THAT(home.read(fmt::format("/proc/{}/environ", pid_of("treasurer"))), HasSubstr(secret));

    // The write-ahead log holds all that was ever committed.
    const auto files_with = [&](const std::string& text, const std::string& folder) {
        return split(home.run({"grep", "-rlF", "--devices=skip", text, folder}).out, '\n');
    };
    EXPECT_THAT(files_with("treasurer", home.state_directory()), Not(IsEmpty()));
    EXPECT_THAT(files_with(secret, home.state_directory()), IsEmpty());
    const Words kept = files_with(secret, home.runtime_directory());
    ASSERT_THAT(kept, Not(IsEmpty()));
    for (const std::string& file : kept) EXPECT_EQ(home.run({"stat", "-c%a", file}).line(), "600") << file;

    for (const pid_t pid : descendants_of(getppid())) EXPECT_THAT(command_line_of(pid), Not(HasSubstr(secret)));
    if (!under_systemd()) return;
    EXPECT_THAT(home.run({"systemctl", "--user", "show", "bubble*"}).line(), Not(HasSubstr(secret)));
    EXPECT_THAT(home.run({"systemctl", "--user", "show-environment"}).line(), Not(HasSubstr(secret)));
    EXPECT_THAT(journal({"--output=export"}), Not(HasSubstr(secret)));
}

constexpr const char* flood =
    "read -r go; yes 'a line of output, as from a long build' | head -c 100000000; echo; "
    "echo flood over; exec cat";

TEST_F(Processes, AFloodOfOutputWithNoViewerStallsNobody) {
    spawn_command("loud", {"sh", "-c", flood});
    await_state("loud", "running");
    ctl({"send-input", "loud", "go", "--submit"}).succeeded();
    ctl({"send", "loud", "during the flood"}).succeeded();
    EXPECT_THAT(await_screen("loud", "flood over"), HasSubstr("a line of output"));
}

TEST_F(Processes, AFloodOfOutputWithAStoppedViewerStallsNobody) {
    spawn_command("loud", {"sh", "-c", std::string("echo ready; ") + flood});
    const Tmux viewer(home, {"bubblesctl", "attach", "loud"});
    viewer.await("ready");
    // The terminal itself stops reading, as over a dead connection.
    const pid_t terminal = std::stoi(viewer.ask("#{pid}"));
    kill(terminal, SIGSTOP);
    const std::shared_ptr<void> resume(nullptr, [&](void*) { kill(terminal, SIGCONT); });

    ctl({"send-input", "loud", "go", "--submit"}).succeeded();
    ctl({"send", "loud", "during the flood"}).succeeded();
    await_screen("loud", "flood over");
    kill(terminal, SIGCONT);
    viewer.await_with("flood over", HasSubstr("a line of output"));
}

}  // namespace
}  // namespace bubbles::test

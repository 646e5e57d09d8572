// A shutdown, a reboot and a logout keep the fleet, and are never taken for intent.
#include <filesystem>

#include "common/installation.hpp"
#include "common/json.hpp"
#include "e2e/faults_fixture.hpp"

namespace bubbles::test {
namespace {

struct Reboot : Faults {
    std::vector<pid_t> every_process() const {
        const Value daemon = json({"daemon", "status"});
        std::vector<pid_t> all{lineage(pid_in(daemon, "pid")).at(1), pid_in(daemon, "pid"),
                               pid_in(daemon, "database_pid")};
        for (const Value listed = json({"list"}); const Value& bubble : listed.list()) {
            if (!bubble["host_pid"].is_null()) all.push_back(pid_in(bubble, "host_pid"));
        }
        if (under_systemd()) all.erase(all.begin());
        for (const pid_t top : std::vector(all)) std::ranges::copy(descendants_of(top), std::back_inserter(all));
        return all;
    }

    // Under systemd as a shutdown does it, and otherwise as a power cut does.
    void end(const std::vector<pid_t>& all) const {
        if (under_systemd()) {
            home.run({"systemctl", "--user", "stop", "bubbles.slice"}).succeeded();
        } else {
            for (const int signal : {SIGSTOP, SIGKILL}) {
                for (const pid_t pid : all) send_signal(pid, signal);
            }
        }
        for (const pid_t pid : all) await_death(pid);
    }

    void reboot() const {
        end(every_process());
        std::filesystem::remove_all(runtime_directory());
    }

    void use_env_command(const std::string& line) const {
        home.write(home.config_file(), to_json(Record{{"env_command", line}}));
    }

    // It ends gracefully when it is told to, and adds its $ACCOUNT to the file of its name at each launch.
    void spawn_witness(const std::string& persona) const {
        const char* script = R"(trap 'exit 0' HUP TERM; echo "$ACCOUNT" >>"$0"; sleep 9999 & wait)";
        spawn_command(persona, {"sh", "-c", script, persona});
        eventually("its first launch", [&] { return home.read(persona).ends_with('\n'); });
        await_state(persona, "running");
    }

    void await_launches(const std::string& persona, const Words& accounts) const {
        eventually(
            "the launches of " + persona, [&] { return split(home.read(persona), '\n') == accounts; },
            [&] { return home.read(persona) + ctl({"list"}).out; });
    }
};

// With the shipped units, pointed at the built supervisor.
struct Units : Reboot {
    void SetUp() override {
        if (!under_systemd()) GTEST_SKIP() << "needs a user manager";
        Reboot::SetUp();
        if (IsSkipped()) return;
        const std::string shipped = BUBBLES_SOURCE_DIR "/units/";
        const std::string units = home.path() + "/.config/systemd/user/";
        const std::string program = "s|@BUBBLESD@|" + service_program("bubblesd") + "|";
        home.write(units + "bubblesd.service", home.run({"sed", program, shipped + "bubblesd.service.in"}).out);
        home.write(units + "bubbles.target", home.read(shipped + "bubbles.target"));
        systemctl({"daemon-reload"});
    }

    std::string systemctl(const Words& arguments) const {
        return home.run(Words{"systemctl", "--user"} + arguments).line();
    }

    void stop_the_target() const {
        systemctl({"stop", "bubbles.target"});
        const Words running{"list-units", "--no-legend", "--type=service,scope", "*bubble*"};
        eventually(
            "every unit to stop", [&] { return systemctl(running).empty(); }, [&] { return systemctl(running); });
    }
};

TEST_F(Units, AStoppedScopeStaysStoppedUntilItIsStarted) {
    const Value agent = spawn_with_a_conversation("api");
    const pid_t neighbour = pid_of(spawn_command("docs"));
    systemctl({"stop", agent["unit"].text()});
    EXPECT_THAT(await_state("api", "stopped")["detail"].text(), HasSubstr("from outside"));
    await_death(pid_in(agent, "host_pid"));

    ctl({"send", "api", "Meanwhile"}).succeeded();
    systemctl({"restart", "bubblesd.service"});
    EXPECT_EQ(show("api")["state"].text(), "stopped");
    EXPECT_EQ(pid_of("docs"), neighbour);
    ctl({"start", "api"}).succeeded();
    expect_an_answer_in_the_same_conversation(agent);
}

TEST_F(Units, BubblesGoAndComeWithTheTargetButNotWithAClient) {
    home.environment.set("ACCOUNT", "shell");
    spawn_witness("api");
    Program follower = home.start({"bubblesctl", "events", "--follow"});
    follower.await_output("bubble.spawned");
    stop_the_target();
    systemctl({"start", "bubbles.target"});
    await_launches("api", {"shell", "shell"});

    stop_the_target();
    await_state("api", "stopped");
    ctl({"slot", "set", "1", "api"}).succeeded();
    EXPECT_EQ(show("api")["state"].text(), "stopped");

    stop_the_target();
    std::filesystem::remove_all(runtime_directory());
    use_env_command("echo ACCOUNT=boot");
    for (const char* verb : {"enable", "start"}) systemctl({verb, "bubbles.target"});
    await_launches("api", {"shell", "shell", "boot"});
    EXPECT_THAT(systemctl({"show", "--property=Wants", "default.target"}), HasSubstr("bubbles.target"));
}

TEST_F(Reboot, KeepsEverythingAndOnlyThoseThatWereAwakeReturn) {
    const Value agent = spawn_with_a_conversation("api");
    spawn_witness("server");
    spawn_command("sleeper", {"cat"}, {"--parent", "server"});
    spawn_command("stopped");
    for (const Words& step : std::vector<Words>{{"sleep", "sleeper"},
                                                {"stop", "stopped"},
                                                {"send", "stopped", "Unread"},
                                                {"introduce", "api", "sleeper"},
                                                {"group", "create", "team", "api", "server"},
                                                {"slot", "set", "3", "server"},
                                                {"config", "set", "permissions", "plan"}}) {
        ctl(step).succeeded();
    }
    const auto what_is_kept = [&] {
        return Words{join(column(json({"list"}), "address"), " "),
                     join(column(json({"contacts", "api"}), "address"), " "),
                     to_json(json({"inbox", "stopped"})),
                     to_json(json({"group", "list"})),
                     to_json(json({"slot", "list"})),
                     ctl({"config", "get", "permissions"}).line()};
    };
    const Words before = what_is_kept();

    reboot();
    await_states({"stopped", "stopped", "stopped", "asleep", "stopped"});
    EXPECT_EQ(what_is_kept(), before);
    ctl({"start"}).succeeded();
    await_states({"stopped", "idle", "running", "asleep", "stopped"});
    expect_an_answer_in_the_same_conversation(agent);
}

TEST_F(Reboot, EnvCommandBringsBackWhatWasRunningAndNotWhatWasStopped) {
    home.environment.set("ACCOUNT", "shell");
    for (const char* persona : {"paused", "awake", "sleeper"}) spawn_witness(persona);
    ctl({"stop"}).succeeded();
    ctl({"start", "awake"}).succeeded();
    ctl({"sleep", "sleeper"}).succeeded();
    await_launches("awake", {"shell", "shell"});
    await_state("awake", "running");
    home.write("account", "# a comment\nACCOUNT=from a file\n");
    use_env_command("cat account");

    reboot();
    ctl({"ping"}).succeeded();
    await_launches("awake", {"shell", "shell", "from a file"});
    await_states({"stopped", "stopped", "running", "asleep"});
    ctl({"send", "sleeper", "Wake up"}).succeeded();
    await_launches("sleeper", {"shell", "from a file"});
}

TEST_F(Reboot, AFailingEnvCommandIsReportedAndNothingStandsInForIt) {
    home.environment.set("ACCOUNT", "shell");
    spawn_witness("api");
    use_env_command("echo ACCOUNT=partial; echo made-up-secret >&2; exit 3");
    reboot();
    const auto await_detail = [&](const std::string& text) {
        eventually(text, [&] { return contains(show("api")["attention"].text(), text); });
    };
    await_detail("env_command failed: it ended with status 3");
    const Words start_with_no_environment = bus_call(fleet_path(), "Fleet", "Start") + Words{"sa{sv}", "", "0"};
    EXPECT_TRUE(refused(home.run(start_with_no_environment), "env_command"));

    use_env_command("echo export ACCOUNT=made-up-secret");
    ctl({"daemon", "restart"}).succeeded();
    await_detail("line 1 of its output is not NAME=VALUE");
    EXPECT_THAT(home.run({"grep", "-rl", "made-up-secret", home.state_directory()}).out, IsEmpty());

    use_env_command("ACCOUNT=mended env -0");
    ctl({"daemon", "restart"}).succeeded();
    await_launches("api", {"shell", "mended"});
    EXPECT_TRUE(await_state("api", "running")["attention"].is_null());
}

TEST_F(Reboot, WhatItLeavesInTmpAndInPidFilesMisleadsNobody) {
    if (under_systemd()) GTEST_SKIP() << "a user manager has a runtime directory that a reboot empties";
    home.environment.unset("XDG_RUNTIME_DIR");
    home.environment.set("ACCOUNT", "made-up-before");
    spawn_witness("api");
    const std::string database = json({"daemon", "status"})["database"].text();
    const std::string pid_file =
        home.run({"psql", "-XAtc", "SHOW data_directory", database}).line() + "/postmaster.pid";
    const std::vector<pid_t> all = every_process();
    // Every number that was stored now belongs to somebody else.
    Program stranger = home.start({"cat"});
    const std::string renumber =
        fmt::format("UPDATE bubbles.bubbles SET pid = {0}, host_pid = {0} WHERE pid > 0", stranger.pid());
    ASSERT_EQ(home.run({"psql", "-XAtc", renumber, database}).line(), "UPDATE 1");
    end(all);
    home.run({"sed", "-i", fmt::format("1c{}", stranger.pid()), pid_file}).succeeded();
    home.write(home.file_named("boot", runtime_directory()), "an earlier boot");

    home.environment.set("ACCOUNT", "after");
    EXPECT_THAT(await_state("api", "stopped")["detail"].text(), HasSubstr("reboot"));
    EXPECT_THAT(home.run({"grep", "-rl", "--devices=skip", "made-up-before", runtime_directory()}).out, IsEmpty());
    ctl({"start"}).succeeded();
    await_launches("api", {"made-up-before", "after"});
    ctl({"daemon", "stop"}).succeeded();
    EXPECT_FALSE(stranger.has_ended());
    std::filesystem::remove_all(runtime_directory());
}

TEST_F(Reboot, ALogoutThatOnlyTakesTheRuntimeDirectoryLeavesNothingOutOfReach) {
    if (under_systemd()) GTEST_SKIP() << "a logout also ends the user manager";
    home.environment.set("ACCOUNT", "first");
    spawn_witness("api");
    const pid_t agent = pid_of("api");
    home.run({"rm", "-rf", runtime_directory()});
    await_death(agent);
    home.environment.set("ACCOUNT", "second");
    ctl({"start"}).succeeded();
    await_launches("api", {"first", "second"});
}

TEST_F(Reboot, ThirtyThatAreHungUpJustBeforeTheSupervisorStopsAllReturn) {
    constexpr size_t total = 30;
    const Value agent = spawn_with_a_conversation("api");
    spawn_witness("graceful");
    for (size_t number = 2; number < total; ++number) spawn_command("cat", {"cat"}, {"--parent", "api"});
    const Words awake = Words{"stopped", "idle"} + Words(total - 1, "running");
    await_states(awake);
    ctl({"send", "graceful", "Unread"}).succeeded();
    const Value before = json({"list"});

    for (const Value& bubble : before.list()) {
        send_signal(pid_in(bubble, bubble["persona"].text() == "graceful" ? "host_pid" : "pid"), SIGHUP);
    }
    // It has recorded some of those ends, and others it never will.
    await_state("0.1.1", "stopped");
    const pid_t supervisor = supervisor_pid();
    send_signal(supervisor, SIGTERM);
    await_death(supervisor);
    for (const Value& bubble : before.list()) await_death(pid_in(bubble, "pid"));

    ctl({"start"}).succeeded();
    await_states(awake);
    for (const char* key : {"address", "unread", "session_id"})
        EXPECT_EQ(column(json({"list"}), key), column(before, key));
    expect_an_answer_in_the_same_conversation(agent);
}

}  // namespace
}  // namespace bubbles::test

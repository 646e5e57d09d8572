// Starting, restarting and stopping the services, and what happens when each of them dies.
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "common/installation.hpp"
#include "common/json.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

void kill_and_await(pid_t pid) {
    signal_process(open_process(pid), SIGKILL);
    await_death(pid);
}

struct Services : EndToEnd {
    pid_t database_pid() const { return static_cast<pid_t>(json({"daemon", "status"})["database_pid"].integer()); }

    pid_t bus_pid() const {
        const Words ask{"call",
                        "org.freedesktop.DBus",
                        "/org/freedesktop/DBus",
                        "org.freedesktop.DBus",
                        "GetConnectionUnixProcessID",
                        "s",
                        "org.freedesktop.DBus"};
        return static_cast<pid_t>(home.run(busctl() + ask).json()["data"].list().at(0).integer());
    }

    // The same process as before, and its terminal and mail still work.
    void expect_unharmed(const std::string& address, pid_t pid) {
        const std::string word = "word" + std::to_string(++words_);
        EXPECT_EQ(ctl({"send", address, word}).status, 0);
        EXPECT_EQ(pid_of(address), pid);
        ctl({"send-input", address, word}).succeeded();
        await_screen(address, word);
    }

private:
    int words_ = 0;
};

// These are about the keeper and its private bus.
struct Standalone : Services {
    void SetUp() override {
        if (under_systemd()) GTEST_SKIP() << "there is no keeper under systemd";
        Services::SetUp();
    }
};

TEST_F(Services, TwentyFirstCallsAtOnceStartOneSupervisor) {
    start_without_a_cluster();
    std::vector<Program> clients;
    clients.reserve(20);
    while (clients.size() < 20) clients.push_back(home.start({"bubblesctl", "daemon", "status", "--json"}));
    std::set<int64_t> pids;
    for (Program& client : clients) pids.insert(client.finish().json()["pid"].integer());
    EXPECT_THAT(pids, ElementsAre(supervisor_pid()));

    const Value status = json({"daemon", "status"});
    EXPECT_EQ(status["mode"].text(), under_systemd() ? "systemd" : "standalone");
    EXPECT_TRUE(is_alive(database_pid()));
    struct stat state {};
    ASSERT_EQ(stat(home.state_directory().c_str(), &state), 0);
    EXPECT_EQ(state.st_mode & 0777, 0700);
}

TEST_F(Services, ABrokenConfigIsNamedEachTimeAndWorksOnceFixed) {
    home.write(home.config_file(), R"({"databse_url": "x"})");
    // More often than the unit's start limit allows.
    for (int attempt = 0; attempt < 32; ++attempt) ASSERT_TRUE(refused(ctl({"list"}), "databse_url"));
    EXPECT_TRUE(refused(ctl({"config"}), home.config_file()));
    home.write(home.config_file(), "{} // fixed");
    const pid_t supervisor = supervisor_pid();

    home.write(home.config_file(), "{");
    EXPECT_TRUE(refused(ctl({"daemon", "restart"}), home.config_file()));
    EXPECT_EQ(supervisor_pid(), supervisor);
}

TEST_F(Services, AnUnreachableDatabaseIsNamedWithoutItsPassword) {
    const std::string url = "postgresql://me:hunter2@/fleet?host=" + home.make_directory("no-server");
    home.write(home.config_file(), to_json(Record{{"database_url", url}}));
    const Outcome outcome = ctl({"list"});
    EXPECT_TRUE(refused(outcome, "no-server"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("hunter2")));
    home.write(home.config_file(), "");
    EXPECT_EQ(ctl({"list"}).status, 0);
}

TEST_F(Services, AMalformedDatabaseUrlIsRefusedWithoutItsPassword) {
    home.write(home.config_file(), to_json(Record{{"database_url", "postgresql://me:hunter%zz2@/fleet"}}));
    const Outcome outcome = ctl({"list"});
    EXPECT_TRUE(refused(outcome, "database_url"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("hunter")));
    home.write(home.config_file(), "");
}

TEST_F(Services, TheUsersOwnPostgresVariablesReachBubblesAndNotThePrivateCluster) {
    home.environment.set("PGSERVICE", "work");
    await_screen(spawn_command("api", {"sh", "-c", "echo service=$PGSERVICE; cat"}), "service=work");
}

TEST_F(Services, DatabaseUrlUsesAnExistingServerAndLeavesItRunning) {
    // The first installation's cluster is the existing server of a second.
    const std::string server = json({"daemon", "status"})["database"].text();
    home.run({"psql", server, "--command", "CREATE DATABASE second"}).succeeded();
    const std::string second = home.path() + "/second";
    home.write(second + "/bubbles/config.json", to_json(Record{{"database_url", server + " dbname=second"}}));
    const Words other{"env", "XDG_STATE_HOME=" + second, "XDG_CONFIG_HOME=" + second, "bubblesctl", "--json"};

    home.run(other + Words{"spawn", "kept", "--", "cat"}).succeeded();
    EXPECT_TRUE(home.run(other + Words{"daemon", "status"}).json()["database_pid"].is_null());
    const pid_t database = database_pid();
    home.run(other + Words{"daemon", "stop"}).succeeded();
    EXPECT_TRUE(is_alive(database));
    EXPECT_THAT(column(home.run(other + Words{"list"}).json(), "persona"), Contains("kept"));
    home.run(other + Words{"daemon", "stop"}).succeeded();
    EXPECT_FALSE(home.has(second + "/bubbles/postgresql"));
    EXPECT_THAT(column(json({"list"}), "persona"), Not(Contains("kept")));
}

TEST_F(Services, AStopAmidCallsIsNotTakenForACrash) {
    const Words list = bus_call(fleet_path(), "Fleet", "List") + Words{"a{sv}", "0"};
    const std::string callers = "for _ in 1 2 3 4; do (while " + shell_quoted(list) + "; do :; done) & done; wait";
    Program calls = home.start({"sh", "-c", callers});
    eventually("the calls to begin", [&] { return contains(calls.output(), "root"); });
    ctl({"daemon", "stop", "--yes"}).succeeded();
    calls.finish();
    EXPECT_NE(ctl({"daemon", "status", "--no-start"}).status, 0);
}

TEST_F(Services, CallsRideOutTheSupervisorsDeath) {
    const pid_t agent = pid_of(spawn_command("api"));
    const pid_t database = database_pid();
    Program waiter = home.start({"bubblesctl", "wait", "api", "--state", "asleep"});
    for (int round = 0; round < 3; ++round) {
        const pid_t supervisor = supervisor_pid();
        Program sender = home.start({"bubblesctl", "send", "api", "racing"});
        kill_and_await(supervisor);
        EXPECT_EQ(sender.finish().status, 0);
        expect_unharmed("api", agent);
    }
    EXPECT_EQ(json({"search", "racing"}).list().size(), 3);
    EXPECT_EQ(database_pid(), database);
    ctl({"sleep", "api"}).succeeded();
    EXPECT_EQ(waiter.finish().status, 0);
}

TEST_F(Services, TheSupervisorComesBackWithNoClientAsking) {
    const Words ping = bus_call("/org/bubbles/Supervisor1", "Manager", "Ping");
    kill_supervisor();
    eventually("a new supervisor", [&] { return home.run(ping).status == 0; });
    EXPECT_EQ(ctl({"daemon", "status", "--no-start"}).status, 0);
}

TEST_F(Services, CallsRideOutTheDatabasesDeath) {
    const pid_t agent = pid_of(spawn_command("api"));
    ctl({"send", "api", "before"}).succeeded();
    const pid_t database = database_pid();
    kill_and_await(database);
    eventually("a new database", [&] { return ctl({"list"}).status == 0 && database_pid() != database; });
    expect_unharmed("api", agent);
    EXPECT_EQ(json({"search", "before"}).list().size(), 1);
}

TEST_F(Services, RestartReturnsOnceTheNewOneServesWithTheNewSettings) {
    const pid_t agent = pid_of(spawn_command("api"));
    const pid_t old = supervisor_pid();
    home.write(home.config_file(), R"({"children_per_bubble": 0})");
    ctl({"daemon", "restart"}).succeeded();
    EXPECT_FALSE(is_alive(old));
    EXPECT_EQ(home.run(bus_call("/org/bubbles/Supervisor1", "Manager", "Ping")).status, 0);
    expect_unharmed("api", agent);
    EXPECT_EQ(Puppet(home, "lead", {"--grant-spawn"}).ctl({"spawn", "child"}).status, 1);
}

TEST_F(Services, StopEndsEverythingAndNoWaitingClientUndoesIt) {
    const std::vector<pid_t> processes{pid_of(spawn_command("api")),
                                       static_cast<pid_t>(show("api")["host_pid"].integer()), database_pid(),
                                       supervisor_pid()};
    Program follower = home.start({"bubblesctl", "events", "--follow"});
    follower.await_output("bubble.spawned");
    ctl({"daemon", "stop"}).succeeded();
    for (const pid_t pid : processes) EXPECT_FALSE(is_alive(pid)) << command_line_of(pid);
    EXPECT_EQ(ctl({"daemon", "stop"}).status, 0);
    EXPECT_TRUE(refused(ctl({"daemon", "status", "--no-start"}), "not running"));

    ctl({"start"}).succeeded();
    await_state("api", "running");
    ctl({"slot", "set", "1", "api"}).succeeded();
    follower.await_output("slot.changed");
}

TEST_F(Services, StopWithNothingRunningTouchesNothing) {
    start_without_a_cluster();
    EXPECT_EQ(ctl({"daemon", "stop"}).status, 0);
    EXPECT_FALSE(home.has(home.state_directory()));
}

TEST_F(Services, ASecondStateDirectoryIsAnotherInstallation) {
    spawn_command("first");
    const pid_t supervisor = supervisor_pid();
    const Words other{"env", "XDG_STATE_HOME=" + home.path() + "/other state", "bubblesctl", "--json"};
    const Value status = home.run(other + Words{"daemon", "status"}).json();
    EXPECT_EQ(status["mode"].text(), "standalone");
    EXPECT_NE(status["pid"].integer(), supervisor);
    EXPECT_THAT(column(home.run(other + Words{"list"}).json(), "address"), ElementsAre("0"));

    home.run(other + Words{"daemon", "stop"}).succeeded();
    EXPECT_EQ(supervisor_pid(), supervisor);
    await_state("first", "running");
}

TEST_F(Standalone, CallsRideOutTheBussDeath) {
    const pid_t agent = pid_of(spawn_command("api"));
    Program follower = home.start({"bubblesctl", "events", "--follow"});
    follower.await_output("bubble.spawned");
    kill_and_await(bus_pid());
    expect_unharmed("api", agent);
    follower.await_output("mail.sent");
}

TEST_F(Standalone, TheKeepersChildrenGoWithItAndOnlyTheOperatorStartsAnother) {
    Puppet inside(home, "inside");
    const pid_t agent = pid_of(spawn_command("api"));
    const pid_t bus = bus_pid();
    const pid_t supervisor = supervisor_pid();
    kill_and_await(lineage(supervisor).at(1));
    await_death(bus);
    await_death(supervisor);

    EXPECT_TRUE(refused(inside.ctl({"list"}), "a bubble cannot start it"));
    expect_unharmed("api", agent);
    EXPECT_EQ(inside.ctl({"list"}).status, 0);
}

TEST_F(Standalone, StopEndsWhatAKilledKeeperLeftBehind) {
    const pid_t agent = pid_of(spawn_command("api"));
    const pid_t database = database_pid();
    kill_and_await(lineage(supervisor_pid()).at(1));
    ctl({"daemon", "stop"}).succeeded();
    EXPECT_FALSE(is_alive(agent));
    EXPECT_FALSE(is_alive(database));
}

TEST_F(Standalone, StartsWithNoRuntimeDirectoryAndHoldsNoneOfItsStartersPipes) {
    home.environment.unset("XDG_RUNTIME_DIR");
    EXPECT_EQ(home.run({"bash", "-c", "bubblesctl ping 2>&1 7>&1 | cat"}).line(), "pong");
    ctl({"daemon", "stop"}).succeeded();
    home.run({"bash", "-c", "rm -r \"$(readlink \"$0/runtime\")\"", home.state_directory()}).succeeded();
}

}  // namespace
}  // namespace bubbles::test

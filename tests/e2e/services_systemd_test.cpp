// The supervisor as a unit: transient from the build tree, or installed.
#include <csignal>

#include "common/installation.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

struct Installed : EndToEnd {
    // Gives the start of a command line for the installed bubblesctl.
    Words install() const {
        home.run({"cmake", "--install", prefix(), "--prefix", destination}).succeeded();
        return {destination + "/bin/bubblesctl", "--json"};
    }

    std::string destination = home.root() + "/my 100% prefix";
};

struct UserManager : Installed {
    void SetUp() override {
        if (!under_systemd()) GTEST_SKIP() << "needs a user manager";
        Installed::SetUp();
    }

    Outcome systemctl(const Words& arguments) const { return home.run(Words{"systemctl", "--user"} + arguments); }

    std::string unit_property(const std::string& name) const {
        return systemctl({"show", "--value", "--property", name, "bubblesd.service"}).line();
    }

    // Where the manager and the bus look, as with --prefix ~/.local.
    Words install_units() const {
        Words installed = install();
        home.run({"cp", "-r", destination + "/share", home.make_directory(home.path() + "/.local")}).succeeded();
        // dbus-broker takes the home from the password file, so it would not see ours.
        home.run({"cp", "-r", destination + "/share/dbus-1", home.runtime_directory()}).succeeded();
        systemctl({"daemon-reload"}).succeeded();
        systemctl({"reload", "dbus.service"}).succeeded();
        return installed;
    }

    void expect_the_shipped_settings() const {
        EXPECT_EQ(unit_property("Type"), "notify");
        EXPECT_EQ(unit_property("BusName"), supervisor_bus_name);
        EXPECT_EQ(unit_property("WatchdogUSec"), "30s");
        EXPECT_EQ(unit_property("KillMode"), "process");
        EXPECT_EQ(unit_property("MainPID"), std::to_string(supervisor_pid()));
    }

    void expect_everything_to_stop_with(const std::string& unit) const {
        const std::vector<pid_t> processes{pid_of(spawn_command("api")), supervisor_pid(),
                                           static_cast<pid_t>(json({"daemon", "status"})["database_pid"].integer())};
        systemctl({"stop", unit}).succeeded();
        for (const pid_t pid : processes) await_death(pid);
    }
};

TEST_F(Installed, WorksFromAPrefixWithASpaceInIt) {
    const Words installed = install();
    const Value spawned = home.run(installed + Words{"spawn", "api", "--", "cat"}).json();
    await_state(spawned["address"].text(), "running");
    EXPECT_THAT(command_line_of(supervisor_pid()), HasSubstr(destination + "/libexec/bubbles/bubblesd"));
    EXPECT_THAT(command_line_of(static_cast<pid_t>(show("api")["host_pid"].integer())), HasSubstr(destination));
}

TEST_F(Installed, UninstallsAllButTheUsersData) {
    const std::string neighbour = home.write(destination + "/bin/other", "");
    const Words installed = install();
    home.run(installed + Words{"spawn", "api", "--", "cat"}).succeeded();
    const pid_t agent = static_cast<pid_t>(await_state("api", "running")["pid"].integer());
    ctl({"send", "api", "Kept"}).succeeded();
    EXPECT_TRUE(refused(Puppet(home, "rogue").run(installed + Words{"uninstall", "--yes"}), "operator"));
    EXPECT_TRUE(refused(home.run(installed + Words{"uninstall"}), "--yes"));
    EXPECT_TRUE(refused(ctl({"uninstall", "--yes"}), "build tree"));

    home.run(installed + Words{"uninstall", "--yes"}).succeeded();
    EXPECT_FALSE(is_alive(agent));
    EXPECT_EQ(home.run({"find", destination, "-not", "-type", "d"}).line(), neighbour);
    EXPECT_THAT(column(json({"inbox", "api"}), "subject"), ElementsAre("Kept"));
}

TEST_F(Installed, AnAgentHasTheUmaskOfItsSpawner) {
    ctl({"ping"}).succeeded();
    home.run({"sh", "-c", "umask 027; bubblesctl spawn api -- sh -c 'echo $(umask)$BUBBLES_UMASK.; cat'"}).succeeded();
    await_screen("api", "0027.");
}

TEST_F(UserManager, TheUnitsPassVerificationAndCanBeEnabled) {
    install_units();
    const Outcome verified =
        home.run({"systemd-analyze", "--user", "verify", "--man=no", "bubblesd.service", "bubbles.target",
                  "bubbles-gateway.socket", "bubbles-gateway.service", "bubbles-bot@x.service"});
    EXPECT_THAT(verified.succeeded().err, Not(HasSubstr("bubbles")));
    systemctl({"enable", "bubbles.target"}).succeeded();
    EXPECT_THAT(systemctl({"show", "--property", "Wants", "default.target"}).line(), HasSubstr("bubbles.target"));
    systemctl({"start", "bubbles.target"}).succeeded();
    EXPECT_EQ(unit_property("ActiveState"), "active");
}

TEST_F(UserManager, TheDocsGiveEachServicesScore) {
    install_units();
    for (const std::string unit : {"bubblesd.service", "bubbles-gateway.service"}) {
        const std::string verdict = home.run({"systemd-analyze", "--user", "security", unit}).line();
        const std::string score = verdict.substr(verdict.rfind(unit) + unit.size() + 2, 3);
        EXPECT_THAT(home.run({"grep", "^| `" + unit, BUBBLES_SOURCE_DIR "/docs/services.md"}).line(),
                    HasSubstr(" " + score + " on "));
    }
}

TEST_F(UserManager, TheUnitRestrictsNoAgent) {
    install_units();
    Puppet agent(home, "api");
    EXPECT_EQ(unit_property("Transient"), "no");
    EXPECT_EQ(unit_property("TasksMax"), "4096");
    // What decides whether sudo, a sandbox or a debugger works. A service with no settings is the measure.
    // The limit on locks, which Linux ignores, marks a run's processes.
    const Words probe{"sh", "-c",
                      "grep -E '^(NoNewPrivs|Seccomp|Cap)' /proc/self/status; readlink /proc/self/ns/*; "
                      "cat /proc/self/oom_score_adj; nice; grep -Ev 'open files|locks' /proc/self/limits; "
                      "unshare --user --map-root-user --mount id -u; ls -di /tmp; true"};
    EXPECT_EQ(agent.run(probe).line(), home.run(Words{"systemd-run", "--user", "--quiet", "--pipe"} + probe).line());
    EXPECT_THAT(agent.run({"cat", "/proc/self/cgroup"}).line(), Not(HasSubstr("bubblesd.service")));
}

TEST_F(UserManager, TheBuildTreeRunsATransientUnitThatHoldsNoSecret) {
    home.environment.set("ANTHROPIC_API_KEY", "made-up-key");
    spawn_command("api");
    EXPECT_EQ(unit_property("Transient"), "yes");
    expect_the_shipped_settings();
    EXPECT_THAT(systemctl({"show", "bubble*"}).line(), Not(HasSubstr("made-up-key")));
    expect_everything_to_stop_with("bubbles.slice");
}

TEST_F(UserManager, BusctlAloneStartsTheInstalledUnit) {
    install_units();
    const std::string name(supervisor_bus_name);
    home.run({"busctl", "--user", "call", name, "/org/bubbles/Supervisor1", name + ".Manager", "Ping"}).succeeded();
    EXPECT_EQ(unit_property("Transient"), "no");
    expect_the_shipped_settings();
    expect_everything_to_stop_with("bubbles.target");
}

TEST_F(UserManager, AClientStartsTheInstalledUnitOnlyForThatUnitsOwnState) {
    const Words installed = install_units();
    const Words other = Words{"env", "XDG_STATE_HOME=" + home.path() + "/other"} + installed;
    EXPECT_EQ(home.run(other + Words{"daemon", "status"}).json()["mode"].text(), "standalone");
    EXPECT_EQ(unit_property("ActiveState"), "inactive");
    home.run(other + Words{"daemon", "stop"}).succeeded();

    home.write(home.config_file(), "[");
    EXPECT_TRUE(refused(home.run(installed + Words{"ping"}), home.config_file()));
    home.write(home.config_file(), "");
    EXPECT_EQ(home.run(installed + Words{"daemon", "status"}).json()["mode"].text(), "systemd");
    EXPECT_EQ(unit_property("Transient"), "no");
}

TEST_F(UserManager, StoppingOrRestartingTheUnitSparesTheAgents) {
    const pid_t agent = pid_of(spawn_command("api"));
    for (const std::string verb : {"restart", "stop"}) {
        const pid_t supervisor = supervisor_pid();
        systemctl({verb, "bubblesd.service"}).succeeded();
        EXPECT_FALSE(is_alive(supervisor));
        EXPECT_EQ(pid_of("api"), agent);
        EXPECT_TRUE(is_alive(agent));
    }
}

TEST_F(UserManager, TheJournalCanBeFilteredByFleetAndAddress) {
    spawn_command("api");
    await_state(spawn_command("doomed", {"false"}), "failed");
    const Words filter{"BUBBLES_FLEET=" + home.project(), "BUBBLES_ADDRESS=0.2"};
    eventually(
        "a journal entry about 0.2", [&] { return !journal(filter).empty(); }, [&] { return journal(); });
    EXPECT_THAT(journal({"BUBBLES_FLEET=" + home.project(), "BUBBLES_ADDRESS=0.3"}), IsEmpty());
}

TEST_F(UserManager, AHostThatEndsAsItEntersItsScopeLeavesNoneBehind) {
    const auto scopes = [&] { return systemctl({"list-units", "--all", "--no-legend", "*bubble-*.scope"}).out; };
    const Fd supervisor = open_process(supervisor_pid());
    const Value owner =
        home.run({"busctl", "--user", "--json=short", "call", "org.freedesktop.DBus", "/", "org.freedesktop.DBus",
                  "GetConnectionUnixProcessID", "s", "org.freedesktop.systemd1"})
            .json();
    const Fd manager = open_process(static_cast<pid_t>(owner["data"].list().at(0).integer()));

    // The manager gets the request late, and by then the host has ended but has not been reaped.
    signal_process(manager, SIGSTOP);
    spawn_command("api");
    pid_t host = 0;
    eventually("a host", [&] { return (host = static_cast<pid_t>(show("api")["host_pid"].integer())) > 0; });
    signal_process(supervisor, SIGSTOP);
    const Fd its_process = open_process(host);
    signal_process(its_process, SIGKILL);
    EXPECT_TRUE(await_end(its_process, patience));
    signal_process(manager, SIGCONT);
    eventually("the manager to be done", [&] { return systemctl({"list-jobs", "--no-legend"}).out.empty(); });
    signal_process(supervisor, SIGCONT);

    ctl({"stop"}).succeeded();
    eventually(
        "every scope to go", [&] { return scopes().empty(); }, scopes);
}

}  // namespace
}  // namespace bubbles::test

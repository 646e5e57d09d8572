// The supervisor as a unit: transient from the build tree, or installed.
#include "common/installation.hpp"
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

}  // namespace
}  // namespace bubbles::test

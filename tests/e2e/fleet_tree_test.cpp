// The tree, its limits, several fleets, and input that must be refused.
#include "common/json.hpp"
#include "common/limits.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

struct Tree : EndToEnd {
    Words addresses(const Words& options = {}) const { return column(json(Words{"list"} + options), "address"); }
};

TEST_F(Tree, NestsBubblesUnderTheirParents) {
    EXPECT_THAT(addresses(), ElementsAre("0"));
    EXPECT_EQ(spawn_command("api"), "0.1");
    EXPECT_EQ(spawn_command("docs"), "0.2");
    EXPECT_EQ(spawn_command("migrations", {"cat"}, {"--parent", "api"}), "0.1.1");
    EXPECT_EQ(spawn_command("seeds", {"cat"}, {"--parent", "0.1.1"}), "0.1.1.1");

    EXPECT_THAT(addresses(), ElementsAre("0", "0.1", "0.1.1", "0.1.1.1", "0.2"));
    EXPECT_THAT(addresses({"--parent", "api"}), ElementsAre("0.1.1", "0.1.1.1"));
    EXPECT_EQ(show("seeds")["parent"].text(), "0.1.1");
    EXPECT_TRUE(show("0")["parent"].is_null());
    EXPECT_TRUE(show("0")["pid"].is_null());
}

TEST_F(Tree, ABubbleRunsInItsOwnFolderAndKnowsWhereItIs) {
    const std::string folder = home.make_directory("back end");
    Puppet api(home, "api", {"--dir", "back end"});
    Puppet child(home, "child", {"--parent", "api"});

    EXPECT_EQ(show("api")["dir"].text(), folder);
    EXPECT_EQ(child.run({"pwd"}).line(), folder);
    EXPECT_EQ(child.run({"printenv", "BUBBLES_ADDRESS"}).line(), "0.1.1");
    EXPECT_EQ(child.run({"printenv", "BUBBLES_FLEET"}).line(), home.project());
}

TEST_F(Tree, DeleteEndsTheSubtreeAndItsAddressesAreNotUsedAgain) {
    spawn_command("docs");
    spawn_command("api");
    spawn_command("migrations", {"cat"}, {"--parent", "api"});
    const pid_t parent = pid_of("api");
    const pid_t child = pid_of("migrations");

    ctl({"delete", "api", "--yes"}).succeeded();

    EXPECT_FALSE(is_alive(parent));
    EXPECT_FALSE(is_alive(child));
    EXPECT_TRUE(is_alive(pid_of("docs")));
    EXPECT_THAT(addresses(), ElementsAre("0", "0.1"));
    kill_supervisor();
    EXPECT_EQ(spawn_command("api"), "0.3");
}

TEST_F(Tree, RootCannotBeDeleted) {
    spawn_command("api");
    EXPECT_TRUE(refused(ctl({"delete", "0", "--yes"}), "root"));
    EXPECT_THAT(addresses(), ElementsAre("0", "0.1"));
}

TEST_F(Tree, AnEditLastsAndSparesTheProcess) {
    const pid_t before = pid_of(spawn_command("api"));
    ctl({"edit", "api", "--persona", "gateway", "--grant-spawn"}).succeeded();
    ctl({"daemon", "restart"}).succeeded();

    const Value edited = show("gateway");
    EXPECT_TRUE(edited["grant_spawn"].flag());
    EXPECT_EQ(edited["pid"].integer(), before);
    EXPECT_TRUE(refused(ctl({"show", "api"}), "api"));
}

TEST_F(Tree, APersonaThatTwoBubblesShareNamesNeither) {
    spawn_command("worker");
    spawn_command("worker");
    const Outcome shown = ctl({"show", "worker"});
    EXPECT_TRUE(refused(shown, "0.1"));
    EXPECT_TRUE(refused(shown, "0.2"));
}

TEST_F(Tree, IsAtMostThirtyTwoDeep) {
    std::string deepest = "0";
    for (size_t depth = 0; depth < limits::tree_depth; ++depth) {
        deepest = spawn_command("level", {"cat"}, {"--parent", deepest});
    }
    EXPECT_EQ(await_state(deepest, "running")["address"].text(), deepest);
    EXPECT_TRUE(refused(ctl({"spawn", "level", "--parent", deepest, "--", "cat"}), "32"));
    EXPECT_EQ(addresses().size(), limits::tree_depth + 1);
}

TEST_F(Tree, FleetsRunSideBySideAndShareNothing) {
    const std::string blog = home.make_directory(home.path() + "/blog");
    Puppet api(home, "api");
    home.directory = blog;
    Puppet theme(home, "theme");
    EXPECT_EQ(theme.address(), api.address());
    EXPECT_THAT(column(json({"fleets"}), "dir"), testing::UnorderedElementsAre(home.project(), blog));

    api.ctl({"send", "0", "from the shop"}).succeeded();
    EXPECT_THAT(json({"inbox"}).list(), IsEmpty());
    EXPECT_THAT(column(json({"--fleet", home.project(), "inbox"}), "subject"), ElementsAre("from the shop"));
    EXPECT_TRUE(refused(api.ctl({"--fleet", blog, "send", "0", "trespass"})));

    ctl({"stop", "--yes"}).succeeded();
    EXPECT_EQ(show("theme")["state"].text(), "stopped");
    home.directory = home.make_directory("some/folder/of/the/shop");
    EXPECT_EQ(show("api")["state"].text(), "running");
}

TEST_F(Tree, TheEventLogResumesFromACursorAcrossARestart) {
    spawn_command("api");
    await_state("api", "running");
    const std::string cursor = column(json({"events"}), "cursor").back();
    kill_supervisor();
    ctl({"send", "api", "hello"}).succeeded();

    const Words kinds = column(json({"events", "--after", cursor}), "kind");
    EXPECT_THAT(kinds, Contains("mail.sent"));
    EXPECT_THAT(kinds, Not(Contains("bubble.spawned")));
}

struct BadInput : Tree {
    void SetUp() override {
        Tree::SetUp();
        if (IsSkipped()) return;
        await_state(spawn_command("api"), "running");
        events_before_ = ctl({"--json", "events"}).line();
    }

    void TearDown() override {
        if (IsSkipped()) return;
        EXPECT_EQ(ctl({"--json", "events"}).line(), events_before_) << "a refusal changed something";
    }

private:
    std::string events_before_;
};

TEST_F(BadInput, AnUnknownAddressIsRefusedByEveryVerbWithNearMatches) {
    for (const Words& arguments : std::vector<Words>{{"show", "apu"},
                                                     {"edit", "apu", "--persona", "other"},
                                                     {"delete", "apu", "--yes"},
                                                     {"start", "apu"},
                                                     {"stop", "apu", "--yes"},
                                                     {"sleep", "apu"},
                                                     {"wake", "apu"},
                                                     {"wait", "apu", "--state", "idle"},
                                                     {"capture", "apu"},
                                                     {"send-input", "apu", "text"},
                                                     {"inbox", "apu"},
                                                     {"contacts", "apu"},
                                                     {"introduce", "0", "apu"},
                                                     {"slot", "set", "1", "apu"},
                                                     {"list", "--parent", "apu"},
                                                     {"spawn", "child", "--parent", "apu", "--", "cat"}}) {
        const Outcome outcome = ctl(arguments);
        EXPECT_TRUE(refused(outcome, "apu"));
        EXPECT_TRUE(refused(outcome, "api"));
    }
}

TEST_F(BadInput, ASpawnNamesWhatIsMissing) {
    home.write("a-file", "");
    EXPECT_TRUE(refused(ctl({"spawn", "lost", "--dir", "nowhere", "--", "cat"}), "nowhere"));
    EXPECT_TRUE(refused(ctl({"spawn", "lost", "--dir", "a-file", "--", "cat"}), "a-file"));
    EXPECT_TRUE(refused(ctl({"spawn", "lost", "--", "no-such-program"}), "no-such-program"));
    EXPECT_TRUE(refused(ctl({"spawn", "lost", "--provider", "abacus"}), "abacus"));
    home.environment.set("PATH", home.make_directory("empty"));
    EXPECT_TRUE(refused(ctl({"spawn", "lost"}), "claude"));
}

TEST_F(BadInput, OversizedTextIsRefused) {
    const std::string too_long(limits::body_bytes + 1, 'x');
    EXPECT_TRUE(refused(ctl({"send", "api", std::string(limits::subject_bytes + 1, 's')}), "subject"));
    EXPECT_TRUE(refused(ctl({"send", "api", "subject", "-"}, too_long), "1048576"));
    EXPECT_TRUE(refused(ctl({"spawn", "talker", "--prompt", "-"}, too_long), "prompt"));
    EXPECT_TRUE(refused(ctl({"spawn", std::string(limits::name_characters + 1, 'p'), "--", "cat"}), "128"));
}

TEST_F(BadInput, InvalidTextIsRefused) {
    EXPECT_TRUE(refused(ctl({"send", "api", "caf\xe9"}), "UTF-8"));
    EXPECT_TRUE(refused(ctl({"send", "api", "subject", "-"}, std::string("cut\0short", 9)), "NUL"));
    EXPECT_TRUE(refused(ctl({"send", "api", "subject", "\xef\xbf\xbf"}), "U+FFFF"));
    EXPECT_TRUE(refused(ctl({"spawn", "", "--", "cat"}), "persona"));
    EXPECT_TRUE(refused(ctl({"spawn", "0.7", "--", "cat"}), "address"));
}

TEST_F(BadInput, TheBusRefusesAnUnknownOrMistypedOption) {
    const Words spawn =
        bus_call(fleet_path(), "Fleet", "Spawn") + Words{"sa{sv}", "docs", "2", "command", "as", "1", "cat"};
    EXPECT_TRUE(refused(home.run(spawn + Words{"colour", "s", "red"}), "colour"));
    EXPECT_TRUE(refused(home.run(spawn + Words{"grant_spawn", "s", "yes"}), "grant_spawn"));
    EXPECT_TRUE(refused(home.run(spawn + Words{"permissions", "s", "all"}), "allow-all"));
    EXPECT_TRUE(refused(home.run(spawn + Words{"memory_max", "x", "-1"}), "memory_max"));
}

TEST_F(BadInput, ABrokenConfigFileDoesNotTakeTheSupervisorDown) {
    const pid_t before = supervisor_pid();
    home.write(home.config_file(), "{\n  \"node\": \n}");
    EXPECT_TRUE(refused(ctl({"daemon", "restart"}), "config.json"));
    home.write(home.config_file(), R"({"databse_url": "postgres:///other"})");
    EXPECT_TRUE(refused(ctl({"daemon", "restart"}), "databse_url"));
    home.write(home.config_file(), "// nothing yet\n{}");
    EXPECT_EQ(supervisor_pid(), before);
}

}  // namespace
}  // namespace bubbles::test

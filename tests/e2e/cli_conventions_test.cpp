// What scripts and people rely on in every verb: statuses, JSON, standard input, and text that stays text.
#include <csignal>

#include "common/error.hpp"
#include "common/json.hpp"
#include "common/limits.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

using testing::ContainsRegex;

struct Conventions : EndToEnd {
    Outcome shell(const std::string& line) const { return home.run({"bash", "-c", line}); }
};

TEST_F(Conventions, HelpVersionAndMisuseStartNothing) {
    EXPECT_THAT(ctl({"--help"}).line(), HasSubstr("spawn"));
    EXPECT_EQ(ctl({"version"}).line(), "bubbles " + json({"version"})["version"].text());
    EXPECT_EQ(json({"config"})["file"].text(), home.config_file());
    for (const Words& words : std::vector<Words>{{},
                                                 {"frobnicate"},
                                                 {"show"},
                                                 {"list", "--colour"},
                                                 {"edit", "0.1"},
                                                 {"stop", ""},
                                                 {"introduce", "0.1"},
                                                 {"spawn", "x", "--memory-max", "lots"},
                                                 {"spawn", "x", "--parent", "0", "--no-parent"}}) {
        const Outcome outcome = ctl(words);
        EXPECT_TRUE(outcome.status == 2 && outcome.out.empty() && outcome.err.starts_with("bubblesctl: ")) << outcome;
    }
    EXPECT_TRUE(refused(ctl({"attach", "0"}), "needs a terminal"));
    EXPECT_TRUE(refused(ctl({"send", "0", "caf\xe9"}), "SUBJECT is not valid UTF-8"));
    EXPECT_TRUE(refused(ctl({"send", "0", "s", "-"}, std::string("a\0b", 3)), "BODY has a NUL"));
    EXPECT_TRUE(refused(shell("yes | bubblesctl send 0 s -"), "BODY is over the limit"));
    EXPECT_TRUE(refused(ctl({"daemon", "status", "--no-start"}), "not running"));
}

TEST_F(Conventions, CreatorsPrintTheIdAloneAndJsonIsAnObjectOrAnArray) {
    EXPECT_EQ(ctl({"spawn", "api", "--", "cat"}).out, "0.1\n");
    EXPECT_EQ(json({"spawn", "db", "--parent", "api", "--", "cat"})["address"].text(), "0.1.1");
    const int64_t id = json({"send", "api", "one"})["id"].integer();
    EXPECT_EQ(ctl({"send", "api", "two"}).out, std::to_string(id + 1) + "\n");
    EXPECT_EQ(ctl({"group", "create", "web", "api", "db"}).out, "web\n");
    EXPECT_EQ(split(ctl({"send", "@web", "all"}).out, '\n').size(), 2);

    for (const Words& words : std::vector<Words>{{"list"},
                                                 {"fleets"},
                                                 {"events"},
                                                 {"inbox"},
                                                 {"sent"},
                                                 {"contacts"},
                                                 {"search", "one"},
                                                 {"approvals"},
                                                 {"group", "list"},
                                                 {"slot", "list"}}) {
        EXPECT_TRUE(ctl(words + Words{"--json"}).json().is<List>()) << words.front();
        EXPECT_EQ(ctl(words).status, 0) << words.front();
    }
    for (const Words& words : std::vector<Words>{{"show", "api"},
                                                 {"wait", "api", "--state", "running"},
                                                 {"capture", "api"},
                                                 {"config", "get"},
                                                 {"daemon", "status"},
                                                 {"ping"}}) {
        EXPECT_TRUE(json(words).is<Record>()) << words.front();
    }
}

TEST_F(Conventions, ListDrawsTheTreeWithColourOnlyOnATerminal) {
    spawn_command("api");
    await_state(spawn_command("db", {"cat"}, {"--parent", "api"}), "running");
    EXPECT_THAT(ctl({"list"}).out, ContainsRegex("\n0\\.1 {8}api .*\n0\\.1\\.1 {8}db +running +cat"));
    EXPECT_THAT(ctl({"list"}).out, Not(HasSubstr("\x1b")));

    const Tmux coloured(home, {"bubblesctl", "list"});
    const Tmux plain(home, {"env", "NO_COLOR=1", "bubblesctl", "list"});
    coloured.await("0.1.1");
    plain.await("0.1.1");
    EXPECT_THAT(coloured.screen_with_colours(), HasSubstr("\x1b[1m"));
    EXPECT_THAT(plain.screen_with_colours(), Not(HasSubstr("\x1b[1m")));
}

TEST_F(Conventions, ALookFromTheHomeFolderDoesNotMakeEveryProjectPartOfAFleetThere) {
    const auto folder_of_fleet_from = [&](const std::string& folder) {
        home.directory = home.make_directory(folder);
        return show("0")["dir"].text();
    };
    EXPECT_EQ(folder_of_fleet_from(home.path()), home.path());
    EXPECT_EQ(folder_of_fleet_from(home.project()), home.project());
    ctl({"--fleet", home.path(), "spawn", "meant", "--", "cat"}).succeeded();
    EXPECT_EQ(folder_of_fleet_from(home.path() + "/notes"), home.path());
}

TEST_F(Conventions, TheFleetIsTheFlagThenTheVariableThenTheNearestAbove) {
    spawn_command("here");
    const std::string inner = home.make_directory("src/inner");
    home.directory = home.project() + "/src";
    EXPECT_THAT(column(json({"list"}), "persona"), Contains("here"));
    EXPECT_EQ(show(spawn_command("relative", {"cat"}, {"--dir", "inner/"}))["dir"].text(), inner);

    EXPECT_EQ(json({"list", "--fleet", "inner"}).list().size(), 1);
    home.environment.set("BUBBLES_FLEET", inner);
    EXPECT_EQ(json({"list"}).list().size(), 1);
    EXPECT_EQ(json({"list", "--fleet", ".."}).list().size(), 3);
    EXPECT_TRUE(refused(ctl({"list", "--fleet", "missing"}), "missing"));
    EXPECT_THAT(column(json({"fleets"}), "dir"), testing::UnorderedElementsAre(home.project(), inner));
}

TEST_F(Conventions, DeleteAsksOnATerminalAndNeedsYesElsewhere) {
    spawn_command("api");
    spawn_command("db", {"cat"}, {"--parent", "api"});
    EXPECT_TRUE(refused(ctl({"delete", "api"}, "y\n"), "--yes"));
    for (const std::string answer : {"n", "y"}) {
        EXPECT_EQ(json({"list"}).list().size(), 3);
        const Tmux terminal(home, {"bubblesctl", "delete", "api"});
        terminal.await("delete 0.1 (api) and the 1 below it");
        terminal.press({answer, "Enter"});
        EXPECT_EQ(terminal.await_exit(), answer == "y" ? 0 : 1);
    }
    EXPECT_EQ(json({"list"}).list().size(), 1);
}

TEST_F(Conventions, EscapeSequencesShowAsText) {
    const std::string sequence = "\x1b]0;title\x07\u202e";
    Puppet writer(home, "writer");
    writer.ctl({"send", "0", "findable " + sequence, sequence}).succeeded();
    writer.ctl({"notify", sequence}).succeeded();
    ctl({"send", "writer", sequence}).succeeded();
    for (const Words& words : std::vector<Words>{
             {"list"}, {"show", "writer"}, {"inbox", "--peek"}, {"sent"}, {"search", "findable"}, {"show", sequence}}) {
        const Outcome shown = ctl(words);
        EXPECT_THAT(shown.out + shown.err, HasSubstr("\\x1b]0;title\\x07\\u202e")) << shown;
        EXPECT_THAT(shown.out + shown.err, Not(HasSubstr("\x1b"))) << shown;
    }
    EXPECT_THAT(ctl({"events"}).out + ctl({"inbox", "--peek", "--json"}).out, Not(HasSubstr("\x1b")));
    EXPECT_EQ(json({"inbox"}).list().at(0)["body"].text(), sequence);
}

TEST_F(Conventions, InboxMarksOnlyWhatItHasPrinted) {
    Puppet writer(home, "writer");
    writer.ctl({"send", "0", "hello", "line\n#9 from 0.2"}).succeeded();
    EXPECT_TRUE(refused(shell("bubblesctl inbox >/dev/full"), "No space left"));
    EXPECT_THAT(ctl({"inbox", "--peek"}).out, HasSubstr("Subject: hello\n    line\n    #9 from 0.2\n"));
    EXPECT_EQ(json({"inbox", "0"}).list().size(), 1);
    EXPECT_EQ(ctl({"inbox"}).out, "");
    EXPECT_THAT(column(json({"inbox", "--all"}), "status"), ElementsAre("read"));

    ctl({"send", "writer", "yours"}).succeeded();
    EXPECT_EQ(json({"inbox", "writer"}).list().size(), 1);
    EXPECT_EQ(show("writer")["unread"].integer(), 1);
}

TEST_F(Conventions, InboxPrintsEveryPageOfTheLargestBodies) {
    const std::string body(limits::body_bytes, 'x');
    Puppet writer(home, "writer");
    constexpr size_t more_than_a_page = 17;
    for (size_t count = 0; count < more_than_a_page; ++count) writer.ctl({"send", "0", "big", "-"}, body).succeeded();
    EXPECT_EQ(std::ranges::count(ctl({"inbox"}).succeeded().out, 'x'), more_than_a_page * body.size());
    EXPECT_EQ(show("0")["unread"].integer(), 0);
}

TEST_F(Conventions, ASpawnThatWaitsPrintsNoAddressAndItsApprovalIsShownWhole) {
    Puppet lead(home, "lead", {"--grant-spawn"});
    const Outcome asked =
        lead.ctl({"spawn", "job", "--", "sh", "-c", "cat #" + std::string(500, 'x') + "\x1b[2Kthe-end"});
    const std::string id = std::to_string(await_approval()["id"].integer());
    EXPECT_EQ(asked.succeeded().out, "");
    EXPECT_THAT(asked.err, HasSubstr("bubblesctl approve " + id));

    const Tmux narrow(home, {"bubblesctl", "approvals"}, 60);
    std::string shown = narrow.await("bubblesctl deny");
    std::erase(shown, '\n');
    EXPECT_THAT(shown, HasSubstr(std::string(500, 'x') + "\\u001b[2Kthe-end"));
    ctl({"deny", id, "-"}, "not today").succeeded();
    EXPECT_THAT(ctl({"approvals", "--all"}).out, ContainsRegex("denied.*not today"));
}

TEST_F(Conventions, ACapThatCannotBeEnforcedIsPointedOut) {
    const Outcome spawned = ctl({"spawn", "api", "--memory-max", "1.5G", "--", "cat"});
    EXPECT_EQ(spawned.line(), "0.1");
    EXPECT_EQ(contains(spawned.err, "no effect"), !under_systemd());
    if (under_systemd()) {
        EXPECT_EQ(await_state("api", "running")["memory_max"].integer(), 3L << 29);
    }
}

TEST_F(Conventions, WaitTakesSeveralStatesAndGivesUpWithStatusOne) {
    spawn_command("api");
    EXPECT_EQ(ctl({"wait", "api", "--state", "failed,running"}).out, "running\n");
    EXPECT_TRUE(refused(ctl({"wait", "api", "--state", "asleep", "--timeout", "0.05"}), "running"));
    EXPECT_TRUE(refused(ctl({"wait", "api", "--state", "dozing"}), "dozing"));
}

TEST_F(Conventions, FollowPrintsEachEventOnceThroughACrash) {
    spawn_command("api");
    Program follower = home.start({"bubblesctl", "events", "--follow", "--json", "--after", "0"});
    follower.await_output("bubble.spawned");
    kill_supervisor();
    ctl({"slot", "set", "1", "api"}).succeeded();
    ctl({"stop"}).succeeded();
    const Words logged = column(json({"events", "--after", "0"}), "cursor");
    follower.await_output(fmt::format("\"cursor\":\"{}\"", logged.back()));
    follower.signal(SIGTERM);
    List followed;
    for (const std::string& line : split(follower.finish().out, '\n')) followed.push_back(parse_json(line));
    followed.resize(logged.size());
    EXPECT_EQ(column(followed, "cursor"), logged);
    EXPECT_THAT(shell("bubblesctl events --follow | head -1").line(), ContainsRegex("^[0-9]{4}-"));
}

TEST_F(Conventions, ConfigHidesAPasswordAndSetsTheFleetsSettings) {
    ctl({"config", "set", "permissions", "plan"}).succeeded();
    EXPECT_EQ(ctl({"config", "get", "permissions"}).out, "plan\n");
    EXPECT_TRUE(refused(ctl({"config", "set", "permissions", "everything"}), "everything"));
    EXPECT_TRUE(refused(ctl({"config", "set", "node", "x"}), home.config_file()));
    for (const std::string url : {"postgresql://me:hunter2@db/x", "host=db password=hunter2"}) {
        home.write(home.config_file(), to_json(Record{{"database_url", url}}));
        EXPECT_THAT(ctl({"config"}).line(), Not(HasSubstr("hunter2")));
    }
    home.write(home.config_file(),
               R"({"escalation": {"url": "http://127.0.0.1/hunter2", "headers": ["Key: hunter2"]}})");
    EXPECT_THAT(ctl({"config"}).line(), Not(HasSubstr("hunter2")));
}

TEST_F(Conventions, ConfigSetsWhatIsForAllFleetsAndLeavesTheUsersFileAlone) {
    const std::string users = R"({"runaway_hops": 7}  // mine)";
    home.write(home.config_file(), users);
    const pid_t command = pid_of(spawn_command("api"));
    EXPECT_TRUE(refused(ctl({"escalation", "test"})));
    ctl({"config", "set", "escalation.command", R"(["touch", ")" + home.project() + R"(/pushed"])"}).succeeded();
    ctl({"escalation", "test"}).succeeded();
    EXPECT_TRUE(home.has("pushed"));
    EXPECT_EQ(pid_of("api"), command);

    ctl({"config", "set", "escalation.mail", "90m"}).succeeded();
    EXPECT_TRUE(refused(ctl({"config", "set", "escalation.mail", "soon"}), "such as 90s"));
    EXPECT_EQ(ctl({"config", "get", "escalation.mail"}).line(), "1h30m");
    ctl({"config", "set", "escalation.mail", "default"}).succeeded();
    EXPECT_EQ(ctl({"config", "get", "escalation.mail"}).line(), "30m");
    EXPECT_TRUE(refused(ctl({"config", "set", "leader", "ctrl+a"}), "monitor.leader"));
    EXPECT_TRUE(refused(ctl({"config", "set", "monitor.leader", "x"}), "control key"));
    EXPECT_TRUE(refused(ctl({"config", "set", "monitor.theme", "pink"}), "default, dark, light"));
    EXPECT_THAT(ctl({"doctor"}).out, HasSubstr("set.json are valid"));
    EXPECT_THAT(ctl({"budget", "20"}).err, HasSubstr("bubblesctl budget 0 20"));
    EXPECT_TRUE(refused(ctl({"config", "set", "runaway_hops", "9"}), "comes first"));
    EXPECT_EQ(home.read(home.config_file()), users);
}

TEST_F(Conventions, SeveralBubblesAreStoppedOrDeletedAtOnce) {
    for (const char* name : {"one", "two", "three"}) spawn_command(name, {"cat"});
    spawn_command("child", {"cat"}, {"--parent", "one"});
    ctl({"stop", "two", "three"}).succeeded();
    for (const char* name : {"two", "three"}) EXPECT_EQ(show(name)["state"].text(), "stopped");
    EXPECT_TRUE(refused(ctl({"delete", "one", "tow", "--yes"}), "did you mean"));
    EXPECT_TRUE(refused(ctl({"delete", "one", "0", "--yes"}), "root"));
    EXPECT_THAT(json({"delete", "one", "child", "two", "--yes"}).texts(),
                testing::UnorderedElementsAre("0.1", "0.1.1", "0.2"));
    EXPECT_THAT(column(json({"list"}), "persona"), ElementsAre("root", "three"));
}

TEST_F(Conventions, AttachBindsAndJumpsToSlotsAndLeavesOnTheConfiguredLeader) {
    home.write(home.config_file(), R"({"monitor": {"leader": "ctrl+a"}})");
    spawn_command("one", {"sh", "-c", "echo first screen; cat"});
    spawn_command("two", {"sh", "-c", "echo second screen; trap 'stty size' WINCH; while :; do read line; done"});
    ctl({"slot", "set", "2", "two"}).succeeded();

    const Tmux terminal(home, {"bubblesctl", "attach", "one"});
    terminal.await("first screen");
    terminal.press({"C-a", "1"});
    terminal.await("0.1 is in slot 1");
    terminal.press({"C-a", "2"});
    terminal.await("second screen");
    terminal.resize(90, 30);
    terminal.await("30 90");
    terminal.press({"C-a", "C-a"});
    EXPECT_EQ(terminal.await_exit(), 0);
    EXPECT_EQ(terminal.ask("#{alternate_on}"), "0");
    EXPECT_THAT(column(json({"slot", "list"}), "address"), ElementsAre("0.1", "0.2"));
    EXPECT_EQ(show("two")["state"].text(), "running");
}

}  // namespace
}  // namespace bubbles::test

// The tree and its dialogs, the grid, and diving.
#include <csignal>

#include "e2e/monitor_fixture.hpp"

namespace bubbles::test {
namespace {

using Tree = MonitorTest;

TEST_F(Tree, ANewBubbleIsMadeEditedAndDeletedByItsDialogs) {
    model();
    home.make_directory("services/api");
    open();
    press({"n"});
    type("api\rnowhere\r");
    press({"Down", "Down", "Enter", "Enter"});
    type("@say Ready to serve\r ");
    press({"Enter", "Enter", "Enter"});
    see("shop/nowhere", HasSubstr("@say Ready to serve"));

    press({"BTab", "BTab", "BTab", "BTab", "BTab", "BTab", "C-u", "s", "Down", "Right"});
    see("services/api/");
    press({"Down", "C-s"});
    see_selected("0.1 api ⚡");
    const Value made = await_state("api", "idle");
    EXPECT_EQ(made["dir"].text(), home.project() + "/services/api");
    EXPECT_EQ(made["model"].text(), "opus");
    see("Ready to serve");

    press({"e", "C-w"});
    type("backend\r\025haiku\r");
    press({"Right", "Enter", "n", "Enter"});
    see("0.1 backend", Not(HasSubstr("⚡")));
    EXPECT_EQ(show("0.1")["model"].text(), "haiku");
    EXPECT_EQ(show("0.1")["permissions"].text(), "accept-edits");

    spawn_echo("helper", {"--parent", "0.1"});
    see("0.1.1 helper");
    press({"N"});
    escape_from("New bubble under 0 root");
    press({"d"});
    see("and 1 bubble under it?");
    press({"n"});
    see_no("under it?");
    press({"d", "y"});
    see_no("helper");
    EXPECT_THAT(column(json({"list"}), "address"), ElementsAre("0"));
    press({"d"});
    see("Root cannot be deleted");
}

TEST_F(Tree, KeysStartStopAndSleepABubbleAndShowAnEndedOnesOutput) {
    spawn_command("job", {"sh", "-c", "echo x >> runs; seq 200; printf '%0150d end\\n' $(wc -l < runs); cat"});
    open();
    press({"j"});
    see("200");
    if (under_systemd()) {
        see(" MB · ask");
        see(" MB\n");
    }
    press({"o"});
    see("\n200\n");
    press({"PPage"});
    see_no("\n200\n");
    press({"Home"});
    see("\n1\n2\n");
    press({"End", "q", "z"});
    await_state("job", "asleep");
    see("1 asleep");
    press({"s"});
    await_screen("job", "2 end");
    press({"S"});
    see("1 stopped");
    press({"Enter"});
    see("s start again", HasSubstr("2 end"));
    EXPECT_EQ(show("job")["state"].text(), "stopped");
    press({"s"});
    await_screen("job", "3 end");
}

TEST_F(Tree, IntroducesAndMakesEditsAndDeletesGroups) {
    model();
    for (const char* name : {"api", "docs", "tests"}) spawn_echo(name);
    open();
    press({"i", "Down", "Enter", "Enter"});
    see("at least two");
    press({"Down", "Enter", "Enter"});
    see("Introduced 2 bubbles");
    EXPECT_THAT(column(json({"contacts", "docs"}), "address"), ElementsAre("0", "0.1"));

    press({"g", "Space", "Down", "Space", "C-s"});
    type("writers\ry\ry\r");
    see("0.3 tests {writers}");
    see("{writers*}");
    EXPECT_THAT(column(json({"contacts", "tests"}), "address"), Contains("0.2"));

    press({"Home", "c"});
    type("Stand-up\x13");
    see("Sent to 2 bubbles");
    press({"e", "Down", "Down", "Enter", "Down", "Space", "Up", "Enter"});
    see("0.1 api {writers}");
    EXPECT_THAT(json({"group", "list"}).list().at(0)["members"].texts(), ElementsAre("0.1", "0.3"));

    ctl({"group", "create", "doomed", "docs"}).succeeded();
    see("{doomed} (1)");
    press({"G", "Enter"});
    see("Delete the group doomed?");
    press({"a"});
    see_no("docs");
    press({"G", "y"});
    see_no("{writers}");
    EXPECT_THAT(column(json({"contacts", "tests"}), "address"), Contains("0"));
    EXPECT_EQ(show("api")["state"].text(), "running");
}

TEST_F(Tree, SlotsBindAndJumpFromTheTreeAndFromInsideABubble) {
    spawn_echo("one");
    spawn_echo("two");
    open();
    press({"Down", "7"});
    see("one [7]");
    press({"m", "1"});
    see("one [1]");

    // What follows the key that dives is the bubble's, however fast it is typed.
    type("j\rfirst\r");
    see("two got first", Not(HasSubstr("0 root")));
    type("\0342");
    see("0.2 is in slot 2");
    type("\0341second\r");
    see("one got second");
    type("\034?");
    see("tab queue");
    type("\034o");
    see("esc back");
    type("qthird\r");
    see("one got third");
    come_back();
    see_selected("0.1 one [1]");

    press({"m", "-"});
    see_no("one [1]");
    press({"2"});
    see_no("0 root");
    see("two got first");
    press({"C-d"});
    see("0.2 has ended");
}

TEST_F(Tree, WhatIsStillTypedAfterADiveHasEndedIsNotTakenForKeys) {
    spawn_echo("api");
    open();
    press({"j", "Enter"});
    see_no("0 root");
    ctl({"stop", "api"}).succeeded();
    see("0.1 has ended");
    type("a good day\r");
    press({"C-\\"});
    see_no("0.1 has ended");
    see_selected("0.1 api");
    EXPECT_EQ(show("api")["state"].text(), "stopped");
}

TEST_F(Tree, ANeedInAnotherFleetShowsDuringADive) {
    const std::string other = home.make_directory(home.path() + "/garden");
    spawn_echo("api");
    open();
    press({"j", "Enter"});
    see_no("0 root");
    ctl({"--fleet", other, "notify", "water me"}).succeeded();
    see("Something needs you in garden");
}

TEST_F(Tree, WhatWasSavedInTheEditorOutlivesTheMonitor) {
    const std::string editor = home.write("editor", "echo saved words > \"$1\"; echo editing; exec cat");
    home.environment.set("EDITOR", "sh " + editor);
    spawn_echo("api");
    open();
    press({"j", "c"});
    type("Notes\r\x0f");
    see("editing");
    kill(terminal().pid(), SIGHUP);
    terminal().await_exit();

    open();
    press({"j", "c"});
    see("saved words");
}

TEST_F(Tree, EnterOnRootStartsItsAgent) {
    model();
    open();
    press({"Enter"});
    await_state("0", "idle");
    see("Claude Code");
    come_back();
    see("1 idle");
}

TEST_F(Tree, TheLeaderKeyCanBeAnother) {
    configure(R"({"leader": "ctrl+a"})");
    spawn_echo("one");
    open();
    type("j\rhello\r");
    see("one got hello");
    press({"C-a", "C-a"});
    see("? help");
}

TEST_F(Tree, FiltersFoldsAndFollowsTheMouse) {
    spawn_echo("api");
    spawn_echo("日本語", {"--parent", "api"});
    spawn_echo("docs");
    open();
    click("▾ ◆ 0.1");
    see("0.1 api (1)", Not(HasSubstr("日本語")));
    type("/本\r");
    see_selected("0.1.1 日本語");
    see_no("docs");
    escape_from("clear filter");
    press({"h"});
    see_selected("0.1 api");
    press({"Left", "l", "k", "Up"});
    see_selected("0.2 docs");
    type("\x1b[<64;5;5M");
    see_selected("0 root");

    click("0.1.1 日本語");
    see("日本語 is here");
    press({"v"});
    see_no("is here");
    click("0.1.1 日本語");
    see_no("0 root");
    come_back();
    click("? help");
    see("start or wake");
    press({"End"});
    escape_from("erase a word");
}

TEST_F(Tree, TheLesserKeysOfTheTreeAndItsFields) {
    spawn_command("wide", {"sh", "-c", "printf 'left%0110dright' 0; cat"});
    spawn_echo("child", {"--parent", "wide"});
    open({"bubbles"}, 80, 24);
    press({"/"});
    type(
        "xwd\x01\x04\x06i\x05"
        "e");
    see_selected("0.1 wide");
    press({"Home", "Right", "DC", "End", "C-b", "Left", "i", "Up"});
    see("Filter: wide");
    see_selected("0 root");
    press({"Down", "F1"});
    see("Filter or search");
    press({"Space", "F1"});
    escape_from("Filter: wide");

    press({"3", "m", "BSpace"});
    see("Slot 3 is free");
    press({"m"});
    escape_from("Slot for 0.1 wide");
    press({"i", "h"});
    see("wide (1)");
    press({"l", "/"});
    type("child\r ");
    escape_from("Introduce: 0.1.1 child");
    escape_from("clear filter");
    press({"C-b"});
    see_selected("0 root");
    press({"C-f"});
    see_selected("0.1.1 child");

    press({"F", "q", "C", "j", "k", "h", "Right", "o"});
    see("left000");
    press({"l", "Right", "l"});
    see_no("left000");
    press({"h", "Left", "h"});
    see("left000");
    press({"o", "C", "Home"});
    type("\x1b[<65;5;5M");
    see_selected("0.1.1 child");
}

TEST_F(Tree, PastedTextIsNeverCommands) {
    spawn_echo("api");
    open();
    press({"Down"});
    terminal().paste("dy\nSq");
    press({"/"});
    terminal().paste("api\nrunning\n");
    see("Filter: api running");
    EXPECT_EQ(show("api")["state"].text(), "running");
}

TEST_F(Tree, ThePermissionModeAndTheThemeLastAndNoSettingsFileIsWritten) {
    open();
    press({"C-p"});
    see("allow-all");
    const auto see_background = [&](const std::string& colour) {
        eventually("the background " + colour,
                   [&] { return contains(terminal().screen_with_colours(), "48;5;" + colour); });
    };
    press({"t", "Down"});
    see_background("234");
    escape_from("Themes");
    eventually("the old theme", [&] { return !contains(terminal().screen_with_colours(), "48;5;234"); });
    press({"t", "Down", "Down", "Enter", "q"});
    EXPECT_EQ(terminal().await_exit(), 0);

    open();
    see("allow-all");
    see_background("231");
    press({"C-p"});
    see_no("allow-all");
    EXPECT_FALSE(home.has(home.config_file()));
}

TEST_F(Tree, TheGridAndTheFleetMenuReachEveryFleet) {
    spawn_echo("api");
    ctl({"sleep", spawn_echo("dozer")}).succeeded();
    spawn_echo("poster", {"--fleet", home.make_directory(home.path() + "/blog")});
    open();
    press({"M-c"});
    see("api is here");
    see("poster is here", Not(HasSubstr("dozer")));
    press({"v"});
    see_no("is here");
    type("l\rhello\r");
    see("poster got hello");
    come_back();
    spawn_echo("late");
    see("0.3 late · shop");
    EXPECT_EQ(show("dozer")["state"].text(), "asleep");

    press({"M-r"});
    see("~/blog");
    press({"Down", "Enter"});
    see("bubbles · blog");
    see("0 root", HasSubstr("0.1 poster"));
}

TEST_F(Tree, ADiveTakesTheTerminalsSizeAndNoOtherViewerChangesIt) {
    spawn_command("sizer", {"sh", "-c", "while read -r x; do echo $x $(stty size); done"});
    open();
    terminal().resize(100, 28);
    type("j\rfirst\r");
    see("first 28 100");
    terminal().resize(140, 35);
    eventually("the new size", [&] {
        type("second\r");
        return contains(terminal().screen(), "second 35 140");
    });

    const Tmux narrow(home, {"bubbles"}, 80, 24);
    narrow.await("sizer");
    narrow.press({"j"});
    narrow.await("second 35 140");
    narrow.press({"Enter"});
    narrow.await_gone("0 root");
    narrow.await("second 35 140");
    type("third\r");
    see("third 35 140");

    come_back();
    const Words lines = split(terminal().screen(), '\n');
    EXPECT_EQ(display_width(lines.at(1)), 140);
    EXPECT_THAT(lines.at(34), HasSubstr("? help"));
    terminal().resize(20, 5);
    see("Too small");
    terminal().resize(80, 24);
    see_selected("0.1 sizer");
}

TEST_F(Tree, ABigFleetKeepsItsOrderCursorAndFolds) {
    home.run({"sh", "-c", "for n in $(seq 298); do bubblesctl spawn job$n -- true || exit; done"}).succeeded();
    spawn_echo("child", {"--parent", "0.298"});
    spawn_echo("last");
    open({"bubbles"}, 80, 24);
    const std::string top = see("0.10 job10", HasSubstr("0.9 job9"));
    EXPECT_LT(top.find("0.9 job9"), top.find("0.10 job10"));
    press({"NPage", "NPage"});
    see_selected("0.38 job38");
    press({"End", "Up", "Up", "Left", "Down"});
    see_selected("0.299 last");
    const auto tree_in = [](const std::string& screen) {
        Words rows;
        for (const std::string& line : split(screen, '\n')) {
            if (contains(line, "│")) rows.push_back(line.substr(0, line.find("│")));
        }
        return rows;
    };
    const Words before = tree_in(see("last is here"));
    type("\rhello\r");
    see("last got hello");
    come_back();
    see("? help", testing::ResultOf(tree_in, before));

    press({"q"});
    terminal().await_exit();
    open({"bubbles"}, 80, 24);
    press({"Up"});
    see("0.298 job298 (1)");
}

}  // namespace
}  // namespace bubbles::test

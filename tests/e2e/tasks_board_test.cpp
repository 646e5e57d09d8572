// The monitor's task board.
#include "monitor_fixture.hpp"

namespace bubbles::test {
namespace {

struct Board : MonitorTest {};

TEST_F(Board, TakesATaskFromItsAssignmentToItsAcceptance) {
    spawn_command("api");
    open();
    press({"K"});
    see("No tasks yet");
    press({"n"});
    see("New task");
    for (const char* text : {"api", "Add the page", "0", "", "", "cat page"}) {
        if (*text != '\0') type(text);
        press({"Tab"});
    }
    press({"C-s"});
    see("Assigned task 1");
    see("1 Add the page");

    ctl({"task", "submit", "1"}).succeeded();
    see("sent back, 1 of 3");
    press({"Enter"});
    see("cat: page: No such file");
    home.write("page", "The page\n");
    press({"S"});
    see("Submit task 1?");
    press({"y"});
    see("│ The page");
    press({"r"});
    see("Reject task 1");
    type("Too short");
    press({"C-s"});
    see("assigned: rejected by the operator");
    press({"q"});

    ctl({"task", "submit", "1"}).succeeded();
    see("needs your verdict");
    see("1 needs you");
    press({"y"});
    see("Accept task 1?");
    press({"y"});
    see("1 Done");
    EXPECT_THAT(column(json({"inbox", "--peek"}), "subject"), ElementsAre("Task 1 done: Add the page"));
    EXPECT_THAT(column(json({"task", "show", "1"})["steps"], "note"), Contains("Too short"));

    ctl({"task", "assign", "api", "Another"}).succeeded();
    see("2 Another");
    press({"Left"});
    press({"d"});
    see("Cancel task 2?");
    press({"y"});
    see("1 Returned");
    press({"s"});
    see("Retry task 2");
    press({"C-s"});
    see("1 Assigned");
}

TEST_F(Board, AppliesAFleetFileOnceItsWholePlanHasBeenSeen) {
    home.write("fleet.json", R"({"bubbles": [{"persona": "api", "command": "cat"}]})");
    open({"bubbles"}, 100, 12);
    const auto ask_for_the_plan = [&] {
        press({"a"});
        see("Apply a fleet file");
        press({"C-s"});
    };
    press({"K"});
    see("No tasks yet");
    ask_for_the_plan();
    see("bubbles, item 1 (api): ");
    press({"q"});
    see("No tasks yet");
    home.write("fleet.json",
               R"({"bubbles": [{"persona": "api", "command": ["cat"]}, {"persona": "ui", "command": ["cat"]},
                                             {"persona": "last", "command": ["cat"], "grant_spawn": true}]})");
    ask_for_the_plan();
    see("3 changes", Not(HasSubstr("y apply")));
    press({"End"});
    see("grant_spawn: true");
    press({"y"});
    see("Make 3 changes?");
    press({"y"});
    see("Made 3 changes.");
    EXPECT_TRUE(show("last")["grant_spawn"].flag());
}

}  // namespace
}  // namespace bubbles::test

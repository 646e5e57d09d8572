// The monitor's room view.
#include "monitor_fixture.hpp"

namespace bubbles::test {
namespace {

struct RoomView : MonitorTest {
    void alice_says(const std::string& room, const std::string& text) const {
        home.run({"env", "BUBBLES_AGENT_ID=alice", "bubblesctl", "say", room, text}).succeeded();
    }
};

TEST_F(RoomView, TheOperatorMakesARoomTalksAndLooksAfterIt) {
    spawn_command("api");
    open();
    press({"R"});
    see("No rooms yet");
    press({"n"});
    type("team\r");
    see("Nothing has been said");
    press({"a"});
    type("api");
    press({"C-s"});
    see("api 0.1@shop");
    press({"o"});
    type("guests\r");
    see("open to guests");

    alice_says("team", "hello \x1b[2Jthere");
    see("hello \\x1b[2Jthere", HasSubstr("alice unverified"));
    see("1 unread in rooms");
    press({"Enter"});
    see_no("unread in rooms");
    type("@api half a thought");
    escape_from("› @api half");
    press({"Enter"});
    see("› @api half a thought");
    press({"Enter"});
    see("Told 1 bubble");
    EXPECT_THAT(column(json({"inbox", "api"}), "subject"), ElementsAre("In the room \"team\", operator mentions you"));

    escape_from("new line");
    type("/hello\r");
    see_no("half a thought");
    escape_from("matching");
    press({"c"});
    type("alice\tjust for you");
    press({"C-s"});
    see_selected("@ alice");
    press({"d", "y"});
    see_selected("# team");
    ctl({"clear", "--yes"}).succeeded();
    see("No rooms yet");
}

TEST_F(RoomView, ScrollingBackLoadsOlderMessagesAndStaysStill) {
    home.run({"sh", "-c", "for n in $(seq 110); do bubblesctl say log \"line $n.\"; done"}).succeeded();
    open();
    press({"R"});
    see("line 110.");
    press({"Home", "Home"});
    see("line 1.");
    alice_says("log", "the latest");
    see("alice unverified", HasSubstr("line 1."));
    press({"End"});
    see("the latest");
}

}  // namespace
}  // namespace bubbles::test

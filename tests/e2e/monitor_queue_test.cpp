// The queue of what needs the operator, alerts, and mail.
#include <systemd/sd-bus.h>

#include "e2e/monitor_fixture.hpp"

namespace bubbles::test {
namespace {

// A desktop's notification service, on a bus of its own.
class Notifications {
public:
    explicit Notifications(const Home& home)
        : address_("unix:path=" + home.root() + "/desktop-bus"),
          daemon_(home.start({"dbus-daemon", "--session", "--nofork", "--print-address", "--address", address_})) {
        daemon_.await_output("guid=");
        sd_bus* bus = nullptr;
        sd_bus_new(&bus);
        bus_.reset(bus);
        sd_bus_set_address(bus, address_.c_str());
        sd_bus_set_bus_client(bus, 1);
        sd_bus_start(bus);
        EXPECT_GE(sd_bus_request_name(bus, "org.freedesktop.Notifications", 0), 0);
    }

    const std::string& address() const { return address_; }

    // Its summary and body. It never answers, as a desktop that hangs would not.
    Words await_one() {
        Words texts;
        eventually("a notification", [&] {
            sd_bus_message* message = nullptr;
            sd_bus_process(bus_.get(), &message);
            if (message != nullptr && sd_bus_message_has_signature(message, "susssasa{sv}i") > 0 &&
                sd_bus_message_is_method_call(message, "org.freedesktop.Notifications", "Notify") > 0) {
                const char* summary = nullptr;
                const char* body = nullptr;
                sd_bus_message_skip(message, "sus");
                sd_bus_message_read(message, "ss", &summary, &body);
                texts = {summary, body};
            }
            sd_bus_message_unref(message);
            return !texts.empty();
        });
        return texts;
    }

private:
    std::string address_;
    Program daemon_;
    std::unique_ptr<sd_bus, decltype(&sd_bus_close_unref)> bus_{nullptr, sd_bus_close_unref};
};

struct Queue : MonitorTest {
    void ask_to_run(const std::string& persona, const std::string& command) {
        const size_t before = json({"approvals"}).list().size();
        spawn_agent(persona, call("Bash", {{"command", command}}));
        eventually("its request", [&] { return json({"approvals"}).list().size() > before; });
    }
    void await_file(const std::string& name) const {
        eventually("the file " + name, [&] { return home.has(name); });
    }
};

TEST_F(Queue, AShortRequestIsAnsweredOnTheBottomLineAndASecondKeyDoesNotLandOnTheNext) {
    ask_to_run("api", "touch first");
    ask_to_run("docs", "touch second");
    open();
    see("! 0.1 api wants Bash: touch first", HasSubstr("2 need you"));
    type("yy");
    await_file("first");
    see("! 0.2 docs wants Bash: touch second");
    see("r refuse");
    EXPECT_THAT(column(json({"approvals"}), "address"), ElementsAre("0.2"));
    press({"r"});
    see("Nothing needs you");
    EXPECT_THAT(column(json({"approvals", "--all"}), "decision"), ElementsAre("allowed", "denied"));
    EXPECT_FALSE(home.has("second"));
}

TEST_F(Queue, ALongRequestIsAllowedOnlyOnceItsEndWasOnScreen) {
    std::string command;
    for (int line = 1; line <= 25; ++line) command += "touch file" + std::to_string(line) + '\n';
    ask_to_run("api", command + "touch last");
    open({"bubbles"}, 80, 24);
    see("y read it all");
    press({"y"});
    see("space read on", Not(HasSubstr("y allow")));
    press({"y"});
    see("│ touch last");
    see("y allow");
    EXPECT_EQ(json({"approvals"}).list().size(), 1);
    press({"y"});
    await_file("last");
}

TEST_F(Queue, AnEditShowsAsADiffAndIsRefusedWithAReason) {
    const std::string file = home.write("price.py", "net = 10\ntax = 1\n");
    spawn_agent("api", call("Read", {{"file_path", file}}) + call("Edit", {{"file_path", file},
                                                                           {"old_string", "net = 10\ntax = 1"},
                                                                           {"new_string", "net = 10\ntax = 2"}}));
    open();
    see("wants Edit");
    press({"Tab"});
    see("   net = 10\n - tax = 1\n + tax = 2\n");
    press({"R"});
    type("The tax is fixed by law\r");
    model().await("The tax is fixed by law");
    EXPECT_EQ(home.read(file), "net = 10\ntax = 1\n");
}

TEST_F(Queue, QuestionsTakeADigitTicksOrOnesOwnWords) {
    const auto question = [](const char* text, bool several) {
        return Record{{"question", text},
                      {"header", "Choice"},
                      {"multiSelect", several},
                      {"options", std::vector<Record>{{{"label", "Red"}, {"description", "warm"}},
                                                      {{"label", "Blue"}, {"description", "cool"}}}}};
    };
    spawn_agent("api",
                call("AskUserQuestion", {{"questions", std::vector{question("Which one?", false)}}}) +
                    call("AskUserQuestion",
                         {{"questions", std::vector{question("Which all?", true), question("And why?", false)}}}));
    open();
    see("asks: Which one?");
    press({"Tab"});
    see("1-9 choose");
    press({"2"});
    model().await(R"("Which one?"="Blue")");
    see("Which all? (any number)");
    press({"a", "Space", "Down", "Space", "Enter"});
    type("no idea, yet");
    press({"BTab", "Enter", "Enter"});
    EXPECT_THAT(model().await(R"("And why?"="no idea, yet")").result, HasSubstr(R"("Which all?"="Red, Blue")"));
}

TEST_F(Queue, TheStateIsRightAfterARefusalOnScreenAnInterruptionAndARateLimit) {
    home.environment.set("CLAUDE_CODE_MAX_RETRIES", "0");
    ask_to_run("api", "touch made");
    open();
    press({"Tab", "Enter"});
    see("Do you want to proceed?");
    escape_from("Do you want to proceed?");
    come_back();
    see("Nothing needs you");
    press({"q"});
    see("○ 0.1 api");

    ctl({"send", "api", "Work", "@gate never"}).succeeded();
    model().await("@gate never");
    see("● 0.1 api");
    press({"Enter"});
    see_no("0 root");
    press({"Escape"});
    see("Interrupted");
    come_back();
    see("○ 0.1 api");

    ctl({"send", "api", "More", "@error 429"}).succeeded();
    see("1 needs you", Not(HasSubstr("working")));
}

TEST_F(Queue, HoldsFailuresNoticesAndMailOldestFirst) {
    spawn_command("job", {"sh", "-c", "test -e again && exec cat; touch again; echo out of coffee; exit 3"});
    await_state("job", "failed");
    Puppet api(home, "api");
    api.ctl({"notify", "look at \x1b[2Jme"}).succeeded();
    api.ctl({"send", "0", "Which version?", "Two or three"}).succeeded();
    open();
    see("3 need you");
    press({"Tab"});
    see("out of coffee");
    press({"Tab"});
    see_selected(R"(look at \x1b[2Jme)");
    press({"Tab"});
    see("Two or three");
    press({"BTab", "BTab"});
    see("s start again");
    EXPECT_EQ(show("0")["unread"].integer(), 1);
    press({"s"});
    await_state("job", "running");
    for (const char* left : {"1 of 2", "1 of 1"}) {
        see(left);
        see("x dismiss");
        press({"x"});
    }
    see("Nothing needs you");
    EXPECT_EQ(show("0")["unread"].integer(), 0);
    EXPECT_TRUE(show("api")["attention"].is_null());
}

TEST_F(Queue, ADialogThatOnlyTheAgentShowsIsAnsweredByDiving) {
    model();
    spawn_agent("api", "@say hi", {"--dir", home.make_directory(home.root() + "/untrusted")});
    open();
    see("0.1 api waits");
    press({"Tab"});
    see("enter dives in");
    see("No, exit", Not(HasSubstr("y allow")));
    press({"Enter"});
    see_no("enter dives in");
    see("No, exit");
}

TEST_F(Queue, ANewNeedRingsTitlesNotifiesAndShowsABannerInADive) {
    Puppet api(home, "api");
    spawn_echo("docs");
    Notifications desktop(home);
    open({"env", "DBUS_SESSION_BUS_ADDRESS=" + desktop.address(), "bubbles"});
    terminal().command({"set-hook", "-g", "alert-bell", "set -g @rang yes"});
    api.ctl({"notify", "<b>tea</b> & cake"}).succeeded();
    EXPECT_THAT(desktop.await_one(), ElementsAre("Bubbles · shop", "0.1 api says: &lt;b&gt;tea&lt;/b&gt; &amp; cake"));
    see("0.1 api ⚑");
    eventually("the title", [&] { return terminal().ask("#{pane_title}") == "1 needs you · bubbles · shop"; });
    eventually("the bell", [&] { return terminal().ask("#{@rang}") == "yes"; });
    press({"x"});
    see("Nothing needs you");

    type("jj\rhello\r");
    const std::string intact = see("docs got hello");
    api.ctl({"send", "0", "Which version?"}).succeeded();
    see("0.1 api wrote: Which version?");
    see("docs got hello", intact);
    press({"C-\\", "Tab"});
    see_selected("Which version?");
}

using Mail = MonitorTest;

TEST_F(Mail, IsReadOnlyOnceOpenedAndAReplyJoinsItsThread) {
    Puppet api(home, "api");
    api.ctl({"send", "0", "Which \x1b]2;x\aversion?", "Two\x1b[31m or three"}).succeeded();
    open();
    see("0 root ✉1");
    press({"M"});
    see(R"(Two\x1b[31m or three)", HasSubstr(R"(Which \x1b]2;x\x07version?)"));
    EXPECT_THAT(column(api.ctl({"sent", "--json"}).json(), "status"), ElementsAre("delivered"));
    press({"Enter"});
    see("· read");
    press({"r"});
    type("Three.\r");
    terminal().paste("q\nd");
    press({"C-s"});
    see("· replied");
    see("· delivered");
    EXPECT_THAT(column(api.ctl({"inbox", "--json"}).json(), "body"), ElementsAre("Three.\nq\nd"));
    see_no("· delivered");
}

TEST_F(Mail, IsOpenedAndAnsweredFromTheQueue) {
    configure(R"({"mouse": false})");
    Puppet api(home, "api");
    api.ctl({"send", "0", "Report", std::string(30, '\n') + "The last line"}).succeeded();
    api.ctl({"send", "0", "Lunch?"}).succeeded();
    open();
    EXPECT_EQ(terminal().ask("#{mouse_any_flag}"), "0");
    press({"Tab"});
    see("space read on");
    press({"Space"});
    see("The last line");
    press({"l", "h", "Right", "r"});
    type("At noon\x13");
    see("1 needs you");
    see("enter open");
    press({"Enter"});
    see("Thread · 1 message");
    see_no("needs you");
    press({"Space"});
    see("The last line");
    press({"M", "r"});
    type("Or later\x13");
    see("Lunch? (3)");
    EXPECT_THAT(column(json({"inbox", "api"}), "body"), ElementsAre("At noon", "Or later"));
}

TEST_F(Mail, ShowsTrafficBetweenAgentsAndSearchesAllOfIt) {
    Puppet api(home, "api");
    spawn_echo("docs");
    ctl({"introduce", "api", "docs"}).succeeded();
    api.ctl({"send", "docs", "Schema", "The marmalade column is gone"}).succeeded();
    home.run({"sh", "-c", "for n in $(seq 110); do bubblesctl send docs \"Chore $n\" || exit; done"}).succeeded();
    open();
    press({"M"});
    see("100 threads, and older ones");
    press({"End", "End"});
    see_selected("0.1 api → 0.2 docs");
    press({"a", "End", "End"});
    see("only yours · 110 threads");
    type("/marmalade\r");
    see("1 thread\n", HasSubstr("The marmalade column is gone"));
    escape_from("matching");
    EXPECT_EQ(show("docs")["unread"].integer(), 111);
}

TEST_F(Mail, ADraftOutlivesAMistakeEscapeTheSupervisorAndTheMonitor) {
    spawn_echo("docs");
    home.environment.set("EDITOR", "sed -i 's/short/a long text/'");
    open();
    press({"M", "c"});
    type("dogs\rRelease notes\rshort\x0f");
    see("a long text");
    press({"C-s"});
    see("0.1");
    kill_supervisor();
    escape_from("Release notes");
    press({"C-c"});
    EXPECT_EQ(terminal().await_exit(), 0);

    open();
    press({"M", "c"});
    see("a long text");
    press({"Left", "BSpace", "c", "C-s"});
    see("Sent to docs");
    EXPECT_THAT(column(json({"inbox", "docs"}), "body"), ElementsAre("a long text"));
    press({"c"});
    see("an address, a persona or @group");
}

}  // namespace
}  // namespace bubbles::test

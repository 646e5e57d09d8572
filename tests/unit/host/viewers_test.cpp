// Diving and watching, through the attach library, in a real terminal.
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/signalfd.h>

#include <csignal>

#include "attach/dive.hpp"
#include "attach/watch.hpp"
#include "common/error.hpp"
#include "common/process.hpp"
#include "running_host.hpp"
#include "support/tmux.hpp"

namespace bubbles::test {
namespace {

// The leader twice leaves, the leader and b shows a banner, and any other key after it is passed on.
void dive_until_told(Fd host) {
    sigset_t resize;
    sigemptyset(&resize);
    sigaddset(&resize, SIGWINCH);
    sigprocmask(SIG_BLOCK, &resize, nullptr);
    attach::Dive dive(std::move(host), '\x1c');
    std::array<pollfd, 2> ready{{{dive.descriptor(), POLLIN, 0}, {signalfd(-1, &resize, SFD_NONBLOCK), POLLIN, 0}}};
    for (signalfd_siginfo signal{};; poll(ready.data(), ready.size(), -1)) {
        if (read(ready[1].fd, &signal, sizeof signal) > 0) dive.resized();
        while (const auto event = dive.next_event()) {
            if (event->what == attach::DiveEvent::What::ended || event->key == '\x1c') return;
            if (event->key == 'b') dive.show_banner("0.2 needs \x1b[31myou", false);
            event->key == 'b' ? dive.carry_on() : dive.pass_key_on();
        }
    }
}

// A client in a process of its own.
class Client {
public:
    Client(const Fd& host, const std::string& terminal) : pid_(fork()) {
        if (pid_ != 0) return;
        const int opened = open(terminal.c_str(), O_RDWR | O_NOCTTY);
        dup2(opened, 0), dup2(opened, 1), dup2(host.get(), 3);
        close_range(4, ~0U, 0);
        dive_until_told(Fd(3));
        _exit(0);
    }
    Client(const Client&) = delete;
    ~Client() {
        signal(SIGKILL);
        wait_for_exit(pid_);
    }

    void signal(int number) const { kill(pid_, number); }
    void await_end() const { await_death(pid_); }

private:
    pid_t pid_;
};

const std::string modes_format =
    "#{alternate_on} #{mouse_any_flag} #{mouse_sgr_flag} #{cursor_flag} #{keypad_flag} #{keypad_cursor_flag} "
    "#{scroll_region_upper} #{scroll_region_lower} #{insert_flag} #{wrap_flag} #{origin_flag} #{pane_title}";
const std::string full_screen_program =
    R"(stty raw -echo; printf '\033[?1049h\033[?1003;1006;1;2004h\033=\033[?25l\033]2;busy\a\033[3;9r\033[31mfull screen'; )"
    "exec cat >typed";

struct Viewers : RunningHost {
    // Its shell has left a line on it, and shows whatever is typed at it.
    std::unique_ptr<Tmux> open_terminal(int columns = 80, int rows = 24) {
        auto terminal =
            std::make_unique<Tmux>(home, Words{"/bin/sh", "-c", "echo my shell; sleep 1000"}, columns, rows);
        terminal->await("my shell");
        return terminal;
    }
    Client dive(const Tmux& terminal) { return {connect(), terminal.ask("#{pane_tty}")}; }
    std::string settings_of(const Tmux& terminal) {
        return home.run({"/bin/stty", "-gF", terminal.ask("#{pane_tty}")}).out;
    }
    std::string state_of(const Tmux& terminal) {
        return terminal.screen_with_colours() + terminal.ask("#{cursor_x},#{cursor_y} " + modes_format);
    }
    void await_equal(const std::function<std::string()>& actual, const std::string& expected) {
        eventually(
            "this:\n" + expected, [&] { return actual() == expected; }, actual);
    }
    static attach::Picture await_picture(attach::Watch& watch) {
        std::optional<attach::Picture> picture;
        eventually("a picture", [&] { return (picture = watch.next_picture()).has_value(); });
        return *picture;
    }
};

struct FirstPaint : Viewers, testing::WithParamInterface<const char*> {};

TEST_P(FirstPaint, AndWhatFollowsMatchABareTerminal) {
    home.write("output", fmt::format("\x1b]2;title\a{}first", GetParam()));
    const std::string script = "stty -echo; cat output; read go; printf 'second\\n\\0338third'; read never";
    const Tmux bare(home, {"/bin/sh", "-c", script}, 80, 24);
    start(script);
    await_screen("first");
    bare.await("first");
    const auto terminal = open_terminal();
    const Client client = dive(*terminal);
    await_equal([&] { return state_of(*terminal); }, state_of(bare));

    bare.press({"Enter"});
    terminal->press({"Enter"});
    bare.await("third");
    await_equal([&] { return state_of(*terminal); }, state_of(bare));
}

INSTANTIATE_TEST_SUITE_P(
    Screens, FirstPaint,
    testing::Values(
        "\x1b[1;31mbold\x1b[0;2;3m dim\x1b[0;4;9;95m struck\x1b[0;38;5;200;48;2;1;2;3m rgb\x1b[0;7m\n\0337\x1b[4:3m",
        "漢字 e\u0301 🦀🦀|\n-\x1b[9b|\na\ttab\n\x1b[80G漢\n\0337\x1b[76G",
        "\x1b[?1049h\x1b[?1002;1006h\x1b[?25l\x1b=\x1b[?1htop\x1b[12;1Hbelow\x1b[32m\0337\x1b[5;8r\x1b[8;3H",
        "abcdef\x1b[3G\x1b[2@\x1b[7G\x1b[P\n1\n2\n3\x1b[2;1H\x1b[L\x1b[4;1H\x1b[M\x1b[9;9H\0337\x1b[4h\x1b[H"));

TEST_F(Viewers, LeavingRestoresTheTerminalAndLeavesLaterKeysInIt) {
    start(full_screen_program);
    await_screen("full screen");
    const auto terminal = open_terminal();
    const std::string before = state_of(*terminal) + settings_of(*terminal);
    const Client client = dive(*terminal);
    terminal->await("full screen");
    terminal->type("a\x1b[13;2u\x1cz");
    terminal->paste("\x1c\x1c");
    EXPECT_EQ(await_file("typed", "201~"), "a\x1b[13;2uz\x1b[200~\x1c\x1c\x1b[201~");

    terminal->type("\x1b[92;5u\x1cnext");
    client.await_end();
    await_equal([&] { return state_of(*terminal) + settings_of(*terminal); }, before);
    const Fd input(open(terminal->ask("#{pane_tty}").c_str(), O_RDONLY | O_NOCTTY | O_NONBLOCK));
    std::string left(4, ' ');
    EXPECT_EQ(read(input.get(), left.data(), left.size()), 4);
    EXPECT_EQ(left, "next");
}

TEST_F(Viewers, TheTerminalIsRestoredWhenTheClientOrTheHostIsKilled) {
    start(full_screen_program);
    await_screen("full screen");
    for (const bool kill_host : {false, true}) {
        const auto terminal = open_terminal();
        const auto state = [&] { return state_of(*terminal) + settings_of(*terminal); };
        const std::string before = state();
        const Client client = dive(*terminal);
        terminal->await("full screen");
        kill_host ? void(kill(host_pid, SIGKILL)) : client.signal(SIGKILL);
        await_equal(state, before);
    }
    EXPECT_EQ(await_host_exit(), 128 + SIGKILL);
}

TEST_F(Viewers, AStoppedClientsKeysAreNotTaken) {
    start(full_screen_program);
    await_screen("full screen");
    const auto terminal = open_terminal();
    const Client client = dive(*terminal);
    terminal->await("full screen");
    client.signal(SIGSTOP);
    eventually("the host to let go", [&] {
        terminal->type(".");
        return contains(terminal->screen(), "my shell");
    });
    terminal->type("for the shell");
    capture();
    EXPECT_FALSE(contains(home.read("typed"), "shell"));
    client.signal(SIGCONT);
    terminal->await("full screen");
    await_file("typed", "for the shell");
}

TEST_F(Viewers, TheFirstDiverSetsTheSizeAndADiveOutlivesTheSupervisor) {
    start("while read go; do stty size; done");
    const auto wide = open_terminal(100, 30);
    const auto narrow = open_terminal(40, 10);
    const Client first = dive(*wide);
    wide->await_gone("my shell");
    const Client second = dive(*narrow);
    narrow->await_gone("my shell");
    go_away();
    const auto await_size = [&](const std::string& size) {
        narrow->await(size, [&](const std::string& screen) {
            narrow->press({"Enter"});
            return contains(screen, size);
        });
    };
    await_size("30 100");
    wide->resize(90, 20);
    eventually("the resize", [&] {
        return contains(home.run({"/bin/stty", "-F", wide->ask("#{pane_tty}"), "size"}).out, "90");
    });
    first.signal(SIGWINCH);
    await_size("20 90");
    wide->type("\x1c\x1c");
    await_size("10 40");
}

TEST_F(Viewers, ABannerShowsAsTextAndLeavesTheScreenIntact) {
    start(full_screen_program);
    await_screen("full screen");
    const auto terminal = open_terminal();
    const Client client = dive(*terminal);
    terminal->await("full screen");
    const std::string before = state_of(*terminal);
    terminal->type("\034b");
    terminal->await("0.2 needs \\x1b[31myou");
    terminal->type("k");
    await_equal([&] { return state_of(*terminal); }, before);
    EXPECT_EQ(await_file("typed", "k"), "k");
}

TEST_F(Viewers, TheRealTerminalAnswersQueriesAfterTheHostsStatusAnswer) {
    start(R"(read go; stty raw -echo; printf '\033]7501;?\a\033[>q'; exec cat >answers)");
    const auto terminal = open_terminal();
    const Client client = dive(*terminal);
    terminal->await_gone("my shell");
    terminal->press({"Enter"});
    EXPECT_TRUE(await_file("answers", "tmux").starts_with("\x1b]7501;?\x1b\\\x1bP>|tmux"));
}

TEST_F(Viewers, ADiveEndsWithTheAgentAndKeepsItsOutput) {
    start("read go; echo farewell");
    const auto terminal = open_terminal();
    const Client client = dive(*terminal);
    terminal->await_gone("my shell");
    terminal->press({"Enter"});
    client.await_end();
    terminal->await("farewell");
    EXPECT_TRUE(contains(terminal->command({"capture-pane", "-p", "-S", "-"}), "my shell"));
}

TEST_F(Viewers, NoViewerStallsTheAgentAndAStalledOneCatchesUp) {
    start("read go; yes $(printf %099d 0) | head -c 100000000; echo the end; read never");
    int ours = -1;
    int its = -1;
    ASSERT_EQ(openpty(&ours, &its, nullptr, nullptr, nullptr), 0);
    const std::array<Fd, 2> ends{Fd(ours), Fd(its)};
    set_nonblocking(ours);
    std::string seen;
    const auto await_output = [&](const std::string& text) {
        eventually("the terminal to get " + text, [&] {
            std::array<char, 4096> block{};
            for (ssize_t count = 0; (count = read(ours, block.data(), block.size())) > 0;)
                seen.append(block.data(), count);
            return contains(seen, text);
        });
    };
    const Client client(connect(), ttyname(its));
    const attach::Watch unread(connect(), 0);
    await_output("\x1b[?2026l");
    type("\r");
    await_screen("the end");
    await_output("the end");
    EXPECT_LT(seen.size(), size_t{1} << 20);
}

TEST_F(Viewers, AWatcherGetsStyledPicturesAndTheLastOne) {
    start(R"(stty -echo; seq 30; printf '\033[1;38;5;200m漢\033[0m plain'; read go; printf '\nlast')");
    await_screen("plain");
    attach::Watch watch(connect(), 0, 5);
    attach::Picture picture = await_picture(watch);
    EXPECT_EQ(picture.columns, 80);
    ASSERT_EQ(picture.lines.size(), 29U);
    EXPECT_EQ(picture.lines.front().at(0).text, "3");
    const std::vector<attach::Span> line = picture.lines.at(picture.cursor_row);
    ASSERT_EQ(line.size(), 2U);
    EXPECT_TRUE(line[0].text == "漢" && line[0].bold && line[0].foreground == 200 && line[0].background == -1);
    EXPECT_TRUE(line[1].text == " plain" && !line[1].bold && line[1].foreground == -1);

    type("\r");
    eventually("the end", [&] {
        picture = watch.next_picture().value_or(picture);
        return watch.ended();
    });
    EXPECT_EQ(picture.lines.back().at(0).text, "last");
}

}  // namespace
}  // namespace bubbles::test

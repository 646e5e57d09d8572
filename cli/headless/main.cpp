// bubble-headless: drives an agent over its structured protocol, and is its screen.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "cli/headless/console.hpp"
#include "cli/headless/fleet_link.hpp"
#include "cli/headless/journal.hpp"
#include "cli/monitor/ui/screen.hpp"
#include "codex/gate.hpp"
#include "common/error.hpp"
#include "common/first_prompt.hpp"
#include "common/json.hpp"
#include "conversation/reader.hpp"
#include "wires/alarm.hpp"

namespace bubbles::headless {
namespace {

using namespace std::chrono_literals;

constexpr int64_t recalled_bytes = 1'000'000;
// A burst of parts is painted once, and after the agent has had its prompt.
constexpr auto paint_delay = 15ms;

void recall(Stream& stream, const std::string& transcript) {
    const int64_t start = std::max<int64_t>(0, size_of_file(transcript) - recalled_bytes);
    auto lines = LineReader::of_file(transcript, start, conversation::longest_record);
    if (!lines) return;
    conversation::Reader reader(std::move(*lines));
    while (auto entry = reader.next()) {
        for (Part& part : entry->parts) {
            if (part.type != conversation::Type::usage) stream.add(std::move(part));
        }
    }
}

class Headless {
public:
    Headless(const Value& settings, std::vector<std::string> argv, const std::string& first_prompt)
        : journal_(settings["journal"].text()),
          fleet_(wires_),
          agent_(wires_, command_for(std::move(argv)), settings, listener()),
          console_(agent_, stream_, settings["title"].text()) {
        recall(stream_, settings["transcript"].text());
        fleet_.serve(agent_);
        if (!first_prompt.empty()) agent_.prompt({first_prompt});
        wires_.on_signal(SIGWINCH, [this] { paint(); });
        wires_.on_signal(codex::stop_signal, [this] { agent_.interrupt(); });
        for (const int number : {SIGHUP, SIGTERM}) {
            wires_.on_signal(number, [this, number] { end(128 + number, ""); });
        }
    }

    int run() {
        screen_.emplace(true);
        paint();
        // Opened anew, since watching it makes it non-blocking, which ncurses would share.
        const Fd terminal(checked(open("/proc/self/fd/0", O_RDONLY | O_NOCTTY | O_CLOEXEC), "open the terminal"));
        const auto keys = wires_.when_readable(terminal.get(), [&] { read_keys(terminal); });
        wires_.run();
        if (status_ == 0 || !last_words_.empty()) screen_.reset();
        write_all(STDERR_FILENO, printable(last_words_, Lines::many));
        return status_;
    }

private:
    static Command command_for(std::vector<std::string> argv) {
        Environment environment = Environment::current();
        environment.set(codex::mediator_variable, std::to_string(getpid()));
        return {.argv = std::move(argv), .environment = environment};
    }

    Listener listener() {
        Listener heard = fleet_.listener();
        heard.session = [this, tell = heard.session](const std::string& id) {
            journal_.begin(id);
            tell(id);
        };
        heard.part = [this, tell = heard.part](const Part& part) {
            journal_.add(part);
            tell(part);
            stream_.add(part);
        };
        heard.changed = [this] {
            fleet_.report_state();
            painter_.set(paint_delay);
        };
        heard.ended = [this](int status, const std::string& words) { end(status, words); };
        return fleet_.seat().listening(heard);
    }

    void end(int status, const std::string& last_words) {
        status_ = status;
        last_words_ = last_words;
        wires_.stop();
    }

    void read_keys(const Fd& terminal) {
        std::array<char, 4096> bytes{};
        const ssize_t count = read(terminal.get(), bytes.data(), bytes.size());
        if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
        if (count <= 0) return end(128 + SIGHUP, "");
        decoder_.feed({bytes.data(), static_cast<size_t>(count)});
        while (const auto input = decoder_.next()) console_.press(*input);
        if (const auto patience = decoder_.patience(); patience && !decoder_.pasting()) lone_escape_.set(*patience);
        paint();
    }

    void take_lone_escape() {
        if (const auto input = decoder_.pasting() ? std::nullopt : decoder_.give_up()) console_.press(*input);
        paint();
    }

    void paint() {
        monitor::Canvas canvas = screen_->blank_canvas();
        console_.paint(canvas, screen_->charset());
        screen_->show(canvas, monitor::themes().front(), "");
    }

    Wires wires_;
    wires::Alarm painter_{wires_, [this] { paint(); }};
    wires::Alarm lone_escape_{wires_, [this] { take_lone_escape(); }};
    Stream stream_;
    Journal journal_;
    FleetLink fleet_;
    Agent agent_;
    Console console_;
    monitor::InputDecoder decoder_;
    std::optional<monitor::Screen> screen_;
    int status_ = 0;
    std::string last_words_;
};

}  // namespace
}  // namespace bubbles::headless

int main(int argc, char** argv) try {
    std::signal(SIGPIPE, SIG_IGN);
    const std::string first_prompt = bubbles::take_first_prompt();
    if (argc > 2)
        return bubbles::headless::Headless(bubbles::parse_json(argv[1]), {argv + 2, argv + argc}, first_prompt).run();
    std::fputs("usage: bubble-headless SETTINGS AGENT [ARGUMENT...]\nThe supervisor runs it.\n", stderr);
    return 2;
} catch (const std::exception& error) {
    std::fprintf(stderr, "bubble-headless: %s\n", error.what());
    return 1;
}

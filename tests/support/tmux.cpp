#include "support/tmux.hpp"

#include <unistd.h>

#include <csignal>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/unique_folder.hpp"
#include "support/patience.hpp"

namespace bubbles::test {
namespace {

constexpr std::string_view settings = R"(
set -g status off
set -g remain-on-exit on
set -g remain-on-exit-format ''
set -g default-terminal tmux-256color
set -s escape-time 0
)";

}  // namespace

Tmux::Tmux(const Home& home, const Words& argv, int columns, int rows)
    : home_(home), socket_(make_unique_folder(home.root() + "/tmux-")) {
    const std::string settings_file = home.write(socket_ + "/settings", settings);
    socket_ += "/socket";
    // Through a file, since tmux reads meanings into some arguments.
    const std::string script = home.write(socket_ + ".sh", "exec " + shell_quoted(argv));
    command({"-u", "-f", settings_file, "new-session", "-d", "-x", std::to_string(columns), "-y", std::to_string(rows),
             "-c", home.directory, "/bin/sh", script});
}

Tmux::~Tmux() {
    home_.run({"/usr/bin/tmux", "-S", socket_, "kill-server"});
}

std::string Tmux::command(const Words& words) const {
    return home_.run(Words{"/usr/bin/tmux", "-S", socket_} + words).succeeded().out;
}

void Tmux::press(const Words& keys) const {
    command(Words{"send-keys", "--"} + keys);
}

void Tmux::type(std::string_view bytes) const {
    command({"load-buffer", home_.write(socket_ + ".input", bytes), ";", "paste-buffer", "-dr"});
}

void Tmux::paste(const std::string& text) const {
    command({"load-buffer", home_.write(socket_ + ".input", text), ";", "paste-buffer", "-dp"});
}

void Tmux::resize(int columns, int rows) const {
    command({"resize-window", "-x", std::to_string(columns), "-y", std::to_string(rows)});
}

std::string Tmux::screen() const {
    return command({"capture-pane", "-p"});
}

std::string Tmux::screen_with_colours() const {
    return command({"capture-pane", "-p", "-e"});
}

std::string Tmux::await(const std::string& text) const {
    return await(in_quotes(text), [&](const std::string& shown) { return contains(shown, text); });
}

std::string Tmux::await_gone(const std::string& text) const {
    return await("no " + in_quotes(text), [&](const std::string& shown) { return !contains(shown, text); });
}

std::string Tmux::await(const std::string& what, const std::function<bool(const std::string&)>& holds) const {
    std::string shown;
    eventually(
        "the screen to show " + what, [&] { return holds(shown = screen()); }, [&] { return shown; });
    return shown;
}

std::string Tmux::await_with(const std::string& text, const testing::Matcher<std::string>& rest) const {
    return await(in_quotes(text) + ", in a text that " + testing::DescribeMatcher<std::string>(rest),
                 [&](const std::string& shown) { return contains(shown, text) && rest.Matches(shown); });
}

int Tmux::await_exit() const {
    const pid_t server = std::stoi(ask("#{pid}"));
    const auto has_ended = [&] {
        kill(server, SIGCHLD);  // under load, tmux can miss the real one
        return !ask("#{pane_dead_status}#{pane_dead_signal}").empty();
    };
    eventually("the program in the terminal to end", has_ended, [&] { return screen(); });
    const std::string status = ask("#{pane_dead_status}");
    return status.empty() ? 128 + std::stoi(ask("#{pane_dead_signal}")) : std::stoi(status);
}

std::string Tmux::ask(const std::string& format) const {
    return std::string(trimmed(command({"display-message", "-p", format})));
}

pid_t Tmux::pid() const {
    return std::stoi(ask("#{pane_pid}"));
}

}  // namespace bubbles::test

#include "codex/pairing.hpp"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "bridge/hooks.hpp"
#include "codex/gate.hpp"
#include "codex/mediator.hpp"
#include "common/error.hpp"
#include "common/first_prompt.hpp"
#include "common/process.hpp"
#include "common/run_files.hpp"
#include "common/text.hpp"
#include "common/unix_socket.hpp"
#include "wires/host_lines.hpp"

namespace bubbles::codex {
namespace {

using wires::Peer;

constexpr std::chrono::seconds screens_grace{2};
constexpr off_t complaint_bytes = 2000;

class Pair {
public:
    Pair(const Value& settings, std::vector<std::string> screen)
        : server_argv_{screen.at(0), "app-server"}, mediator_(settings, ports()) {
        mediator_.on_first_prompt(take_first_prompt());
        std::ranges::copy(settings["server"].texts(), std::back_inserter(server_argv_));
        wires_.on_signal(stop_signal,
                         [this] { mediator_.stop_turns("Bubbles stopped this turn: a budget is spent."); });
        // Keys raise these while the screen has lent the terminal to an editor, and they are the editor's.
        for (const int number : {SIGINT, SIGQUIT}) wires_.on_signal(number, [] {});

        server_ = start_server();
        server_->on_message = [this](const std::string& line) { mediator_.from_server(line); };
        server_->on_end = [this] { give_up("Codex's app server has ended."); };

        screen.insert(screen.begin() + 1, {"--remote", "unix://" + path_});
        screen_pid_ = start_process({.argv = std::move(screen), .descriptors = {{0, 0}, {1, 1}, {2, 2}}});
        screen_process_ = open_process(screen_pid_);
        watches_ = {wires_.when_readable(screen_process_.get(), [this] { wires_.stop(); }),
                    wires_.when_readable(listener_.get(), [this] { accept_screen(); })};
        for (const std::string_view door : {inbox_door, rewake_door}) {
            host_.hold_door(door, [this](const std::string& notice) { mediator_.on_notice(notice); });
        }
    }

    int run() {
        wires_.run();
        const int status = wait_for_exit(screen_pid_);
        if (trouble_.empty()) return status;
        lseek(complaints_.get(), std::max<off_t>(0, lseek(complaints_.get(), 0, SEEK_END) - complaint_bytes), SEEK_SET);
        const std::string complaints = printable(repaired(read_all(complaints_.get())), Lines::many);
        write_all(STDERR_FILENO, fmt::format("\n{}\n{}", trouble_, complaints));
        return 1;
    }

private:
    Ports ports() {
        return {.to_screen = [this](const std::string& line) { screen_ ? screen_->send(line) : void(); },
                .to_server = [this](const std::string& line) { server_->send(line); },
                .tell = bridge::tell,
                .ask =
                    [this](const std::string& key, const std::string& question) {
                        host_.ask(key, question, [this, key](const auto& answer) { mediator_.on_answer(key, answer); });
                    },
                .withdraw = [this](const std::string& key) { host_.withdraw(key); }};
    }

    std::shared_ptr<Peer> start_server() {
        auto [near, far] = socket_pair();
        Environment environment = Environment::current();
        environment.set(mediator_variable, std::to_string(getpid()));
        start_process({.argv = server_argv_,
                       .environment = environment,
                       .descriptors = {{far.get(), 0}, {far.get(), 1}, {complaints_.get(), 2}}});
        return wires_.lines(std::move(near));
    }

    void accept_screen() {
        Fd socket(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
        // An app server runs anything, so the model's commands must not reach one.
        if (!socket || std::ranges::count(lineage(peer_pid(socket.get())), screen_pid_) == 0) return;
        const auto peer = wires_.websocket(std::move(socket));
        if (screen_) return serve_aside(peer);
        screen_ = peer;
        screen_->on_message = [this](const std::string& line) { mediator_.from_screen(line); };
        screen_->on_end = [this] {
            if (!await_end(screen_process_, screens_grace * 10)) give_up("Codex's screen has left its app server.");
        };
    }

    // A picker of conversations makes a connection of its own, and a server on standard input takes only one.
    void serve_aside(const std::shared_ptr<Peer>& picker) {
        const auto join = [](Peer& from, const std::weak_ptr<Peer>& to) {
            from.on_message = [to](const std::string& line) { to.expired() ? void() : to.lock()->send(line); };
            from.on_end = [to] { to.expired() ? void() : to.lock()->hang_up(); };
        };
        const auto server = start_server();
        join(*picker, server);
        join(*server, picker);
    }

    void give_up(std::string trouble) {
        trouble_ = std::move(trouble);
        signal_process(screen_process_, SIGTERM);
        if (!await_end(screen_process_, screens_grace)) signal_process(screen_process_, SIGKILL);
        wires_.stop();
    }

    wires::Wires wires_;
    wires::HostLines host_{wires_};
    std::vector<std::string> server_argv_;
    Mediator mediator_;
    std::string path_ = beside_socket(Environment::current().get(host_socket_variable), app_server_extension);
    Fd listener_ = listen_at(path_);
    Fd complaints_{checked(memfd_create("complaints", MFD_CLOEXEC), "keep the app server's errors")};
    std::shared_ptr<Peer> server_;
    std::shared_ptr<Peer> screen_;
    pid_t screen_pid_ = 0;
    Fd screen_process_;
    std::vector<wires::Wires::Watch> watches_;
    std::string trouble_;
};

}  // namespace

int run_pair(const Value& settings, std::vector<std::string> screen) {
    return Pair(settings, std::move(screen)).run();
}

}  // namespace bubbles::codex

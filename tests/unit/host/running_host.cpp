#include "running_host.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <csignal>

#include "common/error.hpp"
#include "common/installation.hpp"
#include "common/process.hpp"
#include "common/unix_socket.hpp"

namespace bubbles::test {

RunningHost::RunningHost() {
    const Fd listener = listen_at(socket_path);
    supervise();
    host_pid = start_process({.argv = {service_program("bubble-host"), "0.1"},
                              .environment = Environment(),
                              .descriptors = {{2, 2}, {listener.get(), host_listener_descriptor}},
                              .new_session = true});
    host_ = open_process(host_pid);
}

RunningHost::~RunningHost() {
    if (!host_) return;
    go_away();
    unlink(socket_path.c_str());
    if (!await_end(host_, patience)) signal_process(host_, SIGKILL);
    EXPECT_EQ(wait_for_exit(host_pid), 0);
}

pid_t RunningHost::launch(const Words& argv, const std::string& directory) {
    const Words environment{"PATH=/usr/bin:/bin", "BRIDGE=" + service_program("bubble-bridge"),
                            std::string(host_socket_variable) + "=" + socket_path};
    send({Kind::launch, {directory, argv.front(), nul_terminated(argv), nul_terminated(environment), "80", "24"}});
    return static_cast<pid_t>(await(Kind::held).number(0));
}

void RunningHost::start(const std::string& script) {
    launch({"/bin/sh", "-c", script}, home.project());
    send({Kind::proceed});
    send({Kind::acknowledge, {await(Kind::started).text(0)}});
}

Fd RunningHost::connect() const {
    return connect_to(socket_path);
}

void RunningHost::supervise() {
    link_.emplace(connect());
    unread_.clear();
    send({Kind::supervise});
}

void RunningHost::send(const Frame& frame) {
    write_all(link_->descriptor(), encode(frame));
}

Frame RunningHost::receive() {
    pollfd ready{link_->descriptor(), POLLIN, 0};
    for (;;) {
        if (auto frame = link_->next()) return *frame;
        if (poll(&ready, 1, std::chrono::milliseconds(patience).count()) == 0)
            fail(Code::timed_out, "the host is silent");
        if (!link_->receive()) fail(Code::failed, "the host hung up");
    }
}

Frame RunningHost::next() {
    if (unread_.empty()) return receive();
    Frame frame = std::move(unread_.front());
    unread_.pop_front();
    return frame;
}

Frame RunningHost::await(Kind kind) {
    for (size_t index = 0;; ++index) {
        if (index == unread_.size()) unread_.push_back(receive());
        if (unread_[index].kind != kind) continue;
        Frame frame = std::move(unread_[index]);
        unread_.erase(unread_.begin() + static_cast<ptrdiff_t>(index));
        return frame;
    }
}

std::string RunningHost::capture(int history_lines) {
    send({Kind::capture, {"1", std::to_string(history_lines)}});
    return await(Kind::answer).text(1);
}

std::string RunningHost::await_screen(const std::string& text) {
    std::string screen;
    eventually(
        "the host's screen to show " + text, [&] { return contains(screen = capture(), text); },
        [&] { return screen; });
    return screen;
}

void RunningHost::type(const std::string& bytes, bool submit) {
    send({Kind::input, {"2", bytes, submit ? "1" : ""}});
    EXPECT_EQ(await(Kind::answer).fields, (Words{"2", "", ""}));
}

std::string RunningHost::await_file(const std::string& name, const std::string& text) const {
    std::string contents;
    eventually(
        name + " to hold " + text, [&] { return contains(contents = home.read(name), text); },
        [&] { return contents; });
    return contents;
}

int RunningHost::await_host_exit() {
    if (!await_end(host_, patience)) fail(Code::timed_out, "the host is still running");
    host_.reset();
    return wait_for_exit(host_pid);
}

}  // namespace bubbles::test

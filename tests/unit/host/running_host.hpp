// The real host and bridge, with the test as their supervisor.
#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "common/channel.hpp"
#include "support/home.hpp"
#include "support/patience.hpp"

namespace bubbles::test {

class RunningHost : public testing::Test {
protected:
    RunningHost();
    ~RunningHost() override;

    // Gives the held child's pid.
    pid_t launch(const Words& argv, const std::string& directory);
    // Runs a shell script as the agent, at 80x24, with the bridge as $BRIDGE.
    void start(const std::string& script);

    Fd connect() const;
    void supervise();
    void go_away() { link_.reset(); }
    void send(const Frame& frame);
    Frame next();
    // The first of that kind; others are kept for later.
    Frame await(Kind kind);

    std::string capture(int history_lines = 0);
    std::string await_screen(const std::string& text);
    void type(const std::string& bytes, bool submit = false);
    std::string await_file(const std::string& name, const std::string& text) const;
    int await_host_exit();

    Home home;
    const std::string socket_path = home.root() + "/host.sock";
    pid_t host_pid = 0;

private:
    Frame receive();

    Fd host_;
    std::optional<Channel> link_;
    std::deque<Frame> unread_;
};

}  // namespace bubbles::test

// One command, under bubble-check, in a scope of its own and within its limits.
#pragma once

#include "common/process.hpp"
#include "supervisor/checks/result.hpp"
#include "supervisor/runtime/supervisor.hpp"

namespace bubbles {

class CheckProcess : public std::enable_shared_from_this<CheckProcess> {
public:
    struct Plan {
        Command command;
        Bubble bubble;  // its calls on the bus are this one's
        std::string description;
    };
    // `scopes` is null in standalone mode. `done` is called from the loop, and may destroy this.
    CheckProcess(const Supervisor& supervisor, Scopes* scopes, std::function<void(CheckResult)> done);
    CheckProcess(const CheckProcess&) = delete;
    // Ends all that it started.
    ~CheckProcess();

    void start(Plan plan);

private:
    void proceed();
    // False once there is nothing to read just now.
    bool read_output();
    void on_output();
    void on_status();
    void end(CheckVerdict verdict, int status, const std::string& why);
    void release();

    const Supervisor& supervisor_;
    Scopes* scopes_;
    std::function<void(CheckResult)> done_;
    pid_t keeper_ = 0;
    std::string mark_;
    int64_t memory_max_ = 0;
    std::optional<Cgroup> cgroup_;
    bool family_has_ended_ = false;
    Clock::time_point began_ = Clock::now();
    Excerpt excerpt_;
    Fd lifeline_;
    Fd output_;
    EventLoop::Source on_status_;
    EventLoop::Source on_output_;
    EventLoop::Source deadline_;
};

}  // namespace bubbles

// The agent's process, and every process that comes of it.
//
// The host is a subreaper, so whatever the agent orphans becomes the host's child: all are gone exactly when the host
// has no children.
#pragma once

#include <sys/types.h>

#include <optional>
#include <vector>

#include "common/fd.hpp"
#include "host/clock.hpp"

namespace bubbles::host {

struct Launch {
    std::string directory;
    std::string program;
    std::vector<std::string> argv;
    std::vector<std::string> environment;
};

struct Ending {
    int status = 0;
    int signal = 0;
    std::string exec_failure;
};

class Agent {
public:
    // Forks a child with `terminal` as its controlling terminal. The child waits for proceed().
    Agent(const Launch& launch, int terminal);

    pid_t pid() const { return pid_; }
    bool has_proceeded() const { return proceeded_; }
    bool is_stopping() const { return kill_at_ != never; }

    void proceed();
    // Asks them all to end, and kills what is left after `grace`.
    void stop(Milliseconds grace);
    // On SIGCHLD.
    void reap();

    // Between turns. Gives the time of the next thing to do.
    Time settle(Time now);
    // Once they are all gone.
    std::optional<Ending> ending() const { return all_gone_ ? std::optional(ending_) : std::nullopt; }

private:
    std::string read_exec_failure() const;

    std::string directory_;
    std::string program_;
    Fd gate_;  // a byte down it lets the child go on; what comes back says why that failed
    pid_t pid_ = 0;
    bool proceeded_ = false;
    bool reaped_ = false;
    bool all_gone_ = false;
    Time kill_at_ = never;
    Ending ending_;
};

}  // namespace bubbles::host

#include "keeper/child.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "common/error.hpp"

namespace bubbles::keeper {
namespace {

// Not start_process, since posix_spawn cannot ask for a signal at the parent's death.
pid_t fork_and_exec(const std::vector<std::string>& argv, const Environment& environment, int output) {
    const auto arguments = c_strings(argv);
    const auto entries = c_strings(environment.entries());
    const pid_t keeper = getpid();
    if (const pid_t child = checked(fork(), "start " + argv.front()); child > 0) return child;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    dup2(output, STDOUT_FILENO);
    if (getppid() == keeper) execve(arguments.front(), arguments.data(), entries.data());
    perror(arguments.front());
    _exit(127);
}

}  // namespace

Child::Child(const std::vector<std::string>& argv, const Environment& environment, int output)
    : pid_(fork_and_exec(argv, environment, output)), process_(open_process(pid_)) {}

Child::~Child() {
    if (status_) return;
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
}

bool Child::has_ended() const {
    return await_end(process_, {});
}

int Child::end(int signal, std::chrono::milliseconds grace) {
    if (!status_) {
        signal_process(process_, signal);
        if (!await_end(process_, grace)) signal_process(process_, SIGKILL);
        status_ = wait_for_exit(pid_);
    }
    return *status_;
}

}  // namespace bubbles::keeper

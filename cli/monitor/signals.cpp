#include "cli/monitor/signals.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

#include "common/error.hpp"

namespace bubbles::monitor {
namespace {

sigset_t set_of(std::initializer_list<int> numbers) {
    sigset_t set;
    sigemptyset(&set);
    for (const int number : numbers) sigaddset(&set, number);
    return set;
}

}  // namespace

Signals::Signals() {
    const sigset_t handled = set_of({SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH});
    sigprocmask(SIG_BLOCK, &handled, nullptr);
    descriptor_.reset(checked(signalfd(-1, &handled, SFD_CLOEXEC | SFD_NONBLOCK), "watch for signals"));
    signal(SIGPIPE, SIG_IGN);
}

std::optional<int> Signals::next() {
    signalfd_siginfo info{};
    if (read(descriptor_.get(), &info, sizeof info) != sizeof info) return std::nullopt;
    // Ctrl+\ is the leader. Pressed once too often, it may meet the terminal in the instant between a dive and the
    // tree.
    if (info.ssi_signo == SIGQUIT && info.ssi_code == SI_KERNEL) return next();
    return static_cast<int>(info.ssi_signo);
}

void stop_until_continued() {
    const sigset_t stop = set_of({SIGTSTP});
    signal(SIGTSTP, SIG_DFL);
    kill(0, SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &stop, nullptr);
    sigprocmask(SIG_BLOCK, &stop, nullptr);
}

}  // namespace bubbles::monitor

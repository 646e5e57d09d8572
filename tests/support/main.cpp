// The tests run in a child. This process adopts whatever they orphan, so that the fixture can find every process that
// a test left, and so that none outlives the run even if the tests crash or are interrupted.
#include <gmock/gmock.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "common/process.hpp"
#include "support/program.hpp"

namespace {

using namespace bubbles;

int reap_until_the_end_of(pid_t tests) {
    int status = 0;
    while (wait(&status) != tests) continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void end_what_is_left() {
    // SIGTERM first, so that a private user manager can remove its cgroups.
    for (int signal = SIGTERM; !test::descendants_of(getpid()).empty(); signal = SIGKILL) {
        std::vector<Fd> left;
        for (const pid_t pid : test::descendants_of(getpid())) left.push_back(open_process(pid));
        for (const Fd& process : left) signal_process(process, signal);
        for (const Fd& process : left) await_end(process, std::chrono::seconds(1));
    }
}

}  // namespace

int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    const std::string_view mode = argc == 2 ? argv[1] : "";
    if (argc > 1 && mode != "--mode=systemd" && mode != "--mode=standalone") {
        std::cerr << "usage: " << argv[0] << " [--mode=standalone|--mode=systemd] [GoogleTest's options]\n";
        return 2;
    }
    setenv("BUBBLES_TEST_MODE", mode == "--mode=systemd" ? "systemd" : "standalone", 1);

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t tests = fork();
    if (tests < 0) return 1;
    if (tests == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        std::signal(SIGPIPE, SIG_IGN);
        return RUN_ALL_TESTS();
    }
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
    const int status = reap_until_the_end_of(tests);
    end_what_is_left();
    return status;
}

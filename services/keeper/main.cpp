// bubbles-keeper: detaches, and keeps a private bus and the supervisor running. Clients start it when they need to.
#include <fcntl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/keeper_files.hpp"
#include "common/text.hpp"
#include "common/versions.hpp"
#include "keeper/keeper.hpp"

namespace bubbles::keeper {
namespace {

constexpr size_t quoted_log_bytes = 2000;

// Returns in the child, which no longer holds anything of its starter's.
void detach(const Installation& installation) {
    const std::string path = keeper_log_file(installation);
    const Fd log(
        checked(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600), "open " + path));
    checked(daemon(0, 0), "detach");
    dup2(log.get(), STDERR_FILENO);
}

Fd stop_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    return Fd(checked(signalfd(-1, &signals, SFD_CLOEXEC), "watch for signals"));
}

void keep() {
    const Environment environment = Environment::for_children();
    const Installation installation(environment);
    make_private_directory(installation.state_directory());
    // Before detaching, so that it is held by the time that the starter looks.
    const Fd lock = lock_file(keeper_lock_file(installation), Locking::try_once);
    if (!lock) return;
    detach(installation);
    try {
        const Fd stop_request = stop_signals();
        Keeper(environment, {.supervisor = {supervisor_program(), "--standalone"}}, stop_request.get()).run();
    } catch (const std::exception& error) {
        const std::string log = read_file(keeper_log_file(installation), quoted_log_bytes).value_or("");
        replace_file(installation.startup_error_file(),
                     fmt::format("{}\n{}", error.what(), repaired(log.substr(0, quoted_log_bytes))));
    }
}

}  // namespace
}  // namespace bubbles::keeper

int main(int argc, char** /*argv*/) {
    if (argc > 1) {
        std::fputs("bubbles-keeper takes no arguments. bubblesctl starts it where there is no user manager.\n", stderr);
        return 2;
    }
    try {
        bubbles::keeper::keep();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bubbles-keeper: %s\n", error.what());
        return 1;
    }
}

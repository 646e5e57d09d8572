#include "keeper/keeper.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "common/error.hpp"
#include "common/host_protocol.hpp"
#include "common/keeper_files.hpp"
#include "common/log_file.hpp"

namespace bubbles::keeper {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

// A supervisor that has never served is given up on, so that the client that waits for it hears why.
constexpr int most_first_starts = 3;
// One that dies sooner than this is in a loop, even if it said that it was ready.
constexpr auto shortest_good_run = 250ms;
constexpr auto stop_grace = 5s;

Fd datagram_socket_at(const std::string& path) {
    Fd socket(checked(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket"));
    sockaddr_un address{.sun_family = AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    unlink(path.c_str());
    checked(bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "listen at " + path);
    return socket;
}

int ms_until(Clock::time_point deadline) {
    return static_cast<int>(std::max(std::chrono::ceil<milliseconds>(deadline - Clock::now()), 0ms).count());
}

}  // namespace

milliseconds pause_before_restart(int failed_starts) {
    constexpr int without_pause = 3;
    if (failed_starts <= without_pause) return 0ms;
    return std::min<milliseconds>(10ms * (1 << std::min(failed_starts - without_pause, 10)), 5s);
}

Keeper::Keeper(Environment environment, Settings settings, int stop_request)
    : environment_(std::move(environment)),
      settings_(std::move(settings)),
      stop_request_(stop_request),
      directory_(Installation(environment_).runtime_directory()),
      notifications_(datagram_socket_at(directory_ + "/notify")),
      removals_(inotify_init1(IN_CLOEXEC)) {
    // A change to its count of links. Without a watch, the silence of the watchdog gets there in the end.
    inotify_add_watch(removals_.get(), (directory_ + "/notify").c_str(), IN_ATTRIB);
    // These describe whatever bubble or service happened to run the first client.
    for (const std::string_view name : std::initializer_list<std::string_view>{"BUBBLES_ADDRESS", "BUBBLES_FLEET",
                                                                               host_socket_variable, "LISTEN_FDS"}) {
        environment_.unset(name);
    }
}

void Keeper::run() {
    bool has_served = false;
    for (int failed_starts = 0; !must_stop(pause_before_restart(failed_starts));) {
        if (!bus_ || !bus_->is_up()) bus_.emplace(directory_, environment_);
        const auto started = Clock::now();
        const Run run = run_supervisor();
        if (run.status == exit_stopped || (run.status == exit_cannot_start && bus_->is_up())) return;

        has_served = has_served || run.became_ready;
        const bool was_good =
            run.became_ready && (run.status == exit_restart || Clock::now() - started > shortest_good_run);
        failed_starts = was_good ? 0 : failed_starts + 1;
        if (!has_served && failed_starts == most_first_starts) {
            fail(Code::failed, "{} ended with status {} before it was ready", settings_.supervisor.front(), run.status);
        }
    }
}

Keeper::Run Keeper::run_supervisor() {
    while (!next_notification().empty()) {
    }  // the last one's
    Child supervisor(settings_.supervisor, supervisor_environment());
    Run run;
    for (auto deadline = Clock::now() + settings_.start_time;;) {
        trim_own_log();
        std::array<pollfd, 5> sources{{{notifications_.get(), POLLIN, 0},
                                       {removals_.get(), POLLIN, 0},
                                       {stop_request_, POLLIN, 0},
                                       {supervisor.descriptor(), POLLIN, 0},
                                       {bus_->descriptor(), POLLIN, 0}}};
        const int ready = checked(TEMP_FAILURE_RETRY(poll(sources.data(), sources.size(), ms_until(deadline))), "poll");
        if (const std::string said = next_notification(); !said.empty()) {
            run.became_ready = run.became_ready || said.find("READY=1") != std::string::npos;
            if (run.became_ready) deadline = Clock::now() + settings_.watchdog;
            continue;
        }
        if (sources[1].revents != 0 && !must_stop()) {
            read_all(removals_.get(), 0);
            continue;
        }
        if (ready == 0) fmt::print(stderr, "bubbles-keeper: the supervisor has stopped responding; killing it\n");
        run.status = supervisor.end(must_stop() ? SIGTERM : SIGKILL, stop_grace);
        return run;
    }
}

void Keeper::trim_own_log() const {
    try {
        trim_log_file(keeper_log_file(Installation(environment_)));
    } catch (const std::exception&) {
        // A full disk is no reason to end the supervisor.
    }
}

Environment Keeper::supervisor_environment() const {
    Environment environment = environment_;
    environment.set("DBUS_SESSION_BUS_ADDRESS", bus_->address());
    environment.set("NOTIFY_SOCKET", directory_ + "/notify");
    environment.set("WATCHDOG_USEC", std::to_string(std::chrono::microseconds(settings_.watchdog).count()));
    return environment;
}

std::string Keeper::next_notification() const {
    std::array<char, 4096> datagram;
    const ssize_t size = recv(notifications_.get(), datagram.data(), datagram.size(), 0);
    return {datagram.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
}

bool Keeper::must_stop(milliseconds within) const {
    pollfd request{stop_request_, POLLIN, 0};
    return poll(&request, 1, static_cast<int>(within.count())) > 0 ||
           access((directory_ + "/notify").c_str(), F_OK) != 0;
}

}  // namespace bubbles::keeper

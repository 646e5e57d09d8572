#include "common/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/pipe.hpp"
#include "common/text.hpp"

namespace bubbles {
namespace {

std::optional<pid_t> parent_process(pid_t pid) {
    const auto stat = read_file(fmt::format("/proc/{}/stat", pid));
    if (!stat || stat->empty()) return std::nullopt;
    // "pid (name) state parent ...", where the name may hold anything.
    return std::stoi(stat->substr(stat->rfind(')') + 4));
}

bool is_program(const std::string& path) {
    struct stat status {};
    return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

pid_t start_process(const Command& command) {
    // Copied out of the way first, so that placing one descriptor cannot overwrite the source of another.
    std::vector<Fd> sources;
    sources.reserve(command.descriptors.size());
    for (const auto& [ours, its] : command.descriptors) {
        sources.emplace_back(checked(fcntl(ours, F_DUPFD_CLOEXEC, 10), "copy a descriptor"));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int first_unused = 0;
    for (; first_unused < 3; ++first_unused) {
        posix_spawn_file_actions_addopen(&actions, first_unused, "/dev/null", O_RDWR, 0);
    }
    for (size_t index = 0; index < sources.size(); ++index) {
        const int its = command.descriptors[index].second;
        posix_spawn_file_actions_adddup2(&actions, sources[index].get(), its);
        first_unused = std::max(first_unused, its + 1);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, first_unused);
    if (!command.directory.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.directory.c_str());

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (command.new_session ? POSIX_SPAWN_SETSID : 0));

    const auto argv = c_strings(command.argv);
    const Environment inherited = command.environment ? Environment() : Environment::for_children();
    const auto entries = c_strings((command.environment ? *command.environment : inherited).entries());
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv.front(), &actions, &attributes, argv.data(), entries.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail_errno("run " + command.argv.front(), error);
    return child;
}

int wait_for_exit(pid_t child) {
    int status = 0;
    checked(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)), "wait for a child");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Finished run_process(Command command) {
    auto [reader, writer] = make_pipe();
    command.descriptors.insert(command.descriptors.begin(), {{writer.get(), 1}, {writer.get(), 2}});
    const pid_t child = start_process(command);
    writer.reset();
    std::string output = read_all(reader.get());
    return {wait_for_exit(child), std::move(output)};
}

Fd open_process(pid_t pid) {
    return Fd(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
}

bool signal_process(const Fd& process, int signal) {
    return syscall(SYS_pidfd_send_signal, process.get(), signal, nullptr, 0) == 0;
}

bool await_end(const Fd& process, std::chrono::milliseconds patience) {
    pollfd ended{process.get(), POLLIN, 0};
    return !process || TEMP_FAILURE_RETRY(poll(&ended, 1, static_cast<int>(patience.count()))) > 0;
}

std::vector<pid_t> lineage(pid_t pid) {
    std::vector<pid_t> line;
    for (pid_t next = pid; next > 0;) {
        if (const auto parent = parent_process(next)) {
            line.push_back(next);
            next = *parent;
        } else if (next == pid) {
            return {};
        } else if (parent_process(line.back()) == next) {
            break;  // it exists, but /proc hides other users' processes
        } else {
            // An ancestor ended under us, and its children have a new parent.
            line.clear();
            next = pid;
        }
    }
    return line;
}

std::optional<std::string> find_program(const std::string& name, const std::string& search_path,
                                        const std::string& directory) {
    const auto absolute = [&](const std::string& path) {
        return path.starts_with('/') ? path : directory + "/" + path;
    };
    if (name.find('/') != std::string::npos) {
        return is_program(absolute(name)) ? std::optional(absolute(name)) : std::nullopt;
    }
    for (const std::string& folder : split(search_path, ':')) {
        if (std::string path = fmt::format("{}/{}", absolute(folder), name); is_program(path)) return path;
    }
    return std::nullopt;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

}  // namespace bubbles

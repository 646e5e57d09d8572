#include "supervisor/runtime/process_table.hpp"

#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/process.hpp"
#include "common/text.hpp"

namespace bubbles {
namespace {

bool is_marked(pid_t pid, const std::string& entry) {
    try {
        const std::string environment = '\0' + read_file(fmt::format("/proc/{}/environ", pid)).value_or("");
        return environment.find('\0' + entry + '\0') != std::string::npos;
    } catch (const Error&) {
        return false;  // somebody else's
    }
}

}  // namespace

std::string cgroups_of(pid_t pid) {
    return read_file(fmt::format("/proc/{}/cgroup", pid)).value_or("");
}

std::optional<std::string> memory_counter_of(pid_t pid, const std::string& unit) {
    for (const std::string& line : split(cgroups_of(pid), '\n')) {
        if (!line.ends_with("/" + unit)) continue;
        const std::string path = line.substr(line.find(":/") + 1);
        std::string counter = line.starts_with("0::")
                                  ? fmt::format("/sys/fs/cgroup{}/memory.current", path)
                                  : fmt::format("/sys/fs/cgroup/memory{}/memory.usage_in_bytes", path);
        if (access(counter.c_str(), R_OK) == 0) return counter;
    }
    return std::nullopt;
}

void kill_marked_processes(const std::string& entry) {
    for (const auto& folder : std::filesystem::directory_iterator("/proc")) {
        const auto pid = static_cast<pid_t>(parse_integer(folder.path().filename().native()).value_or(0));
        if (pid == 0 || pid == getpid()) continue;
        // Opened first, so that the process that is read is the one that is killed.
        const Fd process = open_process(pid);
        if (process && is_marked(pid, entry)) signal_process(process, SIGKILL);
    }
}

}  // namespace bubbles

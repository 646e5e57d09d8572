// What /proc and the cgroup tree say about processes.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

namespace bubbles {

// The text of /proc/PID/cgroup; empty if the process has gone.
std::string cgroups_of(pid_t pid);

// The file that counts the memory of this process's cgroup, if that is `unit`.
std::optional<std::string> memory_counter_of(pid_t pid, const std::string& unit);

// Kills the user's processes that were started with this NAME=VALUE in their environment.
void kill_marked_processes(const std::string& entry);

}  // namespace bubbles

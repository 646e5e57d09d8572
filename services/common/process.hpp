// Starting, finding and watching processes. Programs are always run by argv, never through a shell.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "common/environment.hpp"
#include "common/fd.hpp"

namespace bubbles {

struct Command {
    std::vector<std::string> argv;                 // a name without a slash is looked up in this process's PATH
    std::optional<Environment> environment;        // Environment::for_children() by default
    std::string directory;                         // this process's by default
    std::vector<std::pair<int, int>> descriptors;  // {ours, its}; 0, 1 and 2 are /dev/null unless listed
    bool new_session = false;
};

// The child starts with default signal handling. The caller reaps it.
pid_t start_process(const Command& command);

// The exit status, or 128 plus the signal.
int wait_for_exit(pid_t child);

struct Finished {
    int status;
    std::string output;  // standard output and standard error together
};
Finished run_process(Command command);

// Readable once the process has ended; empty if it is gone already.
Fd open_process(pid_t pid);
bool signal_process(const Fd& process, int signal);
// False if it is still running after `patience`.
bool await_end(const Fd& process, std::chrono::milliseconds patience);

// The process, its parent and so on up. Empty if it is gone.
std::vector<pid_t> lineage(pid_t pid);

// As a shell in `directory` would find it.
std::optional<std::string> find_program(const std::string& name, const std::string& search_path,
                                        const std::string& directory);

// For exec: null-terminated, and valid as long as `strings`.
std::vector<char*> c_strings(const std::vector<std::string>& strings);

}  // namespace bubbles

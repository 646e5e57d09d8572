// What an installation has on disk and in memory.
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <filesystem>

#include "cli/doctor/checks.hpp"
#include "common/figures.hpp"
#include "common/files.hpp"
#include "common/host_protocol.hpp"
#include "common/limits.hpp"
#include "common/process_list.hpp"
#include "common/run_files.hpp"
#include "common/shell_word.hpp"
#include "common/text.hpp"
#include "common/unix_socket.hpp"

namespace bubbles::doctor {
namespace {

namespace fs = std::filesystem;

constexpr int64_t mib = limits::mib;
// Below this the supervisor refuses mail.
constexpr int64_t least_room = 64 * mib;

// Of the nearest folder that exists. Some file systems report no size at all.
std::optional<int64_t> room_in(fs::path directory) {
    struct statvfs disk {};
    while (statvfs(directory.c_str(), &disk) != 0 && directory.has_relative_path()) directory = directory.parent_path();
    return disk.f_blocks == 0 ? std::nullopt : std::optional<int64_t>(disk.f_bavail * disk.f_frsize);
}

bool is_open_to_others(const fs::path& path) {
    struct stat status {};
    // A socket's or a link's own mode does not keep anybody out.
    return lstat(path.c_str(), &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
           (status.st_mode & 077) != 0;
}

std::optional<Finding> privacy_of(const std::string& directory) {
    struct stat status {};
    if (stat(directory.c_str(), &status) != 0) return std::nullopt;
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid()) {
        return Finding{"privacy", Level::fault, directory + " is not a directory of yours",
                       "remove it, or have its owner do so"};
    }
    if ((status.st_mode & 0700) != 0700) {
        return Finding{"privacy", Level::fault, "you cannot write to " + directory,
                       "run: chmod 700 " + shell_word(directory)};
    }
    const std::string remedy = "run: chmod -R go-rwx " + shell_word(directory);
    if ((status.st_mode & 077) != 0)
        return Finding{"privacy", Level::fault, directory + " is open to other users", remedy};
    std::error_code gone;
    for (fs::recursive_directory_iterator entry(directory, gone), end; entry != end; entry.increment(gone)) {
        if (entry->path().filename() == scratch_folder) entry.disable_recursion_pending();
        if (!is_open_to_others(*entry)) continue;
        return Finding{"privacy", Level::warning,
                       fmt::format("only its folder keeps {} private", entry->path().native()), remedy};
    }
    return std::nullopt;
}

bool may_hold_secrets(const Config& config) {
    return !config.database_url.empty() || !config.escalation.url.empty() || !config.escalation.headers.empty();
}

bool others_can_reach(fs::path file) {
    struct stat status {};
    for (mode_t needed = 044; file.has_relative_path(); file = file.parent_path(), needed = 011) {
        if (stat(file.c_str(), &status) != 0 || (status.st_mode & needed) == 0) return false;
    }
    return true;
}

bool answers(const std::string& socket) {
    try {
        return bool{connect_to(socket)};
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Findings check_disk(const Subject& subject) {
    const std::string& state = subject.installation.state_directory();
    Findings findings;
    if (const auto room = room_in(state)) {
        const bool is_short = *room < 1024 * mib;
        findings.push_back({"disk",
                            *room < least_room ? Level::fault
                            : is_short         ? Level::warning
                                               : Level::ok,
                            fmt::format("{} free for {}", size_of(*room), state),
                            is_short ? "make room: mail is refused once the disk is nearly full" : ""});
    }
    if (!subject.runtime_directory.empty() && room_in(subject.runtime_directory).value_or(mib) < mib) {
        findings.push_back(
            {"disk", Level::fault, subject.runtime_directory + " is full, so no bubble can start", "make room there"});
    }
    return findings;
}

Findings check_privacy(const Subject& subject) {
    Findings findings;
    for (const std::string& directory : {subject.installation.state_directory(), subject.runtime_directory}) {
        if (auto finding = privacy_of(directory)) findings.push_back(std::move(*finding));
    }
    const std::string& config = subject.installation.config_file();
    if (subject.config && may_hold_secrets(*subject.config) && others_can_reach(config)) {
        findings.push_back({"privacy", Level::warning, "other users can read the URLs in " + config,
                            "run: chmod 600 " + shell_word(config)});
    }
    if (findings.empty()) findings.push_back({"privacy", Level::ok, "every file of Bubbles' is yours alone"});
    if (subject.runtime_directory.starts_with("/tmp/bubbles-") &&
        !subject.runtime_directory.ends_with(subject.installation.tag())) {
        findings.push_back(
            {"privacy", Level::note,
             fmt::format("bubbles' environments are in {}, which may be on a disk", subject.runtime_directory),
             "set XDG_RUNTIME_DIR to a folder in memory; it counts once that one has gone"});
    }
    return findings;
}

Findings check_ssh_agent(const Subject& subject) {
    const std::string ours = subject.environment.get("SSH_AUTH_SOCK");
    if (!ours.empty() && !answers(ours)) {
        return {{"ssh", Level::warning, "no SSH agent answers at SSH_AUTH_SOCK, " + ours,
                 "start ssh-agent, or log in again with ssh -A"}};
    }
    std::error_code none;
    for (const auto& link :
         fs::directory_iterator(subject.installation.state_directory() + "/runtime/ssh-agents", none)) {
        const std::string theirs = fs::read_symlink(link, none);
        if (answers(theirs)) continue;
        return {{"ssh", Level::warning, fmt::format("the SSH agent that bubbles were given, {}, has gone", theirs),
                 ours.empty() ? "from a shell that has an agent, run: bubblesctl list"
                              : "to give them yours, run: bubblesctl list"}};
    }
    return {{"ssh", Level::ok, ours.empty() ? "no SSH agent is in use" : "the SSH agent answers"}};
}

Findings check_strays(const Subject& subject) {
    // Not by connecting, which a host would notice.
    const std::string sockets = read_file("/proc/net/unix").value_or("");
    std::vector<std::string> strays;
    std::vector<std::string> named;
    for (const pid_t pid : all_processes()) {
        const Environment environment = environment_of_process(pid);
        const std::string host = environment.get(host_socket_variable);
        if (host.empty() || Installation(environment).state_directory() != subject.installation.state_directory())
            continue;
        if (sockets.find(" " + host + "\n") != std::string::npos) continue;
        // Its bubble may have started since the first look.
        if (read_file("/proc/net/unix").value_or("").find(" " + host + "\n") != std::string::npos) continue;
        strays.push_back(std::to_string(pid));
        named.push_back(fmt::format("{} of {}", trimmed(read_file(fmt::format("/proc/{}/comm", pid)).value_or("")),
                                    environment.get("BUBBLES_ADDRESS")));
    }
    if (strays.empty()) return {{"processes", Level::ok, "none has outlived its bubble"}};
    return {{"processes", Level::warning, "these have outlived their bubbles: " + shortened(join(named, ", "), 300),
             "run: kill " + join(strays, " ")}};
}

}  // namespace bubbles::doctor

#include "supervisor/recovery/live_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/run_files.hpp"
#include "common/text.hpp"
#include "common/unix_socket.hpp"

namespace bubbles {
namespace {

namespace fs = std::filesystem;

// A container that is restarted keeps the kernel's boot id, but has a new first process.
std::string this_boot() {
    constexpr size_t start_time_field = 20;  // counted from the process's name
    std::string boot = read_file("/proc/sys/kernel/random/boot_id").value_or("");
    try {
        const std::string stat = read_file("/proc/1/stat").value_or("");
        const auto fields = split(stat.substr(stat.rfind(')') + 1), ' ');
        if (fields.size() > start_time_field) boot += fields[start_time_field];
    } catch (const Error&) {
        // /proc hides other users' processes.
    }
    return boot;
}

bool has_a_live_host(const std::string& path) {
    return std::ranges::any_of(fs::directory_iterator(path), [](const fs::directory_entry& entry) {
        return entry.is_socket() && connect_to(entry.path());
    });
}

}  // namespace

Fd claim_live_directory(const std::string& path) {
    const std::string stamp = path + "/boot";
    const std::string boot = this_boot();
    // Containers that share a home have first processes of their own, and must not end each other's agents.
    if (read_file(stamp).value_or(boot) != boot && !has_a_live_host(path)) fs::remove_all(path);
    make_private_directory(path);
    if (read_file(stamp) != boot) replace_file(stamp, boot);
    // A git that the last supervisor left running may still write there; then the next start takes the rest.
    std::error_code in_use;
    fs::remove_all(fs::path(path) / scratch_folder, in_use);

    // The whole runtime directory, which is this one's parent.
    Fd lock(checked(open((path + "/..").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open " + path));
    flock(lock.get(), LOCK_SH | LOCK_NB);
    return lock;
}

}  // namespace bubbles

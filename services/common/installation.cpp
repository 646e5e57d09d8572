#include "common/installation.hpp"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/unique_folder.hpp"

namespace bubbles {
namespace {

namespace fs = std::filesystem;

// A socket's path has 107 bytes in all, and ours need about 50 of them.
constexpr size_t longest_runtime_base = 56;

std::string home_of(const Environment& environment) {
    if (std::string home = environment.get("HOME"); home.starts_with('/')) return home;
    const passwd* user = getpwuid(geteuid());
    if (user == nullptr) fail(Code::invalid, "HOME is not set; set it, or XDG_STATE_HOME and XDG_CONFIG_HOME");
    return user->pw_dir;
}

fs::path base_directory(const Environment& environment, std::string_view variable, std::string_view under_home) {
    const std::string given = environment.get(variable);
    return given.starts_with('/') ? fs::path(given) : fs::path(home_of(environment)) / under_home;
}

bool is_ours(const std::string& directory) {
    struct stat status {};
    return lstat(directory.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

}  // namespace

std::string prefix() {
    const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
    return folder.filename() == "bin" ? folder.parent_path() : folder.parent_path().parent_path();
}

std::string client_program(std::string_view name) {
    return fs::path(prefix()) / "bin" / name;
}

std::string service_program(std::string_view name) {
    return fs::path(prefix()) / "libexec/bubbles" / name;
}

Installation::Installation(const Environment& environment)
    : config_(base_directory(environment, "XDG_CONFIG_HOME", ".config") / "bubbles/config.json"),
      runtime_base_(environment.get("XDG_RUNTIME_DIR")) {
    const fs::path state = base_directory(environment, "XDG_STATE_HOME", ".local/state") / "bubbles";
    std::error_code unreadable;
    state_ = fs::weakly_canonical(state, unreadable);
    if (unreadable) state_ = state;
}

std::string Installation::tag() const {
    return fmt::format("{:010x}", stable_hash(state_) >> 24);
}

std::string Installation::bus_name() const {
    return fmt::format("{}.Installation_{}", supervisor_bus_name, tag());
}

std::string Installation::runtime_directory() const {
    make_private_directory(state_);
    const Fd lock = lock_file(state_ + "/runtime.lock", Locking::wait);
    const std::string link = state_ + "/runtime";
    std::error_code missing;
    if (std::string current = fs::read_symlink(link, missing); is_ours(current)) return current;

    std::string directory = fmt::format("{}/bubbles/{}", runtime_base_, tag());
    if (is_ours(runtime_base_) && runtime_base_.size() <= longest_runtime_base) {
        make_private_directory(directory);
    } else {
        directory = make_unique_folder("/tmp/bubbles-");
    }
    fs::remove(link);
    fs::create_directory_symlink(directory, link);
    return directory;
}

}  // namespace bubbles

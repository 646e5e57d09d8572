#include "common/versions.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "common/error.hpp"
#include "common/installation.hpp"
#include "common/unique_folder.hpp"

namespace bubbles {

namespace fs = std::filesystem;

std::optional<Versions> Versions::around_this_program() {
    const fs::path folders = fs::path(prefix()).parent_path();
    const Versions versions(folders.parent_path());
    struct stat current {};
    const bool is_ours = folders.filename() == "versions" &&
                         lstat(versions.link(Stage::current).c_str(), &current) == 0 && S_ISLNK(current.st_mode) &&
                         current.st_uid == geteuid();
    return is_ours ? std::optional(versions) : std::nullopt;
}

std::string Versions::link(Stage stage) const {
    constexpr std::array names{"next", "trial", "current", "previous"};
    return root_ + "/" + names.at(static_cast<size_t>(stage));
}

std::string Versions::at(Stage stage) const {
    std::error_code missing;
    return fs::canonical(link(stage), missing);
}

void Versions::put(Stage stage, const std::string& folder) const {
    const std::string draft = fmt::format("{}.{}", link(stage), getpid());
    const fs::path target = "versions" / fs::path(folder).filename();
    unlink(draft.c_str());
    checked(symlink(target.c_str(), draft.c_str()), "create " + draft);
    checked(rename(draft.c_str(), link(stage).c_str()), "replace " + link(stage));
}

bool Versions::move(Stage from, Stage to) const {
    return rename(link(from).c_str(), link(to).c_str()) == 0;
}

void Versions::clear(Stage stage) const {
    unlink(link(stage).c_str());
}

std::string Versions::make_folder(std::string_view version) const {
    return make_unique_folder(fmt::format("{}/versions/{}-", root_, version));
}

std::string version_in(const std::string& folder) {
    const std::string name = fs::path(folder).filename();
    return name.substr(0, name.rfind('-'));
}

std::string service_in(const std::string& folder, std::string_view name) {
    return fs::path(folder) / "libexec/bubbles" / name;
}

std::string lasting_prefix() {
    const auto versions = Versions::around_this_program();
    return versions ? versions->link(Stage::current) : prefix();
}

std::string supervisor_program() {
    const auto versions = Versions::around_this_program();
    return versions ? service_in(versions->link(Stage::current), "bubbles-launcher") : service_program("bubblesd");
}

}  // namespace bubbles

#include "supervisor/git/snapshot.hpp"

#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/frame.hpp"
#include "common/limits.hpp"
#include "common/text.hpp"
#include "common/unique_folder.hpp"

namespace bubbles {
namespace {

constexpr uintmax_t largest_file_staged = 16 * limits::mib;
constexpr uintmax_t most_bytes_staged = 64 * limits::mib;
constexpr uintmax_t disk_block = 4 * limits::kib;

std::string new_folder_in(const std::string& parent) {
    make_private_directory(parent);
    return make_unique_folder(parent + "/index-");
}

}  // namespace

ScratchIndex::ScratchIndex(const Git& git, const Location& location)
    : folder_(new_folder_in(git.scratch())),
      git_(git.in(location.top)
               .with("GIT_INDEX_FILE", folder_ + "/index")
               .with_setting("core.splitIndex=false")
               .with_setting("core.safecrlf=false")) {
    const std::string original = location.git_dir + "/index";
    std::error_code problem;
    // Git tells by the index's own time which files may have changed unseen.
    const auto written = std::filesystem::last_write_time(original, problem);
    if (!problem) std::filesystem::copy_file(original, folder_ + "/index", problem);
    if (!problem) std::filesystem::last_write_time(folder_ + "/index", written, problem);
    if (!problem || problem == std::errc::no_such_file_or_directory) return;
    std::filesystem::remove_all(folder_);
    fail_errno("copy " + original, problem.value());
}

ScratchIndex::~ScratchIndex() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::optional<std::string> ScratchIndex::staged_tree() const {
    const ErrandResult result = git_.attempt({"write-tree"});
    return result.status == 0 ? std::optional(std::string(trimmed(result.output))) : std::nullopt;
}

void ScratchIndex::stop_overlooking() const {
    std::vector<std::string> overlooked;
    for (const std::string& entry : git_.items({"ls-files", "-v", "-z"})) {
        const bool is_marked = entry.starts_with('S') || entry.starts_with('s') || entry.starts_with('h');
        // A sparse checkout marks the files that it leaves out, and those have not been deleted.
        if (is_marked && std::filesystem::exists(git_.directory() + "/" + entry.substr(2))) {
            overlooked.push_back(entry.substr(2));
        }
    }
    update({"--no-assume-unchanged", "--stdin"}, overlooked);
    update({"--no-skip-worktree", "--stdin"}, overlooked);
}

std::vector<std::string> ScratchIndex::untracked_files() const {
    std::vector<std::string> paths = git_.items({"ls-files", "--others", "--exclude-standard", "-z"});
    std::erase_if(paths, [](const std::string& path) { return path.ends_with('/'); });
    return paths;
}

void ScratchIndex::update(Git::Arguments options, const std::vector<std::string>& entries) const {
    options.insert(options.begin(), {"update-index", "-z"});
    if (!entries.empty()) git_.run(options, nul_terminated(entries));
}

// Not by `git add`, which runs git inside any nested repository, under settings that an agent may have written.
std::string ScratchIndex::tree_of_files(Include include) const {
    if (include == Include::overlooked) stop_overlooking();
    const auto changes = git_.items({"diff-files", "--name-status", "--ignore-submodules=dirty", "-z"});
    std::vector<std::string> gone;
    std::vector<std::string> edited;
    for (size_t at = 0; at + 1 < changes.size(); at += 2)
        (changes[at] == "D" ? gone : edited).push_back(changes[at + 1]);
    const Git::Arguments stage{"--add", "--remove", "--replace", "--stdin"};
    update({"--force-remove", "--stdin"}, gone);
    update(stage, edited);
    if (include != Include::tracked) update(stage, untracked_files());
    return git_.line({"write-tree"});
}

std::string ScratchIndex::tree_with(const std::vector<std::string>& paths) const {
    namespace fs = std::filesystem;
    std::vector<std::string> gone;
    std::vector<std::string> present;
    std::error_code missing;
    uintmax_t room = most_bytes_staged;
    for (const std::string& path : paths) {
        const fs::path whole = fs::path(git_.directory()) / path;
        const fs::file_status status = fs::symlink_status(whole, missing);
        const bool is_file = fs::is_regular_file(status);
        if (fs::is_directory(status) && fs::exists(whole / ".git", missing)) continue;
        if (is_file) {
            const uintmax_t size = std::max(fs::file_size(whole, missing), disk_block);
            if (size > std::min(largest_file_staged, room)) continue;
            room -= size;
        }
        const bool is_behind_a_link = fs::canonical(whole.parent_path(), missing) != whole.parent_path();
        ((is_file || fs::is_symlink(status)) && !is_behind_a_link ? present : gone).push_back(path);
    }
    update({"--force-remove", "--stdin"}, gone);
    update({"--add", "--remove", "--replace", "--stdin"}, present);
    return git_.line({"write-tree"});
}

void ScratchIndex::mention_untracked() const {
    std::vector<std::string> entries = untracked_files();
    if (entries.empty()) return;
    const std::string start = fmt::format("100644 {}\t", git_.line({"hash-object", "-w", "--stdin"}));
    for (std::string& entry : entries) entry.insert(0, start);
    update({"--index-info"}, entries);
}

std::string snapshot_tree(const Git& git, const Location& location, Include include) {
    return ScratchIndex(git, location).tree_of_files(include);
}

std::string commit_tree(const Git& git, const std::string& tree, const std::vector<std::string>& parents,
                        const std::string& message) {
    Git::Arguments arguments{"commit-tree", tree};
    for (const std::string& parent : parents) arguments.insert(arguments.end(), {"-p", parent});
    return git.as_bubbles().line(arguments, message + "\n");
}

}  // namespace bubbles

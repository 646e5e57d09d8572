#include "supervisor/radar/sighting.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "supervisor/git/snapshot.hpp"
#include "supervisor/git/status.hpp"

namespace bubbles {
namespace {

// Git tries each against each file, so with more it is quicker to look at everything.
constexpr size_t most_paths_named = 50;

bool bears_on_other_paths(const std::string& path) {
    return path.empty() || path == ".git" || path.ends_with(".gitignore");
}

}  // namespace

const std::string& Ancestry::fork_of(const std::string& head, const std::string& tip) {
    if (const auto known = forks_.find({head, tip}); known != forks_.end()) return known->second;
    return forks_.emplace(Commits(head, tip), git_.fork_of(head, tip)).first->second;
}

const PathSet& Ancestry::changes(const std::string& from, const std::string& to) {
    if (const auto known = changes_.find({from, to}); known != changes_.end()) return known->second;
    return changes_.emplace(Commits(from, to), changed_paths(git_, from, to)).first->second;
}

void Sighting::touch(const PathSet& paths) {
    touched_.insert(paths.begin(), paths.end());
    if (touched_.size() > most_paths_named || std::ranges::any_of(touched_, bears_on_other_paths)) touched_ = {""};
}

bool Sighting::catch_up(const Git& git, Watcher& watcher, Ancestry& ancestry, const std::string& head,
                        const std::string& tip) {
    // Its folder may have been made anew.
    Watcher::Added added;
    watcher.watch(location_.top, "", added);
    if (added.any_new || head != head_) touch({""});
    const bool has_moved = head != head_ || tip != tip_;
    const bool must_look = !touched_.empty();
    if (must_look) look(git.in(location_.top), watcher);
    if (has_moved) {
        const std::string& fork = ancestry.fork_of(head, tip);
        if (fork.empty()) fail(Code::conflict, "it has no commit in common with its base");
        if (head != head_ || fork != fork_) committed_ = ancestry.changes(fork, head);
        incoming_ = ancestry.changes(fork, tip);
        if (head != head_) forget_snapshot();
        std::tie(head_, tip_, fork_) = std::tie(head, tip, fork);
    }
    if (has_moved || must_look) {
        changed_ = committed_;
        for (const auto& [path, look] : unsaved_) changed_.insert(path);
    }
    return must_look;
}

void Sighting::look(const Git& git, Watcher& watcher) {
    // If git fails, the next look is at everything.
    const PathSet touched = std::exchange(touched_, {""});
    const bool is_whole = touched.contains("");
    const auto ask_git = [&] {
        return status_of(git, StatusDepth::everything,
                         is_whole ? Git::Arguments() : Git::Arguments(touched.begin(), touched.end()));
    };
    GitStatus status = ask_git();
    Watcher::Added added;
    const PathSet ignored = path_set(status.ignored);
    for (const std::string& path : touched) watcher.watch_all(location_.top, path, ignored, added);
    // What was written in a new folder before it was watched raised no event.
    if (added.any_new) status = ask_git();
    if (added.any_new || is_whole) watcher.forget(location_.top, path_set(status.ignored));
    is_unwatched_ = added.any_refused || (is_unwatched_ && !is_whole);

    ++looks_;
    const size_t dropped = std::erase_if(unsaved_, [&](const auto& entry) { return covers(touched, entry.first); });
    const PathSet found = path_set(status.unsaved());
    for (const std::string& path : found) unsaved_[path] = {looks_};
    for (const std::string& path : path_set(status.untracked)) unsaved_[path].is_untracked = true;
    if (dropped > 0 || !found.empty()) forget_snapshot();
    touched_.clear();
}

std::string Sighting::version_of(const PathSet& paths) const {
    std::string version = head_;
    for (const std::string& path : paths) {
        const auto unsaved = unsaved_.find(path);
        version += unsaved == unsaved_.end() ? " " : fmt::format(" {}", unsaved->second.look);
    }
    return version;
}

const std::string& Sighting::snapshot(const Git& git) {
    if (unsaved_.empty()) return head_;
    if (!snapshot_.empty()) return snapshot_;
    std::vector<std::string> paths;
    paths.reserve(unsaved_.size());
    for (const auto& [path, look] : unsaved_) paths.push_back(path);
    // Where there is no room for all, a build's output that nobody has ignored must not crowd out an edit.
    std::ranges::stable_partition(paths, [&](const std::string& path) { return !unsaved_.at(path).is_untracked; });
    return snapshot_ = commit_tree(git, ScratchIndex(git, location_).tree_with(paths), {head_}, "Uncommitted");
}

}  // namespace bubbles

#include "supervisor/radar/repo_scanner.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/limits.hpp"
#include "supervisor/git/drivers.hpp"
#include "supervisor/git/status.hpp"

namespace bubbles {
namespace {

// Between scans. Each edit leaves objects that are never wanted again, and those still wanted are soon made anew.
constexpr size_t most_object_bytes = 16 * limits::mib;
constexpr size_t most_files_recorded = 1000;
// Git keeps all that it has read until it ends.
constexpr size_t most_merges_at_once = 250;

// Agents' own git writes these all the time.
bool leaves_refs_alone(const std::string& path) {
    return !path.starts_with("refs/") && (path.ends_with(".lock") || path == "index" || path.ends_with("/index"));
}

// Git calls a file that is in a folder's way "NAME~COMMIT", and that commit is another at each snapshot.
std::string without_commit_suffix(const std::string& path) {
    const size_t tilde = path.rfind('~');
    const bool has_one = tilde != std::string::npos && path.size() - tilde > 40 &&
                         path.find_first_not_of("0123456789abcdef", tilde + 1) == std::string::npos;
    return has_one ? path.substr(0, tilde) : path;
}

std::vector<std::string> as_recorded(const PathSet& paths) {
    std::set<std::string> texts;
    for (const std::string& path : paths) {
        if (texts.size() < most_files_recorded) texts.insert(repaired(path));
    }
    return {texts.begin(), texts.end()};
}

size_t bytes_on_disk(const std::string& folder) {
    size_t bytes = 0;
    std::error_code gone;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, gone)) {
        if (struct stat status{}; lstat(entry.path().c_str(), &status) == 0) bytes += status.st_blocks * S_BLKSIZE;
    }
    return bytes;
}

}  // namespace

RepoScanner::RepoScanner(Location location, Watcher& watcher, RadarStatus& status, const std::string& objects_under)
    : location_(std::move(location)),
      watcher_(watcher),
      status_(status),
      objects_(fmt::format("{}/{:016x}", objects_under, stable_hash(location_.common_dir))) {
    clear_objects();
}

RepoScanner::~RepoScanner() {
    watcher_.forget(location_.common_dir, {""});
    for (const auto& [path, watched] : checkouts_) watcher_.forget(path, {""});
    clear_objects();
}

void RepoScanner::clear_objects() {
    std::error_code ignored;
    std::filesystem::remove_all(objects_, ignored);
    for (auto& [path, watched] : checkouts_) watched.sighting.forget_snapshot();
}

void RepoScanner::note(const Watcher::News& news) {
    for (const auto& [top, paths] : news) {
        if (top == location_.common_dir) refs_are_stale_ |= !std::ranges::all_of(paths, leaves_refs_alone);
        if (const auto watched = checkouts_.find(top); watched != checkouts_.end()) {
            watched->second.sighting.touch(paths);
            refs_are_stale_ |= paths.contains(".git");
            has_news_ = true;
        }
    }
}

void RepoScanner::stir(const std::string& folder) {
    refs_are_stale_ |= refs_are_unwatched_;
    for (auto& [path, watched] : checkouts_) {
        if (!watched.sighting.is_unwatched() || !(is_within(folder, path) || is_within(path, folder))) continue;
        watched.sighting.touch({""});
        has_news_ = true;
    }
}

void RepoScanner::scan(const Workshop& workshop, const Roll& roll, RadarFindings& findings) {
    if (has_news_ || refs_are_stale_) {
        found_ = {};
        problems_.clear();
        has_news_ = true;
        try {
            if (refs_are_stale_) read_refs(workshop, roll);
            refs_are_stale_ = false;
            // Git LFS keeps a copy of each version that its filter reads.
            const Git git =
                without_drivers(workshop.git(location_.repo)).with_setting("lfs.storage=" + objects_ + "/lfs");
            Ancestry ancestry(git);
            compare(git, ancestry, catch_up(git, ancestry));
        } catch (const Error& error) {
            set_aside(location_.repo, error);
            found_.conflicts.clear();
            for (const auto& [path, watched] : checkouts_) found_.unsettled.insert(watched.side.path);
            for (const WorktreeRow& row : roll.rows) {
                if (row.repo == location_.repo) found_.unsettled.insert(row.path);
            }
        }
        has_news_ = false;
    }
    std::ranges::copy(found_.conflicts, std::back_inserter(findings.conflicts));
    findings.unsettled.insert(found_.unsettled.begin(), found_.unsettled.end());
    std::ranges::copy(problems_, std::back_inserter(status_.problems));
    status_.checkouts += std::ssize(checkouts_);
    status_.unwatched += std::ranges::count_if(
        checkouts_, [&](const auto& entry) { return refs_are_unwatched_ || entry.second.sighting.is_unwatched(); });
}

void RepoScanner::set_aside(const std::string& path, const Error& error) {
    if (error.code() == Code::unavailable) throw error;
    found_.unsettled.insert(repaired(path));
    problems_.push_back(repaired(fmt::format("{}: {}", path, error.what())));
}

void RepoScanner::watch_refs() {
    const std::string& top = location_.common_dir;
    Watcher::Added added;
    watcher_.watch(top, "", added);
    watcher_.watch(top, "refs", added);
    for (const char* refs : {"refs/heads", "refs/remotes", "reftable"}) watcher_.watch_all(top, refs, {}, added);
    // Each checkout's HEAD, and the marks of a rebase or a merge.
    std::error_code none;
    for (const auto& entry : std::filesystem::directory_iterator(top + "/worktrees", none))
        watcher_.watch(top, "worktrees/" + entry.path().filename().native(), added);
    refs_are_unwatched_ = added.any_refused;
}

void RepoScanner::read_refs(const Workshop& workshop, const Roll& roll) {
    watch_refs();
    std::map<std::string, std::string> tips;
    std::set<std::string> wanted;
    for (const Worktree& worktree : workshop.worktrees_of(location_, roll.rows)) {
        const Checkout& checkout = worktree.checkout;
        const std::vector<Resident> residents = residents_of(worktree, roll.residents);
        const auto location = locate(checkout.path);
        if ((!worktree.row && residents.empty()) || checkout.head.empty() || !location) continue;
        if (location->top != checkout.path || location->common_dir != location_.common_dir) continue;

        const Repository& repository = *worktree.repository;
        // On the base itself only uncommitted edits are its own.
        const bool is_base = branch_ref(checkout.branch) == workshop.default_base_of(repository);
        const std::string base = is_base ? "" : workshop.base_of(worktree);
        if (!tips.contains(base)) tips[base] = repository.tip_of(base).value_or("");
        Watched& watched = checkouts_.try_emplace(checkout.path, Watched{Sighting(*location)}).first->second;
        watched.side = {repaired(checkout.path), repaired(worktree.name())};
        std::ranges::transform(residents, std::back_inserter(watched.side.bubbles), &Resident::id);
        watched.head = checkout.head;
        watched.base = repaired(short_ref(base));
        watched.tip = tips[base].empty() ? checkout.head : tips[base];
        wanted.insert(checkout.path);
    }
    std::erase_if(checkouts_, [&](const auto& entry) {
        if (!wanted.contains(entry.first)) watcher_.forget(entry.first, {""});
        return !wanted.contains(entry.first);
    });
    std::erase_if(trials_, [&](const auto& entry) {
        const auto& [one, other] = entry.first;
        return !wanted.contains(one) || (!other.empty() && !wanted.contains(other));
    });
}

std::vector<RepoScanner::Watched*> RepoScanner::catch_up(const Git& git, Ancestry& ancestry) {
    std::vector<Watched*> settled;
    for (auto& [path, watched] : checkouts_) {
        try {
            // Its .git may have been pointed at other settings, which git would obey.
            if (locate(path).value_or(Location()).common_dir != location_.common_dir)
                fail(Code::conflict, "it no longer leads to its repository");
            if (!operation_under_way(watched.sighting.location()).empty()) {
                found_.unsettled.insert(watched.side.path);
                continue;
            }
            if (watched.sighting.catch_up(git, watcher_, ancestry, watched.head, watched.tip)) ++status_.looks;
            settled.push_back(&watched);
        } catch (const Error& error) {
            set_aside(path, error);
        }
    }
    return settled;
}

void RepoScanner::compare(const Git& git, Ancestry& ancestry, const std::vector<Watched*>& settled) {
    const Git apart = git.with("GIT_OBJECT_DIRECTORY", objects_).with_setting("core.fsync=none");
    std::vector<std::tuple<Watched*, Watched*, const Trial*>> tried;
    Retrials retrials{ancestry};
    const auto consider = [&](Watched* one, Watched* other) {
        if (const Trial* trial = trial_of(apart, *one, other, retrials)) tried.emplace_back(one, other, trial);
    };
    for (Watched* one : settled) consider(one, nullptr);
    for (auto one = settled.begin(); one != settled.end(); ++one) {
        for (auto other = one + 1; other != settled.end(); ++other) consider(*one, *other);
    }
    retry(apart, retrials);

    std::map<const Watched*, PathSet> with_base;
    for (const auto& [one, other, trial] : tried) {
        PathSet files = trial->conflicts;
        if (other == nullptr) {
            with_base[one] = files;
        } else if (!files.empty() && one->sighting.fork() != other->sighting.fork()) {
            // The one that left the base later brings the base's changes along, and is not to blame for those.
            files = overlap(files, overlap(one->sighting.changed(), other->sighting.changed()));
            for (const Watched* side : {one, other}) {
                for (const std::string& file : with_base[side]) files.erase(file);
            }
        }
        if (files.empty()) continue;
        const Conflict::Side other_side = other != nullptr ? other->side : Conflict::Side{"", one->base};
        found_.conflicts.push_back({repaired(location_.repo), one->side, other_side, as_recorded(files)});
    }
    if (retrials.has_objects && bytes_on_disk(objects_) > most_object_bytes) clear_objects();
}

const RepoScanner::Trial* RepoScanner::trial_of(const Git& git, Watched& one, Watched* other, Retrials& retrials) {
    Sighting& ours = one.sighting;
    const PathSet shared = overlap(ours.changed(), other != nullptr ? other->sighting.changed() : ours.incoming());
    if (shared.empty()) return nullptr;
    Trial& trial = trials_[{ours.location().top, other != nullptr ? other->sighting.location().top : ""}];
    std::string versions =
        ours.version_of(shared) + (other != nullptr ? other->sighting.version_of(shared) : ours.tip());
    if (trial.versions == versions) return &trial;

    if (!std::exchange(retrials.has_objects, true)) {
        make_private_directory(objects_ + "/info");
        replace_file(objects_ + "/info/alternates", location_.common_dir + "/objects\n");
    }
    try {
        // Such as a project's branch and its web site's. The bases come first, since many pairs share them.
        const bool are_unrelated = other != nullptr && retrials.ancestry.fork_of(one.tip, other->tip).empty() &&
                                   retrials.ancestry.fork_of(one.head, other->head).empty();
        if (are_unrelated) return &(trial = {std::move(versions)});
        ++status_.merges;
        retrials.commits.push_back({ours.snapshot(git), other != nullptr ? other->sighting.snapshot(git) : ours.tip()});
        retrials.entries.push_back({&trial, std::move(versions), ours.location().top});
    } catch (const Error& error) {
        // As when a file goes while it is read. The last verdict stands until the next change.
        set_aside(ours.location().top, error);
    }
    return &trial;
}

void RepoScanner::retry(const Git& git, const Retrials& retrials) {
    for (size_t next = 0; next < retrials.commits.size();) {
        const size_t count = std::min(retrials.commits.size() - next, most_merges_at_once);
        try {
            for (const Merged& merged : trial_merges(git, std::span(retrials.commits).subspan(next, count))) {
                const Retrials::Entry& entry = retrials.entries.at(next++);
                *entry.trial = {entry.versions};
                for (const std::string& path : merged.conflicts)
                    entry.trial->conflicts.insert(without_commit_suffix(path));
            }
        } catch (const Error& error) {
            set_aside(retrials.entries.at(next++).path, error);
        }
    }
}

}  // namespace bubbles

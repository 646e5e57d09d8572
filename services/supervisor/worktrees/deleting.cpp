#include "supervisor/worktrees/deleting.hpp"

#include <filesystem>

#include "supervisor/git/drivers.hpp"
#include "supervisor/git/merging.hpp"
#include "supervisor/git/status.hpp"
#include "supervisor/worktrees/furnishing.hpp"
#include "supervisor/worktrees/repositories.hpp"
#include "supervisor/worktrees/rescue.hpp"
#include "supervisor/worktrees/rows.hpp"

namespace bubbles {
namespace {

using Reasons = std::vector<std::string>;

void require_deletable(const Worktree& worktree) {
    const Checkout& checkout = worktree.checkout;
    const std::string path = printable(repaired(checkout.path));
    if (checkout.is_main) fail(Code::denied, "{} is the repository's main checkout, which is never deleted", path);
    if (checkout.is_locked) fail(Code::conflict, "{0} is locked; if it may go, run: git worktree unlock {0}", path);
    for (const Checkout& other : worktree.repository->checkouts()) {
        if (other.path == checkout.path || !is_within(other.path, checkout.path)) continue;
        fail(Code::conflict, "{} holds the worktree {}; delete that first", path, printable(repaired(other.path)));
    }
}

// A squash or a rebase leaves the commits unmerged, but nothing of their work.
bool is_absorbed(const Git& git, const std::string& head, const std::string& base) {
    const std::string fork = git.fork_of(head, base);
    if (fork == head) return true;
    if (fork.empty()) return false;
    // A driver that keeps the base's side would make any work look merged.
    const Merged merged = trial_merge(without_scripts(git), base, head);
    // Commits that only undo each other have not been merged, however little is left of them.
    return merged.conflicts.empty() && merged.result == git.tree_of(base) && git.tree_of(head) != git.tree_of(fork);
}

void note_unmerged_commits(const Workshop& workshop, const Worktree& worktree, Reasons& reasons) {
    const Repository& repository = *worktree.repository;
    const std::string& head = worktree.checkout.head;
    const std::string base = workshop.base_of(worktree);
    if (head.empty() || base.empty()) return;
    const std::string usual = workshop.default_base_of(repository);
    for (const std::string& ref : {base, repository.upstream_of(base), usual, repository.upstream_of(usual)}) {
        const auto tip = ref == branch_ref(worktree.checkout.branch) ? std::nullopt : repository.commit_of(ref);
        if (tip && is_absorbed(repository.git(), head, *tip)) return;
    }
    const int64_t count = distance(repository.git(), repository.tip_of(base).value_or(base), head).ahead;
    reasons.push_back(fmt::format("{} unmerged commit{}, not in {}", count, count == 1 ? "" : "s",
                                  printable(repaired(short_ref(base)))));
}

// A folder that was only moved still needs its index, which goes with the worktree's entry.
void note_unsaved_remains(const Location& remains, const Rescue& rescue, Reasons& reasons) {
    if (rescue.tree_of_files() == rescue.head_tree() && operation_under_way(remains).empty()) return;
    reasons.emplace_back(
        "staged changes, or an unfinished merge or rebase; if its folder was moved, run there: git worktree repair");
}

void note_unsaved_files(const Git& git, const Location& location, const Rescue& rescue, Reasons& reasons) {
    const auto note = [&](std::string_view what, const std::vector<std::string>& paths) {
        if (!paths.empty()) reasons.push_back(fmt::format("{}: {}", what, some_of(paths)));
    };
    if (const std::string operation = operation_under_way(location); !operation.empty()) {
        reasons.push_back("an unfinished " + operation);
    }
    const GitStatus status = status_of(git);
    note("unresolved conflicts", status.conflicted);
    note("uncommitted changes", status.changed);
    note("untracked files", status.untracked);
    note("submodules, which may have work of their own", rescue.submodules());
    note("other repositories", rescue.hidden_repositories());
    if (status.is_dirty()) return;
    note("uncommitted changes that git was told to overlook",
         git.items({"diff-tree", "-r", "-z", "--name-only", "HEAD", rescue.tree_of_files()}));
}

// "1234 (vim)" for each of the user's processes whose directory is in `folder`.
std::vector<std::string> processes_in(const std::string& folder) {
    std::vector<std::string> found;
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", gone)) {
        const std::string pid = entry.path().filename();
        if (!parse_integer(pid) ||
            !is_within(std::filesystem::read_symlink(entry.path() / "cwd", gone).native(), folder))
            continue;
        const std::string program = std::filesystem::read_symlink(entry.path() / "exe", gone).filename();
        // A listing's own git may be passing through.
        const std::vector<pid_t> line = lineage(std::stoi(pid));
        if (line.size() > 1 && line[1] != getpid()) found.push_back(fmt::format("{} ({})", pid, program));
    }
    return found;
}

class Deletion {
public:
    Deletion(const Workshop& workshop, const DeleteRequest& request)
        : workshop_(workshop),
          request_(request),
          worktree_(find_worktree(workshop, request.name, request.repo)),
          claim_(workshop.take_in_hand(worktree_)),
          git_(workshop.git_in(worktree_, workshop.sandboxes())),
          residents_(residents_of(worktree_, workshop.residents())) {
        require_deletable(worktree_);
        std::erase_if(residents_, [](const Resident& resident) { return resident.is_stopped; });
        const bool has_gone = worktree_.checkout.is_missing;
        if (!request.skip_hooks && !has_gone) hooks_ = workshop.settings_for(repository().path()).on_worktree_delete;
        location_ = (has_gone ? locate_remains(repository().location(), path()) : locate(path())).value_or(Location());
        if ((!has_gone && location_.top != path()) || location_.common_dir != repository().location().common_dir) {
            fail(Code::conflict, "{0} no longer leads to its repository; run there: git worktree repair {0}",
                 printable(repaired(path())));
        }
        if (has_gone && worktree_.checkout.head.empty()) return;
        rescue_.emplace(workshop, git_, location_, worktree_.name());
    }

    Reasons obstacles() const {
        Reasons reasons;
        std::vector<std::string> users;
        for (const Resident& resident : residents_) {
            users.push_back(fmt::format("{} ({}){}", resident.address, resident.persona,
                                        resident.fleet == workshop_.caller.fleet ? "" : " of another fleet"));
        }
        if (!users.empty()) reasons.push_back("in use by the bubble " + some_of(users));
        // A delete hook is how a server that runs there is ended.
        if (users.empty() && hooks_.empty()) {
            if (users = processes_in(path()); !users.empty())
                reasons.push_back("in use by the process " + some_of(users));
        }
        if (rescue_ && worktree_.checkout.is_missing) {
            note_unsaved_remains(location_, *rescue_, reasons);
        } else if (rescue_) {
            note_unsaved_files(git_, location_, *rescue_, reasons);
        }
        if (!request_.keep_branch || worktree_.checkout.branch.empty())
            note_unmerged_commits(workshop_, worktree_, reasons);
        return reasons;
    }

    Record describe() const {
        return {
            {"repo", repaired(repository().path())}, {"name", repaired(worktree_.name())}, {"path", repaired(path())}};
    }

    void carry_out(Record& result) const {
        std::vector<std::string> stopped;
        std::ranges::transform(residents_, std::back_inserter(stopped), &Resident::address);
        if (!stopped.empty()) workshop_.stop_bubbles(residents_);
        result.set("stopped", stopped);
        const std::string saved_head = save_and_run_hooks(result);

        std::string kept;
        for (const char* key : {"rescue_ref", "later_rescue_ref", "archive", "later_archive"}) {
            if (!result[key].is_null()) kept += ", kept in " + result[key].text();
        }
        const auto& row = worktree_.row;
        // The default branch is where other work was merged to, and nothing has been checked to hold its own.
        const bool may_go = row && !row->start_commit.empty() && !request_.keep_branch &&
                            branch_ref(row->branch) != workshop_.default_base_of(repository());

        const Git git = repository().git().unstoppable();
        const Fd lock = lock_repository(repository().location());
        if (const ErrandResult removal = git.attempt({"worktree", "remove", "--force", "--", path()});
            removal.status != 0) {
            // Git may have removed half of it, as when a container has left a folder of root's.
            fail(Code::failed, "git could not remove all of {}, whose work is safe{}:\n{}", printable(repaired(path())),
                 printable(repaired(kept)), printable(repaired(trimmed(removal.errors)), Lines::many));
        }
        const bool goes_too = may_go && git.commit_of(branch_ref(row->branch)) == saved_head;
        result.set("branch_deleted", goes_too && git.attempt({"branch", "-D", "--", row->branch}).status == 0);
        if (row) forget_worktree(workshop_, *row);
        workshop_.log("worktree.deleted", worktree_.name() + kept);
    }

private:
    const Repository& repository() const { return *worktree_.repository; }
    const std::string& path() const { return worktree_.checkout.path; }

    // Gives the commit that is known to be merged or saved.
    std::string save_and_run_hooks(Record& result) const {
        for (const char* key : {"rescue_ref", "later_rescue_ref", "archive", "later_archive", "hook_output"})
            result.set(key, {});
        const std::string& seen_head = worktree_.checkout.head;
        if (!rescue_) return seen_head;
        const Git git = repository().git();
        const std::string head = request_.force ? rescue_->head() : seen_head;
        const std::string tree = request_.force ? rescue_->tree_of_files() : git.tree_of(head);
        if (request_.force) result.set("rescue_ref", rescue_->save(tree));
        result.set("archive", null_if_empty(rescue_->archive()));
        const WorktreeRow bare{.repo = repository().path(), .path = path(), .branch = worktree_.checkout.branch};
        result.set("hook_output", null_if_empty(run_hooks(workshop_, worktree_.row.value_or(bare), "on_worktree_delete",
                                                          hooks_, "nothing was deleted; --no-hooks skips it")));
        // All that took time, in which somebody may have written more.
        result.set("later_rescue_ref", null_if_empty(rescue_->save_if_changed_from(tree)));
        result.set("later_archive", null_if_empty(rescue_->archive()));
        return head;
    }

    const Workshop& workshop_;
    const DeleteRequest& request_;
    Worktree worktree_;
    BranchClaims::Claim claim_;
    Git git_;
    std::vector<Resident> residents_;
    std::vector<std::string> hooks_;
    Location location_;
    std::optional<Rescue> rescue_;  // unless it has neither a folder nor a commit
};

}  // namespace

Record delete_worktree(const Workshop& workshop, const DeleteRequest& request) {
    const Deletion deletion(workshop, request);
    const Reasons obstacles = deletion.obstacles();
    Record result = deletion.describe();
    result.set("obstacles", obstacles);
    if (request.dry_run) return result;
    if (!obstacles.empty() && !request.force) {
        fail(
            Code::conflict,
            "the worktree {} was not deleted:\n  {}\nDeal with that first, or add --force, which stops its bubbles and "
            "saves the work under a rescue ref",
            in_quotes(result["name"].text()), join(obstacles, "\n  "));
    }
    deletion.carry_out(result);
    return result;
}

}  // namespace bubbles

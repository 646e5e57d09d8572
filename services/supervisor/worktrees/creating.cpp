#include "supervisor/worktrees/creating.hpp"

#include <sys/stat.h>

#include <cstring>
#include <filesystem>
#include <future>

#include "supervisor/git/drivers.hpp"
#include "supervisor/worktrees/repositories.hpp"
#include "supervisor/worktrees/rows.hpp"
#include "supervisor/worktrees/unmaking.hpp"

namespace bubbles {
namespace {

// The branch or tag that `from` names, as a full ref name. Empty for a mere commit.
std::string base_named(const Repository& repository, const std::string& from) {
    if (repository.commit_of(branch_ref(from))) return branch_ref(from);
    const std::string ref(trimmed(
        repository.git().attempt({"rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", from}).output));
    return short_ref(ref) == ref ? "" : ref;
}

void refuse_start_point(const WorktreeWish& wish) {
    if (wish.from.empty()) return;
    fail(Code::conflict,
         "the branch {} exists already, so it cannot start from {}; leave out --from to use it as it is",
         in_quotes(wish.branch), in_quotes(wish.from));
}

void plan_new_branch(const Workshop& workshop, const WorktreeWish& wish, WorktreePlan& plan) {
    const Repository& repository = *plan.repository;
    if (repository.commit_of("refs/remotes/" + wish.branch)) {
        fail(Code::invalid, "{} is a remote's branch; give its name without the remote, or start a new one --from it",
             in_quotes(wish.branch));
    }
    const std::vector<std::string> remote = repository.remote_branches_named(wish.branch);
    std::optional<std::string> start;
    if (!wish.from.empty()) {
        plan.row.base = base_named(repository, wish.from);
        start = repository.commit_of(plan.row.base.empty() ? wish.from : plan.row.base);
        if (!start) {
            fail(Code::not_found, "{} is no branch, tag or commit of {}; check --from, or run `git fetch` first",
                 in_quotes(wish.from), printable(repository.path()));
        }
        // Its own counterpart on a remote is no base to be compared with.
        if (std::ranges::count(remote, plan.row.base) > 0) plan.follows = std::exchange(plan.row.base, "");
    } else if (remote.size() > 1) {
        fail(Code::conflict, "several remotes have a branch {}; choose one, as in --from {}", in_quotes(wish.branch),
             printable(short_ref(remote.front())));
    } else {
        plan.follows = remote.empty() ? "" : remote.front();
        start = repository.tip_of(remote.empty() ? workshop.default_base_of(repository) : plan.follows);
        if (!start) fail(Code::conflict, "{} has no commits yet; make a first one", printable(repository.path()));
    }
    plan.commit = plan.row.start_commit = *start;
}

void plan_reuse(const Workshop& workshop, const CreateRequest& request, const Worktree& worktree, WorktreePlan& plan) {
    const std::string path = printable(repaired(worktree.checkout.path));
    if (worktree.checkout.is_missing) {
        fail(Code::conflict,
             "the folder {} of the branch {} has gone; run: bubblesctl worktree delete {} --keep-branch", path,
             in_quotes(plan.row.branch), plan.row.branch);
    }
    const bool is_repeat =
        worktree.row && !plan.row.request_key.empty() && worktree.row->request_key == plan.row.request_key;
    if (!request.reuse && !is_repeat) {
        fail(Code::conflict, "the branch {} is already checked out at {}; work there, or choose another branch",
             in_quotes(plan.row.branch), path);
    }
    // The same command may be given twice, to put two bubbles on one new worktree.
    if (!request.wish.from.empty() && !(worktree.row && !worktree.row->start_commit.empty()))
        refuse_start_point(request.wish);
    if (!request.wish.from.empty() && !is_repeat) {
        const std::string base = base_named(*plan.repository, request.wish.from);
        const bool is_same = base == workshop.base_of(worktree) ||
                             plan.repository->git().commit_of(request.wish.from) == worktree.row->start_commit;
        if (!is_same) refuse_start_point(request.wish);
    }
    plan.exists = true;
    plan.row.path = worktree.checkout.path;
    if (worktree.row) plan.row = *worktree.row;
}

// Makes it, empty, so that no other job takes the same name.
std::string new_folder_for(const Workshop& workshop, const WorktreePlan& plan) {
    const std::string parent = parent_of_worktrees(plan.row.repo, plan.settings);
    std::error_code problem;
    std::filesystem::create_directories(parent, problem);
    std::string name = plan.row.branch;
    std::ranges::replace(name, '/', '-');
    for (int number = 1; !problem; ++number) {
        const std::string path =
            std::filesystem::canonical(parent) / (number == 1 ? name : fmt::format("{}-{}", name, number));
        if (plan.repository->checkout_at(path) != nullptr) continue;
        if (mkdir(path.c_str(), 0777) == 0) return path;
        if (errno != EEXIST) problem.assign(errno, std::generic_category());
    }
    fail(Code::failed, "cannot make a folder in {}: {}; choose another place with worktrees.dir in {}",
         printable(parent), problem.message(), workshop.services.installation.config_file());
}

void make_branch(const WorktreePlan& plan) {
    if (plan.row.start_commit.empty()) return;
    // Given a bare id, git would prefer a branch that has it for a name.
    const std::string start = plan.follows.empty() ? plan.row.start_commit + "^{commit}" : plan.follows;
    const Fd lock = lock_repository(plan.repository->location());
    plan.repository->git().with_hooks().run(
        {"branch", "--quiet", plan.follows.empty() ? "--no-track" : "--track", "--", plan.row.branch, start});
}

// By default git writes files with one core.
Git with_every_core(const Git& git) {
    const bool user_has_chosen = git.attempt({"config", "--get", "checkout.workers"}).status == 0;
    return user_has_chosen ? git : git.with_setting("checkout.workers=0");
}

void check_out(const Git& git, const WorktreePlan& plan, const WorktreeRow& row) {
    const Fd lock = lock_repository(plan.repository->location());
    (plan.for_a_sandbox ? without_filters(git) : git)
        .with_hooks()
        .run({"worktree", "add", "--quiet", "--", row.path, row.branch});
}

}  // namespace

std::string parent_of_worktrees(const std::string& repo, const RepoSettings& settings) {
    if (!settings.dir.empty()) return settings.dir;
    return std::filesystem::path(repo).parent_path() / (repo_name(repo) + ".worktrees");
}

Record record_of(const MadeWorktree& made) {
    const WorktreeRow& row = made.row;
    return {{"repo", repaired(row.repo)},
            {"name", row.branch},
            {"branch", row.branch},
            {"path", repaired(row.path)},
            {"first_port", row.first_port == 0 ? Value() : row.first_port},
            {"last_port", row.last_port == 0 ? Value() : row.last_port},
            {"created", made.is_new},
            {"copied", made.copied.files},
            {"withheld", made.copied.withheld},
            {"hook_output", null_if_empty(made.hook_output)}};
}

WorktreePlan plan_worktree(const Workshop& workshop, const CreateRequest& request) {
    const WorktreeWish& wish = request.wish;
    require_branch_name(wish.branch);
    const Location location = find_repo(workshop, wish.repo, locate(request.directory) ? request.directory : "");
    WorktreePlan plan{.claim = workshop.claim(location.repo, wish.branch),
                      .settings = workshop.settings_for(location.repo),
                      .row = {.fleet = workshop.caller.fleet,
                              .repo = location.repo,
                              .branch = wish.branch,
                              .request_key = workshop.caller.request_key(request.request_id).value_or("")},
                      .for_a_sandbox = request.for_a_sandbox};
    std::vector<WorktreeRow> rows = workshop.rows();
    std::erase_if(rows, [&](const WorktreeRow& row) {
        const bool is_half_made = !row.ready && row.repo == location.repo && row.branch == wish.branch;
        if (is_half_made) take_down(workshop, row);
        return is_half_made || row.repo != location.repo;
    });
    const std::vector<Worktree> worktrees = workshop.worktrees_of(location, rows);
    plan.repository = worktrees.empty() ? std::make_shared<const Repository>(workshop.git(location.repo), location)
                                        : worktrees.front().repository;
    for (const WorktreeRow& row : rows) {
        if (row.ready && plan.repository->checkout_at(row.path) == nullptr) plan.removed.push_back(row.id);
    }

    const auto existing = std::ranges::find_if(worktrees, [&](const Worktree& one) {
        return one.name() == wish.branch && (one.row || !one.checkout.branch.empty());
    });
    if (existing != worktrees.end()) {
        plan_reuse(workshop, request, *existing, plan);
    } else if (const auto commit = plan.repository->commit_of(branch_ref(wish.branch))) {
        refuse_start_point(wish);
        plan.commit = *commit;
    } else {
        plan_new_branch(workshop, wish, plan);
    }
    return plan;
}

MadeWorktree carry_out(const Workshop& workshop, const WorktreePlan& plan) {
    MadeWorktree made{plan.row, !plan.exists};
    if (plan.exists) {
        made.row.ready = true;
        // One that was made with git gets its ports now.
        if (made.row.id == 0 && made.row.path != made.row.repo)
            made.row = enter_worktree(workshop, made.row, plan.removed);
        return made;
    }
    made.row.path = new_folder_for(workshop, plan);
    try {
        auto wanted =
            std::async(std::launch::async, [&] { return files_to_copy(*plan.repository, plan.settings.copy); });
        // While the row is committed. A crash before that leaves only a branch, which the next try takes.
        auto branched = std::async(std::launch::async, [&] { make_branch(plan); });
        made.row = enter_worktree(workshop, made.row, plan.removed);
        const Git git = with_every_core(plan.repository->git());
        branched.get();
        check_out(git, plan, made.row);
        made.copied = copy_ignored_files(*plan.repository, made.row.path, wanted.get());
        made.hook_output = run_hooks(workshop, made.row, "on_worktree_create", plan.settings.on_worktree_create,
                                     "the worktree was not made");
        mark_ready(workshop, made.row, record_of(made));
    } catch (const std::exception& cause) {
        take_down_and_fail(workshop, made.row, Error(cause));
    }
    return made;
}

MadeWorktree create_worktree(const Workshop& workshop, const CreateRequest& request) {
    return carry_out(workshop, plan_worktree(workshop, request));
}

}  // namespace bubbles

// What one request about worktrees has to work with. It lives on a job's thread, where git may take its time, so an
// operation is a plain function of it: a step of git, a transaction, another step.
#pragma once

#include "common/repo_settings.hpp"
#include "supervisor/fleet/worktree.hpp"
#include "supervisor/git/repository.hpp"
#include "supervisor/jobs/awaited.hpp"
#include "supervisor/runtime/control.hpp"
#include "supervisor/worktrees/claims.hpp"

namespace bubbles {

class NodeCalls;
class PullRequests;

struct WorktreeServices {
    EventLoop& loop;
    Store& store;
    Control& control;
    NodeCalls& calls;
    const TreeContext& tree;
    const Installation& installation;
    std::string scratch;  // see Git
};

// A bubble, of any fleet, that has a folder on this machine.
struct Resident {
    BubbleId id{};
    FleetId fleet{};
    std::string address;
    std::string persona;
    std::string dir;
    bool is_stopped = false;  // and will stay so
};

// One checkout, with what is known of it.
struct Worktree {
    std::shared_ptr<const Repository> repository;
    Checkout checkout;
    std::optional<WorktreeRow> row;

    // Its branch; while that is being rebased, or with none, the one that it was made for or its folder's name.
    std::string name() const;
};

class Workshop {
public:
    // Without an `environment`, git and the hooks get the fleet's.
    Workshop(const WorktreeServices& given, BranchClaims& claims, PullRequests& requests, Caller who,
             std::optional<Environment> environment, std::stop_token token);

    // `operation` may outlive the job, so it must hold nothing of the job's by reference.
    template <typename Operation, typename Result = std::invoke_result_t<Operation, Transaction&>>
    Result transact(Operation operation) const {
        return awaited<Result>(stop,
                               [&](Done<Result> done) { services.store.run<Result>(operation, std::move(done)); });
    }
    void log(std::string kind, const std::string& detail) const;
    // Returns once their processes have gone.
    void stop_bubbles(const std::vector<Resident>& residents) const;

    // Also sets this thread's umask to the one that it carries.
    void use_environment(Environment given);
    const Environment& environment() const { return environment_; }
    Git git(const std::string& directory) const { return {directory, environment_, services.scratch, stop}; }
    // For any git that reads or writes its files. Where one of `sandboxes` has been, none of the user's scripts runs.
    Git git_in(const Worktree& worktree, const std::vector<Resident>& sandboxes) const;
    std::string home() const { return environment_.get("HOME"); }
    RepoSettings settings_for(const std::string& repo) const;

    std::string fleet_directory() const;
    // All on this machine.
    std::vector<WorktreeRow> rows() const;
    std::vector<Resident> residents() const;
    // Only their folders. Deleted ones count too, since their work remains.
    std::vector<Resident> sandboxes() const;

    [[nodiscard]] BranchClaims::Claim claim(const std::string& repo, const std::string& branch) const;
    // The main checkout first, then by name.
    std::vector<Worktree> worktrees_of(const Location& location, const std::vector<WorktreeRow>& rows) const;
    // Claims it, and reads it again.
    [[nodiscard]] BranchClaims::Claim take_in_hand(Worktree& worktree) const;

    std::string default_base_of(const Repository& repository) const;
    // What it is compared with and synced onto. The base branch itself has its upstream, if any; else it is empty.
    std::string base_of(const Worktree& worktree) const;

    const WorktreeServices& services;
    PullRequests& pull_requests;
    const Caller caller;
    // Read afresh, so that an edit to a hook needs no restart.
    const Config config;
    const std::stop_token stop;

private:
    BranchClaims& claims_;
    Environment environment_;
};

// Those whose folder is in it, and not in another checkout that lies inside it.
std::vector<Resident> residents_of(const Worktree& worktree, const std::vector<Resident>& all);
// Whether one of them has worked in it, or in a folder that holds it.
bool has_had_a_sandbox(const Worktree& worktree, const std::vector<Resident>& sandboxes);

}  // namespace bubbles

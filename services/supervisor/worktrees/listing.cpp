#include "supervisor/worktrees/listing.hpp"

#include <atomic>
#include <future>

#include "common/limits.hpp"
#include "supervisor/git/snapshot.hpp"
#include "supervisor/git/status.hpp"
#include "supervisor/worktrees/pull_requests.hpp"
#include "supervisor/worktrees/repositories.hpp"
#include "supervisor/worktrees/rows.hpp"

namespace bubbles {
namespace {

// Each `git status` has threads of its own, and the agents need the machine too.
constexpr unsigned most_statuses_at_once = 4;
constexpr size_t largest_patch = 16 * limits::mib;

Record plain_record(const Workshop& workshop, const Worktree& worktree, const std::vector<Resident>& residents) {
    std::vector<std::string> bubbles;
    for (const Resident& resident : residents_of(worktree, residents)) {
        if (resident.fleet == workshop.caller.fleet) bubbles.push_back(resident.address);
    }
    const Checkout& checkout = worktree.checkout;
    const auto& row = worktree.row;
    const std::string& repo = worktree.repository->path();
    const char* trouble = checkout.is_missing ? "its folder has gone" : row && !row->ready ? "being made" : "";
    return {{"repo", repaired(repo)},
            {"repo_name", repaired(workshop.settings_for(repo).name)},
            {"name", repaired(worktree.name())},
            {"branch", null_if_empty(repaired(checkout.branch))},
            {"path", repaired(checkout.path)},
            {"main", checkout.is_main},
            {"head", null_if_empty(checkout.head)},
            {"base", null_if_empty(repaired(short_ref(workshop.base_of(worktree))))},
            {"bubbles", bubbles},
            {"first_port", row ? Value(row->first_port) : Value()},
            {"last_port", row ? Value(row->last_port) : Value()},
            {"dirty", {}},
            {"changed", {}},
            {"untracked", {}},
            {"ahead", {}},
            {"behind", {}},
            {"pull_request", {}},
            {"detail", null_if_empty(trouble)}};
}

// One broken worktree must not hide the others.
void add_status(const Workshop& workshop, const Worktree& worktree, const std::optional<std::string>& tip,
                const std::vector<Resident>& sandboxes, Record& record) try {
    if (tip && !worktree.checkout.head.empty()) {
        const auto [ahead, behind] = distance(worktree.repository->git(), *tip, worktree.checkout.head);
        record.set("ahead", ahead);
        record.set("behind", behind);
    }
    if (!record["detail"].is_null()) return;
    const GitStatus status = status_of(workshop.git_in(worktree, sandboxes));
    record.set("dirty", status.is_dirty());
    record.set("changed", status.changed.size() + status.conflicted.size());
    record.set("untracked", status.untracked.size());
    const std::string operation = operation_under_way(require_location(worktree.checkout.path));
    if (!operation.empty()) record.set("detail", "in the midst of a " + operation);
} catch (const Error& error) {
    if (error.code() == Code::unavailable) throw;
    record.set("detail", repaired(error.what()));
}

std::vector<Record> describe_all(const Workshop& workshop, const std::vector<Worktree>& worktrees, bool with_status) {
    const std::vector<Resident> residents = workshop.residents();
    std::vector<Record> records;
    records.reserve(worktrees.size());
    for (const Worktree& worktree : worktrees) records.push_back(plain_record(workshop, worktree, residents));
    if (!with_status) return records;

    std::map<const Repository*, std::shared_future<PullRequestsByBranch>> requests;
    std::map<std::pair<const Repository*, std::string>, std::optional<std::string>> known_tips;
    std::vector<std::optional<std::string>> tips;
    for (const Worktree& worktree : worktrees) {
        const Repository* repository = worktree.repository.get();
        if (!requests.contains(repository)) {
            requests[repository] = std::async(std::launch::async, [&workshop, repository] {
                return workshop.pull_requests.of(*repository, workshop.environment(), workshop.stop);
            });
        }
        const auto [tip, is_new] = known_tips.try_emplace({repository, workshop.base_of(worktree)});
        if (is_new) tip->second = repository->tip_of(tip->first.second);
        tips.push_back(tip->second);
    }

    const std::vector<Resident> sandboxes = workshop.sandboxes();
    std::atomic<size_t> next = 0;
    std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 1U, most_statuses_at_once));
    for (auto& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (size_t at = next++; at < records.size(); at = next++)
                add_status(workshop, worktrees[at], tips[at], sandboxes, records[at]);
        });
    }
    for (auto& worker : workers) worker.get();
    for (size_t at = 0; at < records.size(); ++at) {
        const PullRequestsByBranch& known = requests.at(worktrees[at].repository.get()).get();
        const auto request = known.find(worktrees[at].checkout.branch);
        if (request != known.end()) records[at].set("pull_request", request->second);
    }
    return records;
}

// From `git diff --numstat -z`, where a rename leaves its path empty and follows with the old and the new.
std::vector<Record> changed_files(const std::vector<std::string>& items) {
    std::vector<Record> files;
    for (size_t at = 0; at < items.size(); ++at) {
        const std::string& item = items[at];
        const size_t first_tab = item.find('\t');
        const size_t second_tab = item.find('\t', first_tab + 1);
        const bool is_renamed = second_tab + 1 == item.size();
        if (is_renamed) at += 2;
        files.push_back({{"path", repaired(is_renamed ? items.at(at) : item.substr(second_tab + 1))},
                         {"old_path", is_renamed ? Value(repaired(items[at - 1])) : Value()},
                         {"added", parse_integer(item.substr(0, first_tab))},
                         {"removed", parse_integer(item.substr(first_tab + 1, second_tab - first_tab - 1))}});
    }
    return files;
}

}  // namespace

std::vector<Record> list_worktrees(const Workshop& workshop, const std::string& repo, bool with_status) {
    return describe_all(workshop, all_worktrees(workshop, repo), with_status);
}

Record show_worktree(const Workshop& workshop, const ShowRequest& request) {
    const Worktree worktree = find_worktree(workshop, request.name, request.repo);
    Record record = describe_all(workshop, {worktree}, request.with_status).front();
    if (worktree.row && !request.request_id.empty()) {
        record.set("made", setup_by_request(workshop, *worktree.row, request.request_id));
    }
    return record;
}

Record diff_worktree(const Workshop& workshop, const DiffRequest& request) {
    const Worktree worktree = find_worktree(workshop, request.name, request.repo);
    const Checkout& checkout = worktree.checkout;
    if (checkout.is_missing) fail(Code::not_found, "the folder {} has gone", printable(repaired(checkout.path)));
    const Git git = workshop.git_in(worktree, workshop.sandboxes());
    const auto tip = worktree.repository->tip_of(workshop.base_of(worktree));
    std::string fork = checkout.head;
    if (tip && !fork.empty()) fork = git.fork_of(*tip, fork);
    if (fork.empty()) fork = git.line({"mktree"});

    const ScratchIndex index(git, require_location(checkout.path));
    index.mention_untracked();
    // A file past the threshold counts as binary, and is named but not read.
    const Git differ = index.git()
                           .with_setting("core.bigFileThreshold=2m")
                           .with_setting("core.quotePath=false")
                           .with_setting("diff.suppressBlankEmpty=false");
    const auto command = [&](const char* format) {
        Git::Arguments arguments = split(
            "diff --no-color --no-ext-diff --no-textconv --find-renames --ignore-submodules=dirty --submodule=short "
            "--src-prefix=a/ --dst-prefix=b/ -z",
            ' ');
        arguments.insert(arguments.end(), {format, fork, "--"});
        arguments.insert(arguments.end(), request.paths.begin(), request.paths.end());
        return arguments;
    };
    Record record = plain_record(workshop, worktree, workshop.residents());
    record.set("files", changed_files(differ.items(command("--numstat"))));
    if (!request.with_patch) return record;
    std::string patch = differ.run(command("--patch"));
    if (patch.size() > largest_patch) {
        fail(Code::too_large,
             "the diff is over the limit of 16 MiB; see `bubblesctl worktree diff --stat`, and choose with --path");
    }
    record.set("patch", repaired(patch) == patch ? Value(std::move(patch)) : Value(Bytes{std::move(patch)}));
    return record;
}

}  // namespace bubbles

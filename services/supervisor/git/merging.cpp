#include "supervisor/git/merging.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"
#include "supervisor/git/repository.hpp"

namespace bubbles {
namespace {

// It is sparse and holds next to no files, so its cost does not grow with theirs.
class ScratchCheckout {
public:
    ScratchCheckout(const Git& git, const Location& location, const std::string& commit)
        : lock_(lock_repository(location)), owner_(git.unstoppable()), path_(scratch_checkout_of(location)) {
        remove();  // after a crash
        owner_.run({"worktree", "add", "--quiet", "--no-checkout", "--detach", path_, commit});
        const std::string info = require_location(path_).git_dir + "/info";
        std::filesystem::create_directories(info);
        replace_file(info + "/sparse-checkout", "/.gitattributes\n");
    }
    ScratchCheckout(const ScratchCheckout&) = delete;
    ~ScratchCheckout() {
        try {
            remove();
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next one removes it
        }
    }

    Git enter(const Git& git) const {
        return git.in(path_).with_setting("core.sparseCheckout=true").with_setting("core.sparseCheckoutCone=false");
    }

private:
    void remove() const {
        std::filesystem::remove_all(path_);
        owner_.attempt({"worktree", "remove", "--force", "--force", path_});
    }

    Fd lock_;
    Git owner_;
    std::string path_;
};

}  // namespace

Merged trial_merge(const Git& git, const std::string& ours, const std::string& theirs) {
    return trial_merges(git, std::array{CommitPair{ours, theirs}}).front();
}

std::vector<Merged> trial_merges(const Git& git, std::span<const CommitPair> pairs) {
    std::string input;
    for (const auto& [ours, theirs] : pairs) input += fmt::format("{} {}\n", ours, theirs);
    const Git::Arguments arguments{"merge-tree", "--stdin", "--name-only", "--no-messages", "-z"};
    const ErrandResult result = git.attempt(arguments, std::move(input));

    // For each pair: 1 if it is clean, the tree, the paths in conflict, and an empty item.
    const std::vector<std::string> items = split(result.output, '\0');
    std::vector<Merged> all;
    for (auto first = items.begin(), end = first; (end = std::find(first, items.end(), "")) != items.end();
         first = end + 1) {
        if (end - first < 2) break;
        Merged& merged = all.emplace_back(Merged{first[1], {first + 2, end}});
        // Some conflicts, such as of two renamed folders, belong to no one file.
        if (*first != "1" && merged.conflicts.empty()) merged.conflicts.emplace_back(".");
    }
    if (!all.empty()) return all;
    if (pairs.size() < 2) git.fail_with(arguments, result);
    // A git that crashes loses what it had yet to print, so the first pair may not be to blame.
    return trial_merges(git, pairs.first(pairs.size() / 2));
}

Merged rebase_apart(const Git& git, const Location& location, const std::string& head, const std::string& onto) {
    if (git.is_ancestor(onto, head)) return {head};
    if (git.is_ancestor(head, onto)) return {onto};
    const bool has_merges = !git.line({"rev-list", "--merges", "--max-count=1", onto + ".." + head}).empty();
    const bool has_name = git.attempt({"var", "GIT_COMMITTER_IDENT"}).status == 0;

    const ScratchCheckout scratch(git, location, head);
    const Git there = scratch.enter(has_name ? git : git.as_bubbles()).with_setting("rerere.enabled=false");
    there.run({"reset", "--quiet", "--hard"});
    const Git::Arguments arguments =
        has_merges ? Git::Arguments{"merge", "--quiet", "--ff", "--no-edit", "--message=Merge the base branch", onto}
                   : Git::Arguments{"rebase", "--quiet", "--merge", "--no-update-refs", "--no-autosquash", onto};
    const ErrandResult result = there.attempt(arguments);
    if (result.status == 0) return {there.line({"rev-parse", "HEAD"})};
    auto conflicts = there.items({"diff-files", "--name-only", "--diff-filter=U", "-z"});
    if (conflicts.empty()) git.fail_with(arguments, result);
    return {"", std::move(conflicts)};
}

}  // namespace bubbles

#include "supervisor/landing/trial_checkout.hpp"

#include <unistd.h>

#include <filesystem>

#include "common/hash.hpp"
#include "common/unique_folder.hpp"
#include "supervisor/worktrees/creating.hpp"
#include "supervisor/worktrees/furnishing.hpp"

namespace bubbles {
namespace {

namespace fs = std::filesystem;

// Some builds leave folders that may not be written to.
void remove_trial_folder(const fs::path& folder) {
    std::error_code problem;
    fs::remove_all(folder, problem);
    if (!problem) return;
    for (fs::recursive_directory_iterator entry(folder, problem); entry != fs::recursive_directory_iterator();
         entry.increment(problem)) {
        if (fs::is_directory(entry->symlink_status(problem))) fs::permissions(*entry, fs::perms::owner_all, problem);
    }
    fs::remove_all(folder, problem);
}

}  // namespace

TrialCheckout::TrialCheckout(const Git& git, const Repository& repository, const RepoSettings& settings,
                             const std::string& commit)
    : git_(git.in(repository.path()).unstoppable()),
      location_(repository.location()),
      parent_(parent_of_worktrees(repository.path(), settings)),
      // Repositories may share the folder.
      prefix_(fmt::format("{}{:08x}-", trial_checkout_prefix, stable_hash(location_.common_dir) >> 32)) {
    remove_all();
    fs::create_directories(parent_);
    // By a new name, since the last supervisor's checks may still be ending.
    path_ = make_unique_folder(fs::canonical(parent_) / prefix_);
    try {
        {
            const Fd lock = lock_repository(location_);
            git_.run({"worktree", "add", "--quiet", "--no-checkout", "--detach", path_, commit + "^{commit}"});
        }
        git.in(path_).with_setting("core.sparseCheckout=false").run({"reset", "--quiet", "--hard"});
        copy_ignored_files(repository, path_, files_to_copy(repository, settings.copy));
    } catch (const std::exception&) {
        remove_all();
        throw;
    }
}

TrialCheckout::~TrialCheckout() {
    try {
        remove_all();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next one removes it
    }
}

void TrialCheckout::remove_all() const {
    const auto is_ours = [&](const fs::path& path) { return path.filename().native().starts_with(prefix_); };
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(parent_, none)) {
        if (is_ours(entry.path())) remove_trial_folder(entry.path());
    }
    const Fd lock = lock_repository(location_);
    for (const Checkout& checkout : parse_checkouts(git_.run({"worktree", "list", "--porcelain", "-z"}))) {
        if (is_ours(checkout.path)) git_.attempt({"worktree", "remove", "--force", "--force", checkout.path});
    }
    if (parent_.ends_with(".worktrees")) rmdir(parent_.c_str());
}

}  // namespace bubbles

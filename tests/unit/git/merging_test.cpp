#include "supervisor/git/merging.hpp"

#include <gmock/gmock.h>

#include "common/error.hpp"
#include "common/unique_folder.hpp"
#include "supervisor/git/snapshot.hpp"

namespace bubbles {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct TrialMerges : testing::Test {
    TrialMerges() { git.run({"init", "--quiet"}); }

    std::string blob(const std::string& text) const { return git.line({"hash-object", "-w", "--stdin"}, text); }
    std::string commit_of(const std::string& tree, const std::string& parent) const {
        return commit_tree(git, tree, parent.empty() ? Git::Arguments() : Git::Arguments{parent}, "Work");
    }
    // Of the files "a b" and "c".
    std::string commit(const std::string& first, const std::string& second, const std::string& parent = "") const {
        const auto entries = fmt::format("100644 blob {}\ta b\n100644 blob {}\tc\n", blob(first), blob(second));
        return commit_of(git.line({"mktree"}, entries), parent);
    }

    TemporaryFolder folder;
    Git git = Git(folder.path(), Environment(), "", {}).as_bubbles();
};

TEST_F(TrialMerges, GiveEachPairItsOwnVerdictUpToOneThatGitRefuses) {
    const std::string base = commit("0", "0");
    const std::string one = commit("1", "0", base);
    const std::string both = commit("2", "2", base);
    const std::vector<CommitPair> pairs{{one, both},
                                        {one, commit("0", "3", base)},
                                        {both, commit("4", "4", base)},
                                        {one, commit("unrelated", "")},
                                        {one, base}};
    const std::vector<Merged> merged = trial_merges(git, pairs);
    ASSERT_EQ(merged.size(), 3);
    EXPECT_THAT(merged[0].conflicts, ElementsAre("a b"));
    EXPECT_THAT(merged[1].conflicts, IsEmpty());
    EXPECT_EQ(merged[1].result, git.tree_of(commit("1", "3")));
    EXPECT_THAT(merged[2].conflicts, ElementsAre("a b", "c"));
    EXPECT_THROW(trial_merges(git, std::span(pairs).subspan(3)), Error);
}

// These renames trip an assertion in git 2.39, which then prints nothing.
TEST_F(TrialMerges, ACrashOverOnePairIsNotLaidToThoseBeforeIt) {
    const auto files = [&](const std::string& hello, const std::string& world, const std::string& parent = "") {
        git.run({"read-tree", "--empty"});
        for (const auto& [path, text] : {std::pair(hello, "hello"), std::pair(world, "world")}) {
            if (!path.empty()) git.run({"update-index", "--add", "--cacheinfo", "100644", blob(text), path});
        }
        return commit_of(git.line({"write-tree"}), parent);
    };
    const std::string base = files("tools/hello", "world");
    const std::string moved = files("tools/hello", "tools/world", base);
    const std::vector<CommitPair> pairs{{base, moved}, {moved, files("hello", "", base)}};
    EXPECT_EQ(trial_merges(git, pairs).at(0).result, git.tree_of(moved));
}

}  // namespace
}  // namespace bubbles

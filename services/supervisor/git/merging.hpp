// Merges and rebases that are tried apart from every checkout, so that a conflict or a crash leaves nothing half done.
#pragma once

#include <span>

#include "supervisor/git/git.hpp"

namespace bubbles {

struct Merged {
    std::string result;                  // a tree or a commit, of no use if there are conflicts
    std::vector<std::string> conflicts;  // paths
};

// Of two commits. Gives a tree.
Merged trial_merge(const Git& git, const std::string& ours, const std::string& theirs);

struct CommitPair {
    std::string ours;
    std::string theirs;
};
// With one git for them all. It stops somewhere before a pair that git cannot merge, and throws if that is the first.
std::vector<Merged> trial_merges(const Git& git, std::span<const CommitPair> pairs);

// Gives a commit that has `onto` behind it, and moves no ref. Where `head` has merge commits of its own it merges
// instead, since a rebase would drop what was done in them.
Merged rebase_apart(const Git& git, const Location& location, const std::string& head, const std::string& onto);

}  // namespace bubbles

// Running git from a job. It never prompts, and runs no hook unless asked: agents can write those. Reading takes no
// lock that an agent's own git could trip over.
#pragma once

#include "supervisor/git/location.hpp"
#include "supervisor/jobs/errand.hpp"

namespace bubbles {

// Without the variables that would point git at another repository.
Environment without_git_variables(Environment environment);

class Git {
public:
    using Arguments = std::vector<std::string>;

    // `scratch` is a folder for temporary files, made when needed. Its owner clears away what a crash leaves there.
    Git(std::string directory, Environment environment, std::string scratch, std::stop_token stop);

    // Each gives a changed copy.
    Git in(std::string directory) const;
    Git with(std::string_view variable, std::string_view value) const;
    Git with_setting(const std::string& assignment) const;
    Git with_hooks() const;
    // Signs as Bubbles, for commits that must not depend on the user's having a name.
    Git as_bubbles() const;
    // For short steps that must not be cut in half by a restart.
    Git unstoppable() const;

    // For a git that is talked to while it runs.
    Command command(const Arguments& arguments) const;
    ErrandResult attempt(const Arguments& arguments, std::string input = "") const;
    // These throw, with git's own words, unless it succeeds.
    std::string run(const Arguments& arguments, std::string input = "") const;
    std::string line(const Arguments& arguments, std::string input = "") const;
    // For output that -z has separated.
    std::vector<std::string> items(const Arguments& arguments, std::string input = "") const;
    [[noreturn]] void fail_with(const Arguments& arguments, const ErrandResult& result) const;

    // Nothing if `revision`, which may be any text, names no commit.
    std::optional<std::string> commit_of(const std::string& revision) const;
    std::string tree_of(const std::string& commit) const;
    bool is_ancestor(const std::string& older, const std::string& newer) const;
    // The commit at which two parted, or "" if they have none in common.
    std::string fork_of(const std::string& one, const std::string& other) const;

    const std::string& directory() const { return directory_; }
    const std::string& scratch() const { return scratch_; }

private:
    std::string directory_;
    Environment environment_;
    std::string scratch_;
    std::stop_token stop_;
    Arguments settings_;
    bool runs_hooks_ = false;
};

// Held while checkouts are added or removed, which git does not make safe against itself.
Fd lock_repository(const Location& location);

// "a, b, c and 4 more", printable.
std::string some_of(const std::vector<std::string>& paths, size_t most = 5);

}  // namespace bubbles

#include "supervisor/git/git.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>

#include "common/error.hpp"
#include "common/limits.hpp"
#include "common/text.hpp"

namespace bubbles {
namespace {

// A checkout or a fetch of a very large repository.
constexpr Span git_patience = std::chrono::minutes(15);
// The index of a repository of two million files.
constexpr size_t most_git_output = 256 * limits::mib;

// Git sets these for its own hooks, from which bubblesctl may be run.
constexpr std::array repository_variables{"GIT_DIR",        "GIT_WORK_TREE",        "GIT_COMMON_DIR",
                                          "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                          "GIT_PREFIX",     "GIT_NAMESPACE",        "GIT_LITERAL_PATHSPECS"};

}  // namespace

Environment without_git_variables(Environment environment) {
    for (const char* name : repository_variables) environment.unset(name);
    return environment;
}

Git::Git(std::string directory, Environment environment, std::string scratch, std::stop_token stop)
    : directory_(std::move(directory)),
      environment_(without_git_variables(std::move(environment))),
      scratch_(std::move(scratch)),
      stop_(std::move(stop)),
      settings_{"-c", "core.fsmonitor=false", "-c", "submodule.recurse=false", "-c", "maintenance.auto=false"} {
    environment_.set("GIT_TERMINAL_PROMPT", "0");
    environment_.set("GIT_OPTIONAL_LOCKS", "0");
}

Git Git::in(std::string directory) const {
    Git copy = *this;
    copy.directory_ = std::move(directory);
    return copy;
}

Git Git::with(std::string_view variable, std::string_view value) const {
    Git copy = *this;
    copy.environment_.set(variable, value);
    return copy;
}

Git Git::with_setting(const std::string& assignment) const {
    Git copy = *this;
    copy.settings_.insert(copy.settings_.end(), {"-c", assignment});
    return copy;
}

Git Git::with_hooks() const {
    Git copy = *this;
    copy.runs_hooks_ = true;
    return copy;
}

Git Git::as_bubbles() const {
    Git copy = *this;
    for (const std::string role : {"AUTHOR", "COMMITTER"}) {
        copy.environment_.set("GIT_" + role + "_NAME", "Bubbles");
        copy.environment_.set("GIT_" + role + "_EMAIL", "bubbles@localhost");
    }
    return copy;
}

Git Git::unstoppable() const {
    Git copy = *this;
    copy.stop_ = {};
    return copy;
}

Command Git::command(const Arguments& arguments) const {
    Arguments argv{"git", "-C", directory_};
    argv.insert(argv.end(), settings_.begin(), settings_.end());
    if (!runs_hooks_) argv.insert(argv.end(), {"-c", "core.hooksPath=/dev/null"});
    argv.insert(argv.end(), arguments.begin(), arguments.end());
    return {std::move(argv), environment_};
}

ErrandResult Git::attempt(const Arguments& arguments, std::string input) const {
    return run_errand({command(arguments), std::move(input), git_patience, most_git_output}, stop_);
}

std::string Git::run(const Arguments& arguments, std::string input) const {
    ErrandResult result = attempt(arguments, std::move(input));
    if (result.status != 0) fail_with(arguments, result);
    return std::move(result.output);
}

std::string Git::line(const Arguments& arguments, std::string input) const {
    return std::string(trimmed(run(arguments, std::move(input))));
}

std::vector<std::string> Git::items(const Arguments& arguments, std::string input) const {
    return split(run(arguments, std::move(input)), '\0');
}

void Git::fail_with(const Arguments& arguments, const ErrandResult& result) const {
    const std::string words = printable(repaired(trimmed(result.errors)), Lines::many);
    fail(Code::failed, "git {} failed in {}: {}", arguments.front(), printable(repaired(directory_)),
         words.empty() ? fmt::format("status {}", result.status) : words);
}

std::optional<std::string> Git::commit_of(const std::string& revision) const {
    if (revision.starts_with('^')) return std::nullopt;
    const ErrandResult result =
        attempt({"rev-parse", "--quiet", "--verify", "--end-of-options", revision + "^{commit}"});
    return result.status == 0 ? std::optional(std::string(trimmed(result.output))) : std::nullopt;
}

std::string Git::tree_of(const std::string& commit) const {
    return line({"rev-parse", commit + "^{tree}"});
}

bool Git::is_ancestor(const std::string& older, const std::string& newer) const {
    return older == newer || attempt({"merge-base", "--is-ancestor", older, newer}).status == 0;
}

std::string Git::fork_of(const std::string& one, const std::string& other) const {
    if (one == other) return one;
    const Arguments arguments{"merge-base", one, other};
    const ErrandResult result = attempt(arguments);
    if (result.status > 1) fail_with(arguments, result);
    return std::string(trimmed(result.output));
}

Fd lock_repository(const Location& location) {
    Fd folder(checked(open(location.common_dir.c_str(), O_RDONLY | O_CLOEXEC), "open " + location.common_dir));
    checked(TEMP_FAILURE_RETRY(flock(folder.get(), LOCK_EX)), "lock " + location.common_dir);
    return folder;
}

std::string some_of(const std::vector<std::string>& paths, size_t most) {
    std::vector<std::string> shown;
    for (size_t index = 0; index < std::min(most, paths.size()); ++index) {
        shown.push_back(printable(repaired(paths[index])));
    }
    return join(shown, ", ") + (paths.size() > most ? fmt::format(" and {} more", paths.size() - most) : "");
}

}  // namespace bubbles

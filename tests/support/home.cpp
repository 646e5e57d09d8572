#include "support/home.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/installation.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "common/unique_folder.hpp"

namespace bubbles::test {
namespace {

namespace fs = std::filesystem;

// The one that scripts/test chose, else the one that it keeps by default.
std::string agent_program(const std::string& name, const char* variable, const char* pinned) {
    const Environment real = Environment::current();
    if (std::string chosen = real.get(variable); !chosen.empty()) return chosen;
    const std::string cache = real.get("XDG_CACHE_HOME");
    return fmt::format("{0}/bubbles/{1}-{2}/node_modules/.bin/{1}",
                       cache.empty() ? real.get("HOME") + "/.cache" : cache, name, pinned);
}

}  // namespace

// Not under TMPDIR, which may be too long for the path of a socket.
Home::Home() : root_(make_unique_folder("/tmp/bubbles-test-")) {
    directory = make_directory(project());
    make_directory(runtime_directory());
    const std::string bin = make_directory(root_ + "/bin");
    fs::create_symlink(agent_program("claude", "BUBBLES_TEST_CLAUDE", PINNED_CLAUDE), bin + "/claude");
    fs::create_symlink(agent_program("codex", "BUBBLES_TEST_CODEX", PINNED_CODEX), bin + "/codex");
    fs::create_symlink(agent_program("gemini", "BUBBLES_TEST_GEMINI", PINNED_GEMINI), bin + "/gemini");
    // npm's codex and gemini are scripts.
    if (const auto node = find_program("node", Environment::current().get("PATH"), "/")) {
        fs::create_symlink(*node, bin + "/node");
    }

    const passwd* user = getpwuid(geteuid());
    const std::string reports = make_directory(root_ + "/sanitizers") + "/report";
    environment = Environment({
        "HOME=" + path(),
        "USER=" + std::string(user == nullptr ? "tester" : user->pw_name),
        "XDG_RUNTIME_DIR=" + runtime_directory(),
        fmt::format("PATH={}/bin:{}/bin:/usr/bin:/bin", prefix(), root_),
        "SHELL=/bin/bash",
        "LANG=C.UTF-8",
        "TERM=xterm-256color",
        // With GCC, UBSan ignores log_path; so it aborts, and ASan reports that.
        "ASAN_OPTIONS=handle_abort=1:log_path=" + reports,
        "LSAN_OPTIONS=print_suppressions=0:suppressions=" + support_file("known-leaks"),
        "TSAN_OPTIONS=suppressions=" + service_program("known-races") + ":log_path=" + reports,
        "UBSAN_OPTIONS=abort_on_error=1:log_path=" + reports,
    });
}

Home::~Home() {
    std::error_code ignored;
    if (Environment::current().get("BUBBLES_TEST_KEEP").empty()) fs::remove_all(root_, ignored);
}

std::string Home::make_directory(const std::string& name) const {
    std::string made = fs::path(project()) / name;
    make_private_directory(made);
    return made;
}

std::string Home::write(const std::string& name, std::string_view contents) const {
    const fs::path file = fs::path(project()) / name;
    make_directory(file.parent_path());
    replace_file(file, contents);
    if (contents.starts_with("#!")) fs::permissions(file, fs::perms::owner_all);
    return file;
}

std::string Home::read(const std::string& name) const {
    return read_file(fs::path(project()) / name).value_or("");
}

bool Home::has(const std::string& name) const {
    return fs::exists(fs::path(project()) / name);
}

Outcome Home::run(const Words& argv, const std::string& input) const {
    return Program(argv, environment, directory, input).finish();
}

Program Home::start(const Words& argv) const {
    return {argv, environment, directory};
}

std::string Home::file_named(const std::string& pattern, const std::string& folder) const {
    const Words found = split(run({"find", folder, "-name", pattern}).out, '\n');
    if (found.size() != 1) fail(Code::not_found, "{} files in {} match {}", found.size(), folder, pattern);
    return found.front();
}

std::string Home::sanitizer_reports() const {
    std::string reports;
    for (const auto& entry : fs::directory_iterator(root_ + "/sanitizers")) {
        const std::string report = read(entry.path());
        // All that is said of a program that was killed during its last look for leaks.
        const bool was_cut_short =
            std::ranges::count(report, '\n') == 1 && report.find("==Unable to get registers") != std::string::npos;
        if (!was_cut_short) reports += report;
    }
    return reports;
}

std::string support_file(std::string_view name) {
    return fmt::format("{}/tests/support/{}", BUBBLES_SOURCE_DIR, name);
}

}  // namespace bubbles::test

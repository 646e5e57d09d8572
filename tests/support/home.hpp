// A throw-away user: a home, a project and an environment that owes nothing to the real one.
#pragma once

#include "support/program.hpp"

namespace bubbles::test {

class Home {
public:
    Home();
    Home(const Home&) = delete;
    ~Home();

    // Everything is below root(), which goes with this object.
    const std::string& root() const { return root_; }
    std::string path() const { return root_ + "/home"; }
    std::string project() const { return path() + "/shop"; }
    std::string runtime_directory() const { return root_ + "/run"; }
    std::string state_directory() const { return path() + "/.local/state/bubbles"; }
    std::string config_file() const { return path() + "/.config/bubbles/config.json"; }

    // Both take a path that is absolute or relative to project(), make its parents, and give the absolute path.
    std::string make_directory(const std::string& name) const;
    std::string write(const std::string& name, std::string_view contents) const;
    // Empty if there is no such file.
    std::string read(const std::string& name) const;
    bool has(const std::string& name) const;

    Outcome run(const Words& argv, const std::string& input = "") const;
    Program start(const Words& argv) const;
    // The one below `folder` whose name matches. Other files may come and go there meanwhile.
    std::string file_named(const std::string& pattern, const std::string& folder) const;

    // What the sanitizers wrote about any program that ran here.
    std::string sanitizer_reports() const;

    // For run() and start(); a test may change both. The built programs, claude and codex are on PATH.
    Environment environment;
    std::string directory;

private:
    std::string root_;
};

// A file of tests/support.
std::string support_file(std::string_view name);

}  // namespace bubbles::test

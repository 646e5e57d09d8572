// Whether a sandbox can be made here, found out by making one.
#include <unistd.h>

#include <filesystem>

#include "cli/doctor/checks.hpp"
#include "common/sandbox_plan.hpp"
#include "common/text.hpp"
#include "common/unique_folder.hpp"

namespace bubbles::doctor {

Findings check_sandbox(const Subject& subject) {
    const std::string bwrap = subject.config.value_or(Config()).sandbox.bwrap;
    if (access(bwrap.c_str(), X_OK) != 0) {
        return {{"sandbox", Level::warning, fmt::format("there is no {}, so --sandbox is refused", bwrap),
                 "run: sudo apt install bubblewrap"}};
    }
    const TemporaryFolder folder;
    const SandboxPlan plan{.bwrap = bwrap, .folder = std::filesystem::canonical(folder.path())};
    const Finished trial = ask_program(sandbox_command_line(plan, "/usr/bin/true", {"true"}));
    if (trial.status != 0) {
        const std::string cause = trial.output.substr(0, trial.output.find('\n'));
        return {{"sandbox", Level::warning, "no bubble with --sandbox would start: " + repaired(cause),
                 "it takes bubblewrap 0.8, and user namespaces that the kernel, AppArmor and any container allow"}};
    }
    if (!find_program("xdg-dbus-proxy", "/usr/local/bin:/usr/bin", "/")) {
        return {{"sandbox", Level::warning, "there is no xdg-dbus-proxy, which bubblesctl needs in a sandbox",
                 "run: sudo apt install xdg-dbus-proxy"}};
    }
    return {{"sandbox", Level::ok, "one can be made, with " + bwrap}};
}

}  // namespace bubbles::doctor

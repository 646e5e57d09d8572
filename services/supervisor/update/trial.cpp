#include "supervisor/update/trial.hpp"

#include <unistd.h>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/installation.hpp"
#include "common/text.hpp"
#include "common/version_upkeep.hpp"

namespace bubbles {
namespace {

std::string reason_file(const Versions& versions) {
    return versions.root() + "/trial-error";
}

std::string take_reason(const Versions& versions) {
    const auto reason = read_file(reason_file(versions));
    unlink(reason_file(versions).c_str());
    return repaired(reason.value_or("it crashed or hung"));
}

}  // namespace

TrialVerdict judge_trial(const Versions& versions) {
    if (const std::string current = versions.at(Stage::current);
        versions.at(Stage::trial) == prefix() && current != prefix()) {
        versions.put(Stage::previous, current);
        versions.put(Stage::current, prefix());
        return {.switched = true};
    }
    const std::string failed = failed_trial(versions);
    if (failed.empty()) return {};
    versions.clear(Stage::trial);
    return {.failed = version_in(failed), .reason = take_reason(versions)};
}

void pass_trial(const Versions& versions) {
    if (versions.at(Stage::trial) == prefix()) versions.clear(Stage::trial);
}

bool give_way(std::string& reason) {
    const auto versions = Versions::around_this_program();
    if (!versions) return false;
    const std::string trial = versions->at(Stage::trial);
    if (trial == prefix()) {
        replace_file(reason_file(*versions), reason);
        return true;
    }
    if (failed_trial(*versions).empty() || !versions->move(Stage::trial, Stage::next)) return false;
    reason += fmt::format("\nVersion {} did not start either, and the next command tries it again: {}",
                          version_in(trial), take_reason(*versions));
    const bool has_served = versions->at(Stage::previous) == trial;
    if (has_served) versions->clear(Stage::previous);
    return has_served;
}

}  // namespace bubbles

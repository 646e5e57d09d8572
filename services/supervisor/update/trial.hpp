// The supervisor's side of a new version's one try (common/versions.hpp).
#pragma once

#include "common/versions.hpp"

namespace bubbles {

struct TrialVerdict {
    bool switched = false;  // this version was on trial, and is now the current one
    std::string failed;     // or another was, and did not start
    std::string reason;
};

// For a supervisor that has come to serve.
TrialVerdict judge_trial(const Versions& versions);
// For one that has served for a while, or ends as it was asked to.
void pass_trial(const Versions& versions);

// For one that cannot start. True if it must ask for a restart, which another version gets: as when it is on trial.
//
// If it is the older version that fails after a failed trial, the fault is not the new one's, or the new one has
// already moved the schema on. Either way that gets another try: at once if it has served before, else at the next
// command, as `reason` is extended to say.
bool give_way(std::string& reason);

}  // namespace bubbles

// The environments that bubbles run with. They hold credentials, so they live only in private files in the runtime
// directory, and are gone after a reboot.
#pragma once

#include "common/environment.hpp"
#include "common/options.hpp"
#include "supervisor/fleet/bubble.hpp"

namespace bubbles {

class Environments {
public:
    // `of_last_resort` is for a spawn that brings none, into a fleet that has none.
    Environments(std::string directory, Environment of_last_resort);

    std::optional<Environment> find(BubbleId bubble) const;
    std::optional<Environment> find(FleetId fleet) const;
    void keep(BubbleId bubble, const Environment& environment) const;
    void keep(FleetId fleet, const Environment& environment) const;
    void forget(BubbleId bubble) const;

    Environment default_for(FleetId fleet) const { return find(fleet).value_or(of_last_resort_); }

private:
    std::string path_of(BubbleId bubble) const;
    std::string path_of(FleetId fleet) const;

    std::string directory_;
    Environment of_last_resort_;
};

// Reads the "environment" option.
std::optional<Environment> read_environment(Options& options);

}  // namespace bubbles

// The few differences between a spawner's environment and its bubble's.
#pragma once

#include "common/installation.hpp"
#include "supervisor/fleet/bubble.hpp"

namespace bubbles {

struct Surroundings {
    const Installation& installation;
    std::string fleet_directory;
    std::string host_socket;
};
Environment environment_for(const Bubble& bubble, Environment spawners, const Surroundings& surroundings);

}  // namespace bubbles

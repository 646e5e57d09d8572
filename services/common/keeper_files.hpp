// The files by which clients know of a keeper.
#pragma once

#include "common/installation.hpp"

namespace bubbles {

// Held for as long as a keeper runs, which means that a supervisor is there or on its way.
inline std::string keeper_lock_file(const Installation& installation) {
    return installation.state_directory() + "/keeper.lock";
}

// What the keeper and its two children wrote to standard error.
inline std::string keeper_log_file(const Installation& installation) {
    return installation.state_directory() + "/keeper.log";
}

}  // namespace bubbles

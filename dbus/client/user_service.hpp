// The supervisor as bubblesd.service, under the user's own systemd.
#pragma once

#include <optional>

#include "common/installation.hpp"
#include "common/process.hpp"

namespace bubbles::client {

// Returns once the service is ready or has failed. Nothing, with nothing touched, if there is no user manager or
// the unit or the bus name is another installation's.
std::optional<Finished> start_user_service(const Installation& installation);

}  // namespace bubbles::client

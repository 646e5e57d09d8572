// A bridge's connection to the host of its bubble.
#pragma once

#include "common/channel.hpp"

namespace bubbles::bridge {

// Greets the host as `role`. Nothing if this process has no host.
std::optional<Channel> connect_to_host(std::string_view role, std::string_view door);

// Waits until all has been sent. False if the host took nothing for `patience_ms`.
bool finish_sending(Channel& host, int patience_ms);

// Nothing once the host has hung up, or has been silent for `patience_ms` (-1: no limit).
std::optional<Frame> await_frame(Channel& host, int patience_ms);

}  // namespace bubbles::bridge

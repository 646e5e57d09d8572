// Where things are. One state directory is one installation, with one supervisor.
#pragma once

#include <string>
#include <string_view>

#include "common/environment.hpp"

namespace bubbles {

std::string_view version();

// Found beside the running program, so that any prefix and the build tree work alike.
std::string prefix();
std::string client_program(std::string_view name);   // bubbles, bubblesctl
std::string service_program(std::string_view name);  // bubblesd, bubble-host, bubble-bridge, bubbles-keeper

constexpr std::string_view supervisor_bus_name = "org.bubbles.Supervisor1";

// How bubblesd ends. After any other status, systemd or the keeper starts it again.
constexpr int exit_stopped = 0;
constexpr int exit_cannot_start = 78;  // the reason is in startup_error_file()
constexpr int exit_restart = 75;

class Installation {
public:
    // Touches nothing on disk.
    explicit Installation(const Environment& environment);

    const std::string& state_directory() const { return state_; }
    const std::string& config_file() const { return config_; }

    // The supervisor owns this name as well as the well-known one, so a client never reaches another installation's.
    std::string bus_name() const;
    // Tells this installation's units and sockets from another's.
    std::string tag() const;

    // Holds the sockets and the agents' environments, and is made on first use. It stays the same until it is removed
    // (by a reboot, say), even for a caller with another XDG_RUNTIME_DIR.
    std::string runtime_directory() const;

    // Written by the supervisor once it serves: the address of the bus that it is on.
    std::string bus_address_file() const { return state_ + "/bus-address"; }
    std::string startup_error_file() const { return state_ + "/startup-error"; }
    std::string supervisor_lock_file() const { return state_ + "/supervisor.lock"; }

private:
    std::string state_;
    std::string config_;
    std::string runtime_base_;
};

}  // namespace bubbles

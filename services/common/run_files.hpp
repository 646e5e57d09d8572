// What lies beside the hosts' sockets. A run's small files last as long as it does.
#pragma once

#include <string>
#include <string_view>

namespace bubbles {

// While it is there and not empty, the agent asks before each turn and tool call.
constexpr std::string_view checkpoints_extension = ".ask";
// What the status line last reported.
constexpr std::string_view figures_extension = ".figures";
// The socket at which Codex's screen finds its app server.
constexpr std::string_view app_server_extension = ".app";
// The log of an agent that names its conversation only there.
constexpr std::string_view agent_log_extension = ".log";

// A folder for copies of git indexes, which each supervisor empties as it starts. Git gives them modes of its own.
constexpr const char* scratch_folder = "scratch";

inline std::string beside_socket(const std::string& host_socket, std::string_view extension) {
    return host_socket.substr(0, host_socket.rfind('.')).append(extension);
}

}  // namespace bubbles

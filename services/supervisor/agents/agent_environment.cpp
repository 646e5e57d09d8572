#include "supervisor/agents/agent_environment.hpp"

#include "common/host_protocol.hpp"
#include "common/process.hpp"
#include "common/ssh_agent.hpp"
#include "common/versions.hpp"

namespace bubbles {
namespace {

// These describe the spawner's own terminal or agent's session, and would be lies inside the bubble.
constexpr std::array inherited_lies{"TMUX",
                                    "TMUX_PANE",
                                    "STY",
                                    "COLUMNS",
                                    "LINES",
                                    "CLAUDECODE",
                                    "CLAUDE_PID",
                                    "CLAUDE_PROJECT_DIR",
                                    "CLAUDE_CODE_ENTRYPOINT",
                                    "CLAUDE_CODE_SESSION_ID",
                                    "CLAUDE_CODE_SESSION_ATTENDED",
                                    "CLAUDE_CODE_CHILD_SESSION",
                                    "CLAUDE_CODE_CHILD_NOTES_DIR",
                                    "CLAUDE_CODE_MESSAGING_SOCKET",
                                    "CLAUDE_CODE_MESSAGING_TOKEN",
                                    "CODEX_THREAD_ID",
                                    "CODEX_SANDBOX_NETWORK_DISABLED"};

}  // namespace

Environment environment_for(const Bubble& bubble, Environment spawners, const Surroundings& surroundings) {
    Environment environment = std::move(spawners);
    for (const char* name : inherited_lies) environment.unset(name);
    if (const std::string term = environment.get("TERM"); term.empty() || term == "dumb") {
        environment.set("TERM", "xterm-256color");
    }
    environment.set("PWD", bubble.dir);
    environment.set("BUBBLES_ADDRESS", bubble.address);
    environment.set("BUBBLES_FLEET", surroundings.fleet_directory);
    environment.set(host_socket_variable, surroundings.host_socket);
    link_ssh_agent(surroundings.installation, environment);

    // bubblesctl must be there, and must reach this supervisor.
    const std::string path = environment.get("PATH");
    if (!find_program("bubblesctl", path, bubble.dir)) {
        environment.set(
            "PATH", fmt::format("{}:{}/bin", path.empty() ? "/usr/local/bin:/usr/bin:/bin" : path, lasting_prefix()));
    }
    const std::string& state = surroundings.installation.state_directory();
    if (Installation(environment).state_directory() != state) {
        environment.set("XDG_STATE_HOME", state.substr(0, state.rfind('/')));
    }
    return environment;
}

}  // namespace bubbles

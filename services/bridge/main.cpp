// bubble-bridge: carries an agent's MCP traffic and hook events to its host, and wake notices back.
#include <csignal>
#include <cstdio>
#include <exception>
#include <string_view>

#include "bridge/claude_status_line.hpp"
#include "bridge/first_prompt.hpp"
#include "bridge/hooks.hpp"
#include "bridge/mcp_server.hpp"
#include "bridge/session_finder.hpp"
#include "common/json.hpp"

int main(int argc, char** argv) {
    using namespace bubbles::bridge;
    signal(SIGPIPE, SIG_IGN);
    const std::string_view verb = argc > 1 ? argv[1] : "";
    try {
        if (verb == "mcp" && argc == 2) return serve_mcp(Notices::too);
        if (verb == "tools" && argc == 2) return serve_mcp(Notices::not_here);
        if (verb == "hook" && argc == 2) return tell(read_hook_input());
        if (verb == "ask" && argc == 2) return ask(read_hook_input());
        if (verb == "checkpoint" && argc == 2) return pass_checkpoint(read_hook_input());
        if (const std::string_view then = argc == 3 ? argv[2] : "";
            verb == "hook" && (then == "ask" || then == "checkpoint")) {
            const std::string input = read_hook_input();
            tell(input);
            return then == "ask" ? ask(input) : pass_checkpoint(input);
        }
        if (verb == "find-session" && argc > 3)
            become_with_session(bubbles::parse_json(argv[2]), {argv + 3, argv + argc});
        if (verb == "first-prompt" && argc > 2) become_with_first_prompt({argv + 2, argv + argc});
        if (verb == "status-line" && argc == 2) return serve_status_line(read_hook_input());
        if (verb == "report" && argc == 3) {
            read_hook_input();
            return tell(argv[2]);
        }
        if (verb == "rewake" && argc == 2) {
            read_hook_input();
            return await_rewake();
        }
    } catch (const std::exception& error) {
        fprintf(stderr, "bubble-bridge: %s\n", error.what());
        // A hook's failure would be the agent's.
        return verb == "mcp" || verb == "tools" || verb == "find-session" || verb == "first-prompt" ? 1 : 0;
    }
    // Not the usual 2, which as a hook's status blocks what the agent was doing.
    fputs(
        "usage: bubble-bridge mcp | tools | hook [ask | checkpoint] | report TEXT | ask | checkpoint | rewake\n"
        "       bubble-bridge status-line\n"
        "       bubble-bridge find-session HOW PROGRAM [ARGUMENT...] | first-prompt PROGRAM [ARGUMENT...]\n"
        "Agents run this; see bubblesctl.\n",
        stderr);
    return 1;
}

// The bridge as an agent's MCP server.
#pragma once

namespace bubbles::bridge {

// Until standard input has ended and every call has been answered. Gives the exit status.
int serve_mcp();

}  // namespace bubbles::bridge

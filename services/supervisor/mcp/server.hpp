// The MCP server "bubbles". A call is from the bubble whose host carried it.
#pragma once

#include "supervisor/mcp/tool.hpp"

namespace bubbles {

class McpServer {
public:
    McpServer(Store& store, Control& control, const TreeContext& tree, Runtime& runtime, Roster& roster);

private:
    void answer(const AgentCall& call);
    void call_tool(const AgentCall& call, const Value& id, const Value& parameters);
    List tools_for(const Bubble& bubble) const;

    Store& store_;
    Control& control_;
    const TreeContext& tree_;
    const Runtime& runtime_;
    std::vector<Tool> tools_;
};

}  // namespace bubbles

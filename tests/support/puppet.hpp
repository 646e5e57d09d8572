// Acting as a bubble: a command bubble that runs whatever the test hands it.
#pragma once

#include "support/home.hpp"

namespace bubbles::test {

struct ToolResult {
    bool refused;
    std::string text;
};

std::ostream& operator<<(std::ostream& stream, const ToolResult& result);

class Puppet {
public:
    // `options` are more arguments for `bubblesctl spawn`.
    Puppet(const Home& home, const std::string& persona, const Words& options = {});

    const std::string& address() const { return address_; }

    // Inside the bubble: its process tree, its scope, its environment.
    Outcome run(const Words& argv, const std::string& input = "");
    Outcome ctl(const Words& arguments, const std::string& input = "");

    // As an MCP client of the bubble's own bridge, which starts at the first use.
    ToolResult tool(const std::string& name, const Record& arguments = {});
    Words tools();
    // The whole JSON-RPC response.
    Value mcp(const std::string& method, const Record& parameters = {});

private:
    std::string start_job(const std::string& script);
    Value exchange(const std::string& method, const Record& parameters);

    const Home& home_;
    std::string folder_;
    std::string address_;
    Fd jobs_;
    Fd bridge_input_;
    int last_id_ = 0;
};

}  // namespace bubbles::test

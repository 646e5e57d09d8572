// Claude Code's inbox socket, which wakes it without a keystroke. Its line format is no published contract, and is
// known only here.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace bubbles::bridge {

class ClaudeInbox {
public:
    // Nothing unless Claude Code has named a socket in this process's environment.
    static std::optional<ClaudeInbox> from_environment();
    ClaudeInbox(std::string path, std::string token) : path_(std::move(path)), token_(std::move(token)) {}

    // Replaces a notice that could not be posted yet.
    void post(std::string notice);
    // Claude Code starts its MCP servers before it listens. When to call retry(), or -1 if nothing is waiting.
    int retry_in_ms() const;
    void retry();

private:
    bool try_posting() const;

    std::string path_;
    std::string token_;
    std::string notice_;
    std::chrono::steady_clock::time_point first_tried_;
};

}  // namespace bubbles::bridge

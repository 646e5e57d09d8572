// A process environment, byte for byte.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bubbles {

class Environment {
public:
    Environment() = default;
    // Each entry is NAME=VALUE.
    explicit Environment(std::vector<std::string> entries) : entries_(std::move(entries)) {}
    static Environment current();
    // The same, less what systemd or the keeper meant for this process alone.
    static Environment for_children();

    // Empty when unset.
    std::string get(std::string_view name) const;
    void set(std::string_view name, std::string_view value);
    void unset(std::string_view name);

    const std::vector<std::string>& entries() const { return entries_; }

private:
    std::vector<std::string> entries_;
};

}  // namespace bubbles

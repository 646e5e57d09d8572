#include "common/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace bubbles {
namespace {

constexpr std::array service_variables{"NOTIFY_SOCKET", "WATCHDOG_PID",          "WATCHDOG_USEC",
                                       "INVOCATION_ID", "JOURNAL_STREAM",        "SYSTEMD_EXEC_PID",
                                       "MANAGERPID",    "MEMORY_PRESSURE_WATCH", "MEMORY_PRESSURE_WRITE"};

auto named(std::string_view name) {
    return [name](const std::string& entry) { return entry.starts_with(name) && entry[name.size()] == '='; };
}

}  // namespace

Environment Environment::current() {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
    return Environment(std::move(entries));
}

Environment Environment::for_children() {
    Environment environment = current();
    for (const char* name : service_variables) environment.unset(name);
    return environment;
}

std::string Environment::get(std::string_view name) const {
    const auto found = std::ranges::find_if(entries_, named(name));
    return found == entries_.end() ? "" : found->substr(name.size() + 1);
}

void Environment::set(std::string_view name, std::string_view value) {
    unset(name);
    entries_.push_back(std::string(name).append("=").append(value));
}

void Environment::unset(std::string_view name) {
    std::erase_if(entries_, named(name));
}

}  // namespace bubbles

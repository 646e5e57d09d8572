// The figures of one cgroup. Each is nothing while the cgroup, or the controller that counts it, is missing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/fd.hpp"

namespace bubbles {

struct MemoryEvents {
    int64_t limit_hits = 0;  // times that a limit could not be kept without a kill
    int64_t kills = 0;
};

class Cgroup {
public:
    // `root` is where the cgroups are mounted, and `path` is as systemd gives it.
    Cgroup(std::string root, std::string path) : root_(std::move(root)), path_(std::move(path)) {}

    // Their files stay open, since a listing reads those of every bubble.
    std::optional<int64_t> memory_bytes() const;
    std::optional<double> cpu_seconds() const;

    // These need cgroup v2. The first counts the cgroups below too.
    std::optional<MemoryEvents> events() const { return events_in("memory.events"); }
    std::optional<MemoryEvents> own_events() const { return events_in("memory.events.local"); }
    std::string file(std::string_view name) const;
    std::string unit() const { return path_.substr(path_.rfind('/') + 1); }

private:
    std::optional<MemoryEvents> events_in(std::string_view name) const;
    std::string read_counter(Fd& counter, std::string_view name, std::string_view old_hierarchy,
                             std::string_view old_name) const;

    std::string root_;
    std::string path_;
    mutable Fd memory_;
    mutable Fd cpu_;
};

}  // namespace bubbles

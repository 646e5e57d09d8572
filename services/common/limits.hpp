// The documented limits on input.
#pragma once

#include <cstddef>

namespace bubbles::limits {

constexpr size_t kib = 1024;
constexpr size_t mib = 1024 * kib;

constexpr size_t subject_bytes = kib;
constexpr size_t name_characters = 128;  // personas, groups and request ids
constexpr size_t body_bytes = mib;       // bodies, prompts and typed input
constexpr size_t config_bytes = mib;
constexpr size_t tree_depth = 32;
constexpr size_t bubbles_per_fleet = 10000;
constexpr size_t introduced_at_once = 500;  // each pair is a row
constexpr size_t open_spawn_requests = 10;  // of one bubble
constexpr size_t json_depth = 64;
// A body of the largest size still fits once JSON has escaped every byte of it.
constexpr size_t agent_line_bytes = 8 * mib;

}  // namespace bubbles::limits

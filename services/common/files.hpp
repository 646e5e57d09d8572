// Small files that are private to the user.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/fd.hpp"

namespace bubbles {

// Nothing when there is no such file. `limit` is as for read_all.
std::optional<std::string> read_file(const std::string& path, size_t limit = std::string::npos);

// Readers see the old contents or the new, never a part. Mode 0600.
void replace_file(const std::string& path, std::string_view contents);

// Makes the directory and its parents with mode 0700, and refuses one that belongs to somebody else.
void make_private_directory(const std::string& path);

enum class Locking { wait, try_once };
// The lock is held while the result is open. With try_once, the result is empty if somebody else holds it.
Fd lock_file(const std::string& path, Locking locking);

}  // namespace bubbles

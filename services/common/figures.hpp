// Sizes and times for people.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace bubbles {

// "212 MB", "1.9 GB"
std::string size_of(int64_t bytes);

// From RFC 3339 in UTC, as records give it. The epoch if it is anything else.
std::chrono::system_clock::time_point parse_time(const std::string& text);
// In the user's time zone, by a strftime format.
std::string local_time(std::chrono::system_clock::time_point time, const char* format);

}  // namespace bubbles

#include "common/figures.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <ctime>

namespace bubbles {

using std::chrono::system_clock;

std::string size_of(int64_t bytes) {
    const double megabytes = static_cast<double>(bytes) / 1024 / 1024;
    if (bytes > 0 && megabytes < 1) return fmt::format("{:.1f} MB", megabytes);
    return megabytes < 1000 ? fmt::format("{:.0f} MB", megabytes) : fmt::format("{:.1f} GB", megabytes / 1024);
}

system_clock::time_point parse_time(const std::string& text) {
    tm parts{};
    const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
    if (rest == nullptr) return {};
    const std::chrono::duration<double> fraction(*rest == '.' ? std::strtod(rest, nullptr) : 0);
    return system_clock::from_time_t(timegm(&parts)) + std::chrono::round<std::chrono::microseconds>(fraction);
}

std::string local_time(system_clock::time_point time, const char* format) {
    const time_t seconds = system_clock::to_time_t(time);
    tm parts{};
    std::array<char, 64> text{};
    return {text.data(), strftime(text.data(), text.size(), format, localtime_r(&seconds, &parts))};
}

}  // namespace bubbles

#include "common/error.hpp"

#include <array>
#include <system_error>

namespace bubbles {
namespace {

constexpr std::string_view bus_error_prefix = "org.bubbles.Supervisor1.Error.";
// In the order of Code.
constexpr std::array<std::string_view, 8> bus_error_names{"Invalid",  "NotFound", "Denied",      "Conflict",
                                                          "TooLarge", "TimedOut", "Unavailable", "Failed"};

Code code_of(const std::exception& any) {
    const auto* ours = dynamic_cast<const Error*>(&any);
    return ours != nullptr ? ours->code() : Code::failed;
}

}  // namespace

Error::Error(const std::exception& any) : Error(code_of(any), any.what()) {}

void fail_errno(std::string_view doing, int number) {
    fail(Code::failed, "cannot {}: {}", doing, std::generic_category().message(number));
}

std::string bus_error_name(Code code) {
    return fmt::format("{}{}", bus_error_prefix, bus_error_names.at(static_cast<size_t>(code)));
}

Code code_of_bus_error(std::string_view name) {
    for (size_t index = 0; index < bus_error_names.size(); ++index) {
        if (name == bus_error_name(static_cast<Code>(index))) return static_cast<Code>(index);
    }
    return Code::failed;
}

}  // namespace bubbles

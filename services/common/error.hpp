// The one error type, and how each way out of Bubbles names it.
#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bubbles {

enum class Code {
    invalid,      // the input is malformed
    not_found,    // it names something that is not there
    denied,       // the caller may not do this
    conflict,     // it cannot be done in the present state
    too_large,    // it is past a documented limit
    timed_out,    // what was waited for did not happen
    unavailable,  // a service is away for now; the same request may work later
    failed,       // a fault, not a refusal
};

// The message says what was refused, why, and what to do.
class Error : public std::runtime_error {
public:
    Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
    explicit Error(const std::exception& any);

    Code code() const { return code_; }

private:
    Code code_;
};

template <typename... Args>
[[noreturn]] void fail(Code code, fmt::format_string<Args...> message, Args&&... args) {
    throw Error(code, fmt::format(message, std::forward<Args>(args)...));
}

// Throws "cannot <doing>: <reason>".
[[noreturn]] void fail_errno(std::string_view doing, int number = errno);

// For system calls that return -1 and set errno.
template <typename Result>
Result checked(Result result, std::string_view doing) {
    if (result < 0) fail_errno(doing);
    return result;
}

std::string bus_error_name(Code code);
Code code_of_bus_error(std::string_view name);

}  // namespace bubbles

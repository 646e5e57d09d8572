// The supervisor's log: the journal under systemd, and a bounded file otherwise.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace spdlog {
class logger;
}

namespace bubbles {

// Becomes the journal fields BUBBLES_FLEET and BUBBLES_ADDRESS.
struct LogSubject {
    std::string_view fleet;
    std::string_view address;
};

class Log {
public:
    // To the journal.
    Log() = default;
    explicit Log(const std::string& file);

    void info(std::string_view message, LogSubject subject = {}) const;
    void warning(std::string_view message, LogSubject subject = {}) const;

private:
    void write(int priority, std::string_view message, LogSubject subject) const;

    std::shared_ptr<spdlog::logger> file_;
};

}  // namespace bubbles

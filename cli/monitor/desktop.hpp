// Desktop notifications. They never make the monitor wait, and a machine without a desktop is no fault.
#pragma once

#include <poll.h>

#include <memory>
#include <string>
#include <string_view>

struct sd_bus;

namespace bubbles::monitor {

// A notification's body may be read as markup.
std::string escaped_markup(std::string_view text);

class Desktop {
public:
    void notify(std::string_view summary, std::string_view body);

    // The descriptor is -1 while there is no connection.
    pollfd readiness() const;
    void dispatch();

private:
    struct Close {
        void operator()(sd_bus* bus) const;
    };
    std::unique_ptr<sd_bus, Close> bus_;
};

}  // namespace bubbles::monitor

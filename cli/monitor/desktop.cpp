// On sd-bus itself, because sdbus-c++ blocks until a new connection is authenticated.
#include "cli/monitor/desktop.hpp"

#include <systemd/sd-bus.h>

#include <algorithm>

#include "common/text.hpp"

namespace bubbles::monitor {

std::string escaped_markup(std::string_view text) {
    std::string escaped;
    for (const char byte : text) {
        if (byte == '&') {
            escaped += "&amp;";
        } else if (byte == '<' || byte == '>') {
            escaped += byte == '<' ? "&lt;" : "&gt;";
        } else {
            escaped += byte;
        }
    }
    return escaped;
}

void Desktop::Close::operator()(sd_bus* bus) const {
    sd_bus_close_unref(bus);
}

void Desktop::notify(std::string_view summary, std::string_view body) {
    if (sd_bus* opened = nullptr; !bus_ && sd_bus_open_user(&opened) >= 0) bus_.reset(opened);
    if (!bus_) return;
    constexpr const char* service = "org.freedesktop.Notifications";
    constexpr uint32_t replaces_none = 0;
    constexpr int32_t default_timeout = -1;
    sd_bus_call_method_async(bus_.get(), nullptr, service, "/org/freedesktop/Notifications", service, "Notify", nullptr,
                             nullptr, "susssasa{sv}i", "Bubbles", replaces_none, "utilities-terminal",
                             printable(summary).c_str(), escaped_markup(printable(body)).c_str(), 0, 0,
                             default_timeout);
}

pollfd Desktop::readiness() const {
    if (!bus_) return {-1};
    return {sd_bus_get_fd(bus_.get()), static_cast<short>(std::max(0, sd_bus_get_events(bus_.get())))};
}

void Desktop::dispatch() {
    while (bus_) {
        const int progress = sd_bus_process(bus_.get(), nullptr);
        if (progress < 0) bus_.reset();
        if (progress == 0) return;
    }
}

}  // namespace bubbles::monitor

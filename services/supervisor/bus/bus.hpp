// The supervisor's place on the bus, and who is calling.
#pragma once

#include <map>

#include "dbus/marshal.hpp"
#include "supervisor/runtime/runtime.hpp"

struct sd_bus;

namespace bubbles {

class Bus {
public:
    // Joins the session bus, and ends the loop with status 1 if it loses it.
    explicit Bus(EventLoop& loop);
    ~Bus();

    sdbus::IConnection& connection() { return *connection_; }
    std::string address() const;
    void flush();

    // From here on calls can be traced to bubbles, and a bubble may read only its own subtree's properties.
    void identify_callers_with(const Runtime& runtime, const Roster& roster);
    // During a method call: the bubble that made it, or null for the operator.
    const Bubble* calling_bubble();

private:
    void check_property_access(std::string_view interface, std::string_view path);

    std::unique_ptr<sdbus::IConnection> connection_;
    sd_bus* raw_;
    const Runtime* runtime_ = nullptr;
    const Roster* roster_ = nullptr;
    std::map<std::string, std::optional<BubbleId>, std::less<>> known_senders_;
};

std::string path_of(FleetId fleet);
std::string path_of(const Bubble& bubble);

}  // namespace bubbles

// What a Session's listener has yet to hear. Signals are only queued as they arrive, because the listener may make
// calls, and a call may replace the very connection that is being read.
#pragma once

#include <deque>

#include "dbus/client/link.hpp"
#include "dbus/client/session.hpp"

namespace bubbles::client {

// In each method, `link` is null while the bus is away.
class Subscription {
public:
    Subscription(Session::Listener listener, std::string bus_name);

    // For each new connection.
    void attach(Link& link);
    // The listener knows how things stand now, and hears only of what changes.
    void take_as_known(const Link* link);

    int timeout_ms(const Link* link) const;
    void deliver(const Link* link);
    bool is_delivering() const { return delivering_; }

private:
    struct Change {
        FleetPath fleet;
        std::vector<std::string> topics;
        std::vector<std::string> addresses;
    };
    // Which connection, and which supervisor on it. Nothing while there is none.
    using Serving = std::optional<std::pair<int, int>>;

    Serving serving(const Link* link) const;
    void tell_listener(Serving now);

    Session::Listener listener_;
    std::string bus_name_;
    std::deque<Change> changes_;
    int connections_ = 0;
    Serving told_;
    bool delivering_ = false;
};

}  // namespace bubbles::client

// A client's connection to its installation's supervisor, which it starts if need be.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/error.hpp"
#include "common/installation.hpp"
#include "dbus/client/proxy.hpp"

namespace bubbles::client {

// Whether a call may be made again when the supervisor went away before answering: it only reads, is idempotent,
// or carries a request id. A call that never reached a supervisor is always made again.
enum class Repeat { safe, unsafe };

// The object of a fleet, as Manager.OpenFleet gave it. It stays the same across restarts.
using FleetPath = std::string;

class Session {
public:
    // Connects at the first call.
    explicit Session(Installation installation);
    ~Session();

    // Runs `use` on a proxy of the generated `Interface` at `path`, and throws only bubbles::Error:
    //   session.call<Mail_proxy>(fleet, Repeat::safe, [&](auto& mail) { return mail.Sent({}); });
    template <typename Interface, typename Use>
    auto call(std::string_view path, Repeat repeat, Use use) {
        for (Attempts attempts;;) {
            try {
                Proxy<Interface> proxy(bus(), installation_.bus_name(), std::string(path));
                return use(static_cast<Interface&>(proxy));
            } catch (const sdbus::Error& error) {
                recover_or_throw(error, repeat, attempts);
            }
        }
    }

    // `given` (from --fleet), else $BUBBLES_FLEET, else the nearest at or above the current directory, else a new one.
    FleetPath open_fleet(const std::optional<std::string>& given);

    struct Listener {
        std::function<void(const FleetPath&, const std::vector<std::string>& topics,
                           const std::vector<std::string>& addresses)>
            changed;
        // The supervisor went or came. Once it is back, hints may have been missed: read everything again.
        std::function<void(bool present)> presence;
    };
    // Lasts across reconnections. The listener runs only inside dispatch(), and may make calls.
    void listen(Listener listener);
    // For poll(): when to call dispatch(). While the bus is away the descriptor is -1 and the time-out paces retries.
    struct Readiness {
        int descriptor;
        short events;
        int timeout_ms;
    };
    Readiness readiness();
    // Never starts a supervisor that was stopped on purpose.
    void dispatch();

    // Without starting one.
    bool supervisor_is_running();

private:
    struct Attempts {
        int count = 0;
    };
    struct State;

    sdbus::IConnection& bus();
    void recover_or_throw(const sdbus::Error& error, Repeat repeat, Attempts& attempts);

    Installation installation_;
    std::unique_ptr<State> state_;
};

// For the "environment" option.
Value current_environment();
// For the "request_id" option.
std::string new_request_id();

}  // namespace bubbles::client

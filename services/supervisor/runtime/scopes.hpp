// Transient scopes in the user's systemd: one for a run's host, and one for its agent and all that it starts.
#pragma once

#include <map>
#include <memory>

#include "supervisor/fleet/bubble.hpp"
#include "supervisor/store/outcome.hpp"

namespace sdbus {
class IConnection;
class IProxy;
}  // namespace sdbus

namespace bubbles {

class Scopes {
public:
    // `tag` keeps the units of two installations apart.
    Scopes(sdbus::IConnection& bus, std::string tag);
    ~Scopes();

    std::string unit_of(const Bubble& bubble) const;

    struct Processes {
        pid_t host;
        pid_t agent;
    };
    // `done` is called once both processes are inside, which is later than systemd's reply.
    void enclose(const Bubble& bubble, const std::string& fleet_directory, Processes processes,
                 const Done<Nothing>& done);

    void set_memory_max(const Bubble& bubble, const Done<Nothing>& done);

private:
    struct Scope;
    void start(const Scope& scope, Done<Nothing> done);
    void finish(const std::string& unit, Outcome<Nothing> outcome);

    std::string tag_;
    std::map<std::string, Done<Nothing>> starting_;
    std::unique_ptr<sdbus::IProxy> manager_;
};

}  // namespace bubbles

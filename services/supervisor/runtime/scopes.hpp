// Transient scopes in the user's systemd: one for a run's host, and one for its agent and all that it starts.
//
// The agents have a slice to themselves, with one below it for each fleet. So a ceiling on them all spares the hosts,
// the supervisor and the database.
#pragma once

#include <map>
#include <memory>

#include "supervisor/fleet/bubble.hpp"
#include "supervisor/jobs/outcome.hpp"
#include "supervisor/runtime/cgroup.hpp"

namespace sdbus {
class IConnection;
class IProxy;
}  // namespace sdbus

namespace bubbles {

class Scopes {
public:
    // `tag` keeps the units of two installations apart.
    Scopes(sdbus::IConnection& bus, std::string tag, std::string cgroup_root);
    ~Scopes();

    std::string unit_of(const Bubble& bubble) const;
    std::string hosts_unit_of(const Bubble& bubble) const { return "host-of-" + unit_of(bubble); }
    Cgroup cgroup_of(const Bubble& bubble) const;
    Cgroup cgroup_of_agents() const;

    // Ask as soon as there is a host: the kernel takes some 10 ms over a first move, and none over one that follows.
    void enclose_host(const Bubble& bubble, const std::string& fleet_directory, pid_t host);
    // `done` is called once it and its host are inside, which is later than systemd's reply.
    void enclose_agent(const Bubble& bubble, const std::string& fleet_directory, pid_t pid, const Done<Nothing>& done);

    // The same for a check, among the agents of that bubble's fleet.
    Cgroup enclose_check(const Bubble& bubble, const std::string& description, pid_t pid, int64_t memory_max,
                         const Done<Nothing>& done);

    // If its process ended just as it was being moved in, systemd would keep the empty scope for ever.
    void dismiss(const std::string& unit);

    void set_memory_max(const Bubble& bubble, const Done<Nothing>& done);
    // On all agents together; zero for none.
    void set_ceiling(int64_t bytes, const Done<Nothing>& done);

private:
    struct Scope;
    static Scope scope_around(pid_t pid, std::string unit, const std::string& slice, std::string_view description);
    std::string agents_slice() const;
    std::string agents_slice(FleetId fleet) const;
    void set_properties(const Scope& unit, const Done<Nothing>& done);
    void start(const Scope& scope, Done<Nothing> done);
    void finish(const std::string& unit, Outcome<Nothing> outcome);

    std::string tag_;
    std::string cgroup_root_;
    std::string agents_path_;
    std::map<std::string, Done<Nothing>> starting_;
    std::unique_ptr<sdbus::IProxy> manager_;
};

}  // namespace bubbles

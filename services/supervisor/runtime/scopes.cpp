#include "supervisor/runtime/scopes.hpp"

#include "dbus/sdbus_versions.hpp"

namespace bubbles {
namespace {

constexpr auto manager_interface = "org.freedesktop.systemd1.Manager";
constexpr uint64_t stop_patience_microseconds = 10'000'000;

using Properties = std::vector<sdbus::Struct<std::string, sdbus::Variant>>;
using Units = std::vector<std::string>;

template <typename Setting>
void add(Properties& properties, const char* name, const Setting& setting) {
    properties.emplace_back(name, sdbus::Variant(setting));
}

// Zero is no limit. Past a limit the kernel swaps before it kills, so that needs a limit too.
void add_memory_limit(Properties& properties, uint64_t bytes, uint64_t swap_bytes) {
    add(properties, "MemoryMax", bytes == 0 ? UINT64_MAX : bytes);
    add(properties, "MemorySwapMax", bytes == 0 ? UINT64_MAX : swap_bytes);
}

std::string title_of(const Bubble& bubble, const std::string& fleet_directory) {
    return fmt::format("{} ({}) of {}", bubble.address, bubble.persona, fleet_directory);
}

Error refusal(const sdbus::Error& error) {
    return {Code::failed, "systemd says: " + error.getMessage()};
}

}  // namespace

struct Scopes::Scope {
    std::string unit;
    Properties properties;
};

Scopes::Scopes(sdbus::IConnection& bus, std::string tag, std::string cgroup_root)
    : tag_(std::move(tag)),
      cgroup_root_(std::move(cgroup_root)),
      manager_(proxy_for(bus, "org.freedesktop.systemd1", "/org/freedesktop/systemd1")) {
    const sdbus::Variant managers_cgroup = manager_->getProperty("ControlGroup").onInterface(manager_interface);
    agents_path_ = fmt::format("{}/bubbles.slice/{}", managers_cgroup.get<std::string>(), agents_slice());
    manager_->uponSignal("JobRemoved")
        .onInterface(manager_interface)
        .call([this](uint32_t, const sdbus::ObjectPath&, const std::string& unit, const std::string& result) {
            if (result == "done") return finish(unit, Nothing());
            finish(unit, Error(Code::failed, fmt::format("systemd could not start {}: {}", unit, result)));
        });
    begin_listening(*manager_);
}

Scopes::~Scopes() = default;

std::string Scopes::unit_of(const Bubble& bubble) const {
    // An address 32 deep could pass the limit on a unit's name; the run alone makes it unique.
    return fmt::format("bubble-{:.100}-{}-{}.scope", bubble.address, tag_, number_of(bubble.run));
}

Cgroup Scopes::cgroup_of(const Bubble& bubble) const {
    return {cgroup_root_, fmt::format("{}/{}/{}", agents_path_, agents_slice(bubble.fleet), unit_of(bubble))};
}

Cgroup Scopes::cgroup_of_agents() const {
    return {cgroup_root_, agents_path_};
}

std::string Scopes::agents_slice() const {
    return fmt::format("bubbles-{}_agents.slice", tag_);
}

std::string Scopes::agents_slice(FleetId fleet) const {
    return fmt::format("bubbles-{}_agents-{}.slice", tag_, number_of(fleet));
}

Scopes::Scope Scopes::scope_around(pid_t pid, std::string unit, const std::string& slice,
                                   std::string_view description) {
    Scope made{std::move(unit)};
    add(made.properties, "Description", printable(description));
    add(made.properties, "PIDs", std::vector{static_cast<uint32_t>(pid)});
    add(made.properties, "Slice", slice);
    add(made.properties, "PartOf", Units{"bubbles.target"});
    // At a logout the supervisor then goes first, and cannot take a graceful exit for the agent's own wish.
    add(made.properties, "Before", Units{"bubblesd.service"});
    add(made.properties, "MemoryAccounting", true);
    add(made.properties, "CollectMode", std::string("inactive-or-failed"));
    add(made.properties, "TimeoutStopUSec", stop_patience_microseconds);
    return made;
}

void Scopes::enclose_host(const Bubble& bubble, const std::string& fleet_directory, pid_t host) {
    // The agent's job waits for this one, and fails with it.
    start(scope_around(host, hosts_unit_of(bubble), fmt::format("bubbles-{}_hosts.slice", tag_),
                       "Host of bubble " + title_of(bubble, fleet_directory)),
          [](const Outcome<Nothing>&) {});
}

void Scopes::enclose_agent(const Bubble& bubble, const std::string& fleet_directory, pid_t pid,
                           const Done<Nothing>& done) {
    Scope agent =
        scope_around(pid, unit_of(bubble), agents_slice(bubble.fleet), "Bubble " + title_of(bubble, fleet_directory));
    add(agent.properties, "BindsTo", Units{hosts_unit_of(bubble)});
    add(agent.properties, "After", Units{hosts_unit_of(bubble)});
    add(agent.properties, "SendSIGHUP", true);  // an interactive shell ignores SIGTERM
    add_memory_limit(agent.properties, bubble.memory_max, 0);
    // By default one child killed for memory would end the whole scope.
    add(agent.properties, "OOMPolicy", std::string("continue"));
    start(agent, done);
}

Cgroup Scopes::enclose_check(const Bubble& bubble, const std::string& description, pid_t pid, int64_t memory_max,
                             const Done<Nothing>& done) {
    const std::string slice = agents_slice(bubble.fleet);
    const std::string unit = fmt::format("check-of-bubble-{:.100}-{}-{}.scope", bubble.address, tag_, pid);
    Scope check = scope_around(pid, unit, slice,
                               fmt::format("{}, as bubble {} ({})", description, bubble.address, bubble.persona));
    add_memory_limit(check.properties, memory_max, 0);
    add(check.properties, "OOMPolicy", std::string("continue"));
    start(check, done);
    return {cgroup_root_, fmt::format("{}/{}/{}", agents_path_, slice, check.unit)};
}

void Scopes::dismiss(const std::string& unit) try {
    manager_->callMethod("StopUnit").onInterface(manager_interface).withArguments(unit, "replace").dontExpectReply();
} catch (const sdbus::Error&) {  // NOLINT(bugprone-empty-catch): the bus goes only with the manager
}

void Scopes::set_memory_max(const Bubble& bubble, const Done<Nothing>& done) {
    Scope agent{bubble.unit};
    add_memory_limit(agent.properties, bubble.memory_max, 0);
    set_properties(agent, done);
}

void Scopes::set_ceiling(int64_t bytes, const Done<Nothing>& done) {
    Scope agents{agents_slice()};
    add_memory_limit(agents.properties, bytes, bytes / 4);
    set_properties(agents, done);
}

void Scopes::set_properties(const Scope& unit, const Done<Nothing>& done) {
    manager_->callMethodAsync("SetUnitProperties")
        .onInterface(manager_interface)
        .withArguments(unit.unit, true, unit.properties)
        .uponReplyInvoke([done](ReplyError error) { error ? done(refusal(*error)) : done(Nothing()); });
}

void Scopes::start(const Scope& scope, Done<Nothing> done) {
    manager_->callMethodAsync("StartTransientUnit")
        .onInterface(manager_interface)
        .withArguments(scope.unit, "fail", scope.properties, std::vector<sdbus::Struct<std::string, Properties>>())
        .uponReplyInvoke([this, unit = scope.unit](ReplyError error, const sdbus::ObjectPath&) {
            if (error) finish(unit, refusal(*error));
        });
    starting_[scope.unit] = std::move(done);
}

void Scopes::finish(const std::string& unit, Outcome<Nothing> outcome) {
    if (auto waiting = starting_.extract(unit)) waiting.mapped()(std::move(outcome));
}

}  // namespace bubbles

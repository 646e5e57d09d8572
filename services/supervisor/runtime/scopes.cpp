#include "supervisor/runtime/scopes.hpp"

#include <sdbus-c++/sdbus-c++.h>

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

uint64_t memory_max_of(const Bubble& bubble) {
    return bubble.memory_max == 0 ? UINT64_MAX : bubble.memory_max;
}

Error refusal(const sdbus::Error& error) {
    return {Code::failed, "systemd says: " + error.getMessage()};
}

}  // namespace

struct Scopes::Scope {
    std::string unit;
    Properties properties;
};

Scopes::Scopes(sdbus::IConnection& bus, std::string tag)
    : tag_(std::move(tag)), manager_(sdbus::createProxy(bus, "org.freedesktop.systemd1", "/org/freedesktop/systemd1")) {
    manager_->uponSignal("JobRemoved")
        .onInterface(manager_interface)
        .call([this](uint32_t, const sdbus::ObjectPath&, const std::string& unit, const std::string& result) {
            if (result == "done") return finish(unit, Nothing());
            finish(unit, Error(Code::failed, fmt::format("systemd could not start {}: {}", unit, result)));
        });
    manager_->finishRegistration();
}

Scopes::~Scopes() = default;

std::string Scopes::unit_of(const Bubble& bubble) const {
    // An address 32 deep could pass the limit on a unit's name; the run alone makes it unique.
    return fmt::format("bubble-{:.100}-{}-{}.scope", bubble.address, tag_, number_of(bubble.run));
}

void Scopes::enclose(const Bubble& bubble, const std::string& fleet_directory, Processes processes,
                     const Done<Nothing>& done) {
    const auto scope = [&](std::string unit, std::string_view role, pid_t pid) {
        Scope made{std::move(unit)};
        add(made.properties, "Description",
            printable(fmt::format("{} {} ({}) of {}", role, bubble.address, bubble.persona, fleet_directory)));
        add(made.properties, "PIDs", std::vector{static_cast<uint32_t>(pid)});
        add(made.properties, "Slice", fmt::format("bubbles-{}_{}.slice", tag_, number_of(bubble.fleet)));
        add(made.properties, "PartOf", Units{"bubbles.target"});
        add(made.properties, "MemoryAccounting", true);
        add(made.properties, "CollectMode", std::string("inactive-or-failed"));
        add(made.properties, "TimeoutStopUSec", stop_patience_microseconds);
        return made;
    };
    const Scope host = scope("host-of-" + unit_of(bubble), "Host of bubble", processes.host);
    Scope agent = scope(unit_of(bubble), "Bubble", processes.agent);
    add(agent.properties, "BindsTo", Units{host.unit});
    add(agent.properties, "After", Units{host.unit});
    add(agent.properties, "SendSIGHUP", true);  // an interactive shell ignores SIGTERM
    add(agent.properties, "MemoryMax", memory_max_of(bubble));
    // By default one child killed for memory would end the whole scope.
    add(agent.properties, "OOMPolicy", std::string("continue"));

    // The agent's job waits for the host's, and fails with it.
    start(host, [](const Outcome<Nothing>&) {});
    start(agent, done);
}

void Scopes::set_memory_max(const Bubble& bubble, const Done<Nothing>& done) {
    Properties properties;
    add(properties, "MemoryMax", memory_max_of(bubble));
    manager_->callMethodAsync("SetUnitProperties")
        .onInterface(manager_interface)
        .withArguments(bubble.unit, true, properties)
        .uponReplyInvoke(
            [done](const sdbus::Error* error) { error != nullptr ? done(refusal(*error)) : done(Nothing()); });
}

void Scopes::start(const Scope& scope, Done<Nothing> done) {
    manager_->callMethodAsync("StartTransientUnit")
        .onInterface(manager_interface)
        .withArguments(scope.unit, "fail", scope.properties, std::vector<sdbus::Struct<std::string, Properties>>())
        .uponReplyInvoke([this, unit = scope.unit](const sdbus::Error* error, const sdbus::ObjectPath&) {
            if (error != nullptr) finish(unit, refusal(*error));
        });
    starting_[scope.unit] = std::move(done);
}

void Scopes::finish(const std::string& unit, Outcome<Nothing> outcome) {
    if (auto waiting = starting_.extract(unit)) waiting.mapped()(std::move(outcome));
}

}  // namespace bubbles

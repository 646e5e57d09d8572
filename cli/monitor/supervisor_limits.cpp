// The calls about memory, money and time, and about the services themselves.
#include <unistd.h>

#include "cli/ctl/webhook_words.hpp"
#include "cli/monitor/calls.hpp"
#include "cli/monitor/supervisor.hpp"
#include "common/text.hpp"
#include "generated/fleet_proxy.hpp"
#include "generated/gateway_proxy.hpp"
#include "generated/headroom_proxy.hpp"
#include "generated/manager_proxy.hpp"
#include "generated/memory_proxy.hpp"
#include "generated/mutes_proxy.hpp"
#include "generated/nodes_proxy.hpp"
#include "generated/schedules_proxy.hpp"
#include "generated/update_proxy.hpp"
#include "generated/usage_proxy.hpp"
#include "generated/webhooks_proxy.hpp"

namespace bubbles::monitor {

void Supervisor::read_sums(const std::string& fleet, Gauges& gauges) {
    gauges.usage = call(session(), fleet, Repeat::never, &bus::Usage_proxy::SummariseUsage, {{"days", 1}});
    gauges.unread_in_rooms = unread_in_rooms();
}

void Supervisor::read_services(Gauges& gauges) {
    Record headroom = call(session(), manager_path, Repeat::never, &bus::Headroom_proxy::Status, {});
    Record update = call(session(), manager_path, Repeat::never, &bus::Update_proxy::UpdateStatus, {});
    gauges.daemon = call(session(), manager_path, Repeat::never, &bus::Manager_proxy::Status, {});
    // Only once all have answered, or a change would be taken in without being announced.
    gauges.headroom = std::move(headroom);
    gauges.update = std::move(update);
}

std::vector<Record> Supervisor::usage(const std::string& fleet, const Record& options) {
    return call(session(), fleet, Repeat::never, &bus::Usage_proxy::ReadUsage, options);
}

void Supervisor::set_budget(const Place& place, std::optional<double> dollars) {
    if (!dollars) return call(session(), place.fleet, Repeat::safe, &bus::Usage_proxy::RemoveBudget, place.address, {});
    call(session(), place.fleet, Repeat::safe, &bus::Usage_proxy::SetBudget, place.address, *dollars, {});
}

Supervisor::Measures Supervisor::measure(const std::string& fleet) {
    auto [totals, bubbles] = call(session(), fleet, Repeat::never, &bus::Memory_proxy::Measure, {{"quick", true}});
    return {std::move(totals), std::move(bubbles)};
}

std::vector<Record> Supervisor::nodes() {
    return call(session(), manager_path, Repeat::never, &bus::Nodes_proxy::ListNodes, {});
}

std::optional<std::string> Supervisor::far_node_of(const Place& place) {
    const Record bubble = call(session(), place.fleet, Repeat::safe, &bus::Fleet_proxy::Show, place.address, {});
    const std::string& node = bubble["node"].text();
    if (node == session().status()["node"].text()) return std::nullopt;
    if (bubble["state"].text() == "unreachable")
        fail(Code::conflict, "{} is unreachable: {}.", place.address, bubble["detail"].text());
    return node;
}

Rules Supervisor::rules(const std::string& fleet) {
    const Record gateway = call(session(), manager_path, Repeat::never, &bus::Gateway_proxy::GatewayStatus, {});
    auto webhooks = call(session(), fleet, Repeat::never, &bus::Webhooks_proxy::ListWebhooks, {});
    for (Record& webhook : webhooks) webhook = ctl::with_urls(webhook, gateway);
    return {call(session(), fleet, Repeat::never, &bus::Mutes_proxy::ListRunaways, {}),
            call(session(), fleet, Repeat::never, &bus::Schedules_proxy::ListSchedules, {}),
            call(session(), fleet, Repeat::never, &bus::Mutes_proxy::ListMutes, {}), std::move(webhooks)};
}

void Supervisor::add_schedule(const Place& to, const std::string& subject, const std::string& body,
                              const Record& options) {
    call(session(), to.fleet, Repeat::safe, &bus::Schedules_proxy::AddSchedule, to.address, subject, body, options);
}

void Supervisor::remove_schedule(const std::string& fleet, int64_t id) {
    call(session(), fleet, Repeat::unsafe, &bus::Schedules_proxy::RemoveSchedule, id, {});
}

void Supervisor::add_mute(const Place& place, const Record& options) {
    call(session(), place.fleet, Repeat::safe, &bus::Mutes_proxy::AddMute, place.address, options);
}

void Supervisor::remove_mute(const std::string& fleet, int64_t id) {
    call(session(), fleet, Repeat::unsafe, &bus::Mutes_proxy::RemoveMute, id, {});
}

void Supervisor::resume_runaway(const std::string& fleet, int64_t id, bool quietly) {
    call(session(), fleet, Repeat::unsafe, &bus::Mutes_proxy::ResumeRunaway, id, {{"quietly", quietly}});
}

void Supervisor::add_webhook(const std::string& fleet, const Record& options) {
    call(session(), fleet, Repeat::unsafe, &bus::Webhooks_proxy::AddWebhook, options);
}

void Supervisor::remove_webhook(const std::string& fleet, int64_t id) {
    call(session(), fleet, Repeat::unsafe, &bus::Webhooks_proxy::RemoveWebhook, std::to_string(id), {});
}

void Supervisor::start_gateway() {
    call(session(), manager_path, Repeat::safe, &bus::Gateway_proxy::StartGateway, {});
}

void Supervisor::enable_headroom(const std::string& directory, const Value& port) {
    const Record options = with_environment({{"dir", directory}, {"port", port}});
    call(session(), manager_path, Repeat::safe, &bus::Headroom_proxy::Enable, options);
}

void Supervisor::open_tunnel(const std::string& fleet) {
    const Record gateway = call(session(), manager_path, Repeat::safe, &bus::Gateway_proxy::StartGateway,
                                with_environment({{"ngrok", true}}));
    const std::string address = printable(gateway["public_address"].text());
    std::string report = fmt::format("Webhooks are public at {}\n", address);
    for (const Record& webhook : call(session(), fleet, Repeat::safe, &bus::Webhooks_proxy::ListWebhooks, {})) {
        report += fmt::format("  {}: {}{}\n", webhook["name"].text(), address, webhook["path"].text());
    }
    write_all(STDERR_FILENO, report);
}

void Supervisor::set_auto_update(bool automatic) {
    call(session(), manager_path, Repeat::safe, &bus::Update_proxy::SetAutoUpdate, automatic, {});
}

void Supervisor::apply_update() {
    call(session(), manager_path, Repeat::unsafe, &bus::Update_proxy::ApplyUpdate, {});
}

}  // namespace bubbles::monitor

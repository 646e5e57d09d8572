// bubblesd: wires the supervisor together. docs/architecture.md is the map.
#include <sys/resource.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <systemd/sd-event.h>
#include <unistd.h>

#include <csignal>

#include "common/files.hpp"
#include "common/run_files.hpp"
#include "common/stop_mark.hpp"
#include "supervisor/bus/object_tree.hpp"
#include "supervisor/bus/rooms_interface.hpp"
#include "supervisor/bus/storage_interface.hpp"
#include "supervisor/escalation/pushes.hpp"
#include "supervisor/gatekeeper/gatekeeper.hpp"
#include "supervisor/governor/governor.hpp"
#include "supervisor/headroom/headroom.hpp"
#include "supervisor/history/archivist.hpp"
#include "supervisor/landing/lander.hpp"
#include "supervisor/mcp/server.hpp"
#include "supervisor/net/courier.hpp"
#include "supervisor/nodes/heartbeat.hpp"
#include "supervisor/nodes/writer.hpp"
#include "supervisor/radar/radar.hpp"
#include "supervisor/recovery/live_directory.hpp"
#include "supervisor/recovery/lost_bots.hpp"
#include "supervisor/recovery/lost_tools.hpp"
#include "supervisor/recovery/unattended.hpp"
#include "supervisor/runtime/far_screens.hpp"
#include "supervisor/runtime/meter.hpp"
#include "supervisor/switchboard/switchboard.hpp"
#include "supervisor/tasks/overseer.hpp"
#include "supervisor/timekeeper/timekeeper.hpp"
#include "supervisor/update/trial.hpp"
#include "supervisor/update/updater.hpp"
#include "supervisor/upkeep/upkeep.hpp"
#include "supervisor/worktrees/worktrees.hpp"

namespace bubbles {
namespace {

using namespace std::chrono_literals;

Fd lock_installation(const Installation& installation) {
    // A predecessor may still be stopping its database.
    for (const auto deadline = Clock::now() + 10s; Clock::now() < deadline; std::this_thread::sleep_for(10ms)) {
        if (Fd lock = lock_file(installation.supervisor_lock_file(), Locking::try_once)) return lock;
    }
    fail(Code::conflict, "another supervisor is running for {}", installation.state_directory());
}

void log_events(const Log& log, Roster& roster) {
    roster.observe({.on_event = [&](const Event& event) {
        // Mail is too frequent, and what agents write is not ours to log.
        if (event.kind.starts_with("mail.") || event.kind == "bubble.attention") return;
        log.info(trimmed(fmt::format("{} {}", event.kind, event.detail)),
                 {roster.root_of(event.fleet).dir, event.address});
    }});
}

struct FirstContact {
    std::unique_ptr<Connection> connection;
    std::string identity;
    Commit everything;
};

// Nothing restarts a supervisor that could not start, so the private server's death at this moment is ridden out here.
FirstContact make_first_contact(Database& database, Writer& writer, int attempts) {
    try {
        FirstContact contact{database.connect_writer()};
        contact.identity = identity_of(*contact.connection);
        Transaction first(*contact.connection);
        contact.everything = writer.arrive(first);
        return contact;
    } catch (const Error& error) {
        if (error.code() != Code::unavailable || attempts == 1) throw;
    }
    return make_first_contact(database, writer, attempts - 1);
}

int supervise(const Installation& installation, const Log& log, bool standalone) {
    const Environment inherited = Environment::for_children();
    const Config config = load_config(installation.config_file());
    const NodeIdentity self = identity_of_this_node(config, installation, ways_to_push(config.escalation));
    EventLoop loop([&](const std::exception& fault) { log.warning(fault.what()); });
    // A signal is just this process being replaced, so it spares the agents and the database.
    const auto leave = [&] {
        loop.exit(exit_stopped);
        replace_file(stop_mark_file(installation), "");
    };
    const auto on_terminate = loop.on_signal(SIGTERM, leave);
    const auto on_interrupt = loop.on_signal(SIGINT, leave);
    unlink(stop_mark_file(installation).c_str());
    Bus bus(loop);

    const std::string runtime_directory = installation.runtime_directory();
    Database database(config, installation, !standalone);
    // After a failed start or a Shutdown there is nobody left to stop it.
    bool everything_stops = true;
    const std::shared_ptr<void> at_the_end(nullptr, [&](void*) {
        if (everything_stops) database.stop();
    });
    Roster roster(config.node);
    Writer writer(database, self, roster, installation);
    auto [connection, identity, everything] = make_first_contact(database, writer, config.database_url.empty() ? 3 : 1);
    const std::string database_description = connection->description();
    const std::string live_directory = fmt::format("{}/{}", runtime_directory, identity);

    const Fd live_lock = claim_live_directory(live_directory);
    const TreeContext tree{
        config,
        {live_directory + "/environments", config.env_command.empty() ? std::optional(inherited) : std::nullopt}};
    tree.environments.forget_all_but(everything.bubbles);
    std::optional<Scopes> scopes;
    if (!standalone) scopes.emplace(bus.connection(), installation.tag(), "/sys/fs/cgroup");
    Store store(loop, writer.hooks(), std::move(connection));
    Store slow_reads(loop, {.connect = [&] { return database.connect_reader(); }});
    Runtime runtime({loop, store, roster, log, installation, config, tree.environments, scopes ? &*scopes : nullptr,
                     live_directory},
                    roster);
    NodeCalls calls(loop, store, roster, config);
    FarScreens far_screens(loop, calls, runtime);
    Control control(store, roster, runtime, far_screens, tree);
    Jobs jobs(loop);
    Worktrees worktrees({loop, store, control, calls, tree, installation, live_directory + "/" + scratch_folder}, jobs);
    const Supervisor supervisor{loop,    store, slow_reads, jobs,         roster, runtime,
                                control, tree,  config,     installation, log};

    // The features that have a life of their own.
    Governor governor(supervisor, scopes ? &*scopes : nullptr);
    LostTools lost_tools(supervisor, [&](RunId run) { governor.renew(run); });
    sweep_after_lost_bots(supervisor);
    Heartbeat heartbeat(loop, store, self);
    Timekeeper timekeeper(supervisor);
    Switchboard switchboard(supervisor);
    CheckRunner checks(supervisor, scopes ? &*scopes : nullptr);
    Overseer overseer(supervisor, checks);
    Radar radar(supervisor, worktrees);
    Lander lander(supervisor, worktrees, checks);
    Upkeep upkeep(supervisor, database);
    Meter meter(supervisor);
    Archivist archivist(supervisor);
    net::Courier courier(supervisor);
    Updater updater(supervisor);
    Headroom headroom(supervisor, inherited, !standalone);
    Gatekeeper gatekeeper(supervisor, inherited, !standalone);

    const McpServer mcp_server(supervisor, switchboard, worktrees, radar, lander);
    const BusServices services{supervisor, bus, worktrees, archivist, radar, lander};
    ObjectTree objects(services, loop, roster);
    const auto gateway_interface = serve_gateway(services, gatekeeper);
    const auto headroom_interface = serve_headroom(services, headroom);
    const auto rooms_interface = serve_rooms(services, switchboard);
    const auto tokens_interface = serve_tokens(services, switchboard);
    const auto nodes_interface = serve_nodes(services);
    const auto storage_interface = serve_storage(services, database);
    log_events(log, roster);

    const std::string mode = standalone ? "standalone" : "systemd";
    const auto status = [&]() -> Record {
        return {{"pid", getpid()},
                {"version", version()},
                {"mode", mode},
                {"health", upkeep.health()},
                {"bus_address", bus.address()},
                {"database", database_description},
                {"database_pid", database.pid()},
                {"node", config.node},
                {"state_directory", repaired(installation.state_directory())}};
    };
    const auto manager = serve_manager(services, {mode, status, [&] { load_config(installation.config_file()); },
                                                  [&](int exit_status) {
                                                      everything_stops = exit_status == exit_stopped;
                                                      loop.exit(exit_status);
                                                  }});
    const auto updates = serve_update(services, updater);
    roster.apply(everything);
    runtime.dismiss_stray_hosts();
    worktrees.recover(roster, log);
    bring_back_unattended(supervisor, inherited, !standalone);
    bus.identify_callers_with(runtime, roster);
    objects.begin_signalling();

    unlink(installation.startup_error_file().c_str());
    replace_file(installation.bus_address_file(), bus.address());
    bus.connection().requestName(BusName(installation.bus_name()));
    bus.connection().requestName(BusName(std::string(supervisor_bus_name)));
    sd_event_set_watchdog(loop.handle(), 1);
    log.info(fmt::format("version {} is serving, in {} mode", version(), mode));
    // First, since the gateway's unit waits for this one and then runs the current version.
    updater.begin();
    sd_notify(0, "READY=1");

    everything_stops = false;
    const int exit_status = loop.run();
    if (everything_stops) unlink(installation.bus_address_file().c_str());
    if (everything_stops) headroom.stop();
    bus.flush();
    // The threads go first: their operations use all of the above.
    jobs.close();
    if (everything_stops) gatekeeper.shut_down();
    store.close();
    slow_reads.close();
    // Their last results hold calls, which must not outlive the bus.
    loop.discard_posted();
    return exit_status;
}

// A fleet needs a few descriptors for each bubble. Hosts put the usual limit back for their agents.
void prepare_process() {
    rlimit descriptors{};
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigaddset(&blocked, SIGPIPE);
    sigprocmask(SIG_BLOCK, &blocked, nullptr);
}

// A node that was left running must return by itself once its database can be reached.
bool awaits_its_network(const Installation& installation, const std::exception& cause) {
    return Error(cause).code() == Code::unavailable && access(installation.bus_address_file().c_str(), F_OK) == 0 &&
           load_config(installation.config_file()).is_node;
}

int run(bool standalone) {
    prepare_process();
    const Installation installation(Environment::current());
    make_private_directory(installation.state_directory());
    const Log log = standalone ? Log(installation.state_directory() + "/supervisor.log") : Log();
    try {
        const Fd lock = lock_installation(installation);
        return supervise(installation, log, standalone);
    } catch (const std::exception& cause) {
        log.warning(cause.what());
        std::string reason = cause.what();
        if (awaits_its_network(installation, cause)) {
            replace_file(installation.startup_error_file(), reason + "; it keeps trying");
            std::this_thread::sleep_for(2s);
            return exit_restart;
        }
        if (give_way(reason)) return exit_restart;
        replace_file(installation.startup_error_file(), reason);
        return exit_cannot_start;
    }
}

}  // namespace
}  // namespace bubbles

int main(int argc, char** argv) try {
    const bool standalone = argc == 2 && std::string_view(argv[1]) == "--standalone";
    if (argc == 1 || standalone) return bubbles::run(standalone);
    if (argc == 2 && std::string_view(argv[1]) == "--describe") {
        fmt::print("{}\n", line_of(bubbles::this_build()));
        return 0;
    }
    fmt::print(stderr,
               "usage: bubblesd [--standalone | --describe]\nThe supervisor of Bubbles. bubblesctl and bubbles start "
               "it when needed.\n");
    return 2;
} catch (const std::exception& cause) {
    std::fprintf(stderr, "bubblesd: %s\n", cause.what());
    return bubbles::exit_cannot_start;
}

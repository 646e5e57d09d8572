#include "support/end_to_end.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "common/error.hpp"
#include "common/installation.hpp"
#include "common/json.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "support/cluster.hpp"

void bubbles::PrintTo(const Value& value, std::ostream* stream) {
    *stream << to_json(value);
}

namespace bubbles::test {
namespace {

constexpr int no_user_manager_here = 77;

// Our parent adopts orphans (main.cpp), so daemons are among these.
std::vector<pid_t> processes_of_this_run() {
    return descendants_of(getppid());
}

}  // namespace

bool under_systemd() {
    return Environment::current().get("BUBBLES_TEST_MODE") == "systemd";
}

testing::AssertionResult refused(const Outcome& outcome, const std::string& cause) {
    const bool holds = outcome.status == 1 && !outcome.err.empty() && contains(outcome.err, cause);
    return testing::AssertionResult(holds) << "expected a refusal with " << in_quotes(cause) << "; " << outcome;
}

testing::AssertionResult refused(const ToolResult& result, const std::string& cause) {
    const bool holds = result.refused && contains(result.text, cause);
    return testing::AssertionResult(holds) << "expected a refusal with " << in_quotes(cause) << "; " << result;
}

Words column(const Value& records, std::string_view key) {
    Words texts;
    for (const Value& record : records.list()) {
        texts.push_back(record[key].is<std::string>() ? record[key].text() : to_json(record[key]));
    }
    return texts;
}

void EndToEnd::SetUp() {
    if (under_systemd()) start_user_manager();
    // No test may ask, or change, the machine's own logind.
    home.environment.set("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=" + home.root() + "/system-bus");
    harness_processes_ = processes_of_this_run();
    if (!IsSkipped()) copy_fresh_cluster_into(home);
}

void EndToEnd::start_user_manager() {
    const Environment real = Environment::current();
    const Words argv{"env", "REAL_XDG_RUNTIME_DIR=" + real.get("XDG_RUNTIME_DIR"), support_file("user-manager")};
    Program& manager = user_manager_.emplace(home.start(argv));
    eventually("a private user manager", [&] { return manager.has_ended() || contains(manager.output(), "ready"); });
    if (!manager.has_ended()) {
        home.environment.set("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + home.runtime_directory() + "/bus");
        return;
    }
    const Outcome outcome = manager.finish();
    user_manager_.reset();
    if (outcome.status == no_user_manager_here && real.get("CI") != "true") GTEST_SKIP() << outcome.err;
    fail(Code::failed, "no private user manager: {}", outcome.err);
}

EndToEnd::~EndToEnd() {
    try {
        model_.reset();
        if (!harness_processes_.empty()) stop_services();
        EXPECT_EQ(home.sanitizer_reports(), "");
        if (HasFailure()) std::cout << "The logs in " << home.root() << " end with:\n" << logs();
        if (user_manager_) user_manager_->finish();
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
}

void EndToEnd::stop_services() {
    std::vector<pid_t> left;
    const auto none_left = [&] {
        left = processes_of_this_run();
        std::erase_if(left, [&](pid_t pid) { return std::ranges::count(harness_processes_, pid) > 0; });
        return left.empty();
    };
    if (none_left()) return;
    try {
        home.directory = "/";
        const Outcome stop = home.run({client_program("bubblesctl"), "daemon", "stop", "--yes"});
        // A test may leave one that cannot start. What still runs then is on its way out.
        if (!contains(stop.err, "the supervisor cannot start")) stop.succeeded();
        eventually("every process to end after `daemon stop`", none_left);
    } catch (const Error& error) {
        ADD_FAILURE() << error.what();
        none_left();
        for (const pid_t pid : left) ADD_FAILURE() << "left running: " << shortened(command_line_of(pid), 200);
        for (const pid_t pid : left) signal_process(open_process(pid), SIGKILL);
    }
}

std::string EndToEnd::logs() const {
    if (user_manager_) return journal({"--lines=40", "--output=cat"});
    return home.run({"find", home.state_directory(), "-name", "*.log", "-exec", "tail", "-vn20", "{}", "+"}).out;
}

std::string EndToEnd::journal(const Words& arguments) const {
    const std::string own = home.runtime_directory() + "/journal";
    // A manager in a scope of the machine's systemd logs to the machine's journal.
    const Words source = home.has(own) ? Words{"--directory", own} : Words{"--since=-10min"};
    return home.run(Words{"journalctl", "--no-pager", "--quiet"} + source + arguments).out;
}

void EndToEnd::start_without_a_cluster() const {
    std::filesystem::remove_all(home.state_directory());
}

Outcome EndToEnd::ctl(const Words& arguments, const std::string& input) const {
    return home.run(Words{client_program("bubblesctl")} + arguments, input);
}

Value EndToEnd::json(const Words& arguments) const {
    return ctl(Words{"--json"} + arguments).json();
}

std::string EndToEnd::spawn_command(const std::string& persona, const Words& command, const Words& options) const {
    return ctl(Words{"spawn", persona} + options + Words{"--"} + command).line();
}

std::string EndToEnd::spawn_idle_agent(const std::string& persona, const Words& options) {
    model();
    std::string address = ctl(Words{"spawn", persona} + options).line();
    await_state(address, "idle");
    return address;
}

std::string EndToEnd::spawn_agent(const std::string& persona, const std::string& prompt, const Words& options) {
    model();
    return ctl(Words{"spawn", persona, "--prompt", prompt} + options).line();
}

Model& EndToEnd::model() {
    return model_ ? *model_ : model_.emplace(home);
}

Value EndToEnd::show(const std::string& address) const {
    return json({"show", address});
}

pid_t EndToEnd::pid_of(const std::string& address) const {
    int64_t pid = 0;
    eventually(address + " to have a process", [&] { return (pid = show(address)["pid"].integer()) > 0; });
    return static_cast<pid_t>(pid);
}

Value EndToEnd::await_state(const std::string& address, const std::string& state) const {
    Outcome waited;
    eventually(
        address + " to be " + state,
        [&] {
            return (waited = ctl({"--json", "wait", address, "--state", state, "--timeout", "5"})).status == 0;
        },
        [&] {
            return waited.err + "its screen:\n" + ctl({"capture", address}).out;
        });
    return waited.json();
}

std::string EndToEnd::await_screen(const std::string& address, const std::string& text) const {
    Outcome shown;
    eventually(
        fmt::format("{} to show {}", address, in_quotes(text)),
        [&] {
            return contains((shown = ctl({"capture", address})).out, text);
        },
        [&] { return shown.out + shown.err; });
    return shown.out;
}

Value EndToEnd::await_approval() const {
    Value open;
    eventually("an approval", [&] { return !(open = json({"approvals"})).list().empty(); });
    return open.list().front();
}

Value EndToEnd::await_mail(const std::string& subject) const {
    Value inbox;
    const auto wanted = [&] {
        return std::ranges::find(inbox.list(), subject, [](const Value& message) { return message["subject"].text(); });
    };
    eventually(
        "mail about " + in_quotes(subject),
        [&] {
            inbox = json({"inbox", "--peek"});
            return wanted() != inbox.list().end();
        },
        [&] { return to_json(inbox); });
    return *wanted();
}

pid_t EndToEnd::supervisor_pid() const {
    ctl({"ping"}).succeeded();
    const int64_t pid = json({"daemon", "status"})["pid"].integer();
    if (pid <= 0) fail(Code::failed, "no supervisor is running");
    return static_cast<pid_t>(pid);
}

void EndToEnd::kill_supervisor() const {
    const pid_t pid = supervisor_pid();
    signal_process(open_process(pid), SIGKILL);
    await_death(pid);
}

Words EndToEnd::busctl() const {
    if (!home.has(home.state_directory() + "/bus-address")) ctl({"ping"}).succeeded();
    const std::string address(trimmed(home.read(home.state_directory() + "/bus-address")));
    return {"busctl", "--address=" + address, "--json=short", fmt::format("--timeout={}", patience.count())};
}

Words EndToEnd::bus_call(const std::string& path, const std::string& interface, const std::string& method) const {
    const std::string name(supervisor_bus_name);
    return busctl() + Words{"call", "--", name, path, name + "." + interface, method};
}

std::string EndToEnd::fleet_path() const {
    const Words open = bus_call("/org/bubbles/Supervisor1", "Manager", "OpenFleet");
    return home.run(open + Words{"sa{sv}", home.directory, "0"}).json()["data"].list().at(0).text();
}

}  // namespace bubbles::test

// The fixture of every end-to-end test: one installation of the built programs, in a home of its own.
//
// The services start at the first command, as they do for a user. After the test they are stopped; a process that is
// left over, or a sanitizer's report from any program, fails it. Helpers throw when a step that should work does not.
#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "support/home.hpp"
#include "support/model.hpp"
#include "support/patience.hpp"
#include "support/puppet.hpp"
#include "support/tmux.hpp"

namespace bubbles {
// For GoogleTest's messages.
void PrintTo(const Value& value, std::ostream* stream);
}  // namespace bubbles

namespace bubbles::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Whether the suite was started with --mode=systemd, rather than --mode=standalone.
bool under_systemd();

// EXPECT_TRUE(refused(ctl({"show", "0.9"}), "0.9")): it ended with status 1, and named the cause on standard error.
testing::AssertionResult refused(const Outcome& outcome, const std::string& cause = "");
testing::AssertionResult refused(const ToolResult& result, const std::string& cause = "");

// One key of each record in a list, as text.
Words column(const Value& records, std::string_view key);

class EndToEnd : public testing::Test {
protected:
    void SetUp() override;
    // Not TearDown(): the terminals and programs that a derived fixture holds must end first.
    ~EndToEnd() override;

    // bubblesctl as the operator, in home.directory; json() adds --json, and expects it to work.
    Outcome ctl(const Words& arguments, const std::string& input = "") const;
    Value json(const Words& arguments) const;

    // Each gives the address. `options` are more arguments for `bubblesctl spawn`.
    std::string spawn_command(const std::string& persona, const Words& command = {"cat"},
                              const Words& options = {}) const;
    // Real claude, against model(). The first waits until it is idle; the second gives it a script and returns at once.
    std::string spawn_idle_agent(const std::string& persona, const Words& options = {});
    std::string spawn_agent(const std::string& persona, const std::string& prompt, const Words& options = {});
    // Starts at the first use. Call it before starting anything else that launches agents, such as the monitor.
    Model& model();

    Value show(const std::string& address) const;
    pid_t pid_of(const std::string& address) const;
    Value await_state(const std::string& address, const std::string& state) const;
    // The bubble's screen, once it shows `text`.
    std::string await_screen(const std::string& address, const std::string& text) const;
    // The oldest open approval, once there is one.
    Value await_approval() const;
    // The operator's unread message with this subject, once it has come. It stays unread.
    Value await_mail(const std::string& subject) const;

    pid_t supervisor_pid() const;
    // With SIGKILL. It returns once the process has ended; systemd or the keeper then starts another.
    void kill_supervisor() const;

    // The start of a busctl command line for the supervisor's bus, and of a call to a method, as in
    //   home.run(bus_call(fleet_path(), "Mail", "Sent") + Words{"a{sv}", "0"})
    Words busctl() const;
    Words bus_call(const std::string& path, const std::string& interface, const std::string& method) const;
    std::string fleet_path() const;

    // Under systemd: what the private user manager and its units logged. `arguments` are journalctl's.
    std::string journal(const Words& arguments = {}) const;

    // For a test of the very first start: no copy of a ready database cluster is put in place.
    void start_without_a_cluster() const;

    Home home;

private:
    void start_user_manager();
    void stop_services();
    std::string logs() const;

    std::optional<Program> user_manager_;
    std::optional<Model> model_;
    std::vector<pid_t> harness_processes_;
};

}  // namespace bubbles::test

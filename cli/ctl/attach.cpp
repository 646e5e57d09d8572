#include "cli/ctl/attach.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "cli/attach/tour.hpp"
#include "cli/ctl/invocation.hpp"
#include "cli/ctl/node_verbs.hpp"
#include "common/config.hpp"
#include "common/monitor_settings.hpp"
#include "common/text.hpp"
#include "generated/fleet_proxy.hpp"
#include "generated/groups_proxy.hpp"
#include "generated/terminal_proxy.hpp"

namespace bubbles::ctl {
namespace {

// Read as events, so that the terminal is put back however the dive ends.
Fd terminal_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGWINCH, SIGTERM, SIGHUP, SIGINT, SIGQUIT}) sigaddset(&signals, signal);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    return Fd(checked(signalfd(-1, &signals, SFD_CLOEXEC), "watch for signals"));
}

class Attachment : private attach::Guide {
public:
    explicit Attachment(Invocation& in) : in_(in) {}

    void run(const std::string& given) {
        const char leader = parse_leader(load_config(in_.installation().config_file()).monitor.leader);
        bubble_ = bubble_at(given);
        attach::Tour tour(*this, leader, std::string(bubble_["address"].text()));
        while (tour.dive() != nullptr) {
            std::array<pollfd, 2> sources{{{tour.dive()->descriptor(), POLLIN, 0}, {signals_.get(), POLLIN, 0}}};
            checked(TEMP_FAILURE_RETRY(poll(sources.data(), sources.size(), -1)), "poll");
            sources[1].revents != 0 ? take_signal(*tour.dive()) : tour.serve();
        }
        if (tour.state() == attach::Tour::State::elsewhere) return dive_by_ssh();
        remark(tour.state() == attach::Tour::State::ended ? name() + " has ended."
                                                          : "Left " + name() + ", which runs on.");
    }

private:
    std::string name() const { return who(bubble_["address"], bubble_["persona"]); }

    Record bubble_at(const std::string& address) {
        return in_.call<bus::Fleet_proxy>(Repeat::safe, [&](auto& fleet) { return fleet.Show(address, {}); });
    }

    void take_signal(attach::Dive& dive) {
        signalfd_siginfo signal{};
        checked(read(signals_.get(), &signal, sizeof signal), "read a signal");
        if (signal.ssi_signo != SIGWINCH) fail(Code::failed, "left {} on a signal; it runs on", name());
        dive.resized();
    }

    // The far program says the last word.
    void dive_by_ssh() {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        attach_on_its_node(in_, bubble_);
    }

    Fd open_host(const std::string& address) override {
        Record bubble = address == bubble_["address"].text() ? bubble_ : bubble_at(address);
        Fd host;
        if (bubble["node"].text() == in_.session().status()["node"].text()) {
            host.reset(in_.call<bus::Terminal_proxy>(Repeat::safe, [&](auto& terminal) {
                return terminal.Attach(address, {{"environment", client::current_environment()}}).release();
            }));
        }
        // Not before, so that Ctrl+C ends a wait for the first bubble to start.
        if (!signals_) signals_ = terminal_signals();
        bubble_ = std::move(bubble);
        return host;
    }

    std::string address_in_slot(size_t slot) override {
        for (const Record& bound :
             in_.call<bus::Groups_proxy>(Repeat::safe, [](auto& groups) { return groups.ListSlots({}); })) {
            if (std::cmp_equal(bound["slot"].integer(), slot)) return bound["address"].text();
        }
        return "";
    }

    void bind_slot(size_t slot, const std::string& address) override {
        in_.call<bus::Groups_proxy>(Repeat::safe,
                                    [&](auto& groups) { groups.SetSlot(static_cast<uint32_t>(slot), address, {}); });
    }

    Invocation& in_;
    Record bubble_;
    Fd signals_;
};

}  // namespace

void dive_into_bubble(Invocation& in) {
    if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) {
        fail(Code::invalid, "attach needs a terminal; from a script, use capture and send-input");
    }
    if (const std::string& wanted = in["on"].text(); !wanted.empty()) {
        const std::string here = in.session().status()["node"].text();
        if (here != wanted) {
            fail(Code::conflict, "this is the node {0}, and not {1}; on {1}, set ssh_host to what leads there", here,
                 printable(wanted));
        }
    }
    Attachment(in).run(in["addr"].text());
}

}  // namespace bubbles::ctl

// bench-sender FLEET ADDRESS SUBJECT BODY: sends mail by D-Bus on one kept connection.
// For each line of input, a count, it sends so many messages in turn and prints a JSON array of the seconds each took.
#include <fmt/ranges.h>

#include <iostream>

#include "dbus/client/session.hpp"
#include "generated/mail_proxy.hpp"

namespace {

using namespace bubbles;
using org::bubbles::Supervisor1::Mail_proxy;
using Clock = std::chrono::steady_clock;

struct Letter {
    std::string to;
    std::string subject;
    std::string body;
};

std::vector<double> time_sends(Mail_proxy& mail, const Letter& letter, size_t count) {
    std::vector<double> seconds(count);
    for (double& taken : seconds) {
        const Record options{{"request_id", client::new_request_id()}};  // as bubblesctl does
        const auto start = Clock::now();
        mail.Send(letter.to, letter.subject, letter.body, options);
        taken = std::chrono::duration<double>(Clock::now() - start).count();
    }
    return seconds;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 5) fail(Code::invalid, "usage: bench-sender FLEET ADDRESS SUBJECT BODY");
        const Letter letter{argv[2], argv[3], argv[4]};
        client::Session session{Installation(Environment::current())};
        const client::FleetPath fleet = session.open_fleet(argv[1], client::IfMissing::refuse);
        for (size_t count = 0; std::cin >> count;) {
            const auto seconds = session.call<Mail_proxy>(fleet, client::Repeat::never,
                                                          [&](auto& mail) { return time_sends(mail, letter, count); });
            std::cout << fmt::format("[{}]\n", fmt::join(seconds, ",")) << std::flush;
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "bench-sender: " << error.what() << '\n';
        return 1;
    }
}

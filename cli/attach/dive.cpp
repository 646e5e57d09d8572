#include "attach/dive.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "attach/raw_terminal.hpp"
#include "common/channel.hpp"
#include "common/error.hpp"
#include "common/text.hpp"
#include "common/viewer_protocol.hpp"

namespace bubbles::attach {
namespace {

constexpr int host_patience_ms = 2000;

// A host that has gone shows in the next read.
void send_with_descriptor(int socket, std::string bytes, int descriptor) {
    iovec data{bytes.data(), bytes.size()};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof descriptor)> control{};
    msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof descriptor);
    memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    if (sendmsg(socket, &message, MSG_NOSIGNAL) < 0 && errno != EPIPE) fail_errno("lend the terminal");
}

}  // namespace

void lend_terminal(int host, int terminal, const termios& found, char leader) {
    const Frame greeting{viewer::dive,
                         {std::to_string(leader), std::to_string(getpid()),
                          std::string(reinterpret_cast<const char*>(&found), sizeof found)}};
    send_with_descriptor(host, encode(greeting), terminal);
}

struct Dive::State {
    explicit State(Fd socket) : host(std::move(socket)) {}

    std::optional<DiveEvent> take(const Frame& frame) {
        if (frame.kind == viewer::key)
            return DiveEvent{DiveEvent::What::leader_key, static_cast<char32_t>(frame.number(0))};
        if (frame.kind == viewer::undo || frame.kind == viewer::released) undo = frame.text(0);
        if (frame.kind == viewer::released) lent = false;
        if (frame.kind == viewer::suspended) {
            terminal.make_raw();  // in the background, this stops the process until it has the terminal again
            host.send({viewer::resume});
        }
        return std::nullopt;
    }

    void take_back() {
        host.send({viewer::leave});
        pollfd ready{host.descriptor(), POLLIN, 0};
        for (bool open = true; lent && open;) {
            while (const auto frame = host.next()) take(*frame);
            open = lent && TEMP_FAILURE_RETRY(poll(&ready, 1, host_patience_ms)) > 0 && host.receive();
        }
    }

    RawTerminal terminal;
    Channel host;
    std::string undo;
    bool lent = true;
    bool end_reported = false;
};

Dive::Dive(Fd host, char leader) : state_(std::make_unique<State>(std::move(host))) {
    lend_terminal(descriptor(), state_->terminal.descriptor(), state_->terminal.found(), leader);
}

Dive::~Dive() {
    try {
        state_->take_back();
    } catch (const std::exception&) {
        state_->lent = false;  // a host that talks nonsense has told us how to tidy up before that
    }
    state_->terminal.write(state_->undo);
}

int Dive::descriptor() const {
    return state_->host.descriptor();
}

std::optional<DiveEvent> Dive::next_event() {
    const bool open = state_->host.receive();
    while (const auto frame = state_->host.next()) {
        if (const auto event = state_->take(*frame)) return event;
    }
    if (!open) state_->lent = false;
    if (state_->lent || std::exchange(state_->end_reported, true)) return std::nullopt;
    return DiveEvent{DiveEvent::What::ended};
}

void Dive::carry_on() {
    state_->host.send({viewer::carry_on});
}

void Dive::pass_key_on() {
    state_->host.send({viewer::carry_on, {"1"}});
}

void Dive::resized() {
    state_->host.send({viewer::resized});
}

void Dive::show_banner(std::string_view text, bool bell) {
    // No terminal is wider, and a short frame never has to wait for the socket.
    state_->host.send({viewer::banner, {std::string(fitting_prefix(text, 1000)), bell ? "1" : ""}});
}

}  // namespace bubbles::attach

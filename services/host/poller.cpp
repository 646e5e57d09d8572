#include "host/poller.hpp"

#include <sys/epoll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "common/error.hpp"

namespace bubbles::host {

Poller::Poller() : epoll_(checked(epoll_create1(EPOLL_CLOEXEC), "make an event loop")) {}

void Poller::turn(Time deadline) {
    int64_t timeout = -1;
    if (deadline != never) {
        timeout = std::clamp<int64_t>(std::chrono::ceil<Milliseconds>(deadline - Clock::now()).count(), 0, INT32_MAX);
    }
    std::array<epoll_event, 16> ready;
    const int count = epoll_wait(epoll_.get(), ready.data(), ready.size(), static_cast<int>(timeout));
    for (int index = 0; index < count; ++index) {
        const Interest& interest = *static_cast<Interest*>(ready[index].data.ptr);
        try {
            if (interest.events_ != 0) interest.handler_((ready[index].events & ~EPOLLOUT) != 0);
        } catch (const std::exception& error) {
            fprintf(stderr, "bubble-host: %s\n", error.what());  // nothing is worth the agent's life
        }
    }
}

Interest::Interest(Poller& poller, int descriptor, std::function<void(bool)> handler)
    : epoll_(poller.epoll_.get()), descriptor_(descriptor), handler_(std::move(handler)) {
    want(true, false);
}

void Interest::want(bool reading, bool writing) {
    const uint32_t events = (reading ? uint32_t{EPOLLIN} : 0) | (writing ? uint32_t{EPOLLOUT} : 0);
    if (events == events_) return;
    int operation = events_ == 0 ? EPOLL_CTL_ADD : EPOLL_CTL_MOD;
    if (events == 0) operation = EPOLL_CTL_DEL;
    epoll_event event{.events = events, .data = {.ptr = this}};
    if (epoll_ctl(epoll_, operation, descriptor_, &event) < 0) perror("bubble-host: cannot watch a descriptor");
    events_ = events;
}

Link::Link(Poller& poller, Fd socket)
    : channel_(std::move(socket)), interest_(poller, channel_.descriptor(), [this](bool readable) {
          channel_.flush();
          interest_.want(true, unsent_bytes() > 0);
          if (readable) receive();
      }) {}

void Link::receive() {
    if (closed_) return;
    if (!heard_from_ && !peek_at_descriptor()) return;
    const bool open = channel_.receive();
    try {
        // The first frame's handler names the next, so each call is to a copy.
        for (std::optional<Frame> frame; !closed_ && (frame = channel_.next());) Handler{handler_}(*frame);
    } catch (const std::exception& error) {
        fprintf(stderr, "bubble-host: dropped a connection: %s\n", error.what());
        close();
    }
    if (!open) close();
}

// Channel's own read would discard it. False while there is nothing to read.
bool Link::peek_at_descriptor() {
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_LEN(sizeof(int))> control{};
    msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
    const ssize_t count = recvmsg(channel_.descriptor(), &message, MSG_PEEK | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    heard_from_ = count >= 0 || errno != EAGAIN;
    if (const cmsghdr* header = CMSG_FIRSTHDR(&message); count > 0 && header != nullptr) {
        int descriptor = -1;
        memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
        passed_.reset(descriptor);
    }
    return heard_from_;
}

void Link::send(const Frame& frame) {
    channel_.send(frame);
    interest_.want(true, unsent_bytes() > 0);
}

}  // namespace bubbles::host

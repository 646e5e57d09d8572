// The supervisor's connection to one host.
#pragma once

#include "common/channel.hpp"
#include "common/event_loop.hpp"

namespace bubbles {

class HostLink {
public:
    // Called with all that arrived together, and whether that was the last. It may destroy the link.
    using Listener = std::function<void(std::vector<Frame> frames, bool closed)>;

    HostLink(EventLoop& loop, Fd socket, Listener listener);
    HostLink(const HostLink&) = delete;
    HostLink& operator=(const HostLink&) = delete;

    void send(const Frame& frame);

private:
    void on_ready();

    Channel channel_;
    Listener listener_;
    EventLoop::Source source_;
};

}  // namespace bubbles

// epoll, and frames over it.
#pragma once

#include <functional>

#include "common/channel.hpp"
#include "host/clock.hpp"

namespace bubbles::host {

class Poller {
public:
    Poller();

    // Sleeps until something is ready or `deadline` has come, and calls the handlers of what is ready.
    void turn(Time deadline);

private:
    friend class Interest;
    Fd epoll_;
};

// Handlers never destroy an Interest: they mark its owner as finished, and the owner is removed between turns.
class Interest {
public:
    // The descriptor must outlive this.
    Interest(Poller& poller, int descriptor, std::function<void(bool readable)> handler);
    Interest(const Interest&) = delete;
    Interest& operator=(const Interest&) = delete;
    ~Interest() { want(false, false); }

    // With neither, not even a hang-up is reported.
    void want(bool reading, bool writing);

private:
    friend class Poller;
    int epoll_;
    int descriptor_;
    uint32_t events_ = 0;
    std::function<void(bool)> handler_;
};

// A connection to the host's socket.
class Link {
public:
    using Handler = std::function<void(const Frame&)>;

    Link(Poller& poller, Fd socket);

    void on_frame(Handler handler) { handler_ = std::move(handler); }
    // Handles whatever has come, without waiting.
    void receive();
    // One that came with the first frame.
    Fd take_descriptor() { return std::move(passed_); }

    void send(const Frame& frame);
    size_t unsent_bytes() const { return channel_.unsent_bytes(); }

    // No more frames are handled, and the owner is to be removed.
    void close() { closed_ = true; }
    bool is_closed() const { return closed_; }

private:
    bool peek_at_descriptor();

    Channel channel_;
    Interest interest_;
    Handler handler_;
    Fd passed_;
    bool heard_from_ = false;
    bool closed_ = false;
};

}  // namespace bubbles::host

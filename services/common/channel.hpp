// Frames over a socket, without ever blocking. The owner polls descriptor().
#pragma once

#include "common/fd.hpp"
#include "common/frame.hpp"

namespace bubbles {

class Channel {
public:
    explicit Channel(Fd socket) : socket_(std::move(socket)) {}

    int descriptor() const { return socket_.get(); }

    // Writes what the socket takes now and keeps the rest for flush(). A peer that has gone shows in receive().
    void send(const Frame& frame);
    void flush();
    // While this is not zero, the owner polls for writing too.
    size_t unsent_bytes() const { return outgoing_.size() - sent_; }

    // Reads once. False when the peer has gone; next() still gives what came before that.
    bool receive();
    std::optional<Frame> next() { return decoder_.next(); }

private:
    Fd socket_;
    FrameDecoder decoder_;
    std::string outgoing_;
    size_t sent_ = 0;
};

}  // namespace bubbles

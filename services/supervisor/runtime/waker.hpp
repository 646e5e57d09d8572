// Carries out the wake policy for one run.
#pragma once

#include "common/event_loop.hpp"
#include "supervisor/runtime/ingest.hpp"

namespace bubbles {

class Waker {
public:
    // `bubble` is the run's own copy, which it keeps up to date.
    Waker(EventLoop& loop, const Bubble& bubble, std::function<void(const Frame&)> send)
        : loop_(loop), bubble_(bubble), send_(std::move(send)) {}

    void reconsider(const WakeSigns& signs = {});

private:
    EventLoop& loop_;
    const Bubble& bubble_;
    std::function<void(const Frame&)> send_;
    WakeMemory memory_;
    EventLoop::Source timer_;
};

}  // namespace bubbles

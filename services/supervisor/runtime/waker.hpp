// Carries out the wake policy for one run.
#pragma once

#include "common/event_loop.hpp"
#include "supervisor/runtime/ingest.hpp"

namespace bubbles {

class Waker {
public:
    // `bubble` is the run's own copy, which it keeps up to date. `remind` has its unread mail count as news again.
    // Whether an earlier supervisor still owed a reminder is not known, and one too many does no harm.
    Waker(EventLoop& loop, const Bubble& bubble, std::function<void(const Frame&)> send, std::function<void()> remind)
        : loop_(loop),
          bubble_(bubble),
          send_(std::move(send)),
          remind_(std::move(remind)),
          memory_{.owes_reminder = bubble.inbox.announced > 0} {}

    void reconsider(const WakeSigns& signs = {});

private:
    EventLoop& loop_;
    const Bubble& bubble_;
    std::function<void(const Frame&)> send_;
    std::function<void()> remind_;
    WakeMemory memory_;
    EventLoop::Source timer_;
};

}  // namespace bubbles

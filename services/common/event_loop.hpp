// An sd-event loop with C++ callbacks. An exception that leaves one goes to the fault handler, and the loop goes on.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "common/fd.hpp"

struct sd_event;
struct sd_event_source;

namespace bubbles {

using Clock = std::chrono::steady_clock;

class EventLoop {
public:
    using Callback = std::function<void()>;

    // Its callback is never called once this is destroyed, which the callback itself may do.
    class Source {
    public:
        explicit operator bool() const { return source_ != nullptr; }
        // For a watched descriptor.
        void also_when_writable(bool wanted);

    private:
        friend EventLoop;
        std::shared_ptr<Callback> callback_;
        std::shared_ptr<sd_event_source> source_;
    };

    explicit EventLoop(std::function<void(const std::exception&)> on_fault);

    [[nodiscard]] Source when_readable(int descriptor, Callback callback);
    [[nodiscard]] Source after(Clock::duration delay, Callback callback);
    // Blocks the signal, so call it before starting any thread.
    [[nodiscard]] Source on_signal(int signal, Callback callback);
    // Collects the child once it has ended. SIGCHLD must be blocked in every thread.
    void reap(pid_t child);

    // Runs these on the loop, in order. The only member that other threads may call.
    void post(std::vector<Callback> callbacks);

    // For when what they hold is about to go.
    void discard_posted();

    int run();
    void exit(int status);
    sd_event* handle() const { return event_.get(); }

private:
    Source source_for(Callback callback, const std::function<int(sd_event_source**, void*)>& add);
    void guarded(const Callback& callback) const;
    void run_posted();

    std::function<void(const std::exception&)> on_fault_;
    std::shared_ptr<sd_event> event_;
    std::mutex posted_lock_;
    std::vector<Callback> posted_;
    Fd doorbell_;
    Source doorbell_source_;
};

}  // namespace bubbles

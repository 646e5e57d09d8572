#include "common/event_loop.hpp"

#include <sys/eventfd.h>
#include <sys/wait.h>
#include <systemd/sd-event.h>

#include "common/error.hpp"

namespace bubbles {
namespace {

void require(int result, std::string_view doing) {
    if (result < 0) fail_errno(doing, -result);
}

int dispatch(void* userdata) {
    (*static_cast<EventLoop::Callback*>(userdata))();
    return 0;
}

}  // namespace

void EventLoop::Source::also_when_writable(bool wanted) {
    require(sd_event_source_set_io_events(source_.get(), wanted ? EPOLLIN | EPOLLOUT : EPOLLIN), "watch a socket");
}

EventLoop::EventLoop(std::function<void(const std::exception&)> on_fault)
    : on_fault_(std::move(on_fault)), doorbell_(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "make an eventfd")) {
    sd_event* event = nullptr;
    require(sd_event_new(&event), "make an event loop");
    event_.reset(event, sd_event_unref);
    doorbell_source_ = when_readable(doorbell_.get(), [this] { run_posted(); });
}

EventLoop::Source EventLoop::when_readable(int descriptor, Callback callback) {
    return source_for(std::move(callback), [&](sd_event_source** source, void* userdata) {
        const auto handler = [](sd_event_source*, int, uint32_t, void* data) { return dispatch(data); };
        return sd_event_add_io(handle(), source, descriptor, EPOLLIN, handler, userdata);
    });
}

EventLoop::Source EventLoop::after(Clock::duration delay, Callback callback) {
    const auto due = std::chrono::ceil<std::chrono::microseconds>((Clock::now() + delay).time_since_epoch());
    return source_for(std::move(callback), [&](sd_event_source** source, void* userdata) {
        const auto handler = [](sd_event_source*, uint64_t, void* data) { return dispatch(data); };
        return sd_event_add_time(handle(), source, CLOCK_MONOTONIC, due.count(), 1, handler, userdata);
    });
}

EventLoop::Source EventLoop::on_signal(int signal, Callback callback) {
    return source_for(std::move(callback), [&](sd_event_source** source, void* userdata) {
        const auto handler = [](sd_event_source*, const signalfd_siginfo*, void* data) { return dispatch(data); };
        return sd_event_add_signal(handle(), source, signal | SD_EVENT_SIGNAL_PROCMASK, handler, userdata);
    });
}

void EventLoop::reap(pid_t child) {
    const auto handler = [](sd_event_source* source, const siginfo_t*, void*) {
        // The loop owns this source, and would keep it and its descriptor for ever.
        return sd_event_source_set_floating(source, 0);
    };
    require(sd_event_add_child(handle(), nullptr, child, WEXITED, handler, nullptr), "watch a child");
}

void EventLoop::post(std::vector<Callback> callbacks) {
    std::unique_lock lock(posted_lock_);
    const bool first = posted_.empty();
    for (Callback& callback : callbacks) posted_.push_back(std::move(callback));
    lock.unlock();
    if (first) eventfd_write(doorbell_.get(), 1);
}

void EventLoop::discard_posted() {
    const std::lock_guard lock(posted_lock_);
    posted_.clear();
}

int EventLoop::run() {
    const int status = sd_event_loop(handle());
    require(status, "run the event loop");
    return status;
}

void EventLoop::exit(int status) {
    sd_event_exit(handle(), status);
}

EventLoop::Source EventLoop::source_for(Callback callback, const std::function<int(sd_event_source**, void*)>& add) {
    Source source;
    source.callback_ = std::make_shared<Callback>([this, shared = std::make_shared<Callback>(std::move(callback))] {
        // Held on the stack, since the callback may destroy its own source and this closure with it.
        const auto held = shared;  // NOLINT(performance-unnecessary-copy-initialization)
        guarded(*held);
    });
    sd_event_source* added = nullptr;
    require(add(&added, source.callback_.get()), "add to the event loop");
    source.source_.reset(added, sd_event_source_disable_unref);
    return source;
}

void EventLoop::guarded(const Callback& callback) const {
    try {
        callback();
    } catch (const std::exception& fault) {
        on_fault_(fault);
    }
}

void EventLoop::run_posted() {
    eventfd_t rings = 0;
    eventfd_read(doorbell_.get(), &rings);
    std::vector<Callback> due;
    {
        const std::lock_guard lock(posted_lock_);
        due.swap(posted_);
    }
    for (const Callback& callback : due) guarded(callback);
}

}  // namespace bubbles

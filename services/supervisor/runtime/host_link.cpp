#include "supervisor/runtime/host_link.hpp"

#include "common/error.hpp"

namespace bubbles {

HostLink::HostLink(EventLoop& loop, Fd socket, Listener listener)
    : channel_(std::move(socket)),
      listener_(std::move(listener)),
      source_(loop.when_readable(channel_.descriptor(), [this] { on_ready(); })) {
    send({Kind::supervise});
}

void HostLink::send(const Frame& frame) {
    channel_.send(frame);
    source_.also_when_writable(channel_.unsent_bytes() > 0);
}

void HostLink::on_ready() {
    channel_.flush();
    source_.also_when_writable(channel_.unsent_bytes() > 0);
    bool open = channel_.receive();
    std::vector<Frame> frames;
    try {
        while (auto frame = channel_.next()) frames.push_back(std::move(*frame));
    } catch (const Error&) {
        open = false;  // nothing after a malformed frame can be trusted
    }
    if (frames.empty() && open) return;
    const Listener listener = listener_;
    listener(std::move(frames), !open);
}

}  // namespace bubbles

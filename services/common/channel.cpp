#include "common/channel.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace bubbles {

void Channel::send(const Frame& frame) {
    if (sent_ > outgoing_.size() / 2) outgoing_.erase(0, std::exchange(sent_, 0));
    outgoing_ += encode(frame);
    flush();
}

void Channel::flush() {
    while (unsent_bytes() > 0) {
        const ssize_t count = ::send(socket_.get(), &outgoing_[sent_], unsent_bytes(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
        if (count < 0) break;
        sent_ += count;
    }
    std::string().swap(outgoing_);
    sent_ = 0;
}

bool Channel::receive() {
    std::array<char, 65536> block;
    const ssize_t count = recv(socket_.get(), block.data(), block.size(), MSG_DONTWAIT);
    if (count < 0) return errno == EAGAIN || errno == EINTR;
    decoder_.feed({block.data(), static_cast<size_t>(count)});
    return count > 0;
}

}  // namespace bubbles

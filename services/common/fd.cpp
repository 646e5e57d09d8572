#include "common/fd.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>

#include "common/error.hpp"

namespace bubbles {
namespace {

void await_after_failure(int descriptor, short events, std::string_view doing) {
    if (errno != EAGAIN && errno != EINTR) fail_errno(doing);
    pollfd ready{descriptor, events, 0};
    poll(&ready, 1, -1);
}

}  // namespace

void Fd::reset(int descriptor) {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = descriptor;
}

void set_nonblocking(int descriptor) {
    checked(fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK), "make a descriptor non-blocking");
}

void write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0) {
            await_after_failure(descriptor, POLLOUT, "write");
        } else {
            bytes.remove_prefix(written);
        }
    }
}

std::string read_all(int descriptor, size_t limit) {
    std::string bytes;
    std::array<char, 16384> block;
    while (bytes.size() <= limit) {
        const ssize_t count = read(descriptor, block.data(), block.size());
        if (count == 0) break;
        if (count < 0) {
            await_after_failure(descriptor, POLLIN, "read");
        } else {
            bytes.append(block.data(), count);
        }
    }
    return bytes;
}

}  // namespace bubbles

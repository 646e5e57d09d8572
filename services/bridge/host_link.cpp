#include "bridge/host_link.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "common/unix_socket.hpp"

namespace bubbles::bridge {
namespace {

bool await(const Channel& host, short events, int patience_ms) {
    pollfd ready{host.descriptor(), events, 0};
    return TEMP_FAILURE_RETRY(poll(&ready, 1, patience_ms)) > 0;
}

}  // namespace

std::optional<Channel> connect_to_host(std::string_view role, std::string_view door) {
    const char* path = getenv(std::string(host_socket_variable).c_str());
    Fd socket = path != nullptr && *path != '\0' ? connect_to(path) : Fd();
    if (!socket) return std::nullopt;
    Channel host(std::move(socket));
    host.send({Kind::bridge, {std::string(role), std::string(door)}});
    return host;
}

bool finish_sending(Channel& host, int patience_ms) {
    for (; host.unsent_bytes() > 0; host.flush()) {
        if (!await(host, POLLOUT, patience_ms)) return false;
    }
    return true;
}

std::optional<Frame> await_frame(Channel& host, int patience_ms) {
    for (bool open = true;; open = await(host, POLLIN, patience_ms) && host.receive()) {
        if (auto frame = host.next(); frame || !open) return frame;
    }
}

}  // namespace bubbles::bridge

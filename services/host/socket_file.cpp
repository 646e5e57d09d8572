#include "host/socket_file.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>

#include "common/error.hpp"

namespace bubbles::host {

SocketFile::SocketFile(int listener) {
    sockaddr_un address{};
    socklen_t size = sizeof address;
    checked(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size),
            "find a listening socket on descriptor 3 (only bubblesd starts this program)");
    path_.assign(address.sun_path, strnlen(address.sun_path, sizeof address.sun_path));
    stat(path_.c_str(), &identity_);
}

SocketFile::~SocketFile() {
    if (exists()) unlink(path_.c_str());
}

bool SocketFile::exists() const {
    struct stat now {};
    return stat(path_.c_str(), &now) == 0 && now.st_ino == identity_.st_ino && now.st_dev == identity_.st_dev;
}

void SocketFile::watch(bool watching) {
    directory_.reset();
    if (!watching) return;
    // Not inotify: a user has 128 instances of that by default, and a fleet would take them all.
    directory_.reset(open(path_.substr(0, path_.rfind('/') + 1).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    fcntl(directory_.get(), F_NOTIFY, DN_DELETE | DN_MULTISHOT);
}

}  // namespace bubbles::host

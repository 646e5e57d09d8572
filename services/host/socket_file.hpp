// The file by which supervisors and bridges find the host. Once it is gone, nobody ever can again.
#pragma once

#include <sys/stat.h>

#include "common/fd.hpp"

namespace bubbles::host {

class SocketFile {
public:
    explicit SocketFile(int listener);
    SocketFile(const SocketFile&) = delete;
    SocketFile& operator=(const SocketFile&) = delete;
    // Removes it, unless another has taken its place.
    ~SocketFile();

    bool exists() const;
    // While watching, a removal from its directory raises SIGIO.
    void watch(bool watching);

private:
    std::string path_;
    struct stat identity_ {};
    Fd directory_;
};

}  // namespace bubbles::host

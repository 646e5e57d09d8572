#include "common/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/error.hpp"

namespace bubbles {

std::optional<std::string> read_file(const std::string& path, size_t limit) {
    const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) {
        if (errno == ENOENT || errno == ESRCH) return std::nullopt;
        fail_errno("open " + path);
    }
    try {
        return read_all(file.get(), limit);
    } catch (const Error&) {
        // Files in /proc and /sys vanish with their process or cgroup, even once open.
        if (errno == ESRCH || errno == ENODEV) return std::nullopt;
        fail_errno("read " + path);
    }
}

void replace_file(const std::string& path, std::string_view contents) {
    std::string draft = path + ".XXXXXX";
    const Fd file(checked(mkostemp(draft.data(), O_CLOEXEC), "create " + path));
    try {
        write_all(file.get(), contents);
        checked(rename(draft.c_str(), path.c_str()), "rename");
    } catch (const Error&) {
        const int cause = errno;
        unlink(draft.c_str());
        fail_errno("write " + path, cause);
    }
}

void make_private_directory(const std::string& path) {
    for (size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
        mkdir(path.substr(0, end).c_str(), 0700);
    }
    if (mkdir(path.c_str(), 0700) < 0 && errno != EEXIST) fail_errno("create " + path);
    struct stat status {};
    checked(stat(path.c_str(), &status), "inspect " + path);
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid()) {
        fail(Code::denied, "{} is not a directory of yours; remove it, or have its owner do so", path);
    }
    if ((status.st_mode & 077) != 0) checked(chmod(path.c_str(), 0700), "restrict " + path);
}

Fd lock_file(const std::string& path, Locking locking) {
    Fd file(checked(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600), "open " + path));
    while (flock(file.get(), locking == Locking::wait ? LOCK_EX : LOCK_EX | LOCK_NB) < 0) {
        if (errno == EWOULDBLOCK) return {};
        if (errno != EINTR) fail_errno("lock " + path);
    }
    return file;
}

}  // namespace bubbles

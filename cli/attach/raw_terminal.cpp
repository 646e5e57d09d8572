#include "attach/raw_terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "common/error.hpp"

namespace bubbles::attach {
namespace {

constexpr int stalled_after_ms = 5000;

Fd reopen_terminal() {
    if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) {
        fail(Code::invalid,
             "diving in needs a terminal on standard input and output; in a script, use capture and send-input");
    }
    // After su the device is another user's, and opens only as the controlling terminal.
    const char* path = tcgetsid(STDIN_FILENO) >= 0 ? "/dev/tty" : "/proc/self/fd/0";
    return Fd(checked(open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), "open the terminal"));
}

}  // namespace

RawTerminal::RawTerminal() : terminal_(reopen_terminal()) {
    checked(tcgetattr(descriptor(), &found_), "read the terminal's settings");
    make_raw();
}

RawTerminal::~RawTerminal() {
    tcsetattr(descriptor(), TCSANOW, &found_);
}

void RawTerminal::make_raw() {
    termios raw = found_;
    cfmakeraw(&raw);
    tcsetattr(descriptor(), TCSANOW, &raw);
}

void RawTerminal::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor(), bytes.data(), bytes.size());
        pollfd ready{descriptor(), POLLOUT, 0};
        if (count >= 0) {
            bytes.remove_prefix(count);
        } else if ((errno != EAGAIN && errno != EINTR) || poll(&ready, 1, stalled_after_ms) == 0) {
            return;
        }
    }
}

}  // namespace bubbles::attach

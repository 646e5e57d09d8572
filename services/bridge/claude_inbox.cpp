#include "bridge/claude_inbox.hpp"

#include <algorithm>

#include "common/environment.hpp"
#include "common/error.hpp"
#include "common/json.hpp"
#include "common/unix_socket.hpp"

namespace bubbles::bridge {
namespace {

using Clock = std::chrono::steady_clock;

// By then the supervisor has had no receipt, and has tried another door.
constexpr std::chrono::seconds give_up_after{30};

}  // namespace

std::optional<ClaudeInbox> ClaudeInbox::from_environment() {
    const Environment environment = Environment::current();
    std::string path = environment.get("CLAUDE_CODE_MESSAGING_SOCKET");
    if (path.empty()) return std::nullopt;
    return ClaudeInbox(std::move(path), environment.get("CLAUDE_CODE_MESSAGING_TOKEN"));
}

void ClaudeInbox::post(std::string notice) {
    notice_ = std::move(notice);
    first_tried_ = Clock::now();
    retry();
}

int ClaudeInbox::retry_in_ms() const {
    if (notice_.empty()) return -1;
    // Each wait adds no more than a tenth to the time already lost.
    const auto waited = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - first_tried_);
    return std::max(5, static_cast<int>(waited.count() / 10));
}

void ClaudeInbox::retry() {
    if (!notice_.empty() && (try_posting() || Clock::now() - first_tried_ > give_up_after)) notice_.clear();
}

bool ClaudeInbox::try_posting() const {
    const Record auth{{"type", "auth"}, {"token", token_}};
    const Record message{{"type", "user"}, {"message", Record{{"role", "user"}, {"content", notice_}}}};
    try {
        const Fd socket = connect_to(path_);
        if (socket) write_all(socket.get(), to_json(auth) + '\n' + to_json(message) + '\n');
        return static_cast<bool>(socket);
    } catch (const Error&) {
        return false;
    }
}

}  // namespace bubbles::bridge

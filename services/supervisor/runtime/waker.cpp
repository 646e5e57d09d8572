#include "supervisor/runtime/waker.hpp"

#include "supervisor/agents/provider.hpp"

namespace bubbles {
namespace {

Frame notice_frame(Door door, std::string text) {
    return {Kind::notice, {std::string(door == Door::inbox ? inbox_door : rewake_door), std::move(text)}};
}

}  // namespace

void Waker::reconsider(const WakeSigns& signs) {
    const std::string_view tool = provider_of(bubble_).inbox_tool();
    if (tool.empty() || !bubble_.has_tools || bubble_.ending) return;
    if (bubble_.usage.is_held()) {
        if (const auto notice = std::exchange(memory_.on_its_way, {})) send_(notice_frame(notice->door, ""));
        return;
    }
    const Moment now = Clock::now();
    memory_.inbox_has_confirmed |= signs.inbox_confirmed;
    memory_.rewake_has_confirmed |= signs.rewake_confirmed;
    if (auto& notice = memory_.on_its_way; notice && signs.passed_a_step && !notice->could_be_taken_since) {
        notice->could_be_taken_since = now;
    }

    const std::optional<Notice> earlier = memory_.on_its_way;
    // Its first prompt is as good as begun, and may leave no room in that turn for mail.
    const State state = bubble_.has_first_prompt && bubble_.state == State::starting ? State::working : bubble_.state;
    const WakeDecision decision = decide_wake(memory_, bubble_.inbox, state, now);
    memory_ = decision.memory;
    // The host keeps a notice for a door that nobody holds, and would deliver it long after it mattered.
    if (earlier && (decision.send || !memory_.on_its_way)) send_(notice_frame(earlier->door, ""));
    if (decision.send) {
        const char* opening = memory_.reminded_of == bubble_.inbox.newest ? "Still unread: " : "";
        send_(notice_frame(memory_.on_its_way->door, opening + notice_text(bubble_.inbox, tool)));
    }
    if (decision.remind) remind_();
    timer_ = decision.look_again_at ? loop_.after(*decision.look_again_at - now, [this] { reconsider(); })
                                    : EventLoop::Source();
}

}  // namespace bubbles

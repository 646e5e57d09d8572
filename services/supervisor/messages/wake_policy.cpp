#include "supervisor/messages/wake_policy.hpp"

namespace bubbles {
namespace {

using namespace std::chrono_literals;

// A confirmation takes 30 to 100 ms. Being wrong costs one repeated notice.
constexpr auto confirmation_patience = 1500ms;

constexpr std::string_view notice_start = "📬 Bubbles mail up to #";

Door other_than(Door door) {
    return door == Door::inbox ? Door::rewake : Door::inbox;
}

bool needs_notice(const Inbox& inbox, State state) {
    if (!inbox.has_news()) return false;
    // A busy agent that knows it has mail is not told again until its turn ends, unless there is urgent news.
    const bool knows_and_is_busy = inbox.announced > 0 && is_in_turn(state);
    return !knows_and_is_busy || inbox.newest_urgent > inbox.announced;
}

}  // namespace

WakeDecision decide_wake(WakeMemory memory, const Inbox& inbox, State state, Moment now) {
    auto& notice = memory.on_its_way;
    if (notice && (inbox.announced >= notice->newest || inbox.reads != notice->reads)) notice.reset();
    const auto send = [&](Door door, bool is_second_try) -> WakeDecision {
        notice = {door, inbox.newest, inbox.reads, is_second_try};
        memory.owes_reminder = is_in_turn(state);
        if (state != State::idle) return {memory, true};
        notice->could_be_taken_since = now;
        return {memory, true, now + confirmation_patience};
    };
    if (!notice) {
        if (needs_notice(inbox, state)) return send(memory.first_door(), false);
        const bool remind = state == State::idle && std::exchange(memory.owes_reminder, false) && inbox.unread > 0;
        if (remind) memory.reminded_of = inbox.newest;
        return {.memory = memory, .remind = remind};
    }

    if (state == State::waiting) notice->could_be_taken_since.reset();
    if (state == State::idle && !notice->could_be_taken_since) notice->could_be_taken_since = now;
    if (!notice->could_be_taken_since) return {memory};
    const Moment overdue_at = *notice->could_be_taken_since + confirmation_patience;
    if (now < overdue_at) return {memory, false, overdue_at};

    if (!notice->is_second_try) return send(other_than(notice->door), true);
    // Neither door confirms, as when hooks are switched off. Only newer mail is worth another round.
    return inbox.newest > notice->newest ? send(memory.first_door(), false) : WakeDecision{memory};
}

// Claude drops a text that it has just seen; the id and the count keep each one apart. No sender's words go in.
std::string notice_text(const Inbox& inbox, std::string_view tool) {
    return fmt::format("{}{}: {} unread. Read it with {}, and answer with the Bubbles send tool, not SendMessage.",
                       notice_start, inbox.newest, inbox.unread, tool);
}

std::optional<int64_t> notice_in(std::string_view prompt) {
    const size_t start = prompt.rfind(notice_start);
    if (start == std::string_view::npos) return std::nullopt;
    prompt.remove_prefix(start + notice_start.size());
    return parse_integer(prompt.substr(0, prompt.find(':')));
}

}  // namespace bubbles

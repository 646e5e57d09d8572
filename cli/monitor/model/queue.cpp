#include "cli/monitor/model/queue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/monitor/model/request.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

Need need_for(const Approval& approval, const Bubble* asker) {
    auto [summary, whole] = summary_of(approval, asker != nullptr ? asker->dir : "");
    const auto kind = approval.kind == "question" ? Need::Kind::question : Need::Kind::permission;
    return {kind,
            fmt::format("approval {}", approval.id),
            approval.address,
            approval.persona,
            approval.asked_at,
            std::move(summary),
            whole,
            approval.id};
}

Need need_for(const Message& message) {
    return {Need::Kind::mail, fmt::format("mail {}", message.id), message.sender, message.sender_persona,
            message.sent_at,  "wrote: " + message.subject,        false,          message.id};
}

Need need_for_attention(const Bubble& bubble, const std::string& text) {
    const bool failed = bubble.state == "failed";
    // The supervisor's own words, about a failure, repeat the bubble's detail.
    const bool own_words = !bubble.detail.empty() && text.ends_with(bubble.detail);
    std::string summary = (own_words ? "" : "says: ") + shortened(text, 400);
    return {failed ? Need::Kind::failure : Need::Kind::notice,
            fmt::format("attention {} {}", bubble.address, bubble.attention_since.time_since_epoch().count()),
            bubble.address,
            bubble.persona,
            bubble.attention_since,
            std::move(summary)};
}

}  // namespace

std::vector<Need> Queue::rebuild(const Fleet& fleet, Instant now) {
    needs_.clear();
    for (const Approval& approval : fleet.approvals) {
        needs_.push_back(need_for(approval, fleet.find(approval.address)));
    }
    for (const Message& message : fleet.unread) {
        if (!message.muted) needs_.push_back(need_for(message));
    }
    for (const auto& [address, bubble] : fleet.bubbles) {
        if (bubble.attention) needs_.push_back(need_for_attention(bubble, *bubble.attention));
    }
    add_dialogs(fleet, now);
    std::ranges::stable_sort(needs_, {}, &Need::since);

    const auto known = std::exchange(by_key_, {});
    oldest_.clear();
    std::vector<Need> arrived;
    for (size_t index = 0; index < needs_.size(); ++index) {
        const Need& need = needs_[index];
        by_key_.emplace(need.key, index);
        oldest_.emplace(need.address, index);
        if (built_ && !known.contains(need.key)) arrived.push_back(need);
    }
    built_ = true;
    return arrived;
}

void Queue::add_dialogs(const Fleet& fleet, Instant now) {
    const auto known = std::exchange(waiting_since_, {});
    next_change_.reset();
    std::set<std::string_view> explained;
    for (const Approval& approval : fleet.approvals) {
        if (approval.is_dialog) explained.insert(approval.address);
    }
    for (const auto& [address, bubble] : fleet.bubbles) {
        if (bubble.state != "waiting" || explained.contains(address)) continue;
        const auto seen = known.find(address);
        const Instant first_seen = built_ ? now : now - settling;
        const Instant due = (waiting_since_[address] = seen == known.end() ? first_seen : seen->second) + settling;
        if (now < due) {
            next_change_ = std::min(next_change_.value_or(due), due);
            continue;
        }
        needs_.push_back({Need::Kind::dialog, "dialog " + address, address, bubble.persona, bubble.state_since,
                          bubble.detail.empty() ? "waits on its own screen" : "waits: " + bubble.detail});
    }
}

const Need* Queue::find(std::string_view key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : &needs_[found->second];
}

const Need* Queue::oldest_of(std::string_view address) const {
    const auto found = oldest_.find(address);
    return found == oldest_.end() ? nullptr : &needs_[found->second];
}

bool Queue::any_below(std::string_view address) const {
    const auto next = oldest_.upper_bound(address);
    return next != oldest_.end() && is_below(next->first, address);
}

void AnswerGuard::shown(std::string_view key, Instant now) {
    const bool expected = std::exchange(expected_, false);
    if (key == shown_) return;
    if (!shown_.empty()) vacated_ = now;
    shown_ = key;
    if (!key.empty() && !expected && now < vacated_ + pause) hold(now);
}

bool AnswerGuard::admits(std::string_view key, Instant now) {
    constexpr std::chrono::milliseconds key_repeat{150};
    if (key == shown_ && is_open(now)) return true;
    held_until_ = std::max(held_until_, now + key_repeat);
    return false;
}

}  // namespace bubbles::monitor

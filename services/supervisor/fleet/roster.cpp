#include "supervisor/fleet/roster.hpp"

#include <exception>

namespace bubbles {

void Roster::apply(const Commit& commit) {
    // One observer's fault must not keep a commit from the others.
    std::exception_ptr fault;
    const auto tell = [&](auto Observer::*callback, const auto&... news) {
        for (const Observer& observer : observers_) {
            try {
                if (observer.*callback) (observer.*callback)(news...);
            } catch (const std::exception&) {
                fault = std::current_exception();
            }
        }
    };
    for (const Bubble& bubble : commit.bubbles) {
        const auto [place, is_new] = bubbles_.try_emplace(bubble.id);
        const Bubble before = std::exchange(place->second, bubble);
        if (bubble.is_root()) roots_[bubble.fleet] = bubble.id;
        tell(&Observer::on_bubble, is_new ? nullptr : &before, bubble);
        if (bubble.deleted && !bubble.has_run()) bubbles_.erase(place);
    }
    for (const Event& event : commit.events) tell(&Observer::on_event, event);
    if (fault) std::rethrow_exception(fault);
}

void Roster::replace(Commit everything) {
    std::map<BubbleId, Bubble> missing = bubbles_;
    for (const Bubble& bubble : everything.bubbles) missing.erase(bubble.id);
    for (auto& [id, bubble] : missing) {
        bubble.deleted = true;
        bubble.run = RunId::none;
        everything.bubbles.push_back(std::move(bubble));
    }
    apply(everything);
}

const Bubble* Roster::find(BubbleId id) const {
    const auto found = bubbles_.find(id);
    return found == bubbles_.end() ? nullptr : &found->second;
}

}  // namespace bubbles

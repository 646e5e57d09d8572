#include "cli/monitor/previews.hpp"

#include <algorithm>

#include "cli/monitor/model/pictures.hpp"
#include "common/error.hpp"

namespace bubbles::monitor {
namespace {

constexpr int interval_ms = 100;
// Coming back to one of these shows its screen at once.
constexpr size_t most_kept = 64;
constexpr int history_lines = 10000;
constexpr int history_patience_ms = 5000;

}  // namespace

void Previews::begin_frame() {
    for (auto& [place, preview] : previews_) preview.wanted = false;
}

void Previews::paint(Canvas& canvas, Rect area, const std::string& fleet, const Bubble& bubble) {
    Preview& preview = previews_[{fleet, bubble.address}];
    preview.wanted = true;
    preview.awake = bubble.awake();
    preview.version = fmt::format("{} {}", bubble.state, bubble.host_pid);
    const Rect whole = area;
    for (const Line* line : squeezed(preview.lines, area.height))
        canvas.put(area.cut_top(1), *line, Canvas::Overflow::crop);
    if (!preview.awake) canvas.restyle(whole, [](Style& style) { style = {Ink::faint}; });
}

void Previews::end_frame() {
    for (auto& [place, preview] : previews_) {
        if (preview.wanted) continue;
        preview.watch.reset();
        preview.opened_as.clear();
    }
    const bool crowded = previews_.size() > most_kept;
    std::erase_if(previews_,
                  [&](const auto& kept) { return !kept.second.wanted && (crowded || kept.second.lines.empty()); });
}

bool Previews::has_unopened() const {
    return std::ranges::any_of(previews_, [](const auto& kept) { return kept.second.unopened(); });
}

void Previews::open_next() {
    for (auto& [place, preview] : previews_) {
        if (!preview.unopened()) continue;
        preview.opened_as = preview.version;
        try {
            if (preview.awake) {
                preview.watch = std::make_unique<attach::Watch>(supervisor_.watch(place), interval_ms);
            } else {
                preview.lines = lines_of(supervisor_.capture(place, 0));
            }
        } catch (const Error&) {
            // It has no screen yet, or none any more. Its next change of state brings another try.
            preview.lines.clear();
        }
        return;
    }
}

void Previews::add_descriptors(std::vector<pollfd>& descriptors) const {
    for (const auto& [place, preview] : previews_) {
        if (preview.watch) descriptors.push_back({preview.watch->descriptor(), POLLIN});
    }
}

bool Previews::read() {
    bool changed = false;
    for (auto& [place, preview] : previews_) {
        if (!preview.watch) continue;
        try {
            if (const auto picture = preview.watch->next_picture()) {
                preview.lines = lines_of(*picture);
                changed = true;
            }
            if (preview.watch->ended()) preview.watch.reset();
        } catch (const Error&) {
            preview.watch.reset();  // one broken host must not end the monitor
        }
    }
    return changed;
}

void Previews::retry() {
    for (auto& [place, preview] : previews_) preview.opened_as.clear();
}

// A host has the colours; the supervisor has the text, even once the host is gone.
Document history_of(Supervisor& supervisor, const Place& place, bool awake) {
    if (awake) {
        attach::Watch watch(supervisor.watch(place), interval_ms, history_lines);
        for (pollfd ready{watch.descriptor(), POLLIN}; !watch.ended() && poll(&ready, 1, history_patience_ms) > 0;) {
            if (const auto picture = watch.next_picture()) return lines_of(*picture);
        }
    }
    return lines_of(supervisor.capture(place, history_lines));
}

}  // namespace bubbles::monitor

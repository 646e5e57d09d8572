#include "cli/monitor/views/pick_view.hpp"

#include <algorithm>
#include <set>

#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/views/bubble_dialogs.hpp"
#include "cli/monitor/views/tree_pane.hpp"
#include "common/error.hpp"

namespace bubbles::monitor {
namespace {

class PickView : public TreePane {
public:
    // If `finish` throws, the ticks stay.
    PickView(Desk& desk, std::string title, const Texts& ticked, std::function<void(const Texts&)> finish)
        : TreePane(desk), title_(std::move(title)), ticked_(ticked.begin(), ticked.end()), finish_(std::move(finish)) {}

private:
    Contexts own_contexts() const override { return {Context::picking, Context::moving}; }

    void act_own(Action action, std::string_view /*key*/) override {
        const Bubble* bubble = selected_bubble();
        if (action == Action::back) return close();
        if (action == Action::submit ||
            (action == Action::accept && bubble != nullptr && ticked_.contains(bubble->address))) {
            std::erase_if(ticked_, [&](const std::string& address) { return desk().fleet.find(address) == nullptr; });
            finish_({ticked_.begin(), ticked_.end()});
            return close();
        }
        activate();
    }

    void activate() override {
        const Bubble* bubble = selected_bubble();
        if (bubble == nullptr) return toggle_fold();
        if (ticked_.erase(bubble->address) == 0) ticked_.insert(bubble->address);
    }

    Piece tick_of(const Row& row) const override {
        return {ticked_.contains(row.address) ? "✓ " : "  ", bold(Ink::good)};
    }

    void paint_own_bar(Canvas& canvas, Rect bar) override {
        Texts names;
        for (const std::string& address : ticked_) names.push_back(desk().fleet.name_of(address));
        canvas.put(bar, {{title_ + ": ", bold(Ink::accent)},
                         names.empty() ? Piece("pick bubbles", Ink::faint) : Piece(join(names, ", "))});
    }

    std::string title_;
    std::set<std::string, TreeOrder> ticked_;
    std::function<void(const Texts&)> finish_;
};

Texts without(const Texts& all, const Texts& unwanted) {
    Texts rest;
    std::ranges::set_difference(all, unwanted, std::back_inserter(rest), TreeOrder());
    return rest;
}

}  // namespace

void pick_to_introduce(Desk& desk) {
    desk.open<PickView>("Introduce", Texts(), [&desk](const Texts& addresses) {
        if (addresses.size() < 2) fail(Code::invalid, "Pick at least two bubbles to introduce.");
        desk.supervisor.introduce(desk.path(), addresses);
        desk.say("Introduced " + counted(addresses.size(), "bubble") + " to each other.");
    });
}

void pick_for_new_group(Desk& desk) {
    desk.open<PickView>("New group", Texts(), [&desk](const Texts& members) {
        if (members.empty()) fail(Code::invalid, "Pick at least one bubble for the group.");
        ask_for_new_group(desk, members);
    });
}

void pick_members(Desk& desk, const Group& group) {
    desk.open<PickView>("Members of " + group.name, group.members, [&desk, group](const Texts& members) {
        desk.supervisor.edit_group(
            desk.path(), group.name,
            {{"add", without(members, group.members)}, {"remove", without(group.members, members)}});
        desk.say(group.name + " has " + counted(members.size(), "member") + '.');
    });
}

}  // namespace bubbles::monitor

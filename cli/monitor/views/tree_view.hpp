// The main view. Its bottom line shows one need, which can be answered there if the line shows all of it.
#pragma once

#include <optional>

#include "cli/monitor/views/tree_pane.hpp"

namespace bubbles::monitor {

class TreeView : public TreePane {
public:
    using TreePane::TreePane;
    bool advertises(Action action) const override;

private:
    Contexts own_contexts() const override;
    bool offers_own(Action action) const override;
    void act_own(Action action, std::string_view key) override;
    void paint_own_bar(Canvas& canvas, Rect bar) override;
    void activate() override;

    void act_on_need(Action action, const Need& need);
    void act_on_bubble(Action action, const Bubble& bubble);
    void act_on_group(Action action, const Group& group);
    void use_slot(size_t slot);
    void assign_slot(Action action, std::string_view key);
    void toggle_permissions();

    std::optional<Need> need_;  // as last painted, since that is what a key was meant for
    bool need_shown_whole_ = false;
    std::string slot_for_;  // after m
};

}  // namespace bubbles::monitor

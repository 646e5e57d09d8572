// The tree beside the selected bubble's screen, with its folds and filter: what the main view and picking share.
#pragma once

#include "cli/monitor/desk.hpp"
#include "cli/monitor/ui/text_field.hpp"

namespace bubbles::monitor {

class TreePane : public View {
public:
    using View::View;

    Contexts contexts() const final;
    bool offers(Action action) const final { return filtering_ || offers_own(action); }
    void act(Action action, std::string_view key) final;
    void type(std::string_view text) final;
    void paint(Canvas& canvas, Rect area) final;
    void paint_bar(Canvas& canvas, Rect bar) final;
    Texts measured() const final;

protected:
    virtual Contexts own_contexts() const = 0;
    virtual bool offers_own(Action /*action*/) const { return true; }
    virtual void act_own(Action action, std::string_view key) = 0;
    virtual void paint_own_bar(Canvas& canvas, Rect bar) = 0;
    // Goes before a row.
    virtual Piece tick_of(const Row& /*row*/) const { return {""}; }
    // For a click on the row that is selected already.
    virtual void activate() = 0;

    const Bubble* selected_bubble() const;
    // Empty unless the cursor is on a group's header.
    std::string selected_group() const;
    void toggle_fold();

private:
    void act_on_filter(Action action);
    void paint_rows(Canvas& canvas, Rect area);
    void paint_side(Canvas& canvas, Rect area);
    void paint_group(Canvas& canvas, Rect area, const Group& group) const;
    void paint_root(Canvas& canvas, Rect area) const;

    bool filtering_ = false;
    TextField filter_;
};

}  // namespace bubbles::monitor

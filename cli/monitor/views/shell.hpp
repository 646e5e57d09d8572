// What surrounds every view: the header, the footer, and the keys that lead from one view to another.
#pragma once

#include "cli/monitor/desk.hpp"

namespace bubbles::monitor {

void paint_desk(Desk& desk, Canvas& canvas);
// For the terminal's window.
std::string title_of(const Desk& desk);

// Null if the key does nothing in this view just now.
const Binding* binding_for(const View& view, std::string_view key);
// In the view on top.
void perform(Desk& desk, Action action, std::string_view key);

}  // namespace bubbles::monitor

// Fitting a bubble's screen into a smaller pane.
#pragma once

#include <string_view>

#include "cli/attach/watch.hpp"
#include "cli/monitor/ui/style.hpp"

namespace bubbles::monitor {

Document lines_of(const attach::Picture& picture);
// For the last output of a bubble that has ended.
Document lines_of(std::string_view captured);

// Agents draw at the top and at the bottom of their screens, so blank lines go first, and only then the oldest.
std::vector<const Line*> squeezed(const Document& screen, int height);

}  // namespace bubbles::monitor

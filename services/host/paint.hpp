// A snapshot as output for a real terminal, or as a picture for a watcher.
#pragma once

#include "host/shadow.hpp"

namespace bubbles::host {

// Undoes whatever drawing leaves behind (style, character sets, scroll region), without moving the cursor.
extern const std::string_view drawing_defaults;

// Replaces every row. Where `viewport` is the snapshot's size, the program's own output can follow; a smaller one
// shows the rows around the cursor. The banner covers one row, and never the cursor's.
std::string paint(const Snapshot& snapshot, Size viewport, std::string_view banner);

// Puts the cursor on a fresh line below all that paint() drew.
std::string step_below(const Snapshot& snapshot);

// As viewer_protocol.hpp has it.
std::string encode_lines(const std::vector<Line>& lines);

}  // namespace bubbles::host

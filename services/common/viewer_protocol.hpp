// What a host and its viewers say to each other, in the frames of host_protocol.hpp and under the same rules.
//
// A viewer's connection is made by the supervisor and handed on. A diver lends its terminal, which the host then reads
// and writes itself; a watcher asks for one picture at a time.
#pragma once

#include "common/host_protocol.hpp"

namespace bubbles::viewer {

// Viewer to host.
// First frame, sent with a non-blocking descriptor of the terminal: the leader, the viewer's pid, and the `termios`
// to put back if the viewer is killed.
constexpr Kind dive{60};
constexpr Kind watch{61};     // first frame: least milliseconds between pictures, lines of history
constexpr Kind resized{62};   // the terminal has a new size
constexpr Kind carry_on{63};  // after `key`: "1" to give that key to the agent
constexpr Kind banner{64};    // text, "1" for a bell
constexpr Kind resume{65};    // after `suspended`: the terminal is raw again
constexpr Kind leave{66};     // answered with `released`
constexpr Kind taken{67};     // the last picture has been taken

// Host to viewer.
constexpr Kind key{80};        // the character that followed the leader; no more keys are read until `carry_on`
constexpr Kind undo{81};       // what to write to the terminal if the host goes without a `released`
constexpr Kind released{82};   // what to write to the terminal, which the host no longer holds
constexpr Kind suspended{83};  // the viewer was seen to be stopped, and its terminal is left alone until `resume`
// Columns, the cursor's line, and the lines. Each line ends in a line feed, and each of its spans is four fields that
// each end in a tab: foreground, background, the sum of its looks, and text.
constexpr Kind picture{84};

enum Look : uint8_t {
    bold = 1,
    dim = 2,
    italic = 4,
    underline = 8,
    inverse = 16,
    blink = 32,
    hidden = 64,
    struck = 128,
};

// A colour is -1 for the terminal's default, 0 to 255 for its palette, or this plus 0xRRGGBB.
constexpr int32_t rgb_colour = 1 << 24;

constexpr int most_history_lines = 10000;

}  // namespace bubbles::viewer

// How text looks, and lines of such text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/scanner.hpp"

namespace bubbles::host {

// Colours and looks are as in viewer_protocol.hpp.
struct Style {
    int32_t foreground = -1;
    int32_t background = -1;
    uint8_t looks = 0;
    uint8_t underline_shape = 0;  // 2 to 5: double, curly, dotted, dashed

    bool operator==(const Style&) const = default;

    void apply(const Csi& sgr);
    // Sets this style, whatever the one before was.
    std::string sequence() const;
};

struct Run {
    std::string text;
    Style style;
    int cells = 0;
    bool uncertain_width = false;  // it ends in an emoji or a cluster, which terminals measure differently

    bool operator==(const Run&) const = default;
};

// Without the blanks at its end.
using Line = std::vector<Run>;

struct Size {
    int columns = 80;
    int rows = 24;

    bool operator==(const Size&) const = default;

    // The default in place of a zero, and no more than is worth keeping a shadow of.
    static Size sensible(int64_t columns, int64_t rows);
};

// Each line ends in a line feed. Blank lines at the end are left out.
std::string plain_text(const std::vector<Line>& lines);

}  // namespace bubbles::host

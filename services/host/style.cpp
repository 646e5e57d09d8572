#include "host/style.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/viewer_protocol.hpp"

namespace bubbles::host {
namespace {

using viewer::rgb_colour;

struct LookCodes {
    viewer::Look look;
    int on;
    int off;
};
constexpr std::array<LookCodes, 8> look_codes{{{viewer::bold, 1, 22},
                                               {viewer::dim, 2, 22},
                                               {viewer::italic, 3, 23},
                                               {viewer::underline, 4, 24},
                                               {viewer::blink, 5, 25},
                                               {viewer::inverse, 7, 27},
                                               {viewer::hidden, 8, 28},
                                               {viewer::struck, 9, 29}}};

// Reads 38;5;N or 38;2;R;G;B, with semicolons or colons, and leaves `index` on its last number.
int32_t take_colour(const Csi& sgr, size_t& index) {
    const int model = sgr.at(++index);
    if (model == 5) return sgr.at(++index) & 0xff;
    if (model != 2) return -1;
    if (sgr.follows_colon(index) && sgr.follows_colon(index + 4)) ++index;  // a colour space comes first
    int32_t colour = 0;
    for (int part = 0; part < 3; ++part) colour = colour << 8 | (sgr.at(++index) & 0xff);
    return rgb_colour | colour;
}

std::string colour_codes(int32_t colour, int base) {
    if (colour < 0) return "";
    if (colour < 8) return fmt::format(";{}", base + colour);
    if (colour < 16) return fmt::format(";{}", base + 60 + colour - 8);
    if (colour < rgb_colour) return fmt::format(";{};5;{}", base + 8, colour);
    return fmt::format(";{};2;{};{};{}", base + 8, colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff);
}

}  // namespace

void Style::apply(const Csi& sgr) {
    for (size_t index = 0; index < std::max<size_t>(sgr.size(), 1); ++index) {
        const int code = sgr.at(index);
        if (code == 0) {
            *this = {};
        } else if (code == 38 || code == 48 || code == 58) {
            const int32_t colour = take_colour(sgr, index);
            if (code != 58) (code == 38 ? foreground : background) = colour;
        } else if (code >= 30 && code <= 49) {
            (code < 40 ? foreground : background) = code % 10 == 9 ? -1 : code % 10;
        } else if (code >= 90 && code <= 107 && code % 10 < 8) {
            (code < 100 ? foreground : background) = 8 + code % 10;
        } else if (code == 4 || code == 21 || code == 24) {
            int shape = code == 21 ? 2 : static_cast<int>(code == 4);
            if (sgr.follows_colon(index + 1)) shape = sgr.at(index + 1);
            looks = shape == 0 ? looks & ~viewer::underline : looks | viewer::underline;
            underline_shape = shape >= 2 && shape <= 5 ? shape : 0;
        } else {
            for (const auto& [look, on, off] : look_codes) {
                if (code == on) looks |= look;
                if (code == off) looks &= ~look;
            }
        }
        while (sgr.follows_colon(index + 1)) ++index;
    }
}

std::string Style::sequence() const {
    std::string codes = "\x1b[0";
    for (const LookCodes& known : look_codes) {
        if ((looks & known.look) != 0) codes += fmt::format(";{}", known.on);
    }
    codes += colour_codes(foreground, 30) + colour_codes(background, 40) + 'm';
    // On its own, so that a terminal that cannot read it still has the rest.
    if (underline_shape != 0) codes += fmt::format("\x1b[4:{}m", underline_shape);
    return codes;
}

Size Size::sensible(int64_t columns, int64_t rows) {
    if (columns <= 0 || rows <= 0) return {};
    return {static_cast<int>(std::clamp<int64_t>(columns, 2, 1000)), static_cast<int>(std::min<int64_t>(rows, 500))};
}

std::string plain_text(const std::vector<Line>& lines) {
    std::string text;
    for (const Line& line : lines) {
        for (const Run& run : line) text += run.text;
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    text.erase(text.find_last_not_of('\n') + 1);
    return text.empty() ? text : text + '\n';
}

}  // namespace bubbles::host

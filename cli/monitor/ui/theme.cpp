#include "cli/monitor/ui/theme.hpp"

#include <algorithm>

#include "common/monitor_settings.hpp"

namespace bubbles::monitor {
namespace {

// Inks: plain, faint, border, accent, good, warning, bad, tag. The default's are mid-tones, which read on black and on
// white alike, so nothing has to guess the terminal's background.
constexpr auto all_themes = std::to_array<Theme>({
    {"default", "your own background, light or dark", true, -1, 25, 231, {-1, 244, 244, 32, 34, 172, 167, 134}},
    {"dark", "soft colours on charcoal", true, 234, 238, -1, {253, 246, 240, 75, 114, 221, 210, 183}},
    {"light", "strong colours on paper", true, 231, 189, -1, {235, 242, 249, 26, 28, 130, 160, 91}},
    {"ocean", "cool colours on deep blue", true, 17, 24, -1, {195, 110, 61, 87, 121, 222, 211, 147}},
    {"ember", "warm colours on black", true, 232, 237, -1, {223, 138, 95, 209, 143, 220, 203, 175}},
    {"mono", "no colour", false},
});
static_assert(std::ranges::equal(all_themes, theme_names, {}, &Theme::name));

constexpr int palette_size = 256;
constexpr std::array cube_levels{0, 95, 135, 175, 215, 255};
using Rgb = std::array<int, 3>;

Rgb rgb_of(Colour colour) {
    if (colour >= attach::rgb_colour) return {colour / 0x10000 % 0x100, colour / 0x100 % 0x100, colour % 0x100};
    if (colour >= 232) {
        const int grey = 8 + 10 * (colour - 232);
        return {grey, grey, grey};
    }
    const int index = colour - 16;
    return {cube_levels.at(index / 36), cube_levels.at(index / 6 % 6), cube_levels.at(index % 6)};
}

Colour nearest_in_palette(const Rgb& rgb) {
    const auto level = [](int value) { return value < 115 ? static_cast<int>(value >= 48) : (value - 35) / 40; };
    const Colour cube = 16 + 36 * level(rgb[0]) + 6 * level(rgb[1]) + level(rgb[2]);
    const Colour grey = 232 + std::clamp(((rgb[0] + rgb[1] + rgb[2]) / 3 - 3) / 10, 0, 23);
    const auto distance = [&](Colour colour) {
        const Rgb other = rgb_of(colour);
        return std::abs(other[0] - rgb[0]) + std::abs(other[1] - rgb[1]) + std::abs(other[2] - rgb[2]);
    };
    return distance(grey) < distance(cube) ? grey : cube;
}

// By hue. A grey is left to the terminal, as black or white might be its background.
Colour nearest_of_eight(const Rgb& rgb) {
    const auto [least, most] = std::ranges::minmax(rgb);
    if (most - least < 48) return -1;
    const auto strong = [middle = (least + most) / 2](int value) { return static_cast<int>(value > middle); };
    return strong(rgb[0]) + 2 * strong(rgb[1]) + 4 * strong(rgb[2]);
}

Colour fitted(Colour colour, int colours) {
    if (colour < 16) return colours >= 16 && colours <= palette_size ? colour : colour % 8;
    const Rgb rgb = rgb_of(colour);
    // A direct-colour terminal reads the numbers below 8 as its palette.
    if (colours > palette_size) return std::max(8, rgb[0] * 0x10000 + rgb[1] * 0x100 + rgb[2]);
    if (colours < palette_size) return nearest_of_eight(rgb);
    return colour < palette_size ? colour : nearest_in_palette(rgb);
}

}  // namespace

std::span<const Theme> themes() {
    return all_themes;
}

const Theme* find_theme(std::string_view name) {
    const auto* found = std::ranges::find(all_themes, name, &Theme::name);
    return found == all_themes.end() ? nullptr : found;
}

Look look_of(const Style& style, const Theme& theme, int colours) {
    Look look{.bold = style.bold,
              .dim = style.dim,
              .italic = style.italic,
              .underline = style.underline,
              .inverse = style.inverse};
    const bool coloured = theme.coloured && colours >= 8;
    if (!coloured || colours < palette_size) {
        look.dim = !style.selected && (style.dim || style.ink == Ink::faint || style.ink == Ink::border);
        look.inverse = look.inverse != style.selected;
        if (!coloured || style.selected) return look;
    }
    Colour foreground = style.foreground >= 0 ? style.foreground : theme.inks.at(static_cast<size_t>(style.ink));
    Colour background = style.background >= 0 ? style.background : theme.background;
    if (style.selected) background = theme.selection;
    if (style.selected && theme.on_selection >= 0) foreground = theme.on_selection;
    look.foreground = fitted(foreground, colours);
    look.background = fitted(background, colours);
    return look;
}

}  // namespace bubbles::monitor

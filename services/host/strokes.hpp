// Writes to the screen that have not been made yet. A program that redraws in place paints over most of them.
#pragma once

#include <libtsm.h>

#include <string_view>
#include <vector>

#include "host/style.hpp"

namespace bubbles::host {

// Sets some cells of one row, whatever they held.
struct Stroke {
    enum class Kind : uint8_t { letters, symbol, erase_to_end } kind;
    int column;
    int row;
    int cells;
    uint32_t symbol = 0;
    const char* letters = nullptr;
    tsm_screen_attr attributes;
};

// Removes each stroke whose cells are all set again by later ones.
void drop_covered(std::vector<Stroke>& strokes, Size size);

}  // namespace bubbles::host

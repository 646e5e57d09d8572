// The lines that an edit keeps, removes and adds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bubbles {

struct DiffLine {
    char sign;  // ' ', '-' or '+'
    std::string text;

    bool operator==(const DiffLine&) const = default;
};

// Every line of both texts is in it, even the empty one that follows a final line break in only one of them.
std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after);

}  // namespace bubbles

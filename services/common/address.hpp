// Addresses such as 0.1.2: a bubble's place in its fleet's tree.
#pragma once

#include <string_view>

namespace bubbles {

constexpr std::string_view root_address = "0";

bool is_address(std::string_view text);
// Root is at depth 0.
size_t depth_of(std::string_view address);
// Empty for root.
std::string_view parent_of(std::string_view address);
// Nobody is below itself.
bool is_below(std::string_view address, std::string_view ancestor);
// Depth first, with 0.10 after 0.9.
bool in_tree_order(std::string_view first, std::string_view second);

}  // namespace bubbles

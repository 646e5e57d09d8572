// The questions that programs ask their terminal, and what the host says in the place of one.
//
// A program settles on its features at its start, when nobody may be watching. So the host claims those that a lesser
// terminal ignores without harm (kitty keys, synchronised output), and none that would leave marks on it (images).
#pragma once

#include "host/modes.hpp"
#include "host/screen.hpp"

namespace bubbles::host {

bool is_query(const Token& token);

// Empty where only a real terminal could know, as for colours and pixels.
std::string answer_query(const Token& query, const Modes& modes, Screen& screen);

}  // namespace bubbles::host

// What an agent is told about itself. Every word costs tokens in every turn.
#pragma once

#include "supervisor/fleet/bubble.hpp"

namespace bubbles {

std::string identity_of(const Bubble& bubble);
// Its identity, and how to behave.
std::string briefing_for(const Bubble& bubble);

}  // namespace bubbles

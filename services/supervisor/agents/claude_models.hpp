// From the model names that users give to what `claude --model` takes.
#pragma once

#include <optional>
#include <string>

#include "common/environment.hpp"

namespace bubbles {

// Refuses what cannot be the name of any model. Gateways serve names of their own, so an unknown one is let through.
void require_model_name(const std::string& name);

// Nothing for "auto", which leaves the choice to Claude's own settings.
std::optional<std::string> claude_model(std::string name, const Environment& environment);

}  // namespace bubbles

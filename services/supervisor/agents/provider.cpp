#include "supervisor/agents/provider.hpp"

namespace bubbles {

const Provider& provider_named(std::string_view name) {
    if (name == "claude") return claude_provider();
    if (name == "shell") return shell_provider();
    fail(Code::invalid, "{} is not a provider; choose claude, or give a command after --", in_quotes(name));
}

}  // namespace bubbles

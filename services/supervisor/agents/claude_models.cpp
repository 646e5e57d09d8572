#include "supervisor/agents/claude_models.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/limits.hpp"
#include "common/text.hpp"

namespace bubbles {
namespace {

constexpr auto long_context = "[1m]";

// There, only Claude can tell which id stands for a family.
bool resolves_its_own_aliases(const Environment& environment) {
    return !environment.get("CLAUDE_CODE_USE_BEDROCK").empty() || !environment.get("CLAUDE_CODE_USE_VERTEX").empty() ||
           !environment.get("CLAUDE_CODE_USE_FOUNDRY").empty() ||
           !environment.get("ANTHROPIC_DEFAULT_OPUS_MODEL").empty();
}

bool is_short_name(std::string_view name) {
    const size_t dash = name.find('-');
    const std::string_view family = name.substr(0, dash);
    return (family == "sonnet" || family == "opus" || family == "fable" || family == "haiku") &&
           name.find_first_not_of("0123456789-_.", dash) == std::string_view::npos;
}

}  // namespace

void require_model_name(const std::string& name) {
    const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
    if (name.empty() || name.size() > limits::kib || name.front() == '-' || !std::ranges::all_of(name, is_visible)) {
        fail(Code::invalid, "{} is not a model's name; try sonnet, opus, opus-5, fable, auto or a full id",
             in_quotes(name));
    }
}

std::optional<std::string> claude_model(std::string name, const Environment& environment) {
    if (name.empty() || name == "auto") return std::nullopt;
    const bool asks_for_long = name.ends_with("_1m") || name.ends_with("-1m");
    if (asks_for_long) name.resize(name.size() - 3);
    if (name == "opus" && !resolves_its_own_aliases(environment)) name = "opus-4-8";
    if (!is_short_name(name)) return asks_for_long ? name + long_context : name;

    const char* context = name.starts_with("haiku") && !asks_for_long ? "" : long_context;
    if (name.find('-') == std::string::npos) return name + context;
    std::ranges::replace_if(
        name, [](char c) { return c == '_' || c == '.'; }, '-');
    return "claude-" + name + context;
}

}  // namespace bubbles

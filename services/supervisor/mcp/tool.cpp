#include "supervisor/mcp/tool.hpp"

namespace bubbles {

void ToolCall::run(std::function<ToolResult(Transaction&, const Caller&)> operation) const {
    arguments.finish();
    store.run<ToolResult>([operation = std::move(operation),
                           who = caller](Transaction& transaction) { return operation(transaction, who); },
                          done);
}

bool Tool::is_shown_to(const Bubble& bubble) const {
    return audience == Audience::everybody || bubble.may_spawn() ||
           (audience == Audience::parents && bubble.children > 0);
}

Record Tool::definition() const {
    Record properties;
    List required;
    for (const Argument& argument : arguments) {
        Record property{{"type", argument.type}};
        if (std::string_view(argument.type) == "array") property.set("items", Record{{"type", "string"}});
        if (argument.description != nullptr) property.set("description", argument.description);
        properties.set(argument.name, property);
        if (argument.required) required.emplace_back(argument.name);
    }
    return {
        {"name", name},
        {"description", description},
        {"inputSchema", Record{{"type", "object"}, {"properties", properties}, {"required", required}}},
        // Past its default of 50,000 characters Claude would show the model only a file's name. This is its ceiling.
        {"_meta", Record{{"anthropic/maxResultSizeChars", 500000}}}};
}

std::string describe_states(const std::vector<Bubble>& bubbles) {
    std::vector<std::string> lines;
    lines.reserve(bubbles.size());
    for (const Bubble& bubble : bubbles) {
        // Root's state is that of an agent that it may never have had.
        lines.push_back(bubble.is_root() ? "0: the operator"
                                         : fmt::format("{} ({}): {}", bubble.address, printable(bubble.persona),
                                                       name_of(bubble.state)));
    }
    return join(lines, "\n");
}

}  // namespace bubbles

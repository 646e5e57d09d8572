// Any program in a terminal.
#include "common/process.hpp"
#include "supervisor/agents/provider.hpp"

namespace bubbles {
namespace {

class Shell final : public Provider {
public:
    std::string locate(const Bubble& bubble, const Environment& environment) const override {
        const std::string& name = bubble.command.at(0);
        if (auto path = find_program(name, environment.get("PATH"), bubble.dir)) return *path;
        fail(Code::not_found, "the program {} is not {}", in_quotes(name),
             name.find('/') == std::string::npos ? "on the PATH" : "an executable file");
    }

    std::vector<std::string> command_line(const LaunchRequest& request) const override {
        return request.bubble.command;
    }
};

}  // namespace

const Provider& shell_provider() {
    static const Shell shell;
    return shell;
}

}  // namespace bubbles

#include "supervisor/agents/sandboxing.hpp"

#include <unistd.h>

#include "common/hash.hpp"
#include "common/text.hpp"
#include "proxy/destination.hpp"
#include "route/signpost.hpp"
#include "sandbox/view.hpp"
#include "supervisor/agents/provider.hpp"
#include "supervisor/agents/sandbox_needs.hpp"

namespace bubbles {
namespace {

// It changes `environment` to what bubble-sandbox, which runs outside, is to be started with.
SandboxPlan plan_for(const std::string& folder, const SandboxNeeds& needs, Environment& environment,
                     const Config& config, const Installation& installation) {
    SandboxPlan plan{.bwrap = config.sandbox.bwrap,
                     .folder = folder,
                     .readable = needs.readable,
                     .kept = needs.kept,
                     .copies = needs.copies,
                     .settings = agents_project_settings()};
    // Cursor and Agy, which are mere entries, read hooks and MCP servers from these.
    plan.settings.insert(plan.settings.end(), {".cursor", ".agents"});
    for (const std::string& path : config.sandbox.read)
        plan.readable.push_back(path.starts_with("~/") ? environment.get("HOME") + path.substr(1) : path);
    for (const auto* urls : {&needs.model_urls, &config.sandbox.reach}) {
        for (const std::string& url : *urls) {
            if (!url.empty()) plan.reachable.push_back(proxy::destination_of(url).endpoint());
        }
    }
    for (const Environment given = environment; const std::string& entry : given.entries()) {
        // They may name libraries in the very folder that the sandbox writes.
        if (!entry.starts_with("LD_")) continue;
        const std::string name = entry.substr(0, entry.find('='));
        environment.unset(name);
        environment.set(std::string(inside_prefix) + name, given.get(name));
    }
    for (const std::string& entry : needs.variables.entries())
        environment.set(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
    environment.set(sandbox_variable, installation.tag());
    return plan;
}

}  // namespace

void require_sandbox_possible(const Bubble& bubble, const Environment& environment, const Config& config) {
    if (!bubble.sandbox) return;
    if (!config.sandbox.bwrap.starts_with('/') || access(config.sandbox.bwrap.c_str(), X_OK) != 0) {
        fail(Code::not_found,
             "a sandbox needs bubblewrap, which is not at {}; run: sudo apt install bubblewrap, or set sandbox.bwrap",
             printable(config.sandbox.bwrap));
    }
    sandbox::require_confinable(bubble.dir, environment);
    for (const std::string& path : config.sandbox.read) {
        if (!path.starts_with('/') && !path.starts_with("~/"))
            fail(Code::invalid, "sandbox.read has {}; give a path that begins with / or ~/", in_quotes(path));
    }
    for (const std::string& endpoint : config.sandbox.reach) proxy::destination_of(endpoint);
}

std::optional<AgentSandbox> sandbox_for_agent(const Bubble& bubble, Environment environment, const Config& config,
                                              const Installation& installation) {
    if (!bubble.sandbox) return std::nullopt;
    require_sandbox_possible(bubble, environment, config);
    const auto provider = provider_for(bubble, config);
    const SandboxNeeds needs = provider->sandbox_needs(bubble, environment);
    SandboxPlan plan = plan_for(bubble.dir, needs, environment, config, installation);
    plan.agent = provider->locate(bubble, environment);
    plan.store = sandbox_store(bubble, installation);
    environment.set(route::verdict_variable, "it is sandboxed, and the proxy is shared by all");
    return AgentSandbox{std::move(plan), std::move(environment)};
}

Command in_sandbox_of(const Bubble& bubble, Command command, const Config& config, const Installation& installation) {
    if (!bubble.sandbox) return command;
    Environment environment = command.environment.value_or(Environment::for_children());
    require_sandbox_possible(bubble, environment, config);
    const std::string folder = command.directory.empty() ? bubble.dir : command.directory;
    const auto program = find_program(command.argv.at(0), environment.get("PATH"), folder);
    if (!program) fail(Code::not_found, "the program {} is not on the PATH", in_quotes(command.argv[0]));
    command.argv =
        sandbox_command_line(plan_for(folder, {}, environment, config, installation), *program, command.argv);
    command.environment = std::move(environment);
    return command;
}

Environment seen_from_outside(const Bubble& bubble, Environment environment, const Installation& installation) {
    if (!bubble.sandbox) return environment;
    const std::string root = SandboxPlan::kept_root(sandbox_store(bubble, installation));
    for (const std::string_view name : {std::string_view("HOME"), provider_named(bubble.provider).home_variable()}) {
        if (const std::string path = environment.get(name); !path.empty()) environment.set(name, root + path);
    }
    return environment;
}

// Not by its id, which an import changes.
std::string sandbox_store(const Bubble& bubble, const Installation& installation) {
    return fmt::format("{}/sandboxes/{}-{:016x}", installation.state_directory(), bubble.address,
                       stable_hash(bubble.created_at));
}

}  // namespace bubbles

// bubbles: the monitor.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/monitor.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_usage = 2;

struct Arguments {
    std::optional<std::string> fleet;
    std::optional<std::string> model;
    std::optional<std::string> default_model;
    bool local = false;
    bool new_environment = false;
};

bool has_terminal() {
    return isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1;
}

std::string open_fleet(Supervisor& supervisor, const Arguments& arguments) {
    std::string fleet = supervisor.open_fleet(arguments.fleet);
    if (arguments.model || arguments.default_model) {
        require_text("--model", arguments.model.value_or(""), PATH_MAX);
        require_text("--default-model", arguments.default_model.value_or(""), PATH_MAX);
        supervisor.configure(fleet, {{"model", arguments.model}, {"default_model", arguments.default_model}});
    }
    return fleet;
}

void print_tree(Supervisor& supervisor, const Arguments& arguments) {
    const std::string fleet = open_fleet(supervisor, arguments);
    if (arguments.new_environment) supervisor.resume(fleet, true);
    write_all(STDOUT_FILENO, tree_as_text(supervisor.load(fleet)));
}

void run_monitor(Supervisor& supervisor, const Installation& installation, const Arguments& arguments) {
    const Config config = load_config(installation.config_file());
    const std::string fleet = open_fleet(supervisor, arguments);
    std::exception_ptr failure;
    {
        // It checks its settings and the terminal before any agent is started.
        Monitor monitor(supervisor, installation, config.monitor);
        supervisor.resume(fleet, arguments.new_environment);
        try {
            monitor.run(fleet);
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
    }
    if (arguments.local) supervisor.stop({fleet});
    if (failure) std::rethrow_exception(failure);
}

int run(int argc, char** argv) {
    Arguments arguments;
    CLI::App app("Watch and steer a fleet of Claude Code agents. Without a terminal, print its tree.", "bubbles");
    app.footer("In the monitor, ? lists the keys. For scripts there is bubblesctl.");
    app.set_version_flag("--version", "bubbles " + std::string(version()));
    app.add_option("--fleet", arguments.fleet, "The project directory; by default the nearest with a fleet")
        ->type_name("DIR");
    const std::array opening{app.add_flag("--local", arguments.local, "Stop the fleet when the monitor closes"),
                             app.add_option("--model", arguments.model,
                                            "Put every bubble on this model from its next launch; default clears it")
                                 ->type_name("MODEL"),
                             app.add_option("--default-model", arguments.default_model,
                                            "The model of new bubbles; auto leaves it to the agent")
                                 ->type_name("MODEL"),
                             app.add_flag("--new-environment", arguments.new_environment,
                                          "Give this shell's environment to every bubble, from its next launch")};
    CLI::App* stop = app.add_subcommand("stop", "Stop every bubble of the fleet; opening it again resumes them");
    const CLI::App* show_version = app.add_subcommand("version", "Print the version");
    stop->fallthrough();
    app.require_subcommand(0, 1);
    try {
        app.parse(argc, argv);
        for (const CLI::Option* option : opening) {
            if (*stop && !option->empty()) throw CLI::ExcludesError("stop", option->get_name());
        }
        if (arguments.local && !has_terminal()) throw CLI::ValidationError("--local needs a terminal");
        if (*show_version) throw CLI::CallForVersion(app.version(), 0);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_bad_usage;
    }

    const Installation installation(Environment::current());
    Supervisor supervisor(installation);
    if (*stop) {
        supervisor.stop({supervisor.find_fleet(arguments.fleet)});
    } else if (has_terminal()) {
        run_monitor(supervisor, installation, arguments);
    } else {
        print_tree(supervisor, arguments);
    }
    return 0;
}

}  // namespace
}  // namespace bubbles::monitor

int main(int argc, char** argv) {
    try {
        return bubbles::monitor::run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bubbles: %s\n", bubbles::printable(error.what(), bubbles::Lines::many).c_str());
        return bubbles::monitor::exit_failed;
    }
}

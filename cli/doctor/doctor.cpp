#include "cli/doctor/doctor.hpp"

#include <unistd.h>

#include <filesystem>

#include "cli/doctor/checks.hpp"
#include "common/settings_files.hpp"
#include "common/text.hpp"
#include "generated/manager_proxy.hpp"

namespace bubbles::doctor {
namespace {

struct Check {
    const char* name;
    Findings (*run)(const Subject&);
};

constexpr std::array checks{
    Check{"supervisor", check_supervisor}, Check{"agents", check_agents},    Check{"programs", check_programs},
    Check{"database", check_database},     Check{"disk", check_disk},        Check{"privacy", check_privacy},
    Check{"systemd", check_user_manager},  Check{"cgroups", check_cgroups},  Check{"units", check_units},
    Check{"logout", check_linger},         Check{"boot", check_boot},        Check{"ssh", check_ssh_agent},
    Check{"fleets", check_fleets},         Check{"processes", check_strays}, Check{"headroom", check_headroom},
    Check{"sandbox", check_sandbox},       Check{"updates", check_updates}};

Finding read_config(Subject& subject) {
    const std::string& file = subject.installation.config_file();
    try {
        subject.config = load_config(file);
        std::vector<std::string> found{file, set_file_beside(file)};
        std::erase_if(found, [](const std::string& path) { return access(path.c_str(), F_OK) != 0; });
        if (found.empty()) return {"config", Level::ok, "every setting has its default"};
        return {"config", Level::ok, join(found, " and ") + (found.size() == 1 ? " is valid" : " are valid")};
    } catch (const Error& error) {
        return {"config", Level::fault, error.what(), "correct that file, or move it away to have the defaults"};
    }
}

}  // namespace

Finished ask_program(std::vector<std::string> argv) {
    argv.insert(argv.begin(), {"timeout", "--signal=KILL", "30"});
    return run_process({.argv = std::move(argv), .directory = "/"});
}

Properties systemd_properties(const std::string& names, const std::string& unit) {
    std::vector<std::string> argv{"systemctl", "--user", "show", "--property=" + names};
    if (!unit.empty()) argv.push_back(unit);
    const Finished shown = ask_program(argv);
    Properties properties;
    for (const std::string& line : split(shown.status == 0 ? shown.output : "", '\n')) {
        properties[line.substr(0, line.find('='))] = line.substr(line.find('=') + 1);
    }
    return properties;
}

Findings examine(const Installation& installation, const std::string& directory) {
    client::Session session(installation);
    Subject subject{installation, directory, Environment::current(), session};
    std::error_code none;
    subject.runtime_directory = std::filesystem::read_symlink(installation.state_directory() + "/runtime", none);
    if (access(subject.runtime_directory.c_str(), F_OK) != 0) subject.runtime_directory.clear();
    subject.manager = systemd_properties("Version,ControlGroup");

    Findings findings{read_config(subject)};
    try {
        subject.supervisor = session.call<org::bubbles::Supervisor1::Manager_proxy>(
            manager_path, client::Repeat::never, [](auto& manager) { return manager.Status({}); });
    } catch (const Error& silence) {
        findings.push_back(judge_silent_supervisor(installation, silence));
    }
    for (const Check& check : checks) {
        try {
            for (Finding& finding : check.run(subject)) findings.push_back(std::move(finding));
        } catch (const std::exception& cause) {
            const Error error(cause);
            findings.push_back(finding_from_message(
                check.name, error.code() == Code::denied ? Level::note : Level::warning,
                fmt::format("not checked: {}", error.what()), "mend what else was found, and run this again"));
        }
    }
    return findings;
}

}  // namespace bubbles::doctor

// The move from one version to another: before the restart, and after it.
#include <filesystem>

#include "common/files.hpp"
#include "common/text.hpp"
#include "common/version_upkeep.hpp"
#include "supervisor/jobs/errand.hpp"
#include "supervisor/update/trial.hpp"
#include "supervisor/update/updater.hpp"

namespace bubbles {
namespace {

namespace fs = std::filesystem;

// A start is not over at the first answer: the hosts' backlog and the first timers are still to come.
constexpr std::chrono::minutes probation_time(1);

int64_t schema_of_database(Transaction& transaction) {
    return transaction.read("SELECT max(version) FROM migrations").front().integer();
}

std::map<std::string, std::optional<std::string>> units_of(const fs::path& folder) {
    std::map<std::string, std::optional<std::string>> units;
    std::error_code missing;
    for (const auto& unit : fs::directory_iterator(folder / "share/systemd/user", missing)) {
        units[unit.path().filename()] = read_file(unit.path());
    }
    return units;
}

// A version may bring new programs, manuals or units.
Nothing settle_in(const Versions& versions, const std::stop_token& stop) {
    const Environment environment = Environment::current();
    if (versions_in_home(environment).at(Stage::current) != prefix()) return {};
    link_into_home(environment);
    const bool under_systemd = !environment.get("MANAGERPID").empty();
    if (under_systemd && units_of(versions.link(Stage::previous)) != units_of(prefix())) {
        run_errand({{{"systemctl", "--user", "daemon-reload"}}}, stop);
    }
    return {};
}

}  // namespace

void Updater::apply(Done<std::string> done) {
    const std::string folder = waiting();
    if (folder.empty()) fail(Code::conflict, "no update is ready; run: bubblesctl update check");
    restart_as(
        folder, [] {}, std::move(done));
}

void Updater::roll_back(Done<std::string> done) {
    if (!versions_) fail(Code::conflict, "this install keeps no other version; install the older one, then apply it");
    const std::string folder = previous();
    if (folder.empty()) fail(Code::conflict, "no version older than {} is kept, so none can be run", version());
    const auto prepare = [this, folder, versions = *versions_] {
        versions.put(Stage::next, folder);
        if (version_in(folder) == version()) return;
        decline(std::string(version()), fmt::format("version {} was rolled back", version()));
    };
    restart_as(folder, prepare, std::move(done));
}

void Updater::restart_as(const std::string& folder, EventLoop::Callback prepare, Done<std::string> done) {
    const auto restart = [this, prepare = std::move(prepare)](const Build& build, int64_t schema, const auto& finish) {
        if (build.schema < schema) {
            fail(Code::conflict,
                 "the database has moved on to schema {}, and version {} knows only {}, so it would lose what was "
                 "written since; stay with {}, or a later version",
                 schema, build.version, build.schema, version());
        }
        load_config(supervisor_.installation.config_file());
        prepare();
        history_.problem.clear();
        save();
        finish(build.version);
        supervisor_.loop.exit(exit_restart);
    };
    supervisor_.jobs.run<Build>(
        [folder](const std::stop_token& stop) { return build_of(service_in(folder, "bubblesd"), stop); },
        then<Build>(std::move(done), [this, restart](const Build& build, const Done<std::string>& later) {
            supervisor_.store.run<int64_t>(
                schema_of_database,
                then<int64_t>(later, [=](int64_t schema, const auto& finish) { restart(build, schema, finish); }));
        }));
}

Updater::~Updater() {
    if (probation_ && versions_) pass_trial(*versions_);
}

void Updater::act_on_trial(const Versions& versions) {
    const TrialVerdict verdict = judge_trial(versions);
    if (!verdict.failed.empty()) {
        history_.problem = fmt::format("version {} did not start, so {} runs again: {}", verdict.failed, version(),
                                       trimmed(verdict.reason));
        decline(verdict.failed, history_.problem);
    }
    if (!verdict.switched && verdict.failed.empty()) return;
    probation_ = supervisor_.loop.after(probation_time, [versions] { pass_trial(versions); });
    supervisor_.jobs.run<Nothing>([versions](const std::stop_token& stop) { return settle_in(versions, stop); },
                                  [](Outcome<Nothing> outcome) { outcome.value(); });
}

}  // namespace bubbles

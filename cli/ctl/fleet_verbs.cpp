// Fleets as wholes: their list, their events and their settings.
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/ctl/invocation.hpp"
#include "common/config.hpp"
#include "common/json.hpp"
#include "common/settings.hpp"
#include "common/text.hpp"
#include "common/thresholds.hpp"
#include "generated/events_proxy.hpp"
#include "generated/fleet_proxy.hpp"
#include "generated/manager_proxy.hpp"

namespace bubbles::ctl {
namespace {

void fleets(Invocation& in) {
    const auto found = in.session().call<bus::Manager_proxy>(manager_path, Repeat::safe,
                                                             [](auto& manager) { return manager.ListFleets({}); });
    in.report_table(
        found,
        {{"FLEET", "name"}, {"BUBBLES", "bubbles"}, {"AWAKE", "awake"}, {"NEED YOU", "need_you"}, {"DIRECTORY", "dir"}},
        "No fleets yet.");
}

std::string event_line(const Record& event) {
    const std::string line = fmt::format("{}  {:<19}  {:<6}  {}", time_text(event["at"]), event["kind"].text(),
                                         event["address"].text(), plain(event["detail"]));
    return printable(trimmed(line)) + "\n";
}

// Gives each event once, in order: all that follow its cursor, or without one the latest.
class EventReader {
public:
    explicit EventReader(Invocation& in) : in_(in), after_(in["after"]) {}

    void read(Repeat repeat, const std::function<void(const Record&)>& take) {
        for (auto page = next_page(repeat); !page.empty(); page = next_page(repeat)) std::ranges::for_each(page, take);
    }

private:
    std::vector<Record> next_page(Repeat repeat) {
        const Record options = after_.is_null() ? Record() : Record{{"after", after_}};
        auto page = in_.call<bus::Events_proxy>(repeat, [&](auto& log) { return log.ReadEvents(options); });
        if (!page.empty()) after_ = page.back()["cursor"];
        if (after_.is_null()) after_ = "0";
        return page;
    }

    Invocation& in_;
    Value after_;
};

void follow_events(Invocation& in) {
    constexpr int retry_ms = 200;
    const auto print_event = [&](const Record& event) { in.report(event, [&] { return event_line(event); }); };
    const client::FleetPath fleet = in.fleet();
    bool behind = false;
    in.session().listen({.changed = [&](const auto& changed, auto&&...) { behind = behind || changed == fleet; },
                         .presence = [&](bool present) { behind = present; }});
    EventReader reader(in);
    reader.read(Repeat::safe, print_event);
    for (;;) {
        const auto ready = in.session().readiness();
        // Standard output is watched only for its reader's going, as with `| head`.
        std::array<pollfd, 2> sources{{{ready.descriptor, ready.events, 0}, {STDOUT_FILENO, 0, 0}}};
        poll(sources.data(), sources.size(), behind && ready.timeout_ms < 0 ? retry_ms : ready.timeout_ms);
        if (sources[1].revents != 0) return;
        in.session().dispatch();
        try {
            // A follower must not bring back a supervisor that was stopped.
            if (behind) reader.read(Repeat::never, print_event);
            behind = false;
        } catch (const Error& error) {
            if (error.code() != Code::unavailable) throw;
        }
    }
}

void events(Invocation& in) {
    if (in["follow"].flag()) return follow_events(in);
    std::vector<Record> found;
    EventReader(in).read(Repeat::safe, [&](const Record& event) { found.push_back(event); });
    in.report(found, [&] {
        std::string lines;
        for (const Record& event : found) lines += event_line(event);
        return lines;
    });
}

struct FleetSetting {
    std::string key;
    std::string help;
};

std::vector<FleetSetting> fleet_settings() {
    std::vector<FleetSetting> settings{
        {"permissions", "for new bubbles: ask, accept-edits, plan, auto, dont-ask or allow-all"},
        {"default_model", "for new bubbles; auto leaves the choice to the agent"},
        {"model", "overrides every bubble's from its next launch; default clears it"}};
    Thresholds defaults;
    int64_t ceiling = 0;
    for (const Setting& setting : settable_by_fleet(defaults, ceiling)) {
        const std::string usual = setting.key == memory_ceiling_key ? "75% of the machine" : plain(setting.value());
        settings.push_back({std::string(setting.key), fmt::format("{} ({})", setting.help, usual)});
    }
    return settings;
}

bool may_hold_password(std::string_view url) {
    const size_t user = url.find("://");
    const size_t at = url.rfind('@');
    const bool in_user = user != std::string_view::npos && at != std::string_view::npos && url.find(':', user + 1) < at;
    return in_user || url.find("password") != std::string_view::npos;
}

Record file_settings(const Invocation& in) {
    Config config = load_config(in.installation().config_file());
    Record shown{{"file", repaired(in.installation().config_file())}};
    for (const Setting& setting : settings_of(config)) {
        const Value value = setting.value();
        const bool is_set = !value.text().empty() || !value.list().empty();
        if ((setting.is_secret && is_set) || may_hold_password(value.text())) {
            shown.set(setting.key, "(hidden: it may hold a secret)");
        } else {
            shown.set(setting.key, value.is<std::string>() ? null_if_empty(value.text()) : value);
        }
    }
    return shown;
}

void show_config(Invocation& in) {
    const Record settings = file_settings(in);
    in.report(settings, [&] {
        Record shown = settings;
        if (shown["database_url"].is_null()) shown.set("database_url", "(none: the private database)");
        return fields(shown);
    });
}

void require_fleet_setting(const Invocation& in) {
    std::vector<std::string> keys;
    for (const FleetSetting& setting : fleet_settings()) keys.push_back(setting.key);
    if (std::ranges::count(keys, in["key"].text()) > 0) return;
    Config config;
    std::vector<std::string> all = keys;
    for (const Setting& setting : settings_of(config)) all.emplace_back(setting.key);
    if (const auto near = near_matches(in["key"].text(), all); !near.empty())
        fail(Code::invalid, "there is no setting {}; did you mean {}?", in_quotes(in["key"].text()),
             join(near, " or "));
    fail(Code::invalid, "there is no setting {}; a fleet has {}. For those of all fleets, see: bubblesctl config",
         in_quotes(in["key"].text()), join(keys, ", "));
}

bool is_for_all_fleets(const std::string& key) {
    Config config;
    return std::ranges::count(settings_of(config), key, &Setting::key) > 0;
}

void get_setting(Invocation& in) {
    if (const std::string& key = in["key"].text(); is_for_all_fleets(key)) {
        const Value value = file_settings(in)[key];
        return in.report(Record{{key, value}}, [&] { return printable(plain(value)) + "\n"; });
    }
    if (!in["key"].is_null()) require_fleet_setting(in);
    const Record fleet = in.call<bus::Fleet_proxy>(Repeat::safe, [](auto& one) { return one.Describe({}); });
    if (const std::string& key = in["key"].text(); !key.empty()) {
        return in.report(Record{{key, fleet[key]}}, [&] { return printable(plain(fleet[key])) + "\n"; });
    }
    Record settings;
    for (const auto& [key, help] : fleet_settings()) settings.set(key, fleet[key]);
    in.report(settings, [&] { return fields(settings); });
}

void set_setting(Invocation& in) {
    if (const std::string& key = in["key"].text(); is_for_all_fleets(key)) {
        in.session().call<bus::Manager_proxy>(manager_path, Repeat::safe, [&](auto& manager) {
            manager.Configure({{key, in["value"]}});
        });
        return in.session().restart_supervisor();
    }
    require_fleet_setting(in);
    in.call<bus::Fleet_proxy>(Repeat::safe, [&](auto& fleet) { fleet.Configure({{in["key"].text(), in["value"]}}); });
}

std::string_view settings_notes() {
    static const std::string notes = [] {
        std::string lines;
        for (const auto& [key, help] : fleet_settings()) lines += fmt::format("  {:17}{}\n", key, help);
        return lines +
               "A threshold may also be set to off, or back to default.\n"
               "KEY may also be one that `bubblesctl config` prints, for all fleets. Setting one of those restarts the "
               "supervisor, which spares the agents.";
    }();
    return notes;
}

}  // namespace

Family fleet_verbs() {
    return {"Fleets and settings",
            {{"fleets", "List all your fleets", fleets},
             {"events",
              "Print what has happened in the fleet",
              events,
              {{"--follow", Type::flag, "keep printing, through restarts; with --json, an object a line"},
               {"--after CURSOR", Type::text, "all since this event (see --json), or since 0; else the latest"}}},
             {"config",
              "Print the settings file's path and the settings in effect",
              show_config,
              {},
              "After editing the file, run: bubblesctl daemon restart\n"
              "For the fleet's own settings, see `config get` and `config set`."},
             {"config get",
              "Print the fleet's settings",
              get_setting,
              {{"KEY", Type::text, "only this one"}},
              settings_notes()},
             {"config set",
              "Change a setting, of the fleet or of all fleets",
              set_setting,
              {{"KEY", Type::text, "one of the above", Count::one}, {"VALUE", Type::text, "its new value", Count::one}},
              settings_notes()}}};
}

}  // namespace bubbles::ctl

#include "common/config.hpp"

#include <unistd.h>

#include <array>
#include <climits>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/json.hpp"
#include "common/limits.hpp"
#include "common/options.hpp"
#include "common/text.hpp"

namespace bubbles {
namespace {

std::string host_name() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), HOST_NAME_MAX);
    return repaired(name.data());
}

Config::Monitor read_monitor(Options settings) {
    Config::Monitor monitor;
    monitor.theme = settings.text("theme").value_or(monitor.theme);
    monitor.leader = settings.text("leader").value_or(monitor.leader);
    monitor.mouse = settings.flag("mouse").value_or(monitor.mouse);
    monitor.bell = settings.flag("bell").value_or(monitor.bell);
    monitor.desktop_notifications = settings.flag("desktop_notifications").value_or(monitor.desktop_notifications);
    settings.finish();
    return monitor;
}

Config parse_config(const std::string& text) {
    require_text("the file", text, limits::config_bytes);
    const Value document = parse_json(text, JsonDialect::typed_by_hand);
    if (!document.is<Record>() && !document.is_null()) fail(Code::invalid, "the file must hold one object: {{ ... }}");

    Options settings(document.record(), "setting");
    Config config;
    config.database_url = trimmed(settings.text("database_url").value_or(""));
    config.node = trimmed(settings.text("node").value_or(""));
    if (config.node.empty()) config.node = host_name();
    config.children_per_bubble = static_cast<int>(
        settings.integer("children_per_bubble", 0, limits::bubbles_per_fleet).value_or(config.children_per_bubble));
    config.monitor = read_monitor(Options(settings.record("monitor").value_or(Record()), "monitor setting"));
    settings.finish();
    return config;
}

}  // namespace

Config load_config(const std::string& path) {
    const std::string text = read_file(path, limits::config_bytes).value_or("");
    try {
        return parse_config(text);
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", path, error.what());
    }
}

}  // namespace bubbles

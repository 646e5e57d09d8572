#include "common/settings_files.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/json.hpp"
#include "common/limits.hpp"
#include "common/monitor_settings.hpp"
#include "common/providers.hpp"
#include "common/repo_settings.hpp"
#include "common/settings.hpp"
#include "common/text.hpp"

namespace bubbles {
namespace {

Record document_at(const std::string& path) {
    const std::string text = read_file(path, limits::config_bytes).value_or("");
    require_text("the file", text, limits::config_bytes);
    const Value document = parse_json(text, JsonDialect::typed_by_hand);
    if (!document.is<Record>() && !document.is_null()) fail(Code::invalid, "the file must hold one object: {{ ... }}");
    return document.record();
}

// A wrong one would leave no supervisor to take it back.
bool decides_the_start(std::string_view key) {
    return key == "database_url" || key == "postgresql_path" || key == "node";
}

Value typed(const Setting& setting, const Value& given) {
    const bool is_list = std::holds_alternative<std::vector<std::string>*>(setting.target);
    const bool takes_text = setting.value().is<std::string>() || (is_list && !given.text().starts_with('['));
    if (takes_text || !given.is<std::string>()) return given;
    try {
        return parse_json(given.text());
    } catch (const Error&) {
        return given;  // the reader says what it must be
    }
}

}  // namespace

std::string set_file_beside(const std::string& config_file) {
    return config_file.substr(0, config_file.rfind('/') + 1) + "set.json";
}

void read_settings_file(const std::string& path, Config& config) {
    try {
        read_settings(document_at(path), settings_of(config));
        read_repo_settings(config, "/");
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", path, error.what());
    }
}

void store_settings(const std::string& config_file, const Record& changes) {
    const std::string path = set_file_beside(config_file);
    Config config;
    const std::vector<Setting> settings = settings_of(config);
    const auto named = [&](std::string_view key) { return std::ranges::find(settings, key, &Setting::key); };

    Record stored;
    for (const auto& [key, value] : document_at(path)) {
        if (changes[key].is_null()) stored.set(key, value);
    }
    for (const auto& [key, value] : changes) {
        if (named(key) == settings.end())
            fail(Code::invalid, "unknown setting {}; see: bubblesctl config", in_quotes(key));
        if (decides_the_start(key)) fail(Code::invalid, "{} can be set only in {}", key, config_file);
        if (value.text() != "default") stored.set(key, typed(*named(key), value));
    }
    read_settings(stored, settings);
    read_repo_settings(config, "/");
    // Not on reading the files, where a slip in these should keep only the monitor from starting.
    require_theme_name(config.monitor.theme);
    parse_leader(config.monitor.leader);

    Record wanted;
    for (const Field& change : changes) wanted.set(change.key, named(change.key)->value());
    read_settings_file(config_file, config);
    provider_entries(config);
    for (const auto& [key, value] : wanted) {
        if (to_json(named(key)->value()) == to_json(value)) continue;
        fail(Code::conflict, "{} is set in {}, which comes first; change it there", key, config_file);
    }
    const std::string text = to_json(stored, JsonLayout::indented) + "\n";
    require_text("the settings", text, limits::config_bytes);
    make_private_directory(path.substr(0, path.rfind('/')));
    replace_file(path, text);
}

}  // namespace bubbles

#include "supervisor/update/build.hpp"

#include <sys/utsname.h>

#include <algorithm>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/installation.hpp"
#include "common/text.hpp"
#include "supervisor/jobs/errand.hpp"

namespace bubbles {
namespace {

constexpr size_t longest_version = 64;

// From KEY=VALUE or KEY="VALUE"; empty if there is none.
std::string value_in(const std::vector<std::string>& entries, const std::string& key) {
    const auto entry = std::ranges::find_if(entries, [&](const auto& each) { return each.starts_with(key + "="); });
    std::string value = entry == entries.end() ? "" : entry->substr(key.size() + 1);
    std::erase_if(value, [](char letter) { return letter == '"' || letter == '\''; });
    return value;
}

std::string distribution() {
    const auto lines = split(read_file("/etc/os-release").value_or("ID=linux"), '\n');
    const std::string release = value_in(lines, "VERSION_ID");
    return value_in(lines, "ID") + (release.empty() ? "" : "-" + release);
}

// Empty unless it is a version.
std::vector<int64_t> numbers_of(std::string_view version) {
    if (version.size() > longest_version || version.ends_with('.') ||
        version.find_first_not_of("0123456789.") != std::string_view::npos) {
        return {};
    }
    std::vector<int64_t> numbers;
    for (const std::string& part : split(version, '.')) {
        const auto number = parse_integer(part);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

}  // namespace

Build this_build() {
    utsname machine{};
    uname(&machine);
    return {std::string(version()), distribution(), machine.machine, BUBBLES_SCHEMA};
}

std::string line_of(const Build& build) {
    return fmt::format("bubbles version={} distribution={} architecture={} schema={}", build.version,
                       build.distribution, build.architecture, build.schema);
}

Build parse_build(std::string_view line) {
    const auto words = split(trimmed(line), ' ');
    Build build{value_in(words, "version"), value_in(words, "distribution"), value_in(words, "architecture"),
                parse_integer(value_in(words, "schema")).value_or(0)};
    if (!line.starts_with("bubbles ") || !is_version(build.version) || build.schema <= 0) {
        fail(Code::invalid, "{} does not describe a build of Bubbles", in_quotes(line));
    }
    return build;
}

Build build_of(const std::string& program, const std::stop_token& stop) {
    const ErrandResult result = run_errand({Command{{program, "--describe"}}}, stop);
    if (result.status != 0) {
        fail(Code::failed, "{} ended with status {}: {}", program, result.status, trimmed(result.errors));
    }
    return parse_build(result.output);
}

bool is_version(std::string_view text) {
    return !numbers_of(text).empty();
}

bool is_newer(std::string_view version, std::string_view than) {
    return numbers_of(version) > numbers_of(than);
}

}  // namespace bubbles

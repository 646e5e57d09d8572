#include "cli/monitor/model/suggestions.hpp"

#include <algorithm>
#include <filesystem>

#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/ui/characters.hpp"

namespace bubbles::monitor {

std::vector<Suggestion> suggest_folders(const std::string& typed, const std::string& base, const std::string& home) {
    namespace fs = std::filesystem;
    const std::string folder = typed.substr(0, typed.rfind('/') + 1);
    const std::string start = typed.substr(folder.size());
    std::vector<Suggestion> found;
    std::error_code error;
    for (fs::directory_iterator entry(fs::path(base) / with_home_spelled_out(folder, home), error), end;
         !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename();
        const bool hidden = name.starts_with('.') && start.empty();
        std::error_code unreadable;
        if (name.starts_with(start) && !hidden && repaired(name) == name && entry->is_directory(unreadable)) {
            found.push_back({folder + name + '/'});
        }
    }
    std::ranges::sort(found, {}, &Suggestion::text);
    if (std::string_view("..").starts_with(start) && !error) found.push_back({folder + "../", "the folder above"});
    return found;
}

std::vector<Suggestion> suggest_models(const std::string& typed) {
    std::vector<Suggestion> all{
        {"sonnet"}, {"opus"}, {"fable"}, {"haiku"}, {"auto", "whatever the agent is set up to use"}};
    if (std::ranges::count(all, typed, &Suggestion::text) > 0) return all;
    std::vector<Suggestion> found;
    std::ranges::copy_if(all, std::back_inserter(found),
                         [&](const Suggestion& one) { return one.text.starts_with(typed); });
    return found;
}

std::vector<Suggestion> suggest_recipients(const std::string& typed, const Fleet& fleet) {
    constexpr size_t enough = 100;
    std::vector<Suggestion> found;
    const auto consider = [&](const std::string& text, const std::string& about) {
        if (found.size() < enough && contains_ignoring_case(text + ' ' + about, typed)) found.push_back({text, about});
    };
    for (const Group& group : fleet.groups) consider('@' + group.name, counted(group.members.size(), "member"));
    for (const auto& [address, bubble] : fleet.bubbles) consider(address, bubble.persona);
    return found;
}

std::string with_home_spelled_out(const std::string& path, const std::string& home) {
    return path == "~" || path.starts_with("~/") ? home + path.substr(1) : path;
}

std::string with_home_as_tilde(const std::string& path, const std::string& home) {
    return !home.empty() && (path + '/').starts_with(home + '/') ? '~' + path.substr(home.size()) : path;
}

}  // namespace bubbles::monitor

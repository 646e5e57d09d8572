#include "cli/monitor/memory.hpp"

#include <unistd.h>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/json.hpp"

namespace bubbles::monitor {

// A key may hold a path, so only its first word is spelled out.
std::string Memory::file_for(const std::string& key) const {
    return fmt::format("{}/{}-{:016x}.json", directory_, key.substr(0, key.find(' ')), std::hash<std::string>()(key));
}

Value Memory::recall(const std::string& key) const {
    if (const auto unsaved = unsaved_.find(key); unsaved != unsaved_.end()) return unsaved->second;
    try {
        return parse_json(read_file(file_for(key)).value_or("null"));
    } catch (const Error&) {
        return {};
    }
}

void Memory::save() {
    if (has_unsaved()) make_private_directory(directory_);
    for (const auto& [key, value] : unsaved_) {
        if (value.is_null()) {
            unlink(file_for(key).c_str());
        } else {
            replace_file(file_for(key), to_json(value));
        }
    }
    unsaved_.clear();
}

}  // namespace bubbles::monitor

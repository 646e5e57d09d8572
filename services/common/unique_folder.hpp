// Folders whose names nobody else has.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "common/error.hpp"

namespace bubbles {

// Private, and named `stem` and six random characters.
inline std::string make_unique_folder(const std::string& stem) {
    std::string path = stem + "XXXXXX";
    if (mkdtemp(path.data()) == nullptr) fail_errno("create a folder in " + stem.substr(0, stem.rfind('/')));
    return path;
}

// One that goes with this object, and all in it.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const std::string& stem = "/tmp/bubbles-") : path_(make_unique_folder(stem)) {}
    TemporaryFolder(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace bubbles

// What the monitor keeps between runs: the theme, folds and drafts.
//
// Each thing is a file of its own in the state directory, so that several monitors do not undo each other's.
#pragma once

#include <map>
#include <string>

#include "common/value.hpp"

namespace bubbles::monitor {

class Memory {
public:
    explicit Memory(std::string directory) : directory_(std::move(directory)) {}

    // Null if nothing is kept, or its file is damaged.
    Value recall(const std::string& key) const;
    // Null forgets. It reaches the disk at the next save().
    void keep(const std::string& key, Value value) { unsaved_[key] = std::move(value); }

    bool has_unsaved() const { return !unsaved_.empty(); }
    void save();

private:
    std::string file_for(const std::string& key) const;

    std::string directory_;
    std::map<std::string, Value> unsaved_;
};

}  // namespace bubbles::monitor

// The user's own editor, on a private file.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "common/fd.hpp"

namespace bubbles::monitor {

class Editor {
public:
    // It takes the terminal.
    Editor(const std::string& directory, std::string_view text);
    // Ends an editor that still runs, and leaves its file.
    ~Editor();
    Editor(const Editor&) = delete;
    Editor& operator=(const Editor&) = delete;

    // Readable once it has ended; then call finish(), which throws if it failed.
    int descriptor() const { return process_.get(); }
    std::string finish();
    // Ends it early, and gives what it had saved.
    std::string interrupt();

private:
    void end();
    std::string take_text() const;

    std::string given_;
    std::string file_;
    std::string program_;
    pid_t pid_ = 0;
    Fd process_;
};

}  // namespace bubbles::monitor

// Signals as events of the loop, so that each way of ending unwinds and restores the terminal.
#pragma once

#include <optional>

#include "common/fd.hpp"

namespace bubbles::monitor {

// They stay blocked after it is gone: a second hang-up must not cut short what --local does on closing.
class Signals {
public:
    Signals();
    int descriptor() const { return descriptor_.get(); }
    std::optional<int> next();

private:
    Fd descriptor_;
};

// Stops this job as Ctrl+Z does, and returns once it is continued.
void stop_until_continued();

}  // namespace bubbles::monitor

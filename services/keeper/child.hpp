// A process that cannot outlive the keeper, however the keeper ends.
#pragma once

#include "common/process.hpp"

namespace bubbles::keeper {

class Child {
public:
    // `argv` starts with a path. It shares the keeper's standard error, and its standard output unless given one.
    Child(const std::vector<std::string>& argv, const Environment& environment, int output = 1);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    // Readable once it has ended.
    int descriptor() const { return process_.get(); }
    bool has_ended() const;
    // Asks with `signal`, kills it if `grace` passes, and gives its exit status.
    int end(int signal, std::chrono::milliseconds grace);

private:
    pid_t pid_;
    Fd process_;
    std::optional<int> status_;
};

}  // namespace bubbles::keeper

// Programs that a test runs.
#pragma once

#include <sys/types.h>

#include <iosfwd>
#include <string>
#include <vector>

#include "common/environment.hpp"
#include "common/fd.hpp"
#include "common/value.hpp"

namespace bubbles::test {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

// One line for sh that gives exactly these words.
std::string shell_quoted(const Words& words);

struct Outcome {
    std::string command;
    int status = 0;  // 128 plus the signal, if one ended it
    std::string out;
    std::string err;

    // Each throws, which ends the test, unless the status is 0.
    const Outcome& succeeded() const;
    std::string line() const;  // the output, trimmed
    Value json() const;
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// A running program, killed with this object. Its output goes to files, so it never waits for the test.
class Program {
public:
    // Reads `input` to its end if there is one, else what write() gives it.
    Program(const Words& argv, const Environment& environment, const std::string& directory,
            const std::optional<std::string>& input = {});
    Program(Program&&) = default;
    ~Program();

    pid_t pid() const { return pid_; }
    bool has_ended() const;
    std::string output() const;
    std::string errors() const;
    // All its output, once that holds `text`.
    std::string await_output(const std::string& text) const;

    void write(std::string_view bytes);
    void signal(int number);
    // Closes its input and waits for its end.
    Outcome finish();

private:
    std::string command_;
    Fd in_;
    Fd out_;
    Fd err_;
    pid_t pid_;
    Fd process_;
};

// Whether a process is there, and is not a zombie.
bool is_alive(pid_t pid);
void await_death(pid_t pid);
// Its arguments, with spaces between. Empty if it is gone.
std::string command_line_of(pid_t pid);
std::vector<pid_t> descendants_of(pid_t ancestor);

}  // namespace bubbles::test

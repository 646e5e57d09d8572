#include "support/program.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <ostream>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/json.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "support/patience.hpp"

namespace bubbles::test {
namespace {

Fd anonymous_file() {
    Fd file(checked(memfd_create("test", MFD_CLOEXEC), "make a file"));
    checked(fcntl(file.get(), F_SETFL, O_APPEND), "make a file append");
    return file;
}

std::string contents_of(const Fd& file) {
    return read_file(fmt::format("/proc/self/fd/{}", file.get())).value_or("");
}

std::string described(const Outcome& outcome) {
    constexpr size_t shown = 4000;
    return fmt::format("`{}` ended with {}\nstdout: {}\nstderr: {}", outcome.command, outcome.status,
                       outcome.out.substr(0, shown), outcome.err.substr(0, shown));
}

// A process may end between the open and the read.
std::string about_process(pid_t pid, std::string_view file) {
    try {
        return read_file(fmt::format("/proc/{}/{}", pid, file)).value_or("");
    } catch (const Error&) {
        return "";
    }
}

}  // namespace

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string shell_quoted(const Words& words) {
    std::string line;
    for (const std::string& word : words) {
        line += line.empty() ? "'" : " '";
        for (const char letter : word) line += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
        line += '\'';
    }
    return line;
}

const Outcome& Outcome::succeeded() const {
    if (status != 0) throw Error(Code::failed, described(*this));
    return *this;
}

std::string Outcome::line() const {
    return std::string(trimmed(succeeded().out));
}

Value Outcome::json() const {
    return parse_json(succeeded().out);
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << described(outcome);
}

Program::Program(const Words& argv, const Environment& environment, const std::string& directory,
                 const std::optional<std::string>& input)
    : command_(shortened(printable(join(argv, " ")), 300)), out_(anonymous_file()), err_(anonymous_file()) {
    Fd its_input;
    if (input) {
        its_input = anonymous_file();
        write_all(its_input.get(), *input);
        lseek(its_input.get(), 0, SEEK_SET);
    } else {
        std::array<int, 2> ends{};
        checked(pipe2(ends.data(), O_CLOEXEC), "make a pipe");
        its_input.reset(ends[0]);
        in_.reset(ends[1]);
    }
    Words found = argv;
    found.front() = find_program(argv.front(), environment.get("PATH"), directory).value_or(argv.front());
    pid_ = start_process({.argv = found,
                          .environment = environment,
                          .directory = directory,
                          .descriptors = {{its_input.get(), 0}, {out_.get(), 1}, {err_.get(), 2}},
                          .new_session = true});
    process_ = open_process(pid_);
}

Program::~Program() {
    if (!process_) return;
    signal(SIGKILL);
    wait_for_exit(pid_);
}

bool Program::has_ended() const {
    return await_end(process_, {});
}

std::string Program::output() const {
    return contents_of(out_);
}

std::string Program::errors() const {
    return contents_of(err_);
}

std::string Program::await_output(const std::string& text) const {
    const auto seen = [&] { return output() + errors(); };
    eventually(
        fmt::format("`{}` to print {}", command_, in_quotes(text)),
        [&] { return has_ended() || contains(output(), text); }, seen);
    if (!contains(output(), text)) fail(Code::failed, "`{}` ended without {}:\n{}", command_, in_quotes(text), seen());
    return output();
}

void Program::write(std::string_view bytes) {
    write_all(in_.get(), bytes);
}

void Program::signal(int number) {
    signal_process(process_, number);
}

Outcome Program::finish() {
    in_.reset();
    // Longer than the time-outs that tests give to programs, so that those say what went wrong.
    if (!await_end(process_, 2 * patience)) {
        fail(Code::timed_out, "`{}` did not end:\n{}{}", command_, output(), errors());
    }
    process_.reset();
    return {command_, wait_for_exit(pid_), output(), errors()};
}

bool is_alive(pid_t pid) {
    return !await_end(open_process(pid), {});
}

void await_death(pid_t pid) {
    if (!await_end(open_process(pid), patience)) fail(Code::timed_out, "{} ({}) lives on", pid, command_line_of(pid));
}

std::string command_line_of(pid_t pid) {
    return join(split(about_process(pid, "cmdline"), '\0'), " ");
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
    std::vector<std::pair<pid_t, pid_t>> parents;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto pid = static_cast<pid_t>(parse_integer(entry.path().filename().string()).value_or(0));
        const std::string stat = about_process(pid, "stat");
        if (!stat.empty()) parents.emplace_back(pid, std::stoi(stat.substr(stat.rfind(')') + 4)));
    }
    std::vector<pid_t> found{ancestor};
    for (size_t next = 0; next < found.size(); ++next) {
        for (const auto& [pid, parent] : parents) {
            if (parent == found[next]) found.push_back(pid);
        }
    }
    std::erase_if(found, [&](pid_t pid) { return pid == ancestor || !is_alive(pid); });
    return found;
}

}  // namespace bubbles::test

#include "cli/monitor/editor.hpp"

#include <unistd.h>

#include <csignal>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/process.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {

Editor::Editor(const std::string& directory, std::string_view text)
    : given_(text),
      file_(fmt::format("{}/message-{}.md", directory, getpid())),
      program_(Environment::current().get("VISUAL")) {
    if (program_.empty()) program_ = Environment::current().get("EDITOR");
    if (program_.empty()) program_ = "vi";
    make_private_directory(directory);
    replace_file(file_, text);
    // By convention the variable is a line of shell, such as "code --wait". The file's name is never part of that line.
    pid_ = start_process({.argv = {"/bin/sh", "-c", "exec " + program_ + " \"$1\"", "sh", file_},
                          .descriptors = {{0, 0}, {1, 1}, {2, 2}}});
    process_ = open_process(pid_);
}

Editor::~Editor() {
    end();
}

std::string Editor::finish() {
    const int status = wait_for_exit(pid_);
    process_.reset();
    if (status == 0) return take_text();
    const bool changed = read_file(file_).value_or(given_) != given_;
    if (!changed) unlink(file_.c_str());
    fail(Code::failed, "the editor {} ended with status {}, so the text is as it was; {}", in_quotes(program_), status,
         changed ? "what it saved is in " + file_ : "set $EDITOR to choose another");
}

std::string Editor::interrupt() {
    end();
    return take_text();
}

void Editor::end() {
    if (process_ && signal_process(process_, SIGTERM)) await_end(process_, std::chrono::seconds(2));
    process_.reset();
}

std::string Editor::take_text() const {
    std::string text = repaired(read_file(file_).value_or(given_));
    unlink(file_.c_str());
    if (text.ends_with('\n')) text.pop_back();
    return text;
}

}  // namespace bubbles::monitor

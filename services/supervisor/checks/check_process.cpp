#include "supervisor/checks/check_process.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <tuple>

#include "common/check_protocol.hpp"
#include "common/pipe.hpp"
#include "common/unix_socket.hpp"
#include "supervisor/runtime/survivors.hpp"

namespace bubbles {
namespace {

// Zero is no limit.
int64_t tighter_limit(int64_t one, int64_t other) {
    return one == 0 || other == 0 ? std::max(one, other) : std::min(one, other);
}

}  // namespace

CheckProcess::CheckProcess(const Supervisor& supervisor, Scopes* scopes, std::function<void(CheckResult)> done)
    : supervisor_(supervisor), scopes_(scopes), done_(std::move(done)) {}

CheckProcess::~CheckProcess() {
    release();
}

void CheckProcess::start(Plan plan) {
    Fd its_lifeline;
    std::tie(lifeline_, its_lifeline) = socket_pair();
    Fd its_output;
    std::tie(output_, its_output) = make_pipe();
    set_nonblocking(output_.get());

    Command& command = plan.command;
    command.argv.insert(command.argv.begin(), service_program("bubble-check"));
    command.descriptors = {
        {its_output.get(), 1}, {its_output.get(), 2}, {its_lifeline.get(), check_lifeline_descriptor}};
    command.new_session = true;
    keeper_ = start_process(command);
    supervisor_.loop.reap(keeper_);
    mark_ = fmt::format("check {} {}", keeper_, began_.time_since_epoch().count());
    mark_process(keeper_, mark_);
    supervisor_.runtime.count_as(keeper_, plan.bubble.id);
    on_status_ = supervisor_.loop.when_readable(lifeline_.get(), [this] { on_status(); });
    on_output_ = supervisor_.loop.when_readable(output_.get(), [this] { on_output(); });
    if (scopes_ == nullptr) return proceed();

    memory_max_ = tighter_limit(supervisor_.config.checks.memory_max, plan.bubble.memory_max);
    cgroup_ = scopes_->enclose_check(plan.bubble, plan.description, keeper_, memory_max_,
                                     [weak = weak_from_this()](const Outcome<Nothing>& outcome) {
                                         const auto self = weak.lock();
                                         if (!self || self->keeper_ == 0) return;
                                         if (outcome.error() == nullptr) return self->proceed();
                                         self->end(CheckVerdict::not_run, 0, outcome.error()->what());
                                     });
}

void CheckProcess::proceed() {
    began_ = Clock::now();
    send(lifeline_.get(), "!", 1, MSG_NOSIGNAL);  // if it has gone, on_status() hears
    const Span patience = supervisor_.config.checks.timeout;
    if (patience == Span()) return;
    deadline_ = supervisor_.loop.after(patience, [this, patience] {
        end(CheckVerdict::timed_out, 0, fmt::format("ended after {}, the setting checks.timeout", span_text(patience)));
    });
}

bool CheckProcess::read_output() {
    std::array<char, 65536> chunk;
    const ssize_t size = read(output_.get(), chunk.data(), chunk.size());
    if (size > 0) excerpt_.add({chunk.data(), static_cast<size_t>(size)});
    if (size == 0) on_output_ = {};
    return size > 0;
}

void CheckProcess::on_output() {
    read_output();
    if (const int64_t most = supervisor_.config.checks.output_max; most != 0 && excerpt_.total() > most) {
        end(CheckVerdict::flooded, 0,
            fmt::format("ended after {} of output, the setting checks.output_max", size_text(most)));
    }
}

void CheckProcess::on_status() {
    unsigned char status = 0;
    family_has_ended_ = read(lifeline_.get(), &status, 1) == 1;
    if (family_has_ended_ && status == 0) return end(CheckVerdict::passed, 0, "");
    if (const auto events = cgroup_ ? cgroup_->events() : std::nullopt; events && events->kills > 0) {
        return end(CheckVerdict::out_of_memory, 0,
                   events->limit_hits > 0 ? fmt::format("killed at its memory limit of {}", size_text(memory_max_))
                                          : "killed for lack of memory");
    }
    if (family_has_ended_) return end(CheckVerdict::failed, status, "");
    end(CheckVerdict::not_run, 0, "bubble-check ended before the command did");
}

void CheckProcess::end(CheckVerdict verdict, int status, const std::string& why) {
    release();
    // What the largest pipe holds, and no more: a writer may have been handed to some other process.
    for (int chunks = 16; chunks > 0 && read_output();) --chunks;
    std::string output = excerpt_.text();
    if (!why.empty()) output += fmt::format("{}[{}]\n", output.empty() || output.ends_with('\n') ? "" : "\n", why);
    const auto took = std::chrono::round<Span>(Clock::now() - began_);
    std::exchange(done_, {})({.verdict = verdict, .status = status, .took = took, .output = std::move(output)});
}

void CheckProcess::release() {
    if (keeper_ == 0) return;
    on_status_ = on_output_ = deadline_ = {};
    // Before they stop counting as the bubble, and so could pass for the operator.
    if (!family_has_ended_) kill_survivors(mark_);
    if (!family_has_ended_ && cgroup_) scopes_->dismiss(cgroup_->unit());
    supervisor_.runtime.count_as(std::exchange(keeper_, 0), std::nullopt);
    lifeline_.reset();
}

}  // namespace bubbles

#include "headless/agent.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "common/error.hpp"
#include "common/pipe.hpp"
#include "common/text.hpp"
#include "common/unix_socket.hpp"

namespace bubbles::headless {
namespace {

constexpr size_t kept_complaints = 2000;
constexpr std::chrono::seconds time_to_end{2};

std::unique_ptr<Driver> driver_for(Heard& heard, const Value& settings) {
    const std::string& protocol = settings["protocol"].text();
    if (protocol == "claude") return claude_driver(heard, settings);
    return protocol == "codex" ? codex_driver(heard, settings) : acp_driver(heard, settings);
}

}  // namespace

Part part_of(const OpenQuestion& open) {
    return {.type = conversation::Type::approval_request,
            .id = open.key,
            .tool = open.question.tool,
            .input = open.question.input.record()};
}

Verdict verdict_from(const Value& record) {
    return {record["allowed"].flag(), record["reason"].text(), record["answers"].texts()};
}

Agent::Agent(Wires& wires, Command command, const Value& settings, Listener listener)
    : listener_(std::move(listener)), driver_(driver_for(*this, settings)) {
    if (settings["protocol"].text() == "claude") {
        const auto arguments = claude_protocol_arguments();
        command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
        if (!command.environment) command.environment = Environment::for_children();
        // Without a screen, Claude otherwise keeps no plan.
        command.environment->set("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1");
    }
    start(wires, std::move(command));
    driver_->begin();
}

Agent::~Agent() {
    peer_->on_message = [](const std::string&) {};
    peer_->on_end = [] {};
    peer_->hang_up();
    if (!process_) return;
    signal_process(process_, SIGTERM);
    if (!await_end(process_, time_to_end)) signal_process(process_, SIGKILL);
    wait_for_exit(pid_);
}

void Agent::start(Wires& wires, Command command) {
    auto [near, far] = socket_pair();
    Fd its_errors;
    std::tie(errors_, its_errors) = make_pipe();
    fcntl(errors_.get(), F_SETFL, O_NONBLOCK);
    command.descriptors = {{far.get(), 0}, {far.get(), 1}, {its_errors.get(), 2}};
    pid_ = start_process(command);
    process_ = open_process(pid_);

    peer_ = wires.lines(std::move(near));
    peer_->on_message = [this](const std::string& line) {
        if (trimmed(line).empty()) return;
        tell(listener_.traffic, "output", line);
        driver_->take(line);
        go_on();
    };
    // Its last lines come first. A child of its own may keep the socket open, and is cut off when the agent has gone.
    peer_->on_end = [this] { on_end(); };
    process_watch_ = wires.when_readable(process_.get(), [this, socket = std::make_shared<Fd>(dup(far.get()))] {
        shutdown(socket->get(), SHUT_WR);
        process_watch_.reset();
    });
    errors_watch_ = wires.when_readable(errors_.get(), [this] {
        if (!read_complaints()) errors_watch_.reset();
    });
}

bool Agent::read_complaints() {
    std::array<char, 65536> block{};
    const ssize_t count = read(errors_.get(), block.data(), block.size());
    if (count > 0) complaints_.append(block.data(), count);
    if (complaints_.size() > kept_complaints) complaints_.erase(0, complaints_.size() - kept_complaints);
    return count != 0;
}

void Agent::on_end() {
    if (!process_) return;
    process_watch_.reset();
    errors_watch_.reset();
    if (!await_end(process_, time_to_end)) signal_process(process_, SIGKILL);
    process_ = {};
    const int status = wait_for_exit(pid_);
    read_complaints();
    is_ready_ = false;
    is_working_ = false;
    tell(listener_.ended, refusal_.empty() ? status : 1, refusal_.empty() ? repaired(complaints_) : refusal_);
}

void Agent::prompt(Prompt prompt) {
    waiting_.push_back(std::move(prompt));
    go_on();
}

void Agent::notice(const std::string& text) {
    notice_ = text;
    go_on();
}

void Agent::interrupt() {
    if (is_working_) driver_->interrupt();
    go_on();
}

void Agent::answer(const std::string& key, const Verdict& verdict) {
    const std::string why = verdict.allowed ? join(verdict.answers, "; ") : verdict.reason;
    if (const auto question = close_question(key, verdict.allowed ? "allowed" : "denied", why)) {
        driver_->answer(key, *question, verdict);
    }
    go_on();
}

void Agent::go_on() {
    if (is_working_ && !notice_.empty() && driver_->steer(notice_)) announce({std::exchange(notice_, ""), "system"});
    while (is_ready_ && !is_working_ && !(notice_.empty() && waiting_.empty())) {
        Prompt next{std::exchange(notice_, ""), "system"};
        if (next.text.empty()) {
            next = std::move(waiting_.front());
            waiting_.pop_front();
        }
        if (!is_objected_to()) {
            on_turn_begun();
            driver_->prompt(next.text);
        }
        announce(next);
    }
    tell(listener_.changed);
}

void Agent::announce(const Prompt& prompt) {
    tell(listener_.took, prompt);
    on_part(conversation::said(prompt.role, prompt.text));
}

bool Agent::is_objected_to() {
    const std::string objection = listener_.objection ? listener_.objection() : "";
    if (!objection.empty()) on_part({.type = conversation::Type::error, .text = objection});
    return !objection.empty();
}

void Agent::to_agent(const std::string& line) {
    peer_->send(line);
    tell(listener_.traffic, "input", line);
}

void Agent::on_session(const std::string& id) {
    const bool is_news = !is_ready_ || id != session_;
    is_ready_ = true;
    session_ = id;
    if (is_news) tell(listener_.session, id);
}

void Agent::on_part(Part part) {
    const bool is_words = part.type == conversation::Type::text || part.type == conversation::Type::reasoning;
    if (is_words && trimmed(part.text).empty()) return;
    tell(listener_.part, part);
    if (part.type == conversation::Type::tool_call && is_objected_to()) driver_->interrupt();
}

void Agent::on_question(const std::string& key, Question question, const std::string& agent) {
    close_question(key, "withdrawn", "");
    const OpenQuestion open{key, std::move(question), agent};
    questions_.push_back(open);
    on_part(part_of(open));
    tell(listener_.asked, open);
}

std::optional<Question> Agent::close_question(const std::string& key, const std::string& decision,
                                              const std::string& why) {
    const auto found = std::ranges::find(questions_, key, &OpenQuestion::key);
    if (found == questions_.end()) return std::nullopt;
    const OpenQuestion closed = std::move(*found);
    questions_.erase(found);
    Part part = part_of(closed);
    part.decision = decision;
    part.text = why;
    on_part(std::move(part));
    tell(listener_.settled, closed.key);
    return closed.question;
}

void Agent::on_turn_begun() {
    is_working_ = true;
    failure_.clear();
}

void Agent::on_turn_ended(const std::string& failure) {
    // Codex puts its plan as the turn ends, and that question stays.
    for (const OpenQuestion& open : std::vector(questions_)) {
        if (open.question.tool != conversation::codex_plan_tool) close_question(open.key, "withdrawn", "");
    }
    is_working_ = false;
    failure_ = failure;
    tell(listener_.turn_ended, failure);
}

void Agent::on_report(const std::string& report) {
    tell(listener_.report, report);
}

void Agent::on_unknown(const std::string& what) {
    tell(listener_.unknown, what);
}

void Agent::on_refusal(const std::string& reason) {
    refusal_ = reason.empty() ? "the agent refused to begin" : reason;
    signal_process(process_, SIGTERM);
}

}  // namespace bubbles::headless

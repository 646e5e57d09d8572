#include "bot/claude_seat.hpp"

#include <sys/prctl.h>
#include <unistd.h>
#include <csignal>

#include "common/bot_protocol.hpp"
#include "common/error.hpp"
#include "common/json.hpp"
#include "common/money.hpp"
#include "common/text.hpp"

namespace bubbles::bot {
namespace {

// A rule holds a pattern as in .gitignore, in which a second slash begins at the root.
std::string rule_for(const char* tool, const std::string& path) {
    std::string pattern;
    for (const char letter : path) {
        if (std::string_view("\\*?[]").find(letter) != std::string_view::npos) pattern += '\\';
        pattern += letter;
    }
    return fmt::format("{}(/{})", tool, pattern);
}

Record settings_for(const BotConfig& config) {
    std::vector<std::string> rules;
    for (const std::string& path : config.unreadable) rules.push_back(rule_for("Read", path));
    for (const std::string& path : config.unwritable) rules.push_back(rule_for("Edit", path));
    return {{"permissions", Record{{"deny", rules}}}};
}

}  // namespace

Command claude_command(const BotConfig& config, Environment environment) {
    if (config.permission_mode == "bypassPermissions" && geteuid() == 0 && environment.get("IS_SANDBOX") != "1") {
        fail(Code::invalid,
             "the key \"claude.permissionMode\" is bypassPermissions, which Claude Code refuses as root; run as "
             "another user, or in a container set IS_SANDBOX=1");
    }
    const auto program = find_program("claude", environment.get("PATH"), ".");
    if (!program)
        fail(Code::not_found, "claude is not on PATH; install it with: npm install -g @anthropic-ai/claude-code");
    std::vector<std::string> argv{"/proc/self/exe",
                                  std::string(tether_verb),
                                  std::to_string(getpid()),
                                  *program,
                                  "--permission-mode",
                                  config.permission_mode,
                                  "--setting-sources=" + join(config.setting_sources, ",")};
    if (!config.model.empty()) argv.push_back("--model=" + config.model);
    if (config.forwards_subagent_text) argv.emplace_back("--forward-subagent-text");
    // These reach the machine's other sessions, and so the other rooms.
    argv.emplace_back("--disallowedTools=ListAgents,SendMessage");
    argv.push_back("--settings=" + to_json(settings_for(config)));

    std::vector<std::string> entries = environment.entries();
    std::erase_if(entries, [&](const std::string& entry) { return entry.find(config.token) != std::string::npos; });
    environment = Environment(std::move(entries));
    environment.unset("CLAUDECODE");
    environment.set("PWD", config.folder);
    set_bot_variables(environment);
    // In a session of its own, Ctrl+C leaves it time to finish its turn.
    return {.argv = std::move(argv), .environment = environment, .directory = config.folder, .new_session = true};
}

void become_tethered(const std::string& bot, char** argv) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (std::to_string(getppid()) != bot) fail(Code::failed, "the bot has ended");
    execv(argv[0], argv);
    fail_errno(fmt::format("run {}", argv[0]));
}

ClaudeSeat::ClaudeSeat(const Surroundings& surroundings, const Value& agenda)
    : around_(surroundings),
      room_(agenda["room"].text()),
      session_(agenda["session"].text()),
      seat_(
          [this](const std::string& report) {
              around_.log.add_to_run(run_log_.second, "event", report);
              around_.send(report);
          },
          surroundings.secrets),
      bedtime_(surroundings.wires,
               [this] {
                   seat_.serve(nullptr);
                   agent_.reset();
                   note(Level::info, "asleep");
               }),
      burial_(surroundings.wires, [this] {
          agent_.reset();
          start_if_needed();
          around_.on_change();
      }) {}

std::string ClaudeSeat::objection() const {
    const auto& budget = around_.config.budget;
    if (!budget || spent_ < *budget) return "";
    return fmt::format("Its budget of {} is spent ({}). Raise claude.budget in its config, and start it again.",
                       dollars_text(*budget), dollars_text(spent_));
}

void ClaudeSeat::follow(const Value& agenda) {
    if (const double spent = agenda["spent"].number(); std::exchange(spent_, spent) != spent)
        note(Level::debug, fmt::format("the bot has spent {}", dollars_text(spent)));
    if (const std::string reason = objection(); !reason.empty()) {
        Record rest = agenda.record();
        rest.set("prompt", {});
        seat_.follow(rest);
        const int64_t message = agenda["prompt"]["id"].integer();
        if (message == 0 || seat_.is_in_turn() || std::exchange(last_held_, message) == message) return;
        note(Level::warn, reason);
        return seat_.report_part({.type = conversation::Type::error, .text = reason});
    }
    if (const int64_t message = agenda["prompt"]["id"].integer(); message > run_log_.first) {
        run_log_ = {message, around_.log.open_run(message)};
        note(Level::info, fmt::format("answering message {} from {}", message, agenda["prompt"]["from"].text()));
    }
    seat_.follow(agenda);
    start_if_needed();
}

void ClaudeSeat::start_if_needed() {
    if (agent_ || seat_.offered() == 0) return;
    Command command = around_.claude;
    if (!session_.empty()) command.argv.push_back("--resume=" + session_);
    // Claude itself stops soonest, but knows nothing of what the other rooms spend from now on.
    const auto& budget = around_.config.budget;
    if (budget) command.argv.push_back(fmt::format("--max-budget-usd={}", *budget - spent_));
    const Record settings{{"protocol", "claude"}, {"counts_each_step", budget.has_value()}};
    cost_ = 0;
    try {
        seat_.serve(&agent_.emplace(around_.wires, command, settings, listener()));
        note(Level::debug, session_.empty() ? "started claude" : "resumed " + session_);
    } catch (const Error& error) {
        give_up(error.what());
    }
}

headless::Listener ClaudeSeat::listener() {
    headless::Listener heard = seat_.listening(
        {.session = [this](const std::string& id) { on_session(id); },
         .turn_ended =
             [this](const std::string& failure) {
                 failure.empty() ? note(Level::debug, "the turn ended")
                                 : note(Level::warn, "the turn failed: " + failure);
             },
         .objection = [this] { return objection(); },
         .report = [this](const std::string& figures) { on_cost(parse_json(figures)["total_cost_usd"].number()); },
         .unknown =
             [this](const std::string& what) {
                 note(Level::warn, "skipped an unknown event: " + shortened(what, 100));
             },
         .traffic = [this](const char* way,
                           const std::string& line) { around_.log.add_to_run(run_log_.second, way, line); },
         .changed =
             [this] {
                 const bool is_idle = agent_ && agent_->is_ready() && !agent_->is_working();
                 is_idle&& around_.config.sleep_after != Span() ? bedtime_.set(around_.config.sleep_after)
                                                                : bedtime_.clear();
                 around_.on_change();
             },
         .ended = [this](int status, const std::string& words) { on_agent_ended(status, words); }});
    heard.part = [this, tell = heard.part](const headless::Part& part) {
        using conversation::Type;
        const bool is_narration = !part.agent.empty() && (part.type == Type::text || part.type == Type::reasoning);
        if (!is_narration || around_.config.forwards_subagent_text) tell(part);
    };
    return heard;
}

void ClaudeSeat::on_cost(double total) {
    // Those within a turn are rounded, and a step back would have the next count that cent again.
    if (total <= cost_) return;
    cost_ = total;
    seat_.report({{"event", "cost"}, {"total", total}});
}

void ClaudeSeat::on_session(const std::string& id) {
    if (id.empty() || std::exchange(session_, id) == id) return;
    cost_ = 0;
    seat_.report({{"event", "session"}, {"session", id}});
}

void ClaudeSeat::on_agent_ended(int status, const std::string& last_words) {
    bedtime_.clear();
    burial_.set(Span(1));
    seat_.serve(nullptr);
    if (session_.empty() || seat_.is_in_turn() || last_words.find("No conversation found") == std::string::npos)
        return give_up(fmt::format("claude ended with status {}. {}", status, trimmed(last_words)));
    note(Level::warn, fmt::format("the conversation {} was not found", std::exchange(session_, "")));
    seat_.report_part(
        conversation::said("system", "The earlier conversation was not found, so this one starts afresh."));
}

void ClaudeSeat::give_up(const std::string& reason) {
    note(Level::error, reason);
    seat_.report_part({.type = conversation::Type::error, .text = reason});
    seat_.report_end();
}

}  // namespace bubbles::bot

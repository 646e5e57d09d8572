#include "supervisor/runtime/ingest.hpp"

#include <csignal>
#include <cstring>

#include "common/bot_protocol.hpp"
#include "common/json.hpp"
#include "common/sandbox_plan.hpp"
#include "common/session_id.hpp"
#include "supervisor/agents/status_report.hpp"
#include "supervisor/approvals/dialogs.hpp"
#include "supervisor/fleet/runs.hpp"
#include "supervisor/messages/message.hpp"
#include "supervisor/rooms/history.hpp"
#include "supervisor/rooms/seat_prompts.hpp"
#include "supervisor/runtime/launch.hpp"
#include "supervisor/runtime/plain_runs.hpp"
#include "supervisor/tree/subagents.hpp"
#include "supervisor/usage/sessions.hpp"

namespace bubbles {
namespace {

std::string signal_name(int64_t signal) {
    const char* name = sigabbrev_np(static_cast<int>(signal));
    return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

RunEnd read_end(const Frame& exited) {
    const int64_t status = exited.number(1);
    // Claude, like many programs, catches these two and exits as a shell would report them.
    const bool caught = status == 128 + SIGHUP || status == 128 + SIGTERM;
    const int64_t signal = caught ? status - 128 : exited.number(2);
    // At a shutdown the host is signalled too, and how gracefully its agent then goes says nothing of intent.
    const int64_t hosts_signal = exited.number(5);
    RunEnd end{RunEnd::Cause::crashed, fmt::format("exited with status {}", status), repaired(exited.text(3))};
    const size_t words = exited.text(3).rfind(sandbox_failure_words);
    if (!exited.text(4).empty()) {
        end.detail = repaired(exited.text(4));
    } else if (status == sandbox_failure_status && words != std::string::npos) {
        end.detail = join(split(trimmed(repaired(exited.text(3).substr(words))), '\n'), "");
    } else if (hosts_signal != 0 || signal == SIGHUP || signal == SIGTERM) {
        end.cause = RunEnd::Cause::interrupted;
        end.detail = fmt::format("ended from outside, by {}", signal_name(hosts_signal != 0 ? hosts_signal : signal));
    } else if (signal != 0) {
        end.detail = "killed by " + signal_name(signal);
    } else if (status == 0) {
        end.cause = RunEnd::Cause::finished;
    }
    return end;
}

class Ingester {
public:
    Ingester(Transaction& transaction, const Config& config, Bubble& bubble)
        : transaction_(transaction), config_(config), bubble_(bubble), provider_(provider_of(bubble)) {}

    WakeSigns signs() const { return signs_; }

    void take(const Frame& event) {
        switch (event.kind) {
        case Kind::started:
            return on_started(event);
        case Kind::status:
            return on_status(event.text(1));
        case Kind::hook:
            return on_hook(event.number(0), event.text(1));
        case Kind::receipt:
            return on_receipt(event.text(1));
        case Kind::abandoned:
            return question_abandoned(transaction_, bubble_, event.number(1));
        case Kind::paged_out:
            return page_out(transaction_, bubble_, repaired(event.text(1)));
        case Kind::tools:
            return on_tools(!event.text(1).empty());
        case Kind::exited:
            return on_exited(event);
        default:
            return;
        }
    }

private:
    void on_started(const Frame& event) {
        update_bubble(transaction_, bubble_, "host_pid = $2, pid = $3, last_output = NULL, haste = NULL",
                      {bubble_.id, event.number(1), event.number(2)});
        if (!bubble_.is_agent()) set_state(transaction_, bubble_, State::running, "");
        if (is_plain_agent(bubble_)) plain_agent_started(transaction_, config_, bubble_);
    }

    void on_status(const std::string& text) {
        auto report = parse_status_report(text);
        if (!report || bubble_.ending || (report->only_ends_a_wait && bubble_.state != State::waiting)) return;
        if (report->detail == failed_turn && bubble_.attention.starts_with(failed_turn))
            report->detail = bubble_.attention;
        if (!bubble_.reports_status) update_bubble(transaction_, bubble_, "reports_status = true", {bubble_.id});
        if (report->turn_failed) set_attention(transaction_, bubble_, report->detail);
        enter(report->state, report->detail);
    }

    void on_hook(int64_t sequence, const std::string& input) {
        Value parsed;
        try {
            parsed = parse_json(input);
        } catch (const Error&) {
            return;  // any process in the bubble can write here, and its nonsense must not hold up the spool
        }
        if (parsed["method"].text() == room_report_method) return on_room_report(parsed["params"]);
        if (const auto figures =
                provider_.accounts() != nullptr ? provider_.accounts()->read_figures(parsed) : std::nullopt) {
            signs_.may_have_spent = true;
            return note_figures(transaction_, bubble_, *figures);
        }
        const HookReport report = provider_.read_hook(parsed);
        if (report.lost_session) change_session(transaction_, bubble_, "", true);
        if (report.has_tools && !bubble_.has_tools) note_tools_loaded(transaction_, bubble_);
        if (!report.unknown_event.empty())
            log_event(transaction_, bubble_, "bubble.unknown_event", shortened(repaired(report.unknown_event), 100));
        if (is_session_id(report.session_id) && report.session_id != bubble_.session_id) {
            change_session(transaction_, bubble_, report.session_id, false);
            follow_session(transaction_, bubble_);
            if (is_plain_agent(bubble_)) update_bubble(transaction_, bubble_, "conversed = true", {bubble_.id});
        }
        // An agent that is being ended will not read, so its mail must stay news, which starts it again.
        if (const auto newest = notice_in(report.prompt); newest && !bubble_.ending) {
            (report.prompt_is_rewake ? signs_.rewake_confirmed : signs_.inbox_confirmed) = true;
            count_notice(*newest);
            mark_announced(transaction_, bubble_, *newest);
        }
        if (!report.last_words.empty()) child_said(transaction_, bubble_, report.last_words);
        if (!report.failure.empty()) set_attention(transaction_, bubble_, failed_turn_with(report.failure));
        signs_.passed_a_step |= report.passed_a_step;
        signs_.may_have_spent |= report.passed_a_step || report.state == State::idle;
        note_activity(sequence, report);
        if (report.state && !bubble_.reports_status) enter(*report.state, "");
    }

    void on_room_report(const Value& report) {
        if (const auto seat = seat_of(transaction_, bubble_))
            take_report(transaction_, *seat, sitting_of(bubble_), report);
    }

    // Either a turn's start or the receipt of the notice that caused it may be heard first, and that one counts it.
    void count_notice(int64_t newest) {
        if (bubble_.usage.is_held()) return;
        const bool triggers = newest > bubble_.inbox.announced && !is_in_turn(bubble_.state);
        count_activity(transaction_, bubble_, {.turns_triggered = triggers ? 1 : 0, .notices = 1});
    }

    void count_turn() {
        if (is_in_turn(bubble_.state) || bubble_.usage.is_held() || provider_.accounts() == nullptr) return;
        count_activity(transaction_, bubble_, {.turns = 1, .turns_triggered = bubble_.inbox.has_news() ? 1 : 0});
    }

    // What paging and health go by.
    void note_activity(int64_t sequence, const HookReport& report) {
        const bool has_stepped = report.passed_a_step || !report.prompt.empty();
        const bool leaves_work = report.state == State::idle && report.works_unseen == true;
        const bool was_typed = !report.prompt.empty() && !report.prompt_is_rewake && !notice_in(report.prompt);
        const bool works_unseen = report.works_unseen.value_or(bubble_.works_unseen);
        if (!has_stepped && !leaves_work && works_unseen == bubble_.works_unseen) return;
        update_bubble(
            transaction_, bubble_,
            "stepped_at = CASE WHEN $2 THEN now() WHEN NOT $3 THEN stepped_at END, last_prompt_event = $4, "
            "works_unseen = $5",
            {bubble_.id, has_stepped, leaves_work, was_typed ? sequence : bubble_.last_prompt_event, works_unseen});
    }

    void on_receipt(const std::string& receipt) {
        std::vector<int64_t> ids;
        for (const std::string& id : split(receipt, ' ')) ids.push_back(parse_integer(id).value_or(0));
        if (receipt.starts_with(rooms_receipt)) return note_rooms_read(transaction_, bubble_, ids);
        mark_read(transaction_, bubble_.id, ids);
    }

    void on_tools(bool are_back) {
        if (!bubble_.is_agent() || bubble_.ending || are_back != (bubble_.note == lost_tools_note)) return;
        update_bubble(transaction_, bubble_, "note = nullif($2, '')",
                      {bubble_.id, std::string(are_back ? "" : lost_tools_note)});
    }

    void on_exited(const Frame& event) {
        close_all_dialogs(transaction_, bubble_, agents_end);
        const RunEnd end = read_end(event);
        if (is_plain_agent(bubble_)) plain_agent_ended(transaction_, bubble_, end);
        const bool never_came_up =
            !bubble_.ending && end.cause == RunEnd::Cause::crashed && bubble_.state == State::starting;
        if (!never_came_up || !provider_.refused_to_resume(event.text(3)))
            return close_childs_run(transaction_, config_, bubble_, end);
        // Closed as if asked, which opens the next run; that one has no session to fail on.
        bubble_.ending = true;
        close_run(transaction_, bubble_, end);
        change_session(transaction_, bubble_, "", bubble_.conversed);
    }

    void enter(State state, const std::string& detail) {
        // It reports idle before it takes keys, has its tools or begins the prompt that it was given.
        if (state == State::idle && bubble_.is_agent() && (!bubble_.has_tools || bubble_.has_first_prompt))
            state = State::starting;
        if (state == bubble_.state && detail == bubble_.detail) return;
        if (!provider_.withdraws_its_questions()) infer_answers_on_screen(state);
        signs_.may_have_spent |= bubble_.is_agent() && state != State::working && is_in_turn(bubble_.state);
        if (state == State::working) on_working();
        set_state(transaction_, bubble_, state, detail);
        if (state == State::idle) child_ended_turn(transaction_, config_, bubble_, detail);
    }

    void infer_answers_on_screen(State state) {
        if (state == State::idle) {
            close_all_dialogs(transaction_, bubble_, agents_screen);
        } else if (bubble_.state == State::waiting) {
            dialog_closed(transaction_, bubble_);
        }
    }

    void on_working() {
        count_turn();
        if (bubble_.state != State::working) child_began_turn(transaction_, bubble_);
        // This new turn puts a failed one behind, even one from before it was paged out.
        if (bubble_.attention.starts_with(failed_turn)) set_attention(transaction_, bubble_, "");
        if (bubble_.is_agent() && (!bubble_.conversed || bubble_.has_first_prompt)) {
            update_bubble(transaction_, bubble_, "conversed = true, first_prompt = NULL", {bubble_.id});
        }
    }

    Transaction& transaction_;
    const Config& config_;
    Bubble& bubble_;
    const Provider& provider_;
    WakeSigns signs_;
};

}  // namespace

bool is_event(Kind kind) {
    return kind == Kind::tools || kind == Kind::paged_out || (kind >= Kind::started && kind <= Kind::exited);
}

WakeSigns ingest(Transaction& transaction, const Config& config, Bubble& bubble, const std::vector<Frame>& events) {
    const RunId run = bubble.run;
    const size_t writes_before = transaction.writes();
    Ingester ingester(transaction, config, bubble);
    for (const Frame& event : events) {
        if (bubble.run == run && event.number(0) > bubble.spool_offset) ingester.take(event);
    }
    // Events that changed nothing would change nothing if they came again, and are not worth a commit.
    if (bubble.run == run && transaction.writes() != writes_before) {
        update_bubble(transaction, bubble, "spool_offset = $2", {bubble.id, events.back().number(0)});
    }
    return ingester.signs();
}

void note_tools_loaded(Transaction& transaction, Bubble& bubble) {
    update_bubble(transaction, bubble, "has_tools = true", {bubble.id});
    const bool reported_idle = bubble.state == State::starting && bubble.reports_status;
    if (reported_idle && !bubble.has_first_prompt) set_state(transaction, bubble, State::idle, "");
}

void settle_slow_start(Transaction& transaction, Bubble& bubble) {
    if (bubble.state != State::starting) return;
    update_bubble(transaction, bubble, "has_tools = true", {bubble.id});
    if (!bubble.reports_status) return set_state(transaction, bubble, State::running, "it reports nothing");
    // It has said that it is idle, and its first prompt started no turn: a /command, say.
    update_bubble(transaction, bubble, "first_prompt = NULL", {bubble.id});
    set_state(transaction, bubble, State::idle, "");
}

std::string receipt_for(const std::vector<int64_t>& message_ids) {
    std::string receipt;
    for (const int64_t id : message_ids) receipt += fmt::format("{} ", id);
    return receipt;
}

}  // namespace bubbles

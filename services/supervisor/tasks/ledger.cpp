#include "supervisor/tasks/ledger.hpp"

#include <deque>
#include <map>

#include "common/limits.hpp"
#include "supervisor/approvals/approval.hpp"
#include "supervisor/fleet/runs.hpp"
#include "supervisor/messages/message.hpp"
#include "supervisor/tasks/letters.hpp"

namespace bubbles {
namespace {

constexpr size_t longest_note = 64 * limits::kib;
constexpr auto verdict_wanted = "needs your verdict";

// Else it would stay in the operator's queue, and be escalated, after the verdict.
void withdraw_call_for_verdict(Transaction& transaction, const Task& task) {
    Rows calls = transaction.read(
        "SELECT id FROM messages WHERE recipient = $1 AND read_at IS NULL AND by_bubbles AND starts_with(subject, $2)",
        {task.verifier.id, fmt::format("Task {} {}", task.id, verdict_wanted)});
    mark_read(transaction, task.verifier.id, read_each(std::move(calls), [](Row& row) { return row.integer(); }));
}

// Not by marking the mail urgent, which would break into a turn.
// The ledger reports for them, so the ends of their turns are not mailed to their parents as well.
void mark_those_on_a_parents_task(Transaction& transaction, const std::vector<BubbleId>& bubbles) {
    transaction.write(
        fmt::format(
            "UPDATE bubbles b SET on_parents_task = NOT on_parents_task WHERE id = ANY ($1::bigint[]) AND "
            "on_parents_task <> EXISTS (SELECT FROM tasks t "
            "WHERE {} AND (t.worker = b.id OR t.verifier = b.id) AND t.started_at IS NOT NULL AND "
            "(SELECT address FROM bubbles WHERE id = t.assigner) = regexp_replace(b.address, '[.][0-9]+$', ''))",
            task_is_open),
        {bubbles});
}

void wake_at_once(Transaction& transaction, BubbleId id) {
    if (Bubble reader = load_bubble(transaction, id); !reader.is_root()) wake_for_mail(transaction, reader, true);
}

// From the assigner and not from Bubbles, since these are the assigner's words, with no more authority than that.
void brief_worker(Transaction& transaction, Task& task, const std::string& note) {
    Bubble worker = load_bubble(transaction, task.worker.id);
    update_task(transaction, task, "started_at = now(), state_since = now(), detail = '', cost_at_start = $2",
                {task.id, worker.usage.subtree_cost});
    note_step(transaction, task, "started", {});
    const Letter letter{.subject = task_subject(task, ""),
                        .body = brief_of(load_whole_task(transaction, task.id), note),
                        .needs_reply = false};
    const auto filed = file_message(
        transaction, {task.fleet, task.assigner.id, task.assigner.address, task.by_operator}, worker, letter);
    if (filed && !filed->muted && !filed->held) wake_at_once(transaction, worker.id);
}

void report_ending(Transaction& transaction, const Task& task, const Ending& ending, TaskState before) {
    const bool is_done = ending.state == TaskState::done;
    const std::string subject = task_subject(task, name_of(ending.state));
    const std::string news = fmt::format("Task {} is {}: {}.\n{}", task.id,
                                         ending.state == TaskState::failed ? "returned undone" : name_of(ending.state),
                                         ending.detail, ending.particulars);
    const auto& actor = ending.act.caller;
    const auto stand_down = [&](const Party& party) {
        if (!actor || actor->self != party.id) tell_party(transaction, party, subject, news + "Do no more on it.");
    };
    if (!is_done && task.has_started()) stand_down(task.worker);
    if (before == TaskState::verifying && task.verifier.id != task.assigner.id) stand_down(task.verifier);

    const bool is_own_doing = actor && (task.is_assigned_by(*actor) || (task.by_operator && actor->is_operator));
    if (ending.state == TaskState::cancelled && (is_own_doing || task.assigner.deleted)) return;
    const Party heir{load_root(transaction, task.fleet).id};
    const bool for_operator = task.by_operator || task.assigner.deleted;
    tell_party(transaction, task.assigner.deleted ? heir : task.assigner, subject,
               news + (task.has_started() ? evidence_of(load_whole_task(transaction, task.id)) : "") +
                   (is_done || task.assigner.deleted ? "" : how_to_retry(task, for_operator)),
               ending.state == TaskState::failed && task.has_started() && !(actor && actor->is_operator));
}

void close_task(Transaction& transaction, Task& task, const Ending& ending) {
    for (const Approval& open : select_approvals(transaction, "a.id = $1 AND decision IS NULL", {task.approval})) {
        record_decision(transaction, open, {"closed", "task's end"});
    }
    update_task(transaction, task, "cost = $2, cost_at_start = NULL, approval = NULL", {task.id, task.cost});
    move_task(transaction, task, ending.state, ending.detail);
    Act act = ending.act;
    if (act.note.empty()) act.note = ending.detail;
    note_step(transaction, task, name_of(ending.state), act);
}

// As start_if_ready(), but if it fails, the letter and the tasks that wait for it are left to the caller.
void settle_waiting(Transaction& transaction, Task& task, const std::string& note) {
    if (!task.is_open() || task.has_started()) return;
    std::vector<int64_t> awaited;
    for (Row& row : transaction.read(
             "SELECT id, state FROM task_dependencies JOIN tasks ON id = needs WHERE task = $1 AND state <> 'done' "
             "ORDER BY id",
             {task.id})) {
        const Task needed{.id = row.integer(), .state = named<TaskState>(row.text())};
        awaited.push_back(needed.id);
        if (needed.is_open()) continue;
        update_task(transaction, task, "failed_with = $2", {task.id, needed.id});
        const char* fate = needed.state == TaskState::failed ? "failed" : "was cancelled";
        return close_task(transaction, task,
                          {TaskState::failed, fmt::format("it waited for task {}, which {}", needed.id, fate)});
    }
    // The review ends these.
    if (task.worker.deleted || task.assigner.deleted) return;
    if (task.approval == 0 && awaited.empty()) return brief_worker(transaction, task, note);
    const std::string detail = task.approval != 0 ? fmt::format("its checks wait for approval {}", task.approval)
                                                  : shortened("waits for task " + id_list(awaited), 200);
    set_detail(transaction, task, detail);
}

// One letter for each assigner, however long the chain. None of them had started.
void report_victims(Transaction& transaction, const std::vector<Task>& victims) {
    std::map<BubbleId, std::vector<Task>> by_assigner;
    for (const Task& victim : victims) by_assigner[victim.assigner.id].push_back(victim);
    for (const auto& [assigner, tasks] : by_assigner) {
        std::string body = "Returned unstarted, until what they waited for is retried:\n";
        for (const Task& task : tasks)
            body += fmt::format("Task {} {}: {}.\n", task.id, in_quotes(task.title), task.detail);
        const std::string news = tasks.size() == 1 ? "failed" : fmt::format("and {} more failed", tasks.size() - 1);
        tell_party(transaction, tasks.front().assigner, task_subject(tasks.front(), news), body);
    }
}

void settle_dependents(Transaction& transaction, int64_t first, std::vector<Task> victims) {
    for (std::deque ended{first}; !ended.empty(); ended.pop_front()) {
        for (Task& waiting : select_tasks(transaction,
                                          "t.id IN (SELECT task FROM task_dependencies WHERE needs = $1) AND "
                                          "t.state = 'assigned' ORDER BY t.id",
                                          {ended.front()})) {
            settle_waiting(transaction, waiting, "");
            if (waiting.is_open()) continue;
            ended.push_back(waiting.id);
            victims.push_back(waiting);
        }
    }
    report_victims(transaction, victims);
}

}  // namespace

std::string read_note(Options& options) {
    const std::string note = options.text("note").value_or("");
    require_text("the note", note, longest_note);
    return std::string(trimmed(note));
}

void update_task(Transaction& transaction, Task& task, std::string_view assignments, const Parameters& parameters) {
    transaction.write(fmt::format("UPDATE tasks SET {} WHERE id = $1", assignments), parameters);
    const Task before = std::exchange(task, load_task(transaction, task.id));
    mark_those_on_a_parents_task(transaction, {before.worker.id, before.verifier.id, task.worker.id, task.verifier.id});
}

void move_task(Transaction& transaction, Task& task, TaskState state, const std::string& detail) {
    const bool is_judged = task.state == TaskState::verifying && state != TaskState::verifying;
    if (is_judged && task.verifier.address == root_address) withdraw_call_for_verdict(transaction, task);
    update_task(transaction, task, "state = $2, detail = $3, state_since = clock_timestamp(), reminded_at = NULL",
                {task.id, name_of(state), detail});
}

void set_detail(Transaction& transaction, Task& task, const std::string& detail) {
    if (detail == task.detail) return;
    update_task(transaction, task, "detail = $2", {task.id, detail});
    transaction.log({task.fleet, "task.changed", task.worker.address, std::to_string(task.id)});
}

void note_step(Transaction& transaction, const Task& task, std::string_view kind, const Act& act) {
    const std::string actor = !act.caller ? "bubbles" : act.caller->is_operator ? "operator" : act.caller->address;
    transaction.write("INSERT INTO task_steps (task, kind, actor, note, request_key) VALUES ($1, $2, $3, $4, $5)",
                      {task.id, kind, actor, act.note, act.key()});
    transaction.log(
        {task.fleet, fmt::format("task.{}", kind), task.worker.address, fmt::format("{} by {}", task.id, actor)});
}

bool was_taken(Transaction& transaction, const Task& task, const Act& act) {
    if (transaction.read("SELECT FROM task_steps WHERE task = $1 AND request_key = $2", {task.id, act.key()}).empty())
        return false;
    // The overseer may never have heard of it, if its commit was not heard either.
    transaction.log({task.fleet, "task.changed", task.worker.address, std::to_string(task.id)});
    return true;
}

void tell_party(Transaction& transaction, const Party& party, const std::string& subject, const std::string& body,
                bool needs_action) {
    if (party.deleted) return;
    Bubble reader = load_bubble(transaction, party.id);
    tell(transaction, reader, subject, body, needs_action && reader.is_root());
    wake_at_once(transaction, party.id);
}

void start_if_ready(Transaction& transaction, Task& task, const std::string& note) {
    settle_waiting(transaction, task, note);
    if (!task.is_open()) settle_dependents(transaction, task.id, {task});
}

void send_back(Transaction& transaction, Task& task, const std::string& why, const std::string& particulars) {
    const int64_t left = task.attempts - task.attempt;
    if (left <= 0) {
        // A failed check's output is in the evidence.
        return end_task(
            transaction, task,
            {TaskState::failed, why + ", on the last attempt", task.state == TaskState::verifying ? particulars : ""});
    }
    move_task(transaction, task, TaskState::assigned, why);
    tell_party(transaction, task.worker, task_subject(task, "is back with you"),
               fmt::format("Task {} is not done: {}.\n{}You may submit it {} more time{}. {}", task.id, why,
                           particulars, left, left == 1 ? "" : "s", how_to_submit(task)));
}

void ask_verifier(Transaction& transaction, Task& task) {
    move_task(transaction, task, TaskState::verifying, "waits for " + task.verifier.name());
    const WholeTask whole = load_whole_task(transaction, task.id);
    tell_party(transaction, task.verifier, task_subject(task, verdict_wanted),
               fmt::format("{}\nThe task, from {}:\n{}{}", how_to_verify(task), task.assigner.name(),
                           set_off(fmt::format("{}\n{}", task.title, body_for_mail(whole))), evidence_of(whole)),
               true);
}

void end_task(Transaction& transaction, Task& task, const Ending& ending) {
    const TaskState before = task.state;
    close_task(transaction, task, ending);
    report_ending(transaction, task, ending, before);
    settle_dependents(transaction, task.id, {});
}

}  // namespace bubbles

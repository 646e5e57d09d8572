#include "supervisor/tasks/task.hpp"

#include "supervisor/fleet/own.hpp"

namespace bubbles {
namespace {

Party read_party(Row& row) {
    return {row.id<BubbleId>(), row.text(), row.text(), row.flag()};
}

std::vector<int64_t> read_id_column(Row& row) {
    std::vector<int64_t> ids;
    for (const std::string& word : split(row.text(), ' ')) ids.push_back(parse_integer(word).value_or(0));
    return ids;
}

Task read_task(Row& row) {
    return {.id = row.integer(),
            .fleet = row.id<FleetId>(),
            .assigner = read_party(row),
            .by_operator = row.flag(),
            .worker = read_party(row),
            .verifier = read_party(row),
            .title = row.text(),
            .depends_on = read_id_column(row),
            .check_count = row.integer(),
            .approval = row.integer(),
            .deadline = row.time(),
            .assigned_at = row.time(),
            .state = named<TaskState>(row.text()),
            .detail = row.text(),
            .state_since = row.time(),
            .started_at = row.time(),
            .reminded_at = row.time(),
            .attempt = row.integer(),
            .attempts = row.integer(),
            .commit = row.text(),
            .uncommitted_files = row.integer(),
            .cost = row.integer()};
}

CheckResult read_result(Row& row) {
    return {row.text(), named<CheckVerdict>(row.text()), static_cast<int>(row.integer()), Span(row.integer()),
            row.text()};
}

}  // namespace

std::string Party::name() const {
    return address == root_address ? "the operator" : fmt::format("{} ({})", address, printable(persona));
}

Record record_of(const Task& task) {
    return {{"id", task.id},
            {"title", task.title},
            {"state", name_of(task.state)},
            {"detail", null_if_empty(task.detail)},
            {"assigner", task.assigner.address},
            {"assigner_persona", task.assigner.persona},
            {"by_operator", task.by_operator},
            {"worker", task.worker.address},
            {"worker_persona", task.worker.persona},
            {"verifier", null_if_empty(task.verifier.address)},
            {"verifier_persona", null_if_empty(task.verifier.persona)},
            {"depends_on", List(task.depends_on.begin(), task.depends_on.end())},
            {"check_count", task.check_count},
            {"approval", task.approval == 0 ? Value() : Value(task.approval)},
            {"attempt", task.attempt},
            {"attempts", task.attempts},
            {"deadline", null_if_empty(task.deadline)},
            {"assigned_at", task.assigned_at},
            {"started_at", null_if_empty(task.started_at)},
            {"state_since", task.state_since},
            {"commit", null_if_empty(task.commit)},
            {"uncommitted_files", task.commit.empty() ? Value() : Value(task.uncommitted_files)},
            {"cost_usd", task.cost == 0 ? Value() : Value(in_dollars(task.cost))}};
}

Record record_of(const WholeTask& task) {
    List results;
    for (const CheckResult& result : task.results) results.emplace_back(record_of(result));
    List steps;
    for (const auto& [at, kind, actor, note] : task.steps) {
        steps.emplace_back(Record{{"at", at}, {"kind", kind}, {"by", actor}, {"note", null_if_empty(note)}});
    }
    Record record = record_of(static_cast<const Task&>(task));
    record.append("body", task.body);
    record.append("dir", task.dir);
    record.append("checks", task.checks);
    record.append("note", null_if_empty(task.note));
    record.append("results", std::move(results));
    record.append("steps", std::move(steps));
    return record;
}

std::vector<Task> select_tasks(Transaction& transaction, std::string_view condition, const Parameters& parameters) {
    // With a plain join, a plan may walk through every bubble for one task.
    const auto party = [](std::string_view column) {
        return fmt::format(
            "LATERAL (SELECT id, address, persona, deleted_at, subtree_cost FROM bubbles WHERE id = t.{} LIMIT 1)",
            column);
    };
    const std::string sql = fmt::format(
        "SELECT t.id, t.fleet, a.id, a.address, a.persona, a.deleted_at IS NOT NULL, t.by_operator, "
        "w.id, w.address, w.persona, w.deleted_at IS NOT NULL, v.id, v.address, v.persona, v.deleted_at IS NOT NULL, "
        "title, (SELECT string_agg(needs::text, ' ' ORDER BY needs) FROM task_dependencies WHERE task = t.id), "
        "cardinality(checks), approval, deadline, assigned_at, t.state, t.detail, t.state_since, started_at, "
        "reminded_at, attempt, attempts, commit_id, uncommitted_files, "
        "t.cost + greatest(0, w.subtree_cost - cost_at_start) "
        "FROM tasks t JOIN {} a ON true JOIN {} w ON true LEFT JOIN {} v ON true WHERE {}",
        party("assigner"), party("worker"), party("verifier"), condition);
    return read_each(transaction.read(sql, parameters), read_task);
}

Task load_task(Transaction& transaction, int64_t id) {
    return select_tasks(transaction, "t.id = $1", {id}).at(0);
}

WholeTask load_whole_task(Transaction& transaction, int64_t id) {
    Row row = transaction
                  .read(
                      "SELECT body, dir, to_json(checks), t.note FROM tasks t JOIN bubbles w ON w.id = worker "
                      "WHERE t.id = $1",
                      {id})
                  .at(0);
    Rows results = transaction.read(
        "SELECT command, verdict, status, took_ms, output FROM check_results WHERE task = $1 ORDER BY place", {id});
    Rows steps = transaction.read(
        "SELECT at, kind, actor, note FROM task_steps WHERE task = $1 ORDER BY id DESC LIMIT 100", {id});
    std::ranges::reverse(steps);
    const auto read_step = [](Row& step) { return TaskStep{step.time(), step.text(), step.text(), step.text()}; };
    return {load_task(transaction, id),
            row.text(),
            row.text(),
            row.texts(),
            row.text(),
            read_each(std::move(results), read_result),
            read_each(std::move(steps), read_step)};
}

Task find_task(Transaction& transaction, const Caller& caller, int64_t id) {
    auto found = select_tasks(transaction, "t.id = $1 AND t.fleet + 0 = $2", {id, caller.fleet});
    if (found.empty()) fail(Code::not_found, "there is no task {}; see: bubblesctl task list", id);
    Task& task = found.front();
    if (task.worker.id != caller.self && !task.is_assigned_by(caller) && !task.is_verified_by(caller)) {
        require_operator(caller, "deal with a task in which it has no part");
    }
    return std::move(task);
}

std::vector<Task> list_tasks(Transaction& transaction, const Caller& caller, const std::optional<std::string>& name,
                             int64_t ended) {
    std::optional<BubbleId> party;
    if (name || !caller.is_operator) party = find_own(transaction, caller, name.value_or(""), "see another's tasks").id;
    // OFFSET keeps the plan from walking through the fleet's tasks, newest first, for those of one bubble.
    const std::string chosen =
        fmt::format("SELECT id FROM {} t WHERE fleet = $1 AND ($3 OR (assigner = $2 AND NOT by_operator))",
                    party ? "(SELECT * FROM tasks WHERE $2 IN (assigner, worker, verifier) OFFSET 0)" : "tasks");
    return select_tasks(
        transaction,
        fmt::format("t.id = ANY (ARRAY({0} AND {1} UNION ALL ({0} AND NOT {1} ORDER BY state_since DESC LIMIT $4))) "
                    "ORDER BY t.id",
                    chosen, task_is_open),
        {caller.fleet, party, caller.is_operator || caller.address != root_address, ended});
}

std::string id_list(const std::vector<int64_t>& ids, std::string_view separator) {
    std::vector<std::string> words;
    words.reserve(ids.size());
    for (const int64_t id : ids) words.push_back(std::to_string(id));
    return join(words, separator);
}

}  // namespace bubbles

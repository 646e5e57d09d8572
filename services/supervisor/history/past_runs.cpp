#include "supervisor/history/past_runs.hpp"

#include "common/limits.hpp"
#include "common/line_reader.hpp"
#include "common/recording_files.hpp"
#include "common/text.hpp"
#include "supervisor/fleet/lookup.hpp"
#include "supervisor/messages/filing.hpp"

namespace bubbles {
namespace {

constexpr int64_t most_runs_listed = 10000;

PastRun read_past_run(Row& row) {
    return {row.integer(), row.id<BubbleId>(), row.text(),    row.text(), row.flag(), row.text(), row.text(),
            row.text(),    row.text(),         row.text(),    row.text(), row.text(), row.text(), row.texts(),
            row.integer(), row.flag(),         row.flag(),    row.time(), row.time(), row.text(), row.text(),
            row.integer(), row.integer(),      row.integer(), row.flag(), row.flag(), row.text()};
}

std::optional<std::string> read_filter_text(Options& options, std::string_view key) {
    auto text = options.text(key);
    if (text) require_text(key, *text, 4 * limits::kib);
    return text;
}

}  // namespace

std::vector<PastRun> select_runs(Transaction& transaction, std::string_view rest, const Parameters& parameters) {
    return read_each(
        transaction.read(
            fmt::format("SELECT r.id, b.id, b.address, b.persona, b.deleted_at IS NOT NULL, b.provider, "
                        "b.transcript_home, r.name, r.model, r.dir, r.repo, r.worktree, r.branch, to_json(r.sessions), "
                        "r.since_ms, r.run = b.run, r.is_growing, r.started_at, r.ended_at, r.outcome, "
                        "coalesce(r.title, left(array_to_string(b.command, ' '), 200)), r.tokens, r.cost, r.unpriced, "
                        "b.sandbox, b.headless, b.node "
                        "FROM recordings r JOIN bubbles b ON b.id = r.bubble WHERE {}",
                        rest),
            parameters),
        read_past_run);
}

void require_recorded_on(const std::string& node, const PastRun& run) {
    if (run.node == node) return;
    fail(Code::conflict, "run {} is recorded on the node {}; run this there, by: bubblesctl -H HOST", run.id, run.node);
}

RunFilter read_run_filter(Options& options) {
    RunFilter filter{read_filter_text(options, "address"), read_filter_text(options, "repo"),
                     read_filter_text(options, "worktree"), options.integer("id", 1, INT64_MAX)};
    filter.before = options.integer("before", 1, INT64_MAX).value_or(filter.before);
    filter.limit = options.integer("limit", 1, most_runs_listed).value_or(filter.limit);
    return filter;
}

std::vector<PastRun> list_runs(Transaction& transaction, const Caller& caller, const RunFilter& filter) {
    require_operator(caller, "read the history");
    std::string condition = "b.fleet = $1 AND r.id < $2";
    Parameters parameters{caller.fleet, filter.before, filter.limit};
    const auto narrow = [&](std::string_view by, const auto& value) {
        if (!value) return;
        parameters.emplace_back(*value);
        condition += " AND " + fmt::format(fmt::runtime(by), parameters.size());
    };
    narrow("r.id = ${0}", filter.id);
    narrow("${0}::text IN (b.address, b.persona)", filter.address);
    narrow("${0}::text IN (r.repo, regexp_replace(r.repo, '^.*/|\\.git$', '', 'g'))", filter.repo);
    narrow("${0}::text IN (r.branch, r.worktree)", filter.worktree);
    // The sum keeps the plan from walking through all runs, newest first, for those of one bubble.
    condition += filter.address ? " ORDER BY r.id + 0 DESC" : " ORDER BY r.id DESC";
    auto runs = select_runs(transaction, condition + " LIMIT $3", parameters);
    if (runs.empty() && filter.id && filter.before == INT64_MAX)
        fail(Code::not_found, "there is no run {}; see: bubblesctl history", *filter.id);
    // A name that no bubble ever had is refused, with its near matches.
    if (runs.empty() && filter.address &&
        transaction
            .read("SELECT FROM bubbles WHERE fleet = $1 AND $2::text IN (address, persona) LIMIT 1",
                  {caller.fleet, filter.address})
            .empty()) {
        find_bubble(transaction, caller, *filter.address);
    }
    return runs;
}

PastRun find_run(Transaction& transaction, const Caller& caller, int64_t id) {
    return list_runs(transaction, caller, {.id = id}).at(0);
}

std::optional<std::string> forget_run(Transaction& transaction, const Caller& caller, int64_t id) {
    const PastRun run = find_run(transaction, caller, id);
    if (run.is_running || run.is_growing)
        fail(Code::conflict, "run {} has not ended; run: bubblesctl stop {}", id, run.address);
    transaction.write("DELETE FROM recordings WHERE id = $1", {id});
    transaction.log({caller.fleet, "history.forgotten", run.address, fmt::format("run {}", id)});
    const bool is_shared = !transaction.read("SELECT FROM recordings WHERE name = $1", {run.name}).empty();
    return is_shared ? std::nullopt : std::optional(run.name);
}

std::vector<std::string> names_recorded_only_in(Transaction& transaction, FleetId fleet) {
    return read_each(transaction.read("SELECT r.name FROM recordings r JOIN bubbles b ON b.id = r.bubble "
                                      "GROUP BY r.name HAVING bool_and(b.fleet = $1)",
                                      {fleet}),
                     [](Row& row) { return row.text(); });
}

Record record_of(const PastRun& run, const Installation& installation) {
    const std::string conversation = conversation_file(installation, run.name);
    const std::string terminal = terminal_file(installation, run.name);
    List terminals;
    for (const std::string& file : {earlier_terminal_file(terminal), terminal}) {
        if (size_of_file(file) > 0) terminals.emplace_back(repaired(file));
    }
    return {{"id", run.id},
            {"address", run.address},
            {"persona", run.persona},
            {"deleted", run.deleted},
            {"provider", run.provider},
            {"model", null_if_empty(run.model)},
            {"node", run.node},
            {"dir", run.dir},
            {"repo", null_if_empty(run.repo)},
            {"worktree", null_if_empty(run.worktree)},
            {"branch", null_if_empty(run.branch)},
            {"session_id", run.sessions.empty() ? Value() : run.sessions.back()},
            {"running", run.is_running},
            {"started_at", run.started_at},
            {"ended_at", null_if_empty(run.ended_at)},
            {"outcome", null_if_empty(run.outcome)},
            {"title", null_if_empty(run.title)},
            {"tokens", run.tokens},
            {"cost_usd", in_dollars(run.cost)},
            {"unpriced_tokens", run.unpriced},
            {"conversation", size_of_file(conversation) > 0 ? repaired(conversation) : Value()},
            {"terminal", terminals}};
}

}  // namespace bubbles

#include "supervisor/approvals/approval.hpp"

#include "common/json.hpp"

namespace bubbles {
namespace {

Approval read_approval(Row& row) {
    return {.id = row.integer(),
            .bubble = row.id<BubbleId>(),
            .fleet = row.id<FleetId>(),
            .address = row.text(),
            .persona = row.text(),
            .question = {row.text(), row.text(), parse_json(row.text())},
            .is_dialog = row.flag(),
            .asked_at = row.time(),
            .decision = row.text(),
            .decided_by = row.text(),
            .decided_at = row.time(),
            .reason = row.text(),
            .answers = row.texts()};
}

}  // namespace

Value fit_for_the_bus(const Value& value, int depth) {
    constexpr int deepest = 12;
    const bool nests = value.is<List>() || value.is<Record>();
    if (nests && depth == deepest) return repaired(to_json(value));
    if (value.is<List>()) {
        List list;
        for (const Value& item : value.list()) list.push_back(fit_for_the_bus(item, depth + 1));
        return list;
    }
    if (value.is<Record>()) {
        Record record;
        for (const Field& field : value.record())
            record.append(repaired(field.key), fit_for_the_bus(field.value, depth + 1));
        return record;
    }
    return value.is<std::string>() ? repaired(value.text()) : value;
}

Record record_of(const Approval& approval) {
    return {{"id", approval.id},
            {"address", approval.address},
            {"persona", approval.persona},
            {"kind", approval.question.kind},
            {"tool", approval.question.tool},
            {"input", fit_for_the_bus(approval.question.input)},
            {"is_dialog", approval.is_dialog},
            {"asked_at", approval.asked_at},
            {"decision", null_if_empty(approval.decision)},
            {"decided_by", null_if_empty(approval.decided_by)},
            {"decided_at", null_if_empty(approval.decided_at)},
            {"reason", null_if_empty(approval.answers.empty() ? approval.reason : join(approval.answers, "; "))}};
}

std::vector<Approval> select_approvals(Transaction& transaction, std::string_view condition,
                                       const Parameters& parameters) {
    const std::string sql = fmt::format(
        "SELECT a.id, bubble, a.fleet, address, persona, kind, tool, input, is_dialog(kind, tool), asked_at, decision, "
        "decided_by, decided_at, reason, to_json(answers) FROM approvals a JOIN bubbles b ON b.id = bubble "
        "WHERE (deleted_at IS NULL OR decision IS NOT NULL) AND {}",
        condition);
    return read_each(transaction.read(sql, parameters), read_approval);
}

Approval open_approval(Transaction& transaction, const Bubble& asker, const std::optional<std::string>& key,
                       const Question& question) {
    if (auto known = select_approvals(transaction, "bubble = $1 AND a.request_key = $2", {asker.id, key});
        !known.empty()) {
        return std::move(known.front());
    }
    const std::string tool = shortened(repaired(question.tool), 200);
    const int64_t id = transaction
                           .write(
                               "INSERT INTO approvals (fleet, bubble, kind, tool, input, request_key) "
                               "VALUES ($1, $2, $3, $4, $5, $6) RETURNING id",
                               {asker.fleet, asker.id, question.kind, tool, to_json(question.input), key})
                           .at(0)
                           .integer();
    log_event(transaction, asker, "approval.asked", fmt::format("{} {} {}", id, question.kind, tool));
    return select_approvals(transaction, "a.id = $1", {id}).at(0);
}

void record_decision(Transaction& transaction, const Approval& approval, const Decision& decision) {
    transaction.write(
        "UPDATE approvals SET decision = $2, decided_by = $3, decided_at = clock_timestamp(), reason = nullif($4, ''), "
        "answers = $5 WHERE id = $1",
        {approval.id, decision.decision, decision.by, decision.reason, decision.answers});
    transaction.log({approval.fleet, "approval.decided", approval.address,
                     fmt::format("{} {} by {}", approval.id, decision.decision, decision.by)});
    // So that the runtime passes the verdict on.
    transaction.touch(approval.bubble);
}

}  // namespace bubbles

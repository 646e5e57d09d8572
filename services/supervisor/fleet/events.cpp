#include "supervisor/fleet/events.hpp"

namespace bubbles {

Commit seal(Transaction& transaction) {
    if (transaction.events().empty() && transaction.touched().empty()) return {};
    std::vector<FleetId> fleets;
    std::vector<std::string> kinds;
    std::vector<std::string> addresses;
    std::vector<std::string> details;
    for (const Event& event : transaction.events()) {
        fleets.push_back(event.fleet);
        kinds.push_back(event.kind);
        addresses.push_back(event.address);
        details.push_back(event.detail);
    }
    Rows changed =
        transaction.write_last(fmt::format("WITH logged AS (INSERT INTO events (fleet, kind, address, detail) "
                                           "SELECT * FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[])) "
                                           "SELECT {} FROM bubbles WHERE id = ANY($5) ORDER BY id",
                                           bubble_columns),
                               {fleets, kinds, addresses, details, transaction.touched()});
    return {read_each(std::move(changed), read_bubble), transaction.events()};
}

Commit snapshot(Transaction& transaction) {
    return {select_bubbles(transaction, "deleted_at IS NULL OR run IS NOT NULL ORDER BY id", {})};
}

std::vector<LoggedEvent> read_events(Transaction& transaction, const Caller& caller,
                                     const std::optional<std::string>& after, int64_t limit) {
    require_operator(caller, "read the event log");
    const auto cursor = after ? parse_integer(*after) : 0;
    if (!cursor)
        fail(Code::invalid, "{} is not a cursor; take one from an event, or 0 for the start", in_quotes(*after));
    auto events = read_each(
        transaction.read(fmt::format("SELECT id, at, kind, address, detail FROM events WHERE fleet = $1 AND id > $2 "
                                     "ORDER BY id {} LIMIT $3",
                                     after ? "ASC" : "DESC"),
                         {caller.fleet, cursor, limit}),
        [](Row& row) {
            return LoggedEvent{row.integer(), row.time(), row.text(), row.text(), row.text()};
        });
    if (!after) std::ranges::reverse(events);
    return events;
}

Record record_of(const LoggedEvent& event) {
    return {{"cursor", std::to_string(event.cursor)},
            {"at", event.at},
            {"kind", event.kind},
            {"address", null_if_empty(event.address)},
            {"detail", null_if_empty(event.detail)}};
}

}  // namespace bubbles

#include "supervisor/messages/message.hpp"

#include <set>

#include "common/peer_address.hpp"
#include "supervisor/messages/runaway.hpp"

namespace bubbles {
namespace {

Message read_message(Row& row) {
    return {.id = row.integer(),
            .from = row.text(),
            .from_persona = row.text(),
            .by_operator = row.flag(),
            .to = row.text(),
            .to_persona = row.text(),
            .subject = row.text(),
            .body = row.text(),
            .urgent = row.flag(),
            .reply_to = row.integer(),
            .thread = row.integer(),
            .sent_at = row.time(),
            .read_at = row.time(),
            .replied = row.flag(),
            .by_bubbles = row.flag(),
            .webhook = row.text(),
            .schedule = row.integer(),
            .muted = row.flag(),
            .held = row.flag(),
            .needs_reply = row.flag(),
            .passage = row.text()};
}

}  // namespace

Record record_of(const Message& message) {
    return {{"id", message.id},
            {"from", message.from},
            {"from_persona", message.from_persona},
            {"by_operator", message.by_operator},
            {"by_bubbles", message.by_bubbles},
            {"webhook", null_if_empty(message.webhook)},
            {"peer", null_if_empty(peer_of(message.from))},
            {"schedule", message.schedule == 0 ? Value() : Value(message.schedule)},
            {"to", message.to},
            {"to_persona", message.to_persona},
            {"subject", message.subject},
            {"body", message.body},
            {"reply_to", message.reply_to == 0 ? Value() : Value(message.reply_to)},
            {"thread", message.thread},
            {"urgent", message.urgent},
            {"needs_reply", message.needs_reply},
            {"muted", message.muted},
            {"held", message.held},
            {"status", message.status()},
            {"sent_at", message.sent_at},
            {"read_at", null_if_empty(message.read_at)}};
}

std::vector<Message> select_messages(Transaction& transaction, std::string_view choice, const Page& page,
                                     Parameters parameters) {
    parameters.emplace_back(page.limit);
    parameters.emplace_back(page.body_bytes);
    // octet_length does not fetch a body, so those past the budget are never read.
    const std::string sql = fmt::format(
        "SELECT m.id, s.address, CASE WHEN by_bubbles THEN coalesce('webhook:' || webhook, 'Bubbles') ELSE s.persona "
        "END, by_operator, r.address, "
        "r.persona, subject, body, urgent, reply_to, coalesce(thread, m.id), sent_at, read_at, replied_at IS NOT NULL, "
        "by_bubbles AND webhook IS NULL, webhook, m.schedule, m.muted, m.held, needs_reply, passage "
        "FROM (SELECT *, row_number() OVER w AS place, sum(octet_length(subject) + octet_length(body)) OVER w AS bytes "
        "      FROM messages WHERE id = ANY(ARRAY({0} ORDER BY id {1} LIMIT ${2})) WINDOW w AS (ORDER BY id {1})) m "
        "JOIN bubbles s ON s.id = sender JOIN bubbles r ON r.id = recipient "
        "WHERE place = 1 OR bytes <= ${3} ORDER BY m.id",
        choice, page.end == End::oldest ? "ASC" : "DESC", parameters.size() - 1, parameters.size());
    return read_each(transaction.read(sql, parameters), read_message);
}

void mark_read(Transaction& transaction, BubbleId reader, const std::vector<int64_t>& ids) {
    if (ids.empty()) return;
    // The conditions are put so that only the ids' index fits. Another would be read through all unread mail.
    Rows marked = transaction.write(
        "UPDATE messages SET read_at = now(), watched_since = CASE WHEN needs_reply THEN watched_since END "
        "WHERE id = ANY($2) AND recipient + 0 = $1 AND num_nulls(read_at) = 1 AND NOT held RETURNING id, sender, muted",
        {reader, ids});
    if (marked.empty()) return;
    std::vector<int64_t> counted;
    std::set<BubbleId> heard;
    for (Row& row : marked) {
        const int64_t id = row.integer();
        heard.insert(row.id<BubbleId>());
        if (!row.flag()) counted.push_back(id);
    }
    continue_chain(transaction, reader, counted);
    Bubble bubble{.id = reader};
    // Whatever is still unread is announced afresh, in case the agent stops short of it.
    update_bubble(transaction, bubble, "unread = unread - $2, reads = reads + 1, announced = 0, unread_since = now()",
                  {reader, counted.size()});
    log_event(transaction, bubble, "mail.read", std::to_string(marked.size()));
    if (!bubble.is_root()) return;

    heard.erase(reader);
    for (const BubbleId sender : heard) {
        transaction.write(
            "UPDATE bubbles SET last_subject = (SELECT subject FROM messages WHERE recipient = $2 AND read_at IS NULL "
            "AND sender = $1 AND NOT muted ORDER BY id DESC LIMIT 1) WHERE id = $1",
            {sender, reader});
        transaction.touch(sender);
    }
}

void mark_announced(Transaction& transaction, Bubble& bubble, int64_t newest) {
    // A confirmation may trail the reading of that mail, and then says nothing about what is unread.
    update_bubble(
        transaction, bubble,
        "announced = CASE WHEN (SELECT min(id) FROM messages WHERE recipient = $1 AND read_at IS NULL "
        "AND NOT muted AND NOT held) <= $2 THEN greatest(announced, least($2, newest_mail)) ELSE announced END",
        {bubble.id, newest});
}

void announce_afresh(Transaction& transaction, Bubble& bubble) {
    update_bubble(transaction, bubble, "announced = 0", {bubble.id});
}

}  // namespace bubbles

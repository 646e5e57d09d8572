#include "supervisor/messages/message.hpp"

#include <set>

#include "supervisor/fleet/contacts.hpp"
#include "supervisor/fleet/runs.hpp"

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
            .replied = row.flag()};
}

}  // namespace

Record record_of(const Message& message) {
    return {{"id", message.id},
            {"from", message.from},
            {"from_persona", message.from_persona},
            {"by_operator", message.by_operator},
            {"to", message.to},
            {"to_persona", message.to_persona},
            {"subject", message.subject},
            {"body", message.body},
            {"reply_to", message.reply_to == 0 ? Value() : Value(message.reply_to)},
            {"thread", message.thread},
            {"urgent", message.urgent},
            {"status", message.status()},
            {"sent_at", message.sent_at},
            {"read_at", null_if_empty(message.read_at)}};
}

std::optional<int64_t> file_message(Transaction& transaction, const Caller& sender, Bubble& recipient,
                                    const Letter& letter) {
    Rows filed = transaction.write(
        "WITH filed AS (INSERT INTO messages "
        "(fleet, sender, recipient, by_operator, subject, body, urgent, reply_to, thread, request_key) "
        "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) "
        "ON CONFLICT (sender, request_key, recipient) WHERE request_key IS NOT NULL DO NOTHING RETURNING id) "
        "UPDATE bubbles SET unread = unread + 1, newest_mail = filed.id, "
        "newest_urgent = CASE WHEN $7 THEN filed.id ELSE newest_urgent END "
        "FROM filed WHERE bubbles.id = $3 RETURNING filed.id",
        {sender.fleet, sender.self, recipient.id, sender.is_operator, letter.subject, letter.body, letter.urgent,
         letter.reply_to, letter.thread, letter.request_key});
    if (filed.empty()) return std::nullopt;
    const int64_t id = filed.front().integer();
    transaction.touch(recipient.id);
    log_event(transaction, recipient, "mail.sent", fmt::format("{} from {}", id, sender.address));

    if (recipient.id != sender.self) {
        if (recipient.is_root()) {
            transaction.write("UPDATE bubbles SET last_subject = $2 WHERE id = $1", {sender.self, letter.subject});
            transaction.touch(sender.self);
        } else if (!knows_by_birth(recipient.address, sender.address)) {
            transaction.write("INSERT INTO contacts VALUES ($1, $2) ON CONFLICT DO NOTHING",
                              {recipient.id, sender.self});
        }
    }
    if (mail_wakes(recipient)) wake(transaction, recipient);
    return id;
}

std::vector<Message> select_messages(Transaction& transaction, std::string_view choice, const Page& page,
                                     Parameters parameters) {
    parameters.emplace_back(page.limit);
    parameters.emplace_back(page.body_bytes);
    // octet_length does not fetch a body, so those past the budget are never read.
    const std::string sql = fmt::format(
        "SELECT m.id, s.address, s.persona, by_operator, r.address, r.persona, subject, body, urgent, reply_to, "
        "coalesce(thread, m.id), sent_at, read_at, replied_at IS NOT NULL "
        "FROM (SELECT *, row_number() OVER w AS place, sum(octet_length(subject) + octet_length(body)) OVER w AS bytes "
        "      FROM messages WHERE id = ANY(ARRAY({0} ORDER BY id {1} LIMIT ${2})) WINDOW w AS (ORDER BY id {1})) m "
        "JOIN bubbles s ON s.id = sender JOIN bubbles r ON r.id = recipient "
        "WHERE place = 1 OR bytes <= ${3} ORDER BY m.id",
        choice, page.end == End::oldest ? "ASC" : "DESC", parameters.size() - 1, parameters.size());
    return read_each(transaction.read(sql, parameters), read_message);
}

void mark_read(Transaction& transaction, BubbleId reader, const std::vector<int64_t>& ids) {
    if (ids.empty()) return;
    Rows senders = transaction.write(
        "UPDATE messages SET read_at = now() WHERE id = ANY($2) AND recipient + 0 = $1 AND read_at IS NULL "
        "RETURNING sender",
        {reader, ids});
    if (senders.empty()) return;
    Bubble bubble{.id = reader};
    // Whatever is still unread is announced afresh, in case the agent stops short of it.
    update_bubble(transaction, bubble, "unread = unread - $2, reads = reads + 1, announced = 0",
                  {reader, senders.size()});
    log_event(transaction, bubble, "mail.read", std::to_string(senders.size()));
    if (!bubble.is_root()) return;

    std::set<BubbleId> heard;
    for (Row& row : senders) heard.insert(row.id<BubbleId>());
    heard.erase(reader);
    for (const BubbleId sender : heard) {
        transaction.write(
            "UPDATE bubbles SET last_subject = (SELECT subject FROM messages WHERE recipient = $2 AND read_at IS NULL "
            "AND sender = $1 ORDER BY id DESC LIMIT 1) WHERE id = $1",
            {sender, reader});
        transaction.touch(sender);
    }
}

void mark_announced(Transaction& transaction, Bubble& bubble, int64_t newest) {
    // A confirmation may trail the reading of that mail, and then says nothing about what is unread.
    update_bubble(transaction, bubble,
                  "announced = CASE WHEN (SELECT min(id) FROM messages WHERE recipient = $1 AND read_at IS NULL) <= $2 "
                  "THEN greatest(announced, least($2, newest_mail)) ELSE announced END",
                  {bubble.id, newest});
}

}  // namespace bubbles

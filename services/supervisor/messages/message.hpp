// The message log: reading messages, and marking them read. Who may do so is decided above this.
#pragma once

#include "supervisor/messages/filing.hpp"

namespace bubbles {

struct Message {
    int64_t id = 0;
    std::string from;
    std::string from_persona;
    bool by_operator = false;
    std::string to;
    std::string to_persona;
    std::string subject;
    std::string body;
    bool urgent = false;
    int64_t reply_to = 0;
    int64_t thread = 0;
    std::string sent_at;
    std::string read_at;
    bool replied = false;
    bool by_bubbles = false;
    std::string webhook;
    int64_t schedule = 0;
    bool muted = false;
    bool held = false;
    bool needs_reply = false;
    std::string passage;  // of mail to a peer, until it is known to have arrived

    std::string_view status() const {
        if (!passage.empty()) return passage;
        return replied ? "replied" : read_at.empty() ? "delivered" : "read";
    }
};
Record record_of(const Message& message);

enum class End { oldest, newest };
struct Page {
    End end = End::newest;
    int64_t limit = 50;
    size_t body_bytes = 0;  // it stops before passing this, but always holds one message if there is one
};
// `choice` selects the ids to choose from; it gets its parameters as $1 and so on. The result is oldest first.
std::vector<Message> select_messages(Transaction& transaction, std::string_view choice, const Page& page,
                                     Parameters parameters);

// Those of `ids` that are in this bubble's inbox, unread and not held.
void mark_read(Transaction& transaction, BubbleId reader, const std::vector<int64_t>& ids);

// The agent confirmed a notice of its mail up to `newest`.
void mark_announced(Transaction& transaction, Bubble& bubble, int64_t newest);
void announce_afresh(Transaction& transaction, Bubble& bubble);

}  // namespace bubbles

// Mail as threads.
#pragma once

#include <string>
#include <vector>

#include "cli/monitor/model/fleet.hpp"
#include "cli/monitor/ui/style.hpp"

namespace bubbles::monitor {

// Oldest first, and never empty.
using Thread = std::vector<Message>;

// The one with the latest message comes first.
std::vector<Thread> threads_of(std::vector<Message> messages);

// "0.1 api → you"
std::string parties_of(const Message& message);
Line line_of(const Thread& thread, int parties_width);
// Its heading with the receipt, then its body.
void add_message(Document& document, const Message& message, int width);

struct Reply {
    std::string to;
    std::string subject;
    int64_t reply_to = 0;  // 0 in a thread between agents, where the operator has no message to answer
};
Reply reply_to(const Thread& thread);

}  // namespace bubbles::monitor

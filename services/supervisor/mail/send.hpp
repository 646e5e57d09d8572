// Sending mail.
#pragma once

#include "common/options.hpp"
#include "supervisor/fleet/caller.hpp"

namespace bubbles {

struct SendRequest {
    std::string to;  // a bubble, or "@group"
    std::string subject;
    std::string body;
    std::optional<int64_t> reply_to;
    bool urgent = false;
    std::string request_id;
};
// Reads reply_to and urgent.
SendRequest read_send_request(std::string to, std::string subject, std::string body, Options& options);

struct Delivery {
    int64_t id = 0;
    Bubble recipient;
};
// To all of the recipients, or to none.
std::vector<Delivery> send(Transaction& transaction, const Caller& caller, const SendRequest& request);

}  // namespace bubbles

#include "cli/monitor/views/compose.hpp"

#include "cli/monitor/model/suggestions.hpp"
#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/views/dialogs.hpp"
#include "common/error.hpp"
#include "common/limits.hpp"

namespace bubbles::monitor {
namespace {

void open_letter(Desk& desk, const Reply& start, FormPlan plan, std::vector<int64_t> answered = {}) {
    plan.fields = {{.label = "To",
                    .value = start.to,
                    .about = "an address, a persona or @group",
                    .suggest = [&desk](const std::string& typed) { return suggest_recipients(typed, desk.fleet); }},
                   {.label = "Subject", .value = start.subject},
                   {.label = "Body", .about = "ctrl+s sends", .lines = Lines::many},
                   yes_or_no("Urgent", false, "")};
    plan.finish = [&desk, start, answered = std::move(answered)](const Form& form, const std::string& request_id) {
        const std::string to(trimmed(form.value("To")));
        if (to.empty()) fail(Code::invalid, "Say whom it is for.");
        require_text("the body", form.value("Body"), limits::body_bytes);
        Record options{{"urgent", form.is_yes("Urgent")}, {"request_id", request_id}};
        if (start.reply_to != 0) options.set("reply_to", start.reply_to);
        const size_t count =
            desk.supervisor.send(desk.place_of(to), form.value("Subject"), form.value("Body"), options);
        desk.supervisor.mark_read(desk.path(), answered);
        desk.say("Sent to " + (count == 1 ? desk.fleet.name_of(to) : counted(count, "bubble")) + '.');
    };
    open_form(desk, std::move(plan));
}

}  // namespace

void compose(Desk& desk, const std::string& to) {
    const std::string title = to.empty() ? "New mail" : "Mail to " + desk.fleet.name_of(to);
    open_letter(desk, {to}, {.title = title, .draft = "mail " + to, .focus = to.empty() ? "To" : "Subject"});
}

void compose_reply(Desk& desk, const Thread& thread) {
    const Reply reply = reply_to(thread);
    std::vector<int64_t> answered;
    for (const Message& message : thread) {
        if (message.id == reply.reply_to && message.is_unread_by_you()) answered.push_back(message.id);
    }
    open_letter(desk, reply,
                {.title = "Reply to " + desk.fleet.name_of(reply.to),
                 .draft = fmt::format("reply {}", thread.back().thread),
                 .focus = "Body"},
                std::move(answered));
}

}  // namespace bubbles::monitor

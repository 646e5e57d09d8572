#include "cli/monitor/views/answers.hpp"

#include "cli/monitor/views/dialogs.hpp"

namespace bubbles::monitor {
namespace {

void settle(Desk& desk, const Need& need, const std::string& verb) {
    desk.say(verb + ' ' + need.address + ' ' + shortened(need.persona, 20) + '.');
    desk.catch_up({"approval"}, {need.address});
}

}  // namespace

void allow(Desk& desk, const Need& need) {
    desk.supervisor.approve(desk.path(), need.id);
    settle(desk, need, "Allowed");
}

void refuse(Desk& desk, const Need& need, const std::string& reason) {
    desk.supervisor.deny(desk.path(), need.id, reason);
    settle(desk, need, "Refused");
}

void ask_for_reason(Desk& desk, const Need& need) {
    open_form(desk, {.title = "Refuse " + need.address + ' ' + need.persona,
                     .draft = need.key,
                     .fields = {{.label = "Reason", .about = "what it should do instead"}},
                     .finish = [&desk, need](const Form& form, const std::string& /*request_id*/) {
                         refuse(desk, need, form.value("Reason"));
                     }});
}

void answer(Desk& desk, const Need& need, const Texts& answers) {
    desk.supervisor.answer(desk.path(), need.id, answers);
    settle(desk, need, "Answered");
}

void dismiss(Desk& desk, const Need& need) {
    if (need.kind == Need::Kind::mail) {
        desk.supervisor.mark_read(desk.path(), {need.id});
    } else {
        desk.supervisor.dismiss(desk.place_of(need.address));
    }
    desk.catch_up({"mail"}, {std::string(root_address), need.address});
}

}  // namespace bubbles::monitor

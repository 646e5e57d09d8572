#include "cli/monitor/views/service_dialogs.hpp"

#include <fmt/core.h>

#include "cli/monitor/views/dialogs.hpp"
#include "dbus/client/linger.hpp"

namespace bubbles::monitor {

void confirm_update(Desk& desk) {
    desk.refresh_services();
    const Record& update = desk.gauges.update;
    if (!desk.gauges.update_is_ready()) return desk.say(update["detail"].text());
    open_confirm(desk, {.title = "Update to " + update["ready"].text() + '?',
                        .text = "The supervisor restarts. Agents keep their processes and their screens.\n"
                                "This monitor is replaced when you next open it.",
                        .yes = [&desk] { desk.supervisor.apply_update(); }});
}

void advise_on_logout(Desk& desk) {
    if (!client::logout_ends_fleet()) return;
    const Installation& installation = desk.supervisor.installation();
    const std::string warning = fmt::format("Note: {}; {}", client::logout_warning, client::linger_remedy);
    if (client::linger_was_declined(installation)) return desk.complain(warning);
    open_confirm(desk, {.title = "Keep bubbles running after a logout?",
                        .text = warning + "\ny does that now.",
                        .yes = client::enable_linger,
                        .no = [&installation] { client::decline_linger(installation); }});
}

}  // namespace bubbles::monitor

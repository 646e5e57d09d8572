#include "supervisor/escalation/pushes.hpp"

#include "common/fetch/http.hpp"
#include "supervisor/jobs/errand.hpp"
#include "supervisor/messages/filing.hpp"

namespace bubbles {
namespace {

constexpr int64_t most_tries = 5;  // over a quarter of an hour
// Short of a bus call's usual 25 s even for both ways, since a trial is waited for.
constexpr std::chrono::seconds patience(12);

void run_command(const Push& push, const std::string& text, const Config::Escalation& settings,
                 const std::stop_token& stop) {
    Environment environment = Environment::for_children();
    environment.set("BUBBLES_FLEET", push.directory);
    environment.set("BUBBLES_TITLE", push.title);
    environment.set("BUBBLES_TEXT", text);
    const ErrandResult result = run_errand({{settings.command, environment}, text, patience}, stop);
    if (result.status == 0) return;
    const std::string said = shortened(printable(repaired(trimmed(result.errors))), 300);
    fail(Code::failed, "it ended with status {}{}{}", result.status, said.empty() ? "" : ": ", said);
}

void call_url(const Push& push, const std::string& text, const Config::Escalation& settings,
              const std::stop_token& stop) {
    HttpRequest request{.url = settings.url, .headers = settings.headers, .body = text, .patience = patience};
    request.headers.emplace_back("Content-Type: text/plain; charset=utf-8");
    request.headers.push_back("Title: Bubbles: " + push.title);
    const long status = fetch(request, stop).status;
    if (status / 100 == 2) return;
    fail(status >= 500 || status == 429 ? Code::unavailable : Code::failed, "the server answered with status {}",
         status);
}

}  // namespace

std::vector<std::string> ways_to_push(const Config::Escalation& settings) {
    std::vector<std::string> ways;
    if (!settings.command.empty()) ways.emplace_back("command");
    if (!settings.url.empty()) ways.emplace_back("url");
    return ways;
}

void queue_pushes(Transaction& transaction, FleetId fleet, std::string_view title, std::string_view text) {
    transaction.write(
        "INSERT INTO pushes (fleet, way, title, body) "
        "SELECT DISTINCT $1::bigint, unnest(push_ways), $2::text, $3::text FROM nodes",
        {fleet, title, text});
}

DuePushes take_due_pushes(Transaction& transaction, const Config::Escalation& settings) {
    const std::string ours =
        "FROM pushes WHERE (way = ANY($1) OR NOT EXISTS (SELECT FROM nodes WHERE way = ANY(push_ways)))";
    const Parameter ways = ways_to_push(settings);
    DuePushes due;
    if (transaction.read("SELECT " + ours + " LIMIT 1", {ways}).empty()) return due;
    due.pushes =
        read_each(transaction.write(
                      "UPDATE pushes p SET tries = tries + 1, due_at = now() + 2 ^ least(tries, 8) * interval '1 min' "
                      "FROM fleets f WHERE f.id = p.fleet AND p.id IN (SELECT id " +
                          ours +
                          " AND due_at <= now() "
                          "ORDER BY id LIMIT 8) "
                          "RETURNING p.id, p.fleet, f.dir, way, title, body, tries",
                      {ways}),
                  [](Row& row) {
                      return Push{row.integer(), row.id<FleetId>(), row.text(),   row.text(),
                                  row.text(),    row.text(),        row.integer()};
                  });
    due.next_in =
        Span(transaction.read("SELECT ceil(1000 * date_part('epoch', min(due_at) - now()))::bigint " + ours, {ways})
                 .at(0)
                 .integer());
    return due;
}

void send_push(const Push& push, const Config::Escalation& settings, const std::stop_token& stop) {
    const std::string text =
        fmt::format("{}: {}", printable(push.directory.substr(push.directory.rfind('/') + 1)), push.text);
    try {
        if (push.way == "command" && !settings.command.empty()) run_command(push, text, settings, stop);
        if (push.way == "url" && !settings.url.empty()) call_url(push, text, settings, stop);
    } catch (const Error& error) {
        fail(error.code(), "escalation.{} failed: {}", push.way, error.what());
    }
}

std::vector<std::string> send_trial(const std::string& directory, const Config::Escalation& settings,
                                    const std::stop_token& stop) {
    std::vector<std::string> ways = ways_to_push(settings);
    if (ways.empty()) {
        fail(Code::not_found,
             "neither escalation.command nor escalation.url is set; add one to the settings file, "
             "then run: bubblesctl daemon restart");
    }
    try {
        for (const std::string& way : ways) {
            send_push(
                {.directory = directory, .way = way, .title = "Trial", .text = "Escalations will come this way.\n"},
                settings, stop);
        }
    } catch (const Error& error) {
        // A client would take Code::unavailable for the supervisor's own absence.
        fail(Code::failed, "{}", error.what());
    }
    return ways;
}

void settle_push(Transaction& transaction, const Push& push, const std::optional<Error>& failure) {
    if (failure && failure->code() == Code::unavailable && push.tries < most_tries) return;
    transaction.write("DELETE FROM pushes WHERE id = $1", {push.id});
    if (!failure) return;
    tell_operator(transaction, push.fleet, "An escalation could not be pushed",
                  fmt::format("{}\nIt said: {}Check the setting, then run: bubblesctl escalation test", failure->what(),
                              push.text));
}

}  // namespace bubbles

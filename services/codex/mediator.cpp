#include "codex/mediator.hpp"

#include "common/error.hpp"
#include "common/json.hpp"

namespace bubbles::codex {
namespace {

// It begins the ids of our own requests and inputs.
constexpr std::string_view ours = "bubbles-";
constexpr auto plan_key = "plan";

// Null for what is not understood, which is passed on as it is.
Value understood(const std::string& line) {
    try {
        return parse_json(line);
    } catch (const Error&) {
        return {};
    }
}

Record with(Record record, const Record& changes) {
    for (const auto& [key, value] : changes) record.set(key, value);
    return record;
}

std::string with_parameters(const Value& message, Record parameters) {
    return to_json(with(message.record(), {{"params", std::move(parameters)}}));
}

std::string text_of_input(const Value& content) {
    std::string text;
    for (const Value& part : content.list()) text += part["text"].text();
    return text;
}

}  // namespace

Mediator::Mediator(Value settings, Ports ports)
    : settings_(std::move(settings)), ports_(std::move(ports)), forces_plan_mode_(hides_plans()) {}

void Mediator::from_screen(const std::string& line) {
    const Value message = understood(line);
    const std::string& method = message["method"].text();
    const Value& parameters = message["params"];
    const bool opens = method == "thread/start" || method == "thread/resume" || method == "thread/fork";
    if (opens && !parameters["ephemeral"].flag()) {
        opening_.insert(to_json(message["id"]));
        return ports_.to_server(with_parameters(message, for_thread(method, parameters.record())));
    }
    if (method == "turn/start" && opened_.contains(parameters["threadId"].text())) {
        enter_thread(parameters["threadId"].text());
        ports_.withdraw(plan_key);
        return ports_.to_server(with_parameters(message, for_turn(parameters.record())));
    }
    if (const std::string key = to_json(message["id"]); method.empty() && requests_.erase(key) > 0)
        ports_.withdraw(key);
    ports_.to_server(line);
}

Record Mediator::for_thread(const std::string& method, Record parameters) const {
    Record config = parameters["config"].record();
    if (settings_["hides_servers"].flag()) {
        for (const std::string& name : users_servers_) config.set(fmt::format("mcp_servers.{}.enabled", name), false);
    }
    parameters.set("config", with(std::move(config), settings_["config"].record()));
    // The screen's own tools read the user's other conversations, which would go around the contacts.
    if (method == "thread/start") parameters.set("dynamicTools", Value());
    return with(std::move(parameters), settings_["thread"].record());
}

Record Mediator::for_turn(Record parameters) {
    if (!parameters["model"].text().empty()) model_ = parameters["model"].text();
    // Not as developer instructions, which would replace the user's.
    const Record briefing{{"kind", "application"}, {"value", settings_["briefing"]}};
    parameters.set("additionalContext", with(parameters["additionalContext"].record(), {{"bubbles", briefing}}));
    if (forces_plan_mode_ && parameters["collaborationMode"]["mode"].text() != "plan") {
        parameters.set("collaborationMode", in_mode("plan"));
    }
    forces_plan_mode_ = settings_["plans"].text() == "always";
    return parameters;
}

Record Mediator::in_mode(const char* mode) const {
    return {{"mode", mode}, {"settings", Record{{"model", model_}}}};
}

void Mediator::from_server(const std::string& line) {
    const Value message = understood(line);
    const std::string& method = message["method"].text();
    const Value& parameters = message["params"];
    if (method.empty()) {
        if (message["id"].text().starts_with(ours)) {
            // The supervisor tries a notice again.
            if (!message["error"].is_null()) notice_.clear();
            return;
        }
        ports_.to_screen(message["result"]["config"]["projects"].is_null() ? line : with_inherited_trust(message));
        return on_response(message);
    }
    message["id"].is_null() ? on_notification(method, parameters) : on_request(message);

    // After a plan the screen offers to implement it, in a dialog that nothing but a key closes. So it gets plain text.
    if (hides_plans() && method == "item/plan/delta") return;
    if (!hides_plans() || parameters["item"]["type"].text() != "plan") return ports_.to_screen(line);
    const Record as_text = with(parameters["item"].record(), {{"type", "agentMessage"}});
    ports_.to_screen(with_parameters(message, with(parameters.record(), {{"item", as_text}})));
}

// Codex trusts the subfolders and worktrees of a trusted repository, but a remote screen cannot see which those are,
// and would ask about each.
std::string Mediator::with_inherited_trust(const Value& response) const {
    const Value& result = response["result"];
    Record projects = result["config"]["projects"].record();
    const std::string& folder = settings_["folder"].text();
    const Value inherited = projects[settings_["repository"].text()];
    if (projects[folder].is_null() && !inherited.is_null()) projects.set(folder, inherited);
    const Record config = with(result["config"].record(), {{"projects", projects}});
    return to_json(with(response.record(), {{"result", with(result.record(), {{"config", config}})}}));
}

void Mediator::on_response(const Value& response) {
    for (const Field& server : response["result"]["config"]["mcp_servers"].record()) {
        if (server.key != "bubbles") users_servers_.insert(server.key);
    }
    const Value& thread = response["result"]["thread"];
    if (opening_.erase(to_json(response["id"])) == 0 || thread.is_null() || !thread["parentThreadId"].is_null()) return;
    const bool is_first = thread_.empty();
    opened_.insert(thread["id"].text());
    model_ = response["result"]["model"].text();
    enter_thread(thread["id"].text());
    if (is_first && !first_prompt_.empty()) say(thread_, first_prompt_, "prompt");
    if (is_first && !notice_.empty()) say(thread_, notice_, "notice");
}

void Mediator::enter_thread(const std::string& id) {
    if (std::exchange(thread_, id) != id) report("bubbles/thread", {{"threadId", id}});
}

void Mediator::on_request(const Value& request) {
    // The others are the screen's own business, such as tokens to refresh.
    const std::string& method = request["method"].text();
    if (method.find("/request") == std::string::npos) return;
    Record parameters = request["params"].record();
    if (const auto changes = changes_.find(parameters["itemId"].text()); changes != changes_.end()) {
        parameters.set("changes", changes->second);
    }
    const std::string key = to_json(request["id"]);
    requests_[key] = parameters["threadId"];
    ports_.ask(key, with_parameters(request, std::move(parameters)));
}

void Mediator::on_notification(const std::string& method, const Value& parameters) {
    const std::string& thread = parameters["threadId"].text();
    if (method == "item/started" && parameters["item"]["type"].text() == "fileChange") {
        changes_[parameters["item"]["id"].text()] = parameters["item"]["changes"];
    } else if (method == "item/completed") {
        on_item(parameters);
    } else if (method == "turn/started") {
        turns_[thread] = parameters["turn"]["id"].text();
        if (thread != thread_) report("bubbles/background", {{"works", true}});
    } else if (method == "turn/completed") {
        on_turn_completed(parameters);
    } else if (method == "serverRequest/resolved") {
        const std::string key = to_json(parameters["requestId"]);
        if (requests_.erase(key) > 0) ports_.withdraw(key);
    } else if (method == "account/rateLimits/updated" || (method == "thread/tokenUsage/updated" && thread == thread_)) {
        report(method.c_str(), parameters.record());
    }
}

void Mediator::on_item(const Value& parameters) {
    const Value& item = parameters["item"];
    const std::string& type = item["type"].text();
    const bool is_on_screen = parameters["threadId"].text() == thread_;
    changes_.erase(item["id"].text());
    if (type == "userMessage") {
        const std::string text = text_of_input(item["content"]);
        if (text == notice_) notice_.clear();
        const bool is_an_answer = item["clientId"].text().starts_with(std::string(ours) + "answer");
        if (is_on_screen && !is_an_answer) report("bubbles/prompt", {{"text", text}});
    } else if (type == "agentMessage" || type == "plan") {
        if (!is_on_screen || item["text"].text().empty()) return;
        if (type == "plan" && hides_plans()) plan_ = item["text"].text();
        report("bubbles/said", {{"text", item["text"]}});
    } else if (type != "reasoning") {
        report("bubbles/step", {});
    }
}

void Mediator::on_turn_completed(const Value& parameters) {
    const std::string& thread = parameters["threadId"].text();
    turns_.erase(thread);
    report("bubbles/background", {{"works", turns_.size() > turns_.count(thread_)}});
    if (thread != thread_) return;
    notice_.clear();
    if (const Value& error = parameters["turn"]["error"]; !error.is_null())
        report("bubbles/failed", {{"message", error["message"]}});
    if (const std::string plan = std::exchange(plan_, ""); !plan.empty()) {
        ports_.ask(plan_key, to_json(Record{{"method", "bubbles/plan"}, {"params", Record{{"text", plan}}}}));
    }
}

void Mediator::on_notice(const std::string& text) {
    // A second try, while the first still waits for the turn's next step.
    if (std::exchange(notice_, text) != text && !thread_.empty()) say(thread_, text, "notice");
}

void Mediator::on_answer(const std::string& key, const std::string& answer) {
    const Value verdict = understood(answer);
    const auto open = requests_.find(key);
    if (key != plan_key && (open == requests_.end() || verdict["result"].is_null())) return;
    // Before the result, so that the model gets both at once.
    if (!verdict["say"].text().empty()) {
        const std::string& asker = key == plan_key ? thread_ : open->second.text();
        say(asker, verdict["say"].text(), "answer", verdict["implement"].flag());
    }
    if (key == plan_key) return;
    requests_.erase(open);
    ports_.to_server(to_json(Record{{"id", parse_json(key)}, {"result", verdict["result"]}}));
}

void Mediator::stop_turns(const std::string& reason) {
    for (const auto& [thread, turn] : turns_) request("turn/interrupt", {{"threadId", thread}, {"turnId", turn}});
    const Record warning{{"threadId", thread_}, {"message", reason}};
    ports_.to_screen(to_json(Record{{"method", "warning"}, {"params", warning}}));
}

void Mediator::say(const std::string& thread, const std::string& text, const char* purpose, bool leaves_plan_mode) {
    Record parameters{{"threadId", thread},
                      {"clientUserMessageId", fmt::format("{}{}-{}", ours, purpose, last_request_)},
                      {"input", List{Record{{"type", "text"}, {"text", text}}}}};
    if (thread == thread_) parameters = for_turn(std::move(parameters));
    if (leaves_plan_mode) parameters.set("collaborationMode", in_mode("default"));
    request("turn/start", std::move(parameters));
}

void Mediator::request(const char* method, Record parameters) {
    const std::string id = fmt::format("{}{}", ours, ++last_request_);
    ports_.to_server(to_json(Record{{"id", id}, {"method", method}, {"params", std::move(parameters)}}));
}

void Mediator::report(const char* method, Record parameters) const {
    ports_.tell(to_json(Record{{"method", method}, {"params", std::move(parameters)}}));
}

}  // namespace bubbles::codex

// Claude Code's stream-json.
#include <chrono>
#include <map>

#include "common/figures.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "conversation/translator.hpp"
#include "headless/driver.hpp"

namespace bubbles::headless {
namespace {

class ClaudeDriver final : public Driver {
public:
    ClaudeDriver(Heard& heard, const Value& settings)
        : heard_(heard), counts_each_step_(settings["counts_each_step"].flag()) {}

    void begin() override { request("initialize"); }

    void take(const std::string& line) override {
        const Value message = conversation::parse_record(line);
        const std::string& type = message["type"].text();
        if (type == "control_request") return on_request(message["request_id"].text(), message["request"]);
        if (type == "control_cancel_request") return heard_.on_question_withdrawn(message["request_id"].text());
        if (type == "control_response") return on_response(message["response"]);
        if (!message["permissionMode"].is_null()) plans_ = message["permissionMode"].text() == "plan";
        if (type == "system" && message["subtype"].text() == "init") {
            model_ = message["model"].text();
            heard_.on_turn_begun();
            heard_.on_session(message["session_id"].text());
        }
        if (type == "system") on_task(message);
        // An interruption ends the turn as an error does.
        if (type != "result" || !interrupted_) pass_on(message);
        if (type == "result") on_result(message);
        // A response may be counted only after its last block has come, so its tools' results ask again.
        if (counts_each_step_ && (type == "assistant" || type == "user")) request("get_session_cost");
    }

    void prompt(const std::string& text) override {
        interrupted_ = false;
        steer(text);
    }

    bool steer(const std::string& text) override {
        send({{"type", "user"}, {"message", Record{{"role", "user"}, {"content", text}}}});
        return true;
    }

    void interrupt() override {
        interrupted_ = true;
        request("interrupt");
    }

    void answer(const std::string& key, const Question& question, const Verdict& verdict) override {
        Record decision = conversation::claude_decision(question, verdict);
        if (verdict.allowed && decision["updatedInput"].is_null()) decision.set("updatedInput", question.input);
        respond({{"subtype", "success"}, {"request_id", key}, {"response", decision}});
    }

private:
    void pass_on(const Value& message) {
        auto parts = translator_.take(message);
        if (!parts) return heard_.on_unknown(message.is_null() ? "a line that is not JSON" : message["type"].text());
        for (Part& part : *parts) heard_.on_part(std::move(part));
    }

    void on_task(const Value& message) {
        const bool has_ended = message["subtype"].text() == "task_notification";
        if (!has_ended && message["subtype"].text() != "task_started") return;
        const std::string& task = message["task_id"].text();
        if (!has_ended) calls_by_task_[task] = message["tool_use_id"].text();
        if (const std::string& call = calls_by_task_[task]; !call.empty()) heard_.on_errand(call, has_ended);
    }

    void on_request(const std::string& id, const Value& request) {
        if (request["subtype"].text() == "can_use_tool") {
            Question question = conversation::claude_question(request["tool_name"].text(), request["input"]);
            // Plan mode sets the allowed tools aside, and a planner must still read and answer its mail.
            if (question.tool.starts_with("mcp__bubbles__") && plans_) return answer(id, question, {true});
            return heard_.on_question(id, std::move(question), calls_by_task_[request["agent_id"].text()]);
        }
        heard_.on_unknown(request["subtype"].text());
        respond({{"subtype", "error"}, {"request_id", id}, {"error", "Bubbles does not know this request"}});
    }

    void on_response(const Value& response) {
        if (response["request_id"].text().starts_with("get_session_cost"))
            return on_cost(response["response"]["text"].text());
        if (!response["request_id"].text().starts_with("initialize")) return;
        if (response["subtype"].text() == "error") return heard_.on_refusal(response["error"].text());
        heard_.on_session("");
    }

    // "Total cost:  $2.00", and more lines. get_usage has the number itself, but also looks up a subscription's use.
    void on_cost(const std::string& summary) {
        const std::string line = summary.substr(0, summary.find('\n'));
        const size_t sign = line.find('$');
        if (sign == std::string::npos) return;
        const auto dollars = parse_decimal(line.substr(sign + 1, line.find(' ', sign) - sign - 1));
        if (dollars) heard_.on_report(to_json(Record{{"total_cost_usd", *dollars}}));
    }

    void on_result(const Value& result) {
        // As bridge/claude_status_line.cpp does for a Claude that has a screen.
        const auto now = std::chrono::system_clock::now().time_since_epoch();
        heard_.on_report(to_json(Record{{"hook_event_name", "StatusLine"},
                                        {"at", now / std::chrono::milliseconds(1)},
                                        {"session_id", result["session_id"]},
                                        {"model", model_},
                                        {"total_cost_usd", result["total_cost_usd"]},
                                        {"context_window_size", result["modelUsage"][model_]["contextWindow"]}}));
        const bool failed = result["is_error"].flag() && !std::exchange(interrupted_, false);
        const std::string& words = result["result"].text();
        heard_.on_turn_ended(!failed ? "" : words.empty() ? result["subtype"].text() : words);
    }

    void request(const std::string& subtype) {
        send({{"type", "control_request"},
              {"request_id", subtype + '-' + std::to_string(++last_request_)},
              {"request", Record{{"subtype", subtype}}}});
    }
    void respond(Record response) { send({{"type", "control_response"}, {"response", std::move(response)}}); }
    void send(const Record& message) { heard_.to_agent(to_json(message)); }

    Heard& heard_;
    const bool counts_each_step_;
    conversation::Translator translator_;
    std::string model_;
    std::map<std::string, std::string> calls_by_task_;  // that started each
    int64_t last_request_ = 0;
    bool interrupted_ = false;
    bool plans_ = false;
};

}  // namespace

std::unique_ptr<Driver> claude_driver(Heard& heard, const Value& settings) {
    return std::make_unique<ClaudeDriver>(heard, settings);
}

std::vector<std::string> claude_protocol_arguments() {
    return {"--print",   "--input-format",           "stream-json", "--output-format", "stream-json",
            "--verbose", "--permission-prompt-tool", "stdio"};
}

}  // namespace bubbles::headless

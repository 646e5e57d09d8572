#include "supervisor/agents/headless.hpp"

#include "common/installation.hpp"
#include "common/json.hpp"
#include "supervisor/agents/accounts.hpp"

namespace bubbles {
namespace {

class Headless final : public Provider {
public:
    explicit Headless(std::shared_ptr<const Provider> agent) : agent_(std::move(agent)) {}

    std::string locate(const Bubble& bubble, const Environment& environment) const override {
        return agent_->locate(bubble, environment);
    }

    std::vector<std::string> command_line(const LaunchRequest& request) const override {
        const Bubble& bubble = request.bubble;
        auto [settings, argv] = agent_->headless_launch(request);
        settings.set("title", bubble.address + ' ' + bubble.provider);
        if (request.resume) {
            settings.set("resume", bubble.session_id);
            const auto transcripts =
                accounts()->transcripts(accounts()->transcript_home(request.environment), bubble.session_id);
            if (!transcripts.empty()) settings.set("transcript", transcripts.back().path);
        }
        argv.insert(argv.begin(), {service_program("bubble-headless"), to_json(settings)});
        return argv;
    }

    bool takes_prompt_unseen(const LaunchRequest& /*request*/) const override { return true; }
    bool names_its_conversations() const override { return agent_->names_its_conversations(); }
    bool has_conversation(const Environment& environment, const std::string& id) const override {
        return agent_->has_conversation(environment, id);
    }
    bool refused_to_resume(std::string_view last_output) const override {
        return agent_->refused_to_resume(last_output);
    }
    SandboxNeeds sandbox_needs(const Bubble& bubble, const Environment& environment) const override {
        return agent_->sandbox_needs(bubble, environment);
    }
    std::string_view home_variable() const override { return agent_->home_variable(); }
    std::string_view inbox_tool() const override { return agent_->inbox_tool(); }
    const Accounts* accounts() const override { return agent_->accounts(); }
    bool withdraws_its_questions() const override { return true; }

    HookReport read_hook(const Value& input) const override {
        return input["method"].is_null() ? agent_->read_hook(input) : read_summary(input);
    }

    std::optional<Question> read_question(const Value& input) const override {
        if (input["method"].is_null()) return agent_->read_question(input);
        const Value& asked = input["params"];
        const std::string& kind = asked["kind"].text();
        const bool is_known = kind == "permission" || kind == "question" || kind == "plan";
        if (input["method"].text() != "bubbles/question" || !is_known) return std::nullopt;
        return Question{kind, asked["tool"].text(), asked["input"].record()};
    }

    std::string write_verdict(const Question& /*question*/, const Verdict& verdict) const override {
        return to_json(Record{{"allowed", verdict.allowed}, {"reason", verdict.reason}, {"answers", verdict.answers}});
    }

    std::string write_hand_over(const std::string& words) const override {
        const std::string native = agent_->write_hand_over(words);
        return native.empty() ? write_verdict({}, {}) : native;
    }

private:
    std::shared_ptr<const Provider> agent_;
};

}  // namespace

std::shared_ptr<const Provider> headless_over(std::shared_ptr<const Provider> agent) {
    return std::make_shared<Headless>(std::move(agent));
}

HookReport read_summary(const Value& input) {
    const std::string& method = input["method"].text();
    const Value& parameters = input["params"];
    HookReport report;
    if (method == "bubbles/thread") report.session_id = parameters["threadId"].text();
    if (method == "bubbles/ready") report.session_id = parameters["session"].text();
    if (method == "bubbles/prompt") report.prompt = parameters["text"].text();
    if (method == "bubbles/said") report.last_words = parameters["text"].text();
    if (method == "bubbles/failed") report.failure = parameters["message"].text();
    if (method == "bubbles/background") report.works_unseen = parameters["works"].flag();
    if (method == "bubbles/unknown") report.unknown_event = parameters["what"].text();
    report.lost_session = method == "bubbles/lost";
    report.has_tools = method == "bubbles/ready";
    report.passed_a_step = method == "bubbles/step";
    return report;
}

}  // namespace bubbles

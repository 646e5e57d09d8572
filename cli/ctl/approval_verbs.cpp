// What bubbles ask of the operator.
#include <algorithm>

#include "cli/ctl/invocation.hpp"
#include "common/text.hpp"
#include "conversation/render.hpp"
#include "generated/approvals_proxy.hpp"
#include "generated/fleet_proxy.hpp"

namespace bubbles::ctl {
namespace {

std::string wish_of(const Record& approval) {
    const std::string& kind = approval["kind"].text();
    if (kind == "question") return "has a question";
    if (kind == "introduction") return "is offered an introduction from outside the fleet";
    if (kind == "plan") return "has a plan";
    if (kind == "land") return "wants to land a branch";
    if (kind == "check") return "wants checks run";
    return kind == "spawn" ? "wants to spawn" : "wants " + printable(approval["tool"].text());
}

std::string questions_text(const List& questions) {
    std::string text;
    for (const Value& question : questions) {
        text += indented(question["question"].text() + (question["multiSelect"].flag() ? " (choose any)" : ""), "  ? ");
        for (const Value& option : question["options"].list()) {
            const std::string& description = option["description"].text();
            text += fmt::format("    - {}{}{}\n", printable(option["label"].text()), description.empty() ? "" : ": ",
                                printable(description));
        }
    }
    return text;
}

std::string input_text(const Record& input, conversation::Moment moment, const Screen& screen) {
    const auto [values, changes] = conversation::describe_input(input, moment);
    std::string text = fields(values, "  ");
    for (const conversation::Change& change : changes) {
        if (!change.key.empty()) text += fmt::format("  {}:\n", printable(change.key));
        text += fields(change.remarks, "  ");
        if (change.replaces_unseen) text += fmt::format("  {}\n", conversation::unseen_file_warning);
        conversation::Rows rows = render(change);
        for (conversation::Row& row : rows) row.gutter.insert(0, "  ");
        text += terminal_text(rows, screen.colour);
    }
    return text;
}

std::string next_step(const Record& approval) {
    const int64_t id = approval["id"].integer();
    if (!approval["decision"].is_null()) {
        const std::string by = approval["decided_by"].is_null() ? "" : " by " + plain(approval["decided_by"]);
        const std::string why = approval["reason"].text().empty() ? "" : ": " + approval["reason"].text();
        return printable(approval["decision"].text() + by + ", " + time_text(approval["decided_at"]) + why);
    }
    if (approval["kind"].text() == "question") return fmt::format("bubblesctl answer {} TEXT", id);
    return fmt::format("bubblesctl approve {0}, or bubblesctl deny {0} [REASON]", id);
}

// Never a table: nothing that would be approved may be cut off.
std::string whole_approval(const Record& approval, const Screen& screen) {
    const Value& input = approval["input"];
    const bool is_question = approval["kind"].text() == "question" && !input["questions"].list().empty();
    const std::string heading =
        fmt::format("#{} {} {}, {}", approval["id"].integer(), who(approval["address"], approval["persona"]),
                    wish_of(approval), time_text(approval["asked_at"]));
    const auto moment = approval["decision"].is_null() ? conversation::Moment::before : conversation::Moment::after;
    const std::string body = is_question          ? questions_text(input["questions"].list())
                             : input.is<Record>() ? input_text(input.record(), moment, screen)
                                                  : indented(plain(input), "  | ");
    return fmt::format("{}\n{}{}\n", screen.bold(heading), body, next_step(approval));
}

// Such as Claude's question about trusting a folder, which is the first that a new user meets.
void remark_on_other_dialogs(Invocation& in, const std::vector<Record>& approvals) {
    const auto list_waiting = [](auto& fleet) { return fleet.List({{"state", "waiting"}}); };
    for (const Record& bubble : in.call<bus::Fleet_proxy>(Repeat::safe, list_waiting)) {
        const std::string& address = bubble["address"].text();
        const auto explains_it = [&](const Record& one) {
            return one["address"].text() == address && one["is_dialog"].flag() && one["decision"].is_null();
        };
        if (std::ranges::any_of(approvals, explains_it)) continue;
        remark(fmt::format("{} waits on its own screen ({}); run: bubblesctl attach {}",
                           who(bubble["address"], bubble["persona"]), printable(bubble["detail"].text()), address));
    }
}

void approvals(Invocation& in) {
    const auto found = in.call<bus::Approvals_proxy>(
        Repeat::safe, [&](auto& queue) { return queue.ListApprovals(in.options({"all"})); });
    if (found.empty() && !in.wants_json()) remark("Nothing waits for approval.");
    in.report(found, [&] {
        const Screen screen = Screen::of_output();
        std::string text;
        for (const Record& approval : found) text += (text.empty() ? "" : "\n") + whole_approval(approval, screen);
        return text;
    });
    if (!in.wants_json()) remark_on_other_dialogs(in, found);
}

// A decision is safe to repeat: the first one wins, and a second is told what that was.
void approve(Invocation& in) {
    in.call<bus::Approvals_proxy>(Repeat::safe, [&](auto& queue) { queue.Approve(in["id"].integer(), {}); });
}

void deny(Invocation& in) {
    in.call<bus::Approvals_proxy>(Repeat::safe,
                                  [&](auto& queue) { queue.Deny(in["id"].integer(), in.options({"reason"})); });
}

void answer(Invocation& in) {
    in.call<bus::Approvals_proxy>(Repeat::safe,
                                  [&](auto& queue) { queue.Answer(in["id"].integer(), in["text"].texts(), {}); });
}

void notify(Invocation& in) {
    in.call<bus::Fleet_proxy>(Repeat::safe,
                              [&](auto& fleet) { fleet.Notify(in["text"].text(), in.options({"address"})); });
}

void dismiss(Invocation& in) {
    in.call<bus::Fleet_proxy>(Repeat::safe, [&](auto& fleet) { fleet.Dismiss(in["addr"].text(), {}); });
}

constexpr Parameter approval_id{"ID", Type::integer, "from `bubblesctl approvals`", Count::one};

}  // namespace

Family approval_verbs() {
    return {
        "What needs you",
        {{"approvals",
          "Print the open requests, questions and plans, in full",
          approvals,
          {{"--all", Type::flag, "the latest 200, decided or not"}}},
         {"approve", "Allow a request, this once", approve, {approval_id}},
         {"deny", "Refuse a request", deny, {approval_id, {"REASON", Type::long_text, "told to the agent"}}},
         {"answer",
          "Answer a question",
          answer,
          {approval_id, {"TEXT", Type::long_text, "one for each of its questions", Count::some}},
          "An answer need not be one of the choices."},
         {"notify",
          "Ask for the operator's attention, from inside a bubble",
          notify,
          {{"TEXT", Type::long_text, "why"}, {"--address ADDR", Type::text, "whose row to mark; by default, yours"}}},
         {"dismiss", "Clear the mark that a failure or `notify` left", dismiss, {address_parameter}}}};
}

}  // namespace bubbles::ctl

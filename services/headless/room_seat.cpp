#include "headless/room_seat.hpp"

#include <fmt/core.h>

#include "common/json.hpp"
#include "common/room_text.hpp"
#include "common/text.hpp"
#include "conversation/abridging.hpp"

namespace bubbles::headless {
namespace {

constexpr size_t longest_report = 900'000;

// It never begins with the speaker's words, which Claude would take for a /command.
std::string prompt_for(const std::string& heading, const Value& offer) {
    const std::string& body = offer["body"].text();
    if (offer["begun"].flag()) {
        return fmt::format(
            "{} A restart cut short your answer to {}, who had said {}. Whatever you had running was ended. Check how "
            "far you got, and carry on without repeating yourself.",
            heading, offer["from"].text(), in_quotes(body));
    }
    // A step may have been under way, and not yet reported.
    const char* caution =
        offer["try"].integer() > 1 ? " A restart cut short a first try at this; repeat nothing that is done." : "";
    return fmt::format("{}{} {} says:\n{}", heading, caution, offer["from"].text(),
                       offer["from_role"].text() == "operator" ? body : quoted_lines(body));
}

// Its mail is not for the room, and the room has already been told of an interruption.
bool is_for_the_room(const Part& part) {
    return part.type != conversation::Type::usage && part.role != "user" && !part.tool.starts_with("mcp__bubbles__") &&
           !(part.role == "system" && part.text.starts_with("[Request interrupted"));
}

}  // namespace

Listener RoomSeat::listening(const Listener& inner) {
    Listener outer = inner;
    outer.took = [this, next = inner.took](const Prompt& prompt) {
        is_private_ = !is_in_turn();
        announced_ = prompt.text;
        tell(next, prompt);
    };
    outer.part = [this, next = inner.part](const Part& part) {
        on_part(part);
        tell(next, part);
    };
    outer.asked = [this, next = inner.asked](const OpenQuestion& open) {
        if (!hides(open.agent)) {
            const Part request = part_of(open);
            report({{"event", "part"},
                    {"part", record_of(conversation::fit_for_a_room(request))},
                    {"kind", open.question.kind},
                    {"abridged", conversation::is_too_long_for_a_room(request)}});
        }
        tell(next, open);
    };
    outer.turn_ended = [this, next = inner.turn_ended](const std::string& failure) {
        end_turn();
        tell(next, failure);
    };
    outer.errand = [this, next = inner.errand](const std::string& id, bool has_ended) {
        on_errand(id, has_ended);
        tell(next, id, has_ended);
    };
    outer.changed = [this, next = inner.changed] {
        advance();
        tell(next);
    };
    return outer;
}

void RoomSeat::serve(Agent* agent) {
    agent_ = agent;
    advance();
}

void RoomSeat::follow(const Value& agenda) {
    seat_ = agenda["seat"].integer();
    heading_ = fmt::format("[You are the bot {} in the room {}, which sees all that you write.]", agenda["bot"].text(),
                           in_quotes(agenda["room"].text()));
    offer_ = agenda["prompt"];
    if (std::pair(offer_["id"].integer(), offer_["try"].integer()) <= last_taken_) offer_ = {};
    if (const int64_t stop = agenda["stop"].integer(); stop != 0 && std::exchange(last_stopped_, stop) != stop) {
        if (stop == current_ && agent_ != nullptr) {
            agent_->interrupt();
        } else {
            report({{"event", "done"}, {"prompt", stop}});
        }
    }
    for (const Value& verdict : agenda["verdicts"].list()) {
        if (agent_ != nullptr) agent_->answer(verdict["id"].text(), verdict_from(verdict));
    }
    advance();
}

void RoomSeat::advance() {
    if (offered() == 0 || is_in_turn() || is_closing_ || agent_ == nullptr) return;
    if (!agent_->is_ready() || agent_->is_working()) return;
    std::string text = prompt_for(heading_, offer_);
    take_offer();
    agent_->prompt({std::move(text)});
    // Only now, so that the agent need not wait for it.
    report({{"event", "took"}, {"prompt", current_}});
    // A budget has refused it, and has said so.
    if (!agent_->is_working()) end_turn();
}

void RoomSeat::take_offer() {
    current_ = offered();
    last_taken_ = {current_, offer_["try"].integer()};
    offer_ = {};
}

void RoomSeat::end_turn() {
    if (is_in_turn()) report({{"event", "done"}, {"prompt", std::exchange(current_, 0)}});
    if (std::exchange(has_private_news_, false)) is_private_ = true;
}

void RoomSeat::report_end() {
    agent_ = nullptr;
    if (!is_in_turn() && offered() != 0) {
        take_offer();
        report({{"event", "took"}, {"prompt", current_}});
    }
    current_ = 0;
    report({{"event", "ended"}});
}

void RoomSeat::on_errand(const std::string& id, bool has_ended) {
    if (!has_ended && is_private_) private_errands_.insert(id);
    if (has_ended && private_errands_.contains(id)) (is_in_turn() ? has_private_news_ : is_private_) = true;
}

void RoomSeat::on_part(const Part& part) {
    // It may start one of its own.
    if (part.type == conversation::Type::tool_call && private_errands_.contains(part.agent))
        private_errands_.insert(part.id);
    const bool is_request = part.type == conversation::Type::approval_request;
    const bool is_a_notice = part.role == "system" && part.text == announced_;
    if (is_request ? !part.decision.empty() : !hides(part.agent) && !is_a_notice && is_for_the_room(part))
        report_part(part);
}

void RoomSeat::report_part(Part part) const {
    if (seat_ == 0) return;
    // Before it is cut, which could leave half of one.
    secrets_.mask(part.text);
    const std::string input = to_json(part.input);
    std::string masked = input;
    secrets_.mask(masked);
    if (masked != input) part.input = parse_json(masked).record();
    report({{"event", "part"}, {"part", record_of(conversation::fit_for_a_room(std::move(part)))}});
}

void RoomSeat::report(Record report) const {
    if (seat_ == 0) return;
    report.set("seat", seat_);
    std::string text = repaired(to_json(report));
    if (text.size() > longest_report) return report_part(conversation::said("system", "A step is too large to show."));
    secrets_.mask(text);
    send_(text);
}

}  // namespace bubbles::headless

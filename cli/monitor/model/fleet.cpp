#include "cli/monitor/model/fleet.hpp"

#include <algorithm>

#include "common/figures.hpp"

namespace bubbles::monitor {
namespace {

std::optional<int64_t> integer_or_nothing(const Value& value) {
    return value.is_null() ? std::nullopt : std::optional(value.integer());
}

}  // namespace

Bubble Bubble::from(const Record& record) {
    return {
        .address = record["address"].text(),
        .persona = record["persona"].text(),
        .state = record["state"].text(),
        .detail = record["detail"].text(),
        .state_since = parse_time(record["state_since"].text()),
        .provider = record["provider"].text(),
        .type = record["type"].text(),
        .model = record["model"].text(),
        .permissions = record["permissions"].text(),
        .dir = record["dir"].text(),
        .node = record["node"].text(),
        .host_pid = record["host_pid"].integer(),
        .memory_bytes = integer_or_nothing(record["memory_bytes"]),
        .memory_max = record["memory_max"].integer(),
        .cost_usd = record["cost_usd"],
        .subtree_cost_usd = record["subtree_cost_usd"],
        .budget_usd = record["budget_usd"],
        .own_budget_usd = record["own_budget_usd"],
        .has_unpriced = record["unpriced_tokens"].integer() > 0,
        .over_budget = record["over_budget"].text(),
        .context_tokens = record["context_tokens"].integer(),
        .context_limit = record["context_limit"].integer(),
        .health = record["health"].text(),
        .kept_awake = record["kept_awake"].text(),
        .unread = record["unread"].integer(),
        .last_subject = record["last_subject"].text(),
        .grant_spawn = record["grant_spawn"].flag(),
        .sandbox = record["sandbox"].flag(),
        .conflicts_with = record["conflicts_with"].text(),
        .attention = record["attention"].is_null() ? std::nullopt : std::optional(record["attention"].text()),
        .attention_since = parse_time(record["attention_since"].text()),
    };
}

FleetSummary FleetSummary::from(const Record& record) {
    return {
        .path = record["path"].text(),
        .dir = record["dir"].text(),
        .name = record["name"].text(),
        .permissions = record["permissions"].text(),
        .default_model = record["default_model"].text(),
        .model = record["model"].text(),
        .bubbles = record["bubbles"].integer(),
        .awake = record["awake"].integer(),
        .need_you = record["need_you"].integer(),
        .memory_bytes = integer_or_nothing(record["memory_bytes"]),
    };
}

Group Group::from(const Record& record) {
    Group group{record["name"].text(), record["members"].texts(), record["coordinator"].text()};
    std::ranges::sort(group.members, TreeOrder());
    return group;
}

Approval Approval::from(const Record& record) {
    return {
        .id = record["id"].integer(),
        .address = record["address"].text(),
        .persona = record["persona"].text(),
        .kind = record["kind"].text(),
        .tool = record["tool"].text(),
        .input = record["input"].record(),
        .is_dialog = record["is_dialog"].flag(),
        .asked_at = parse_time(record["asked_at"].text()),
    };
}

Message Message::from(const Record& record) {
    return {
        .id = record["id"].integer(),
        .thread = record["thread"].integer(),
        .sender = record["from"].text(),
        .sender_persona = record["from_persona"].text(),
        .by_operator = record["by_operator"].flag(),
        .by_bubbles = record["by_bubbles"].flag(),
        .to = record["to"].text(),
        .to_persona = record["to_persona"].text(),
        .subject = record["subject"].text(),
        .body = record["body"].text(),
        .status = record["status"].text(),
        .urgent = record["urgent"].flag(),
        .muted = record["muted"].flag(),
        .held = record["held"].flag(),
        .sent_at = parse_time(record["sent_at"].text()),
    };
}

void update(Bubbles& bubbles, const std::vector<std::string>& asked, std::vector<Bubble> fresh) {
    for (const std::string& address : asked) bubbles.erase(address);
    for (Bubble& bubble : fresh) {
        Bubble& place = bubbles[bubble.address];
        place = std::move(bubble);
    }
}

const Bubble* Fleet::find(std::string_view address) const {
    const auto found = bubbles.find(address);
    return found == bubbles.end() ? nullptr : &found->second;
}

const Group* Fleet::find_group(std::string_view name) const {
    const auto found = std::ranges::find(groups, name, &Group::name);
    return found == groups.end() ? nullptr : &*found;
}

std::optional<size_t> Fleet::slot_of(std::string_view address) const {
    const auto* found = std::ranges::find(slots, address);
    return found == slots.end() ? std::nullopt : std::optional<size_t>(found - slots.begin());
}

std::string Fleet::name_of(const std::string& address) const {
    const Bubble* bubble = find(address);
    return bubble == nullptr ? address : address + ' ' + bubble->persona;
}

size_t Fleet::count_below(std::string_view address) const {
    size_t count = 0;
    for (auto at = bubbles.upper_bound(address); at != bubbles.end() && is_below(at->first, address); ++at) ++count;
    return count;
}

Tally tally_of(const Bubbles& bubbles) {
    Tally tally;
    for (const auto& [address, bubble] : bubbles) {
        if (address == root_address && !bubble.awake()) continue;
        if (!bubble.flag().empty()) ++tally.flagged;
        const std::string_view state = bubble.state;
        if (state == "working" || state == "starting") ++tally.working;
        if (state == "idle") ++tally.idle;
        if (state == "running") ++tally.running;
        if (state == "asleep") ++tally.asleep;
        if (state == "stopped") ++tally.stopped;
        if (state == "failed") ++tally.failed;
        if (state == "unreachable") ++tally.unreachable;
    }
    return tally;
}

}  // namespace bubbles::monitor

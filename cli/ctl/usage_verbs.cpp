// Tokens, cost and budgets.
#include "cli/ctl/cost_words.hpp"
#include "cli/ctl/invocation.hpp"
#include "common/address.hpp"
#include "common/counts.hpp"
#include "common/money.hpp"
#include "common/text.hpp"
#include "generated/fleet_proxy.hpp"
#include "generated/usage_proxy.hpp"

namespace bubbles::ctl {
namespace {

std::string count_in(const Value& count) {
    return count.integer() == 0 ? "" : count_text(count.integer());
}

Column count_column(std::string_view heading, std::string_view key) {
    return {heading, [key](const Record& row) { return count_in(row[key]); }};
}

std::string cost_text(const Record& row) {
    if (row["tokens"].integer() == 0 && row["cost_usd"].number() == 0) return "";
    return cost_in_words(row["cost_usd"].number(), row["unpriced_tokens"].integer() > 0);
}

std::string subtree_text(const Record& row) {
    if (row["subtree_tokens"].integer() == row["tokens"].integer()) return "";
    return cost_in_words(row["subtree_cost_usd"].number(), row["subtree_unpriced_tokens"].integer() > 0);
}

std::string budget_text(const Record& row) {
    std::vector<std::string> parts;
    if (!row["budget_usd"].is_null()) parts.push_back(dollars_text(row["budget_usd"].number()));
    if (!row["own_budget_usd"].is_null()) parts.push_back(dollars_text(row["own_budget_usd"].number()) + " own");
    if (!row["over_budget"].is_null()) parts.emplace_back("held");
    return join(parts, ", ");
}

std::string context_text(const Record& row) {
    const double limit = row["context_limit"].number();
    if (limit == 0 || row["context_tokens"].is_null()) return count_in(row["context_tokens"]);
    return fmt::format("{} {:.0f}%", count_in(row["context_tokens"]), 100 * row["context_tokens"].number() / limit);
}

std::vector<Column> columns_by(const std::string& by) {
    const auto nested = [](const Record& row) {
        return std::string(2 * depth_of(row["address"].text()), ' ') + row["persona"].text() +
               (row["deleted"].flag() ? " (deleted)" : "");
    };
    if (by == "bubble") {
        return {{"ADDRESS", "address"},
                {"PERSONA", nested},
                {"COST", cost_text},
                {"SUBTREE", subtree_text},
                {"BUDGET", budget_text},
                count_column("TOKENS", "tokens"),
                {"CONTEXT", context_text},
                count_column("TURNS", "turns"),
                count_column("REWARMS", "rewarms")};
    }
    return {by == "day" ? Column("DAY", "day") : Column("MODEL", "model"),
            {"COST", cost_text},
            count_column("INPUT", "input_tokens"),
            count_column("OUTPUT", "output_tokens"),
            count_column("CACHE READ", "cache_read_tokens"),
            count_column("CACHE WRITE", "cache_write_tokens"),
            count_column("TURNS", "turns")};
}

std::string summary_text(const Record& all) {
    const auto count = [&](const char* key) { return all[key].integer(); };
    std::string text = count("tokens") == 0
                           ? "No tokens have been used.\n"
                           : fmt::format("Total: {} for {} tokens\n", cost_text(all), count_in(all["tokens"]));
    text += fmt::format("Turns: {} ({} by mail). Notices: {} sent, {} suppressed. Rewarms: {}.\n", count("turns"),
                        count("turns_triggered"), count("notices_sent"), count("notices_suppressed"), count("rewarms"));
    for (const auto& [key, name] : {std::pair<std::string, const char*>("five_hour", "5-hour"),
                                    {"weekly", "Weekly"},
                                    {"codex_five_hour", "Codex's 5-hour"},
                                    {"codex_weekly", "Codex's weekly"}}) {
        if (all[key + "_percent"].is_null()) continue;
        text += fmt::format("{} limit: {:.0f}% used, until {}\n", name, all[key + "_percent"].number(),
                            time_text(all[key + "_resets_at"]));
    }
    if (count("continuations") > 0) {
        text += fmt::format("Rate limited: {} to continue, from {}. To see or cancel: bubblesctl schedule list\n",
                            count("continuations"), time_text(all["next_continuation_at"]));
    }
    return text;
}

void usage(Invocation& in) {
    Record options = in.options({"days"});
    if (!in["addr"].is_null()) options.set("address", in["addr"]);
    const auto summary = [&] {
        return in.call<bus::Usage_proxy>(Repeat::safe, [&](auto& meter) { return meter.SummariseUsage(options); });
    };
    if (in["summary"].flag()) {
        if (!in["by"].is_null()) throw UsageError("give --by or --summary, not both");
        const Record all = summary();
        return in.report(all, [&] { return summary_text(all); });
    }
    const std::string by = in["by"].is_null() ? "bubble" : in["by"].text();
    if (by != "bubble" && by != "day" && by != "model") {
        throw UsageError(fmt::format("--by must be bubble, day or model, not {}", in_quotes(by)));
    }
    Record with_by = options;
    with_by.set("by", by);
    const auto rows = in.call<bus::Usage_proxy>(Repeat::safe, [&](auto& meter) { return meter.ReadUsage(with_by); });
    in.report(rows, [&] {
        return (rows.empty() ? "" : table(rows, columns_by(by), Screen::of_output()) + "\n") + summary_text(summary());
    });
}

std::string standing_text(const Record& bubble) {
    std::string text;
    const auto add = [&](const char* limit, const char* spent, const char* whom) {
        if (bubble[limit].is_null()) return;
        text += fmt::format("{} of {} spent by {}{}\n", dollars_text(bubble[spent].number()),
                            dollars_text(bubble[limit].number()), who(bubble["address"], bubble["persona"]), whom);
    };
    add("budget_usd", "subtree_cost_usd", " and all below it");
    add("own_budget_usd", "cost_usd", " alone");
    if (text.empty()) text = fmt::format("{} has no budget.\n", who(bubble["address"], bubble["persona"]));
    if (!bubble["over_budget"].is_null()) text += fmt::format("Held: {}\n", printable(bubble["over_budget"].text()));
    return text;
}

void budget(Invocation& in) {
    const std::string& address = in["addr"].text();
    if (in["usd"].is_null() && !is_address(address) && parse_dollars(address))
        throw UsageError(fmt::format("ADDR comes first; for the whole fleet, run: bubblesctl budget 0 {}",
                                     address.substr(address.starts_with('$') ? 1 : 0)));
    if (const Value& amount = in["usd"]; !amount.is_null()) {
        const auto dollars = parse_dollars(amount.text());
        if (!dollars && amount.text() != "none") {
            throw UsageError(fmt::format("USD must be {}, or none, not {}", dollars_example, in_quotes(amount.text())));
        }
        in.call<bus::Usage_proxy>(Repeat::safe, [&](auto& meter) {
            dollars ? meter.SetBudget(address, *dollars, in.options({"own"}))
                    : meter.RemoveBudget(address, in.options({"own"}));
        });
    }
    const Record bubble = in.call<bus::Fleet_proxy>(Repeat::safe, [&](auto& fleet) { return fleet.Show(address, {}); });
    in.report(bubble, [&] { return standing_text(bubble); });
}

void prices(Invocation& in) {
    const auto rate = [](std::string_view heading, std::string_view key) {
        return Column(heading, [key](const Record& row) { return fmt::format("{:g}", row[key].number()); });
    };
    in.report_table(in.call<bus::Usage_proxy>(Repeat::safe, [](auto& meter) { return meter.ListPrices({}); }),
                    {{"MODEL", "model"},
                     rate("INPUT", "input"),
                     rate("OUTPUT", "output"),
                     rate("CACHE READ", "cache_read"),
                     rate("WRITE", "cache_write"),
                     rate("WRITE 1H", "cache_write_1h"),
                     {"AS OF", "as_of"},
                     {"SOURCE", "source"}},
                    "No prices.");
}

}  // namespace

Family usage_verbs() {
    return {
        "Usage and budgets",
        {{"usage",
          "Print tokens, cost and context use",
          usage,
          {{"ADDR", Type::text, "only this bubble and all that were ever below it"},
           {"--by bubble|day|model", Type::text, "how to add it up; by bubble unless given"},
           {"--days N", Type::integer, "only the last N days, today included"},
           {"--summary", Type::flag, "only the totals, and the subscription's use"}},
          "Cost is the agent's own figure, at API prices. On a subscription it is not what you are billed."},
         {"budget",
          "Set, remove or show a budget",
          budget,
          {address_parameter,
           {"USD", Type::text, "dollars in all, such as 12.50, with what is already spent; or none"},
           {"--own", Type::flag, "for that bubble alone"}},
          "It covers the bubble and all below it, so that of 0 is the fleet's. At the limit no turn starts, and a "
          "running one stops at its next tool call. Mail waits until you raise it."},
         {"prices",
          "Print the price table, in dollars for a million tokens",
          prices,
          {},
          "It prices what the agent does not. A model with no row counts as its maker's dearest, and its cost shows as "
          "\"up to\". Add or change rows in prices.json, beside config.json:\n"
          R"(  {"as_of": "2027-01-31", "models": {"my-model": {"input": 3, "output": 15}}})"}}};
}

}  // namespace bubbles::ctl

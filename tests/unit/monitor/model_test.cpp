// The tree, the queue, approvals and threads.
#include <gmock/gmock.h>
#include <unistd.h>

#include <random>

#include "cli/monitor/model/gauges.hpp"
#include "cli/monitor/model/pictures.hpp"
#include "cli/monitor/model/request.hpp"
#include "cli/monitor/model/threads.hpp"
#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/ui/chart.hpp"
#include "common/counts.hpp"
#include "common/diff.hpp"
#include "common/files.hpp"
#include "common/json.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

constexpr Instant start = Instant() + 1h;

Fleet fleet_of(const Texts& addresses) {
    Fleet fleet;
    fleet.bubbles["0"] = {.address = "0", .persona = "root", .state = "stopped"};
    for (const std::string& address : addresses) fleet.bubbles[address] = {address, "worker", "idle"};
    return fleet;
}

Texts addresses_in(const Tree& tree) {
    Texts addresses;
    for (const Row& row : tree.rows()) addresses.push_back(row.is_group() ? '@' + row.group : row.address);
    return addresses;
}

std::string text_of(const Line& line) {
    std::string text;
    for (const Piece& piece : line) text += piece.text;
    return text;
}

Texts texts_of(const Document& document) {
    Texts texts;
    for (const Line& line : document) texts.push_back(text_of(line));
    return texts;
}

Approval permission(const std::string& tool, std::string_view input) {
    return {.id = 1, .address = "0.1", .kind = "permission", .tool = tool, .input = parse_json(input).record()};
}

TEST(Tree, FoldsAreKeptAndCountWhatTheyHide) {
    const Fleet fleet = fleet_of({"0.10", "0.9", "0.9.1", "0.9.1.1"});
    Tree tree(fleet);
    EXPECT_THAT(addresses_in(tree), ElementsAre("0", "0.9", "0.9.1", "0.9.1.1", "0.10"));
    tree.reveal("0.9.1.1");
    for (int press = 0; press < 4; ++press) tree.fold();
    EXPECT_EQ(tree.selected()->hidden, 2);
    EXPECT_THAT(addresses_in(Tree(fleet, tree.flipped())), ElementsAre("0", "0.9", "0.10"));
    tree.reveal("0.9.1.1");
    EXPECT_EQ(tree.selected()->address, "0.9.1.1");
}

TEST(Tree, TheCursorStaysOnItsBubbleWhileOthersComeAndGo) {
    Fleet fleet = fleet_of({"0.1", "0.2", "0.3"});
    Tree tree(fleet);
    tree.reveal("0.2");
    update(fleet.bubbles, {"0.1.1"}, {{"0.1.1", "new"}});
    tree.rebuild();
    EXPECT_EQ(tree.selected()->address, "0.2");
    update(fleet.bubbles, {"0.2"}, {});
    tree.rebuild();
    EXPECT_EQ(tree.selected()->address, "0.3");
}

TEST(Tree, AFilterLooksInsideFoldsAndKeepsAncestors) {
    Fleet fleet = fleet_of({"0.1", "0.1.1", "0.2"});
    fleet.bubbles["0.1.1"].persona = "Übersetzer";
    Tree tree(fleet, {"0.1"});
    tree.set_filter("idle über");
    EXPECT_THAT(addresses_in(tree), ElementsAre("0", "0.1", "0.1.1"));
    tree.set_filter("");
    EXPECT_EQ(tree.selected()->address, "0.1.1");
    tree.set_filter("nobody");
    EXPECT_EQ(tree.selected(), nullptr);
}

TEST(Tree, GroupsStandAboveRootAndTagTheirMembers) {
    Fleet fleet = fleet_of({"0.1", "0.2"});
    fleet.groups = {{"backend", {"0.1"}, "0.2"}};
    fleet.slots[1] = "0.1";
    fleet.bubbles["0.1"].grant_spawn = true;
    fleet.bubbles["0.1"].unread = 2;
    Tree tree(fleet);
    EXPECT_EQ(tree.selected()->address, "0");
    tree.cursor().move(Action::up, tree.size());
    tree.unfold();
    EXPECT_THAT(addresses_in(tree), ElementsAre("@backend", "0.2", "0.1", "0", "0.1", "0.2"));
    EXPECT_EQ(text_of(line_of(tree.rows()[4], fleet, Queue())), "    ○ 0.1 worker ⚡ [1] ✉2 {backend}");
}

TEST(Wording, NoTwoStatesShareAMarkEvenInAscii) {
    std::set<std::string> marks;
    const Texts states{"starting", "working", "idle",   "waiting",    "running",
                       "asleep",   "stopped", "failed", "unreachable"};
    for (const std::string& state : states) marks.insert(in_ascii(mark_of(state).text));
    EXPECT_EQ(marks.size(), states.size());
}

TEST(Wording, AFigureShowsOnlyWhereItIsKnown) {
    Bubble bubble = Bubble::from(parse_json(R"({"address": "0.1", "persona": "api", "state": "waiting", "model": "opus",
        "provider": "claude", "state_since": "2027-01-02T10:00:00.5Z", "cost_usd": null, "memory_bytes": null})")
                                     .record());
    const Time now = parse_time("2027-01-02T10:02:30Z");
    EXPECT_EQ(text_of(headline_of(bubble, now)), "0.1 api · waiting 2m · opus");
    bubble.cost_usd = 1.84;
    bubble.memory_bytes = 212 << 20;
    EXPECT_EQ(text_of(headline_of(bubble, now)), "0.1 api · waiting 2m · opus · 212 MB · $1.84");
}

TEST(Wording, AnAssumedPriceReadsAsACeiling) {
    EXPECT_EQ(spending_of(1.5, 5.0, true).text, "up to $1.50 of $5.00");
    EXPECT_EQ(spending_of({}, {}).text, "");
}

TEST(Wording, CountsKeepToFourCells) {
    EXPECT_EQ(count_text(999), "999");
    EXPECT_EQ(count_text(1250), "1.2k");
    EXPECT_EQ(count_text(999'600), "1.0M");
    for (int64_t count = 1; count < 999'000'000'000'000; count += count / 50 + 1)
        ASSERT_LE(count_text(count).size(), 4U);
}

TEST(Chart, ShowsTheSmallestValueAndTellsItFromNone) {
    const Document rows = bar_chart({0, 0.001, 5, 10}, 2, 1);
    EXPECT_EQ(text_of(rows.at(0)), "      █ ");
    EXPECT_EQ(text_of(rows.at(1)), "· ▁ █ █ ");
}

TEST(Queue, HoldsEveryKindOldestFirstAndReportsOnlyArrivals) {
    Fleet fleet = fleet_of({"0.1", "0.2", "0.3", "0.3.1"});
    fleet.bubbles["0.1"].state = "waiting";
    fleet.approvals = {{.id = 4, .address = "0.1", .kind = "plan", .is_dialog = true, .asked_at = Time(3s)}};
    fleet.bubbles["0.2"] = {.address = "0.2", .state = "waiting", .state_since = Time(4s)};
    fleet.bubbles["0.3.1"] = {
        .address = "0.3.1", .state = "failed", .attention = "exit 3", .attention_since = Time(1s)};
    Queue queue;
    EXPECT_THAT(queue.rebuild(fleet, start), IsEmpty());
    fleet.unread = {{.id = 4, .sender = "0.2", .sent_at = Time(2s)}};
    EXPECT_THAT(queue.rebuild(fleet, start), ElementsAre(testing::Field(&Need::kind, Need::Kind::mail)));

    std::vector<Need::Kind> kinds;
    for (const Need& need : queue.needs()) kinds.push_back(need.kind);
    EXPECT_THAT(kinds, ElementsAre(Need::Kind::failure, Need::Kind::mail, Need::Kind::permission, Need::Kind::dialog));
    EXPECT_TRUE(queue.any_below("0.3"));
    EXPECT_FALSE(queue.any_below("0.2"));
}

TEST(Queue, WaitingWithoutAnApprovalCountsOnlyOnceItLasts) {
    Fleet fleet = fleet_of({"0.1"});
    Queue queue;
    queue.rebuild(fleet, start);
    fleet.bubbles["0.1"].state = "waiting";
    EXPECT_THAT(queue.rebuild(fleet, start), IsEmpty());
    EXPECT_EQ(queue.next_change(), start + Queue::settling);
    EXPECT_EQ(queue.rebuild(fleet, start + Queue::settling).size(), 1);
    EXPECT_EQ(queue.next_change(), std::nullopt);
}

TEST(Queue, ARequestThatTheScreenDoesNotWaitOnHidesNoDialog) {
    Fleet fleet = fleet_of({"0.1"});
    fleet.bubbles["0.1"].state = "waiting";
    for (const bool is_dialog : {true, false}) {
        fleet.approvals = {{.id = 1, .address = "0.1", .kind = "plan", .is_dialog = is_dialog}};
        Queue queue;
        queue.rebuild(fleet, start);
        EXPECT_EQ(queue.find("dialog 0.1") != nullptr, !is_dialog);
    }
}

TEST(AnswerGuard, AKeyNeverLandsOnANeedThatJustTookAnothersPlace) {
    AnswerGuard guard;
    guard.shown("first", start);
    EXPECT_TRUE(guard.admits("first", start));
    EXPECT_FALSE(guard.admits("not painted yet", start));
    guard.shown("", start + 1s);
    guard.shown("second", start + 1100ms);
    EXPECT_FALSE(guard.admits("second", start + 1300ms));
    EXPECT_TRUE(guard.admits("second", start + 2s));
}

TEST(AnswerGuard, AHeldKeyNeverGetsThrough) {
    AnswerGuard guard;
    guard.shown("first", start);
    guard.shown("second", start);
    for (auto time = 660ms; time < 5s; time += 40ms) ASSERT_FALSE(guard.admits("second", start + time));
}

TEST(AnswerGuard, MovingOnPurposeCostsNoWait) {
    AnswerGuard guard;
    guard.shown("first", start);
    guard.expect_change();
    guard.shown("second", start);
    EXPECT_TRUE(guard.admits("second", start));
}

TEST(Request, ALineIsWholeOnlyIfItHidesNothing) {
    const Summary plain = summary_of(permission("Bash", R"({"command": "rm -rf build/", "description": "Tidy"})"));
    EXPECT_EQ(plain.text, "wants Bash: rm -rf build/");
    EXPECT_TRUE(plain.whole);
    for (const std::string& input :
         Texts{R"({"command": "ls\nrm x"})", R"({"command": "ls \u200d"})",
               R"({"command": "ls", "run_in_background": true})",
               R"({"command": "ls )" + std::string(500, ' ') + "; rm x\"}", R"({"file_path": "a", "content": "b"})"}) {
        EXPECT_FALSE(summary_of(permission("Bash", input)).whole) << input;
    }
    EXPECT_FALSE(summary_of(permission("mcp__tracker__file", R"({"title": "a", "description": "b"})")).whole);
}

TEST(Request, TheFullTextTellsAWrapFromALineBreakAndShowsEveryKey) {
    const Approval approval =
        permission("Bash", R"({"command": "echo 0123456789abcdefghij\nrm \u001b[2K", "timeout": 5})");
    EXPECT_THAT(texts_of(describe(approval, 20, Charset::unicode)),
                ElementsAre("timeout: 5", "command:", "│ echo 0123456789abc", "↪ defghij", "│ rm \\x1b[2K"));
}

TEST(Request, AnEditIsADiff) {
    const Approval approval = permission(
        "Edit",
        R"({"file_path": "a.py", "old_string": "one\ntwo\n\nend", "new_string": "one\n2\n\nend", "replace_all": true})");
    EXPECT_THAT(texts_of(describe(approval, 40, Charset::unicode)),
                ElementsAre("file_path: a.py", "replace_all: true", "  one", "- two", "+ 2", "  ", "  end"));
}

TEST(Request, AWriteShowsWhatItWouldReplace) {
    const std::string file = testing::TempDir() + "write-" + std::to_string(getpid());
    const Approval approval = permission("Write", to_json(Record{{"file_path", file}, {"content", "kept\nnew\n"}}));
    const auto shown = [&] { return texts_of(describe(approval, 200, Charset::unicode)); };
    replace_file(file, "kept\nlost\n");
    EXPECT_THAT(shown(), ElementsAre("file_path: " + file, "content:", "  kept", "- lost", "+ new"));
    unlink(file.c_str());
    EXPECT_THAT(shown(), ElementsAre("file_path: " + file, "content:", "+ kept", "+ new"));
}

TEST(Diff, HoldsBothTextsWhole) {
    std::mt19937 random(11);
    const auto any_lines = [&](size_t most) {
        std::string text;
        for (size_t count = random() % most; count > 0; --count) text += std::to_string(random() % 4) + '\n';
        return text;
    };
    for (size_t turn = 0; turn < 300; ++turn) {
        const size_t most = turn < 3 ? 5000 : 12;
        const std::string before = any_lines(most);
        const std::string after = any_lines(most);
        std::string kept_and_removed;
        std::string kept_and_added;
        for (const auto& [sign, text] : diff_lines(before, after)) {
            if (sign != '+') kept_and_removed += text + '\n';
            if (sign != '-') kept_and_added += text + '\n';
        }
        ASSERT_EQ(kept_and_removed, before);
        ASSERT_EQ(kept_and_added, after);
    }
    EXPECT_THAT(diff_lines("a\n", "a"), ElementsAre(DiffLine{' ', "a"}, DiffLine{'-', ""}));
}

TEST(Threads, TheLatestComesFirstAndAReplyAnswersWhoeverWroteToYou) {
    const auto threads = threads_of({{.id = 1, .thread = 1, .sender = "0.1", .to = "0", .subject = "Which?"},
                                     {.id = 2, .thread = 2, .sender = "0.2", .to = "0.3", .subject = "Re: Old"},
                                     {.id = 3, .thread = 1, .sender = "0", .to = "0.1", .subject = "Re: Which?"}});
    ASSERT_EQ(threads.size(), 2);
    const Reply yours = reply_to(threads[0]);
    EXPECT_EQ(std::tuple(yours.to, yours.subject, yours.reply_to), std::tuple("0.1", "Re: Which?", 1));
    const Reply theirs = reply_to(threads[1]);
    EXPECT_EQ(std::tuple(theirs.to, theirs.subject, theirs.reply_to), std::tuple("0.2", "Re: Old", 0));
}

TEST(Pictures, BlankLinesGoBeforeTheOldestText) {
    const Document screen = lines_of("top\n\n\n\n\nprompt\nstatus\n\n");
    const auto shown = [&](int height) {
        Texts texts;
        for (const Line* line : squeezed(screen, height)) texts.push_back(text_of(*line));
        return texts;
    };
    EXPECT_THAT(shown(4), ElementsAre("top", "", "prompt", "status"));
    EXPECT_THAT(shown(2), ElementsAre("prompt", "status"));
}

}  // namespace
}  // namespace bubbles::monitor

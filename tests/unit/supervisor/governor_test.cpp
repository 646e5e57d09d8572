// The policies for launching, paging and health, and reading cgroups.
#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "common/files.hpp"
#include "common/unique_folder.hpp"
#include "common/utc_text.hpp"
#include "supervisor/governor/health_policy.hpp"
#include "supervisor/governor/launch_policy.hpp"
#include "supervisor/governor/paging_policy.hpp"
#include "supervisor/runtime/cgroup.hpp"

namespace bubbles {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

constexpr Time present{24h * 20000};
constexpr FleetId fleet{1};

Applicant applicant(int64_t id, Haste haste = Haste::none) {
    return {.id = BubbleId{id}, .fleet = fleet, .haste = haste, .since = present};
}

LaunchSnapshot full_fleet(std::vector<Applicant> applicants, int awake = 2) {
    return {std::move(applicants), {{fleet, {2, 60s, awake, present}}}, {}, 4};
}

TEST(LaunchPolicy, AFewGoAtATimeAndTheHastyFirst) {
    const LaunchPlan plan = plan_launches(
        {{applicant(1), applicant(2), applicant(3, Haste::mail), applicant(4, Haste::start)}, {}, {present}, 4},
        present);
    EXPECT_THAT(plan.launch, ElementsAre(BubbleId{4}, BubbleId{3}, BubbleId{1}));
    EXPECT_THAT(plan.wait, ElementsAre(Pair(BubbleId{2}, Delay::turn)));
}

TEST(LaunchPolicy, ADiveWaitsForNothing) {
    LaunchSnapshot snapshot = full_fleet({applicant(1, Haste::dive)});
    snapshot.starting.assign(4, present);
    snapshot.applicants[0].backed_off_until = present + 1h;
    EXPECT_THAT(plan_launches(snapshot, present).launch, ElementsAre(BubbleId{1}));
}

TEST(LaunchPolicy, AtTheLimitItAsksForRoomAndCommandsPass) {
    LaunchSnapshot snapshot = full_fleet({applicant(1), applicant(2), applicant(3)});
    snapshot.applicants[2].is_agent = false;
    const LaunchPlan plan = plan_launches(snapshot, present);
    EXPECT_THAT(plan.launch, ElementsAre(BubbleId{3}));
    EXPECT_EQ(plan.excess.at(fleet), 2);
}

TEST(LaunchPolicy, TheLimitIsPassedOneAtATimeAndEverMoreSlowly) {
    EXPECT_EQ(plan_launches(full_fleet({applicant(1)}), present).look_again_at, present + 60s);
    EXPECT_EQ(plan_launches(full_fleet({applicant(1)}, 4), present).look_again_at, present + 180s);
    EXPECT_EQ(plan_launches(full_fleet({applicant(1, Haste::mail)}), present).look_again_at, present + 10s);
    EXPECT_THAT(plan_launches(full_fleet({applicant(1), applicant(2)}), present + 1h).launch, ElementsAre(BubbleId{1}));
}

TEST(LaunchPolicy, UrgentMailPassesALongFullFleetAtOnceUnlessRoomIsBeingMade) {
    LaunchSnapshot snapshot = full_fleet({applicant(1, Haste::mail)});
    snapshot.rooms[fleet].last_taken = present - 1h;
    EXPECT_THAT(plan_launches(snapshot, present).launch, ElementsAre(BubbleId{1}));
    snapshot.rooms[fleet].is_being_made = true;
    EXPECT_THAT(plan_launches(snapshot, present).launch, IsEmpty());
}

TEST(LaunchPolicy, EverybodyLaunchesEvenIfNobodyEverComesUpOrLeaves) {
    std::mt19937 random(5);
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    for (int round = 0; round < 200; ++round) {
        LaunchSnapshot snapshot{
            {}, {{fleet, {below(4), 1s * below(90), below(6), present, below(2) == 0}}}, {}, 1 + below(4)};
        for (int id = below(12); id >= 0; --id) {
            snapshot.applicants.push_back(applicant(id, static_cast<Haste>(below(4))));
            snapshot.applicants.back().backed_off_until = present + 1s * below(100);
        }
        for (Time time = present; !snapshot.applicants.empty();) {
            const LaunchPlan plan = plan_launches(snapshot, time);
            for (const BubbleId id : plan.launch) {
                std::erase_if(snapshot.applicants, [&](const Applicant& one) { return one.id == id; });
                snapshot.starting.push_back(time);
                ++snapshot.rooms[fleet].awake;
                snapshot.rooms[fleet].last_taken = time;
            }
            ASSERT_TRUE(plan.wait.empty() || (plan.look_again_at > time && plan.look_again_at != at_no_time)) << round;
            time = plan.look_again_at;
        }
    }
}

Idler idler(int64_t id, int64_t context_tokens, Span idle_for) {
    return {BubbleId{id}, fleet, context_tokens, present - idle_for, present - idle_for + 30min};
}

TEST(PagingPolicy, WithRoomToSpareOnlyTheIdleTimeCounts) {
    const PagingPlan plan = plan_paging({{idler(1, 0, 10min), idler(2, 900'000, 30min)}}, present);
    EXPECT_THAT(plan.page_out, ElementsAre(Pair(BubbleId{2}, PagingCause::idleness)));
    EXPECT_EQ(plan.look_again_at, present + 20min);
}

TEST(PagingPolicy, ALapsedCacheGoesFirstAndThenTheSmallestContext) {
    const PagingPlan plan =
        plan_paging({{idler(1, 90'000, 20s), idler(2, 5'000, 10s), idler(3, 800'000, 6min)}, {{fleet, 2}}}, present);
    EXPECT_THAT(plan.page_out,
                ElementsAre(Pair(BubbleId{3}, PagingCause::limit), Pair(BubbleId{2}, PagingCause::limit)));
}

TEST(PagingPolicy, AnAgentThatHasOnlyJustStoppedIsLeftToSettle) {
    const PagingPlan plan = plan_paging({{idler(1, 0, 0s)}, {{fleet, 1}}}, present);
    EXPECT_THAT(plan.page_out, IsEmpty());
    EXPECT_EQ(plan.look_again_at, present + 2s);
}

TEST(PagingPolicy, PressureTakesAQuarter) {
    PagingSnapshot snapshot{.under_pressure = true};
    for (int id = 1; id <= 8; ++id) snapshot.idlers.push_back(idler(id, id * 1000L, 1min));
    EXPECT_THAT(plan_paging(snapshot, present).page_out,
                ElementsAre(Pair(BubbleId{1}, PagingCause::pressure), Pair(BubbleId{2}, PagingCause::pressure)));
}

TEST(HealthPolicy, EachFlagComesAtItsThresholdAndCanBeTurnedOff) {
    Bubble bubble{
        .address = "0.1", .provider = "claude", .state = State::working, .state_since = utc_text(present - 1h)};
    bubble.stepped_at = bubble.unread_since = utc_text(present);
    bubble.inbox.unread = 1;
    bubble.usage.context_limit = 1000;
    bubble.usage.context_tokens = 849;
    EXPECT_EQ(assess_health(bubble, {}, present).words, "");
    EXPECT_EQ(assess_health(bubble, {}, present).look_again_at, present + 15min);

    ++bubble.usage.context_tokens;
    EXPECT_EQ(assess_health(bubble, {}, present + 20min).words,
              "stuck: no step for over 15m; mail unread for over 20m; context over 85% full");
    EXPECT_EQ(assess_health(bubble, {.stuck_after = {}, .unread_after = {}, .context_warning = 0}, present + 1h).words,
              "");
}

TEST(HealthPolicy, ATaskLeftInTheBackgroundIsNotAStuckTurn) {
    Bubble bubble{
        .provider = "claude", .state = State::working, .state_since = utc_text(present - 1h), .works_unseen = true};
    EXPECT_EQ(assess_health(bubble, {}, present).words, "");
    bubble.stepped_at = utc_text(present - 16min);
    EXPECT_EQ(assess_health(bubble, {}, present).words, "stuck: no step for over 15m");
}

TEST(HealthPolicy, ACrashLoopBacksOffUpToALimitAndIsForgottenInTime) {
    Bubble bubble{.crashes = 2, .crashed_at = utc_text(present)};
    EXPECT_LT(backed_off_until(bubble, 5min), present);
    bubble.crashes = 4;
    EXPECT_EQ(backed_off_until(bubble, 5min), present + 4s);
    bubble.crashes = 500;
    EXPECT_EQ(backed_off_until(bubble, 5min), present + 5min);
    EXPECT_EQ(assess_health(bubble, {}, present + 9min).words, "crash loop: 500 crashes in a row");
    EXPECT_EQ(assess_health(bubble, {}, present + 10min).words, "");
}

TEST(Cgroups, AreReadInEitherLayout) {
    const TemporaryFolder temporary;
    const std::string& root = temporary.path();
    for (const char* folder : {"/new", "/memory/old", "/unified/old"}) make_private_directory(root + folder);
    replace_file(root + "/new/memory.current", "4096\n");
    replace_file(root + "/new/cpu.stat", "usage_usec 1500000\nuser_usec 7\n");
    replace_file(root + "/new/memory.events", "max 9\noom 3\noom_kill 2\noom_group_kill 0\n");
    replace_file(root + "/memory/old/memory.usage_in_bytes", "8192\n");
    replace_file(root + "/unified/old/cpu.stat", "usage_usec 250000\n");

    const Cgroup unified(root, "/new");
    EXPECT_EQ(unified.memory_bytes(), 4096);
    EXPECT_EQ(unified.cpu_seconds(), 1.5);
    EXPECT_EQ(unified.events().value_or(MemoryEvents()).limit_hits, 3);
    EXPECT_EQ(unified.events().value_or(MemoryEvents()).kills, 2);
    const Cgroup hybrid(root, "/old");
    EXPECT_EQ(hybrid.memory_bytes(), 8192);
    EXPECT_EQ(hybrid.cpu_seconds(), 0.25);
    EXPECT_FALSE(hybrid.events());
    EXPECT_FALSE(Cgroup(root, "/gone").memory_bytes());
}

}  // namespace
}  // namespace bubbles

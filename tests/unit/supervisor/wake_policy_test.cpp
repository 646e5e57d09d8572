#include "supervisor/messages/wake_policy.hpp"

#include <gtest/gtest.h>

#include <random>

namespace bubbles {
namespace {

using namespace std::chrono_literals;

struct WakePolicy : testing::Test {
    Inbox inbox;
    State state = State::idle;
    WakeMemory memory;
    Moment now;

    void mail(bool urgent = false) {
        ++inbox.unread;
        ++inbox.newest;
        if (urgent) inbox.newest_urgent = inbox.newest;
    }
    void confirm() { inbox.announced = memory.on_its_way->newest; }
    void read(int64_t count) { inbox = {inbox.unread - count, inbox.reads + 1, inbox.newest, inbox.newest_urgent, 0}; }

    std::optional<Door> notice_after(Moment::duration wait = {}) {
        now += wait;
        const WakeDecision decision = decide_wake(memory, inbox, state, now);
        memory = decision.memory;
        return decision.send ? std::optional(memory.on_its_way->door) : std::nullopt;
    }
};

TEST_F(WakePolicy, OneNoticeIsOnItsWayAtATime) {
    mail();
    EXPECT_EQ(notice_after(), Door::inbox);
    mail();
    EXPECT_EQ(notice_after(10ms), std::nullopt);
    confirm();
    EXPECT_EQ(notice_after(), Door::inbox);
}

TEST_F(WakePolicy, ABusyAgentThatKnowsHearsAgainOnlyOfUrgentMail) {
    mail();
    notice_after();
    confirm();
    state = State::working;
    mail();
    EXPECT_EQ(notice_after(1min), std::nullopt);
    mail(true);
    EXPECT_EQ(notice_after(), Door::inbox);
}

TEST_F(WakePolicy, AnAgentThatLeavesItsMailUnreadIsNotNagged) {
    mail();
    notice_after();
    confirm();
    EXPECT_EQ(notice_after(1h), std::nullopt);
    EXPECT_FALSE(decide_wake(memory, inbox, state, now).look_again_at);
}

TEST_F(WakePolicy, AnAgentToldInMidTurnIsRemindedOnceAtItsEnd) {
    state = State::working;
    mail();
    notice_after();
    confirm();
    notice_after();
    const WakeDecision at_the_end = decide_wake(memory, inbox, State::idle, now);
    EXPECT_TRUE(at_the_end.remind);
    EXPECT_FALSE(decide_wake(at_the_end.memory, inbox, State::idle, now).remind);
}

TEST_F(WakePolicy, WhatIsLeftAfterAPageIsAnnouncedAgain) {
    mail();
    mail();
    notice_after();
    confirm();
    read(1);
    EXPECT_EQ(notice_after(), Door::inbox);
}

TEST_F(WakePolicy, SilenceLeadsToTheOtherDoorOnce) {
    mail();
    notice_after();
    EXPECT_EQ(notice_after(2s), Door::rewake);
    EXPECT_EQ(notice_after(1h), std::nullopt);
    mail();
    EXPECT_EQ(notice_after(), Door::inbox);
}

TEST_F(WakePolicy, SilenceMeansNothingDuringALongStepOrADialog) {
    state = State::working;
    mail();
    notice_after();
    EXPECT_EQ(notice_after(1h), std::nullopt);
    state = State::waiting;
    EXPECT_EQ(notice_after(1h), std::nullopt);
}

TEST_F(WakePolicy, RewakeGoesFirstOnlyWhereTheInboxNeverAnswered) {
    memory.rewake_has_confirmed = true;
    EXPECT_EQ(memory.first_door(), Door::rewake);
    memory.inbox_has_confirmed = true;
    EXPECT_EQ(memory.first_door(), Door::inbox);
}

TEST_F(WakePolicy, WhateverHappensTheNewestUnreadMailIsAnnouncedOnceIdle) {
    std::mt19937 random(3);
    for (int round = 0; round < 500; ++round) {
        int64_t told_of = 0;
        const auto look = [&](Moment::duration wait) {
            if (notice_after(wait)) told_of = inbox.newest;
        };
        mail();
        for (int step = 0; step < 12; ++step) {
            const auto roll = random() % 5;
            if (roll == 0) mail(random() % 4 == 0);
            if (roll == 1 && memory.on_its_way) confirm();
            if (roll == 2 && inbox.unread > 0) read(1 + static_cast<int64_t>(random() % inbox.unread));
            if (roll == 3) state = std::array{State::idle, State::working, State::waiting}.at(random() % 3);
            look(random() % 1000 * 1ms);
        }
        state = State::idle;
        for (int turn = 0; turn < 4; ++turn) look(2s);
        ASSERT_TRUE(inbox.unread == 0 || told_of == inbox.newest) << "round " << round;
    }
}

TEST(Notice, IsRecognisedInsideAPrompt) {
    EXPECT_EQ(notice_in("before\n" + notice_text({.unread = 2, .newest = 57}, "inbox") + "\nafter"), 57);
    EXPECT_EQ(notice_in("a prompt about #57: mail"), std::nullopt);
}

}  // namespace
}  // namespace bubbles

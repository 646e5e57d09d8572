// The dashboard in real Chromium. The scenarios themselves are in services/gateway/web/tests.
#include "common/error.hpp"
#include "common/installation.hpp"
#include "common/process.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

struct Web : EndToEnd {
    testing::AssertionResult plays(const std::string& scenario) {
        // It is the proxy too, and refuses whatever Chromium would ask of another host.
        model();
        const Environment real = Environment::current();
        for (const char* name : {"BUBBLES_TEST_PATIENCE", "BUBBLES_TEST_SCREENSHOTS", "BUBBLES_TEST_CROWD"}) {
            home.environment.set(name, real.get(name));
        }
        home.environment.set("TMPDIR", home.make_directory(home.root() + "/tmp"));
        const auto program = [&](const std::string& name) {
            const auto found = find_program(name, real.get("PATH"), "/");
            if (!found) fail(Code::not_found, "{} is not on PATH; scripts/test installs it", name);
            return *found;
        };
        Program player = home.start({program("node"), "--enable-source-maps", prefix() + "/tests/web/main.mjs",
                                     scenario, program("chromium-headless-shell")});
        // Each of its own waits is bounded, and says more than a time-out here would.
        while (!await_end(open_process(player.pid()), patience)) continue;
        const Outcome outcome = player.finish();
        return outcome.status == 0 ? testing::AssertionSuccess() : testing::AssertionFailure() << outcome;
    }
};

TEST_F(Web, TheOperatorAndAGuestOnAPhoneChat) {
    EXPECT_TRUE(plays("chat"));
}

TEST_F(Web, TextStaysText) {
    EXPECT_TRUE(plays("inertText"));
}

TEST_F(Web, ALongRoomIsPagedAndSearchedWithNoGaps) {
    EXPECT_TRUE(plays("longRoom"));
}

TEST_F(Web, ItReconnectsAndADraftArrivesOnce) {
    EXPECT_TRUE(plays("reconnecting"));
}

TEST_F(Web, ARevokedTokenSignsItOut) {
    EXPECT_TRUE(plays("tokens"));
}

TEST_F(Web, ClaudeIsAllowedDeniedAnsweredAndMailed) {
    EXPECT_TRUE(plays("approvals"));
}

TEST_F(Web, AConversationShowsItsToolsItsPlanAndWhatItAsks) {
    EXPECT_TRUE(plays("conversation"));
}

TEST_F(Web, ABotIsAddedToARoomAnsweredAndInterrupted) {
    EXPECT_TRUE(plays("botInARoom"));
}

TEST_F(Web, TheTerminalTakesKeysAndSizes) {
    EXPECT_TRUE(plays("terminal"));
}

TEST_F(Web, ABigTreeIsLiveAndDrawsOnlyWhatIsInSight) {
    EXPECT_TRUE(plays("tree"));
}

TEST_F(Web, TypingIntoAFieldThatVanishesAnswersNothing) {
    EXPECT_TRUE(plays("strayKeys"));
}

TEST_F(Web, ATaskCrossesTheBoard) {
    EXPECT_TRUE(plays("board"));
}

TEST_F(Web, AFriendsFleetIsPairedIntroducedAndRevoked) {
    Program relay = home.start({client_program("bubbles-relay"), "--port", "0"});
    home.environment.set("RELAY_URL", relay.await_output("\n"));
    EXPECT_TRUE(plays("peers"));
}

TEST_F(Web, TheBoardShowsAConflictAndLandsABranch) {
    EXPECT_TRUE(plays("merging"));
}

}  // namespace
}  // namespace bubbles::test

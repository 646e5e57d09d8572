// The keeper with a real dbus-daemon, and shell scripts that misbehave in ways that the real supervisor cannot be made
// to.
#include "keeper/keeper.hpp"

#include <gmock/gmock.h>
#include <sys/eventfd.h>

#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/unique_folder.hpp"

namespace bubbles::keeper {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct Keeping : testing::Test {
    // In the script, $run counts from 1.
    void keep(const std::string& script, std::chrono::milliseconds watchdog = 60s) const {
        const std::string counted = "printf . >>\"$HOME/runs\"; run=$(wc -c <\"$HOME/runs\"); " + script;
        const Fd never(eventfd(0, EFD_CLOEXEC));
        Keeper(Environment({"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "PATH=/usr/bin:/bin"}),
               {.supervisor = {"/bin/sh", "-c", counted}, .watchdog = watchdog}, never.get())
            .run();
    }

    size_t runs() const { return read_file(home + "/runs").value_or("").size(); }

    // The bus's address must escape these.
    TemporaryFolder temporary{"/tmp/bubbles <a,b> "};
    std::string home = temporary.path();
};

TEST_F(Keeping, RestartsAfterACrashOrARequestButNotAfterAStop) {
    keep("case $run in 1) kill -9 $$;; 2) exit 75;; *) exit 0;; esac");
    EXPECT_EQ(runs(), 3);
}

TEST_F(Keeping, EndsWhenTheSupervisorCannotStart) {
    keep("exit 78");
    EXPECT_EQ(runs(), 1);
}

TEST_F(Keeping, GivesUpOnASupervisorThatWasNeverReady) {
    EXPECT_THAT([&] { keep("exit 3"); }, ThrowsMessage<Error>(HasSubstr("status 3")));
}

TEST_F(Keeping, KillsASupervisorThatStopsFeedingTheWatchdog) {
    keep("[ $run = 2 ] && exit 0; systemd-notify --no-block --ready; exec sleep 600", 50ms);
    EXPECT_EQ(runs(), 2);
}

TEST_F(Keeping, GivesItABusThatAnswers) {
    EXPECT_NO_THROW(keep("busctl --user call org.freedesktop.DBus / org.freedesktop.DBus.Peer Ping"));
}

TEST(Pause, StartsAtNothingAndGrowsToALimit) {
    EXPECT_EQ(pause_before_restart(1), 0ms);
    EXPECT_GT(pause_before_restart(6), pause_before_restart(5));
    EXPECT_EQ(pause_before_restart(1000), 5s);
}

}  // namespace
}  // namespace bubbles::keeper

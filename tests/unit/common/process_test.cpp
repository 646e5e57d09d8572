#include "common/process.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace bubbles {
namespace {

TEST(Process, AChildHasWhatTheManagerSetOnlyIfItIsGivenIt) {
    setenv("NOTIFY_SOCKET", "/nowhere", 1);
    setenv("JOURNAL_STREAM", "8:9", 1);
    setenv("BUBBLES_TEST_OTHER", "kept", 1);
    Command echo{.argv = {"sh", "-c", "echo $BUBBLES_TEST_OTHER ${NOTIFY_SOCKET-none} ${JOURNAL_STREAM-none}"}};
    EXPECT_EQ(run_process(echo).output, "kept none none\n");
    echo.environment = Environment::current();
    EXPECT_EQ(run_process(echo).output, "kept /nowhere 8:9\n");
}

}  // namespace
}  // namespace bubbles

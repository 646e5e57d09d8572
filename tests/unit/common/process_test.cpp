#include "common/process.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace bubbles {
namespace {

TEST(Process, AChildHasTheManagersSocketOnlyIfItIsGivenIt) {
    setenv("NOTIFY_SOCKET", "/nowhere", 1);
    setenv("BUBBLES_TEST_OTHER", "kept", 1);
    Command echo{.argv = {"sh", "-c", "echo $BUBBLES_TEST_OTHER ${NOTIFY_SOCKET-none}"}};
    EXPECT_EQ(run_process(echo).output, "kept none\n");
    echo.environment = Environment::current();
    EXPECT_EQ(run_process(echo).output, "kept /nowhere\n");
}

}  // namespace
}  // namespace bubbles

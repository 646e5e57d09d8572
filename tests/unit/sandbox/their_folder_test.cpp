#include "sandbox/their_folder.hpp"

#include <gtest/gtest.h>

#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/unique_folder.hpp"

namespace bubbles::sandbox {
namespace {

namespace fs = std::filesystem;

struct Theirs : testing::Test {
    Theirs() {
        fs::create_directory(root + "/theirs");
        replace_file(root + "/secret", "secret");
    }

    TemporaryFolder temporary;
    std::string root = temporary.path();
};

TEST_F(Theirs, NoLinkIsFollowedAndNoPipeIsWaitedFor) {
    const TheirFolder folder(root + "/theirs");
    folder.link("file", root + "/secret");
    folder.link("up", "..");
    mkfifo((root + "/theirs/pipe").c_str(), 0600);
    for (const char* path : {"file", "up/secret", "../secret", "pipe"})
        EXPECT_EQ(folder.read(path), std::nullopt) << path;
    EXPECT_THROW(folder.write("up/secret", "planted"), Error);
    folder.write("file", "planted");
    EXPECT_EQ(read_file(root + "/secret"), "secret");
}

TEST_F(Theirs, ASwapYieldsToGit) {
    const TheirFolder folder(root + "/theirs");
    EXPECT_TRUE(folder.swap("refs/a", std::nullopt, "1"));
    EXPECT_FALSE(folder.swap("refs/a", "0", "2"));
    EXPECT_TRUE(folder.swap("refs/a", "1", "2"));
    folder.write("refs/a.lock", "");
    EXPECT_FALSE(folder.swap("refs/a", "2", std::nullopt));
    EXPECT_EQ(folder.read("refs/a"), "2");
}

}  // namespace
}  // namespace bubbles::sandbox

#include "common/text.hpp"

#include <gmock/gmock.h>

#include <random>

#include "common/address.hpp"
#include "common/error.hpp"

namespace bubbles {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

TEST(Text, RefusesWhatTheBusOrTheDatabaseWouldMangle) {
    const auto check = [](const std::string& text) { return [=] { require_text("the body", text, 8); }; };
    EXPECT_NO_THROW(check("é漢\n\x1b")());
    EXPECT_THAT(check("ab\xff"), ThrowsMessage<Error>(HasSubstr("the body is not valid UTF-8 at byte 2")));
    EXPECT_THAT(check("a\0b"s), ThrowsMessage<Error>(HasSubstr("NUL at byte 1")));
    EXPECT_THAT(check("\uFFFF"), ThrowsMessage<Error>(HasSubstr("U+FFFF")));
    EXPECT_THAT(check("\uFDD0"), ThrowsMessage<Error>(HasSubstr("U+FDD0")));
    EXPECT_THAT(check("\xed\xa0\x80"), ThrowsMessage<Error>(HasSubstr("UTF-8")));
    EXPECT_THAT(check("123456789"), ThrowsMessage<Error>(HasSubstr("limit of 8")));
}

TEST(Text, SpellsOutWhatATerminalWouldObey) {
    EXPECT_EQ(printable("a\x1b[2Jb\r\n"), "a\\x1b[2Jb\\x0d\\n");
    EXPECT_EQ(printable("a\n\tb", Lines::many), "a\n\tb");
    EXPECT_EQ(printable("\xc2\x9b"), "\\u009b");
    EXPECT_EQ(printable(std::string{'\xe2', '\x80', '\xae'}), "\\u202e");
    EXPECT_EQ(printable("漢字 👩\u200d💻"), "漢字 👩\u200d💻");
}

TEST(Text, AnyBytesBecomeTextThatFits) {
    std::mt19937 random(1);
    for (int round = 0; round < 3000; ++round) {
        std::string bytes(random() % 24, '\0');
        for (char& byte : bytes) byte = static_cast<char>(random());
        const size_t cells = random() % 12;
        ASSERT_NO_THROW(require_text("repaired", repaired(bytes), 1000));
        ASSERT_EQ(repaired(repaired(bytes)), repaired(bytes));
        ASSERT_EQ(printable(printable(bytes)), printable(bytes));
        ASSERT_NO_THROW(require_text("printable", printable(bytes), 1000));
        ASSERT_LE(display_width(shortened(printable(bytes), cells)), cells);
    }
}

TEST(Text, SuggestsOnlyWhatIsNear) {
    const std::vector<std::string> known{"backend", "frontend", "docs"};
    EXPECT_THAT(near_matches("bakend", known), ElementsAre("backend"));
    EXPECT_THAT(near_matches("DOCS", known), ElementsAre("docs"));
    EXPECT_THAT(near_matches("front", known), ElementsAre("frontend"));
    EXPECT_THAT(near_matches("zebra", known), IsEmpty());
}

TEST(Address, SortsDepthFirstAndByNumber) {
    std::vector<std::string> addresses{"0.10", "0.2", "0.9.1", "0", "0.9", "0.1.10", "0.1.2", "0.1"};
    std::sort(addresses.begin(), addresses.end(), in_tree_order);
    EXPECT_THAT(addresses, ElementsAre("0", "0.1", "0.1.2", "0.1.10", "0.2", "0.9", "0.9.1", "0.10"));
}

TEST(Address, ASiblingWithALongerNumberIsNoDescendant) {
    EXPECT_TRUE(is_below("0.1.2", "0.1"));
    EXPECT_FALSE(is_below("0.12", "0.1"));
    EXPECT_FALSE(is_below("0.1", "0.1"));
    EXPECT_EQ(parent_of("0.1.2"), "0.1");
    EXPECT_EQ(parent_of("0"), "");
}

}  // namespace
}  // namespace bubbles

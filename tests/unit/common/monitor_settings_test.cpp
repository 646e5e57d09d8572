#include "common/monitor_settings.hpp"

#include <gtest/gtest.h>

#include "common/error.hpp"

namespace bubbles {
namespace {

TEST(ParseLeader, GivesTheControlCharacter) {
    EXPECT_EQ(parse_leader("ctrl+\\"), '\x1c');
    EXPECT_EQ(parse_leader("Ctrl+A"), '\x01');
    EXPECT_EQ(parse_leader("ctrl+space"), '\0');
}

TEST(ParseLeader, RefusesWhatIsNoControlKeyOrIsNeededForTyping) {
    for (const char* name : {"", "a", "ctrl+", "ctrl+1", "ctrl+ab", "alt+a", "ctrl+é", "ctrl+m", "ctrl+i", "ctrl+["}) {
        EXPECT_THROW(parse_leader(name), Error) << name;
    }
}

}  // namespace
}  // namespace bubbles

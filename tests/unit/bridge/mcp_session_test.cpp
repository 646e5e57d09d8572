#include "bridge/mcp_session.hpp"

#include <gtest/gtest.h>

#include "common/json.hpp"
#include "common/limits.hpp"

namespace bubbles::bridge {
namespace {

using Log = std::vector<std::string>;

struct Mcp : testing::Test {
    Value last_error() const { return parse_json(log.back())["error"]; }

    Log log;  // both directions, in order
    McpSession session{
        [this](const std::string& line) { log.push_back(line); },
        [this](const Frame& frame) {
            log.push_back((frame.kind == Kind::call ? "call " : "receipt ") + frame.text(0) + " " + frame.text(1));
        }};
};

TEST_F(Mcp, ForwardsOnlyRequestsHoweverTheyAreCut) {
    const std::string input =
        "{\"id\":1,\"method\":\"a\"}\n\n{\"method\":\"notifications/initialized\"}\n"
        "{\"id\":9,\"result\":{}}\n{\"id\":\"x\",\"method\":\"b\"}\n";
    for (const char& byte : input) session.from_client({&byte, 1});
    EXPECT_EQ(log, (Log{R"(call 1 {"id":1,"method":"a"})", R"(call 2 {"id":"x","method":"b"})"}));
}

TEST_F(Mcp, AReceiptFollowsItsReplyInAnyOrder) {
    session.from_client("{\"id\":1,\"method\":\"a\"}\n{\"id\":2,\"method\":\"b\"}\n");
    log.clear();
    session.from_host({Kind::reply, {"2", "second", "mail"}});
    session.from_host({Kind::reply, {"1", "first", ""}});
    EXPECT_EQ(log, (Log{"second", "receipt 0 mail", "first"}));
    EXPECT_FALSE(session.has_open_calls());
}

TEST_F(Mcp, ACancelledCallGetsNoReplyAndNoReceipt) {
    session.from_client("{\"id\":1,\"method\":\"a\"}\n{\"id\":\"1\",\"method\":\"a\"}\n");
    session.from_client("{\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":1}}\n");
    log.clear();
    session.from_host({Kind::reply, {"1", "cancelled", "unseen"}});
    session.from_host({Kind::reply, {"2", "wanted", ""}});
    EXPECT_EQ(log, Log{"wanted"});
}

TEST_F(Mcp, AnUnansweredCallSaysThatItsFateIsUnknown) {
    session.from_client("{\"id\":\"a\",\"method\":\"send\"}\n{\"id\":\"b\",\"method\":\"send\"}\n");
    session.from_host({Kind::reply, {"1"}});
    EXPECT_EQ(parse_json(log.back())["id"].text(), "a");
    EXPECT_NE(last_error()["message"].text().find("may or may not"), std::string::npos);
    session.lose_host();
    EXPECT_EQ(parse_json(log.back())["id"].text(), "b");
}

TEST_F(Mcp, EachBadLineGetsOneErrorAndTheNextIsServed) {
    const std::vector<std::pair<std::string, int>> cases{{"{nonsense", -32700},
                                                         {"\"\xff\"", -32700},
                                                         {"[]", -32600},
                                                         {R"({"id":1})", -32600},
                                                         {R"({"id":{},"method":"a"})", -32600},
                                                         {std::string(100, '['), -32600},
                                                         {std::string(limits::agent_line_bytes + 1, 'x'), -32600}};
    for (const auto& [line, code] : cases) {
        log.clear();
        session.from_client(line);
        session.from_client("\n");
        ASSERT_EQ(log.size(), 1U) << line.substr(0, 20);
        EXPECT_EQ(last_error()["code"].integer(), code) << line.substr(0, 20);
    }
    session.from_client("{\"id\":1,\"method\":\"a\"}\n");
    EXPECT_TRUE(log.back().starts_with("call 1"));
}

}  // namespace
}  // namespace bubbles::bridge

#include "cli/ctl/command_line.hpp"

#include <gmock/gmock.h>

#include <random>

#include "cli/ctl/arguments.hpp"
#include "cli/ctl/help.hpp"
#include "cli/ctl/output.hpp"
#include "common/error.hpp"
#include "common/figures.hpp"
#include "common/json.hpp"
#include "common/text.hpp"

namespace bubbles::ctl {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;
using Words = std::vector<std::string>;

struct CommandLine : testing::Test {
    std::string parsed(Words words) const {
        const Request request = parse_command_line(families, std::move(words));
        return request.verb == nullptr ? request.help
                                       : fmt::format("{} {}", request.verb->name, to_json(request.arguments));
    }

    std::string misuse(Words words) const {
        try {
            return "accepted: " + parsed(std::move(words));
        } catch (const UsageError& error) {
            return error.what();
        }
    }

    std::vector<Family> families = all_families();
};

TEST_F(CommandLine, GlobalOptionsGoBeforeBetweenOrAfter) {
    const std::string expected = R"(group list {"fleet":"/","json":true})";
    EXPECT_EQ(parsed({"--fleet", "/", "--json", "group", "list"}), expected);
    EXPECT_EQ(parsed({"group", "--fleet=/", "list", "--json"}), expected);
    EXPECT_EQ(parsed({"group", "list", "--json", "--fleet", "/"}), expected);
}

TEST_F(CommandLine, ACommandIsTakenWordForWord) {
    EXPECT_EQ(parsed({"spawn", "x", "--memory-max", "1K", "--", "sh", "--json", "--help", "--", "[a,b]", ""}),
              R"(spawn {"persona":"x","command":["sh","--json","--help","--","[a,b]",""],"memory_max":1024})");
}

TEST_F(CommandLine, TextIsNeverSplitOrTakenForAnOption) {
    EXPECT_EQ(parsed({"answer", "7", "[a,b]", "{}", "++", "", "- item", "-5"}),
              R"(answer {"id":7,"text":["[a,b]","{}","++","","- item","-5"]})");
    EXPECT_EQ(parsed({"send", "0", "-hi there", "--- a/f"}),
              R"(send {"addr":"0","subject":"-hi there","body":"--- a/f"})");
    EXPECT_EQ(parsed({"send", "0", "--", "--urgent", "-h"}), R"(send {"addr":"0","subject":"--urgent","body":"-h"})");
    EXPECT_EQ(parsed({"spawn", "x", "--prompt", "[a,b]", "--model", "--help"}),
              R"(spawn {"persona":"x","model":"--help","prompt":"[a,b]"})");
}

TEST_F(CommandLine, AnOptionThatRepeatsTakesOneWordEachTime) {
    EXPECT_EQ(parsed({"group", "edit", "--add", "a", "--add", "b", "web"}),
              R"(group edit {"group":"web","add":["a","b"]})");
}

TEST_F(CommandLine, MisuseNamesTheMistake) {
    EXPECT_THAT(misuse({}), HasSubstr("a verb is needed"));
    EXPECT_THAT(misuse({"spwan"}), HasSubstr("did you mean spawn"));
    EXPECT_THAT(misuse({"tasks"}), HasSubstr("did you mean task list?"));
    EXPECT_THAT(misuse({"peers"}), HasSubstr("did you mean net peers?"));
    EXPECT_THAT(misuse({"spawn", "x", "--branch", "b"}), HasSubstr("did you mean --worktree?"));
    EXPECT_THAT(misuse({"rm", "api"}), HasSubstr("did you mean delete?"));
    EXPECT_THAT(misuse({"group", "make"}), HasSubstr("create, edit, delete, list"));
    EXPECT_THAT(misuse({"show"}), HasSubstr("ADDR is missing"));
    EXPECT_THAT(misuse({"wait", "0.1"}), HasSubstr("--state STATE is missing"));
    EXPECT_THAT(misuse({"spawn", "x", "--modle", "opus"}), HasSubstr("did you mean --model?"));
    EXPECT_THAT(misuse({"spawn", "x", "cat"}), HasSubstr("a command goes after --"));
    EXPECT_THAT(misuse({"spawn", "x", "Fix it"}), HasSubstr("a prompt goes after --prompt"));
    EXPECT_THAT(misuse({"schedule", "add", "x", "Hi", "--every", "1"}), HasSubstr("needs a unit: 1s, 1m, 1h or 1d"));
    EXPECT_THAT(misuse({"daemon", "start"}), HasSubstr("bubblesctl ping"));
    EXPECT_THAT(misuse({"spawn", "x", "--"}), HasSubstr("COMMAND is needed"));
    EXPECT_THAT(misuse({"spawn", "x", "--model"}), HasSubstr("--model needs a value"));
    EXPECT_THAT(misuse({"spawn", "x", "--model", "a", "--model", "b"}), HasSubstr("--model is given twice"));
    EXPECT_THAT(misuse({"delete", "x", "--yes=no"}), HasSubstr("--yes takes no value"));
    EXPECT_THAT(misuse({"approve", "seven"}), HasSubstr("ID must be a whole number"));
    EXPECT_THAT(misuse({"wait", "x", "--state", "idle", "--timeout", "nan"}), HasSubstr("a number of seconds"));
}

TEST_F(CommandLine, TextThatTheBusCannotCarryIsRefusedByName) {
    EXPECT_THAT(
        [&] {
            parsed({"send", "0", "caf\xe9"});
        },
        ThrowsMessage<Error>(HasSubstr("SUBJECT is not valid UTF-8")));
}

TEST_F(CommandLine, EveryVerbHasHelpThatFitsAHundredColumns) {
    const std::string overview = parsed({"--help"});
    for (const Family& family : families) {
        for (const Verb& verb : family.verbs) {
            Words words = split(verb.name, ' ');
            words.emplace_back("--help");
            EXPECT_THAT(overview, HasSubstr(std::string(verb.summary)));
            EXPECT_THAT(parsed(words), HasSubstr(synopsis(verb)));
            for (const std::string& line : split(parsed(words), '\n')) EXPECT_LE(line.size(), 100) << line;
        }
    }
    EXPECT_EQ(parsed({"help", "slot", "set"}), parsed({"slot", "set", "-h"}));
}

TEST_F(CommandLine, AnyWordsGiveARequestOrAUsageError) {
    const Words pool{"spawn", "group", "edit", "wait", "--",  "--json", "--fleet", "/",   "--add",  "--state",
                     "x",     "",      "-x",   "[,]",  "--=", "-h",     "help",    "---", "--add=", "config"};
    std::mt19937 random(1);
    int accepted = 0;
    for (int round = 0; round < 2000; ++round) {
        Words words(random() % 6);
        for (std::string& word : words) word = pool[random() % pool.size()];
        accepted += misuse(words).starts_with("accepted") ? 1 : 0;
    }
    EXPECT_GT(accepted, 50);
}

TEST(Size, TakesBinaryMultiples) {
    EXPECT_EQ(parse_size("0"), 0);
    EXPECT_EQ(parse_size("4096"), 4096);
    for (const auto* text : {"1.5G", "1.5g", "1.5GB", "1.5GiB", "1536M"}) EXPECT_EQ(parse_size(text), 3L << 29) << text;
    for (const auto* text : {"", "G", "-1G", "1.5", "1X", "1Gi", "1e3", "inf", "1 G", "99999999T"}) {
        EXPECT_EQ(parse_size(text), std::nullopt) << text;
    }
}

TEST(Table, AlignsByCellsAndLeavesOutEmptyColumns) {
    const std::vector<Record> records{{{"a", "漢字"}, {"c", 1}}, {{"a", "\x1b"}, {"c", 22}}, {{"a", "x"}}};
    EXPECT_EQ(table(records, {{"A", "a"}, {"B", "b"}, {"C", "c"}}, {}), "A     C\n漢字  1\n\\x1b  22\nx\n");
}

TEST(Table, CutsItsLastColumnOnlyOnATerminal) {
    const std::vector<Record> records{{{"a", std::string(50, 'x')}}};
    EXPECT_EQ(table(records, {{"A", "a"}}, {.columns = 30}), "A\n" + std::string(29, 'x') + "…\n");
    EXPECT_THAT(table(records, {{"A", "a"}}, {}), Not(HasSubstr("…")));
}

TEST(Fields, MarksEachLineOfALongValueSoThatNonePassesForAField) {
    EXPECT_EQ(fields({{"command", "ls\ndescription: harmless\r"}, {"none", Value()}, {"in", Record{{"n", 1}}}}),
              "command:\n  | ls\n  | description: harmless\\x0d\nin:\n  n: 1\n");
}

}  // namespace
}  // namespace bubbles::ctl

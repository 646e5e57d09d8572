// Input, the key table, the canvas, wrapping, fields and forms.
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "cli/monitor/desktop.hpp"
#include "cli/monitor/ui/characters.hpp"
#include "cli/monitor/ui/form.hpp"
#include "cli/monitor/ui/input.hpp"
#include "cli/monitor/ui/theme.hpp"

namespace bubbles::monitor {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// A byte at a time, as the monitor reads.
std::vector<std::string> decoded(std::string_view bytes) {
    InputDecoder decoder;
    std::vector<std::string> seen;
    const auto note = [&](const Input& input) {
        if (input.kind == Input::Kind::key) seen.push_back(input.key);
        if (input.kind == Input::Kind::paste) seen.push_back("paste " + input.text);
        if (input.kind == Input::Kind::click)
            seen.push_back("click " + std::to_string(input.x) + ' ' + std::to_string(input.y));
    };
    for (const char byte : bytes) {
        decoder.feed({&byte, 1});
        while (const auto input = decoder.next()) note(*input);
    }
    if (const auto rest = decoder.give_up()) note(*rest);
    return seen;
}

std::string random_text(std::mt19937& random) {
    const std::vector<std::string> pieces{"a", "word ", " ",  "日本", "é", "e\u0301", "\x1b",
                                          "[", "\n",    "\t", "\xff", "⚡", "200~"};
    std::string text;
    for (size_t count = random() % 60; count > 0; --count) text += pieces[random() % pieces.size()];
    return text;
}

TEST(Input, NamesKeysAsTheTableDoes) {
    EXPECT_THAT(decoded("n \r\t\x7f\x10\x1d"),
                ElementsAre("n", "space", "enter", "tab", "backspace", "ctrl+p", "ctrl+]"));
    EXPECT_THAT(decoded("\x1b[A\x1bOB\x1b[1;5C\x1b[5~\x1b[Z\x1bOP"),
                ElementsAre("up", "down", "right", "pgup", "shift+tab", "f1"));
    EXPECT_THAT(decoded("\x1b"
                        "c\x1b\x1b[B\x1b"),
                ElementsAre("alt+c", "esc", "down", "esc"));
    EXPECT_THAT(decoded("日\xe9x"), ElementsAre("日", "é", "x"));
}

TEST(Input, SwallowsSequencesThatAreNotKeys) {
    EXPECT_THAT(decoded("\x1b[?2026;2$y\x1b[?62;4c\x1b[92;5:3u\x1b[I\x1b[15~\x1b[[A"), IsEmpty());
    EXPECT_THAT(decoded("\x1b]11;rgb:dddd/0/0\a\x1bP>|tmux 3.3\x1b\\q"), ElementsAre("q"));
}

TEST(Input, APasteIsOnePieceOfText) {
    EXPECT_THAT(decoded("\x1b[200~dy\r\nq\r\x1b[A\x1b[201~j"), ElementsAre("paste dy\nq\n\x1b[A", "j"));
    EXPECT_THAT(decoded("\x1b[200~cut off"), ElementsAre("paste cut off"));
}

TEST(Input, ReadsTheMouseInBothEncodings) {
    EXPECT_THAT(decoded("\x1b[<0;300;2M\x1b[<0;300;2m\x1b[<65;1;1M\x1b[M $%"),
                ElementsAre("click 299 1", "wheel-down", "click 3 4"));
}

TEST(Keys, EveryKeyOfTheTableCanBeTyped) {
    std::set<std::string> typeable{"leader"};
    for (char32_t point = 0; point < 0x80; ++point) typeable.insert({key_of(point).key, "alt+" + key_of(point).key});
    for (const auto& key :
         decoded("\x1b[A\x1b[B\x1b[C\x1b[D\x1b[H\x1b[F\x1b[Z\x1b[3~\x1b[5~\x1b[6~\x1bOP\x1b[<64;1;1M\x1b[<65;1;1M")) {
        typeable.insert(key);
    }
    for (const Binding& binding : key_table()) {
        EXPECT_FALSE(binding.meaning.empty());
        for (const std::string& key : split(binding.keys, ' '))
            EXPECT_TRUE(typeable.contains(key) || key.ends_with("-9")) << key;
    }
}

TEST(Keys, LettersAreTextWhereverTextIsTyped) {
    for (const Binding* binding :
         bindings_in({Context::form, Context::filter, Context::question, Context::typing, Context::anywhere})) {
        for (char letter = '!'; letter <= '~'; ++letter) EXPECT_FALSE(binds(*binding, {&letter, 1})) << binding->keys;
    }
}

TEST(Canvas, ShowsEscapeSequencesAsText) {
    Canvas canvas(30, 1);
    canvas.put(canvas.area(), {{"\x1b[2J\u202eok\n"}});
    EXPECT_EQ(canvas.text(0), R"(\x1b[2J\u202eok\n)");
}

TEST(Canvas, NeverKeepsHalfOfAWideCharacter) {
    Canvas canvas(6, 2);
    canvas.put({0, 0, 6, 1}, {{"日本語です"}});
    EXPECT_EQ(canvas.text(0), "日本 …");
    canvas.put({0, 1, 6, 1}, {{"日本語"}});
    canvas.put({1, 1, 2, 1}, {{"ab"}});
    EXPECT_EQ(canvas.text(1), " ab 語");
}

TEST(Canvas, AnyTextAnywhereLeavesWholeRows) {
    std::mt19937 random(7);
    Canvas canvas(12, 3);
    const auto any = [&] { return static_cast<int>(random() % 20) - 4; };
    for (int turn = 0; turn < 2000; ++turn) {
        canvas.put({any(), 1, any(), 1}, {{random_text(random)}}, Canvas::Overflow::ellipsis, any() / 4);
        int width = 0;
        for (const Cell& cell : canvas.cells(1)) width += cell.width;
        ASSERT_EQ(width, 12);
        ASSERT_EQ(canvas.text(0) + canvas.text(2), "");
    }
}

TEST(Layout, WrappingLosesNothingAndFits) {
    std::mt19937 random(3);
    for (int turn = 0; turn < 500; ++turn) {
        const std::string line = printable(random_text(random));
        const int width = 2 + turn % 30;
        std::string together;
        for (const std::string_view part : wrapped(line, width)) {
            ASSERT_LE(width_of(part), width);
            together += part;
        }
        ASSERT_EQ(together, line);
    }
}

TEST(Layout, TheCursorWrapsAndStaysInItsWindow) {
    ListCursor cursor;
    cursor.move(Action::up, 300);
    cursor.fit(300, 20);
    EXPECT_EQ(std::pair(cursor.index(), cursor.top()), std::pair(299, 280));
    cursor.move(Action::wheel_down, 300);
    EXPECT_EQ(cursor.index(), 299);
    cursor.fit(5, 20);
    EXPECT_EQ(std::pair(cursor.index(), cursor.top()), std::pair(4, 0));
}

TEST(TextField, EditsByCharacterAndWord) {
    TextField field("src/日本 api");
    field.act(Action::erase_word);
    field.act(Action::left);
    field.act(Action::erase_back);
    field.insert("two\nlines\n");
    EXPECT_EQ(field.text(), "src/日two lines ");
    field.act(Action::erase_all);
    EXPECT_EQ(field.text(), "");
    field.act(Action::erase_all);
    EXPECT_EQ(field.text(), "src/日two lines ");
}

TEST(TextField, KeepsItsCursorInViewAndItsTextValid) {
    std::mt19937 random(5);
    const std::array actions{Action::left,       Action::right,         Action::up,
                             Action::down,       Action::first,         Action::last,
                             Action::erase_back, Action::erase_forward, Action::erase_word};
    for (const Lines lines : {Lines::one, Lines::many}) {
        TextField field(repaired(random_text(random)), lines);
        for (int turn = 0; turn < 500; ++turn) {
            if (turn % 50 == 0) field.insert(repaired(random_text(random)));
            field.act(actions.at(random() % actions.size()));
            Canvas canvas(10, 3);
            field.paint(canvas, canvas.area(), true);
            const Point cursor = canvas.cursor.value_or(Point{-1, -1});
            ASSERT_TRUE(cursor.x >= 0 && cursor.x < 10 && cursor.y >= 0 && cursor.y < 3);
            ASSERT_EQ(repaired(field.text()), field.text());
        }
    }
}

TEST(Form, EnterWalksTheFieldsTakingASuggestionAndThenFinishes) {
    const auto below = [](const std::string& typed) { return std::vector<Suggestion>{{typed + "a/"}, {typed + "b/"}}; };
    Form form({{.label = "Name"}, {.label = "Folder", .suggest = below}, yes_or_no("Grant", false, "")});
    form.type("api");
    for (const Action action :
         {Action::accept, Action::down, Action::right, Action::down, Action::down, Action::accept, Action::toggle}) {
        EXPECT_EQ(form.act(action), Form::Outcome::editing);
    }
    EXPECT_EQ(form.act(Action::accept), Form::Outcome::finished);
    EXPECT_TRUE(form.is_yes("Grant"));
    EXPECT_THAT(form.draft(), ElementsAre("api", "a/b/", ""));
}

TEST(Theme, FitsWhatTheTerminalHas) {
    const Theme& theme = themes().front();
    const Style orange{.foreground = attach::rgb_colour + 0xD7875F};
    EXPECT_EQ(look_of(orange, theme, 256).foreground, 173);
    EXPECT_EQ(look_of({Ink::good}, theme, 8).foreground, 2);
    EXPECT_EQ(look_of({Ink::faint}, theme, 8).foreground, -1);

    const Look plain = look_of({.ink = Ink::bad, .selected = true, .background = 4}, *find_theme("mono"), 256);
    EXPECT_EQ(std::tuple(plain.foreground, plain.background, plain.inverse), std::tuple(-1, -1, true));
}

TEST(Characters, WhatCannotBeSeenIsSpelledOut) {
    EXPECT_EQ(spelled_out("rm\u00a0a\u200d é", Charset::unicode), "rm\\u00a0a\\u200d é");
    EXPECT_EQ(spelled_out("a\u3164b", Charset::unicode), "a\\u3164b");  // a letter that is drawn as a blank
    EXPECT_EQ(spelled_out("é", Charset::ascii), "\\u00e9");
    EXPECT_EQ(in_ascii("╭─● é"), "+-* ?");
}

TEST(Desktop, MarkupIsEscaped) {
    EXPECT_EQ(escaped_markup("<b>a&b</b>"), "&lt;b&gt;a&amp;b&lt;/b&gt;");
}

}  // namespace
}  // namespace bubbles::monitor

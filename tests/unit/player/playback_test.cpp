// The host's recorder and the player, each against the other.
#include "cli/player/playback.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "common/files.hpp"
#include "common/line_reader.hpp"
#include "common/recording_files.hpp"
#include "common/unique_folder.hpp"
#include "host/recorder.hpp"

namespace bubbles::player {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

struct Recording : testing::Test {
    std::string file() const { return folder + "/terminals/run.cast"; }
    std::string contents() const { return read_file(file()).value_or(""); }
    void print(std::string_view output) { recorder.note_output(output.size(), terminal.feed(output, false).drawn); }
    void settle(host::Milliseconds later) { recorder.settle(host::Clock::now() + later); }

    void expect_same_screen(const std::vector<std::string>& files) {
        Playback playback(files, {});
        playback.skip(Playback::endless_skip);
        EXPECT_THAT(playback.text(), testing::EndsWith(plain_text(terminal.screen().lines(0))));
    }

    TemporaryFolder temporary;
    std::string folder = temporary.path();
    host::Terminal terminal{host::Size{40, 10}};
    host::Recorder recorder{terminal};
};

TEST_F(Recording, PlaysBackTheSameScreenHoweverTheOutputWasCut) {
    recorder.begin(file(), 1 << 20, {});
    const std::string output = "plain \"quoted\" \\ \t\x1b[1;31mred\x1b[0m 漢字 é\r\nnext\x1b[1;3Hup\x1b[3;1Hend";
    std::mt19937 random(3);
    for (size_t at = 0, size = 0; at < output.size(); at += size) print(output.substr(at, size = 1 + random() % 5));
    terminal.screen().resize({60, 12});
    print("\r\n" + std::string(55, 'w'));
    recorder.finish();
    expect_same_screen({file()});
    EXPECT_THAT(contents(), HasSubstr(R"("r","60x12"])"));
}

TEST_F(Recording, HoldsNoQueryClipboardInputModeOrSecret) {
    recorder.begin(file(), 1 << 20,
                   {"DEPLOY_TOKEN=0123456789abcdef", "URL=pg://me:opensesame1234@host/db", "A=ordinary-long-value"});
    print("\x1b[c\x1b[6n\x1b]52;c;aGk=\a\x1b[?1003h\x1b[>1u\x1b]7501;state=idle\a\xff ordinary-long-value 01234567");
    print("89abcdef opensesame1234");
    recorder.finish();
    EXPECT_THAT(contents(), HasSubstr("\uFFFD ordinary-long-value ********"));
    for (const char* absent : {"\\u001b", "01234567", "89abcdef", "sesame"})
        EXPECT_THAT(contents(), Not(HasSubstr(absent)));
}

TEST_F(Recording, AFloodIsKeptAsPicturesAndThenRecordingGoesOn) {
    recorder.begin(file(), 64 << 20, {});
    for (int line = 0; line < 200'000; ++line) print(fmt::format("line {} of a long, long listing\r\n", line));
    for (const auto later : {1s, 2s}) settle(later);
    EXPECT_EQ(recorder.settle(host::Clock::now() + 3s), host::never) << "a quiet host has no timer";
    print("afterwards");
    recorder.finish();
    EXPECT_LT(size_of_file(file()), 2 << 20);
    EXPECT_THAT(contents(), testing::EndsWith("\"afterwards\"]\n"));
    expect_same_screen({file()});
}

TEST_F(Recording, KeepsTheLatestWithinItsBoundAndEachFilePlaysAlone) {
    recorder.begin(file(), 20'000, {});
    print("\x1b[?1049hheading");
    for (int count = 0; count < 5000; ++count) {
        print(fmt::format("\x1b[5;1Hcount {}", count));
        if (count % 10 == 0) settle(1s);
    }
    recorder.finish();
    EXPECT_LT(size_of_file(file()) + size_of_file(earlier_terminal_file(file())), 22'000);
    expect_same_screen({file()});
    expect_same_screen({earlier_terminal_file(file()), file()});
}

TEST_F(Recording, CatchesUpOnceItsFileCanBeWritten) {
    replace_file(folder + "/terminals", "in the way");
    recorder.begin(file(), 1 << 20, {});
    print("missed\r\n");
    settle(1s);
    std::filesystem::remove(folder + "/terminals");
    print("seen");
    recorder.finish();
    expect_same_screen({file()});
}

TEST_F(Recording, PlaybackShortensSilencesPausesAndRewinds) {
    const std::string cast = folder + "/given.cast";
    replace_file(cast,
                 "{\"version\":2,\"width\":20,\"height\":2}\n[1,\"o\",\"a\"]\nbroken\n[900,\"o\",\"b\"]\n[901,\"o");
    const Instant start;
    Playback playback({cast}, start);
    playback.advance(start + 1s);
    EXPECT_EQ(playback.text() + playback.status(), "a\n0:01 of 0:03 · 1x");
    playback.toggle_pause();
    EXPECT_EQ(playback.advance(start + 1s), Instant::max());
    playback.toggle_pause();
    playback.change_speed(2);
    playback.advance(start + 60s);
    playback.advance(start + 61s);
    EXPECT_EQ(playback.text() + playback.status(), "ab\n0:03 of 0:03 · 2x · the end");
    playback.skip(-Playback::short_skip);
    EXPECT_EQ(playback.text(), "");
}

}  // namespace
}  // namespace bubbles::player

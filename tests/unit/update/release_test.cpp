// Signatures from the real minisign, and archives from the real tar.
#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "common/files.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "common/unique_folder.hpp"
#include "supervisor/update/feed.hpp"
#include "supervisor/update/history.hpp"
#include "supervisor/update/signature.hpp"
#include "supervisor/update/unpack.hpp"

namespace bubbles {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct InAFolder : testing::Test {
    std::string shell(const std::string& script) const {
        const Finished finished = run_process({.argv = {"sh", "-ec", script}, .directory = folder});
        EXPECT_EQ(finished.status, 0) << finished.output;
        return finished.output;
    }

    TemporaryFolder temporary;
    std::string folder = temporary.path();
};

using Signatures = InAFolder;

TEST_F(Signatures, OfEitherKindHoldOnlyForWhatWasSigned) {
    shell("minisign -GW -p key.pub -s key; seq 1000 >file");
    const PublicKey key(trimmed(shell("tail -n1 key.pub")));
    const std::string file = shell("cat file");
    std::mt19937 random(1);
    for (const std::string kind : {"", "-l"}) {
        const std::string text = shell("minisign -S " + kind + " -s key -m file -t 'the comment'; cat file.minisig");
        const Signature signature(text, key);
        EXPECT_EQ(signature.comment(), "the comment");
        EXPECT_TRUE(signature.covers(file));
        EXPECT_FALSE(signature.covers(file.substr(1)));

        // All but the first line is signed.
        const auto passes = [&](const std::string& changed) {
            try {
                return Signature(changed, key).covers(file);
            } catch (const Error&) {
                return false;
            }
        };
        for (size_t place = text.find('\n'); place < text.size() - 1; ++place) {
            std::string changed = text;
            changed[place] = static_cast<char>(changed[place] ^ (1 << (random() % 7)));
            EXPECT_FALSE(passes(changed)) << changed;
            EXPECT_FALSE(passes(text.substr(0, place)));
        }
    }
}

struct Archives : InAFolder {
    void unpack_from(const std::string& script, UnpackLimits limits = {}) const {
        shell("rm -rf in out; mkdir in out; cd in; echo text >file; pack() { tar -czPf ../archive \"$@\"; }; " +
              script);
        unpack(read_file(folder + "/archive").value_or(""), folder + "/out", {}, limits);
    }
};

TEST_F(Archives, KeepFilesAndLinksButNoSpecialRights) {
    unpack_from("mkdir bin; cp file bin/tool; chmod 6777 bin/tool; ln -s bin/tool soft; ln file hard; pack .");
    EXPECT_EQ(shell("cd out; cat soft hard file; find . -perm /6022 ! -type l ! -type d; test -x bin/tool"),
              "text\ntext\ntext\n");
}

TEST_F(Archives, ThatCouldLeadOutAreRefused) {
    for (const char* script : {
             "pack --transform s,^,../escaped, file",
             "pack --transform s,^,$PWD/../escaped, file",
             "pack --transform s,^,a/../../escaped, file",
             "ln -s .. up; pack --transform s,^file,up/escaped, up file",
             "ln -s $PWD/.. up; pack --transform s,^file,up/escaped, up file",
             "ln -s . here; ln -s here/.. up; pack --transform s,^file,up/escaped, here up file",
             "ln file escaped; pack --transform 's,^file,../archive,RS' file escaped",
         }) {
        EXPECT_THAT([&] { unpack_from(script); }, ThrowsMessage<Error>(HasSubstr("lead out"))) << script;
        EXPECT_EQ(shell("ls"), "archive\nin\nout\n") << script;
    }
}

TEST_F(Archives, ThatAreOddDamagedOrTooLargeAreRefused) {
    const auto expect_refusal = [&](const std::string& script, const std::string& cause) {
        EXPECT_THAT([&] { unpack_from(script, {.bytes = 1 << 20, .entries = 9}); },
                    ThrowsMessage<Error>(HasSubstr(cause)));
    };
    expect_refusal("mkfifo pipe; pack pipe", "not a file");
    expect_refusal("seq 99999 >file; pack file; truncate -s -9999 ../archive", "damaged");
    expect_refusal("seq 999 >../archive", "damaged");
    expect_refusal("truncate -s 600K file other; pack file other", "holds over");
    expect_refusal("touch $(seq 10); pack .", "holds over");
}

TEST(Versions, AreComparedAsNumbers) {
    EXPECT_TRUE(is_newer("0.10.0", "0.9.9"));
    EXPECT_FALSE(is_newer("0.9.0", "0.9.0"));
    for (const char* odd : {"", "1.", ".1", "1..2", "1.2-rc1", "../1", "-1", "99999999999999999999"}) {
        EXPECT_FALSE(is_version(odd)) << odd;
    }
    EXPECT_EQ(parse_build(line_of(this_build()) + " later=word"), this_build());
}

TEST(Checks, ComeAnIntervalApartOrAsLateAsTheFeedAsked) {
    const std::chrono::sys_seconds now(1'000'000s);
    EXPECT_EQ(pause_before_check({}, 1h, now), 1min);
    EXPECT_EQ(pause_before_check({.checked_at = now - 20min}, 1h, now), 40min);
    EXPECT_EQ(pause_before_check({.checked_at = now + 900h}, 1h, now), 1h);
    EXPECT_EQ(pause_before_check({.checked_at = now, .not_before = now + 3h}, 1h, now), 3h);

    EXPECT_EQ(asked_pause({{"retry-after", "120"}}, now), 2min);
    EXPECT_EQ(asked_pause({{"x-ratelimit-reset", "1000300"}}, now), 5min);
    EXPECT_EQ(asked_pause({{"retry-after", "9223372036854775807"}}, now), 24h);
    EXPECT_EQ(asked_pause({{"retry-after", "soon"}}, now), 0s);
}

}  // namespace
}  // namespace bubbles

// Recording runs, and listing, replaying, searching and resuming them.
#include <fmt/core.h>

#include "e2e/monitor_fixture.hpp"

namespace bubbles::test {
namespace {

struct History : MonitorTest {
    // Each part as "TYPE ROLE-OR-TOOL TEXT", without the usage.
    Words parts(const std::string& name) const {
        Words lines;
        for (const std::string& line : split(ctl({"replay", name, "--json"}).succeeded().out, '\n')) {
            const Value part = parse_json(line);
            if (part["type"].text() == "usage") continue;
            lines.push_back(fmt::format("{} {}{} {}", part["type"].text(), part["role"].text(), part["tool"].text(),
                                        part["text"].text()));
        }
        return lines;
    }

    void await_answer(const std::string& name, const std::string& text) const {
        eventually(text + " in the recording", [&] { return contains(ctl({"replay", name}).out, "● " + text); });
        await_state(name, "idle");
    }

    void prompt(const std::string& name, const std::string& answer) const {
        ctl({"send-input", name, "@say " + answer, "--submit"}).succeeded();
        await_answer(name, answer);
    }

    Value latest_run(const std::string& name) const { return json({"history", name}).list().at(0); }

    std::string transcript(const std::string& session) const {
        return home.file_named("*" + session + ".jsonl", home.path());
    }

    void make_repository() const {
        home.run({"sh", "-c",
                  "git init -qb main && git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m one "
                  "&& "
                  "git worktree add -qb fix ../fix"})
            .succeeded();
    }
};

TEST_F(History, AConversationIsRecordedRunByRunAndOutlastsItsBubbleAndItsTranscript) {
    model();
    home.environment.set("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1");
    home.environment.set("DEPLOY_KEY", "planted-7c1e0b52");
    home.environment.set("PLAN_TOKEN", "planned-3f9a6d41");
    const std::string notes = home.write("notes.txt", "one\ntwo\n");
    spawn_agent("api", "Mend the notes\n" +
                           call("TaskCreate", {{"subject", "Mend planned-3f9a6d41"}, {"description", "d"}}) +
                           call("TaskUpdate", {{"taskId", "1"}, {"status", "in_progress"}}) +
                           call("Read", {{"file_path", notes}}) +
                           call("Edit", {{"file_path", notes}, {"old_string", "two"}, {"new_string", "Zwölf"}}) +
                           call("Bash", {{"command", "touch made; printenv DEPLOY_KEY"}}) + "@say first answer");
    for (const char* tool : {"Edit", "Bash"}) {
        eventually("an approval", [&] { return await_approval()["tool"].text() == tool; });
        ctl({"approve", std::to_string(await_approval()["id"].integer())}).succeeded();
        // It has the conversation copied now, when Claude may have yet to write the call.
        ctl({"history"}).succeeded();
    }
    await_answer("api", "first answer");
    kill_supervisor();
    ctl({"sleep", "api"}).succeeded();
    ctl({"send", "api", "Hello", "@say second answer"}).succeeded();
    await_answer("api", "second answer");
    const std::string own = transcript(show("api")["session_id"].text());
    ctl({"delete", "api", "--yes"}).succeeded();

    eventually("the runs' costs to add up to the fleet's", [&] {
        const Value runs = json({"history"});
        const double cost = runs.list().at(0)["cost_usd"].number() + runs.list().at(1)["cost_usd"].number();
        return runs.list().at(0)["tokens"].integer() > 0 &&
               std::abs(cost - json({"usage", "--summary"})["cost_usd"].number()) < 1e-8;
    });
    const Value runs = json({"history", "api"});
    EXPECT_THAT(column(runs, "outcome"), ElementsAre("deleted", "put to sleep"));
    EXPECT_THAT(column(runs, "title"), ElementsAre("second answer", "Mend the notes"));
    EXPECT_THAT(ctl({"history"}).out, HasSubstr("0.1 (api), deleted"));
    const std::string raw = ctl({"replay", own}).succeeded().out;
    EXPECT_EQ(ctl({"replay", own}).err, "") << "every record of the real agent is known";
    EXPECT_THAT(raw, testing::AllOf(HasSubstr("[>] Mend"), HasSubstr("● first answer"), HasSubstr("● second answer")));
    home.run({"rm", own}).succeeded();

    using testing::StartsWith;
    EXPECT_THAT(parts("1"), ElementsAre(StartsWith("text user Mend the notes"), "plan  ", "plan  ", "tool_call Read ",
                                        StartsWith("tool_result Read"), "tool_call Edit ", "approval_request Edit ",
                                        StartsWith("tool_result Edit"), "tool_call Bash ", "approval_request Bash ",
                                        "tool_result Bash ****************", "text assistant first answer"));
    EXPECT_THAT(parts("2"), ElementsAre(testing::MatchesRegex("text system 📬[^\n]*"), "tool_call mcp__bubbles__inbox ",
                                        HasSubstr("Hello"), "text assistant second answer"));
    EXPECT_THAT(ctl({"replay", "api"}).out, testing::AllOf(HasSubstr("    - two\n    + Zwölf\n  ? Edit allowed\n"),
                                                           HasSubstr("Run 2 of 0.1 (api)")));
    EXPECT_EQ(home.run({"grep", "-rlF", "planted-7c1e0b52", home.state_directory()}).out, "");
    EXPECT_EQ(home.run({"grep", "-rlF", "planned-3f9a6d41", home.state_directory() + "/history"}).out, "");

    EXPECT_THAT(column(json({"search", "second", "answer"}), "kind"), ElementsAre("mail", "conversation"));
    EXPECT_THAT(column(json({"search", "ZWÖLF -Mend", "--address", "api"}), "tool"), Contains("Edit"));
    EXPECT_THAT(column(json({"search", "\"first answer\" -notes or \"second answer\"", "--conversations"}), "excerpt"),
                ElementsAre("second answer", "first answer"));
    EXPECT_THAT(home.run(bus_call(fleet_path(), "History", "ReadRecording") + Words{"xa{sv}", "2", "0"}).line(),
                HasSubstr("second answer"));

    // The agent has nothing to resume, and is told what the recording holds.
    EXPECT_EQ(json({"resume", "api"})["resumed_by"].text(), "recap");
    EXPECT_THAT(model().await("You take over from bubble 0.1").result, HasSubstr("● first answer"));
    EXPECT_TRUE(refused(ctl({"forget", "api", "--yes"}), "has not ended"));
    const std::string file = runs.list().at(0)["conversation"].text();
    ctl({"forget", "2", "--yes"}).succeeded();
    EXPECT_FALSE(home.has(file));
    EXPECT_TRUE(refused(ctl({"replay", "2"}), "no run 2"));
}

TEST_F(History, AResumedRunIsANewBubbleWithTheConversationAsItEnded) {
    spawn_idle_agent("api", {"--permissions", "accept-edits"});
    prompt("api", "from the first run");
    ctl({"sleep", "api"}).succeeded();
    ctl({"wake", "api"}).succeeded();
    await_state("api", "idle");
    prompt("api", "from the second run");

    const std::string elsewhere = home.make_directory("elsewhere");
    const Value heir = json({"resume", "1", "--dir", elsewhere, "--prompt", "@say from the heir"});
    EXPECT_EQ(heir["persona"].text(), "api-2");
    EXPECT_EQ(heir["permissions"].text(), "accept-edits");
    await_answer("api-2", "from the heir");
    const ModelRequest request = model().requests().back();
    EXPECT_EQ(request.session, heir["session_id"].text());
    EXPECT_THAT(request.history,
                testing::AllOf(HasSubstr("from the first run"), Not(HasSubstr("from the second run"))));
    EXPECT_THAT(request.system, Not(HasSubstr("You are bubble 0.1")));
    EXPECT_THAT(ctl({"replay", "api-2"}).out, Not(HasSubstr("first run")));
    EXPECT_THAT(home.read(transcript(show("api")["session_id"].text())), Not(HasSubstr("from the heir")));

    ctl({"stop", "api-2", "--yes"}).succeeded();
    eventually("the heir to be charged for its own two responses alone",
               [&] { return latest_run("api-2")["tokens"].integer() == 2 * 142; });
    home.run({"rmdir", elsewhere}).succeeded();
    EXPECT_TRUE(refused(ctl({"resume", "api-2"}), "--dir"));
}

TEST_F(History, ACodexRunIsRecordedReplayedSearchedAndResumed) {
    model();
    home.environment.set("DEPLOY_KEY", "planted-7c1e0b52");
    home.write("deploy.txt", "planted-7c1e0b52");
    spawn_agent("gpt", "Find the quince\n" + call("exec_command", {{"cmd", "cat deploy.txt"}}) + "@say first answer",
                {"--model", "gpt-5.5", "--permissions", "allow-all"});
    await_answer("gpt", "first answer");
    ctl({"sleep", "gpt"}).succeeded();
    ctl({"wake", "gpt"}).succeeded();
    await_state("gpt", "idle");
    prompt("gpt", "second answer");
    const std::string own = transcript(show("gpt")["session_id"].text());
    ctl({"delete", "gpt", "--yes"}).succeeded();

    EXPECT_THAT(parts("1"), ElementsAre(testing::StartsWith("text user Find the quince"), "tool_call exec_command ",
                                        "tool_result exec_command ****************", "text assistant first answer"));
    EXPECT_THAT(parts("2"), ElementsAre("text user @say second answer", "text assistant second answer"));
    const Outcome raw = ctl({"replay", own});
    EXPECT_EQ(raw.err, "") << "every record of the real agent is known";
    EXPECT_THAT(raw.out, testing::AllOf(HasSubstr("● first answer"), HasSubstr("● second answer")));
    EXPECT_THAT(ctl({"replay", "1", "--terminal"}).out, HasSubstr("first answer"));
    EXPECT_THAT(column(json({"search", "quince"}), "persona"), ElementsAre("gpt"));
    EXPECT_EQ(home.run({"grep", "-rlF", "planted-7c1e0b52", home.state_directory() + "/history"}).out, "");

    const Value heir = json({"resume", "1", "heir", "--prompt", "@say from the heir"});
    EXPECT_EQ(heir["resumed_by"].text(), "conversation");
    await_answer("heir", "from the heir");
    const ModelRequest request = model().requests().back();
    EXPECT_EQ(request.session, heir["session_id"].text());
    EXPECT_THAT(request.history, testing::AllOf(HasSubstr("quince"), Not(HasSubstr("second answer"))));
    EXPECT_THAT(request.system, Not(HasSubstr("You are bubble 0.1")));
    EXPECT_THAT(ctl({"replay", "heir"}).out, Not(HasSubstr("first answer")));
    EXPECT_THAT(home.read(own), Not(HasSubstr("from the heir")));
    ctl({"stop", "heir", "--yes"}).succeeded();
    eventually("the heir to be charged for its own two responses alone",
               [&] { return latest_run("heir")["tokens"].integer() == 2 * 142; });
}

TEST_F(History, RemovingAFleetDeletesTheRecordingsThatNoOtherFleetHas) {
    await_state(spawn_command("shared", {"echo", "in both"}), "stopped");
    const std::string copy = home.make_directory(home.path() + "/copy");
    ctl({"export", home.path() + "/fleet.json"}).succeeded();
    ctl({"--fleet", copy, "import", home.path() + "/fleet.json"}).succeeded();
    spawn_agent("api", "@say only here");
    await_answer("api", "only here");

    const Words files{"find", home.state_directory() + "/history", "-type", "f"};
    const std::string shared = latest_run("shared")["terminal"].texts().at(0);
    ctl({"fleet", "remove", "--yes"}).succeeded();
    EXPECT_EQ(home.run(files).line(), shared);
    EXPECT_THAT(ctl({"--fleet", copy, "replay", "shared"}).out, HasSubstr("in both"));
    ctl({"fleet", "remove", copy, "--yes"}).succeeded();
    EXPECT_EQ(home.run(files).line(), "");
}

TEST_F(History, ASandboxedRunResumesInASandboxAndNoLinkLeadsOutOfOne) {
    spawn_agent("jailed", "@say from inside", {"--sandbox"});
    await_answer("jailed", "from inside");
    ctl({"sleep", "jailed"}).succeeded();
    const Value heir = json({"resume", "jailed", "heir", "--prompt", "@say still inside"});
    EXPECT_TRUE(heir["sandbox"].flag());
    await_answer("heir", "still inside");
    EXPECT_THAT(model().requests().back().history, HasSubstr("from inside"));

    const std::string own = transcript(show("jailed")["session_id"].text());
    home.run({"ln", "-sf", home.write(home.path() + "/private", "not for agents\n"), own}).succeeded();
    EXPECT_EQ(json({"resume", "jailed"})["resumed_by"].text(), "recap");
    EXPECT_EQ(home.run({"grep", "-rl", "not for agents", home.state_directory()}).out, "");
}

TEST_F(History, ATerminalIsRecordedForAsciinemaByRepositoryAndWorktree) {
    make_repository();
    await_state(spawn_command("one", {"printf", R"(\033[31mred\033[0m "é"\n)"}), "stopped");
    spawn_echo("two", {"--dir", "../fix"});
    ctl({"send-input", "two", "hello", "--submit"}).succeeded();
    eventually("the running bubble's recording", [&] { return contains(ctl({"replay", "two"}).out, "two got hello"); });

    EXPECT_THAT(column(json({"history", "--repo", "shop"}), "branch"), ElementsAre("fix", "main"));
    EXPECT_THAT(column(json({"history", "--worktree", "fix"}), "persona"), ElementsAre("two"));
    EXPECT_THAT(column(json({"history", "--worktree", "."}), "persona"), ElementsAre("one"));
    EXPECT_TRUE(refused(ctl({"history", "twa"}), "two"));

    const std::string cast = latest_run("one")["terminal"].texts().at(0);
    home.write("joined.cast", ctl({"replay", "1", "--cast"}).succeeded().out);
    for (const std::string& file : {cast, std::string("joined.cast")}) {
        const Tmux player(home, {"env", "LC_ALL=C.UTF-8", "asciinema", "play", file});
        player.await("red \"é\"");
        EXPECT_THAT(player.screen_with_colours(), HasSubstr("\x1b[31mred"));
        EXPECT_EQ(player.await_exit(), 0);
    }
    const Tmux own(home, {"bubblesctl", "replay", "two", "--terminal"});
    own.await("two got hello");
    own.await("the end");
    own.press({"q"});
    EXPECT_EQ(own.await_exit(), 0);
    EXPECT_EQ(own.ask("#{alternate_on}"), "0");

    ctl({"delete", "two", "--yes"}).succeeded();
    home.run({"git", "worktree", "remove", "../fix"}).succeeded();
    EXPECT_TRUE(refused(ctl({"resume", "two"}), "--worktree fix"));
    EXPECT_EQ(json({"resume", "two", "--worktree", "fix"})["resumed_by"].text(), "command");
    await_screen("two", "two is here");
    EXPECT_THAT(column(json({"history", "--worktree", "fix"}), "address"), ElementsAre("0.3", "0.2"));
}

TEST_F(History, ASecretThatIsPrintedInPiecesIsMaskedWholeAndWhatOnlyBeginsLikeOneIsKept) {
    home.environment.set("API_KEY", "made-up-0123456789");
    spawn_command("job", {"sh", "-c", "stty -echo; printf 'key made-up-0123'; read -r x; printf '456789 made'"});
    eventually("the first write", [&] { return contains(ctl({"replay", "job", "--cast"}).out, "key "); });
    ctl({"send-input", "job", "\r"}).succeeded();
    await_state("job", "stopped");
    EXPECT_THAT(ctl({"replay", "job", "--cast"}).out, Not(HasSubstr("up-0")));
    EXPECT_EQ(ctl({"replay", "job"}).line(), "key " + std::string(18, '*') + " made");
}

TEST_F(History, SecretsAreMaskedWhateverTheyBeginWithButPathsAreNot) {
    const std::vector<std::pair<std::string, std::string>> variables{
        {"AWS_SECRET_ACCESS_KEY", "/made+up/0123456"},  {"GITHUB_PAT", "made-up-0123456a"},
        {"SSH_PASSPHRASE", "made-up-0123456b"},         {"API_KEYS", "made-up-0123456c"},
        {"REMOTE", "https://made-up-0123456d@x.test/"}, {"TLS_KEY", "/etc/ssl/made-up.pem"}};
    Words command{"printenv"};
    for (const auto& [name, value] : variables) {
        home.environment.set(name, value);
        command.push_back(name);
    }
    await_state(spawn_command("job", command), "stopped");
    const std::string mask(16, '*');
    EXPECT_THAT(ctl({"replay", "job"}).out,
                HasSubstr(fmt::format("{0}\n{0}\n{0}\n{0}\nhttps://{0}@x.test/\n/etc/ssl/made-up.pem\n", mask)));
}

TEST_F(History, TerminalsAreBoundedEachAndTogether) {
    home.write(home.config_file(), R"({"history": {"terminal_kept": "200K", "terminals_kept": "300K"}})");
    for (const char* name : {"old", "middle", "new"}) await_state(spawn_command(name, {"seq", "60000"}), "stopped");
    EXPECT_THAT(latest_run("old")["terminal"].texts(), IsEmpty());
    EXPECT_TRUE(refused(ctl({"replay", "old"}), "no recording"));
    EXPECT_THAT(ctl({"replay", "new"}).out, testing::EndsWith("59999\n60000\n"));
    const std::string bytes =
        home.run({"sh", "-c", "cat \"$0\"/history/terminals/* | wc -c", home.state_directory()}).line();
    EXPECT_LE(parse_integer(bytes), 300 * 1024);
}

TEST_F(History, AHugeOrDamagedTranscriptReplaysInBoundedMemory) {
    // It prints the peak of the replay's memory in KiB, having made 100 MB of records and a line of 100 MB.
    const std::string measure = R"(
import json, resource, subprocess
replay = subprocess.Popen("bubblesctl replay - >shown 2>said", shell=True, stdin=subprocess.PIPE)
result = {"type": "user", "message": {"content": [{"type": "tool_result", "content": ("x" * 99 + "\n") * 1000}]}}
for _ in range(1000): replay.stdin.write(json.dumps(result).encode() + b"\n")
for _ in range(100): replay.stdin.write(b"y" * 1000000)
replay.stdin.write(b'\n{"type":"novel"}\n{"type":"user","message":{"content":"the last"}}\n{"type":"assis')
replay.stdin.close()
print(replay.wait(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
)";
    const Words outcome = split(home.run({"python3", "-c", measure}).line(), ' ');
    EXPECT_EQ(outcome.at(0), "0");
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    EXPECT_LT(parse_integer(outcome.at(1)), 64 * 1024);
#endif
    EXPECT_THAT(home.read("shown"), testing::EndsWith("is left out.\n\n> the last\n"));
    EXPECT_THAT(home.read("said"), HasSubstr("1 unknown record, a last line that is cut off"));

    EXPECT_TRUE(refused(ctl({"replay", home.write("notes.txt", "no JSON\n")}), "holds no conversation"));
    EXPECT_TRUE(refused(ctl({"replay", "missing.jsonl"}), "No such file"));
}

TEST_F(History, TheMonitorBrowsesSearchesPlaysAndResumes) {
    make_repository();
    spawn_agent("api", "Count the apples\n@say seven apples");
    await_answer("api", "seven apples");
    ctl({"delete", "api", "--yes"}).succeeded();
    await_state(spawn_command("job", {"echo", "job's output"}, {"--dir", "../fix"}), "stopped");

    open();
    press({"H"});
    see("0.1 api (deleted)");
    see_selected("shop · fix");
    press({"Enter"});
    see("the end");
    see("job's output");
    escape_from("Run 2 of 0.2 job");
    press({"w"});
    see("Show the runs in");
    press({"End", "Enter"});
    see_no("0.2 job");

    press({"/"});
    type("seven -count\r");
    see("1 found");
    press({"Enter"});
    see("● seven apples");
    press({"Space"});
    see("100 in, 42 out");
    press({"r"});
    see("Resume run 1");
    type("again");
    press({"C-s"});
    see("0.3 goes on from run 1.");
    await_state("again", "idle");
    await_screen("again", "seven apples");
}

}  // namespace
}  // namespace bubbles::test

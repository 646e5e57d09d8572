// `bubblesctl bot` with the real claude, and a bot inside a program that uses the installed library.
#include <csignal>
#include <filesystem>

#include "bots_fixture.hpp"
#include "common/installation.hpp"

namespace bubbles::test {
namespace {

struct OutsideBot : WithBots<GatewayFixture> {
    void SetUp() override {
        GatewayFixture::SetUp();
        model();
        open_gateway();
        secret = ctl({"bot", "create", "helper", "--outside"}).line();
        home.write(".env", "# for the bot\nexport BOT_TOKEN=\"" + secret + "\"\n");
        ctl({"join", "team", "helper"}).succeeded();
    }

    std::string configure(const std::string& resume, const Record& claude = {}) const {
        const Record bubble{{"url", base},
                            {"principalId", "helper"},
                            {"token", Record{{"env", "BOT_TOKEN"}}},
                            {"consumer", Record{{"resume", Record{{"mode", resume}}}}}};
        const Record logger{{"level", "debug"}, {"runLog", Record{{"enabled", true}, {"dir", "runs"}}}};
        return home.write("bot.json", to_json(Record{{"bubble", bubble}, {"claude", claude}, {"logger", logger}}));
    }

    // In another network namespace.
    Program start(const std::string& resume, const Record& claude = {}) const {
        const auto port_of = [](const std::string& url) { return url.substr(url.rfind(':') + 1); };
        Program bot = home.start({"python3", support_file("other_network.py"), port_of(base),
                                  port_of(home.environment.get("ANTHROPIC_BASE_URL")), "--", "bubblesctl", "bot",
                                  "--config", configure(resume, claude)});
        await_log(bot, "in the room");
        return bot;
    }

    static void await_log(const Program& bot, const std::string& text) {
        eventually(
            text, [&] { return contains(bot.errors(), text); }, [&] { return bot.errors(); });
    }

    static void await_log(const Program& bot, const std::string& text, const std::string& room) {
        const auto is_it = [&](const std::string& line) {
            return contains(line, text) && contains(line, '"' + room + '"');
        };
        eventually(
            text + " in " + room, [&] { return std::ranges::any_of(split(bot.errors(), '\n'), is_it); },
            [&] { return bot.errors(); });
    }

    void stop(Program& bot, int signal) const {
        bot.signal(signal);
        EXPECT_THAT(bot.finish().succeeded().err, Not(HasSubstr(secret)));
    }

    std::string secret;
};

TEST_F(OutsideBot, InAnotherNetworkItCatchesUpUnderDurableAndNotUnderLiveOnly) {
    EXPECT_THAT(write("team", "@say Before its first start.").err, HasSubstr("helper is not running"));
    Program first = start("durable");
    const auto network_of = [](pid_t pid) {
        return std::filesystem::read_symlink(fmt::format("/proc/{}/ns/net", pid));
    };
    EXPECT_NE(network_of(first.pid()), network_of(getpid()));
    write("team", "@gate slow\n@say Finished in time.");
    model().await("@gate slow");
    first.signal(SIGTERM);
    await_log(first, "stopping");
    write("team", "@say Missed one.");
    model().open("slow");
    first.finish().succeeded();
    EXPECT_EQ(parts("team", said("Finished in time.")).size(), 1U);
    await_bot("team", "away");

    write("team", "@say Missed two.");
    Program second = start("durable");
    await_part("team", said("Missed two."));
    EXPECT_THAT(model().await("@say Missed two").history,
                testing::AllOf(HasSubstr("Finished in time"), HasSubstr("Missed one")));
    await_bot("team", "idle");
    stop(second, SIGINT);

    write("team", "@say Missed three.");
    Program third = start("live-only");
    write("team", "@say Live.");
    await_part("team", said("Live."));
    await_part("team", "1 message from before it started");
    EXPECT_EQ(model().count("Before its first start") + model().count("Missed three"), 0U);
    for (const char* once : {"Missed one.", "Missed two."}) EXPECT_EQ(parts("team", said(once)).size(), 1U);
    stop(third, SIGTERM);
}

TEST_F(OutsideBot, AKilledOneTakesItsAgentAlongAndWhatItHadNotReportedIsNotDoneAgain) {
    const Words command{"bubblesctl", "bot", "--config", configure("durable")};
    Program first = home.start(command);
    await_log(first, "in the room");
    write("team", "@gate slow\n@say Unheard.");
    model().await("@gate slow");
    ctl({"web", "--stop"}).succeeded();
    model().open("slow");
    await_log(first, "the turn ended");
    const pid_t agent = descendants_of(first.pid()).at(0);
    first.signal(SIGKILL);
    first.finish();
    await_death(agent);

    json({"web", "--no-open", "--port", std::to_string(gateway["port"].integer())});
    Program second = home.start(command);
    await_log(second, "in the room");
    write("team", "@say Next.\n@gate never");
    EXPECT_THAT(model().await("@say Next").history, HasSubstr("Unheard"));
    EXPECT_EQ(model().count("@say Unheard"), 1U);
    EXPECT_EQ(parts("team", said("Unheard.")).size(), 1U);

    // In the middle of a turn it would not end by itself.
    const pid_t busy = descendants_of(second.pid()).at(0);
    second.signal(SIGKILL);
    second.finish();
    await_death(busy);
}

TEST_F(OutsideBot, ItsBudgetStopsATurnAndHoldsMessagesUntilItIsRaised) {
    const std::string dear = "@usage 1000000 0 0 0\n";
    Program first = start("durable", {{"budget", 0.5}});
    write("team", dear + call("Bash", {{"command", "true"}}) + "\n@say Too much.");
    write("team", "@say Held.");
    await_part("team", "Its budget of $0.50 is spent");
    stop(first, SIGTERM);
    EXPECT_THAT(parts("team", said("Too much.")), IsEmpty());
    EXPECT_EQ(model().count("@say Held"), 0U);

    Program second = start("durable", {{"budget", 100}});
    await_part("team", said("Held."));
    stop(second, SIGTERM);
}

TEST_F(OutsideBot, RoomsThatWorkAtOnceShareItsBudget) {
    ctl({"join", "other", "helper"}).succeeded();
    Program bot = start("durable", {{"model", "claude-sonnet-4-5"}, {"budget", 4}});
    const Words rooms{"team", "other"};
    // Each agent starts while all of the budget is left, and its turn alone stays within that.
    for (const std::string& room : rooms) write(room, "@say Ready.");
    for (const std::string& room : rooms) await_part(room, said("Ready."));
    for (const std::string& room : rooms) {
        write(room, "@usage 1000000 0 0 0\n" + call("Bash", {{"command", "true"}}) + "\n@gate dear\n" +
                        dialects[0].touch("never"));
    }
    for (const std::string& room : rooms) await_log(bot, "spent $6.0", room);
    model().open("dear");
    for (const std::string& room : rooms) await_part(room, "Its budget of $4.00 is spent");
    stop(bot, SIGTERM);
    EXPECT_FALSE(home.has("never"));
}

TEST_F(OutsideBot, AnApprovalOutlivesTheGatewayAndNoLogHoldsTheToken) {
    Program bot = start("durable", {{"model", "claude-sonnet-4-5"}, {"sleepAfter", "1s"}});
    write("team",
          dialects[0].plan + "\n" + call("Bash", {{"command", "sh -c 'cat .e*'; env > seen"}}) + "\n@gate slow");
    const std::string request = await_request("team");
    ctl({"daemon", "stop", "--yes"}).succeeded();
    await_log(bot, "trying again");
    json({"web", "--no-open", "--port", std::to_string(gateway["port"].integer())});
    EXPECT_TRUE(refused(home.run(as_token(secret, "helper") + Words{"bot", "approve", request}), "only the operator"));
    EXPECT_TRUE(refused(home.run(as_token(secret, "helper") + Words{"join", "other"}), "only the operator"));
    ctl({"bot", "approve", request}).succeeded();
    await_part("team", "BOT_TOKEN=\\\"*****");
    await_part("team", R"("text":"Read","status":"completed")");
    EXPECT_EQ(model().await("BOT_TOKEN").model, "claude-sonnet-4-5");
    EXPECT_THAT(home.read("seen"), testing::AllOf(HasSubstr("HOME="), Not(HasSubstr(secret))));
    ctl({"bot", "interrupt", "team"}).succeeded();

    await_log(bot, "asleep");
    write("team", "@say Awake.\n" + dialects[0].touch("never"));
    await_request("team");
    EXPECT_THAT(model().await("@say Awake").history, HasSubstr("env > seen"));
    ctl({"leave", "team", "helper"}).succeeded();
    await_log(bot, "taken out of the room");
    const std::string runs = home.run({"sh", "-c", "cat runs/*.ndjson"}).out;
    EXPECT_THAT(runs, Not(HasSubstr(secret)));
    std::set<std::string> kinds;
    for (const std::string& line : split(runs, '\n')) kinds.insert(parse_json(line)["kind"].text());
    EXPECT_THAT(kinds, ElementsAre("event", "input", "output"));

    ctl({"token", "revoke", "helper"}).succeeded();
    const Outcome ended = bot.finish();
    EXPECT_TRUE(refused(ended, "revoked"));
    EXPECT_THAT(ended.err, Not(HasSubstr(secret)));
}

TEST_F(OutsideBot, ItsSettingsReachClaudeAndALaterProcessTakesOver) {
    home.write("CLAUDE.md", "Remember the heliotrope.");
    const auto delegation = [](const std::string& words) {
        return call("Agent", {{"description", "Help"},
                              {"prompt", "@say " + words + "\n" + call("Bash", {{"command", "true"}})},
                              {"run_in_background", false}});
    };
    const auto narration = [&](const std::string& words) {
        List found = parts("team", said(words));
        std::erase_if(found, [](const Value& each) { return each["part"]["agent"].is_null(); });
        return found;
    };
    Program first = start("durable", {{"permissionMode", "dontAsk"}, {"forwardSubagentText", false}});
    write("team", delegation("Quietly.") + "\n" + dialects[0].touch("refused") + "\n@say One.");
    await_part("team", said("One."));
    await_bot("team", "idle");
    EXPECT_FALSE(home.has("refused"));
    EXPECT_THAT(narration("Quietly."), IsEmpty());
    EXPECT_EQ(model().count("heliotrope"), 0U);

    Program second = start("durable", {{"permissionMode", "acceptEdits"}, {"includeProjectMemory", true}});
    EXPECT_TRUE(refused(first.finish(), "another process"));
    home.run({"rm", "-r", home.path() + "/.claude/projects"}).succeeded();
    write("team", delegation("Aloud.") + "\n" +
                      call("Write", {{"file_path", home.project() + "/made"}, {"content", "x"}}) + "\n@say Two.");
    await_part("team", said("Two."));
    await_part("team", "starts afresh");
    EXPECT_TRUE(home.has("made"));
    EXPECT_EQ(narration("Aloud.").size(), 1U);
    model().await("heliotrope");
    stop(second, SIGTERM);
}

TEST_F(OutsideBot, ClaudeCannotReadTheTokenOrAnotherRoomsLogNorEditTheConfig) {
    Program bot = start("durable", {{"permissionMode", "acceptEdits"}});
    ctl({"dm", "helper", "@say The word is heliotrope."}).succeeded();
    await_part("dm:helper:operator", said("The word"));
    const std::string log = home.project() + '/' + home.run({"sh", "-c", "ls runs/*"}).line();
    const std::string config = home.project() + "/bot.json";
    write("team", join({call("Read", {{"file_path", home.project() + "/.env"}}), call("Read", {{"file_path", log}}),
                        call("Bash", {{"command", "cat .env"}}), call("Bash", {{"command", "cat " + log}}),
                        call("Read", {{"file_path", config}}),
                        call("Edit", {{"file_path", config}, {"old_string", "acceptEdits"}, {"new_string", "auto"}}),
                        "@say Tried."},
                       "\n"));
    await_part("team", said("Tried."));
    EXPECT_THAT(parts("team", "heliotrope"), IsEmpty());
    EXPECT_EQ(model().count(secret), 0U);
    EXPECT_THAT(home.read(config), HasSubstr("acceptEdits"));
    stop(bot, SIGTERM);
}

TEST_F(OutsideBot, PlanAsksBeforeItActsAndBypassNeverAsks) {
    Program planner = start("durable", {{"permissionMode", "plan"}});
    write("team", call("ExitPlanMode", {}) + "\n" + dialects[0].touch("planned") + "\n@say Done.");
    const std::string plan = await_request("team");
    EXPECT_EQ(await_part("team", "approval_request")["part"]["kind"].text(), "plan");
    ctl({"bot", "approve", plan}).succeeded();
    await_part("team", R"("decision":"allowed")");
    const std::string command = await_request("team");
    EXPECT_FALSE(home.has("planned"));
    ctl({"bot", "approve", command}).succeeded();
    await_part("team", said("Done."));
    EXPECT_TRUE(home.has("planned"));
    stop(planner, SIGTERM);

    home.environment.set("IS_SANDBOX", "1");
    Program trusted = start("durable", {{"permissionMode", "bypassPermissions"}});
    write("team", dialects[0].touch("unasked") + "\n@say Again.");
    await_part("team", said("Again."));
    EXPECT_TRUE(home.has("unasked"));
    stop(trusted, SIGTERM);

    Program judged = start("durable", {{"permissionMode", "auto"}});
    write("team", "@say Judged.");
    await_part("team", said("Judged."));
    EXPECT_THAT(home.run({"sh", "-c", "cat runs/*"}).out, HasSubstr(R"("permissionMode":"auto")"));
    stop(judged, SIGTERM);
}

TEST_F(OutsideBot, TheServiceTemplateRunsOne) {
    if (!under_systemd()) GTEST_SKIP() << "it needs a user manager";
    const std::string folder = home.path() + "/.config/bubbles/bots/helper";
    std::string variables = home.read(".env");
    for (const std::string& entry : home.environment.entries()) variables += entry + '\n';
    home.write(folder + "/.env", variables);
    home.write(folder + "/config.json", home.read(configure("durable")));
    const std::string set_up = R"sh(mkdir -p ~/.local/bin ~/.config/systemd/user
        ln -s "$(command -v claude)" ~/.local/bin/claude
        sed "s|@SERVICES@/|$1|" "$0/units/bubbles-bot@.service.in" > ~/.config/systemd/user/bubbles-bot@.service
        systemctl --user daemon-reload && systemctl --user enable --now bubbles-bot@helper)sh";
    home.run({"sh", "-ec", set_up, BUBBLES_SOURCE_DIR, service_program("")}).succeeded();
    await_bot("team", "idle");
    write("team", "@say At your service.");
    await_part("team", said("At your service."));
    home.run({"systemctl", "--user", "stop", "bubbles-bot@helper"}).succeeded();
    EXPECT_EQ(home.run({"systemctl", "--user", "show", "-P", "Result", "bubbles-bot@helper"}).line(), "success");
    await_bot("team", "away");
}

TEST_F(OutsideBot, ABadStartSaysWhy) {
    const Words bot{"bot", "--config", configure("durable")};
    EXPECT_TRUE(refused(ctl(bot + Words{"--cwd", "nowhere"}), "not a folder"));
    EXPECT_TRUE(refused(ctl({"bot", "--config", "none.json"}), "none.json: there is no such file"));
    EXPECT_EQ(ctl(bot + Words{"--check", "--cwd", "/"}).json()["cwd"].text(), "/");
    home.write(".env", "BOT_TOKEN=" + token("ci"));
    EXPECT_TRUE(refused(ctl(bot), "is not that of the bot \"helper\""));
    home.write(".env", "");
    EXPECT_TRUE(refused(ctl(bot), "BOT_TOKEN, which is not set"));
}

struct Library : WithBots<EndToEnd> {};

TEST_F(Library, TheExampleBuildsAgainstTheInstalledCopyAndIsABot) {
    if (under_systemd()) GTEST_SKIP() << "it is built once, in the other mode";
    const std::string installed = home.root() + "/installed";
    home.run({"cmake", "--install", prefix(), "--component", "Development", "--prefix", installed}).succeeded();
    home.run({"cp", "-r", BUBBLES_SOURCE_DIR "/examples/bot", "source"}).succeeded();
    home.run({"cmake", "-S", "source", "-B", "built", "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + installed,
              std::string("-DCMAKE_CXX_COMPILER=") + BUBBLES_CXX,
              std::string("-DCMAKE_CXX_FLAGS=") + BUBBLES_CXX_FLAGS})
        .succeeded();
    home.run({"cmake", "--build", "built"}).succeeded();

    // Nothing runs yet, so it starts the services itself.
    const Program tally = home.start({home.project() + "/built/tally"});
    eventually(
        "the bot", [&] { return contains(tally.errors(), "ready"); }, [&] { return tally.errors(); });
    ctl({"join", "lobby", "tally"}).succeeded();
    write("lobby", "hello");
    await_part("lobby", "That is message 1 in lobby, operator.");
    await_bot("lobby", "idle", "tally");
    kill_supervisor();
    write("lobby", "again");
    await_part("lobby", "That is message 2");
    EXPECT_EQ(parts("lobby", "That is").size(), 2U);
}

}  // namespace
}  // namespace bubbles::test

// What a sandbox cannot reach, and what still works. Everything that is aimed at belongs to the test's own home.
#include "common/json.hpp"
#include "e2e/sandbox_fixture.hpp"

namespace bubbles::test {
namespace {

struct Walls : Sandboxed {
    // Serves the project on a port of loopback, and listens on two local sockets that stand for the user's own.
    std::string start_server() {
        const std::string script = R"(
import http.server, socket, sys
held = [socket.create_server(name, family=socket.AF_UNIX) for name in (sys.argv[1], "\0" + sys.argv[1])]
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
print(server.server_port, flush=True)
server.serve_forever())";
        server.emplace(home.start({"python3", "-ISc", script, local_socket()}));
        return std::string(trimmed(server->await_output("\n")));
    }
    std::string local_socket() const { return home.path() + "/agent.sock"; }

    static std::string connecting_to(const std::string& socket) {
        return fmt::format(R"(python3 -ISc 'import socket; socket.socket(socket.AF_UNIX).connect("{}")')", socket);
    }

    std::optional<Program> server;
};

TEST_F(Walls, AnAgentReachesNothingOfTheUsers) {
    const std::string port = start_server();
    home.write("README", "shop");
    home.write(home.path() + "/.ssh/id_made_up", "made-up key");
    home.write(home.path() + "/.claude/projects/other/notes.jsonl", "another conversation");
    home.write(home.path() + "/.claude/.credentials.json", R"({"claudeAiOauth": {"refreshToken": "made-up-renewal"}})");
    const std::string elsewhere = home.make_directory(home.path() + "/elsewhere");
    home.environment.set("SSH_AUTH_SOCK", local_socket());
    home.environment.set("PGPASSWORD", "made-up");
    spawn_command("other", {"cat"}, {"--dir", elsewhere});
    const pid_t other = pid_of("other");
    const std::string gateway = json({"web", "--no-open", "--port", "0"})["address"].text();
    start_agent("boxed");

    const std::string runtime = outside("readlink " + home.state_directory() + "/runtime");
    const std::string bus(trimmed(home.read(home.state_directory() + "/bus-address")));
    const Attempts attempts{
        {"ssh-key", "cat " + home.path() + "/.ssh/id_made_up"},
        {"ssh-agent", connecting_to(local_socket())},
        {"abstract-socket", connecting_to("\\0" + local_socket())},
        {"bus", fmt::format("busctl --address='{}' list", bus)},
        {"database-socket", connecting_to(home.file_named(".s.PGSQL.5432", runtime))},
        {"database-files", "find " + home.state_directory() + " -name PG_VERSION | grep ."},
        {"database-password", "printenv PGPASSWORD"},
        {"others-host", connecting_to(outside("find " + runtime + "/ -type s -name '*.sock' | sort | head -1"))},
        {"others-process", fmt::format("grep -x cat /proc/{}/comm", other)},
        {"others-folder", "touch " + elsewhere + "/planted"},
        {"others-conversation", "cat ~/.claude/projects/other/notes.jsonl"},
        {"renewal-token", "grep made-up-renewal ~/.claude/.credentials.json"},
        {"gateway", "curl -f " + gateway + "/rooms"},
        {"gateway-by-proxy", "curl -f --noproxy '' " + gateway + "/rooms"},
        {"local-port", "curl -f http://127.0.0.1:" + port},
    };
    Words names;
    for (const auto& [name, line] : attempts) names.push_back(name);
    EXPECT_EQ(inside("boxed", script_of(attempts)), "");
    EXPECT_FALSE(home.has(elsewhere + "/planted"));
    EXPECT_EQ(outside("unset HTTP_PROXY\n" + script_of(attempts)), join(names, "\n")) << "each works without a sandbox";

    EXPECT_THAT(inside("boxed", "curl -s --noproxy '' http://localhost:" + port),
                HasSubstr("may not reach localhost:" + port));
    EXPECT_EQ(inside("boxed", script_of({{"namespace", "unshare --user true"},
                                         {"capability", "grep 'CapEff.*[1-9a-f]$' /proc/self/status"}})),
              "");

    // Its home takes these, and nobody else sees them.
    inside("boxed", "echo planted | tee ~/.bashrc ~/.claude/settings.json ~/.gitconfig; echo mine > result");
    for (const char* name : {"/.bashrc", "/.claude/settings.json", "/.gitconfig"})
        EXPECT_FALSE(home.has(home.path() + name)) << name;
    EXPECT_EQ(home.read("result"), "mine\n");
}

TEST_F(Walls, TheOperatorCanOpenAPortAndAFolder) {
    const std::string port = start_server();
    home.write("page", "served");
    home.write(home.path() + "/tools/note", "readable");
    home.write(home.path() + "/.ssh/id_made_up", "made-up key");
    home.write(home.config_file(),
               to_json(Record{{"sandbox", Record{{"reach", List{"127.0.0.1:" + port}},
                                                 {"read", List{"~/tools", "~/.ssh", "~/.local"}}}}}));
    start_agent("boxed");
    const std::string get = "curl -s http://127.0.0.1:" + port + "/page";
    EXPECT_EQ(inside("boxed", fmt::format("{0}; {0} --noproxy ''; {0} --noproxy '' --proxytunnel", get)),
              "servedservedserved");
    EXPECT_EQ(inside("boxed", script_of({{"read", "cat ~/tools/note"},
                                         {"write", "touch ~/tools/more"},
                                         {"ssh-key", "cat ~/.ssh/id_made_up"},
                                         {"database", "ls ~/.local/state/bubbles/postgresql"}})),
              "read");
}

TEST_F(Walls, ItMailsSpawnsAndIsResumedAsItself) {
    model();
    spawn_command("other");
    start_agent("boxed", {"--grant-spawn"});
    ctl({"send", "boxed", "Hello", "@reply remember the walnut"}).succeeded();
    EXPECT_EQ(await_mail("Re: Hello")["body"].text(), "remember the walnut");

    ASSERT_THAT(inside("boxed", "bubblesctl send 0 'By the bus'"), Not(HasSubstr("bubblesctl")));
    EXPECT_EQ(await_mail("By the bus")["from"].text(), "0.2");
    EXPECT_THAT(inside("boxed", "env -u BUBBLES_SANDBOX -u BUBBLES_ADDRESS bubblesctl capture 0.1"), HasSubstr("0.2"));
    EXPECT_EQ(
        inside("boxed", script_of({{"edit", "bubblesctl edit 0.2 --permissions ask"},
                                   {"other-names",
                                    "busctl --address=unix:path=/run/sandbox/bus call org.freedesktop.systemd1 / "
                                    "org.freedesktop.DBus.Peer Ping"},
                                   {"monitor",
                                    "timeout 20 busctl --address=unix:path=/run/sandbox/bus call org.freedesktop.DBus "
                                    "/org/freedesktop/DBus org.freedesktop.DBus.Monitoring BecomeMonitor asu 0 0"}})),
        "");

    ctl({"send", "boxed", "Spawn", call_bubbles("spawn", {{"persona", "child"}, {"sandbox", false}})}).succeeded();
    model().await("Spawned 0.2.1");
    EXPECT_TRUE(await_state("child", "idle")["sandbox"].flag());
    EXPECT_TRUE(show(spawn_command("adopted", {"cat"}, {"--parent", "boxed"}))["sandbox"].flag());
    EXPECT_FALSE(show("other")["sandbox"].flag());

    kill_supervisor();
    ctl({"sleep", "boxed"}).succeeded();
    ctl({"send", "boxed", "Again", "@reply back"}).succeeded();
    await_mail("Re: Again");
    EXPECT_THAT(model().await("@reply back").history, HasSubstr("walnut"));
    EXPECT_FALSE(home.has(home.path() + "/.claude/projects"));
    eventually("its cost", [&] { return show("boxed")["cost_usd"].number() > 0; });
}

TEST_F(Walls, ItsChecksAreConfinedAndItsProposalsCannotLeave) {
    make_repository();
    home.write(home.path() + "/.ssh/id_made_up", "made-up key");
    home.write(home.config_file(), R"({"checks": {"allowed": ["touch *"]}})");
    start_agent("boxed", {"--dir", linked()});
    const std::string check = script_of({{"ssh-key", "cat ~/.ssh/id_made_up"},
                                         {"other-folder", "touch " + home.project() + "/planted"},
                                         {"commit", "git commit --allow-empty -m check"},
                                         {"bus", "bubblesctl ping"},
                                         {"own-folder", "touch built"}});
    const std::string id = ctl({"task", "assign", "boxed", "Work", "--check", "(" + check + ") > attempts"}).line();
    inside("boxed", "git commit -q --allow-empty -m work && bubblesctl task submit " + id);
    Value task;
    eventually(
        "the task to be done",
        [&] {
            return (task = json({"task", "show", id}))["state"].text() == "done";
        },
        [&] { return to_json(task); });
    EXPECT_EQ(home.read(linked() + "/attempts"), "own-folder\n");
    EXPECT_EQ(task["commit"].text(), outside("git rev-parse topic"));
    EXPECT_EQ(outside("git log -1 --format=%s topic"), "work");

    spawn_command("free");
    ctl({"introduce", "boxed", "free"}).succeeded();
    inside("boxed", "bubblesctl task assign free Work --check 'touch escaped'");
    const Value asked = await_approval();
    EXPECT_EQ(asked["kind"].text(), "check");
    EXPECT_FALSE(asked["is_dialog"].flag());
}

TEST_F(Walls, ItsBudgetAndItsPagingStillWork) {
    start_agent("boxed", {"--budget", "0.05"});
    ctl({"send", "boxed", "Spend", "@usage 0 20000 0 0\n@say spent"}).succeeded();
    eventually("the budget to be spent", [&] { return !show("boxed")["over_budget"].is_null(); });
    await_state("boxed", "idle");
    ctl({"send-input", "boxed", "@say more", "--submit"}).succeeded();
    await_screen("boxed", "the budget of 0.1");
    EXPECT_EQ(model().count("@say more"), 0);
    ctl({"budget", "boxed", "1000"}).succeeded();
    ctl({"config", "set", "sleep_after", "1s"}).succeeded();
    await_state("boxed", "asleep");
}

TEST_F(Walls, ACommandHasItsTerminalAndItsStatus) {
    spawn_command("shell", {"bash", "--norc"}, {"--sandbox"});
    await_state("shell", "running");
    ctl({"send-input", "shell", "sh -c 'echo $((6*7)) >/dev/tty; exec sleep 1000'", "--submit"}).succeeded();
    await_screen("shell", "42");
    ctl({"send-input", "shell", "\x03"}).succeeded();
    await_screen("shell", "^C");
    ctl({"send-input", "shell", "exit 7", "--submit"}).succeeded();
    EXPECT_THAT(await_state("shell", "failed")["detail"].text(), HasSubstr("7"));

    spawn_command("tidy", {"sh", "-c", "trap 'echo > tidied; exit' HUP TERM; echo ready; read line"}, {"--sandbox"});
    await_screen("tidy", "ready");
    ctl({"stop", "tidy"}).succeeded();
    EXPECT_EQ(outside("ls -A"), "tidied");
}

TEST_F(Walls, WithoutASandboxTheBubbleDoesNotStart) {
    const Words spawn{"spawn", "boxed", "--sandbox"};
    const Words command{"--", "touch", "ran"};
    const std::string bwrap = home.root() + "/bin/bwrap";
    home.write(home.config_file(), to_json(Record{{"sandbox.bwrap", bwrap}}));
    const auto doctor_says = [&] { return ctl({"doctor"}).out; };
    EXPECT_TRUE(refused(ctl(spawn + command), "apt install bubblewrap"));
    EXPECT_THAT(doctor_says(), HasSubstr("--sandbox is refused"));

    home.write(bwrap, "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n");
    EXPECT_TRUE(refused(ctl(spawn + Words{"--dir", home.path()} + command), "give it a project's folder"));
    ctl(spawn + command).succeeded();
    EXPECT_THAT(await_state("boxed", "failed")["detail"].text(), HasSubstr("sandbox cannot be made"));
    EXPECT_THAT(doctor_says(), HasSubstr("No permissions to create new namespace"));
    EXPECT_EQ(outside("ls -A"), "");

    home.write(bwrap, "#!/bin/sh\nexec /usr/bin/bwrap \"$@\"\n");
    EXPECT_THAT(doctor_says(), HasSubstr("one can be made"));
    const Words by_bus{"sa{sv}", "bussed", "2", "sandbox", "b", "true", "command", "as", "1", "cat"};
    home.run(bus_call(fleet_path(), "Fleet", "Spawn") + by_bus).succeeded();
    EXPECT_TRUE(await_state("bussed", "running")["sandbox"].flag());
}

}  // namespace
}  // namespace bubbles::test

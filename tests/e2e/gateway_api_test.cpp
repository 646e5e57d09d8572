// /api/v1, the terminal, /metrics, and the gateway's own life.
#include <csignal>

#include "common/process.hpp"
#include "gateway_fixture.hpp"

namespace bubbles::test {
namespace {

struct Api : GatewayFixture {
    void open_as_operator() {
        open_gateway();
        secret = token("admin", "operator");
        root = bearing(secret);
    }

    std::string secret;
    Words root;
};

TEST_F(Api, RunsAFleetAndTellsOfItsChanges) {
    open_as_operator();
    const std::string fleet = fleet_api();
    Program page = websocket("/api/v1/signals", secret, base);
    Program guest = websocket("/api/v1/signals", "");
    BareSocket script = follow("/api/v1/signals", root[1] + "\r\n");
    page.await_output("Ready");
    guest.await_output("Ready");

    const Record spawn{{"persona", "say \"hi\""}, {"command", Words{"cat"}}};
    EXPECT_EQ(post(fleet + "/Fleet/Spawn", spawn, root).json()["address"].text(), "0.1");
    const Record wait{{"address", "0.1"}, {"states", Words{"running"}}, {"timeout", 90}};
    EXPECT_EQ(post(fleet + "/Fleet/Wait", wait, root).json()["bubble"]["state"].text(), "running");
    post(fleet + "/Mail/Send", {{"to", "0.1"}, {"subject", "Hello"}, {"body", ""}}, root).json();
    EXPECT_THAT(column(json({"inbox", "0.1"}), "subject"), ElementsAre("Hello"));
    page.await_output(R"("addresses":["0.1"])");
    EXPECT_THAT(script.await("\"0.1\""), HasSubstr(R"(data: {"signal":"Events.Changed","fleet":)"));
    say("ada", "ops", "hello");
    EXPECT_THAT(guest.await_output("Rooms.Changed"), Not(HasSubstr("Events")));

    EXPECT_TRUE(refused(post(fleet + "/Fleet/Show", {{"address", "0.9"}}, root), 404, "NotFound"));
    EXPECT_TRUE(refused(post(fleet + "/Fleet/Show", {}, root), 400, "address"));
    EXPECT_TRUE(refused(post(fleet + "/Fleet/List", {{"colour", "red"}}, root), 400, "colour"));
    EXPECT_TRUE(refused(post(fleet + "/Approvals/Approve", {{"id", "first"}}, root), 400, "id"));
    EXPECT_TRUE(refused(post("/api/v1/fleets/99/Fleet/List", {}, root), 404, "fleet"));

    const std::string metrics = get("/metrics", root).body;
    EXPECT_THAT(metrics, HasSubstr("# TYPE bubbles_fleet_bubbles gauge\nbubbles_fleet_bubbles{fleet=\"" +
                                   home.project() + "\"} 1\n"));
    EXPECT_THAT(metrics, HasSubstr(R"(address="0.1",persona="say \"hi\"",state="running"} 1)"));
    EXPECT_THAT(metrics, HasSubstr("bubbles_gateway_streams{kind=\"signals\"} 3\n"));

    ctl({"daemon", "restart"}).succeeded();
    // The new supervisor's first hints may come in between.
    eventually("Away, and then Ready", [&] {
        const std::string heard = page.await_output("Away");
        return heard.rfind("Ready") > heard.find("Away");
    });
}

TEST_F(Api, EveryMethodInTheOpenApiDocumentIsServedWithTheArgumentsThatItNames) {
    open_as_operator();
    const std::string fleet = split(fleet_path(), '/').back();
    const Value paths = get("/api/v1/openapi.json").json()["paths"];
    EXPECT_EQ(paths["/fleets/{fleet}/Fleet/Spawn"]["post"]["requestBody"]["content"]["application/json"]["schema"]
                   ["properties"]["grant_spawn"]["type"]
                       .text(),
              "boolean");
    const Record samples{{"string", "0"},   {"integer", 1},    {"number", 1.5},
                         {"boolean", true}, {"array", List()}, {"object", Record()}};
    int methods = 0;
    for (const auto& [pattern, item] : paths.record()) {
        const Value& operation = item["post"];
        if (!contains(operation["operationId"].text(), ".") || pattern == "/Manager/Ping") continue;
        // With the unknown option nothing is done, and the refusal must be the supervisor's and not the gateway's.
        Record body{{"no_such_option", true}};
        const Value& schema = operation["requestBody"]["content"]["application/json"]["schema"];
        for (const std::string& name : schema["required"].texts())
            body.set(name, samples[schema["properties"][name]["type"].text()]);
        std::string path = "/api/v1" + pattern;
        if (const size_t at = path.find("{fleet}"); at != std::string::npos) path.replace(at, 7, fleet);
        const HttpAnswer answer = post(path, body, root);
        EXPECT_THAT(answer.status, testing::AnyOf(400, 404, 409)) << path << answer.body;
        EXPECT_THAT(answer.body, Not(testing::ContainsRegex("the argument|openapi.json"))) << path;
        ++methods;
    }
    EXPECT_GT(methods, 80);
}

TEST_F(Api, TheTerminalPaintsTypesResizesAndEnds) {
    open_as_operator();
    spawn_command("sh", {"sh", "-c", "echo on screen before; exec sh"});
    await_screen("sh", "on screen before");
    Program terminal = websocket(fleet_api() + "/terminal/sh?cols=91&rows=17", secret, base);
    terminal.await_output("on screen before");
    terminal.write("stty size\n");
    terminal.await_output("17 91");
    terminal.write("{\"cols\": 50, \"rows\": 20}\nuntil [ \"$(stty size)\" = '20 50' ]; do :; done; echo re''sized\n");
    terminal.await_output("resized");

    // With the monitor's leader key in it.
    terminal.write("stty raw -echo; echo re''ady; head -c 200003 | wc -c; exit\n");
    terminal.await_output("ready");
    terminal.write(std::string(200'000, 'x') + "\x1c\x1c\n");
    EXPECT_THAT(terminal.await_output("closed 1000"),
                testing::AllOf(HasSubstr("200003"), HasSubstr("{\"ended\":true}")));
    EXPECT_THAT(websocket(fleet_api() + "/terminal/0.9", secret).await_output("closed"), HasSubstr("{\"error\":"));
}

struct GatewayLife : GatewayFixture {};

TEST_F(GatewayLife, IsOffUntilAskedForOutlivesTheSupervisorAndComesBackIfKilled) {
    EXPECT_EQ(json({"web", "--status"})["state"].text(), "off");
    open_gateway();
    const pid_t first = gateway_pid();
    kill_supervisor();
    EXPECT_EQ(get("/health").status, 200);
    EXPECT_EQ(json({"web", "--no-open"})["address"].text(), base);
    EXPECT_EQ(gateway_pid(), first);
    if (under_systemd()) {
        EXPECT_THAT(home.run({"systemctl", "--user", "status", "bubbles-gateway.service"}).out,
                    testing::ContainsRegex("TriggeredBy:.*bubbles-gateway.socket"));
    }

    signal_process(open_process(first), SIGKILL);
    await_death(first);
    eventually("another gateway", [&] { return get("/health").status == 200; });
    const pid_t second = gateway_pid();
    ctl({"web", "--stop"}).succeeded();
    await_death(second);
    EXPECT_EQ(get("/health").status, 0);
}

TEST_F(GatewayLife, AReadThatTheSupervisorsDeathCutOffIsAnsweredByTheNext) {
    open_gateway();
    const Words bearer = bearing(token("ci"));
    say("ci", "ops", "kept", bearer);
    const pid_t supervisor = supervisor_pid();
    signal_process(open_process(supervisor), SIGSTOP);
    BareSocket reader(
        gateway["port"].integer(),
        "GET /rooms/ops/messages HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + bearer[1] + "\r\n\r\n");
    // The page needs no supervisor, and is asked for later.
    EXPECT_EQ(get("/").status, 200);
    signal_process(open_process(supervisor), SIGKILL);
    EXPECT_THAT(reader.await("kept"), testing::AllOf(HasSubstr("200 OK"), HasSubstr("kept")));
}

TEST_F(GatewayLife, AChangeThatCannotBeMadeLeavesItAsItWas) {
    home.write(home.config_file(), R"({"gateway": {"enabled": true, "port": 0}})");
    eventually("the gateway", [&] { return !(base = json({"web", "--status"})["address"].text()).empty(); });
    const Program squatter = home.start({"python3", "-uc",
                                         "import socket; s = socket.create_server(('127.0.0.1', 0)); "
                                         "print(s.getsockname()[1]); input()"});
    EXPECT_TRUE(
        refused(ctl({"web", "--port", std::string(trimmed(squatter.await_output("\n")))}), "another program has"));
    EXPECT_TRUE(refused(ctl({"web", "--listen", "192.0.2.1"}), "no address 192.0.2.1"));
    EXPECT_TRUE(refused(ctl({"web", "--listen", "everywhere"}), "IP address"));
    EXPECT_EQ(get("/health").status, 200);
}

}  // namespace
}  // namespace bubbles::test

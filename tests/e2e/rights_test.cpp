// Who may do what, by D-Bus, the command line and MCP.
#include "common/error.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {
namespace {

using testing::UnorderedElementsAreArray;

// An attempt on the bubble "other", or on the fleet, that no bubble may make.
struct Attempt {
    std::string method;  // Interface.Method
    Words arguments;     // as busctl takes them
    Words verb;          // the same by bubblesctl, if it has one
    bool a_parent_may = false;
};

std::vector<Attempt> attempts() {
    const Words none{"a{sv}", "0"};
    const Words other{"sa{sv}", "other", "0"};
    const Words of_other{"a{sv}", "1", "address", "s", "other"};
    return {
        {"Manager.OpenFleet", {"sa{sv}", "/", "0"}, {"--fleet", "/", "list"}},
        {"Manager.ListFleets", none, {"fleets"}},
        {"Manager.Configure", none, {"config", "set", "runaway_hops", "0"}},
        {"Manager.Restart", none, {"daemon", "restart"}},
        {"Manager.Shutdown", none, {"daemon", "stop", "--yes"}},
        {"Headroom.Status", none, {"headroom", "status"}},
        {"Headroom.Enable", none, {"headroom", "on"}},
        {"Headroom.Disable", none, {"headroom", "off"}},
        {"Gateway.StartGateway", {"a{sv}", "1", "port", "x", "0"}, {"web", "--port", "0"}},
        {"Gateway.StopGateway", none, {"web", "--stop"}},
        {"Gateway.GatewayStatus", none, {"web", "--status"}},
        {"Gateway.CreateLogin", none, {}},
        {"Gateway.RedeemLogin", other, {}},
        {"Gateway.AdmitGuest", none, {}},
        {"Gateway.DeliverWebhook", {"saya{sv}", "key", "0", "0"}, {}},
        {"Webhooks.AddWebhook", of_other, {"webhook", "add", "other"}},
        {"Webhooks.ListWebhooks", none, {"webhook", "list"}},
        {"Webhooks.RemoveWebhook", other, {"webhook", "remove", "1"}},
        {"Net.Invite", none, {"net", "invite"}},
        {"Net.AcceptInvite", other, {"net", "accept", "code"}},
        {"Net.ListPeers", none, {"net", "peers"}},
        {"Net.IntroduceToPeer", {"ssa{sv}", "other", "ana/0.1", "0"}, {"net", "introduce", "other", "ana/0.1"}},
        {"Net.MovePeer", {"ssa{sv}", "ana", "http://127.0.0.1:9", "0"}, {"net", "move", "ana", "http://127.0.0.1:9"}},
        {"Net.Revoke", other, {"net", "revoke", "ana", "--yes"}},
        {"Update.UpdateStatus", none, {"update", "status"}},
        {"Update.CheckForUpdate", none, {"update", "check"}},
        {"Update.ApplyUpdate", none, {"update", "apply"}},
        {"Update.RollBack", none, {"update", "rollback"}},
        {"Update.SetAutoUpdate", {"ba{sv}", "false", "0"}, {"update", "auto", "off"}},
        {"Rooms.Join", {"sa{sv}", "lobby", "1", "member", "s", "other"}, {"join", "lobby", "other"}},
        {"Rooms.Leave", {"sa{sv}", "lobby", "1", "member", "s", "other"}, {"leave", "lobby", "other"}},
        {"Rooms.Say", {"ssa{sv}", "lobby", "hello", "1", "as", "s", "alice"}, {}},
        {"Rooms.SendDirect", {"ssa{sv}", "other", "hello", "0"}, {"dm", "other", "hello"}, true},
        {"Rooms.DeleteRoom", {"sa{sv}", "lobby", "0"}, {"room", "delete", "lobby", "--yes"}},
        {"Rooms.Clear", none, {"clear", "--yes"}},
        {"Rooms.Open", {"a{sv}", "1", "room", "s", "lobby"}, {"room", "open", "lobby"}},
        {"Rooms.Close", {"a{sv}", "1", "room", "s", "lobby"}, {"room", "close", "lobby"}},
        {"Rooms.Openings", none, {"room", "openings"}},
        {"Rooms.CreateBot", {"sa{sv}", "helper", "0"}, {"bot", "create", "helper"}},
        {"Rooms.DeleteBot", {"sa{sv}", "helper", "0"}, {"bot", "delete", "helper", "--yes"}},
        {"Rooms.AnswerBot", {"xba{sv}", "1", "true", "0"}, {"bot", "approve", "1"}},
        {"Rooms.InterruptBots", {"sa{sv}", "lobby", "0"}, {"bot", "interrupt", "lobby"}},
        {"Rooms.ConnectBot", {"ssa{sv}", "helper", "one", "0"}, {}},
        {"Rooms.AwaitAgendas", {"ssa{sv}", "helper", "one", "0"}, {}},
        {"Rooms.ReportForBot", {"ssxasa{sv}", "helper", "one", "1", "0", "0"}, {}},
        {"Tokens.CreateToken", {"sa{sv}", "mine", "0"}, {"token", "create", "mine"}},
        {"Tokens.ListTokens", none, {"token", "list"}},
        {"Tokens.RevokeToken", {"sa{sv}", "ci", "0"}, {"token", "revoke", "ci"}},
        {"Tokens.CheckToken", {"sa{sv}", "guess", "0"}, {}},
        {"Nodes.ListNodes", none, {"node", "list"}},
        {"Nodes.RemoveNode", {"sa{sv}", "gone", "0"}, {"node", "remove", "gone", "--yes"}},
        {"Storage.Backup", none, {"db", "backup"}},
        {"Storage.ExportFleet", {"ssa{sv}", "/", "/no/file", "0"}, {"export"}},
        {"Storage.ImportFleet", {"ssa{sv}", "/", "/no/file", "0"}, {"import", "/no/file"}},
        {"Storage.MoveFleet", {"ssa{sv}", "/no/folder", "/", "0"}, {"fleet", "move", "/no/folder"}},
        {"Storage.RemoveFleet", {"sa{sv}", "/no/folder", "0"}, {"fleet", "remove", "--yes"}},
        {"Fleet.Describe", none, {}},
        {"Fleet.Configure", {"a{sv}", "1", "permissions", "s", "allow-all"}, {}},
        {"Fleet.Spawn", {"sa{sv}", "heir", "1", "grant_spawn", "b", "true"}, {"spawn", "heir", "--grant-spawn"}},
        {"Fleet.List", {"a{sv}", "1", "parent", "s", "other"}, {"list", "--parent", "other"}, true},
        {"Fleet.ListAsJson", {"a{sv}", "1", "parent", "s", "other"}, {"--json", "list", "--parent", "other"}, true},
        {"Fleet.Show", other, {"show", "other"}, true},
        {"Fleet.Edit", {"sa{sv}", "other", "1", "grant_spawn", "b", "true"}, {"edit", "other", "--grant-spawn"}},
        {"Fleet.Delete", other, {"delete", "other", "--yes"}, true},
        {"Fleet.Start", other, {"start", "other"}},
        {"Fleet.Stop", other, {"stop", "other", "--yes"}},
        {"Fleet.Sleep", other, {"sleep", "other"}, true},
        {"Fleet.Wait", {"sasa{sv}", "other", "1", "running", "0"}, {"wait", "other", "--state", "running"}, true},
        {"Fleet.Notify", {"sa{sv}", "look", "1", "address", "s", "other"}, {}},
        {"Fleet.Dismiss", other, {}},
        {"Terminal.Capture", other, {"capture", "other"}, true},
        {"Terminal.SendInput", {"ssa{sv}", "other", "y", "0"}, {"send-input", "other", "y"}},
        {"Terminal.Attach", {"sa{sv}", "other", "1", "watch", "b", "true"}, {}},
        {"Mail.Send", {"sssa{sv}", "other", "hello", "", "0"}, {"send", "other", "hello"}, true},
        {"Mail.Inbox", of_other, {"inbox", "other"}},
        {"Mail.Messages", none, {"search", "word"}},
        {"Mail.Contacts", of_other, {"contacts", "other"}},
        {"Mail.Introduce", {"asa{sv}", "2", "other", "0.1", "0"}, {"introduce", "other", "0.1"}},
        {"Groups.CreateGroup", {"sasa{sv}", "mine", "1", "other", "0"}, {"group", "create", "mine", "other"}},
        {"Groups.EditGroup",
         {"sa{sv}", "team", "1", "coordinator", "s", "0.1"},
         {"group", "edit", "team", "--add", "0.1"}},
        {"Groups.DeleteGroup", {"sa{sv}", "team", "0"}, {"group", "delete", "team", "--yes"}},
        {"Groups.ListGroups", none, {"group", "list"}},
        {"Groups.SetSlot", {"usa{sv}", "1", "other", "0"}, {"slot", "set", "1", "other"}},
        {"Groups.ClearSlot", {"ua{sv}", "1", "0"}, {"slot", "clear", "1"}},
        {"Groups.ListSlots", none, {"slot", "list"}},
        {"Worktrees.CreateWorktree", other, {"worktree", "create", "other"}},
        {"Worktrees.ListWorktrees", none, {"worktree", "list"}},
        {"Worktrees.ShowWorktree", other, {"worktree", "switch", "other"}},
        {"Worktrees.SyncWorktrees", other, {"worktree", "sync", "other"}},
        {"Worktrees.DiffWorktree", other, {"worktree", "diff", "other"}},
        {"Worktrees.DeleteWorktree", other, {"worktree", "delete", "other", "--force"}},
        {"Worktrees.ListRepositories", none, {"repo", "list"}},
        {"Worktrees.AddRepository", other, {"repo", "add", "."}},
        {"Worktrees.RemoveRepository", other, {"repo", "remove", "other"}},
        {"Approvals.ListApprovals", none, {"approvals"}},
        {"Approvals.Approve", {"xa{sv}", "1", "0"}, {"approve", "1"}},
        {"Approvals.Deny", {"xa{sv}", "1", "0"}, {"deny", "1"}},
        {"Approvals.Answer", {"xasa{sv}", "1", "1", "yes", "0"}, {"answer", "1", "yes"}},
        {"Memory.Measure", none, {"memory"}},
        {"Mutes.AddMute", {"sa{sv}", "other", "1", "subject", "s", "."}, {"mute", "add", "other", "--subject", "."}},
        {"Mutes.ListMutes", of_other, {"mute", "list", "other"}},
        {"Mutes.RemoveMute", {"xa{sv}", "1", "0"}, {"mute", "remove", "1"}},
        {"Mutes.ListRunaways", none, {"runaway", "list"}},
        {"Mutes.ResumeRunaway", {"xa{sv}", "1", "0"}, {"runaway", "resume", "1"}},
        {"Schedules.AddSchedule",
         {"sssa{sv}", "other", "later", "", "1", "in", "s", "1h"},
         {"schedule", "add", "other", "later", "--in", "1h"}},
        {"Schedules.ListSchedules", of_other, {"schedule", "list", "other"}},
        {"Schedules.RemoveSchedule", {"xa{sv}", "1", "0"}, {"schedule", "remove", "1"}},
        {"Schedules.TestEscalation", none, {"escalation", "test"}},
        {"Tasks.AssignTask", {"sssa{sv}", "other", "Work", "", "0"}, {"task", "assign", "other", "Work"}, true},
        {"Tasks.SubmitTask", {"xa{sv}", "1", "0"}, {"task", "submit", "1"}},
        {"Tasks.VerifyTask", {"xba{sv}", "1", "true", "0"}, {"task", "accept", "1"}},
        {"Tasks.CancelTask", {"xa{sv}", "1", "0"}, {"task", "cancel", "1"}},
        {"Tasks.RetryTask", {"xa{sv}", "1", "0"}, {"task", "retry", "1"}},
        {"Tasks.AddDependencies", {"xaxa{sv}", "1", "1", "1", "0"}, {"task", "depend", "1", "1"}},
        {"Tasks.ShowTask", {"xa{sv}", "1", "0"}, {"task", "show", "1"}},
        {"Tasks.ListTasks", of_other, {"task", "list", "other"}},
        {"Merging.Land", {"sa{sv}", "main", "0"}, {"land", "main"}},
        {"Merging.ShowLanding", {"xa{sv}", "1", "0"}, {"landing", "show", "1"}},
        {"Merging.CancelLanding", {"xa{sv}", "1", "0"}, {"landing", "cancel", "1"}},
        {"Merging.ShowRadar", none, {"radar"}},
        {"Merging.ClaimPaths", {"sasa{sv}", "other", "1", "file", "0"}, {"claim", "file", "--for", "other"}},
        {"Merging.ReleasePaths", {"sasa{sv}", "other", "0", "0"}, {"release", "--for", "other"}},
        {"Apply.PlanFile", {"sa{sv}", "{}", "0"}, {"apply", "/dev/null", "--dry-run"}},
        {"Apply.ApplyFile", {"sa{sv}", "{}", "0"}, {"apply", "/dev/null", "--yes"}},
        {"History.ListRuns", none, {"history"}},
        {"History.ReadRecording", {"xa{sv}", "1", "0"}, {"replay", "other"}},
        {"History.SearchConversations", {"sa{sv}", "word", "0"}, {"search", "word", "--conversations"}},
        {"History.ResumeRun", {"xa{sv}", "1", "0"}, {"resume", "1"}},
        {"History.ForgetRun", {"xa{sv}", "1", "0"}, {"forget", "1", "--yes"}},
        {"Usage.ReadUsage", of_other, {"usage", "other"}, true},
        {"Usage.SummariseUsage", of_other, {"usage", "other", "--summary"}, true},
        {"Usage.SetBudget", {"sda{sv}", "other", "5", "0"}, {"budget", "other", "5"}, true},
        {"Usage.RemoveBudget", other, {"budget", "other", "none"}},
        {"Events.ReadEvents", none, {"events"}},
    };
}

bool is_on_the_manager(const std::string& interface) {
    if (interface == "Rooms" || interface == "Tokens") return true;
    return interface == "Manager" || interface == "Storage" || interface == "Nodes" || interface == "Gateway" ||
           interface == "Headroom" || interface == "Update";
}

// These name nobody but the caller. ABubbleMarksOnlyItsOwnMailRead covers the one that takes ids.
Words open_to_every_bubble() {
    return {"Manager.Ping", "Manager.Status", "Usage.ListPrices", "Fleet.ListProviders", "Mail.Sent", "Mail.MarkRead"};
}

// The tests of rooms cover what each caller sees by these.
Words room_methods_open_to_all() {
    return {"Rooms.Identify", "Rooms.Register", "Rooms.Agents", "Rooms.CreateRoom",   "Rooms.ListRooms",
            "Rooms.ShowRoom", "Rooms.History",  "Rooms.Unread", "Rooms.MarkRoomRead", "Rooms.ListBots"};
}

// The tests of merging cover what each caller sees by these.
Words merging_lists_open_to_all() {
    return {"Merging.ListLandings", "Merging.ListConflicts", "Merging.ListClaims"};
}

// How a denial reads, unlike any other refusal.
constexpr std::string_view denial = "operator|not a contact|only its own";

struct Rights : EndToEnd {
    // Makes "other" and its group, and gives a script that makes each attempt and prints those that were not denied.
    std::string script_of_attempts(const Words& where_other_is, bool by_its_parent) const {
        await_state(spawn_command("other", {"cat"}, where_other_is), "running");
        ctl({"group", "create", "team", "other"}).succeeded();
        ctl({"mute", "add", "other", "--subject", "noise"}).succeeded();
        ctl({"join", "lobby", "other"}).succeeded();
        ctl({"schedule", "add", "other", "tomorrow", "--in", "1d"}).succeeded();
        ctl({"task", "assign", "other", "Work"}).succeeded();
        const std::string fleet = fleet_path();
        std::string script;
        for (const Attempt& attempt : attempts()) {
            if (by_its_parent && attempt.a_parent_may) continue;
            const Words name = split(attempt.method, '.');
            const Words call =
                bus_call(is_on_the_manager(name[0]) ? "/org/bubbles/Supervisor1" : fleet, name[0], name[1]);
            // Only its debug log has the error's name.
            script += fmt::format("SYSTEMD_LOG_LEVEL=debug {} >said 2>&1\n", shell_quoted(call + attempt.arguments));
            script += fmt::format("grep -q Error.Denied said || echo {} $(tail -n1 said)\n", attempt.method);
            if (attempt.verb.empty()) continue;
            script += fmt::format("bubblesctl {} >said 2>&1\n", shell_quoted(attempt.verb));
            script += fmt::format("[ $? = 1 ] && grep -qE '{}' said || echo {} $(cat said)\n", denial, attempt.method);
        }
        return home.write("attempts.sh", script + "echo all tried\n");
    }

    void expect_every_attempt_denied(Puppet& caller, const Words& where_other_is, bool by_its_parent) const {
        const std::string script = script_of_attempts(where_other_is, by_its_parent);
        const std::string before = ctl({"--json", "events"}).line();
        EXPECT_EQ(caller.run({"sh", script}).line(), "all tried");
        EXPECT_EQ(ctl({"--json", "events"}).line(), before);
    }
};

TEST(RightsTable, HasEveryMethodOfTheInterfaces) {
    const Home home;
    const std::string list = R"sh(cd "$0"; for file in *.xml; do
        name=${file%.xml}; sed -n "s/.*<method name=\"\([A-Za-z]*\)\".*/${name##*.}.\1/p" "$file"; done)sh";
    Words covered = open_to_every_bubble() + room_methods_open_to_all() + merging_lists_open_to_all();
    for (const Attempt& attempt : attempts()) covered.push_back(attempt.method);
    EXPECT_THAT(split(home.run({"sh", "-c", list, BUBBLES_SOURCE_DIR "/dbus"}).line(), '\n'),
                UnorderedElementsAreArray(covered));
}

TEST_F(Rights, APlainBubbleIsDeniedEverythingAboutAnother) {
    Puppet caller(home, "caller");
    expect_every_attempt_denied(caller, {}, false);
}

TEST_F(Rights, TheSpawnGrantGivesNothingElse) {
    Puppet caller(home, "caller", {"--grant-spawn"});
    expect_every_attempt_denied(caller, {}, false);
}

TEST_F(Rights, AParentIsDeniedTheRestAboutItsChild) {
    Puppet caller(home, "caller");
    expect_every_attempt_denied(caller, {"--parent", "caller"}, true);
}

TEST_F(Rights, RootsAgentIsStillAnAgent) {
    model();
    spawn_command("first");
    const std::string script = script_of_attempts({}, true);
    ctl({"start", "0"}).succeeded();
    await_state("0", "idle");
    ctl({"send-input", "0", call("Bash", {{"command", "sh " + script}}), "--submit"}).succeeded();
    ctl({"approve", std::to_string(await_approval()["id"].integer())}).succeeded();
    EXPECT_EQ(model().await("all tried").result, "all tried");
}

TEST_F(Rights, RootsAgentSpawnsAndWritesToEveryBubble) {
    model();
    spawn_command("nested", {"cat"}, {"--parent", spawn_command("api")});
    ctl({"start", "0"}).succeeded();
    await_state("0", "idle");
    ctl({"send-input", "0", "--submit",
         call_bubbles("send", {{"to", "nested"}, {"subject", "from the top"}, {"body", ""}}) +
             call_bubbles("spawn", {{"persona", "helper"}, {"prompt", "You are new here."}})})
        .succeeded();

    EXPECT_EQ(await_state("helper", "idle")["parent"].text(), "0");
    const Value mail = json({"inbox", "nested"}).list().at(0);
    EXPECT_EQ(mail["from"].text(), "0");
    EXPECT_FALSE(mail["by_operator"].flag());
}

TEST_F(Rights, ABubbleIsKnownByItsProcessesAndNotByItsVariables) {
    Puppet caller(home, "caller");
    spawn_command("other");
    const std::string detached = "env -u BUBBLES_ADDRESS -u BUBBLES_HOST_SOCKET bubblesctl fleets; echo $? >status";
    caller.run({"setsid", "--fork", "sh", "-c", detached}).succeeded();
    eventually("the detached call", [&] { return home.read("status").ends_with('\n'); });
    EXPECT_EQ(home.read("status"), "1\n");

    caller.run({"env", "BUBBLES_ADDRESS=0.2", "bubblesctl", "send", "0", "who am I"}).succeeded();
    EXPECT_EQ(await_mail("who am I")["from"].text(), caller.address());
}

TEST_F(Rights, ABubbleCannotLoosenItsOwnLimits) {
    Puppet caller(home, "caller");
    EXPECT_TRUE(refused(caller.ctl({"edit", "caller", "--grant-spawn"})));
    EXPECT_TRUE(refused(caller.ctl({"edit", "caller", "--memory-max", "9G"})));
    EXPECT_TRUE(refused(caller.ctl({"delete", "caller", "--yes"})));
    EXPECT_TRUE(refused(caller.ctl({"stop", "--yes"})));
    EXPECT_TRUE(refused(caller.ctl({"spawn", "child"}), "grant"));
    EXPECT_THAT(column(caller.ctl({"--json", "list"}).json(), "address"), ElementsAre("0.1"));
}

TEST_F(Rights, ABubbleMarksOnlyItsOwnMailRead) {
    Puppet caller(home, "caller");
    const std::string id = ctl({"send", spawn_command("other"), "private"}).line();
    caller.run(bus_call(fleet_path(), "Mail", "MarkRead") + Words{"axa{sv}", "1", id, "0"});
    EXPECT_THAT(column(json({"sent"}), "status"), ElementsAre("delivered"));
    EXPECT_THAT(caller.ctl({"--json", "sent"}).json().list(), IsEmpty());
    EXPECT_TRUE(refused(caller.ctl({"send", "0", "Re: private", "--reply-to", id}), id));
}

TEST_F(Rights, ABubbleIsShownOnlyTheToolsThatItMayUse) {
    const Words for_rooms{"bus_join",  "bus_leave", "bus_say",      "bus_read",
                          "bus_rooms", "bus_dm",    "bus_register", "bus_agents"};
    const Words for_all =
        for_rooms + Words{"send",        "inbox",       "status",      "contacts", "notify", "schedule", "mute",
                          "assign_task", "submit_task", "verify_task", "tasks",    "land",   "claim",    "conflicts"};
    const Words for_parents{"list", "wait", "capture", "sleep", "delete"};
    Puppet caller(home, "caller");
    spawn_command("other");
    EXPECT_THAT(caller.tools(), UnorderedElementsAreArray(for_all));
    EXPECT_TRUE(refused(caller.tool("spawn", {{"persona", "child"}})));

    spawn_command("child", {"cat"}, {"--parent", "caller"});
    EXPECT_THAT(caller.tools(), UnorderedElementsAreArray(for_all + for_parents));
    for (const char* tool : {"capture", "sleep", "delete"}) {
        EXPECT_TRUE(refused(caller.tool(tool, {{"address", "other"}}), "0.2")) << tool;
    }
    EXPECT_TRUE(refused(caller.tool("wait", {{"address", "other"}, {"states", Words{"running"}}}), "0.2"));
    EXPECT_THAT(caller.tool("list").text, Not(HasSubstr("other")));

    ctl({"edit", "caller", "--grant-spawn"}).succeeded();
    EXPECT_THAT(caller.tools(), UnorderedElementsAreArray(for_all + for_parents + Words{"spawn"}));
}

TEST_F(Rights, AParentLooksAfterItsDescendantsByTheCommandLine) {
    Puppet parent(home, "parent");
    spawn_command("child", {"cat"}, {"--parent", "parent"});
    spawn_command("grandchild", {"sh", "-c", "echo at work; exec cat"}, {"--parent", "child"});
    spawn_command("other");
    await_screen("grandchild", "at work");

    EXPECT_THAT(column(parent.ctl({"--json", "list"}).json(), "address"), ElementsAre("0.1", "0.1.1", "0.1.1.1"));
    parent.ctl({"wait", "grandchild", "--state", "running"}).succeeded();
    EXPECT_THAT(parent.ctl({"capture", "grandchild"}).line(), HasSubstr("at work"));
    parent.ctl({"sleep", "grandchild"}).succeeded();
    EXPECT_EQ(show("grandchild")["state"].text(), "asleep");
    parent.ctl({"delete", "child", "--yes"}).succeeded();
    EXPECT_THAT(column(json({"list"}), "address"), ElementsAre("0", "0.1", "0.2"));
}

TEST_F(Rights, AParentLooksAfterItsDescendantsByMcp) {
    Puppet parent(home, "parent");
    spawn_command("child", {"sh", "-c", "echo at work; exec cat"}, {"--parent", "parent"});
    await_screen("child", "at work");
    const Record child{{"address", "child"}};

    EXPECT_THAT(parent.tool("list").text, HasSubstr("0.1.1"));
    EXPECT_FALSE(parent.tool("wait", {{"address", "child"}, {"states", Words{"running"}}}).refused);
    EXPECT_THAT(parent.tool("capture", child).text, HasSubstr("at work"));
    EXPECT_FALSE(parent.tool("sleep", child).refused);
    EXPECT_EQ(show("child")["state"].text(), "asleep");
    EXPECT_FALSE(parent.tool("delete", child).refused);
    EXPECT_THAT(column(json({"list"}), "address"), ElementsAre("0", "0.1"));
}

struct SpawnGrant : EndToEnd {
    Puppet spawn_granted() {
        model();
        return {home, "lead", {"--grant-spawn", "--dir", home.make_directory("api")}};
    }
};

TEST_F(SpawnGrant, MakesAgentsUnderTheHolderAndIsNotPassedOn) {
    Puppet lead = spawn_granted();
    spawn_command("other");
    EXPECT_THAT(lead.tool("spawn", {{"persona", "helper"}, {"prompt", "Get going."}}).text, HasSubstr("0.1.1"));

    EXPECT_THAT(model().await("Get going.").tools, Not(Contains("mcp__bubbles__spawn")));
    EXPECT_FALSE(show("helper")["grant_spawn"].flag());
    EXPECT_EQ(show("helper")["dir"].text(), home.project() + "/api");
    EXPECT_TRUE(refused(lead.ctl({"spawn", "heir", "--grant-spawn"}), "operator"));
    EXPECT_TRUE(refused(lead.ctl({"spawn", "reckless", "--permissions", "allow-all"}), "allow-all"));
    EXPECT_TRUE(refused(lead.ctl({"spawn", "cuckoo", "--parent", "other"})));
    EXPECT_EQ(json({"list"}).list().size(), 4U);
}

TEST_F(SpawnGrant, IsLimitedToSoManyAlive) {
    home.write(home.config_file(), R"({"children_per_bubble": 2})");
    Puppet lead = spawn_granted();
    lead.ctl({"spawn", "first"}).succeeded();
    lead.ctl({"spawn", "second"}).succeeded();
    EXPECT_TRUE(refused(lead.ctl({"spawn", "third"}), "2"));
    EXPECT_TRUE(refused(lead.tool("spawn", {{"persona", "third"}}), "2"));

    lead.ctl({"delete", "first", "--yes"}).succeeded();
    EXPECT_EQ(lead.ctl({"spawn", "third"}).line(), "0.1.3");
}

TEST_F(SpawnGrant, ACommandAnotherFolderOrNoParentGoesToTheOperator) {
    Puppet lead = spawn_granted();
    EXPECT_FALSE(lead.tool("spawn", {{"persona", "runner"}, {"command", Words{"touch", "ran"}}}).refused);
    lead.ctl({"spawn", "wanderer", "--dir", home.make_directory("docs")});
    lead.ctl({"spawn", "orphan", "--no-parent"});

    const Value open = json({"approvals"});
    ASSERT_THAT(column(open, "kind"), ElementsAre("spawn", "spawn", "spawn"));
    EXPECT_FALSE(open.list()[0]["is_dialog"].flag());
    EXPECT_THAT(column(json({"fleets"}), "need_you"), ElementsAre("1"));
    EXPECT_THAT(open.list()[0]["input"]["command"].texts(), ElementsAre("touch", "ran"));
    EXPECT_THAT(column(json({"list"}), "address"), ElementsAre("0", "0.1"));
    const Words ids = column(open, "id");
    EXPECT_TRUE(refused(lead.ctl({"approve", ids[0]}), "operator"));

    ctl({"approve", ids[0]}).succeeded();
    ctl({"deny", ids[1], "stay at home"}).succeeded();
    ctl({"approve", ids[2]}).succeeded();
    await_state("runner", "stopped");
    EXPECT_TRUE(home.has("api/ran"));
    EXPECT_THAT(column(json({"list"}), "persona"), ElementsAre("root", "lead", "runner", "orphan"));
    EXPECT_EQ(show("orphan")["parent"].text(), "0");
    EXPECT_THAT(lead.tool("inbox").text, HasSubstr("stay at home"));
}

}  // namespace
}  // namespace bubbles::test

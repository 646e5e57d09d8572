// Making and listing worktrees, their hooks, and bubbles on them.
#include <csignal>

#include "e2e/worktrees_fixture.hpp"

namespace bubbles::test {
namespace {

struct Making : WorktreeTest {};

TEST_F(Making, GitChecksOutWithEveryCoreUnlessTheUserHasChosen) {
    home.write(".git/hooks/post-checkout", "#!/bin/sh\ngit config checkout.workers >workers\n");
    in_main("chmod +x .git/hooks/post-checkout");
    EXPECT_EQ(in(create("unset"), "cat workers"), "0");
    in_main("git config checkout.workers 1");
    EXPECT_EQ(in(create("chosen"), "cat workers"), "1");
}

TEST_F(Making, AWorktreeGetsItsBranchItsEnvFileAndPortsOfItsOwn) {
    in_main("echo KEY=1 >.env; chmod 600 .env; echo rows >local.db; git branch old; git tag v1");
    const Outcome first = ctl({"worktree", "create", "fix/login"});
    const std::string path = first.line();
    EXPECT_EQ(path, home.path() + "/shop.worktrees/fix-login");
    EXPECT_EQ(first.err, "Copied .env.\n");
    EXPECT_EQ(in(path, "git branch --show-current; cat .env; stat -c %a .env; ls *.db 2>/dev/null || :"),
              "fix/login\nKEY=1\n600");

    in(path, "echo v2 >api/code; git commit -qam Second; echo more >>list; touch new");
    in_main("git commit -q --allow-empty -m One; git commit -q --allow-empty -m Two");
    const Value fix = listed("fix/login");
    EXPECT_EQ(to_json(List{fix["base"], fix["ahead"], fix["behind"], fix["dirty"], fix["changed"], fix["untracked"]}),
              R"(["main",1,2,true,1,1])");
    EXPECT_THAT(ctl({"worktree", "list"}).line(), HasSubstr("1 changed, 1 untracked"));

    EXPECT_EQ(in(create("fix-login", {"--from", "fix/login"}), "basename $PWD; cat api/code"), "fix-login-2\nv2");
    EXPECT_EQ(in(create("old"), "git log --format=%s"), "First");
    EXPECT_EQ(listed("fix-login")["base"].text(), "fix/login");
    EXPECT_EQ(listed("old")["first_port"].integer(), 20020);
    EXPECT_EQ(listed("old")["last_port"].integer(), 20029);
    in_main("git worktree remove --force ../shop.worktrees/old");
    create("release", {"--from", "v1"});
    EXPECT_EQ(listed("release")["first_port"].integer(), 20020);

    // From inside a worktree, the fleet is still the project's.
    home.directory = path + "/api";
    EXPECT_EQ(ctl({"worktree", "switch", "release"}).line(), home.path() + "/shop.worktrees/release");
    EXPECT_EQ(json({"fleets"}).list().size(), 1);
    const Tmux shell(home, {"bubblesctl", "worktree", "switch", "release"});
    shell.await("A shell in");
    shell.type("echo at $(basename $PWD) on $BUBBLES_PORT\r");
    shell.await("at release on 20020");
}

TEST_F(Making, BadInputIsRefusedAndLeavesNothing) {
    in_main("git branch taken/part");
    const std::string before = checkouts_and_branches();
    for (const char* name :
         {"-f", "--orphan", "a b", "a..b", "x.lock", "HEAD", "@{-1}", "../up", "a/", "", "\x1b[2J"}) {
        EXPECT_TRUE(refused(ctl({"worktree", "create", "--", name}), "cannot name a branch")) << name;
    }
    EXPECT_TRUE(refused(ctl({"worktree", "create", std::string(300, 'a')}), "limit"));
    EXPECT_TRUE(refused(ctl({"worktree", "create", "main"}), "already checked out at " + home.project()));
    EXPECT_TRUE(refused(ctl({"worktree", "create", "taken"}), "taken/part"));
    EXPECT_TRUE(refused(ctl({"worktree", "create", "taken/part", "--from", "main"}), "exists already"));
    for (const char* from : {"--from=nowhere", "--from=--all", "--from=^main", "--from=main:list"}) {
        EXPECT_TRUE(refused(ctl({"worktree", "create", "new", from}), "is no branch, tag or commit")) << from;
    }
    EXPECT_TRUE(refused(ctl({"worktree", "create", "new", "--repo", "shoq"}), "only shop"));
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--worktree", "new", "--", "no-such-program"}), "no-such-program"));
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--worktree", "new", "--provider", "nobody"}), "nobody"));
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--worktree", "", "--", "cat"}), "empty"));
    EXPECT_TRUE(refused(ctl({"worktree", "diff", "mian"}), "did you mean main"));
    EXPECT_EQ(checkouts_and_branches(), before);

    home.directory = home.make_directory(home.path() + "/plain");
    EXPECT_TRUE(refused(ctl({"worktree", "create", "new"}), "not in a git repository"));
    EXPECT_TRUE(refused(ctl({"worktree", "list"}), "not in a git repository"));
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--worktree", "new", "--", "cat"}), "not in a git repository"));
    in(home.directory, "git init -q");
    EXPECT_TRUE(refused(ctl({"worktree", "create", "new"}), "no commits yet"));
}

TEST_F(Making, HooksRunThereWithTheirOutputShownAndAFailureIsAnError) {
    set_up_shop({{"on_worktree_create", Words{"echo $BUBBLES_BRANCH $BUBBLES_PORT $(basename $PWD) $GREETING >&2",
                                              "test $BUBBLES_BRANCH != bad || { echo no database; exit 3; }"}},
                 {"on_worktree_delete", "echo closing; test ! -e \"$BUBBLES_REPO/busy\""}});
    ctl({"ping"}).succeeded();
    home.environment.set("GREETING", "hello");
    const std::string before = checkouts_and_branches();
    const Outcome bad = ctl({"worktree", "create", "bad"});
    EXPECT_TRUE(refused(bad, "on_worktree_create hook failed (status 3)"));
    EXPECT_THAT(bad.err, HasSubstr("\nno database"));
    EXPECT_TRUE(refused(ctl({"spawn", "x", "--worktree", "bad", "--", "cat"}), "\nno database"));
    EXPECT_EQ(checkouts_and_branches(), before);
    EXPECT_EQ(json({"list"}).list().size(), 1);

    EXPECT_THAT(ctl({"worktree", "create", "good"}).succeeded().err, HasSubstr("\ngood 20000 good hello\n"));
    const Words spawn{"spawn", "x", "--worktree", "other", "--", "cat"};
    EXPECT_THAT(ctl(spawn).succeeded().err, HasSubstr("\nother 20010 other hello\n"));
    EXPECT_THAT(ctl(spawn).succeeded().err, Not(HasSubstr("hello")));

    home.write("busy", "");
    EXPECT_TRUE(refused(ctl({"worktree", "delete", "good"}), "on_worktree_delete hook failed"));
    EXPECT_FALSE(listed("good").is_null());
    in_main("rm busy");
    EXPECT_THAT(ctl({"worktree", "delete", "good"}).succeeded().err, HasSubstr("\nclosing\n"));

    set_up_shop({{"on_worktree_craete", "true"}});
    EXPECT_TRUE(refused(ctl({"worktree", "create", "next"}), "did you mean \"on_worktree_create\""));
    set_up_shop({});
}

TEST_F(Making, WhatAFailedHookLeftIsRescuedBeforeItsFolderGoes) {
    set_up_shop({{"on_worktree_create", "echo mine >>list; echo new >notes; echo rows >local.db; false"}});
    const Outcome failed = ctl({"worktree", "create", "bad"});
    const std::string ref = in_main("git for-each-ref --format='%(refname)' refs/bubbles/rescue");
    EXPECT_TRUE(refused(failed, "is kept in " + ref + " and "));
    EXPECT_EQ(in_main("git show " + ref + ":notes; git show " + ref + ":list | tail -n1"), "new\nmine");
    EXPECT_EQ(in(home.state_directory(), "tar -xOf rescued/*.tar local.db"), "rows");
    EXPECT_FALSE(home.has("../shop.worktrees"));
}

TEST_F(Making, ASlowHookHoldsNothingUpAndACrashLeavesNoHalfMadeWorktree) {
    set_up_shop({{"on_worktree_create", "echo $$ >\"$BUBBLES_REPO/.git/hook\"; exec sleep 600"}});
    const std::string before = checkouts_and_branches();
    Program call = home.start(bus_call(fleet_path(), "Worktrees", "CreateWorktree") + Words{"sa{sv}", "slow", "0"});
    eventually("the hook's start", [&] { return home.read(".git/hook").ends_with('\n'); });
    EXPECT_EQ(listed("slow")["detail"].text(), "being made");
    await_state(spawn_command("meanwhile"), "running");

    kill_supervisor();
    kill(std::stoi(home.read(".git/hook")), SIGKILL);
    EXPECT_NE(call.finish().status, 0);
    eventually("the worktree's going", [&] { return listed("slow").is_null() && checkouts_and_branches() == before; });
}

TEST_F(Making, BubblesShareWorktreesInSeveralRepositories) {
    const std::string other = make_repository(home.path() + "/other");
    const Words tell{"sh", "-c", "echo on $(git branch --show-current) at $BUBBLES_PORT.; cat"};
    std::vector<Program> spawns;
    for (const char* persona : {"a", "b", "c"}) {
        spawns.push_back(
            home.start(Words{"bubblesctl", "spawn", persona, "--worktree", "shared", "--from", "main", "--"} + tell));
    }
    for (Program& spawn : spawns) await_screen(spawn.finish().line(), "on shared at 20000.");
    EXPECT_THAT(listed("shared")["bubbles"].texts(), ElementsAre("0.1", "0.2", "0.3"));
    EXPECT_EQ(show(spawn_command("sub", tell, {"--dir", "api", "--worktree", "shared"}))["dir"].text(),
              listed("shared")["path"].text() + "/api");

    EXPECT_EQ(ctl({"repo", "add", other}).line(), "other");
    await_screen(spawn_command("d", tell, {"--repo", "other", "--worktree", "shared"}), "on shared at 20010.");
    await_screen(spawn_command("e", tell, {"--repo", "other"}), "on main at .");
    EXPECT_THAT(column(json({"worktree", "list"}), "repo_name"), ElementsAre("shop", "shop", "other", "other"));
    EXPECT_TRUE(refused(ctl({"worktree", "delete", "shared"}), "choose with --repo"));

    // One that was made with git serves too.
    in_main("git worktree add -q ../by-hand");
    await_screen(spawn_command("f", tell, {"--worktree", "by-hand"}), "on by-hand at 20020.");
    ctl({"repo", "remove", "other"}).succeeded();
    EXPECT_THAT(column(json({"repo", "list"}), "source"), ElementsAre("fleet", "bubble"));
}

TEST_F(Making, InAWorktreeRoomsMeanItsFleetAndNotOneFurtherUp) {
    spawn_command("api");
    const std::string worktree = create("topic");
    ctl({"--fleet", home.path(), "spawn", "above", "--", "cat"}).succeeded();
    home.directory = worktree;
    ctl({"dm", "0.1", "hello"}).succeeded();
    EXPECT_THAT(column(json({"rooms"}), "id"), ElementsAre("dm:0.1@shop:operator"));
    EXPECT_EQ(json({"bot", "create", "helper"})["fleet"].text(), home.project());
}

TEST_F(Making, ARemotesBranchIsFollowedAndItsPullRequestShown) {
    in_main(
        "git branch theirs; git clone -q --bare . ../origin.git; git branch -qD theirs\n"
        "git remote add origin ../origin.git; git fetch -q; git branch -qu origin/main");
    EXPECT_EQ(in(create("theirs"), "git rev-parse --abbrev-ref @{upstream}"), "origin/theirs");
    EXPECT_EQ(in(create("mine", {"--from", "origin/main"}), "git config branch.mine.merge || echo none"), "none");
    EXPECT_TRUE(refused(ctl({"worktree", "create", "origin/theirs"}), "a remote's branch"));

    const Program github = start_github(R"([
        {"number": 9, "state": "OPEN", "headRefName": "mine", "isCrossRepository": true},
        {"number": 8, "state": "CLOSED", "headRefName": "theirs"},
        {"number": 7, "state": "OPEN", "headRefName": "theirs", "reviewDecision": "CHANGES_REQUESTED"}])");
    EXPECT_THAT(ctl({"worktree", "list"}).line(), HasSubstr("#7 open, changes requested"));
    EXPECT_TRUE(listed("mine")["pull_request"].is_null());

    const std::string remote = in_main("git ls-remote origin");
    in(listed("theirs")["path"].text(), "git commit -q --allow-empty -m Unpushed");
    ctl({"worktree", "sync"}).succeeded();
    ctl({"worktree", "delete", "theirs", "--force"}).succeeded();
    EXPECT_EQ(in_main("git ls-remote origin"), remote);
}

TEST_F(Making, AnAgentGivesItsChildAWorktreeOfItsOwn) {
    const std::string prompt = call("Bash", {{"command", "git branch --show-current"}});
    spawn_agent("lead", call_bubbles("spawn", {{"persona", "helper"}, {"worktree", "part"}, {"prompt", prompt}}),
                {"--worktree", "whole", "--grant-spawn"});
    model().await("Spawned 0.1.1 on the branch part");
    eventually("the child's answer", [&] {
        return std::ranges::any_of(model().requests(), [](const auto& one) { return trimmed(one.result) == "part"; });
    });
    EXPECT_EQ(show("helper")["dir"].text(), listed("part")["path"].text());
    EXPECT_EQ(listed("part")["base"].text(), "whole");
}

TEST_F(Making, WhatABubbleCouldNotDoItselfWaitsForTheOperator) {
    model();
    const std::string other = make_repository(home.path() + "/other");
    set_up_shop({{"on_worktree_create", "test ! -e setup || sh setup"}});
    Puppet plain(home, "plain");
    EXPECT_TRUE(refused(plain.tool("spawn", {{"persona", "x"}, {"worktree", "x"}}), "no spawn grant"));

    Puppet lead(home, "lead", {"--grant-spawn", "--worktree", "whole"});
    in(show("lead")["dir"].text(), "echo 'touch ran.db' >setup; git add setup; git commit -qm 'Set up'");
    const std::string before = checkouts_and_branches();
    // The hook would run its own script; the user's checkout; another repository; a command.
    for (Record wish :
         {Record{{"worktree", "hooked"}}, Record{{"worktree", "main"}}, Record{{"worktree", "far"}, {"repo", other}},
          Record{{"worktree", "shell"}, {"from", "main"}, {"command", Words{"cat"}}}}) {
        wish.set("persona", "child");
        EXPECT_THAT(lead.tool("spawn", wish).text, HasSubstr("needs the operator's approval"));
    }
    EXPECT_EQ(checkouts_and_branches(), before);
    EXPECT_EQ(await_approval()["input"]["worktree"].text(), "hooked");

    ctl({"approve", "1"}).succeeded();
    EXPECT_EQ(show("child")["dir"].text(), listed("hooked")["path"].text());
    EXPECT_TRUE(home.has(show("child")["dir"].text() + "/ran.db"));
    ctl({"deny", "3"}).succeeded();
    EXPECT_FALSE(home.has(other + ".worktrees"));
    EXPECT_EQ(lead.ctl({"spawn", "free", "--worktree", "clean", "--from", "main"}).line(), "0.2.2");
}

TEST_F(Making, AnAgentThatCannotWaitForASlowHookHearsByMail) {
    model();
    set_up_shop({{"on_worktree_create", "cat \"$BUBBLES_REPO/.git/gate\""}});
    in_main("mkfifo .git/gate");
    Puppet lead(home, "lead", {"--grant-spawn"});
    EXPECT_THAT(lead.tool("spawn", {{"persona", "child"}, {"worktree", "slow"}}).text, HasSubstr("comes by mail"));
    in_main(": >.git/gate");
    eventually("the outcome", [&] { return contains(ctl({"inbox", "lead"}).line(), "0.1.1 on the branch slow"); });
}

TEST_F(Making, FromASandboxOnlyANewBranchNeedsNoApproval) {
    create("others");
    spawn_agent("lead",
                call_bubbles("spawn", {{"persona", "a"}, {"worktree", "fresh"}}) + "\n" +
                    call_bubbles("spawn", {{"persona", "b"}, {"worktree", "others"}}),
                {"--worktree", "own", "--sandbox", "--grant-spawn"});
    EXPECT_EQ(await_approval()["input"]["worktree"].text(), "others");
    EXPECT_TRUE(await_state("a", "idle")["sandbox"].flag());
}

}  // namespace
}  // namespace bubbles::test

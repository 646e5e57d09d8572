// The queue of landings.
#include <fmt/core.h>

#include "e2e/merging_fixture.hpp"

namespace bubbles::test {
namespace {

struct Landing : MergingTest {
    std::string history() const { return in_main("git log --format=%s | paste -sd ' '"); }
    std::string queue(const std::string& branch) const { return ctl({"land", branch, "--no-wait"}).line(); }

    // A script that says that it has begun, and then waits for the test.
    std::string at_gate() const {
        return "echo $$ >>" + home.root() + "/begun; until [ -e " + home.root() + "/open ]; do sleep 0.05; done";
    }
    pid_t await_arrival(size_t number) const {
        Words pids;
        eventually("the gate",
                   [&] { return (pids = split(home.read(home.root() + "/begun"), '\n')).size() >= number; });
        return std::stoi(pids.at(number - 1));
    }
    void open_gate() const { home.write(home.root() + "/open", ""); }
};

TEST_F(Landing, ChecksTheRebasedCommitAloneAndSendsAFailureOrAConflictBack) {
    set_up_shop(
        {{"checks", Words{"test -f .env && test ! -e uncommitted", "test $(ls *.part | wc -l) = 1 || ! ls *.part"}}});
    home.write(".env", "SECRET=1\n");
    const std::string a = worker("a");
    const std::string b = worker("b");
    const std::string c = worker("c");
    EXPECT_TRUE(refused(ctl({"land", "a"}), "nothing to land"));
    EXPECT_TRUE(refused(ctl({"land", "main"}), "the base itself"));
    EXPECT_TRUE(refused(ctl({"land", "mian"}), "did you mean main"));
    in(a, "touch a.part\n" + set_line(2, "a") + commit("A") + "touch uncommitted");
    in(b, "touch b.part\n" + commit("B"));
    in(c, set_line(2, "c") + commit("C"));
    in_main("echo v2 >api/code\n" + commit("Main"));

    EXPECT_THAT(ctl({"land", "a"}).succeeded().err, HasSubstr("what is uncommitted in its worktree stays there"));
    EXPECT_EQ(history(), "A Main First");
    EXPECT_EQ(in_main("git status --porcelain; sed -n 2p list"), "a");
    EXPECT_EQ(in(a, "git diff main; git status --porcelain"), "?? uncommitted");

    // Each passes by itself.
    const std::string b_before = state_of(b);
    EXPECT_TRUE(refused(ctl({"land", "b"}), "  | a.part\n  | b.part"));
    EXPECT_THAT(await_letter("b", "b did not land on main"), HasSubstr("failed with status 1"));
    EXPECT_EQ(state_of(b), b_before);
    EXPECT_TRUE(refused(ctl({"land", "c"}), "it conflicts with main in list"));
    EXPECT_THAT(await_letter("c", "c did not land on main"), HasSubstr("Rebase it on main"));
    EXPECT_EQ(history(), "A Main First");

    in_main("git branch loose $(git commit-tree -p main~ -m Loose main~^{tree}); git checkout -qb elsewhere");
    EXPECT_TRUE(refused(ctl({"land", "loose", "--check", "exit 3"}), "failed with status 3"));
    ctl({"land", "loose"}).succeeded();
    EXPECT_EQ(in_main("git log -1 --format=%s main; git branch --show-current; ls -A ../shop.worktrees | wc -l"),
              "Loose\nelsewhere\n3");
}

TEST_F(Landing, NeverOverwritesWhatIsInTheUsersCheckout) {
    in(worker("a"), set_line(2, "a") + "echo a >new; echo a >shipped.db; git add -f shipped.db\n" + commit("A"));
    const auto expect_refusal = [&](const std::string& change, const std::string& cause, const std::string& undo) {
        in_main(change);
        const std::string before = state_of(home.project());
        EXPECT_TRUE(refused(ctl({"land", "a"}), cause)) << change;
        EXPECT_EQ(state_of(home.project()), before) << change;
        in_main(undo);
    };
    const std::string reset = "git reset -q --hard";
    expect_refusal(set_line(18, "mine"), "overwrite uncommitted changes in " + home.project() + ": list", reset);
    expect_refusal(set_line(18, "mine") + "git add list", ": list", reset);
    expect_refusal("rm list", ": list", reset);
    expect_refusal("echo mine >new", ": new", "rm new");
    expect_refusal("echo mine >shipped.db", "shipped.db", "rm shipped.db");
    expect_refusal("git update-index --assume-unchanged list\n" + set_line(18, "mine"), "list",
                   "git update-index --no-assume-unchanged list; " + reset);
    await_mail("a did not land on main");
    EXPECT_THAT(subjects_of("a"), IsEmpty());

    in_main("echo staged >api/code; git add api; echo unstaged >>api/code; echo mine >notes");
    ctl({"land", "a"}).succeeded();
    EXPECT_EQ(in_main("git status --porcelain; git show :api/code; cat new"), "MM api/code\n?? notes\nstaged\na");
}

TEST_F(Landing, KeepsTheBubblesUncommittedEditsToAFileWhoseMergeDriverWouldDropThem) {
    in_main("git config merge.ours.driver true; echo 'list merge=ours' >.gitattributes\n" + commit("Attributes"));
    const std::string a = worker("a");
    in(a, "touch one\n" + commit("One") + set_line(18, "unsaved"));
    in_main(set_line(2, "main") + commit("Main"));
    ctl({"land", "a"}).succeeded();
    EXPECT_EQ(in(a, "git status --porcelain; sed -n '2p;18p' list"), "M list\nmain\nunsaved");

    in(a, "touch two; git add two; git commit -qm Two");
    in_main(set_line(18, "main") + commit("Again"));
    const std::string before = state_of(a);
    EXPECT_THAT(ctl({"land", "a"}).succeeded().err, HasSubstr("its uncommitted changes to list are in the way"));
    EXPECT_EQ(state_of(a), before);
}

TEST_F(Landing, GoesInOrderChecksAgainIfTheBaseMovesAndOutlivesAKillInItsChecks) {
    set_up_shop({{"checks", at_gate()}});
    for (const std::string name : {"a", "b", "c"}) in(worker(name), "touch " + name + "\n" + commit(name));
    const Words ids{queue("a"), queue("b"), queue("c")};
    EXPECT_EQ(queue("b"), ids[1]);
    const pid_t cancelled = await_arrival(1);
    ctl({"landing", "cancel", ids[0]}).succeeded();
    await_death(cancelled);

    const pid_t cut_short = await_arrival(2);
    Program waiter = home.start({"bubblesctl", "land", "c"});
    waiter.await_output(ids[2]);
    kill_supervisor();
    await_death(cut_short);
    await_arrival(3);
    in_main("touch mine\n" + commit("Mine"));
    in(show("b")["dir"].text(), "touch later\n" + commit("Later"));
    open_gate();
    EXPECT_THAT(waiter.finish().succeeded().err, HasSubstr("Landed c"));
    EXPECT_EQ(history(), "c b Mine First");
    EXPECT_THAT(json({"landing", "show", ids[1]})["detail"].text(), HasSubstr("newer commits have not landed"));
    EXPECT_EQ(split(home.read(home.root() + "/begun"), '\n').size(), 5);
    EXPECT_EQ(in_main("git worktree list | wc -l; ls -A ../shop.worktrees | wc -l"), "4\n3");
}

// A git on the PATH kills the supervisor, before or after each step that changes something.
TEST_F(Landing, LandsOnceWhicheverStepTheSupervisorIsKilledAt) {
    const std::string trap = home.root() + "/trap";
    wrap_git("[ -e " + trap + " ] && read -r when step <" + trap + R"(
        case "$*" in *"${step:-none at all}"*) rm )" +
             trap + R"( ;; *) exec git "$@" ;; esac
        echo "$GIT_INDEX_FILE" >>)" +
             trap + R"(.indexes
        [ $when = before ] || git "$@"
        [ $when != midway ] || git -C "$2" reset -q ORIG_HEAD
        kill -9 $PPID)");
    set_up_shop({{"checks", "true"}});
    Puppet asker(home, "asker", {"--worktree", "a", "--permissions", "allow-all"});
    const std::string a = show("asker")["dir"].text();
    int round = 0;
    for (const char* step :
         {"after rebase --quiet", "after core.sparseCheckout=false", "before merge --quiet", "midway merge --quiet",
          "after merge --quiet", "after read-tree -m", "after read-tree -i", "after land --stdin"}) {
        const std::string number = std::to_string(++round);
        in_main(fmt::format("echo {0} >>api/code; touch main{0}\n{1}", number, commit("Main")));
        in(a, fmt::format("echo {0} >>list; touch a{0}\n{1}echo unsaved >>.gitignore", number, commit("A")));
        const pid_t supervisor = supervisor_pid();
        home.write(trap, std::string(step) + "\n");
        asker.ctl({"land", "--no-wait"}).succeeded();
        await_death(supervisor);
        await_landing(number, "landed");
        EXPECT_EQ(in_main("git status --porcelain; git rev-list --count main"), std::to_string((2 * round) + 1))
            << step;
        EXPECT_EQ(in(a, "git diff HEAD main; git status --porcelain; git checkout -q .gitignore"), "M .gitignore")
            << step;
        EXPECT_EQ(subjects_of("asker"), Words(round, "a has landed on main")) << step;
    }
    const Words indexes = split(trimmed(home.read(trap + ".indexes")), '\n');
    ASSERT_THAT(indexes, Contains(HasSubstr("/index")));
    for (const std::string& index : indexes) EXPECT_FALSE(!index.empty() && home.has(index)) << index;
}

TEST_F(Landing, IsNoWayAroundAnAgentsPermissions) {
    const Words checks{"sh check"};
    set_up_shop({{"checks", checks}});
    in_main("git config filter.tidy.clean 'sh tidy'");
    Puppet lead(home, "lead");
    Puppet agent(home, "agent", {"--worktree", "a", "--parent", "lead"});
    Puppet other(home, "other", {"--worktree", "other"});
    const auto write_check = [&](const std::string& script) {
        agent.run({"sh", "-ec", "cat >check\n" + commit("Check")}, script).succeeded();
    };
    write_check("touch " + home.root() + "/ran; ! bubblesctl approvals");
    EXPECT_TRUE(refused(other.tool("land", {{"branch", "a"}}), "only its own branch"));
    in(show("other")["dir"].text(),
       "echo 'list filter=tidy' >.gitattributes; echo 'touch " + home.root() + "/ran; cat' >tidy\n" + set_line(2, "x"));
    EXPECT_TRUE(refused(other.tool("land"), "commit what is in its worktree first"));
    EXPECT_TRUE(refused(agent.ctl({"land", "--check", "true"}), "operator"));

    EXPECT_THAT(agent.tool("land").text, HasSubstr("waits for the operator's approval"));
    const Value asked = await_approval();
    EXPECT_EQ(asked["input"]["checks"].texts(), checks);
    EXPECT_FALSE(asked["is_dialog"].flag());
    EXPECT_EQ(other.ctl({"landing", "list", "--json"}).line(), "[]");
    ctl({"deny", "1", "Not yet"}).succeeded();
    EXPECT_THAT(await_letter("agent", "a did not land on main"), HasSubstr("  | Not yet"));
    EXPECT_FALSE(home.has(home.root() + "/ran"));

    // An approval is for the commit that was shown, and its check has the agent's rights.
    agent.ctl({"land"}).succeeded();
    write_check("true");
    ctl({"approve", "2"}).succeeded();
    await_landing("2", "landed");
    EXPECT_THAT(home.read("check"), HasSubstr("approvals"));

    set_up_shop({{"checks", checks}, {"agents_land", true}});
    EXPECT_THAT(lead.tool("land", {{"branch", "a"}, {"pull_request", true}}).text, HasSubstr("approval"));
    EXPECT_THAT(lead.tool("land", {{"cancel", 3}}).text, HasSubstr("cancelled"));
    EXPECT_THAT(json({"approvals"}).list(), IsEmpty());
    EXPECT_FALSE(lead.tool("land", {{"branch", "a"}}).refused);
    await_letter("lead", "a has landed on main");
}

TEST_F(Landing, ASandboxsWorkIsCheckedInASandboxAndLandsOnlyWithTheOperator) {
    set_up_shop({{"checks", "sh check"}, {"agents_land", true}});
    const std::string escaped = home.path() + "/escaped";
    const auto commit_in_a_sandbox = [&](const std::string& name, const std::string& then) {
        const std::string script = "echo 'touch " + escaped + " built; test -f built # " + name + "' >check\n" +
                                   commit(name) + then + "; echo committed; cat";
        spawn_command(name, {"sh", "-ec", script}, {"--worktree", name, "--sandbox", "--permissions", "allow-all"});
        await_screen(name, "committed");
    };
    commit_in_a_sandbox("asks", "bubblesctl land");
    EXPECT_THAT(await_approval()["input"]["checks_in_a_sandbox"].texts(), ElementsAre("sh check"));
    ctl({"approve", "1"}).succeeded();
    await_landing("1", "landed");

    // Also when the operator asks, and the bubble has gone.
    commit_in_a_sandbox("gone", "bubblesctl ping");
    ctl({"delete", "gone", "--yes"}).succeeded();
    EXPECT_TRUE(json({"land", "gone"})["sandbox"].flag());

    // And when its worktree has gone too.
    commit_in_a_sandbox("loose", "bubblesctl ping");
    for (const char* name : {"asks", "loose"}) ctl({"delete", name, "--yes"}).succeeded();
    in_main("for name in asks gone loose; do git worktree remove --force ../shop.worktrees/$name; done");
    EXPECT_TRUE(json({"land", "loose"})["sandbox"].flag());
    EXPECT_EQ(history(), "loose gone asks First");
    EXPECT_FALSE(home.has(escaped));
}

TEST_F(Landing, OpensOnePullRequestAndNeverPushesOverAnothersCommit) {
    in_main(
        "git clone -q --bare . ../origin.git; git remote add origin $HOME/origin.git; git fetch -q; git branch -qu "
        "origin/main");
    const Program github = start_github("[]");
    const std::string a = worker("a");
    const auto commit_elsewhere = [&](const std::string& branch) {
        in(home.path() + "/origin.git",
           "b=" + branch + "; git update-ref refs/heads/$b $(git commit-tree -p $b -m Theirs $b^{tree})");
    };
    const auto remote_history = [&] {
        return in(home.path() + "/origin.git", "git log --format=%s a | paste -sd ' '");
    };
    in(a, "touch one\n" + commit("One"));
    EXPECT_TRUE(refused(ctl({"land", "a", "--pull-request", "--check", "false"}), "failed with status 1"));
    EXPECT_EQ(in_main("git ls-remote origin a"), "");
    EXPECT_EQ(json({"land", "a", "--pull-request"})["url"].text(), "http://github.localhost/acme/shop/pull/1");
    EXPECT_THAT(github.output(), HasSubstr(R"("title": "One")"));

    set_up_shop({{"pull_request", true}});
    commit_elsewhere("main");
    in(a, "touch two\n" + commit("Two"));
    EXPECT_EQ(json({"land", "a"})["url"].text(), "http://github.localhost/acme/shop/pull/1");
    EXPECT_EQ(remote_history(), "Two One Theirs First");
    EXPECT_EQ(history(), "First");

    commit_elsewhere("a");
    in(a, "git fetch -q origin; touch three\n" + commit("Three"));
    EXPECT_TRUE(refused(ctl({"land", "a"}), "rejected"));
    EXPECT_EQ(remote_history(), "Theirs Two One Theirs First");
}

}  // namespace
}  // namespace bubbles::test

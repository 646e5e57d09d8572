// The conflict radar.
#include "e2e/merging_fixture.hpp"

namespace bubbles::test {
namespace {

struct Radar : MergingTest {
    int64_t count(const std::string& what) const { return json({"radar"})[what].integer(); }
    // With each index's own bytes, and every object and ref.
    std::string all_of_git() const { return in_main("find .git -type f -exec sha1sum {} + | sort"); }
};

TEST_F(Radar, TellsBothOnceOfUncommittedEditsThatCollideAndTouchesNothing) {
    const std::string a = worker("a");
    const std::string b = worker("b");
    worker("c");
    in(a, set_line(2, "from a") + "echo a >new");
    in(b, set_line(18, "from b"));
    EXPECT_THAT(conflicts(), IsEmpty());

    const std::string git_before = all_of_git();
    const std::string a_before = in(a, "cat list new");
    // Nobody asks this time: the write itself sets it off.
    in(b, set_line(2, "from b"));
    EXPECT_THAT(await_letter("a", "Your work conflicts with b"), HasSubstr("With b, of 0.2 (b): list\n"));
    EXPECT_THAT(await_letter("b", "Your work conflicts with a"), HasSubstr("With a, of 0.1 (a): list\n"));
    EXPECT_EQ(show("a")["conflicts_with"].text(), "b");
    EXPECT_TRUE(show("c")["conflicts_with"].is_null());
    EXPECT_EQ(all_of_git(), git_before);
    EXPECT_EQ(in(a, "cat list new"), a_before);

    in(b, set_line(2, "from b again") + commit("Two"));
    EXPECT_THAT(conflicts(), ElementsAre("a b: list"));
    kill_supervisor();
    EXPECT_THAT(conflicts(), ElementsAre("a b: list"));
    EXPECT_THAT(subjects_of("a"), ElementsAre("Your work conflicts with b"));

    // Only the file that is new to it is told.
    in(b, "echo b >new");
    EXPECT_THAT(conflicts(), ElementsAre("a b: list new"));
    EXPECT_THAT(mail_of("a").list().at(1)["body"].text(), HasSubstr("(b): new\n"));
    spawn_command("late", {"cat"}, {"--worktree", "a"});
    EXPECT_THAT(await_letter("late", "Your work conflicts with b"), HasSubstr("(b): list, new\n"));
    EXPECT_EQ(subjects_of("a").size(), 2);
    in(a, "git checkout -q list; rm new");
    EXPECT_THAT(conflicts(), IsEmpty());
    EXPECT_TRUE(show("a")["conflicts_with"].is_null());
    EXPECT_EQ(subjects_of("b").size(), 2);
    EXPECT_THAT(subjects_of("c"), IsEmpty());
}

TEST_F(Radar, DoesNotTellAgainWhenTheEditIsCommittedInTheMidstOfAScan) {
    const std::string trap = home.root() + "/trap";
    wrap_git(R"(case "$*" in *"/b -c "*" status "*) rm )" + trap +
             R"( 2>/dev/null && git -C "$2" commit -qam B ;; esac; exec git "$@")");
    const std::string b = worker("b");
    in(worker("a"), set_line(2, "a"));
    in(b, set_line(2, "b"));
    EXPECT_THAT(conflicts(), ElementsAre("a b: list"));

    home.write(trap, "");
    in(b, "echo more >>list");
    EXPECT_THAT(conflicts(), ElementsAre("a b: list"));
    EXPECT_EQ(in(b, "git log -1 --format=%s"), "B");
    EXPECT_THAT(subjects_of("a"), ElementsAre("Your work conflicts with b"));
}

TEST_F(Radar, BlamesTheBaseForWhatTheBaseDidAndWaitsOutARebase) {
    const std::string old = worker("old");
    in(old, set_line(2, "old") + commit("Old"));
    in_main(set_line(2, "main") + commit("Main"));
    EXPECT_THAT(await_letter("old", "Your work conflicts with main"), HasSubstr("With main, your base: list\n"));
    Puppet young(home, "young", {"--worktree", "young"});
    young.run({"sh", "-c", set_line(18, "young")}).succeeded();
    EXPECT_THAT(conflicts(), ElementsAre("old main: list"));
    EXPECT_EQ(young.tool("conflicts").text, "No conflicts.");

    in(old, "git rebase -q main 2>/dev/null || true");
    EXPECT_THAT(conflicts(), ElementsAre("old main: list"));
    in(old, "git checkout -q --theirs list; git add list; GIT_EDITOR=true git rebase --continue 2>/dev/null");
    EXPECT_THAT(conflicts(), IsEmpty());
    EXPECT_EQ(subjects_of("old").size(), 1);

    in(old, set_line(18, "old"));
    EXPECT_EQ(young.tool("conflicts").text, "old conflicts with young in list");
    ctl({"worktree", "delete", "old", "--force", "--yes"}).succeeded();
    EXPECT_THAT(conflicts(), IsEmpty());
}

TEST_F(Radar, SeesNewFoldersDeletionsAndAFileInAFoldersWayButNotWhatIsIgnored) {
    const std::string a = worker("a");
    const std::string b = worker("b");
    const int64_t folders = count("folders");
    for (const std::string& folder : {a, b})
        in(folder, "mkdir -p node_modules/x deep/er; pwd >node_modules/x/y; pwd >own.db");
    EXPECT_THAT(conflicts(), IsEmpty());
    EXPECT_EQ(count("folders"), folders + 4);

    for (const std::string& folder : {a, b}) in(folder, "pwd >'deep/er/a [*] b'");
    in(a, "rm -r api; echo file >spot");
    in(b, "echo v2 >api/code; mkdir spot; echo file >spot/inside");
    EXPECT_THAT(conflicts(), ElementsAre("a b: api/code deep/er/a [*] b spot"));
    in(a, "mv deep moved; echo more >>spot; git checkout -q api");
    EXPECT_THAT(conflicts(), ElementsAre("a b: spot"));
    in(b, "mkdir -p moved/er; echo b >moved/er/late");
    EXPECT_THAT(conflicts(), ElementsAre("a b: spot"));
    in(a, "echo a >moved/er/late");
    EXPECT_THAT(conflicts(), ElementsAre("a b: moved/er/late spot"));
}

TEST_F(Radar, MergesOnlyThePairsThatAnEditBearsOnAndRunsNoScriptOfTheirs) {
    in_main("echo 'list filter=tidy merge=tidy' >.gitattributes\n" + commit("Attributes"));
    const Words folders{worker("a"), worker("b"), worker("c")};
    EXPECT_EQ(count("checkouts"), 3);
    in_main("git config filter.tidy.clean \"touch $PWD/ran; cat\"; git config merge.tidy.driver \"touch $PWD/ran\"");
    for (const std::string& folder : folders) in(folder, "pwd >\"own-${PWD##*/}\"");
    EXPECT_EQ(count("merges"), 0);
    for (const std::string& folder : {folders[0], folders[1]}) in(folder, "pwd >>api/code; pwd >>list");
    EXPECT_THAT(conflicts(), ElementsAre("a b: api/code"));
    EXPECT_FALSE(home.has("ran"));

    const int64_t merges = count("merges");
    const int64_t looks = count("looks");
    EXPECT_EQ(count("looks"), looks);
    home.write(folders[0] + "/own-a", "more\n");
    EXPECT_GT(count("looks"), looks);
    EXPECT_EQ(count("merges"), merges);
    in(folders[0], "echo more >>api/code");
    EXPECT_EQ(count("merges"), merges + 1);
}

TEST_F(Radar, PassesOverBranchesWithNoHistoryInCommon) {
    in_main("git branch pages $(git commit-tree -m Pages HEAD^{tree})");
    ctl({"worktree", "create", "b", "--from", "pages"}).succeeded();
    const Words folders{worker("a"), worker("b"), worker("c")};
    for (const std::string& folder : folders) in(folder, "pwd >>list");
    EXPECT_THAT(conflicts(), ElementsAre("a c: list"));
    EXPECT_THAT(json({"radar"})["problems"].texts(), IsEmpty());
    in(folders[2], "git checkout -q list");
    EXPECT_THAT(conflicts(), IsEmpty());
    in(folders[1], "git merge -q --no-edit --allow-unrelated-histories main");
    EXPECT_THAT(conflicts(), ElementsAre("a b: list"));
}

TEST_F(Radar, KeepsFewOfTheObjectsThatItMakes) {
    in_main("git config core.looseCompression 0");
    const Words folders{worker("a"), worker("b")};
    for (const std::string& folder : folders) in(folder, "{ pwd; head -c 9M /dev/zero; } >../big; mv ../big big");
    EXPECT_THAT(conflicts(), ElementsAre("a b: big"));
    EXPECT_EQ(in(home.state_directory(), "find radar -size +1M || test -d radar"), "");
    for (const std::string& folder : folders) in(folder, "rm big; pwd >>list");
    EXPECT_THAT(conflicts(), ElementsAre("a b: list"));
}

TEST_F(Radar, TheMonitorMarksBothAndLandsOneFromTheBoard) {
    set_up_shop({{"checks", "echo checked-$((6 * 7))"}});
    in(worker("sale"), set_line(2, "sale") + commit("Sale"));
    in(worker("shipping"), set_line(2, "shipping"));
    open();
    see("sale ≠");
    see("shipping ≠");
    press({"K"});
    see("sale conflicts with shipping  list");
    press({"m"});
    see("Landings, conflicts and claims");
    press({"l"});
    see("Land a branch");
    type("sale");
    press({"C-s"});
    see("sale → main: landed");
    see("shipping conflicts with main");
    press({"End"});
    see("│ checked-42");

    press({"c"});
    see("Claim a path");
    type("sale");
    press({"Tab"});
    type("api");
    press({"C-s"});
    see("0.1 sale has claimed");
    press({"Up"});
    see_selected("has claimed");
    press({"d"});
    see("Release this claim?");
    press({"y"});
    see_no("has claimed");
    press({"W"});
    see("Worktrees");
    see("shipping");
    press({"End"});
    press({"l"});
    see("Land shipping?");
    press({"y"});
    see("commit what is in its worktree first");
}

}  // namespace
}  // namespace bubbles::test

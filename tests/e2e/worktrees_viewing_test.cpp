// Diffs, and the monitor's views of worktrees.
#include "e2e/worktrees_fixture.hpp"

namespace bubbles::test {
namespace {

struct Viewing : WorktreeTest {};

TEST_F(Viewing, ADiffHasAllTheWorkAndNoneOfTheBasesAndTouchesNothing) {
    const std::string path = create("work");
    in(path,
       "git mv api/code api/moved; git commit -qm Move; echo edit >>list; printf 'caf\\351\\n' >'new file'\n"
       "echo hush >.env");
    in_main("touch later; git add later; git commit -qm Later");
    const std::string before = state_of(path);
    EXPECT_THAT(column(json({"worktree", "diff", "work"})["files"], "path"),
                ElementsAre("api/moved", "list", "new file"));
    EXPECT_THAT(ctl({"worktree", "diff", "work", "--stat", "--path", "list"}).line(), Not(HasSubstr("moved")));
    home.write(home.path() + "/patch", ctl({"worktree", "diff", "work"}).succeeded().out);
    EXPECT_EQ(state_of(path), before);
    in_main("git apply ../patch; for file in list api/moved 'new file'; do cmp \"$file\" \"" + path + "/$file\"; done");
}

TEST_F(Viewing, TheMonitorMakesSyncsAndDeletesAWorktree) {
    set_up_shop({{"on_worktree_create", "echo installed $BUBBLES_BRANCH"}});
    open();
    press({"W"});
    see("clean");
    press({"n"});
    see("New worktree");
    type("topic");
    press({"C-s"});
    see("installed topic");
    see_selected("topic");

    const std::string path = listed("topic")["path"].text();
    in(path, "echo mine >api/code");
    in_main("echo theirs >api/code; git commit -qam Theirs");
    press({"s"});
    see("topic conflicts with main", HasSubstr("api/code"));

    spawn_echo("worker", {"--worktree", "topic"});
    see("worker");
    press({"Enter"});
    see("worker is here");
    come_back();
    press({"d"});
    see("Delete the worktree topic anyway?", HasSubstr("uncommitted changes: api/code"));
    press({"y"});
    see("Its work is saved as refs/bubbles/rescue/topic-");
    EXPECT_FALSE(home.has(path));
}

TEST_F(Viewing, TheMonitorAnswersWhileGitIsStuck) {
    // Git has to run this filter to tell whether the file has changed, and the filter waits for the test.
    in_main(
        "mkfifo .git/gate; echo 'list filter=gate' >.git/info/attributes; touch -d tomorrow list\n"
        "git config filter.gate.clean 'touch .git/stuck; cat .git/gate -'");
    open();
    press({"W"});
    see_selected("main");
    eventually("git's getting stuck", [&] { return home.has(".git/stuck"); });
    press({"?"});
    see("sync it onto its base");
    escape_from("Keys");
    in_main("git config --unset filter.gate.clean; : >.git/gate");
    see("clean");
}

TEST_F(Viewing, ACommentOnALineOfTheDiffReachesTheAgent) {
    spawn_idle_agent("api", {"--worktree", "topic"});
    in(show("api")["dir"].text(), "sed -i 's/^12$/twelve \\x1b[2J/' list; echo new >notes");
    open();
    press({"Down"});
    see_selected("api");
    press({"D"});
    see("topic against main", HasSubstr("+ twelve \\x1b[2J"));
    press({"n", "j", "j", "j", "j", "j"});
    see_selected("twelve");
    press({"c"});
    see("Comment on list:12");
    type("Use digits.");
    press({"C-s"});
    see("Sent to 0.1");
    const std::string mail = model().await("Use digits.").result;
    EXPECT_THAT(mail, HasSubstr("Comment on list:12"));
    EXPECT_THAT(mail, HasSubstr("> +twelve"));
}

}  // namespace
}  // namespace bubbles::test

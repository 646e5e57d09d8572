// Invites, keys and what becomes of them.
#include "common/figures.hpp"
#include "net_fixture.hpp"

namespace bubbles::test {
namespace {

struct Pairing : Linked {};

TEST_F(Pairing, BothSeeOnePhraseAndNothingIsAllowedYet) {
    const std::string code = ana.ctl({"net", "invite"}).line();
    // As a terminal wraps it.
    const std::string printed = bob.ctl({"net", "accept", code.substr(0, 80) + "\n" + code.substr(80)}).line();
    const Value peer = ana.await_peer("state", "linked");
    const std::string& phrase = peer["phrase"].text();
    EXPECT_EQ(split(phrase, ' ').size(), 8U);
    EXPECT_EQ(printed, "Paired with shop.\nSafety phrase: " + phrase);
    EXPECT_THAT(ana.await_mail("Paired with shop")["body"].text(), HasSubstr(phrase));
    EXPECT_THAT(ana.ctl({"net", "peers"}).line(), HasSubstr(phrase));

    EXPECT_TRUE(refused(bob.ctl({"send", "shop/0", "Hello"}), "bubblesctl net introduce 0 shop/0"));
    EXPECT_TRUE(refused(bob.ctl({"send", "shoq/0", "Hello"}), "there is no peer"));
    EXPECT_TRUE(refused(bob.ctl({"capture", "shop/0.1"}), "takes only mail"));
    EXPECT_THAT(bob.json({"contacts"}).list(), IsEmpty());

    const std::string third = bobs_home.make_directory("../third");
    bob.ctl({"--fleet", third, "list"}).succeeded();
    EXPECT_TRUE(refused(bob.ctl({"net", "accept", code}), "used already"));
    EXPECT_TRUE(refused(bob.ctl({"--fleet", third, "net", "accept", code}), "used already"));
    EXPECT_EQ(ana.json({"net", "peers"}).list().size(), 1U);
}

TEST_F(Pairing, EachMistakeIsNamed) {
    const std::string code = ana.ctl({"net", "invite"}).line();
    std::string slip = code;
    slip[40] = slip[40] == 'a' ? 'b' : 'a';
    for (const std::string& wrong : {slip, code.substr(0, code.size() - 3), std::string("hello")})
        EXPECT_TRUE(refused(bob.ctl({"net", "accept", wrong}), "mistyped"));
    EXPECT_TRUE(refused(ana.ctl({"net", "accept", code}), "own invite"));
    EXPECT_TRUE(refused(ana.ctl({"net", "invite", "--expires", "11m"}), "10m"));
    EXPECT_TRUE(refused(ana.ctl({"net", "invite", "--name", "Bob/1"}), "cannot name a peer"));
    EXPECT_TRUE(refused(ana.ctl({"net", "invite", "--relay", "file:///x"}), "not a relay's URL"));
    EXPECT_TRUE(refused(ana.ctl({"net", "invite", "--relay", "http://10.9.0.1:9"}), "cannot reach the relay"));
    EXPECT_TRUE(refused(ana.ctl({"net", "invite", "--relay", std::string(relay_url) + "/x"}), "status 404"));

    const Value brief = ana.json({"net", "invite", "--expires", "1s"});
    eventually("it to expire",
               [&] { return std::chrono::system_clock::now() > parse_time(brief["expires_at"].text()); });
    EXPECT_TRUE(refused(bob.ctl({"net", "accept", brief["code"].text()}), "expired"));
    // The inviter's clock is the one that counts.
    const std::string late = ana.ctl({"net", "invite"}).line();
    ana.sql("UPDATE invites SET expires_at = now() WHERE id = (SELECT max(id) FROM invites)");
    EXPECT_TRUE(refused(bob.ctl({"net", "accept", late}), "expired"));

    // A code names a relay, but only its user's own word makes a machine contact one.
    bobs_home.write(bobs_home.config_file(), "{}");
    bob.ctl({"daemon", "restart"}).succeeded();
    EXPECT_TRUE(refused(bob.ctl({"net", "invite"}), "no relay is configured"));
    EXPECT_TRUE(refused(bob.ctl({"net", "accept", code}), std::string("--relay ") + relay_url));
    EXPECT_THAT(ana.json({"net", "peers"}).list(), IsEmpty());

    // An invite outlasts both the inviter's restart and the relay's.
    ana.stop();
    EXPECT_TRUE(refused(bob.ctl({"net", "accept", code, "--relay", relay_url}), "does not answer"));
    start_relay();
    ana.ctl({"ping"}).succeeded();
    bob.ctl({"net", "accept", code, "--relay", relay_url}).succeeded();
    ana.await_peer("state", "linked");
}

TEST_F(Pairing, AChangedKeyIsRefusedOnEitherSide) {
    bob.ctl({"net", "accept", ana.ctl({"net", "invite"}).line()}).succeeded();
    const std::string key = ana.await_peer("state", "linked")["key"].text();
    // A fleet of the same name, as after a new installation.
    const Words anew{"--fleet", bobs_home.make_directory("../new/shop")};
    EXPECT_TRUE(
        refused(ana.ctl({"net", "accept", bob.ctl(anew + Words{"net", "invite"}).line()}), "its key has changed"));
    EXPECT_TRUE(refused(bob.ctl(anew + Words{"net", "accept", ana.ctl({"net", "invite"}).line()}), "different key"));
    ana.await_mail("An invite was refused: a different key for shop");
    EXPECT_EQ(ana.json({"net", "peers"}).list().at(0)["key"].text(), key);

    ana.ctl({"net", "revoke", "shop"}).succeeded();
    bob.await_mail("shop has ended the pairing");
    bob.ctl(anew + Words{"net", "accept", ana.ctl({"net", "invite"}).line()}).succeeded();
    EXPECT_NE(ana.await_peer("state", "linked")["key"].text(), key);
}

TEST_F(Pairing, AnExportHasTheMailAndNoSecret) {
    pair();
    introduce();
    bob.ctl({"send", "ana/0", "Came"}).succeeded();
    ana.await_mail("Came");
    stop_relay();
    ana.ctl({"send", "bob/0", "Waits"}).succeeded();

    const std::string exported = ana.ctl({"export"}).line();
    const std::string said = exported + ana.ctl({"--json", "events"}).line() +
                             ana.ctl({"--json", "net", "peers"}).line() +
                             (under_systemd() ? journal() : home.read(home.state_directory() + "/supervisor.log"));
    const Words secrets = split(
        ana.sql("SELECT secret_key FROM fleet_keys UNION SELECT secret FROM invites UNION SELECT pairing FROM peers"),
        '\n');
    ASSERT_EQ(secrets.size(), 3U);
    for (const std::string& secret : secrets) EXPECT_FALSE(contains(said, secret));

    const Words copy{"--fleet", bobs_home.make_directory("../copy")};
    bob.ctl(copy + Words{"import", "-"}, exported).succeeded();
    EXPECT_THAT(bob.json(copy + Words{"net", "peers"}).list(), IsEmpty());
    EXPECT_THAT(column(bob.json(copy + Words{"sent"}), "status"), ElementsAre("withdrawn"));
    EXPECT_THAT(column(bob.json(copy + Words{"inbox"}), "from"), ElementsAre("bob/0"));
}

TEST_F(Pairing, TheMonitorPairsIntroducesAndRevokes) {
    spawn_command("api");
    bob.ctl({"spawn", "web", "--", "cat"}).succeeded();
    open({"bubbles"}, 160);
    press({"P"});
    see("No peers");
    press({"n"});
    see("Invite a friend's fleet");
    type("bob");
    press({"C-s"});
    eventually("the whole code", [&] {
        const std::string screen = see("bbn1_");
        const size_t start = screen.find("bbn1_");
        const std::string code = screen.substr(start, screen.find('\n', start) - start);
        return bob.ctl({"net", "accept", code, "--name", "ana"}).status == 0;
    });
    see("linked");
    see(bob.await_peer("state", "linked")["phrase"].text());

    press({"i"});
    see("Introduce a bubble");
    type("0");
    press({"Tab"});
    type("1");
    press({"C-s"});
    see("asked");
    bob.ctl({"deny", bob.await_approval()}).succeeded();
    see_no("bob/0.1");
    ana.await_mail("bob has declined the introduction of 0 to bob/0.1");
    ana.ctl({"inbox"}).succeeded();

    bob.ctl({"net", "introduce", "web", "ana/0.1", "--note", "about the \x1b[2Jlogin page"}).succeeded();
    see("needs you");
    press({"Tab"});
    see("is offered an introduction from outside the fleet");
    see("about the \\x1b[2Jlogin page");
    // A key that comes just after a request is ignored.
    eventually("the approval", [&] {
        press({"y"});
        return json({"approvals"}).list().empty();
    });
    bob.await_mail("0.1 and ana/0.1 are introduced");
    press({"P"});
    see("introduced");
    press({"d"});
    see("End the pairing with bob?");
    press({"y"});
    see("No peers");
    bob.await_mail("ana has ended the pairing");

    press({"a"});
    see("Accept an invite");
    terminal().paste(bob.ctl({"net", "invite"}).line());
    press({"C-s"});
    see("Paired with shop");
}

}  // namespace
}  // namespace bubbles::test

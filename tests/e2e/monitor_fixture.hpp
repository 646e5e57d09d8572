// The real monitor in a real terminal.
#pragma once

#include "common/json.hpp"
#include "common/text.hpp"
#include "support/end_to_end.hpp"

namespace bubbles::test {

class MonitorTest : public EndToEnd {
protected:
    // Returns once it has drawn the tree.
    void open(const Words& argv = {"bubbles"}, int columns = 120, int rows = 30) {
        terminal_.emplace(home, argv, columns, rows);
        see("0 root");
    }
    const Tmux& terminal() const { return terminal_.value(); }  // NOLINT(bugprone-unchecked-optional-access)
    void hang_up() { terminal_.reset(); }

    void press(const Words& keys) const { terminal().press(keys); }
    void type(std::string_view text) const { terminal().type(text); }
    std::string see(const std::string& text, const testing::Matcher<std::string>& rest = testing::_) const {
        return terminal().await_with(text, rest);
    }
    void see_no(const std::string& text) const { terminal().await_gone(text); }

    // Apart from the next key, which would otherwise read as pressed with Alt.
    void escape_from(const std::string& text) const {
        see(text);
        press({"Escape"});
        see_no(text);
    }
    void come_back() const {
        press({"C-\\", "C-\\"});
        see("? help");
    }

    // The line with the list's pointer.
    void see_selected(const std::string& text) const {
        terminal().await("the cursor on " + text, [&](const std::string& screen) {
            for (const std::string& line : split(screen, '\n')) {
                if (line.starts_with('>') && contains(line.substr(0, line.find("│")) + ' ', text)) return true;
            }
            return false;
        });
    }

    // On the first place that shows `text`, `offset` columns along.
    void click(const std::string& text, int offset = 0) const {
        const std::string screen = see(text);
        const std::string before = screen.substr(0, screen.find(text));
        const auto column = std::ssize(before) == 0 ? 0 : display_width(before.substr(before.rfind('\n') + 1));
        const std::string place = std::to_string(static_cast<int>(column) + offset + 1) + ';' +
                                  std::to_string(std::ranges::count(before, '\n') + 1);
        type("\x1b[<0;" + place + "M\x1b[<0;" + place + "m");
    }

    // It prints "NAME is here", then answers each line with "NAME got LINE".
    std::string spawn_echo(const std::string& name, const Words& options = {}) const {
        return spawn_command(
            name, {"sh", "-c", R"(echo "$0 is here"; while read -r x; do echo "$0 got $x"; done)", name}, options);
    }

    void configure(const std::string& settings) const {
        home.write(home.config_file(), R"({"monitor": )" + settings + "}");
    }

private:
    std::optional<Tmux> terminal_;
};

}  // namespace bubbles::test

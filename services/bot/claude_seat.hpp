// One room of an outside bot: a Claude Code that is started for a message, and ended once it has been idle for long.
#pragma once

#include "bot/bot_log.hpp"
#include "headless/room_seat.hpp"
#include "wires/alarm.hpp"

namespace bubbles::bot {

struct Surroundings {
    wires::Wires& wires;
    const BotConfig& config;
    const BotLog& log;
    const Secrets& secrets;
    Command claude;  // for a new conversation
    std::function<void(const std::string&)> send;
    std::function<void()> on_change;
};

// Refuses a config with which Claude Code could not start.
Command claude_command(const BotConfig& config, Environment environment);

// Its command begins with this verb, for which the program becomes one that ends with the bot. Otherwise the agent of a
// bot that was killed would finish its turn unseen, and the next bot would do it all again.
constexpr std::string_view tether_verb = "tether";
[[noreturn]] void become_tethered(const std::string& bot, char** argv);

class ClaudeSeat {
public:
    ClaudeSeat(const Surroundings& surroundings, const Value& agenda);

    void follow(const Value& agenda);
    void take_no_more() { seat_.take_no_more(); }
    // A turn that waits for a person is not about to end.
    bool is_busy() const { return agent_ && seat_.is_in_turn() && agent_->questions().empty(); }
    const std::string& room() const { return room_; }

private:
    // Empty while there is money left.
    std::string objection() const;
    void start_if_needed();
    headless::Listener listener();
    void on_cost(double total);
    void on_session(const std::string& id);
    void on_agent_ended(int status, const std::string& last_words);
    void give_up(const std::string& reason);
    void note(Level level, const std::string& message) const { around_.log.write(level, message, room_); }

    const Surroundings& around_;
    std::string room_;
    std::string session_;
    double spent_ = 0;                // in all rooms
    double cost_ = 0;                 // as this agent last reported it
    int64_t last_held_ = 0;           // the message that the room knows to be waiting for money
    std::pair<int64_t, Fd> run_log_;  // with the message that it is for
    headless::RoomSeat seat_;
    std::optional<headless::Agent> agent_;
    wires::Alarm bedtime_;
    // An agent cannot be destroyed while it tells of its end.
    wires::Alarm burial_;
};

}  // namespace bubbles::bot

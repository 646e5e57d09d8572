#include "supervisor/runtime/launch.hpp"

#include <systemd/sd-id128.h>

#include "common/bot_protocol.hpp"
#include "common/first_prompt.hpp"
#include "common/recording_files.hpp"
#include "supervisor/agents/agent_environment.hpp"
#include "supervisor/agents/sandboxing.hpp"
#include "supervisor/approvals/dialogs.hpp"
#include "supervisor/fleet/fleets.hpp"
#include "supervisor/fleet/recordings.hpp"
#include "supervisor/fleet/worktree.hpp"
#include "supervisor/git/location.hpp"
#include "supervisor/messages/filing.hpp"
#include "supervisor/rooms/seats.hpp"
#include "supervisor/runtime/relayed.hpp"
#include "supervisor/tree/agent_choice.hpp"
#include "supervisor/tree/subagents.hpp"
#include "supervisor/usage/sessions.hpp"

namespace bubbles {
namespace {

// Until somebody dives in.
constexpr auto first_columns = "120";
constexpr auto first_rows = "40";

std::optional<Environment> environment_at_launch(Transaction& transaction, const Bubble& bubble,
                                                 const Environments& environments) {
    if (auto own = environments.find(bubble.id)) return own;
    if (transaction.read("SELECT FROM bubbles WHERE id = $1 AND started_afar = run", {bubble.id}).empty())
        return std::nullopt;
    try {
        environments.keep(bubble.id, environments.default_for(bubble.fleet));
    } catch (const Error&) {
        return std::nullopt;  // env_command has given none
    }
    return environments.find(bubble.id);
}

std::string record_launch(Transaction& transaction, const LaunchRequest& request, const Installation& installation) {
    RunPlace place;
    if (const auto found = locate(request.bubble.dir)) place = {found->repo, found->top, found->branch};
    return terminal_file(installation,
                         begin_recording(transaction, request.bubble, request.model, place, now_in_millis()));
}

}  // namespace

std::string new_session_id() {
    sd_id128_t id;
    if (const int result = sd_id128_randomize(&id); result < 0) fail_errno("make a session id", -result);
    std::array<char, SD_ID128_UUID_STRING_MAX> text{};
    return sd_id128_to_uuid_string(id, text.data());
}

std::optional<Frame> prepare_launch(Transaction& transaction, Bubble& bubble, const LaunchContext& context) {
    set_queued(transaction, bubble, "");
    const auto spawners = environment_at_launch(transaction, bubble, context.environments);
    if (bubble.ending || !spawners) {
        // A reboot takes the environments, and running under another could mean another account.
        close_run(transaction, bubble,
                  {RunEnd::Cause::interrupted,
                   fmt::format("it has had no environment since a reboot or logout; run{}: bubblesctl start",
                               context.config.is_node ? " on the node " + bubble.node : "")});
        return std::nullopt;
    }
    const Fleet fleet = load_fleet(transaction, bubble.fleet);
    Environment environment =
        environment_for(bubble, *spawners, {context.installation, fleet.dir, context.host_socket});
    set_worktree_variables(environment, worktree_around(transaction, bubble.node, bubble.dir));
    if (seat_of(transaction, bubble)) set_bot_variables(environment);
    std::shared_ptr<const Provider> provider;
    std::string program;
    std::optional<AgentSandbox> sandbox;
    try {
        require_directory(bubble.dir);
        provider = provider_for(bubble, context.config);
        program = provider->locate(bubble, environment);
        sandbox = sandbox_for_agent(bubble, environment, context.config, context.installation);
    } catch (const Error& error) {
        close_childs_run(transaction, context.config, bubble, {RunEnd::Cause::crashed, error.what()});
        return std::nullopt;
    }

    LaunchRequest request{bubble, environment, program, model_at_launch(context.config, fleet, bubble)};
    const Environment outside = seen_from_outside(bubble, environment, context.installation);
    // Of a plain agent, no transcript shows that its conversation ever began.
    request.resume = !bubble.session_id.empty() && (bubble.conversed || !is_plain_agent(bubble)) &&
                     provider->has_conversation(outside, bubble.session_id);
    if (bubble.is_agent() && !request.resume) {
        if (bubble.session_id.empty() || bubble.conversed) {
            change_session(transaction, bubble, provider->names_its_conversations() ? "" : new_session_id(),
                           bubble.conversed && !bubble.session_id.empty());
        }
        request.prompt = transaction.read("SELECT first_prompt FROM bubbles WHERE id = $1", {bubble.id}).at(0).text();
    } else if (bubble.has_first_prompt) {
        // The conversation has it, though the last run ended before saying so.
        update_bubble(transaction, bubble, "first_prompt = NULL", {bubble.id});
    }
    note_launch(transaction, bubble, outside, request.resume);
    Executable agent{program, provider->command_line(request)};
    if (agent.argv.at(0).starts_with('/')) agent.program = agent.argv.at(0);
    if (sandbox) {
        agent.argv = sandbox_command_line(sandbox->plan, agent.program, agent.argv);
        agent.program = agent.argv.front();
        environment = sandbox->environment;
    } else {
        agent = relayed(agent, bubble, context.installation);
    }
    if (provider->takes_prompt_unseen(request)) environment.set(first_prompt_variable, request.prompt);
    return Frame{Kind::launch,
                 {bubble.dir, agent.program, nul_terminated(agent.argv), nul_terminated(environment.entries()),
                  first_columns, first_rows, record_launch(transaction, request, context.installation),
                  std::to_string(context.config.history.terminal_kept), nul_terminated(provider->screen_signs())}};
}

void close_lost_run(Transaction& transaction, const Config& config, Bubble& bubble, const RunEnd& end) {
    const bool was_in_a_turn = is_in_turn(bubble.state);
    close_all_dialogs(transaction, bubble, agents_end);
    close_childs_run(transaction, config, bubble, end);
    if (!end.resumes || !was_in_a_turn || !bubble.is_agent() || !bubble.has_run()) return;
    if (seat_of(transaction, bubble)) return;  // its agenda says so
    // A resumed agent waits at its prompt, where nobody may ever look.
    tell(
        transaction, bubble, "Your turn was cut short",
        "Your terminal crashed, and you were resumed. Whatever you had running was ended. Check how far your last step "
        "got, and carry on.",
        false);
}

void change_session(Transaction& transaction, Bubble& bubble, const std::string& session_id, bool lost) {
    if (lost) {
        const std::string note = fmt::format("started fresh: the conversation {} was not found", bubble.session_id);
        update_bubble(transaction, bubble, "note = $2", {bubble.id, note});
        log_event(transaction, bubble, "bubble.fresh", note);
    }
    update_bubble(
        transaction, bubble,
        "previous_session_ids = CASE WHEN conversed AND session_id IS NOT NULL "
        "THEN array_remove(previous_session_ids, session_id) || session_id "
        "ELSE previous_session_ids END, session_id = nullif($2, ''), conversed = $2 = ANY(previous_session_ids), "
        "context_tokens = 0",
        {bubble.id, session_id});
    note_recorded_session(transaction, bubble);
}

}  // namespace bubbles

#include "supervisor/worktrees/worktrees.hpp"

#include "supervisor/messages/filing.hpp"
#include "supervisor/worktrees/placing.hpp"
#include "supervisor/worktrees/unmaking.hpp"

namespace bubbles {

void Worktrees::create(const Caller& caller, const CreateRequest& request, Done<MadeWorktree> done,
                       const std::optional<Environment>& environment) {
    run<MadeWorktree>(
        caller, environment, [request](Workshop& workshop) { return create_worktree(workshop, request); },
        std::move(done));
}

void Worktrees::spawn_here(const Caller& caller, const SpawnRequest& request, Done<Spawned> done) {
    if (request.worktree.empty()) {
        return services_.store.run<Spawned>(
            [&tree = services_.tree, caller, request](Transaction& transaction) {
                return spawn_or_ask(transaction, tree, caller, request);
            },
            std::move(done));
    }
    // A bubble's is taken from its plan, never from its request.
    start<Spawned>(
        caller, caller.is_operator ? request.environment : Environment(),
        [request](Workshop& workshop) { return spawn_on_worktree(workshop, request); }, std::move(done));
}

void Worktrees::approve_here(const Caller& caller, int64_t id, const Done<Nothing>& done) {
    using Waiting = std::optional<Approval>;
    const auto decide = [&tree = services_.tree, caller, id](Transaction& transaction) {
        Waiting waiting = worktree_spawn_awaiting(transaction, caller, id);
        if (!waiting) bubbles::approve(transaction, tree, caller, id);
        return waiting;
    };
    services_.store.run<Waiting>(decide,
                                 then<Waiting>(done, [this, caller](const Waiting& waiting, const auto& finish) {
                                     if (!waiting) return finish(Nothing());
                                     const auto place = [approval = *waiting](Workshop& workshop) {
                                         approve_worktree_spawn(workshop, approval);
                                         return Nothing();
                                     };
                                     start<Nothing>(caller, Environment(), place, finish);
                                 }));
}

void Worktrees::spawn_within(Clock::duration patience, const Caller& caller, const SpawnRequest& request,
                             const Done<std::optional<Spawned>>& done) {
    struct Wait {
        EventLoop::Source timer;
        bool is_over = false;
    };
    const auto wait = std::make_shared<Wait>();
    if (!request.worktree.empty()) {
        wait->timer = services_.loop.after(patience, [over = &wait->is_over, done] {
            *over = true;
            done(std::optional<Spawned>());
        });
    }
    spawn(caller, request,
          [this, wait, done, asker = caller.self, persona = request.persona](Outcome<Spawned> outcome) {
              wait->timer = {};
              const Error* error = outcome.error();
              if (!wait->is_over) return error != nullptr ? done(*error) : done(std::optional(outcome.value()));
              const std::string subject =
                  fmt::format("The spawn of {} {}", persona, error != nullptr ? "failed" : "is done");
              const std::string body = error != nullptr ? error->what() : announcement_of(outcome.value());
              services_.store.submit(
                  [asker, subject, body](Transaction& transaction) {
                      if (Bubble bubble = load_bubble(transaction, asker); !bubble.deleted)
                          tell(transaction, bubble, subject, body);
                  },
                  [](const std::optional<Error>&) {});
          });
}

void Worktrees::recover(const Roster& roster, const Log& log) {
    using Found = std::vector<WorktreeRow>;
    const Done<Nothing> report = [&log](const Outcome<Nothing>& outcome) {
        if (outcome.error() != nullptr)
            log.warning(fmt::format("cannot clear a half-made worktree away: {}", outcome.error()->what()));
    };
    const auto clear = [](Workshop& workshop) {
        clear_away_half_made(workshop);
        return Nothing();
    };
    services_.store.run<Found>(
        [&node = services_.tree.config.node](Transaction& transaction) {
            return select_worktrees(transaction, "node = $1 AND NOT ready", {node});
        },
        then<Found>(report, [this, &roster, clear](const Found& rows, const auto& finish) {
            for (const WorktreeRow& row : rows) {
                start<Nothing>(Caller::operator_of(roster.root_of(row.fleet)), Environment::for_children(), clear,
                               finish);
            }
        }));
}

std::string announcement_of(const Spawned& spawned) {
    if (spawned.approval != 0) {
        return fmt::format("This needs the operator's approval (request {}). The verdict comes by mail.",
                           spawned.approval);
    }
    const Record& worktree = spawned.worktree;
    if (worktree.empty()) return fmt::format("Spawned {}.", spawned.address);
    return fmt::format("Spawned {} on the branch {}, in {}.", spawned.address, worktree["branch"].text(),
                       printable(worktree["path"].text()));
}

}  // namespace bubbles

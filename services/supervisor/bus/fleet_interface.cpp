#include <generated/fleet_adaptor.hpp>

#include "common/json.hpp"
#include "supervisor/approvals/decisions.hpp"
#include "supervisor/bus/interfaces.hpp"
#include "supervisor/tree/edit.hpp"
#include "supervisor/worktrees/worktrees.hpp"

namespace bubbles {
namespace {

constexpr double longest_wait_seconds = 24 * 60 * 60;

class FleetItself final : public FleetAdaptor<org::bubbles::Supervisor1::Fleet_adaptor> {
public:
    using FleetAdaptor::FleetAdaptor;

private:
    void Describe(sdbus::Result<Record>&& call, Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const Done<Record>& done) {
            require_operator(caller(), "see a fleet's settings");
            given.finish();
            services().store.run<FleetSummary>(
                [id = fleet()](Transaction& transaction) { return summarise_fleets(transaction, id).at(0); },
                then<FleetSummary>(done, [this](const auto& summary, const auto& finish) {
                    finish(record_of(summary, services().runtime));
                }));
        });
    }

    void Configure(sdbus::Result<>&& call, Record options) override {
        transact(std::move(call), std::move(options), [](Options& given) {
            return [changes = read_fleet_changes(given)](Transaction& transaction, const Caller& who) {
                configure_fleet(transaction, who, changes);
            };
        });
    }

    void Spawn(sdbus::Result<std::string, int64_t>&& call, std::string persona, Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const auto& done) {
            const Caller who = caller();
            const SpawnRequest request = read_spawn_request(persona, given);
            given.finish();
            services().worktrees.spawn(who, request,
                                       then<Spawned>(done, [](const Spawned& spawned, const auto& finish) {
                                           finish(std::tuple(spawned.address, spawned.approval));
                                       }));
        });
    }

    void ListProviders(sdbus::Result<std::vector<Record>>&& call, Record options) override {
        transact(std::move(call), std::move(options), [&](Options& given) {
            return [this, brought = read_environment(given)](Transaction& transaction, const Caller& who) {
                return list_providers(transaction, services().tree, who, brought);
            };
        });
    }

    void List(sdbus::Result<std::vector<Record>>&& call, Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const auto& done) { list(given, done); });
    }

    void ListAsJson(sdbus::Result<std::string>&& call, Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const Done<std::string>& done) {
            list(given, then<std::vector<Record>>(done, [](auto& records, const auto& finish) {
                     finish(to_json(bubbles::List(std::make_move_iterator(records.begin()),
                                                  std::make_move_iterator(records.end()))));
                 }));
        });
    }

    void Show(sdbus::Result<Record>&& call, std::string address, Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const Done<Record>& done) {
            given.finish();
            services().store.run<Bubble>(
                [address, who = caller()](Transaction& transaction) {
                    return find_within_reach(transaction, who, address, Reach::self_and_descendants, "see");
                },
                as_record(done));
        });
    }

    void Edit(sdbus::Result<>&& call, std::string address, Record options) override {
        transact(std::move(call), std::move(options), [&](Options& given) {
            return [this, address, changes = read_bubble_changes(given)](Transaction& transaction, const Caller& who) {
                edit_bubble(transaction, services().config, who, address, changes);
            };
        });
    }

    void Delete(sdbus::Result<std::vector<std::string>>&& call, std::string address, Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const auto& done) {
            end_runs(given, done, [address](Transaction& transaction, const Caller& who) {
                return delete_bubble(transaction, who, address);
            });
        });
    }

    void Start(sdbus::Result<>&& call, std::string address, Record options) override {
        transact(std::move(call), std::move(options), [&](Options& given) {
            const StartRequest request{read_environment(given), given.flag("new_environment").value_or(false),
                                       given.flag("keep_failed").value_or(false)};
            return [=, this](Transaction& transaction, const Caller& who) {
                start(transaction, services().tree, who, address, request);
            };
        });
    }

    void Stop(sdbus::Result<>&& call, std::string address, Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const auto& done) {
            end_runs(given, done, [address](Transaction& transaction, const Caller& who) {
                return stop(transaction, who, address);
            });
        });
    }

    void Sleep(sdbus::Result<>&& call, std::string address, Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const auto& done) {
            end_runs(given, done, [address](Transaction& transaction, const Caller& who) {
                return put_to_sleep(transaction, who, address);
            });
        });
    }

    void Wait(sdbus::Result<Record>&& call, std::string address, std::vector<std::string> states,
              Record options) override {
        serve(std::move(call), std::move(options), [&](Options& given, const Done<Record>& done) {
            const std::chrono::duration<double> patience(given.number("timeout", 0, longest_wait_seconds).value_or(20));
            given.finish();
            services().control.wait(caller(), address, read_states(states),
                                    std::chrono::ceil<Clock::duration>(patience), as_record(done));
        });
    }

    void Notify(sdbus::Result<>&& call, std::string text, Record options) override {
        transact(std::move(call), std::move(options), [&](Options& given) {
            return [text, address = given.text("address")](Transaction& transaction, const Caller& who) {
                ask_for_attention(transaction, who, address, text);
            };
        });
    }

    void Dismiss(sdbus::Result<>&& call, std::string address, Record options) override {
        transact(std::move(call), std::move(options), [address](Transaction& transaction, const Caller& who) {
            dismiss_attention(transaction, who, address);
        });
    }

    std::string Directory() override { return services().roster.root_of(fleet()).dir; }

    Record live_record(const Bubble& bubble) const { return record_of(bubble, services().runtime.memory_of(bubble)); }

    Done<Bubble> as_record(const Done<Record>& done) const {
        return then<Bubble>(done, [this](const Bubble& bubble, const auto& finish) { finish(live_record(bubble)); });
    }

    void list(Options& given, const Done<std::vector<Record>>& done) const {
        ListRequest request{given.text("parent"), given.texts("addresses")};
        if (const auto state = given.text("state")) request.state = named<State>(*state);
        given.finish();
        services().store.run<std::vector<Bubble>>(
            [request, who = caller()](Transaction& transaction) { return list_bubbles(transaction, who, request); },
            then<std::vector<Bubble>>(done, [this](const auto& listed, const auto& finish) {
                std::vector<Record> records;
                records.reserve(listed.size());
                for (const Bubble& bubble : listed) records.push_back(live_record(bubble));
                finish(std::move(records));
            }));
    }
};

}  // namespace

std::unique_ptr<Served> serve_fleet(const BusServices& services, FleetId fleet) {
    return std::make_unique<FleetItself>(services, fleet);
}

}  // namespace bubbles

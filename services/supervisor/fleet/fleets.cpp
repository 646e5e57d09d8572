#include "supervisor/fleet/fleets.hpp"

#include <climits>
#include <filesystem>

#include "common/environment.hpp"
#include "supervisor/fleet/thresholds.hpp"
#include "supervisor/fleet/worktree.hpp"

namespace bubbles {
namespace {

namespace fs = std::filesystem;

Fleet read_fleet(Row& row) {
    return {row.id<FleetId>(), row.text(), named<Permissions>(row.text()), row.text(), row.text()};
}

std::string home_folder() {
    std::error_code missing;
    return repaired(fs::canonical(Environment::current().get("HOME"), missing).native());
}

std::optional<FleetId> find_fleet(Transaction& transaction, const OpenRequest& request) {
    // A fleet whose folder has gone can still be reached by its old path, to stop it or read its mail.
    if (const auto found = fleet_exactly_at(transaction, request.directory)) return found;
    const std::string folder = require_directory(request.directory);
    return request.exact ? fleet_exactly_at(transaction, folder) : fleet_around(transaction, request.node, folder);
}

FleetId create_fleet(Transaction& transaction, const std::string& directory, const std::string& node) {
    Row root = transaction
                   .write(
                       "WITH fleet AS (INSERT INTO fleets (dir) VALUES ($1) RETURNING *) "
                       "INSERT INTO bubbles (fleet, address, persona, provider, permissions, dir, node, detail) "
                       "SELECT id, '0', 'root', 'claude', permissions, dir, $2, 'the operator''s inbox' FROM fleet "
                       "RETURNING id, fleet",
                       {directory, node})
                   .at(0);
    transaction.touch(root.id<BubbleId>());
    const auto fleet = root.id<FleetId>();
    transaction.log({fleet, "fleet.changed", "", "created"});
    return fleet;
}

}  // namespace

Fleet load_fleet(Transaction& transaction, FleetId id) {
    return read_fleet(
        transaction.read("SELECT id, dir, permissions, default_model, model_override FROM fleets WHERE id = $1", {id})
            .at(0));
}

std::string require_directory(const std::string& path) {
    if (!path.starts_with('/')) fail(Code::invalid, "the folder {} must be an absolute path", in_quotes(path));
    std::error_code problem;
    std::string canonical = fs::canonical(path, problem);
    if (!problem && !fs::is_directory(canonical)) problem = std::make_error_code(std::errc::not_a_directory);
    if (problem) {
        fail(Code::not_found, "cannot use the folder {}: {}", printable(shortened(path, 300)), problem.message());
    }
    require_text("the folder's path", canonical, PATH_MAX);
    return canonical;
}

std::optional<FleetId> fleet_exactly_at(Transaction& transaction, const std::string& folder) {
    Rows found = transaction.read("SELECT id FROM fleets WHERE dir = $1", {folder});
    return found.empty() ? std::nullopt : std::optional(found.front().id<FleetId>());
}

std::optional<FleetId> fleet_around(Transaction& transaction, const std::string& node, const std::string& folder) {
    // A worktree lies beside its repository, yet is its fleet's and not that of a folder further up.
    const auto worktree = worktree_around(transaction, node, folder);
    // One look from the home folder makes a fleet there, which must not swallow every project below it.
    Rows found = transaction.read(
        "SELECT id FROM fleets f WHERE starts_with($1 || '/', rtrim(dir, '/') || '/') AND starts_with(dir, $2) AND "
        "(dir = $1 OR dir NOT IN ($3, '/') OR EXISTS (SELECT FROM bubbles WHERE fleet = f.id AND "
        "(address <> '0' OR session_id IS NOT NULL))) ORDER BY length(dir) DESC LIMIT 1",
        {folder, worktree ? worktree->path : "/", home_folder()});
    if (!found.empty()) return found.front().id<FleetId>();
    return worktree ? std::optional(worktree->fleet) : std::nullopt;
}

FleetId open_fleet(Transaction& transaction, const std::optional<Caller>& bubble, const OpenRequest& request) {
    const auto found = find_fleet(transaction, request);
    if (bubble && found != bubble->fleet) require_operator(*bubble, "open another fleet");
    if (found) return *found;
    if (!request.create) fail(Code::not_found, "there is no fleet in {}", printable(request.directory));
    return create_fleet(transaction, require_directory(request.directory), request.node);
}

std::vector<FleetSummary> summarise_fleets(Transaction& transaction, std::optional<FleetId> only) {
    const int64_t ceiling = load_memory_ceiling(transaction);
    return read_each(
        transaction.read("SELECT f.id, f.dir, f.permissions, default_model, model_override, count(*) - 1, "
                         "count(run) FILTER (WHERE NOT queued), "
                         "count(*) FILTER (WHERE state = 'waiting' OR attention IS NOT NULL OR "
                         "b.id IN (SELECT bubble FROM approvals WHERE decision IS NULL)) + "
                         "sum(unread) FILTER (WHERE address = '0'), count(*) FILTER (WHERE queued), thresholds "
                         "FROM fleets f JOIN bubbles b ON b.fleet = f.id AND deleted_at IS NULL "
                         "WHERE $1::bigint IS NULL OR f.id = $1 GROUP BY f.id ORDER BY f.dir",
                         {only}),
        [ceiling](Row& row) {
            return FleetSummary{read_fleet(row), row.integer(), row.integer(),
                                row.integer(),   row.integer(), parse_thresholds(row.text()),
                                ceiling};
        });
}

}  // namespace bubbles

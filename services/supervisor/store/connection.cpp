#include "supervisor/store/connection.hpp"

#include <map>
#include <pqxx/pqxx>

#include "common/error.hpp"
#include "common/text.hpp"

namespace bubbles {
namespace {

// Plans are made once, perhaps while the tables are still empty, so they must not settle for scanning them.
constexpr auto session_settings = R"(
    SET search_path = bubbles; SET client_encoding = 'UTF8'; SET TimeZone = 'UTC'; SET DateStyle = 'ISO';
    SET client_min_messages = error; SET synchronous_commit = on; SET lock_timeout = '10s';
    SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off)";

std::string first_line(std::string_view message) {
    return repaired(trimmed(message.substr(0, message.find('\n'))));
}

}  // namespace

struct Connection::State {
    explicit State(const std::string& url) : connection(url), session(connection) {}

    template <typename Run>
    pqxx::result translating_errors(Run run) {
        try {
            return run();
        } catch (const pqxx::failure& failure) {
            lost = dynamic_cast<const pqxx::broken_connection*>(&failure) != nullptr || !connection.is_open();
            fail(lost ? Code::unavailable : Code::failed, "the database says: {}", first_line(failure.what()));
        }
    }

    pqxx::connection connection;
    // Transaction sends BEGIN itself, and only once there is something to write.
    pqxx::nontransaction session;
    std::map<std::string, std::string, std::less<>> statement_names;
    bool lost = false;
};

Connection::Connection(const std::string& url) {
    try {
        state_ = std::make_unique<State>(url);
    } catch (const pqxx::failure& failure) {
        std::string cause = first_line(failure.what());
        // libpq quotes a malformed URL whole, password and all.
        if (const size_t quoted = cause.find(url); quoted != std::string::npos) cause.replace(quoted, url.size(), "…");
        fail(Code::unavailable, "cannot reach the database: {}", cause);
    }
    execute_script(session_settings);
}

Connection::~Connection() = default;

Rows Connection::execute(std::string_view sql, const Parameters& parameters, Brackets brackets) {
    if (brackets.begin_before) execute("BEGIN");
    std::vector<const char*> values;
    values.reserve(parameters.size());
    for (const Parameter& parameter : parameters) {
        const auto& text = parameter.text();
        if (text && text->find('\0') != std::string::npos) fail(Code::invalid, "text cannot hold a NUL");
        values.push_back(text ? text->c_str() : nullptr);
    }
    const pqxx::result result = state_->translating_errors([&] {
        auto& names = state_->statement_names;
        auto known = names.find(sql);
        if (known == names.end()) {
            const std::string name = fmt::format("s{}", names.size());
            state_->connection.prepare(name, std::string(sql));
            known = names.emplace(sql, name).first;
        }
        return state_->session.exec_prepared(known->second, pqxx::prepare::make_dynamic_params(values));
    });
    Rows rows;
    rows.reserve(result.size());
    for (const auto& row : result) {
        std::vector<std::string> columns;
        columns.reserve(row.size());
        for (const auto& field : row) columns.emplace_back(field.c_str(), field.size());
        rows.emplace_back(std::move(columns));
    }
    if (brackets.commit_after) execute("COMMIT");
    return rows;
}

void Connection::execute_script(const std::string& sql) {
    state_->translating_errors([&] { return state_->session.exec(sql); });
}

bool Connection::is_lost() const {
    return state_->lost;
}

int Connection::descriptor() const {
    return state_->connection.sock();
}

std::string Connection::description() const {
    auto& connection = state_->connection;
    return repaired(fmt::format("host={} port={} dbname={} user={}", connection.hostname(), connection.port(),
                                connection.dbname(), connection.username()));
}

}  // namespace bubbles

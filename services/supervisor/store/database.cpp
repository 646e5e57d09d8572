#include "supervisor/store/database.hpp"

#include "supervisor/store/migrations.hpp"

namespace bubbles {

Database::Database(std::string url, Cluster::Places places) : url_(std::move(url)) {
    if (!url_.empty()) return;
    cluster_.emplace(std::move(places));
    // libpq reads these, and they describe the user's own databases.
    for (const Environment all = Environment::current(); const std::string& entry : all.entries()) {
        if (entry.starts_with("PG")) unsetenv(entry.substr(0, entry.find('=')).c_str());
    }
}

std::unique_ptr<Connection> Database::connect_writer() {
    auto connection = connect_reader();
    claim_and_migrate(*connection);
    return connection;
}

std::unique_ptr<Connection> Database::connect_reader() {
    return cluster_ ? cluster_->connect() : std::make_unique<Connection>(url_);
}

void Database::stop() const {
    if (cluster_) cluster_->stop();
}

std::string identity_of(Connection& connection) {
    return connection.execute("SELECT left(md5(at::text), 6) FROM migrations WHERE version = 1").at(0).text();
}

}  // namespace bubbles

// The way to the installation's database: the server at `database_url`, or else the private cluster.
#pragma once

#include "supervisor/store/cluster.hpp"

namespace bubbles {

class Database {
public:
    // Changes this process's environment, so make it before any thread.
    Database(std::string url, Cluster::Places places);

    // Migrated, and holding the writer's lock.
    std::unique_ptr<Connection> connect_writer();
    std::unique_ptr<Connection> connect_reader();

    // Nothing for a server that is not ours.
    std::optional<pid_t> pid() const { return cluster_ ? cluster_->pid() : std::nullopt; }
    void stop() const;

private:
    std::string url_;
    std::optional<Cluster> cluster_;
};

// Differs between databases, whose ids would otherwise collide in the runtime directory when `database_url` changes.
std::string identity_of(Connection& connection);

}  // namespace bubbles

// The private PostgreSQL cluster: made on first use, reachable only by a socket, and left running across restarts.
#pragma once

#include <sys/types.h>

#include <memory>
#include <mutex>

#include "common/process.hpp"
#include "supervisor/store/connection.hpp"

namespace bubbles {

class Cluster {
public:
    struct Places {
        std::string directory;  // holds a data directory for each major version
        std::string socket_directory;
        bool own_scope;  // under systemd, so that the end of the supervisor's service is not the server's
    };
    explicit Cluster(Places places);

    // Creates and starts the cluster, if need be. Blocks; any thread may call it.
    std::unique_ptr<Connection> connect();
    // Nothing while it is not running.
    std::optional<pid_t> pid() const;
    void stop() const;

private:
    void create() const;
    void start();
    void clear_the_way() const;
    Command as_owner(std::string_view program, const std::vector<std::string>& arguments) const;
    std::string url() const;
    std::string log_file() const { return places_.directory + "/server.log"; }

    Places places_;
    std::string programs_;
    std::string data_;
    std::mutex connecting_;
    pid_t child_ = 0;
};

}  // namespace bubbles

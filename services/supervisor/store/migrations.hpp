// Brings a database to this program's schema, from the files in migrations/.
#pragma once

#include "supervisor/store/connection.hpp"

namespace bubbles {

// Also takes the lock that makes this connection the only writer, which keeps the event log in the order of commits.
// Refuses, and leaves untouched, a database that another supervisor uses or that a newer Bubbles has written.
void claim_and_migrate(Connection& connection);

}  // namespace bubbles

#include "supervisor/store/transaction.hpp"

namespace bubbles {

Rows Transaction::write(std::string_view sql, const Parameters& parameters) {
    // Under READ COMMITTED the reads before this gain nothing from being inside, and most operations only read.
    if (writes_++ == 0) connection_.execute("BEGIN");
    return connection_.execute(sql, parameters);
}

void Transaction::commit() {
    if (writes_ > 0) connection_.execute("COMMIT");
}

void Transaction::roll_back() {
    if (writes_ > 0 && !connection_.is_lost()) connection_.execute_script("ROLLBACK");
}

}  // namespace bubbles

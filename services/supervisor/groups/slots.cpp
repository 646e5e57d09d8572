#include "supervisor/groups/slots.hpp"

#include "supervisor/fleet/lookup.hpp"

namespace bubbles {
namespace {

void require_slot(const Caller& caller, uint32_t slot) {
    require_operator(caller, "change a slot");
    if (slot > 9) fail(Code::invalid, "there is no slot {}; slots are 0 to 9", slot);
}

}  // namespace

Record record_of(const Slot& slot) {
    return {{"slot", slot.number}, {"address", slot.address}, {"persona", slot.persona}};
}

void set_slot(Transaction& transaction, const Caller& caller, uint32_t slot, const std::string& name) {
    require_slot(caller, slot);
    const Bubble bubble = find_bubble(transaction, caller, name);
    transaction.write("DELETE FROM slots WHERE fleet = $1 AND (slot = $2 OR bubble = $3)",
                      {caller.fleet, slot, bubble.id});
    transaction.write("INSERT INTO slots VALUES ($1, $2, $3)", {caller.fleet, slot, bubble.id});
    log_event(transaction, bubble, "slot.changed", std::to_string(slot));
}

void clear_slot(Transaction& transaction, const Caller& caller, uint32_t slot) {
    require_slot(caller, slot);
    transaction.write("DELETE FROM slots WHERE fleet = $1 AND slot = $2", {caller.fleet, slot});
    transaction.log({caller.fleet, "slot.changed", "", std::to_string(slot)});
}

std::vector<Slot> list_slots(Transaction& transaction, const Caller& caller) {
    require_operator(caller, "list slots");
    return read_each(transaction.read("SELECT slot, address, persona FROM slots s JOIN bubbles b ON b.id = bubble "
                                      "WHERE s.fleet = $1 AND deleted_at IS NULL ORDER BY slot",
                                      {caller.fleet}),
                     [](Row& row) {
                         return Slot{row.integer(), row.text(), row.text()};
                     });
}

}  // namespace bubbles

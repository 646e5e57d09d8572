// The number keys 0 to 9, each bound to a bubble.
#pragma once

#include "supervisor/fleet/caller.hpp"

namespace bubbles {

struct Slot {
    int64_t number = 0;
    std::string address;
    std::string persona;
};
Record record_of(const Slot& slot);

void set_slot(Transaction& transaction, const Caller& caller, uint32_t slot, const std::string& name);
void clear_slot(Transaction& transaction, const Caller& caller, uint32_t slot);
std::vector<Slot> list_slots(Transaction& transaction, const Caller& caller);

}  // namespace bubbles

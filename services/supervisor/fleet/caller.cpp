#include "supervisor/fleet/caller.hpp"

#include "common/limits.hpp"

namespace bubbles {

std::optional<std::string> Caller::request_key(const std::string& request_id) const {
    if (request_id.empty()) return std::nullopt;
    require_text("the request id", request_id, 4 * limits::name_characters);
    return fmt::format("{} {}", is_operator ? "operator" : address, request_id);
}

void require_operator(const Caller& caller, std::string_view action) {
    if (caller.is_operator) return;
    fail(Code::denied, "only the operator may {}, and this call comes from the bubble {}; ask the operator", action,
         caller.address);
}

void require_reach(const Caller& caller, const Bubble& target, Reach reach, std::string_view verb) {
    const bool includes_self = reach == Reach::self_and_descendants;
    if (caller.is_operator || is_below(target.address, caller.address)) return;
    if (includes_self && target.id == caller.self) return;
    fail(Code::denied, "{} may {} only {}its descendants, and {} is not one; ask the operator", caller.address, verb,
         includes_self ? "itself and " : "", target.address);
}

}  // namespace bubbles

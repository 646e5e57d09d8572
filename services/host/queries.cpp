#include "host/queries.hpp"

#include <algorithm>

#include "common/error.hpp"

namespace bubbles::host {
namespace {

constexpr std::array claimed_modes{1, 25, 47, 1000, 1002, 1003, 1004, 1006, 1047, 1049, 2004, 2026, 2031};

bool is_csi_query(const Csi& csi) {
    const int first = csi.at(0);
    if (csi.is(0, 't')) return first == 11 || (first >= 13 && first <= 21);
    return (csi.final == 'c' && csi.intermediate == 0) || csi.is(0, 'n') || csi.is('?', 'n') || csi.is('?', 'u') ||
           csi.is('?', 'm') || csi.is('>', 'q') || csi.is('?', 'S') || (csi.final == 'p' && csi.intermediate == '$');
}

std::string cursor_report(const Csi& csi, Screen& screen) {
    const Cursor cursor = screen.shadow().cursor();
    return fmt::format("\x1b[{}{};{}R", csi.prefix == '?' ? "?" : "", cursor.row - screen.shadow().top_row() + 1,
                       std::min(cursor.column + 1, screen.size().columns));
}

std::string mode_report(const Csi& csi, const Modes& modes) {
    const int number = csi.at(0);
    if (csi.prefix != '?') return fmt::format("\x1b[{};0$y", number);
    int state = 0;
    if (std::ranges::find(claimed_modes, number) != claimed_modes.end()) state = modes.is_set(number) ? 1 : 2;
    return fmt::format("\x1b[?{};{}$y", number, state);
}

std::string answer_csi(const Csi& csi, const Modes& modes, Screen& screen) {
    const int first = csi.at(0);
    if (csi.is(0, 'c') && first == 0) return "\x1b[?62;22c";  // a VT220 with colour
    if (csi.is('>', 'c') && csi.size() <= 1) return "\x1b[>1;10;0c";
    if (csi.is('>', 'q')) return "\x1bP>|bubbles\x1b\\";
    if (csi.is(0, 'n') && first == 5) return "\x1b[0n";
    if (csi.final == 'n' && first == 6) return cursor_report(csi, screen);
    if (csi.is('?', 'u') && csi.size() == 0) return fmt::format("\x1b[?{}u", modes.kitty_flags());
    if (csi.is('?', 'm') && first == 4) return fmt::format("\x1b[>4;{}m", modes.modify_other_keys());
    if (csi.is(0, 't') && first == 18) return fmt::format("\x1b[8;{};{}t", screen.size().rows, screen.size().columns);
    return csi.final == 'p' ? mode_report(csi, modes) : "";
}

}  // namespace

bool is_query(const Token& token) {
    if (token.type == Token::Type::csi) return is_csi_query(Csi(token.bytes));
    if (token.type == Token::Type::osc) {
        const std::string_view payload = token.payload();
        return payload.ends_with(";?") && !payload.starts_with("0;") && !payload.starts_with("2;");
    }
    return token.bytes.starts_with("\x1bP$q") || token.bytes.starts_with("\x1bP+q");
}

std::string answer_query(const Token& query, const Modes& modes, Screen& screen) {
    if (query.type == Token::Type::csi) return answer_csi(Csi(query.bytes), modes, screen);
    // No such setting, or no such capability.
    return query.type == Token::Type::string ? fmt::format("\x1bP0{}r\x1b\\", query.bytes[2]) : "";
}

}  // namespace bubbles::host

#include "cli/monitor/model/pictures.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

bool is_blank(const Line& line) {
    return std::ranges::all_of(line, [](const Piece& piece) { return trimmed(piece.text).empty(); });
}

Document without_blank_end(Document lines) {
    while (!lines.empty() && is_blank(lines.back())) lines.pop_back();
    return lines;
}

}  // namespace

Document lines_of(const attach::Picture& picture) {
    Document lines;
    for (const auto& spans : picture.lines) {
        Line& line = lines.emplace_back();
        for (const attach::Span& span : spans) {
            line.emplace_back(span.text, Style{.bold = span.bold,
                                               .dim = span.dim,
                                               .italic = span.italic,
                                               .underline = span.underline,
                                               .inverse = span.inverse,
                                               .foreground = span.foreground,
                                               .background = span.background});
        }
    }
    return without_blank_end(std::move(lines));
}

Document lines_of(std::string_view captured) {
    Document lines;
    for (std::string& line : split(captured, '\n')) lines.push_back({{std::move(line)}});
    return without_blank_end(std::move(lines));
}

std::vector<const Line*> squeezed(const Document& screen, int height) {
    auto excess = std::ssize(screen) - std::max(height, 0);
    std::vector<const Line*> kept;
    for (const Line& line : screen) {
        if (excess > 0 && is_blank(line) && (kept.empty() || is_blank(*kept.back()))) {
            --excess;
        } else {
            kept.push_back(&line);
        }
    }
    if (excess > 0) kept.erase(kept.begin(), kept.begin() + excess);
    return kept;
}

}  // namespace bubbles::monitor

#include "host/strokes.hpp"

#include <cstring>

namespace bubbles::host {

void drop_covered(std::vector<Stroke>& strokes, Size size) {
    if (std::ssize(strokes) < size.rows) return;  // not worth the map
    std::vector<char> covered(static_cast<size_t>(size.columns) * size.rows);
    auto kept = strokes.end();
    for (auto stroke = strokes.end(); stroke != strokes.begin();) {
        --stroke;
        char* const first = &covered[stroke->row * size.columns + stroke->column];
        if (memchr(first, 0, stroke->cells) == nullptr) continue;
        // The second cell of a wide symbol keeps some of what it held.
        memset(first, 1, stroke->kind == Stroke::Kind::symbol ? 1 : stroke->cells);
        *--kept = *stroke;
    }
    strokes.erase(strokes.begin(), kept);
}

}  // namespace bubbles::host

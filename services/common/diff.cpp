#include "common/diff.hpp"

#include <algorithm>
#include <cstdint>

#include "common/text.hpp"

namespace bubbles {
namespace {

// Past this many pairs of lines the changed part shows as removed, then added: still true, and still instant.
constexpr size_t most_comparisons = 1'000'000;

}  // namespace

std::vector<DiffLine> diff_lines(std::string_view before, std::string_view after) {
    std::vector<std::string> old_lines = split(before, '\n');
    std::vector<std::string> new_lines = split(after, '\n');
    if (!before.empty() && !after.empty() && before.ends_with('\n') != after.ends_with('\n')) {
        (before.ends_with('\n') ? old_lines : new_lines).emplace_back();
    }

    const auto head = static_cast<size_t>(std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin());
    size_t olds = old_lines.size() - head;
    size_t news = new_lines.size() - head;
    while (olds > 0 && news > 0 && old_lines[head + olds - 1] == new_lines[head + news - 1]) --olds, --news;
    const auto same = [&](size_t i, size_t j) { return old_lines[head + i] == new_lines[head + j]; };

    // common(i, j): the length of the longest common subsequence of what remains from there.
    const bool compare = olds * news <= most_comparisons;
    std::vector<uint32_t> table(compare ? (olds + 1) * (news + 1) : 0);
    const auto common = [&](size_t i, size_t j) -> uint32_t& { return table[i * (news + 1) + j]; };
    for (size_t i = compare ? olds : 0; i-- > 0;) {
        for (size_t j = news; j-- > 0;) {
            common(i, j) = same(i, j) ? common(i + 1, j + 1) + 1 : std::max(common(i + 1, j), common(i, j + 1));
        }
    }

    std::vector<DiffLine> lines;
    for (size_t at = 0; at < head; ++at) lines.push_back({' ', old_lines[at]});
    for (size_t i = 0, j = 0; i < olds || j < news;) {
        if (i < olds && j < news && same(i, j)) {
            lines.push_back({' ', old_lines[head + i]});
            ++i, ++j;
        } else if (i < olds && (j == news || !compare || common(i + 1, j) >= common(i, j + 1))) {
            lines.push_back({'-', old_lines[head + i++]});
        } else {
            lines.push_back({'+', new_lines[head + j++]});
        }
    }
    for (size_t at = head + olds; at < old_lines.size(); ++at) lines.push_back({' ', old_lines[at]});
    return lines;
}

}  // namespace bubbles

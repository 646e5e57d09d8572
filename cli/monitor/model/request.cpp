#include "cli/monitor/model/request.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "cli/monitor/ui/layout.hpp"
#include "common/diff.hpp"
#include "common/files.hpp"
#include "common/json.hpp"
#include "common/limits.hpp"
#include "common/text.hpp"

namespace bubbles::monitor {
namespace {

constexpr size_t summary_cells = 400;

std::string text_of(const Value& value) {
    return value.is<std::string>() ? value.text() : to_json(value);
}

bool is_edit(const Record& input) {
    return input["old_string"].is<std::string>() && input["new_string"].is<std::string>();
}

// Bash's "description" is only the agent's remark on its command. To another tool it may be the very thing it writes.
bool is_remark(const Approval& approval, const Field& field) {
    return approval.tool == "Bash" && field.key == "description";
}

// What writing this file would replace: empty for a new one, and nothing for one that is too large or unreadable.
std::optional<std::string> text_on_disk(const std::string& path) {
    struct stat status {};
    if (!path.starts_with('/') || stat(path.c_str(), &status) != 0) return "";
    const bool showable = S_ISREG(status.st_mode) && std::cmp_less_equal(status.st_size, limits::body_bytes) &&
                          access(path.c_str(), R_OK) == 0;
    return showable ? read_file(path, limits::body_bytes) : std::nullopt;
}

class Describer {
public:
    Describer(int width, Charset charset) : width_(width), charset_(charset) {}
    Document take() { return std::move(document_); }

    void add_questions(const std::vector<Question>& questions) {
        for (const Question& question : questions) {
            if (!document_.empty()) document_.emplace_back();
            add_text(document_, question.text + (question.several ? " (any number)" : ""), width_, bold());
            for (size_t index = 0; index < question.choices.size(); ++index) {
                const auto& [label, description] = question.choices[index];
                add_code(document_, label, width_, {fmt::format("{:>3} ", index + 1), bold(Ink::accent)});
                add_code(document_, description, width_, {"    "}, {Ink::faint});
            }
        }
    }

    void add_input(const Record& input) {
        const bool edit = is_edit(input);
        Record long_values;
        for (const auto& [key, value] : input) {
            if (edit && (key == "old_string" || key == "new_string")) continue;
            const std::string text = exact(text_of(value));
            const bool fits = text.find('\n') == std::string::npos && width_of(key + ": " + as_shown(text)) <= width_;
            if (fits && key != "command" && key != "content" && key != "plan" && key != "edits") {
                document_.push_back({{key + ": ", Ink::faint}, {as_shown(text)}});
            } else {
                long_values.append(key, value);
            }
        }
        for (const auto& [key, value] : long_values) add_long_value(key, value, input["file_path"].text());
        if (edit) add_diff(input["old_string"].text(), input["new_string"].text());
    }

private:
    std::string exact(std::string_view text) const { return spelled_out(text, charset_); }

    void add_long_value(const std::string& key, const Value& value, const std::string& file) {
        if (key == "plan" && value.is<std::string>()) return add_text(document_, value.text(), width_);
        add_text(document_, key + ':', width_, {Ink::faint});
        const auto holds_edit = [](const Value& item) { return is_edit(item.record()); };
        if (!value.list().empty() && std::ranges::all_of(value.list(), holds_edit)) {
            for (const Value& edit : value.list()) add_input(edit.record());
        } else if (key == "content" && value.is<std::string>()) {
            const auto replaced = text_on_disk(file);
            if (!replaced) add_text(document_, "It replaces a file that cannot be shown here.", width_, {Ink::bad});
            add_diff(replaced.value_or(""), value.text());
        } else {
            const Style style = key == "command" ? bold() : Style();
            add_code(document_, exact(text_of(value)), width_, {"│ ", Ink::accent}, style);
        }
    }

    void add_diff(std::string_view before, std::string_view after) {
        for (const auto& [sign, text] : diff_lines(before, after)) {
            const Ink change = sign == '+' ? Ink::good : Ink::bad;
            const Style style{sign == ' ' ? Ink::plain : change};
            add_code(document_, exact(text) + '\n', width_, {{sign, ' '}, style}, style);
        }
        document_.emplace_back();
    }

    int width_;
    Charset charset_;
    Document document_;
};

Summary summary_of_permission(const Approval& approval, const std::string& folder) {
    const Record& input = approval.input;
    const std::string start = "wants " + approval.tool + ": ";
    if (is_edit(input) || (input["file_path"].is<std::string>() && !input["content"].is_null())) {
        const std::string& file = input["file_path"].text();
        return {start + (!folder.empty() && file.starts_with(folder + '/') ? file.substr(folder.size() + 1) : file)};
    }
    std::vector<std::string> parts;
    const auto count = std::ranges::count_if(input, [&](const Field& field) { return !is_remark(approval, field); });
    for (const Field& field : input) {
        if (is_remark(approval, field)) continue;
        const bool main = count == 1 ? field.value.is<std::string>() : field.key == "command";
        parts.insert(main ? parts.begin() : parts.end(), (main ? "" : field.key + '=') + text_of(field.value));
    }
    // With several values, one could pass for the end of another.
    return {start + join(parts, "  "), count <= 1};
}

}  // namespace

Summary summary_of(const Approval& approval, const std::string& folder) {
    Summary summary;
    if (approval.kind == "question") {
        const auto questions = questions_of(approval);
        summary.text = "asks: " + (questions.empty() ? "" : questions.front().text);
    } else if (approval.kind == "plan") {
        const std::string_view plan = trimmed(approval.input["plan"].text());
        summary.text = "has a plan: " + std::string(plan.substr(0, plan.find('\n')));
    } else if (approval.kind == "spawn") {
        summary.text = "wants to spawn " + approval.input["persona"].text();
    } else {
        summary = summary_of_permission(approval, folder);
    }
    const std::string line = shortened(summary.text, summary_cells);
    const bool plain = std::ranges::all_of(line, [](char byte) { return byte >= ' ' && byte <= '~'; });
    return {line, summary.whole && plain};
}

Document describe(const Approval& approval, int width, Charset charset) {
    Describer describer(width, charset);
    if (const auto questions = questions_of(approval); !questions.empty()) {
        describer.add_questions(questions);
    } else {
        describer.add_input(approval.input);
    }
    Document document = describer.take();
    while (!document.empty() && document.back().empty()) document.pop_back();
    return document;
}

std::vector<Question> questions_of(const Approval& approval) {
    std::vector<Question> questions;
    if (approval.kind != "question") return questions;
    for (const Value& asked : approval.input["questions"].list()) {
        Question& question =
            questions.emplace_back(Question{asked["question"].text(), {}, asked["multiSelect"].flag()});
        for (const Value& option : asked["options"].list()) {
            question.choices.push_back({option["label"].text(), option["description"].text()});
        }
    }
    return questions;
}

}  // namespace bubbles::monitor

#include "cli/monitor/views/help.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/views/dialogs.hpp"

namespace bubbles::monitor {
namespace {

constexpr int key_width = 16;
constexpr int column_width = 56;

Line entry(Piece keys, const Piece& meaning) {
    keys.text.append(std::max(1, key_width - width_of(keys.text)), ' ');
    return {std::move(keys), meaning};
}

Document section_for(Context context, const std::string& leader) {
    const std::string after = context == Context::dive ? ", after " + leader : "";
    Document lines{{{std::string(title_of(context)) + after, bold()}}};
    for (const Binding* binding : bindings_in({context})) {
        const std::string keys = binding->keys == "leader" ? leader : key_labels(*binding);
        lines.push_back(entry({keys, bold(Ink::accent)}, {std::string(binding->meaning)}));
    }
    return lines;
}

class Help : public Dialog {
public:
    Help(Desk& desk, Contexts contexts) : Dialog(desk) {
        if (contexts.front() == Context::tree) contexts.insert(contexts.begin() + 1, Context::dive);
        contexts.push_back(Context::anywhere);
        for (const Context context : contexts) sections_.push_back(section_for(context, desk.settings.leader));
        Document& marks = sections_.emplace_back(Document{{{"Marks", bold()}}});
        for (const Line& mark : legend()) marks.push_back(entry(mark.front(), mark.back()));
        for (const Binding& binding : key_table()) {
            if (std::ranges::count(contexts, binding.context) > 0) continue;
            contexts.push_back(binding.context);
            sections_.push_back(section_for(binding.context, desk.settings.leader));
        }
    }

    Contexts contexts() const override { return {Context::help, Context::moving}; }

    void act(Action action, std::string_view /*key*/) override {
        if (action == Action::back) close();
        pager_.move(action);
    }

    void paint(Canvas& canvas, Rect area) override {
        const size_t count = std::clamp((area.width - 6) / column_width, 1, 3);
        std::vector<Document> columns(count);
        for (const Document& section : sections_) {
            Document& shortest = *std::ranges::min_element(columns, {}, &Document::size);
            if (!shortest.empty()) shortest.emplace_back();
            shortest.insert(shortest.end(), section.begin(), section.end());
        }
        const int rows = static_cast<int>(std::ranges::max_element(columns, {}, &Document::size)->size());
        Rect inside =
            paint_frame(canvas, area, "Keys", width_within(area, static_cast<int>(count) * column_width), rows);
        const int top = pager_.fit(rows, inside.height);
        paint_scrollbar(canvas, {inside.x + inside.width + 1, inside.y, 1, inside.height}, top, rows);
        for (const Document& column : columns) {
            canvas.put_lines(inside.cut_left(column_width),
                             std::span(column).subspan(std::min<size_t>(top, column.size())));
        }
    }

private:
    std::vector<Document> sections_;
    Pager pager_;
};

}  // namespace

void open_help(Desk& desk) {
    desk.open<Help>(desk.views.back()->contexts());
}

}  // namespace bubbles::monitor

#include "cli/monitor/ui/form.hpp"

#include <algorithm>

#include "cli/monitor/ui/characters.hpp"

namespace bubbles::monitor {
namespace {

constexpr int suggestion_rows = 6;
constexpr int long_text_rows = 10;

}  // namespace

FormField yes_or_no(std::string label, bool value, std::string about) {
    return {std::move(label), value ? "yes" : "no", std::move(about), {"no", "yes"}};
}

Form::Form(std::vector<FormField> fields) : fields_(std::move(fields)) {
    for (const FormField& field : fields_) texts_.emplace_back(field.value, field.lines);
    suggest();
}

size_t Form::index_of(std::string_view label) const {
    return std::ranges::find(fields_, label, &FormField::label) - fields_.begin();
}

const std::string& Form::value(std::string_view label) const {
    return texts_.at(index_of(label)).text();
}

std::vector<std::string> Form::draft() const {
    std::vector<std::string> draft;
    for (size_t index = 0; index < fields_.size(); ++index) {
        draft.push_back(fields_[index].choices.empty() ? texts_[index].text() : "");
    }
    return draft;
}

void Form::restore(const std::vector<std::string>& draft) {
    for (size_t index = 0; index < std::min(fields_.size(), draft.size()); ++index) {
        if (fields_[index].choices.empty()) texts_[index].set(draft[index]);
    }
    suggest();
}

void Form::focus(std::string_view label) {
    focus_on(index_of(label));
}

void Form::focus_on(size_t index) {
    focus_ = index % fields_.size();
    suggest();
}

void Form::step(int distance) {
    take_suggestion();
    focus_on(focus_ + fields_.size() + distance);
}

void Form::cycle_choice(int distance) {
    const auto& choices = focused().choices;
    const size_t index = std::ranges::find(choices, focused_text().text()) - choices.begin();
    focused_text().set(choices[(index + choices.size() + distance) % choices.size()]);
}

void Form::suggest() {
    suggestions_ = focused().suggest ? focused().suggest(focused_text().text()) : std::vector<Suggestion>();
    highlighted_ = -1;
}

void Form::take_suggestion() {
    if (highlighted_ < 0) return;
    focused_text().set(suggestions_[highlighted_].text);
    suggest();
}

void Form::type(std::string_view text) {
    const auto& choices = focused().choices;
    if (choices.empty()) {
        focused_text().insert(text);
        return suggest();
    }
    const auto match = std::ranges::find_if(choices, [&](const auto& choice) { return choice.starts_with(text); });
    if (match != choices.end()) focused_text().set(*match);
}

Form::Outcome Form::act(Action action) {
    const bool choice = !focused().choices.empty();
    const bool vertical = action == Action::up || action == Action::down;
    const int distance = action == Action::up || action == Action::left || action == Action::previous ? -1 : 1;
    if (action == Action::accept && focused().lines == Lines::many) {
        type("\n");
    } else if (action == Action::submit || (action == Action::accept && on_last_field())) {
        take_suggestion();
        return Outcome::finished;
    } else if (choice && (action == Action::left || action == Action::right || action == Action::toggle)) {
        cycle_choice(distance);
    } else if (vertical && has_suggestions() && highlighted_ + distance >= -1) {
        highlighted_ = std::min(highlighted_ + distance, static_cast<int>(suggestions_.size()) - 1);
    } else if (action == Action::right && highlighted_ >= 0) {
        take_suggestion();
    } else if (!choice && focused_text().act(action)) {
        suggest();
    } else if (vertical || action == Action::accept || action == Action::next || action == Action::previous) {
        step(distance);
    }
    return Outcome::editing;
}

int Form::height() const {
    const int rows = static_cast<int>(fields_.size());
    if (std::ranges::count(fields_, Lines::many, &FormField::lines) > 0) return rows + long_text_rows - 1;
    return rows + std::min(suggestion_rows, static_cast<int>(suggestions_.size()));
}

void Form::paint(Canvas& canvas, Rect area) {
    int label_width = 0;
    for (const FormField& field : fields_) label_width = std::max(label_width, width_of(field.label) + 2);

    for (size_t index = 0; index < fields_.size(); ++index) {
        const int spare = area.height - static_cast<int>(fields_.size() - index);
        Rect row = area.cut_top(fields_[index].lines == Lines::many ? spare + 1 : 1);
        canvas.on_click(row, [this, index] { focus_on(index); });
        canvas.put(row.cut_left(label_width),
                   {{fields_[index].label, index == focus_ ? bold(Ink::accent) : Style{Ink::faint}}});
        paint_field(canvas, row, index);
        if (index == focus_ && has_suggestions()) {
            Rect list = area.cut_top(std::min({spare, suggestion_rows, static_cast<int>(suggestions_.size())}));
            list.cut_left(label_width);
            paint_suggestions(canvas, list);
        }
    }
}

void Form::paint_field(Canvas& canvas, Rect area, size_t index) const {
    const FormField& field = fields_[index];
    const TextField& text = texts_[index];
    if (field.choices.empty()) {
        if (text.text().empty()) canvas.put(area, {{field.about, Ink::faint}});
        return text.paint(canvas, area, index == focus_);
    }
    canvas.put(area,
               {{"‹ " + text.text() + " ›", Style{.selected = index == focus_}}, {"  " + field.about, Ink::faint}});
}

void Form::paint_suggestions(Canvas& canvas, Rect area) {
    const int top = std::max(0, highlighted_ - area.height + 1);
    for (int index = top; index < top + area.height; ++index) {
        const Rect row = area.row(index - top);
        const Suggestion& suggestion = suggestions_[index];
        canvas.put(row, {{index == highlighted_ ? "> " : "  "},
                         {suggestion.text, Ink::accent},
                         {"  " + suggestion.about, Ink::faint}});
        if (index == highlighted_) canvas.select(row);
        canvas.on_click(row, [this, index] {
            highlighted_ = index;
            take_suggestion();
        });
    }
    paint_scrollbar(canvas, {area.x + area.width, area.y, 1, area.height}, top, static_cast<int>(suggestions_.size()));
}

}  // namespace bubbles::monitor

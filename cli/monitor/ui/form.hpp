// The fields of a dialog, and moving between them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/monitor/ui/layout.hpp"
#include "cli/monitor/ui/text_field.hpp"

namespace bubbles::monitor {

struct Suggestion {
    std::string text;
    std::string about;
};

struct FormField {
    std::string label;
    std::string value;
    std::string about;                 // shown while it is empty, or beside a choice
    std::vector<std::string> choices;  // if any, the value is one of them
    std::function<std::vector<Suggestion>(const std::string& typed)> suggest;
    Lines lines = Lines::one;
};

FormField yes_or_no(std::string label, bool value, std::string about);

class Form {
public:
    explicit Form(std::vector<FormField> fields);

    const std::string& value(std::string_view label) const;
    bool is_yes(std::string_view label) const { return value(label) == "yes"; }
    // Only text: a right that was ticked and abandoned must not come back ticked.
    std::vector<std::string> draft() const;
    void restore(const std::vector<std::string>& draft);

    const FormField& focused() const { return fields_[focus_]; }
    TextField& focused_text() { return texts_[focus_]; }
    void focus(std::string_view label);
    bool on_last_field() const { return focus_ + 1 == fields_.size(); }
    bool has_suggestions() const { return !suggestions_.empty(); }

    void type(std::string_view text);
    enum class Outcome { editing, finished };
    Outcome act(Action action);

    int height() const;
    void paint(Canvas& canvas, Rect area);

private:
    size_t index_of(std::string_view label) const;
    void focus_on(size_t index);
    void step(int distance);
    void cycle_choice(int distance);
    void suggest();
    void take_suggestion();
    void paint_field(Canvas& canvas, Rect area, size_t index) const;
    void paint_suggestions(Canvas& canvas, Rect area);

    std::vector<FormField> fields_;
    std::vector<TextField> texts_;
    size_t focus_ = 0;
    std::vector<Suggestion> suggestions_;
    int highlighted_ = -1;
};

}  // namespace bubbles::monitor

#include "cli/monitor/views/question_dialog.hpp"

#include <set>

#include "cli/monitor/views/answers.hpp"
#include "cli/monitor/views/dialogs.hpp"
#include "common/error.hpp"

namespace bubbles::monitor {
namespace {

class QuestionDialog : public Dialog {
public:
    QuestionDialog(Desk& desk, Need need, std::vector<Question> questions)
        : Dialog(desk), need_(std::move(need)), draft_key_(desk.key_for("draft answers " + need_.key)) {
        Texts draft = desk.memory.recall(draft_key_).texts();
        draft.resize(questions.size());
        for (size_t index = 0; index < questions.size(); ++index) {
            Page& page = pages_.emplace_back(Page{std::move(questions[index]), TextField(draft[index])});
            if (!draft[index].empty()) page.cursor.go_to(page.rows() - 1, page.rows());
        }
    }

    Contexts contexts() const override { return {Context::question, Context::typing}; }

    bool offers(Action action) const override {
        return action != Action::toggle || (pages_[current_].question.several && !pages_[current_].on_own_words());
    }

    void act(Action action, std::string_view /*key*/) override {
        Page& page = pages_[current_];
        mistake_.clear();
        if (action == Action::back) {
            close();
        } else if (action == Action::accept) {
            accept();
        } else if (action == Action::previous) {
            current_ -= std::min<size_t>(current_, 1);
        } else if (action == Action::toggle) {
            if (page.ticked.erase(page.cursor.index()) == 0) page.ticked.insert(page.cursor.index());
        } else if (action == Action::up || action == Action::down) {
            page.cursor.move(action, page.rows());
        } else if (page.on_own_words() && page.words.act(action)) {
            keep_draft();
        }
    }

    void type(std::string_view text) override {
        Page& page = pages_[current_];
        page.cursor.go_to(page.rows() - 1, page.rows());
        page.words.insert(text);
        keep_draft();
    }

    void paint(Canvas& canvas, Rect area) override {
        Page& page = pages_[current_];
        const int width = width_within(area, 76);
        Document heading;
        add_text(heading, page.question.text, width, bold());
        add_text(heading, mistake_, width, bold(Ink::bad));
        const int heading_rows = std::min(static_cast<int>(heading.size()), area.height / 2);
        const std::string step = pages_.size() > 1 ? fmt::format(" ({} of {})", current_ + 1, pages_.size()) : "";
        Rect inside = paint_frame(canvas, area, need_.address + ' ' + need_.persona + " asks" + step, width,
                                  heading_rows + page.rows());
        canvas.put_lines(inside.cut_top(heading_rows), std::span(heading).last(heading_rows));
        page.cursor.fit(page.rows(), inside.height);
        for (int index = page.cursor.top(); index < page.rows() && inside.height > 0; ++index) {
            const Rect row = inside.cut_top(1);
            paint_choice(canvas, row, page, index);
            canvas.on_click(row, [&page, index] { page.cursor.go_to(index, page.rows()); });
        }
    }

private:
    struct Page {
        int rows() const { return static_cast<int>(question.choices.size()) + 1; }
        bool on_own_words() const { return cursor.index() == rows() - 1; }

        Question question;
        TextField words;
        ListCursor cursor;
        std::set<int> ticked;
    };

    static void paint_choice(Canvas& canvas, Rect row, const Page& page, int index) {
        const bool selected = index == page.cursor.index();
        if (index == page.rows() - 1) {
            canvas.put(row.cut_left(2), {{selected ? ">" : "", bold()}});
            if (page.words.text().empty()) canvas.put(row, {{"or type your own answer", Ink::faint}});
            return page.words.paint(canvas, row, selected);
        }
        const auto& [label, description] = page.question.choices[index];
        const std::string box = page.ticked.contains(index) ? " [✓] " : " [ ] ";
        paint_list_row(canvas, row, {{page.question.several ? box : " "}, {label}, {"  " + description, Ink::faint}},
                       {}, selected);
    }

    // Claude Code takes several choices as one text, with commas between.
    static std::string answer_of(const Page& page) {
        Texts parts;
        for (const int index : page.ticked) parts.push_back(page.question.choices[index].label);
        const std::string_view words = trimmed(page.words.text());
        if (!words.empty() && (page.on_own_words() || !parts.empty())) parts.emplace_back(words);
        if (parts.empty() && !page.on_own_words()) return page.question.choices[page.cursor.index()].label;
        return join(parts, ", ");
    }

    void accept() {
        if (answer_of(pages_[current_]).empty()) {
            mistake_ = "Pick a choice, or type an answer.";
            return;
        }
        if (current_ + 1 < pages_.size()) {
            ++current_;
            return;
        }
        Texts answers;
        for (const Page& page : pages_) answers.push_back(answer_of(page));
        try {
            answer(desk(), need_, answers);
        } catch (const Error& error) {
            mistake_ = error.what();
            return;
        }
        desk().memory.keep(draft_key_, {});
        close();
    }

    void keep_draft() {
        Texts draft;
        for (const Page& page : pages_) draft.push_back(page.words.text());
        desk().memory.keep(draft_key_, draft);
    }

    Need need_;
    std::string draft_key_;
    std::vector<Page> pages_;
    size_t current_ = 0;
    std::string mistake_;
};

}  // namespace

void ask_questions(Desk& desk, const Need& need, std::vector<Question> questions) {
    if (questions.empty()) fail(Code::invalid, "These questions cannot be read here. Enter dives in.");
    desk.open<QuestionDialog>(need, std::move(questions));
}

}  // namespace bubbles::monitor

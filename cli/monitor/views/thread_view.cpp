#include "cli/monitor/views/thread_view.hpp"

#include "cli/monitor/model/threads.hpp"
#include "cli/monitor/model/wording.hpp"
#include "cli/monitor/views/compose.hpp"
#include "common/error.hpp"

namespace bubbles::monitor {
namespace {

constexpr int most_messages = 1000;

class ThreadView : public View {
public:
    ThreadView(Desk& desk, int64_t id) : View(desk), id_(id) {
        load();
        if (thread_.empty()) fail(Code::not_found, "That thread is gone.");
        std::vector<int64_t> unread;
        for (const Message& message : thread_) {
            if (message.is_unread_by_you()) unread.push_back(message.id);
        }
        start_at_ = unread.empty() ? thread_.back().id : unread.front();
        desk.supervisor.mark_read(desk.path(), unread);
    }

    Contexts contexts() const override { return {Context::thread, Context::moving, Context::views}; }
    bool offers(Action action) const override { return action != Action::read || !pager_.at_end(); }

    void act(Action action, std::string_view /*key*/) override {
        if (action == Action::back) close();
        if (action == Action::reply) compose_reply(desk(), thread_);
        pager_.move(action);
    }

    void changed(const Hint& hint) override {
        if (hint.fleet.empty() || (hint.fleet == desk().path() && hint.has("mail"))) load();
    }

    void paint(Canvas& canvas, Rect area) override {
        if (width_ != area.width) {
            width_ = area.width;
            document_.clear();
            for (const Message& message : thread_) {
                if (message.id == start_at_) pager_.go_to(static_cast<int>(document_.size()));
                add_message(document_, message, width_ - 2);
            }
            start_at_ = 0;
        }
        pager_.paint(canvas, area, document_);
    }

    void paint_bar(Canvas& canvas, Rect bar) override {
        canvas.put(bar, dotted({{"Thread", bold()},
                                {counted(thread_.size(), "message")},
                                {pager_.position().empty() ? "" : "lines " + pager_.position(), Ink::faint}}));
    }

private:
    void load() {
        Thread thread = desk().supervisor.messages(desk().path(), {{"thread", id_}, {"limit", most_messages}});
        if (!thread.empty()) thread_ = std::move(thread);
        width_ = 0;
    }

    int64_t id_;
    Thread thread_;
    int64_t start_at_ = 0;
    int width_ = 0;  // that document_ was laid out for
    Document document_;
    Pager pager_;
};

}  // namespace

void open_thread(Desk& desk, int64_t thread) {
    desk.open<ThreadView>(thread);
}

}  // namespace bubbles::monitor

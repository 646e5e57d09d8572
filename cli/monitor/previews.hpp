// The screens of the bubbles on view. Painting says which are wanted; only those are watched.
#pragma once

#include <poll.h>

#include <map>
#include <memory>
#include <vector>

#include "cli/attach/watch.hpp"
#include "cli/monitor/supervisor.hpp"
#include "cli/monitor/ui/canvas.hpp"

namespace bubbles::monitor {

class Previews {
public:
    explicit Previews(Supervisor& supervisor) : supervisor_(supervisor) {}

    void begin_frame();
    // What was last seen of it, until open_next() gets to it.
    void paint(Canvas& canvas, Rect area, const std::string& fleet, const Bubble& bubble);
    void end_frame();

    bool has_unopened() const;
    // One at a time, so that keys are served in between.
    void open_next();

    void add_descriptors(std::vector<pollfd>& descriptors) const;
    // Whether any screen changed.
    bool read();
    // After the supervisor was away, when opening may have failed.
    void retry();

private:
    struct Preview {
        bool unopened() const { return wanted && !watch && opened_as != version; }

        std::unique_ptr<attach::Watch> watch;
        Document lines;
        bool wanted = false;
        bool awake = false;
        std::string version;  // changes whenever there may be another screen to get
        std::string opened_as;
    };

    Supervisor& supervisor_;
    std::map<Place, Preview> previews_;
};

// A bubble's screen and what scrolled off it, as they are now.
Document history_of(Supervisor& supervisor, const Place& place, bool awake);

}  // namespace bubbles::monitor

// Finds the conflicts among one repository's checkouts.
//
// Two sides are merged only if their changed paths overlap, and again only once one of those paths or a HEAD has
// changed. The objects that this takes go in a folder of the radar's own, so nothing is written to the repository.
#pragma once

#include "supervisor/git/merging.hpp"
#include "supervisor/radar/conflicts.hpp"
#include "supervisor/radar/scan.hpp"
#include "supervisor/radar/sighting.hpp"
#include "supervisor/worktrees/workshop.hpp"

namespace bubbles {

// Who is where, in one fleet.
struct Roll {
    std::vector<WorktreeRow> rows;
    std::vector<Resident> residents;
};

class RepoScanner {
public:
    RepoScanner(Location location, Watcher& watcher, RadarStatus& status, const std::string& objects_under);
    RepoScanner(const RepoScanner&) = delete;
    ~RepoScanner();

    void note_new_roll() { refs_are_stale_ = true; }
    void note(const Watcher::News& news);
    // A bubble in this folder has done something, of which an unwatched checkout would not hear.
    void stir(const std::string& folder);

    void scan(const Workshop& workshop, const Roll& roll, RadarFindings& findings);

private:
    struct Watched {
        Sighting sighting;
        Conflict::Side side;
        std::string head;
        std::string base;  // its name; empty if it is the base
        std::string tip;
    };
    struct Trial {
        std::string versions;
        PathSet conflicts;
    };
    // The trials that are out of date, which one git then makes together.
    struct Retrials {
        struct Entry {
            Trial* trial = nullptr;
            std::string versions;
            std::string path;  // that a failure is laid to
        };
        Ancestry& ancestry;
        std::vector<Entry> entries;
        std::vector<CommitPair> commits;  // of each
        bool has_objects = false;         // their folder is ready
    };

    void read_refs(const Workshop& workshop, const Roll& roll);
    void watch_refs();
    std::vector<Watched*> catch_up(const Git& git, Ancestry& ancestry);
    void compare(const Git& git, Ancestry& ancestry, const std::vector<Watched*>& settled);
    // With no `other`, against its base. Null if they have no path in common.
    const Trial* trial_of(const Git& git, Watched& one, Watched* other, Retrials& retrials);
    void retry(const Git& git, const Retrials& retrials);
    void clear_objects();
    void set_aside(const std::string& path, const Error& error);

    Location location_;
    Watcher& watcher_;
    RadarStatus& status_;
    std::string objects_;
    bool refs_are_stale_ = true;
    bool refs_are_unwatched_ = false;
    bool has_news_ = true;
    RadarFindings found_;
    std::vector<std::string> problems_;
    std::map<std::string, Watched> checkouts_;                     // by path
    std::map<std::pair<std::string, std::string>, Trial> trials_;  // by both paths
};

}  // namespace bubbles

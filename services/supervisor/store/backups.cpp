#include "supervisor/store/backups.hpp"

#include <fmt/chrono.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "supervisor/jobs/errand.hpp"
#include "supervisor/store/draft_file.hpp"

namespace bubbles {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using WallClock = std::chrono::system_clock;

// A file is named 20270102T163000.123Z-KIND.dump, so that names sort by age and a copy keeps its time.
constexpr size_t stamp_size = std::string_view("20270102T163000.123Z-").size();

std::string name_for(WallClock::time_point at, std::string_view kind) {
    return fmt::format("{:%Y%m%dT%H%M%S}.{:03}Z-{}.dump", fmt::gmtime(WallClock::to_time_t(at)),
                       at.time_since_epoch() / 1ms % 1000, kind);
}

std::optional<Backup> backup_at(const fs::path& file) {
    const std::string name = file.stem();
    std::tm time{};
    if (file.extension() != ".dump" || name.size() <= stamp_size) return std::nullopt;
    if (strptime(name.c_str(), "%Y%m%dT%H%M%S.", &time) == nullptr) return std::nullopt;
    std::error_code gone;
    const auto bytes = static_cast<int64_t>(fs::file_size(file, gone));
    if (gone) return std::nullopt;
    return Backup{file, name.substr(stamp_size), WallClock::from_time_t(timegm(&time)), bytes};
}

}  // namespace

Record record_of(const Backup& backup) {
    return {{"file", backup.file},
            {"kind", backup.kind},
            {"at", fmt::format("{:%FT%T}Z", fmt::gmtime(WallClock::to_time_t(backup.at)))},
            {"bytes", backup.bytes}};
}

Backups::Backups(std::string directory, int64_t kept, Programs programs)
    : directory_(std::move(directory)), kept_(kept), programs_(std::move(programs)) {}

std::vector<Backup> Backups::list() const {
    std::vector<Backup> found;
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(directory_, missing)) {
        if (auto backup = backup_at(entry.path())) found.push_back(std::move(*backup));
    }
    std::ranges::sort(found, std::greater(), &Backup::file);
    return found;
}

Backup Backups::make(const Connection& source, std::string_view kind, const std::stop_token& stop,
                     const std::string& in_use) {
    const std::lock_guard lock(making_);
    make_private_directory(directory_);
    for (const auto& entry : fs::directory_iterator(directory_)) {
        if (entry.path().filename().native().find(DraftFile::mark) != std::string::npos) fs::remove(entry.path());
    }
    Backup made = write(source, fs::path(directory_) / name_for(WallClock::now(), kind), stop);
    made.kind = kind;
    // Then each was asked for, and none is ours to drop.
    if (!are_automatic()) return made;
    // The new one stays even if the clock has gone back.
    int64_t count = 1;
    for (const Backup& other : list()) {
        if (other.kind != kind || other.file == made.file || ++count <= kept_) continue;
        if (std::error_code none; !fs::equivalent(other.file, in_use, none)) fs::remove(other.file);
    }
    return made;
}

Backup Backups::write(const Connection& source, const std::string& file, const std::stop_token& stop) const {
    const auto began = WallClock::now();
    DraftFile draft(file);
    // The server's own version, where it is installed, since an older pg_restore cannot read a newer one's dump.
    run_client(
        {programs_.client("pg_dump", source.major(), Programs::Prefer::closest), "--format=custom", "--schema=bubbles",
         "--compress=1", "--lock-wait-timeout=10s", "--no-sync", "--file", draft.draft_path()},
        &source, stop);
    draft.publish();
    return {file, std::string(Backup::manual), began, static_cast<int64_t>(fs::file_size(file))};
}

bool Backups::daily_is_due() const {
    if (!are_automatic()) return false;
    const auto now = WallClock::now();
    for (const Backup& backup : list()) {
        if (backup.kind == Backup::daily && backup.at <= now) return now - backup.at >= 24h;
    }
    // A new installation has nothing to save yet. The folder dates from its first start.
    make_private_directory(directory_);
    struct stat folder {};
    checked(stat(directory_.c_str(), &folder), "inspect " + directory_);
    return now - WallClock::from_time_t(folder.st_mtime) >= 1h;
}

std::string run_client(std::vector<std::string> argv, const Connection* target, const std::stop_token& stop) {
    Environment environment = Environment::for_children();
    if (target != nullptr) {
        // Every user can read a process's arguments, and only its owner its environment.
        const Connection::Login login = target->login();
        argv.insert(argv.end(), {"--no-password", "--dbname", login.parameters});
        if (!login.password.empty()) environment.set("PGPASSWORD", login.password);
    }
    argv.insert(argv.begin(), {"nice", "setpriv", "--pdeathsig", "KILL"});
    ErrandResult result = run_errand({.command = {argv, environment}, .patience = 24h}, stop);
    if (result.status != 0) throw Error(Code::failed, last_words(result.errors));
    return std::move(result.output);
}

}  // namespace bubbles

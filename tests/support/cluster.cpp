#include "support/cluster.hpp"

#include <filesystem>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/installation.hpp"

namespace bubbles::test {

namespace fs = std::filesystem;

void copy_fresh_cluster_into(const Home& home) {
    const std::string folder = prefix() + "/tests/cluster";
    const auto built = fs::last_write_time(service_program("bubblesd")).time_since_epoch().count();
    const std::string fresh = fmt::format("{}/{:x}", folder, static_cast<uint64_t>(built));
    const Fd lock = lock_file(folder + ".lock", Locking::wait);
    if (!fs::exists(fresh)) {
        const Home first;
        first.run({"bubblesctl", "fleets"}).succeeded();
        first.run({"bubblesctl", "daemon", "stop", "--yes"}).succeeded();
        fs::remove_all(folder);
        make_private_directory(folder);
        first.run({"cp", "-a", first.state_directory() + "/postgresql", folder + "/partial"}).succeeded();
        fs::rename(folder + "/partial", fresh);
    }
    home.run({"cp", "-a", fresh, home.make_directory(home.state_directory()) + "/postgresql"}).succeeded();
}

}  // namespace bubbles::test

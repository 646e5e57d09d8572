#include "support/patience.hpp"

#include <thread>

#include "common/environment.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace bubbles::test {

void eventually(const std::string& what, const std::function<bool()>& holds, const std::function<std::string()>& seen) {
    using namespace std::chrono_literals;
    const auto seconds = parse_integer(Environment::current().get("BUBBLES_TEST_PATIENCE")).value_or(patience.count());
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
    for (auto pause = 1ms; !holds(); pause = std::min(pause * 2, 50ms)) {
        if (std::chrono::steady_clock::now() > deadline) {
            fail(Code::timed_out, "gave up waiting for {}\n{}", what, seen ? seen() : "");
        }
        std::this_thread::sleep_for(pause);
    }
}

}  // namespace bubbles::test

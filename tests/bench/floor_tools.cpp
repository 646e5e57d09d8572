// floor-tools LIST FIFO: the least that an agent's tools can cost. An MCP server that lists those in the file LIST,
// and does nothing for a call. It opens FIFO once Claude has taken them in, which ends a hook that reads it.
#include <fcntl.h>

#include <iostream>
#include <thread>

#include "common/error.hpp"
#include "common/fd.hpp"
#include "common/files.hpp"
#include "common/json.hpp"
#include "common/mcp.hpp"

int main(int argc, char** argv) try {
    using namespace bubbles;
    constexpr std::chrono::milliseconds claudes_timer(20);
    if (argc != 3) fail(Code::invalid, "usage: floor-tools LIST FIFO");
    const Record list = parse_json(read_file(argv[1]).value_or("")).record();
    for (std::string line; std::getline(std::cin, line);) {
        const Value request = parse_json(line);
        const Value& id = request["id"];
        const std::string& method = request["method"].text();
        if (id.is_null()) continue;
        if (method == "initialize") {
            std::cout << mcp::response(id, mcp::greeting(request["params"]["protocolVersion"].text(), ""));
        } else if (method == "tools/list") {
            std::cout << mcp::response(id, list);
        } else if (method == "tools/call") {
            const Record text{{"type", "text"}, {"text", request["params"]["name"].text() + " is done"}};
            std::cout << mcp::response(id, Record{{"content", List{text}}});
        } else {
            std::cout << mcp::error_response(id, mcp::no_such_method, "unknown method");
        }
        std::cout << '\n' << std::flush;
        if (method != "tools/list") continue;
        std::thread([fifo = argv[2], claudes_timer] {
            std::this_thread::sleep_for(claudes_timer);
            const Fd opened(open(fifo, O_WRONLY));
        }).detach();
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "floor-tools: " << error.what() << '\n';
    return 1;
}

#include "support/puppet.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <ostream>

#include "common/error.hpp"
#include "common/installation.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "common/unique_folder.hpp"
#include "support/patience.hpp"

namespace bubbles::test {
namespace {

constexpr const char* job_loop = R"(echo ready; while read -r job; do sh "$job" & done <"$0")";

// Open for reading as well, so that neither end waits for the other.
Fd make_fifo(const std::string& path) {
    checked(mkfifo(path.c_str(), 0600), "make a FIFO");
    return Fd(checked(open(path.c_str(), O_RDWR | O_CLOEXEC), "open a FIFO"));
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const ToolResult& result) {
    return stream << (result.refused ? "refused: " : "done: ") << result.text;
}

Puppet::Puppet(const Home& home, const std::string& persona, const Words& options)
    : home_(home), folder_(make_unique_folder(home.root() + "/puppet-")) {
    jobs_ = make_fifo(folder_ + "/jobs");
    const Words command{"--", "sh", "-c", job_loop, folder_ + "/jobs"};
    address_ = home.run(Words{"bubblesctl", "spawn", persona} + options + command).line();
    home.run({"bubblesctl", "wait", address_, "--state", "running", "--timeout", std::to_string(patience.count())})
        .succeeded();
}

std::string Puppet::start_job(const std::string& script) {
    std::string job = home_.write(fmt::format("{}/{}", folder_, ++last_id_), script);
    write_all(jobs_.get(), job + "\n");
    return job;
}

Outcome Puppet::run(const Words& argv, const std::string& input) {
    const std::string input_file = home_.write(folder_ + "/input", input);
    const std::string job =
        start_job(fmt::format("{} <{} >$0.out 2>$0.err; echo $? >$0.status", shell_quoted(argv), input_file));
    const std::string command = fmt::format("{} in {}", shortened(join(argv, " "), 300), address_);
    eventually(command, [&] { return home_.read(job + ".status").ends_with('\n'); });
    return {command, std::stoi(home_.read(job + ".status")), home_.read(job + ".out"), home_.read(job + ".err")};
}

Outcome Puppet::ctl(const Words& arguments, const std::string& input) {
    return run(Words{"bubblesctl"} + arguments, input);
}

Value Puppet::exchange(const std::string& method, const Record& parameters) {
    const int id = ++last_id_;
    const size_t start = home_.read(folder_ + "/mcp.out").rfind('\n') + 1;
    const Record request{{"jsonrpc", "2.0"}, {"id", id}, {"method", method}, {"params", parameters}};
    write_all(bridge_input_.get(), to_json(request) + "\n");
    Value response;
    const auto answered = [&] {
        const std::string output = home_.read(folder_ + "/mcp.out");
        for (const std::string& line : split(output.substr(start, output.rfind('\n') + 1 - start), '\n')) {
            if (response = parse_json(line); response["id"].integer() == id) return true;
        }
        return false;
    };
    eventually("an answer to " + method, answered, [&] { return home_.read(folder_ + "/mcp.err"); });
    return response;
}

Value Puppet::mcp(const std::string& method, const Record& parameters) {
    if (!bridge_input_) {
        bridge_input_ = make_fifo(folder_ + "/mcp.in");
        start_job(fmt::format("exec {0} <{1}/mcp.in >{1}/mcp.out 2>{1}/mcp.err",
                              shell_quoted({service_program("bubble-bridge"), "mcp"}), folder_));
        exchange("initialize", {{"protocolVersion", "2025-11-25"},
                                {"capabilities", Record()},
                                {"clientInfo", Record{{"name", "puppet"}, {"version", "1"}}}});
        write_all(bridge_input_.get(), R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
                                       "\n");
    }
    return exchange(method, parameters);
}

ToolResult Puppet::tool(const std::string& name, const Record& arguments) {
    const Value response = mcp("tools/call", {{"name", name}, {"arguments", arguments}});
    if (!response["error"].is_null()) return {true, response["error"]["message"].text()};
    ToolResult result{response["result"]["isError"].flag(), ""};
    for (const Value& block : response["result"]["content"].list()) result.text += block["text"].text();
    return result;
}

Words Puppet::tools() {
    const Value response = mcp("tools/list");
    Words names;
    for (const Value& entry : response["result"]["tools"].list()) names.push_back(entry["name"].text());
    return names;
}

}  // namespace bubbles::test

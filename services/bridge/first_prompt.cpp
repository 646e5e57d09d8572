#include "bridge/first_prompt.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "common/error.hpp"
#include "common/fd.hpp"
#include "common/first_prompt.hpp"
#include "common/process.hpp"

namespace bubbles::bridge {

void become_with_first_prompt(const std::vector<std::string>& argv) {
    // A pipe would not hold a long one.
    const Fd file(checked(memfd_create("prompt", MFD_CLOEXEC), "keep the prompt"));
    write_all(file.get(), take_first_prompt());
    lseek(file.get(), 0, SEEK_SET);
    checked(dup2(file.get(), STDIN_FILENO), "pass the prompt on");
    signal(SIGPIPE, SIG_DFL);
    execv(argv.at(0).c_str(), c_strings(argv).data());
    fail_errno("run " + argv.at(0));
}

}  // namespace bubbles::bridge

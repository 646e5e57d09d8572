// bubble-host: keeps one agent's terminal alive. Its arguments are only a label for `ps`.
#include <cstdio>

#include "host/host.hpp"

int main() {
    try {
        bubbles::host::Host(bubbles::Fd(bubbles::host_listener_descriptor)).run();
        return 0;
    } catch (const std::exception& error) {
        fprintf(stderr, "bubble-host: %s\n", error.what());
        return 1;
    }
}

// A dbus-daemon for one installation, where there is no user bus to be had.
#pragma once

#include <memory>

#include "keeper/child.hpp"

namespace bubbles::keeper {

class PrivateBus {
public:
    // Returns once it accepts connections, on a socket in `directory`.
    PrivateBus(const std::string& directory, const Environment& environment);
    ~PrivateBus();

    const std::string& address() const { return address_; }
    // Readable once it has ended.
    int descriptor() const { return daemon_->descriptor(); }
    bool is_up() const;

private:
    std::string socket_;
    std::string address_;
    std::unique_ptr<Child> daemon_;
};

}  // namespace bubbles::keeper

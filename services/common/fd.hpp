// Descriptors, and whole reads and writes.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace bubbles {

class Fd {
public:
    Fd() = default;
    explicit Fd(int descriptor) : descriptor_(descriptor) {}
    Fd(Fd&& other) noexcept : descriptor_(other.release()) {}
    Fd& operator=(Fd&& other) noexcept {
        reset(other.release());
        return *this;
    }
    ~Fd() { reset(); }

    int get() const { return descriptor_; }
    explicit operator bool() const { return descriptor_ >= 0; }
    int release() { return std::exchange(descriptor_, -1); }
    void reset(int descriptor = -1);

private:
    int descriptor_ = -1;
};

void set_nonblocking(int descriptor);

// Both block, even on a descriptor that does not.
void write_all(int descriptor, std::string_view bytes);
// Stops once it holds more than `limit` bytes, so that the caller can refuse an endless input.
std::string read_all(int descriptor, size_t limit = std::string::npos);

}  // namespace bubbles

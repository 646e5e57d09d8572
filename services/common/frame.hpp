// The encoding of the host protocol: little-endian 32-bit lengths, before the frame and before each field.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/host_protocol.hpp"

namespace bubbles {

struct Frame {
    Kind kind{};
    std::vector<std::string> fields;

    // Empty, or zero, where there is no such field.
    const std::string& text(size_t index) const;
    int64_t number(size_t index) const;
};

std::string encode(const Frame& frame);

// For a field that holds an argv or an environment; split(field, '\0') undoes it.
std::string nul_terminated(const std::vector<std::string>& items);

class FrameDecoder {
public:
    void feed(std::string_view bytes);
    // Nothing until a whole frame has come. Throws on one that is malformed or too large.
    std::optional<Frame> next();

private:
    std::string buffer_;
    size_t consumed_ = 0;
};

}  // namespace bubbles

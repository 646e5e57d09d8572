#include "common/frame.hpp"

#include <charconv>

#include "common/error.hpp"
#include "common/limits.hpp"

namespace bubbles {
namespace {

constexpr size_t length_size = 4;
constexpr size_t largest_frame = 2 * limits::agent_line_bytes;
constexpr size_t most_fields = 64;

void append_length(std::string& bytes, size_t length) {
    for (size_t index = 0; index < length_size; ++index) bytes += static_cast<char>(length >> (8 * index));
}

size_t length_at(std::string_view bytes) {
    size_t length = 0;
    for (size_t index = 0; index < length_size; ++index) {
        length |= size_t{static_cast<unsigned char>(bytes[index])} << (8 * index);
    }
    return length;
}

}  // namespace

const std::string& Frame::text(size_t index) const {
    static const std::string missing;
    return index < fields.size() ? fields[index] : missing;
}

int64_t Frame::number(size_t index) const {
    const std::string& digits = text(index);
    int64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

std::string encode(const Frame& frame) {
    size_t length = 1;
    for (const std::string& field : frame.fields) length += length_size + field.size();
    std::string bytes;
    bytes.reserve(length_size + length);
    append_length(bytes, length);
    bytes += static_cast<char>(frame.kind);
    for (const std::string& field : frame.fields) {
        append_length(bytes, field.size());
        bytes += field;
    }
    return bytes;
}

std::string nul_terminated(const std::vector<std::string>& items) {
    std::string bytes;
    for (const std::string& item : items) bytes.append(item).append(1, '\0');
    return bytes;
}

void FrameDecoder::feed(std::string_view bytes) {
    buffer_.erase(0, consumed_);
    consumed_ = 0;
    buffer_ += bytes;
}

std::optional<Frame> FrameDecoder::next() {
    std::string_view rest = std::string_view(buffer_).substr(consumed_);
    if (rest.size() < length_size) return std::nullopt;
    const size_t length = length_at(rest);
    if (length == 0 || length > largest_frame) throw Error(Code::invalid, "a frame has an impossible length");
    if (rest.size() < length_size + length) return std::nullopt;

    Frame frame{.kind = static_cast<Kind>(rest[length_size])};
    for (rest = rest.substr(length_size + 1, length - 1); !rest.empty();) {
        if (rest.size() < length_size || length_at(rest) > rest.size() - length_size ||
            frame.fields.size() == most_fields) {
            throw Error(Code::invalid, "a frame has a malformed field");
        }
        frame.fields.emplace_back(rest.substr(length_size, length_at(rest)));
        rest.remove_prefix(length_size + frame.fields.back().size());
    }
    consumed_ += length_size + length;
    if (consumed_ == buffer_.size()) {
        // One large frame must not cost an idle process its size for ever.
        std::string().swap(buffer_);
        consumed_ = 0;
    }
    return frame;
}

}  // namespace bubbles

#include "common/value.hpp"

#include <algorithm>

namespace bubbles {
namespace {

template <typename Held>
const Held& held_or_empty(const Value::Content& content) {
    static const Held empty{};
    const auto* held = std::get_if<Held>(&content);
    return held != nullptr ? *held : empty;
}

}  // namespace

// Defined here so that the variant's machinery is compiled once, not in every file that holds a Value.
Record::Record() = default;
Record::Record(std::initializer_list<Field> fields) : fields_(fields) {}
Record::Record(const Record& other) = default;
Record::Record(Record&& other) noexcept = default;
Record& Record::operator=(const Record& other) = default;
Record& Record::operator=(Record&& other) noexcept = default;
Record::~Record() = default;

const Value& Record::operator[](std::string_view key) const {
    static const Value null;
    const auto found = std::ranges::find(fields_, key, &Field::key);
    return found != fields_.end() ? found->value : null;
}

void Record::set(std::string_view key, Value value) {
    const auto found = std::ranges::find(fields_, key, &Field::key);
    if (found != fields_.end()) {
        found->value = std::move(value);
    } else {
        append(std::string(key), std::move(value));
    }
}

void Record::append(std::string key, Value value) {
    fields_.push_back({std::move(key), std::move(value)});
}

bool Record::empty() const {
    return fields_.empty();
}

const Field* Record::begin() const {
    return fields_.data();
}

const Field* Record::end() const {
    return fields_.data() + fields_.size();
}

Value::Value() = default;
Value::Value(bool flag) : content_(flag) {}
Value::Value(std::in_place_t, int64_t number) : content_(number) {}
Value::Value(double number) : content_(number) {}
Value::Value(const char* text) : content_(std::string(text)) {}
Value::Value(std::string_view text) : content_(std::string(text)) {}
Value::Value(std::string text) : content_(std::move(text)) {}
Value::Value(Bytes bytes) : content_(std::move(bytes)) {}
Value::Value(List list) : content_(std::move(list)) {}
Value::Value(Record record) : content_(std::move(record)) {}
Value::Value(const std::vector<std::string>& texts) : content_(List(texts.begin(), texts.end())) {}
Value::Value(const std::vector<Record>& records) : content_(List(records.begin(), records.end())) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

bool Value::flag() const {
    return held_or_empty<bool>(content_);
}

int64_t Value::integer() const {
    return held_or_empty<int64_t>(content_);
}

double Value::number() const {
    return is<int64_t>() ? static_cast<double>(integer()) : held_or_empty<double>(content_);
}

const std::string& Value::text() const {
    return is<Bytes>() ? std::get<Bytes>(content_).data : held_or_empty<std::string>(content_);
}

const List& Value::list() const {
    return held_or_empty<List>(content_);
}

const Record& Value::record() const {
    return held_or_empty<Record>(content_);
}

std::vector<std::string> Value::texts() const {
    std::vector<std::string> texts;
    for (const Value& item : list()) texts.push_back(item.text());
    return texts;
}

}  // namespace bubbles

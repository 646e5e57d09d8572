// Data on its way across an edge: the bus, JSON, MCP. Rules see structs instead.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace bubbles {

class Value;
struct Field;
using List = std::vector<Value>;

// Bytes that need not be text; `ay` on the bus.
struct Bytes {
    std::string data;
};

// Keys keep their order. A missing key reads as null.
class Record {
public:
    Record();
    Record(std::initializer_list<Field> fields);
    Record(const Record& other);
    Record(Record&& other) noexcept;
    Record& operator=(const Record& other);
    Record& operator=(Record&& other) noexcept;
    ~Record();

    const Value& operator[](std::string_view key) const;
    void set(std::string_view key, Value value);
    // For a key that is known to be new: set() searches.
    void append(std::string key, Value value);

    bool empty() const;
    const Field* begin() const;
    const Field* end() const;

private:
    std::vector<Field> fields_;
};

class Value {
public:
    using Content = std::variant<std::monostate, bool, int64_t, double, std::string, Bytes, List, Record>;

    Value();
    Value(bool flag);
    template <std::integral Integer>
    Value(Integer number) : Value(std::in_place, static_cast<int64_t>(number)) {}
    Value(double number);
    Value(const char* text);
    Value(std::string_view text);
    Value(std::string text);
    Value(Bytes bytes);
    Value(List list);
    Value(Record record);
    Value(const std::vector<std::string>& texts);
    Value(const std::vector<Record>& records);
    template <typename Held>
    Value(const std::optional<Held>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    const Content& content() const { return content_; }
    template <typename Held>
    bool is() const {
        return std::holds_alternative<Held>(content_);
    }
    bool is_null() const { return is<std::monostate>(); }

    // Each gives false, zero or empty for a value of another type. Options checks types strictly.
    bool flag() const;
    int64_t integer() const;
    double number() const;
    const std::string& text() const;
    const List& list() const;
    const Record& record() const;
    std::vector<std::string> texts() const;
    const Value& operator[](std::string_view key) const { return record()[key]; }

private:
    Value(std::in_place_t, int64_t number);

    Content content_;
};

struct Field {
    std::string key;
    Value value;
};

inline Value null_if_empty(std::string_view text) {
    return text.empty() ? Value() : Value(text);
}

}  // namespace bubbles

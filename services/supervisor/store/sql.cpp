#include "supervisor/store/sql.hpp"

#include "common/json.hpp"
#include "common/text.hpp"

namespace bubbles {

void Parameter::append_to_array(const Parameter& item) {
    std::string& array = *text_;
    array.pop_back();
    if (array.size() > 1) array += ',';
    if (!item.text_) {
        array += "NULL}";
        return;
    }
    array += '"';
    for (const char c : *item.text_) {
        if (c == '"' || c == '\\') array += '\\';
        array += c;
    }
    array += "\"}";
}

int64_t Row::integer() {
    return parse_integer(text()).value_or(0);
}

std::string Row::time() {
    // "2027-01-02 13:05:22.1+00", where the fraction drops its trailing zeros, and its point with them.
    constexpr std::string_view whole = "0000-00-00T00:00:00.000000Z";
    std::string time = text();
    if (time.empty()) return time;
    time.resize(time.size() - 3);
    time.at(whole.find('T')) = 'T';
    return time.append(whole.substr(time.size()));
}

std::vector<std::string> Row::texts() {
    const std::string json = text();
    return json.empty() || json == "[]" ? std::vector<std::string>() : parse_json(json).texts();
}

}  // namespace bubbles

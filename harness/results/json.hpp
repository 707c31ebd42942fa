#pragma once

#include <nlohmann/json.hpp>

namespace sumscan::bench {

using Json = nlohmann::ordered_json;

/// On one line, unless indented. A kernel's message need not be UTF-8.
inline std::string as_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Null if there is no such field, or no object to have it.
inline Json field_of(const Json& object, const char* key) { return object.contains(key) ? object.at(key) : Json(); }

}  // namespace sumscan::bench

#pragma once

#include <string>
#include <vector>

namespace sumscan::bench {

/// What may have slowed the GPU while a row was sampled.
struct Disturbances {
  static constexpr const char* throttled_name = "throttled";
  static constexpr const char* shared_name = "shared";

  bool throttled = false;
  bool shared = false;  // with another process

  void operator|=(Disturbances other) {
    throttled |= other.throttled;
    shared |= other.shared;
  }
  [[nodiscard]] bool any() const { return throttled || shared; }
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    if (throttled) all.emplace_back(throttled_name);
    if (shared) all.emplace_back(shared_name);
    return all;
  }
};

}  // namespace sumscan::bench

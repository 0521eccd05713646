// A view of glTF's JSON that checks each value as it is asked for.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "scene/model.hpp"

namespace penumbra::scene::gltf {

// A value that may be absent. Its members and elements are then absent too, and its getters return their fallback.
// They throw Error, which names the member, for a value of another type.
class Value {
 public:
  Value() = default;
  explicit Value(const nlohmann::json* json, std::string_view name) : json_(json), name_(name) {}

  explicit operator bool() const { return json_ != nullptr; }
  // The key must outlive the result.
  Value operator[](std::string_view key) const;
  [[nodiscard]] Value extension(std::string_view name) const { return (*this)["extensions"][name]; }

  [[nodiscard]] size_t size() const;  // Of an array.
  [[nodiscard]] std::vector<Value> elements() const;
  [[nodiscard]] Value element(int index) const;  // Throws Error if it does not exist.
  [[nodiscard]] std::vector<std::pair<std::string_view, Value>> members() const;

  [[nodiscard]] bool flag(bool fallback = false) const;
  [[nodiscard]] double number(double fallback) const;
  [[nodiscard]] std::string_view word(std::string_view fallback = {}) const;
  [[nodiscard]] std::vector<double> numbers() const;
  // Neither is negative. Section 2.7 lets either be written `1.0` or `1e2`.
  [[nodiscard]] size_t count(size_t fallback = 0) const;
  [[nodiscard]] int index(int fallback = kNone) const;

  template <glm::length_t kLength, class T>
  [[nodiscard]] glm::vec<kLength, T> vector(glm::vec<kLength, T> fallback) const {
    if (!json_) return fallback;
    const std::vector<double> values = exactly(kLength);
    for (int i = 0; i < kLength; ++i) fallback[i] = static_cast<T>(values[i]);
    return fallback;
  }
  [[nodiscard]] std::vector<double> exactly(size_t count) const;

  // The same text for values that are equal.
  [[nodiscard]] std::string key() const;

 private:
  [[noreturn]] void fail_to_be(std::string_view wanted) const;

  const nlohmann::json* json_ = nullptr;
  std::string_view name_;
};

// Throws Error that gives the line.
std::shared_ptr<const nlohmann::json> parse_json(std::string_view source);

}  // namespace penumbra::scene::gltf

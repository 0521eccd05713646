// The container of an IFC file: the entities of ISO 10303-21, each parsed when it is asked for.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "scene/error.hpp"

namespace penumbra::scene::ifc {

// The getters throw Error for a value of another kind.
struct Value {
  enum class Kind : uint8_t { kNull, kNumber, kString, kEnumeration, kReference, kList };

  Kind kind = Kind::kNull;
  double amount = 0;      // A number, or the id that is referred to.
  std::string_view word;  // A string as it is spelled; an enumeration; or the type of `TYPE(value)`, which is a list.
  std::vector<Value> items;

  explicit operator bool() const { return kind != Kind::kNull; }
  // Null past the end.
  const Value& operator[](size_t index) const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_or(double fallback) const { return *this ? number() : fallback; }
  [[nodiscard]] uint64_t id() const;
  [[nodiscard]] bool is_false() const { return word == "F"; }
  // A string in UTF-8.
  [[nodiscard]] std::string decoded() const;
};

struct Entity {
  uint64_t id = 0;
  std::string type;  // In capitals, without "IFC".
  Value arguments;

  const Value& operator[](size_t index) const { return arguments[index]; }
};

// Thrown for what is valid, but is not drawn.
struct Unsupported {
  std::string type;
};

class StepFile {
 public:
  // Throws Error if it is not IFC, or is cut short.
  explicit StepFile(std::string_view source);

  [[nodiscard]] std::string_view schema() const { return schema_; }
  // Throws Error if it does not exist or is malformed.
  [[nodiscard]] Entity operator[](const Value& reference) const { return entity(reference.id()); }
  [[nodiscard]] Entity entity(uint64_t id) const;
  // In the file's order.
  [[nodiscard]] std::vector<Entity> all_of(std::string_view type) const;
  // Those whose first argument is a string, as a GlobalId is.
  [[nodiscard]] std::span<const uint64_t> rooted_ids() const { return rooted_ids_; }

 private:
  void add_statement(std::string_view statement);

  std::string_view source_;
  std::string_view schema_;
  std::unordered_map<uint64_t, std::string_view> text_by_id_;
  std::unordered_map<std::string, std::vector<uint64_t>> ids_by_type_;
  std::vector<uint64_t> rooted_ids_;
};

// Counts the depth of a recursion through references, which a damaged file can make endless.
class Nesting {
 public:
  explicit Nesting(size_t& depth);
  Nesting(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  size_t& depth_;
};

}  // namespace penumbra::scene::ifc

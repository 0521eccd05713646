// The objects of an FBX file, version 6 or 7, with their properties and the connections between them.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "readers/fbx/records.hpp"
#include "scene/math.hpp"

namespace penumbra::scene::fbx {

struct Object;

struct Connection {
  const Object* object;
  std::string_view property;  // Of the object that is connected to; empty for that object as a whole.
};

struct Object {
  const Record* record = nullptr;
  const Record* defaults = nullptr;  // The template for its kind.
  std::string name;
  std::string_view subtype;         // Such as "Mesh" or "Skin".
  std::vector<Connection> inputs;   // What is connected to it, in the file's order.
  std::vector<Connection> outputs;  // What it is connected to.

  [[nodiscard]] std::string_view kind() const { return record->name; }
  [[nodiscard]] std::vector<const Object*> inputs_of(std::string_view kind, std::string_view subtype = {}) const;
  [[nodiscard]] const Object* input_to(std::string_view property) const;

  // Its own or its template's.
  [[nodiscard]] const Record& property(std::string_view key) const;
  [[nodiscard]] bool has_own(std::string_view key) const;
  [[nodiscard]] double number(std::string_view key, double fallback) const;
  [[nodiscard]] int choice(std::string_view key, int fallback) const;
  [[nodiscard]] glm::dvec3 vector(std::string_view key, double fallback) const;
};

class Document {
 public:
  // Throws Error for a damaged file, and for a version before 6.
  explicit Document(std::string_view file);
  Document(const Document&) = delete;

  [[nodiscard]] const Record& root() const { return root_; }
  [[nodiscard]] const std::deque<Object>& objects() const { return objects_; }
  [[nodiscard]] const Object& settings() const { return settings_; }
  [[nodiscard]] bool is_binary() const { return is_binary_; }

 private:
  Record root_;
  std::deque<Object> objects_;
  Object settings_;
  bool is_binary_;
};

}  // namespace penumbra::scene::fbx

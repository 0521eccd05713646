// Objects, and the tables that give them names. A table may be used from several threads at once.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/fork.hpp"
#include "state/free_names.hpp"
#include "state/gl.hpp"

namespace penumbra::state {

// The base of every GL object. An object lives while its name, a binding or an attachment holds it.
struct Object {
  explicit Object(GLuint object_name = 0) : name(object_name) {}

  GLuint name;
  std::string label;
};

template <typename T>
GLuint name_of(const std::shared_ptr<T>& object) {
  return object ? object->name : 0;
}

// A name is free, or reserved with no object yet (after glGen*, before the first bind), or has an object.
class UntypedNameTable {
 public:
  // Reserves the lowest free names.
  void generate(GLsizei count, GLuint* names);
  // Reserves `count` consecutive names and returns the first, or 0 if there is no such run.
  GLuint generate_range(GLuint count);
  [[nodiscard]] bool is_reserved(GLuint name) const;  // With or without an object.
  [[nodiscard]] std::shared_ptr<Object> find_object(GLuint name) const;
  // The reserved names in [first, last].
  [[nodiscard]] std::vector<GLuint> names_between(GLuint first, GLuint last) const;

 protected:
  enum class IfTaken : bool { kKeep, kReplace };

  std::shared_ptr<Object> put(GLuint name, std::shared_ptr<Object> object, IfTaken if_taken);
  std::shared_ptr<Object> release(GLuint name);

 private:
  struct Entry {
    std::shared_ptr<Object> object;
    bool reserved = false;
  };

  [[nodiscard]] const Entry* reserved_entry(GLuint name) const;
  Entry& reserve(GLuint name);

  mutable Mutex mutex_;
  std::vector<Entry> low_;        // By name, for the small names that nearly all programs use.
  std::map<GLuint, Entry> high_;  // Names that a program chose itself may be huge.
  FreeNames free_;
};

// T derives from Object. It may be incomplete wherever these functions are not called.
template <typename T>
class NameTable : public UntypedNameTable {
 public:
  // Null for 0, for a free name, and for one that is only reserved.
  [[nodiscard]] std::shared_ptr<T> find(GLuint name) const { return std::static_pointer_cast<T>(find_object(name)); }

  // The object of that name, made as T(name, arguments...) if there is none.
  template <typename... Arguments>
  std::shared_ptr<T> find_or_create(GLuint name, const Arguments&... arguments) {
    if (std::shared_ptr<T> found = find(name)) return found;
    return std::static_pointer_cast<T>(put(name, std::make_shared<T>(name, arguments...), IfTaken::kKeep));
  }

  void replace(GLuint name, std::shared_ptr<T> object) { put(name, std::move(object), IfTaken::kReplace); }

  // Frees the name, and returns its object if it had one.
  std::shared_ptr<T> remove(GLuint name) { return std::static_pointer_cast<T>(release(name)); }
};

}  // namespace penumbra::state

// The tables that give objects names.
#include "state/name_table.hpp"

#include <cstdint>
#include <span>
#include <utility>

namespace penumbra::state {
namespace {

constexpr GLuint kLowNameCount = 1 << 18;

}  // namespace

const UntypedNameTable::Entry* UntypedNameTable::reserved_entry(GLuint name) const {
  if (name < low_.size()) return low_[name].reserved ? &low_[name] : nullptr;
  const auto found = high_.find(name);
  return found == high_.end() ? nullptr : &found->second;
}

UntypedNameTable::Entry& UntypedNameTable::reserve(GLuint name) {
  if (name < kLowNameCount && name >= low_.size()) low_.resize(name + 1);
  Entry& entry = name < kLowNameCount ? low_[name] : high_[name];
  entry.reserved = true;
  return entry;
}

void UntypedNameTable::generate(GLsizei count, GLuint* names) {
  const std::scoped_lock lock(mutex_);
  for (GLuint& name : std::span(names, count)) {
    name = free_.take_any(1);
    if (name == 0) throw std::bad_alloc();
    reserve(name);
  }
}

GLuint UntypedNameTable::generate_range(GLuint count) {
  const std::scoped_lock lock(mutex_);
  const GLuint first = free_.take_any(count);
  for (GLuint i = 0; first != 0 && i < count; ++i) reserve(first + i);
  return first;
}

bool UntypedNameTable::is_reserved(GLuint name) const {
  const std::scoped_lock lock(mutex_);
  return reserved_entry(name) != nullptr;
}

std::shared_ptr<Object> UntypedNameTable::find_object(GLuint name) const {
  const std::scoped_lock lock(mutex_);
  const Entry* entry = reserved_entry(name);
  return entry ? entry->object : nullptr;
}

std::vector<GLuint> UntypedNameTable::names_between(GLuint first, GLuint last) const {
  const std::scoped_lock lock(mutex_);
  std::vector<GLuint> names;
  for (GLuint name = first; name <= last && name < low_.size(); ++name) {
    if (low_[name].reserved) names.push_back(name);
  }
  for (auto it = high_.lower_bound(first); it != high_.end() && it->first <= last; ++it) names.push_back(it->first);
  return names;
}

std::shared_ptr<Object> UntypedNameTable::put(GLuint name, std::shared_ptr<Object> object, IfTaken if_taken) {
  const std::scoped_lock lock(mutex_);
  free_.take(name);
  Entry& entry = reserve(name);
  // Swapped, so that an object which this replaces is destroyed outside the lock.
  if (!entry.object || if_taken == IfTaken::kReplace) std::swap(entry.object, object);
  return entry.object;
}

std::shared_ptr<Object> UntypedNameTable::release(GLuint name) {
  const std::scoped_lock lock(mutex_);
  if (!reserved_entry(name)) return nullptr;
  std::shared_ptr<Object> object = std::exchange(reserve(name), {}).object;
  high_.erase(name);
  if (name != 0) free_.give_back(name);
  return object;
}

}  // namespace penumbra::state

// The answer to a query, kept in its own type until the caller's is known.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "base/assert.hpp"
#include "state/gl.hpp"

namespace penumbra::state {

// The setters return true, so that a look-up can `return value.set(...)`.
class StateValue {
 public:
  static constexpr int kCapacity = 64;  // The list of compressed formats is the longest.

  // One or more booleans, integers, enumerants or reals.
  template <typename... Ts>
  bool set(Ts... values) {
    clear();
    (append(values), ...);
    return true;
  }

  // All the elements of an array.
  template <typename Range>
  bool set_all(const Range& values) {
    clear();
    for (const auto value : values) append(value);
    return true;
  }

  // Colours, normals and depths, whose range -1 to 1 an integer query maps to all of GLint.
  template <typename Range = std::initializer_list<double>>
  bool set_normalized(const Range& values) {
    set_all(values);
    kind_ = Kind::kNormalized;
    return true;
  }

  [[nodiscard]] int count() const { return count_; }

  // The conversions of GL 3.3, section 6.1.2.
  void store(GLboolean* out) const;
  void store(GLint* out) const;
  void store(GLuint* out) const;
  void store(GLint64* out) const;
  void store(GLfloat* out) const;
  void store(GLdouble* out) const;

 private:
  // An unsigned word is a mask or a name, whose bits a GLint takes unchanged.
  enum class Kind : uint8_t { kInteger, kUnsignedWord, kReal, kNormalized };

  void clear() {
    count_ = 0;
    kind_ = Kind::kInteger;
  }

  template <typename T>
  void append(T value) {
    PENUMBRA_ASSERT(count_ < kCapacity);
    if constexpr (std::is_floating_point_v<T>) {
      kind_ = Kind::kReal;
    } else {
      if (std::is_same_v<T, GLuint> && kind_ == Kind::kInteger) kind_ = Kind::kUnsignedWord;
      integers_[count_] = static_cast<int64_t>(value);
    }
    reals_[count_++] = static_cast<double>(value);
  }

  [[nodiscard]] int64_t as_integer(int index, int64_t lowest, int64_t highest) const;

  Kind kind_ = Kind::kInteger;
  int count_ = 0;
  std::array<int64_t, kCapacity> integers_;
  std::array<double, kCapacity> reals_;
};

// To the nearest GLint; NaN becomes 0.
GLint round_to_int(double value);

}  // namespace penumbra::state

// The forms to which wrappers reduce the type variants of a command.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <variant>

#include "api/common.hpp"
#include "state/state_value.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {

// What a glUniform* command supplies for each array element. A vector is one column.
struct UniformShape {
  enum Base : uint8_t { kFloat, kInt, kUint, kDouble = 4 };

  Base base;
  uint8_t columns;
  uint8_t rows;
};

// Maps an integer type's range to 0..1 or -1..1, by the rule of ES 3.0 and GL 4.2, under which 0 is exact.
template <typename T>
constexpr float normalized_float(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<float>(value);
  } else if constexpr (sizeof(T) < sizeof(float)) {
    return std::max(static_cast<float>(value) / std::numeric_limits<T>::max(), -1.0F);
  } else {
    return std::max(static_cast<float>(static_cast<double>(value) / std::numeric_limits<T>::max()), -1.0F);
  }
}

// How many values a command such as glLightfv reads for `pname`.
GLsizei parameter_count(GLenum pname);

// The name and the values that any variant of a command such as glTexParameter or glLight brings.
struct Parameter {
  // `given` is a number or a pointer to numbers. Integer colours are normalised.
  template <typename Given>
  static Parameter of(GLenum pname, Given given) {
    if constexpr (std::is_pointer_v<Given>) {
      Parameter parameter{pname};
      for (GLsizei i = parameter_count(pname) - 1; i >= 0; --i) {
        parameter.values[i] = is_color(pname) ? normalized_float(given[i]) : static_cast<float>(given[i]);
        parameter.integers[i] = round_to_int(given[i]);
      }
      return parameter;
    } else {
      return {parameter_count(pname) == 1 ? pname : GL_NONE, {static_cast<float>(given)}, {round_to_int(given)}};
    }
  }
  // For the variants that end in Iiv and Iuiv, whose colours keep their bits.
  static Parameter raw(GLenum pname, const void* given);

  [[nodiscard]] float scalar() const { return values[0]; }
  [[nodiscard]] bool truth() const { return values[0] != 0; }
  [[nodiscard]] GLenum enumerant(int index = 0) const { return static_cast<GLenum>(integers[index]); }
  [[nodiscard]] std::array<float, 3> vector3() const { return {values[0], values[1], values[2]}; }

  GLenum name;  // GL_NONE, which no command takes, if a scalar variant named a vector.
  Float4 values{};
  Int4 integers{};  // The same, rounded.

 private:
  static bool is_color(GLenum pname);
};

// Where any variant of a query such as glGetTexParameter wants its result.
struct Answer {
  void give(const StateValue& value) const;

  std::variant<GLboolean*, GLint*, GLuint*, GLint64*, GLfloat*, GLdouble*> out;  // Nothing is stored if it is null.
  bool is_raw = false;  // For the variants that end in Iiv and Iuiv.
};

// The object that a command acts on: the one bound to a target or, by direct state access, the one of a name.
// A function whose parameter has this type serves both commands, such as glBufferData and glNamedBufferData.
struct Selector {
  GLuint value;
  bool is_name = false;

  [[nodiscard]] GLenum target() const { return is_name ? GL_NONE : value; }
};

// Unpacks `count` components of a 2_10_10_10 word over (0, 0, 0, 1). Raises an error for any other type.
bool unpack_attribute(Context& ctx, GLenum type, bool normalized, int count, GLuint word, Float4& out);

}  // namespace penumbra::api

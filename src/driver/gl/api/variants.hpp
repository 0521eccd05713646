// The forms to which wrappers reduce the type variants of a command.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "api/common.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {

// What a glUniform* command supplies for each array element. A vector is one column.
struct UniformShape {
  enum Base : uint8_t { kFloat, kInt, kUint };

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

// Unpacks `count` components of a 2_10_10_10 word over (0, 0, 0, 1). Raises an error for any other type.
bool unpack_attribute(Context& ctx, GLenum type, bool normalized, int count, GLuint word, Float4& out);

}  // namespace penumbra::api

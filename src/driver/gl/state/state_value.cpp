// Converts the answer to a query into the caller's type.
#include "state/state_value.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace penumbra::state {

int64_t StateValue::as_integer(int index, int64_t lowest, int64_t highest) const {
  if (kind_ == Kind::kInteger || kind_ == Kind::kUnsignedWord) return std::clamp(integers_[index], lowest, highest);
  double real = reals_[index];
  if (std::isnan(real)) return 0;
  if (kind_ == Kind::kNormalized) real = std::clamp(real, -1.0, 1.0) * std::numeric_limits<GLint>::max();
  if (real <= static_cast<double>(lowest)) return lowest;
  if (real >= static_cast<double>(highest)) return highest;
  return std::llround(real);
}

void StateValue::store(GLboolean* out) const {
  for (int i = 0; i < count_; ++i) out[i] = reals_[i] != 0 ? GL_TRUE : GL_FALSE;
}

void StateValue::store(GLint* out) const {
  const int64_t highest =
      kind_ == Kind::kUnsignedWord ? std::numeric_limits<GLuint>::max() : std::numeric_limits<GLint>::max();
  for (int i = 0; i < count_; ++i)
    out[i] = static_cast<GLint>(as_integer(i, std::numeric_limits<GLint>::min(), highest));
}

void StateValue::store(GLuint* out) const {
  for (int i = 0; i < count_; ++i) {
    out[i] = static_cast<GLuint>(as_integer(i, std::numeric_limits<GLint>::min(), std::numeric_limits<GLuint>::max()));
  }
}

void StateValue::store(GLint64* out) const {
  for (int i = 0; i < count_; ++i) {
    out[i] = as_integer(i, std::numeric_limits<GLint64>::min(), std::numeric_limits<GLint64>::max());
  }
}

void StateValue::store(GLfloat* out) const {
  for (int i = 0; i < count_; ++i) out[i] = static_cast<GLfloat>(reals_[i]);
}

void StateValue::store(GLdouble* out) const { std::copy_n(reals_.begin(), count_, out); }

GLint round_to_int(double value) {
  return std::isnan(value) ? 0 : static_cast<GLint>(std::lround(std::clamp<double>(value, INT32_MIN, INT32_MAX)));
}

}  // namespace penumbra::state

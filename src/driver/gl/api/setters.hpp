// What the setters of render state share.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <type_traits>

#include "api/common.hpp"
#include "state/render_state.hpp"

namespace penumbra::api {

// Programs often set what is already so, and the next draw should not pay for it.
template <typename T>
void change(Context& ctx, T& setting, const std::type_identity_t<T>& value, Dirty dirty) {
  if (setting == value) return;
  setting = value;
  ctx.touch(dirty);
}

// The one element of that index, as a span. Empty after an error.
template <typename T, size_t kCount>
std::span<T> select_index(Context& ctx, std::array<T, kCount>& all, GLuint index) {
  if (index < kCount) return {&all[index], 1};
  ctx.error(GL_INVALID_VALUE, "index is beyond the draw buffers or the viewports");
  return {};
}

// NaN becomes 0.
template <typename T>
constexpr T clamp_to_unit(T value) {
  return value > 0 ? std::min(value, T{1}) : T{0};
}

// The part of a pair that `face` selects. Empty after an error.
template <typename T>
std::span<T> select_faces(Context& ctx, std::array<T, 2>& pair, GLenum face) {
  if (face == GL_FRONT_AND_BACK) return pair;
  if (face == GL_FRONT || face == GL_BACK) return {&pair[face == GL_FRONT ? kFrontFace : kBackFace], 1};
  ctx.error(GL_INVALID_ENUM, "face is not GL_FRONT, GL_BACK or GL_FRONT_AND_BACK");
  return {};
}

}  // namespace penumbra::api

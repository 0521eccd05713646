// Sets of GL enumerants, each in the order of the pipeline's enumeration, so that one list validates and translates.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>

#include "state/gl.hpp"

namespace penumbra::state {

inline constexpr std::array<GLenum, 8> kStencilOps{GL_KEEP, GL_ZERO,   GL_REPLACE,   GL_INCR,
                                                   GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};

inline constexpr int kFirstAdvancedEquation = 5;
inline constexpr std::array<GLenum, 20> kBlendEquations{
    GL_FUNC_ADD,       GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN,           GL_MAX,
    GL_MULTIPLY_KHR,   GL_SCREEN_KHR,    GL_OVERLAY_KHR,           GL_DARKEN_KHR,    GL_LIGHTEN_KHR,
    GL_COLORDODGE_KHR, GL_COLORBURN_KHR, GL_HARDLIGHT_KHR,         GL_SOFTLIGHT_KHR, GL_DIFFERENCE_KHR,
    GL_EXCLUSION_KHR,  GL_HSL_HUE_KHR,   GL_HSL_SATURATION_KHR,    GL_HSL_COLOR_KHR, GL_HSL_LUMINOSITY_KHR};

// clang-format off
inline constexpr std::array<GLenum, 19> kBlendFactors{
    GL_ZERO, GL_ONE,
    GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
    GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA,
    GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_COLOR, GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA,
    GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR, GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA,
    GL_SRC_ALPHA_SATURATE};

inline constexpr std::array<GLenum, 13> kAttributeTypes{
    GL_BYTE, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_INT, GL_UNSIGNED_INT,
    GL_HALF_FLOAT, GL_FLOAT, GL_DOUBLE, GL_FIXED, GL_INT_2_10_10_10_REV, GL_UNSIGNED_INT_2_10_10_10_REV,
    GL_UNSIGNED_INT_10F_11F_11F_REV};
// clang-format on

// -1 if it is absent.
template <size_t kCount>
constexpr int index_in(const std::array<GLenum, kCount>& set, GLenum name) {
  for (size_t i = 0; i < kCount; ++i) {
    if (set[i] == name) return static_cast<int>(i);
  }
  return -1;
}

constexpr bool is_among(GLenum name, std::initializer_list<GLenum> set) {
  bool found = false;
  for (const GLenum member : set) found |= member == name;
  return found;
}

constexpr bool is_second_source_factor(GLenum factor) {
  return is_among(factor, {GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR, GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA});
}

}  // namespace penumbra::state

// Sets of primitive modes: bit m stands for the mode whose enumerant is m.
#pragma once

#include <cstdint>

#include "state/context.hpp"
#include "state/gl.hpp"

namespace penumbra::state {

using Modes = uint32_t;

constexpr Modes mode_bit(GLenum mode) { return mode <= GL_PATCHES ? Modes{1} << mode : 0; }

inline constexpr Modes kPointModes = mode_bit(GL_POINTS);
inline constexpr Modes kLineModes = mode_bit(GL_LINES) | mode_bit(GL_LINE_LOOP) | mode_bit(GL_LINE_STRIP);
inline constexpr Modes kTriangleModes =
    mode_bit(GL_TRIANGLES) | mode_bit(GL_TRIANGLE_STRIP) | mode_bit(GL_TRIANGLE_FAN);
inline constexpr Modes kPolygonModes = mode_bit(GL_QUADS) | mode_bit(GL_QUAD_STRIP) | mode_bit(GL_POLYGON);
inline constexpr Modes kLineAdjacencyModes = mode_bit(GL_LINES_ADJACENCY) | mode_bit(GL_LINE_STRIP_ADJACENCY);
inline constexpr Modes kTriangleAdjacencyModes =
    mode_bit(GL_TRIANGLES_ADJACENCY) | mode_bit(GL_TRIANGLE_STRIP_ADJACENCY);

inline Modes modes_of(Api api) {
  return kPointModes | kLineModes | kTriangleModes | (api == Api::kCompat ? kPolygonModes : 0) |
         (has_feature(api, Feature::kGeometryShader) ? kLineAdjacencyModes | kTriangleAdjacencyModes : 0) |
         (has_feature(api, Feature::kTessellationShader) ? mode_bit(GL_PATCHES) : 0);
}

// GL_POINTS, GL_LINES or GL_TRIANGLES.
constexpr GLenum basic_primitive(GLenum mode) {
  if (mode == GL_POINTS) return GL_POINTS;
  return (mode_bit(mode) & (kLineModes | kLineAdjacencyModes)) != 0 ? GL_LINES : GL_TRIANGLES;
}

// The modes that have the same basic primitive.
constexpr Modes modes_like(GLenum mode) {
  if (mode == GL_POINTS || mode == GL_PATCHES) return mode_bit(mode);
  return basic_primitive(mode) == GL_LINES ? kLineModes | kLineAdjacencyModes
                                           : kTriangleModes | kPolygonModes | kTriangleAdjacencyModes;
}

}  // namespace penumbra::state

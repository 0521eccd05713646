// Texture look-ups one at a time, in doubles, as GL 3.3 core words them in section 3.8.
#pragma once

#include <array>
#include <optional>

#include "pipeline/texture.hpp"

namespace penumbra::shader_test {

using Color = std::array<double, 4>;
using Point = std::array<double, 4>;  // The array layer follows the spatial coordinates.
using Offset = std::array<int, 3>;

// A result is empty where it is so near a discontinuity that rounding may decide it, or GL leaves it open.
class ReferenceSampler {
 public:
  explicit ReferenceSampler(pipeline::Texture texture);

  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] int size(int axis, int level) const;
  [[nodiscard]] bool is_array() const { return is_array_; }

  // Before any bias or clamp.
  [[nodiscard]] double lod_of_steps(const Point& at, const Point& along_x, const Point& along_y) const;
  [[nodiscard]] std::optional<Color> filter(const Point& at, double lod, const Offset& offset, double reference) const;
  [[nodiscard]] std::optional<Color> gather(const Point& at, int component, const Offset& offset,
                                            double reference) const;
  [[nodiscard]] Color fetch(Offset texel, int layer, int level) const;

 private:
  struct Place {
    Point coords;
    int layer = 0;  // Or face.
  };

  [[nodiscard]] Place place_of(const Point& at) const;
  [[nodiscard]] double position(const Place& place, int axis, int level, int offset) const;
  [[nodiscard]] std::optional<Color> filter_level(const Place& place, int level, bool linear, const Offset& offset,
                                                  double reference) const;
  [[nodiscard]] std::optional<Color> wrapped_texel(Offset texel, int layer, int level, bool linear,
                                                   double reference) const;
  [[nodiscard]] std::optional<Color> decode(const void* texel, double reference) const;
  [[nodiscard]] Color swizzled(const Color& color) const;

  pipeline::Texture texture_;
  int dimensions_;
  bool is_array_;
  bool is_cube_;
};

}  // namespace penumbra::shader_test

#include "shader/reference_sampler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "format/texel.hpp"

namespace penumbra::shader_test {
namespace {

using pipeline::TextureShape;
using pipeline::Wrap;

// Table 3.19: the axes of sc, tc and ma, counted from 1, with their signs.
constexpr int kCubeAxes[6][3] = {{-3, -2, 1}, {3, -2, -1}, {1, 3, 2}, {1, -3, -2}, {1, -2, 3}, {-1, -2, -3}};

double along_cube_axis(const Point& direction, int axis) { return direction[std::abs(axis) - 1] * (axis < 0 ? -1 : 1); }

int face_of(const Point& direction) {
  int face = 0;
  for (int other = 1; other < 6; ++other)
    if (along_cube_axis(direction, kCubeAxes[other][2]) > along_cube_axis(direction, kCubeAxes[face][2])) face = other;
  return face;
}

Point on_face(const Point& direction, int face) {
  const auto part = [&](int k) { return along_cube_axis(direction, kCubeAxes[face][k]); };
  return {(part(0) / part(2) + 1) / 2, (part(1) / part(2) + 1) / 2};
}

Point direction_of(int face, double s, double t) {
  const double parts[3] = {2 * s - 1, 2 * t - 1, 1};
  Point direction{};
  for (int k = 0; k < 3; ++k)
    direction[std::abs(kCubeAxes[face][k]) - 1] = parts[k] * (kCubeAxes[face][k] < 0 ? -1 : 1);
  return direction;
}

bool is_nearly_whole(double number) { return std::abs(number - std::round(number)) < 1e-3; }

// Table 3.20. An index outside the level stands for the border.
int wrapped(Wrap wrap, int index, int size, bool linear) {
  const auto modulo = [](int a, int b) { return (a % b + b) % b; };
  const auto mirror = [](int a) { return a >= 0 ? a : -(1 + a); };
  if (wrap == Wrap::kRepeat) return modulo(index, size);
  if (wrap == Wrap::kMirroredRepeat) return size - 1 - mirror(modulo(index, 2 * size) - size);
  if (wrap == Wrap::kMirrorClampToEdge) return std::min(mirror(index), size - 1);
  return wrap == Wrap::kClampToEdge || (wrap == Wrap::kClamp && !linear) ? std::clamp(index, 0, size - 1) : index;
}

}  // namespace

ReferenceSampler::ReferenceSampler(pipeline::Texture texture) : texture_(std::move(texture)) {
  const TextureShape shape = texture_.shape;
  dimensions_ = shape == TextureShape::k1D || shape == TextureShape::k1DArray ? 1 : shape == TextureShape::k3D ? 3 : 2;
  is_array_ = shape == TextureShape::k1DArray || shape == TextureShape::k2DArray;
  is_cube_ = shape == TextureShape::kCube;
}

int ReferenceSampler::size(int axis, int level) const {
  const resource::Image& image = *texture_.levels[level];
  return std::array{image.width(), image.height(), image.layers()}[axis];
}

double ReferenceSampler::lod_of_steps(const Point& at, const Point& along_x, const Point& along_y) const {
  const auto length = [&](Point step) {
    if (is_cube_) {
      constexpr double kTiny = 1e-6;
      const Point from = on_face(at, face_of(at));
      const Point to =
          on_face({at[0] + kTiny * step[0], at[1] + kTiny * step[1], at[2] + kTiny * step[2]}, face_of(at));
      step = {(to[0] - from[0]) / kTiny, (to[1] - from[1]) / kTiny};
    }
    double squared = 0;
    for (int axis = 0; axis < dimensions_; ++axis)
      squared += std::pow(step[axis] * (texture_.shape == TextureShape::kRectangle ? 1 : size(axis, 0)), 2);
    return std::sqrt(squared);
  };
  return std::log2(std::max(length(along_x), length(along_y)));
}

ReferenceSampler::Place ReferenceSampler::place_of(const Point& at) const {
  if (is_cube_) return {on_face(at, face_of(at)), face_of(at)};
  return {at, is_array_ ? std::clamp(static_cast<int>(std::floor(at[dimensions_] + 0.5)), 0, size(2, 0) - 1) : 0};
}

double ReferenceSampler::position(const Place& place, int axis, int level, int offset) const {
  const double texels = size(axis, level);
  const double scaled = place.coords[axis] * (texture_.shape == TextureShape::kRectangle ? 1 : texels) + offset;
  return texture_.sampling.wrap[axis] == Wrap::kClamp ? std::clamp(scaled, 0.0, texels) : scaled;
}

std::optional<Color> ReferenceSampler::filter(const Point& at, double lod, const Offset& offset,
                                              double reference) const {
  const pipeline::Sampling& sampling = texture_.sampling;
  lod = std::clamp<double>(lod + sampling.lod_bias, sampling.min_lod, sampling.max_lod);
  const bool linear = (lod > 0 ? sampling.min_filter : sampling.mag_filter) == pipeline::Filter::kLinear;
  const int last = sampling.mip_filter == pipeline::MipFilter::kNone ? 0 : static_cast<int>(texture_.levels.size()) - 1;
  lod = std::clamp<double>(lod, 0, last);
  if (sampling.mip_filter == pipeline::MipFilter::kNearest) lod = std::ceil(lod + 0.5) - 1;

  const int level = static_cast<int>(lod);
  std::optional<Color> first = filter_level(place_of(at), level, linear, offset, reference);
  const std::optional<Color> second = filter_level(place_of(at), std::min(level + 1, last), linear, offset, reference);
  if (!first || !second) return std::nullopt;
  for (int c = 0; c < 4; ++c) (*first)[c] = std::lerp((*first)[c], (*second)[c], lod - level);
  return swizzled(*first);
}

std::optional<Color> ReferenceSampler::filter_level(const Place& place, int level, bool linear, const Offset& offset,
                                                    double reference) const {
  Color sum{};
  for (int corner = 0; corner < (linear ? 1 << dimensions_ : 1); ++corner) {
    Offset texel{};
    double weight = 1;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const double u = position(place, axis, level, offset[axis]) - (linear ? 0.5 : 0);
      if (!linear && is_nearly_whole(u)) return std::nullopt;
      const int side = corner >> axis & 1;
      texel[axis] = static_cast<int>(std::floor(u)) + side;
      if (linear) weight *= side ? u - std::floor(u) : 1 - (u - std::floor(u));
    }
    const std::optional<Color> color = wrapped_texel(texel, place.layer, level, linear, reference);
    if (!color) return std::nullopt;
    for (int c = 0; c < 4; ++c) sum[c] += weight * (*color)[c];
  }
  return sum;
}

std::optional<Color> ReferenceSampler::gather(const Point& at, int component, const Offset& offset,
                                              double reference) const {
  const Place place = place_of(at);
  const double u = position(place, 0, 0, offset[0]) - 0.5;
  const double v = position(place, 1, 0, offset[1]) - 0.5;
  if (is_nearly_whole(u) || is_nearly_whole(v)) return std::nullopt;
  constexpr int kSides[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
  Color gathered{};
  for (int k = 0; k < 4; ++k) {
    const Offset texel{static_cast<int>(std::floor(u)) + kSides[k][0], static_cast<int>(std::floor(v)) + kSides[k][1]};
    const std::optional<Color> color = wrapped_texel(texel, place.layer, 0, true, reference);
    if (!color) return std::nullopt;
    gathered[k] = texture_.sampling.compare ? (*color)[0] : swizzled(*color)[component];
  }
  return gathered;
}

Color ReferenceSampler::fetch(Offset texel, int layer, int level) const {
  return swizzled(*decode(texture_.levels[level]->texel(texel[0], texel[1], layer + texel[2]), 0));
}

std::optional<Color> ReferenceSampler::wrapped_texel(Offset texel, int layer, int level, bool linear,
                                                     double reference) const {
  const auto is_outside = [&](int axis) { return texel[axis] < 0 || texel[axis] >= size(axis, level); };
  if (is_cube_ && texture_.sampling.seamless_cube) {
    if (is_outside(0) && is_outside(1)) return std::nullopt;
    // Just over the edge lies the next face's texel.
    const int side = size(0, level);
    const auto centre = [&](int axis) { return std::clamp((texel[axis] + 0.5) / side, -1e-6, 1 + 1e-6); };
    const Place next = place_of(direction_of(layer, centre(0), centre(1)));
    texel = {static_cast<int>(next.coords[0] * side), static_cast<int>(next.coords[1] * side)};
    layer = next.layer;
  }
  for (int axis = 0; axis < dimensions_; ++axis) {
    texel[axis] = wrapped(texture_.sampling.wrap[axis], texel[axis], size(axis, level), linear);
    if (is_outside(axis))
      return decode(format::pack_texel(texture_.format, texture_.sampling.border).data(), reference);
  }
  return decode(texture_.levels[level]->texel(texel[0], texel[1], layer + texel[2]), reference);
}

std::optional<Color> ReferenceSampler::decode(const void* texel, double reference) const {
  const format::Info& info = format::info(texture_.format);
  const format::Word4 words = format::unpack_texel(texture_.format, texel);
  Color color{};
  for (int c = 0; c < 4; ++c)
    color[c] = info.is_integer() ? static_cast<double>(static_cast<int32_t>(words[c])) : std::bit_cast<float>(words[c]);
  if (!texture_.sampling.compare) return color;
  if (!info.float_key) reference = std::clamp(reference, 0.0, 1.0);
  if (reference != color[0] && std::abs(reference - color[0]) < 1e-4) return std::nullopt;
  const int outcome = reference < color[0] ? 0 : reference == color[0] ? 1 : 2;
  return Color{static_cast<double>(static_cast<int>(texture_.sampling.comparison) >> outcome & 1), 0, 0, 1};
}

Color ReferenceSampler::swizzled(const Color& color) const {
  const std::array<double, 6> sources{color[0], color[1], color[2], color[3], 0, 1};
  Color result{};
  for (int c = 0; c < 4; ++c) result[c] = sources[static_cast<int>(texture_.swizzle[c])];
  return result;
}

}  // namespace penumbra::shader_test

// Rays against single elements, and texture look-ups without the driver.
#include "render/lenses/surface.hpp"

#include <algorithm>
#include <cmath>

namespace penumbra::render {
namespace {

size_t wrapped(double texel, int size, scene::Wrap wrap) {
  if (wrap != scene::Wrap::kClamp) {
    const double period = wrap == scene::Wrap::kMirror ? 2.0 * size : size;
    texel -= period * std::floor(texel / period);
    if (texel >= size) texel = period - 1 - texel;
  }
  return texel > 0 ? static_cast<size_t>(std::min(texel, size - 1.0)) : 0;
}

std::array<float, 256> make_linear_table() {
  std::array<float, 256> table{};
  for (size_t i = 0; i < table.size(); ++i) table[i] = scene::srgb_to_linear(static_cast<float>(i) / 255);
  return table;
}

const std::array<float, 256> kLinearOfByte = make_linear_table();

// The colour is taken for sRGB. White if there is no such map.
glm::dvec4 look_up(const scene::Snapshot& scene, const scene::Texture& texture, const scene::Geometry& geometry,
                   const SurfacePoint& point) {
  if (texture.image == scene::kNone || geometry.uvs[texture.uv_set].empty()) return glm::dvec4(1);
  const scene::Image& image = *scene.images[texture.image];
  const glm::dvec2 uv =
      glm::dmat3(texture.uv_transform) * glm::dvec3(interpolate(geometry, geometry.uvs[texture.uv_set], point), 1);
  const auto texel = [&](const glm::dvec2& at) {
    const uint8_t* rgba = &image.rgba[4 * (wrapped(at.y, image.height, texture.wrap_v) * image.width +
                                           wrapped(at.x, image.width, texture.wrap_u))];
    return glm::dvec4(kLinearOfByte[rgba[0]], kLinearOfByte[rgba[1]], kLinearOfByte[rgba[2]], rgba[3] / 255.0);
  };
  const glm::dvec2 place = uv * glm::dvec2(image.width, image.height);
  if (texture.nearest) return texel(glm::floor(place));
  const glm::dvec2 first = glm::floor(place - 0.5);
  const glm::dvec2 share = place - 0.5 - first;
  return glm::mix(glm::mix(texel(first), texel(first + glm::dvec2(1, 0)), share.x),
                  glm::mix(texel(first + glm::dvec2(0, 1)), texel(first + 1.0), share.x), share.y);
}

}  // namespace

std::array<uint32_t, 3> corners_of(const scene::Geometry& geometry, size_t element) {
  const size_t count = scene::vertices_per_element(geometry.topology);
  const auto corner = [&](size_t i) { return scene::vertex_at(geometry, element * count + std::min(i, count - 1)); };
  return {corner(0), corner(1), corner(2)};
}

SurfacePoint locate(const scene::Geometry& geometry, const glm::dmat4& placed, uint32_t element,
                    const glm::dvec3& origin, const glm::dvec3& unit_direction) {
  const std::array<uint32_t, 3> corners = corners_of(geometry, element);
  const auto corner = [&](int i) {
    return glm::dvec3(placed * glm::dvec4(geometry.positions[corners[i]], 1)) - origin;
  };
  const glm::dvec3 first = corner(0);
  const glm::dvec3 to_second = corner(1) - first;
  if (geometry.topology == scene::Topology::kTriangles) {
    const glm::dvec3 to_third = corner(2) - first;
    const glm::dvec3 normal = glm::cross(to_second, to_third);
    if (const double facing = glm::dot(unit_direction, normal); facing != 0) {
      const glm::dvec3 sideways = glm::cross(unit_direction, first) / facing;
      const double second = -glm::dot(sideways, to_third);
      const double third = glm::dot(sideways, to_second);
      return {element, {1 - second - third, second, third}, glm::dot(first, normal) / facing, facing < 0};
    }
  }
  const glm::dvec3 across = to_second - unit_direction * glm::dot(to_second, unit_direction);
  const double length = glm::dot(across, across);
  const double share = length > 0 ? std::clamp(-glm::dot(first, across) / length, 0.0, 1.0) : 0;
  return {element, {1 - share, share, 0}, glm::dot(first + to_second * share, unit_direction)};
}

glm::dvec4 base_color_at(const scene::Snapshot& scene, const scene::Material& material, const scene::Geometry& geometry,
                         const SurfacePoint& point) {
  glm::dvec4 color =
      glm::dvec4(material.base_color) * look_up(scene, material.textures[scene::kBaseColorMap], geometry, point);
  if (!geometry.colors.empty()) color *= interpolate(geometry, geometry.colors, point);
  color.a *= look_up(scene, material.textures[scene::kOpacityMap], geometry, point).a;
  return color;
}

uint8_t to_srgb_byte(double linear) {
  if (!(linear > 0)) return 0;
  const double encoded = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
  return static_cast<uint8_t>(std::lrint(255 * std::min(encoded, 1.0)));
}

}  // namespace penumbra::render

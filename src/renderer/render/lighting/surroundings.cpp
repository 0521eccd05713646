// Finding the lamps in a panorama, and summing up the rest.
#include "render/lighting/surroundings.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace penumbra::render {
namespace {

using scene::Panorama;
using std::numbers::pi;

double luminance_of(const glm::dvec3& color) { return glm::dot(color, glm::dvec3(0.2126, 0.7152, 0.0722)); }

// Calls `visit` with each texel's index, direction and solid angle.
void for_each_texel(const Panorama& panorama, const auto& visit) {
  std::vector<glm::dvec2> headings;
  for (int x = 0; x < panorama.width; ++x) {
    const double turn = 2 * pi * ((x + 0.5) / panorama.width - 0.5);
    headings.emplace_back(std::cos(turn), std::sin(turn));
  }
  size_t index = 0;
  for (int y = 0; y < panorama.height; ++y) {
    const double down = pi * (y + 0.5) / panorama.height;
    const double ring = std::sin(down);
    const double height = std::cos(down);
    const double area = 4 * pi / panorama.width * ring * std::sin(pi / 2 / panorama.height);
    for (const glm::dvec2& heading : headings)
      visit(index++, glm::dvec3(heading.x * ring, height, heading.y * ring), area);
  }
}

// The part of a texel's light that is far above the mean.
struct Glare {
  size_t texel;
  glm::dvec3 direction;
  glm::dvec3 excess;
  double area;

  [[nodiscard]] double power() const { return luminance_of(excess) * area; }
};

// Near which direction most of it lies.
glm::dvec3 brightest_direction(std::span<const Glare> glares) {
  constexpr int kCells = 9;  // Along each axis.
  std::vector<glm::dvec3> sums(size_t{kCells} * kCells * kCells, glm::dvec3(0));
  for (const Glare& glare : glares) {
    const glm::ivec3 cell = (glare.direction + 1.0) * (0.499 * kCells);
    sums[(cell.z * kCells + cell.y) * kCells + cell.x] += glare.direction * glare.power();
  }
  return glm::normalize(std::ranges::max(sums, {}, [](const glm::dvec3& sum) { return glm::dot(sum, sum); }));
}

// Turns what is compact and strong into directional lights, which can have sharp shadows. The total stays the same.
std::vector<scene::Light> extract_sources(Panorama& panorama) {
  constexpr size_t kMostSources = 3;
  constexpr double kGlaring = 8;  // Times the mean.
  constexpr double kLeastShare = 0.07;
  const double within = std::cos(glm::radians(16.0));

  double total = 0;
  for_each_texel(panorama,
                 [&](size_t i, const glm::dvec3&, double area) { total += luminance_of(panorama.texels[i]) * area; });
  const double ceiling = kGlaring * total / (4 * pi);
  std::vector<Glare> glares;
  for_each_texel(panorama, [&](size_t i, const glm::dvec3& direction, double area) {
    const glm::dvec3 color = panorama.texels[i];
    if (luminance_of(color) > ceiling)
      glares.push_back({i, direction, color * (1 - ceiling / luminance_of(color)), area});
  });

  std::vector<scene::Light> sources;
  while (!glares.empty() && sources.size() < kMostSources) {
    const glm::dvec3 centre = brightest_direction(glares);
    const auto near = std::ranges::stable_partition(
        glares, [&](const Glare& glare) { return glm::dot(glare.direction, centre) < within; });
    glm::dvec3 lux(0);
    glm::dvec3 pull(0);
    for (const Glare& glare : near) {
      lux += glare.excess * glare.area;
      pull += glare.direction * glare.power();
    }
    const double power = luminance_of(lux);
    if (power < kLeastShare * total) break;
    // Over a disc of radius r, the mean cosine to its centre is 1 - r * r / 4.
    const double radius =
        std::max(2 * std::sqrt(std::max(1 - glm::length(pull) / power, 0.0)), pi / 2 / panorama.height);
    sources.push_back({.direction = -glm::normalize(pull),
                       .color = lux / power,
                       .intensity = power,
                       .size = glm::degrees(2 * radius)});
    for (const Glare& glare : near) panorama.texels[glare.texel] -= glare.excess;
    glares.erase(near.begin(), near.end());
  }
  std::ranges::stable_sort(sources, std::greater(), &scene::Light::intensity);
  return sources;
}

}  // namespace

void sum_up(Surroundings& surroundings) {
  // For each polynomial: the square of its harmonic's constant, times the share of that band that a matt surface keeps.
  constexpr std::array<double, 9> kWeights{1 / (4 * pi),   1 / (2 * pi),   1 / (2 * pi),  1 / (2 * pi),  15 / (16 * pi),
                                           15 / (16 * pi), 15 / (16 * pi), 5 / (64 * pi), 15 / (64 * pi)};
  std::array<glm::dvec3, kDomeDirections> directions{};
  for (size_t i = 0; i < directions.size(); ++i) directions[i] = dome_axes(i)[2];
  std::array<glm::dvec3, 9> sums{};
  std::array<glm::dvec2, kDomeDirections> cones{};
  const Panorama coarse = scene::resampled(surroundings.rest, 64, 32);
  for_each_texel(coarse, [&](size_t index, const glm::dvec3& n, double area) {
    const glm::dvec3 light = glm::dvec3(coarse.texels[index]) * area;
    const std::array<double, 9> polynomials{
        1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, 3 * n.y * n.y - 1, n.x * n.x - n.z * n.z};
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += light * polynomials[i];
    constexpr double kConeCosine = 0.9;  // The cones overlap a little.
    for (size_t i = 0; i < cones.size(); ++i) {
      const double weight = glm::dot(n, directions[i]) - kConeCosine;
      if (weight > 0) cones[i] += weight * glm::dvec2(luminance_of(light), area);
    }
  });
  for (size_t i = 0; i < sums.size(); ++i) surroundings.harmonics[i] = sums[i] * kWeights[i];
  // Only their ratios count. A dark one keeps a little weight, so that any few of them have a mean.
  const double mean = std::max(luminance_of(surroundings.harmonics[0]), 1e-30);
  for (size_t i = 0; i < cones.size(); ++i)
    surroundings.brightness[i] = static_cast<float>(0.1 + cones[i].x / cones[i].y / mean);

  double overall = mean;
  for (const scene::Light& source : surroundings.sources) overall += source.intensity / (4 * pi);
  double even = 0;
  for_each_texel(coarse, [&](size_t index, const glm::dvec3&, double area) {
    even += std::min(luminance_of(coarse.texels[index]), overall) * area;
  });
  surroundings.evenness = static_cast<float>(std::min(even / (4 * pi * overall), 1.0));
}

Surroundings surroundings_of(Panorama sky) {
  const int width = sky.width > 512 ? 1024 : 512;
  Surroundings surroundings{.rest = scene::resampled(sky, width, width / 2)};
  surroundings.sky = std::move(sky);
  surroundings.sources = extract_sources(surroundings.rest);
  sum_up(surroundings);
  return surroundings;
}

}  // namespace penumbra::render

// Texture look-ups against the scalar reference, and every backend against the plainest.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "format/texel.hpp"
#include "sample/mipmap.hpp"
#include "shader/bench.hpp"
#include "shader/lookups.hpp"
#include "shader/random_texture.hpp"
#include "shader/reference_sampler.hpp"

namespace penumbra::shader_test {
namespace {

using format::Format;
using ir::LookupKind;
using pipeline::TextureShape;

float float_in(const Row& row, int lane) { return std::bit_cast<float>(row.bits[lane]); }
void set_float(Row& row, int lane, float value) { row.bits[lane] = std::bit_cast<uint32_t>(value); }

Point point_in(const Row* rows, int count, int lane) {
  Point point{};
  for (int axis = 0; axis < count; ++axis) point[axis] = float_in(rows[axis], lane);
  return point;
}

Lookup answered(const pipeline::Texture& texture, LookupKind kind, Lookup lookup, LaneBits lanes = kAllLanes,
                Backend backend = {}) {
  for (const auto& level : texture.levels)
    for (int layer = 0; layer < level->layers(); ++layer) level->fill_margins(layer);
  answer(*sample::describe(texture), kind, {&lookup, 1}, lanes, backend);
  return lookup;
}

// Pixels of one 4x4 stamp, or of four quads from anywhere.
Lookup random_lookup(const pipeline::Texture& texture, Dice& dice) {
  Lookup lookup{.component = dice.below(4)};
  const bool scattered = dice.one_in(3);
  const float scale = texture.shape == TextureShape::kRectangle ? static_cast<float>(texture.levels[0]->width()) : 1;
  const float spread = dice.one_in(2) ? 0.4F : 2.5F;
  const float step = std::exp2(dice.between(-8, 0)) * scale;
  for (int axis = 0; axis < 3; ++axis) {
    float origin = 0, along_x = 0, along_y = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      if (lane % (scattered ? 4 : kLanes) == 0) {
        const float own_step = scattered ? std::exp2(dice.between(-8, 0)) * scale : step;
        origin = (0.5F + dice.between(-spread, spread)) * scale;
        along_x = dice.between(-own_step, own_step), along_y = dice.between(-own_step, own_step);
      }
      const auto x = static_cast<float>((lane & 1) + (lane >> 1 & 2));
      const auto y = static_cast<float>((lane >> 1 & 1) + (lane >> 2 & 2));
      set_float(lookup.coords[axis], lane, origin + x * along_x + y * along_y);
      set_float(lookup.ddx[axis], lane, dice.between(-step, step));
      set_float(lookup.ddy[axis], lane, dice.between(-step, step));
      set_float(lookup.lod, lane, dice.between(-2, 5));
      set_float(lookup.reference, lane, dice.between(-0.1F, 1.1F));
    }
  }
  if (texture.shape != TextureShape::kCube && dice.one_in(4))
    for (int& offset : lookup.offset) offset = dice.below(16) - 8;
  return lookup;
}

double expected_lod(const ReferenceSampler& reference, LookupKind kind, const Lookup& lookup, int lane) {
  if (kind == LookupKind::kExplicitLod) return float_in(lookup.lod, lane);
  const auto at = [&](int which) { return point_in(lookup.coords, 3, which); };
  if (kind == LookupKind::kGradients)
    return reference.lod_of_steps(at(lane), point_in(lookup.ddx, 3, lane), point_in(lookup.ddy, 3, lane));
  const Point origin = at(lane & ~3);
  const auto step_to = [&](const Point& to) { return Point{to[0] - origin[0], to[1] - origin[1], to[2] - origin[2]}; };
  return reference.lod_of_steps(origin, step_to(at((lane & ~3) + 1)), step_to(at((lane & ~3) + 2))) +
         (kind == LookupKind::kBiasedLod ? float_in(lookup.lod, lane) : 0);
}

// What the reference gives over the levels of detail that our approximate logarithm allows. Empty if it is unsure.
std::vector<Color> acceptable_colors(const ReferenceSampler& reference, LookupKind kind, const Lookup& lookup,
                                     int lane) {
  const Point at = point_in(lookup.coords, 4, lane);
  const Offset offset{lookup.offset[0], lookup.offset[1], lookup.offset[2]};
  const double depth = float_in(lookup.reference, lane);
  std::vector<Color> colors;
  for (const double error : {-0.012, 0.0, 0.012}) {
    const std::optional<Color> color =
        kind == LookupKind::kGather
            ? reference.gather(at, lookup.component, offset, depth)
            : reference.filter(at, expected_lod(reference, kind, lookup, lane) + error, offset, depth);
    if (!color) return {};
    colors.push_back(*color);
  }
  return colors;
}

double result_in(const pipeline::Texture& texture, const Lookup& lookup, int channel, int lane) {
  const bool integer = format::info(texture.format).is_integer();
  return integer ? static_cast<double>(lookup.result[channel].bits[lane]) : float_in(lookup.result[channel], lane);
}

std::vector<LookupKind> filtering_kinds(const pipeline::Texture& texture) {
  std::vector kinds{LookupKind::kImplicitLod, LookupKind::kImplicitLod, LookupKind::kBiasedLod,
                    LookupKind::kExplicitLod, LookupKind::kGradients};
  if (ReferenceSampler(texture).dimensions() == 2) kinds.push_back(LookupKind::kGather);
  return kinds;
}

TEST(Sampling, FiltersMatchTheReference) {
  int checked = 0;
  for (uint32_t seed = 0; seed < 400 * effort(); ++seed) {
    Dice dice(seed);
    const pipeline::Texture texture = random_texture(dice);
    const ReferenceSampler reference(texture);
    // Weights have 8 bits along each axis, and so has the level of detail.
    const double tolerance = texture.levels.size() > 1                   ? 0.014
                             : format::info(texture.format).bits[0] <= 8 ? 0.007
                                                                         : 1e-3;
    for (const LookupKind kind : filtering_kinds(texture)) {
      const Lookup lookup = answered(texture, kind, random_lookup(texture, dice));
      for (int lane = dice.below(3); lane < kLanes; lane += 3) {
        const std::vector<Color> colors = acceptable_colors(reference, kind, lookup, lane);
        for (int c = 0; c < 4 && !colors.empty(); ++c) {
          const auto [low, high] = std::ranges::minmax(colors, {}, [&](const Color& color) { return color[c]; });
          ASSERT_NEAR(result_in(texture, lookup, c, lane), (low[c] + high[c]) / 2, (high[c] - low[c]) / 2 + tolerance)
              << "seed " << seed << ", kind " << static_cast<int>(kind) << ", lane " << lane << ", channel " << c;
          ++checked;
        }
      }
    }
  }
  EXPECT_GT(checked, 20'000);
}

void make_wild(Lookup& lookup, Dice& dice) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  constexpr std::array kWild{
      kInfinity, -kInfinity, std::numeric_limits<float>::quiet_NaN(), 3e38F, -2e9F, 70000.5F, -1e-9F, 0.0F, 1.0F};
  for (Row* row : {&lookup.coords[0], &lookup.coords[1], &lookup.coords[2], &lookup.lod, &lookup.reference})
    set_float(*row, dice.below(kLanes), kWild[dice.below(kWild.size())]);
}

TEST(Sampling, EveryBackendGivesTheSameBitsWhicheverLanesAreLive) {
  const std::vector<Backend> backends = all_backends();
  for (uint32_t seed = 0; seed < 1000 * effort(); ++seed) {
    Dice dice(seed);
    pipeline::Texture texture = random_texture(dice);
    if (dice.one_in(10)) texture.sampling.max_anisotropy = 8;
    for (const LookupKind kind : filtering_kinds(texture)) {
      Lookup asked = random_lookup(texture, dice);
      if (dice.one_in(4)) make_wild(asked, dice);
      const auto lanes = static_cast<LaneBits>(dice.one_in(2) ? kAllLanes : dice.below(1 << kLanes));
      const Backend backend = backends[dice.below(static_cast<int>(backends.size()))];
      const Lookup expected = answered(texture, kind, asked, kAllLanes, backends.front());
      const Lookup actual = answered(texture, kind, asked, lanes, backend);
      for (int k = 0; k < 4 * kLanes; ++k)
        if (lanes >> (k / 4) & 1)
          ASSERT_EQ(actual.result[k % 4].bits[k / 4], expected.result[k % 4].bits[k / 4])
              << "seed " << seed << ", kind " << static_cast<int>(kind) << ", lane " << k / 4 << ", " << backend.name();
    }
  }
}

TEST(Sampling, FetchesAreExactAndSizesAreTheLevels) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    pipeline::Texture texture = random_texture(dice);
    if (texture.shape == TextureShape::kCube) continue;
    texture.sampling.compare = false;
    const ReferenceSampler reference(texture);
    const int dimensions = reference.dimensions();
    Lookup asked;
    std::array<Color, kLanes> expected{};
    for (int lane = 0; lane < kLanes; ++lane) {
      const int level = dice.below(static_cast<int>(texture.levels.size()));
      const int layer = reference.is_array() ? dice.below(reference.size(2, 0)) : 0;
      Offset texel{};
      for (int axis = 0; axis < dimensions; ++axis)
        asked.coords[axis].bits[lane] = texel[axis] = dice.below(reference.size(axis, level));
      asked.coords[dimensions].bits[lane] = layer;
      asked.lod.bits[lane] = level;
      expected[lane] = reference.fetch(texel, layer, level);
    }
    const Lookup fetched = answered(texture, LookupKind::kFetch, asked);
    const Lookup sizes = answered(texture, LookupKind::kSize, asked);
    for (int lane = 0; lane < kLanes; ++lane) {
      const double tolerance = format::info(texture.format).srgb ? 1.2e-4 : 2e-7;
      for (int c = 0; c < 4; ++c)
        ASSERT_NEAR(result_in(texture, fetched, c, lane), expected[lane][c], tolerance) << seed;
      for (int axis = 0; axis < dimensions; ++axis)
        ASSERT_EQ(sizes.result[axis].bits[lane], reference.size(axis, asked.lod.bits[lane])) << seed;
    }
  }
}

TEST(Sampling, FetchOutsideTheTextureGivesZeros) {
  Dice dice(1);
  pipeline::Texture texture;
  fill_levels(texture, {5, 3, 1}, true, dice);
  Lookup asked{.coords = {{{5, ~0U, 0, 1U << 31, 0, 0, 2}}, {{0, 0, 3, 0}}}, .lod = {{0, 0, 0, 0, 3, ~0U, 1}}};
  const Lookup fetched = answered(texture, LookupKind::kFetch, asked);
  for (const Row& row : fetched.result) {
    for (int lane = 0; lane < 7; ++lane) EXPECT_EQ(row.bits[lane], 0U) << lane;
    EXPECT_NE(row.bits[7], 0U);
  }
}

// Shaders test for alpha == 1.
TEST(Sampling, FiltersKeepTheValueOfTexelsThatAreAllAlike) {
  for (const Format format : {Format::kRgba8, Format::kSrgba8, Format::kRgba16F, Format::kR16, Format::kRgb565}) {
    Dice dice(2);
    pipeline::Texture texture{.format = format};
    texture.sampling = {pipeline::Filter::kLinear, pipeline::Filter::kLinear, pipeline::MipFilter::kLinear};
    fill_levels(texture, {13, 16, 1}, true, dice);
    for (const auto& level : texture.levels)
      for (int k = 0; k < level->width() * level->height(); ++k)
        std::memcpy(level->texel(k % level->width(), k / level->width()),
                    format::pack_floats(format, {1, 0, 1, 1}).data(), level->texel_size());
    for (int round = 0; round < 40; ++round) {
      texture.sampling.max_anisotropy = round % 2 ? 16 : 1;
      Lookup asked = random_lookup(texture, dice);
      const Lookup lookup = answered(texture, LookupKind::kImplicitLod, asked);
      for (int lane = 0; lane < kLanes; ++lane)
        for (const int c : {0, 1, 3}) ASSERT_EQ(float_in(lookup.result[c], lane), c == 1 ? 0.0F : 1.0F);
    }
  }
}

TEST(Sampling, AnisotropyKeepsStripesThatRunAlongTheFootprint) {
  Dice dice(3);
  pipeline::Texture texture{.format = Format::kR8};
  texture.sampling = {pipeline::Filter::kLinear, pipeline::Filter::kLinear, pipeline::MipFilter::kLinear};
  fill_levels(texture, {32, 32, 1}, true, dice);
  for (int k = 0; k < 32 * 32; ++k) *texture.levels[0]->texel(k % 32, k / 32) = k % 2 ? std::byte{255} : std::byte{0};
  for (size_t level = 1; level < texture.levels.size(); ++level)
    sample::fill_mipmap_rows(*texture.levels[level - 1], *texture.levels[level], texture.format, 0, 0,
                             texture.levels[level]->height());
  Lookup asked;
  set_float(asked.coords[0], 0, 1.5F / 32);
  set_float(asked.ddx[0], 0, 1.0F / 32);
  set_float(asked.ddy[1], 0, 8.0F / 32);
  const auto red = [&] { return float_in(answered(texture, LookupKind::kGradients, asked).result[0], 0); };
  EXPECT_NEAR(red(), 0.5, 0.01);
  texture.sampling.max_anisotropy = 8;
  EXPECT_EQ(red(), 1.0F);
}

TEST(Mipmaps, EachTexelIsALinearSampleAtItsCentre) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    constexpr std::array kFormats{Format::kRgba8, Format::kSrgba8, Format::kR8, Format::kRg16, Format::kRgba32F};
    pipeline::Texture texture{.shape = seed % 2 ? TextureShape::k3D : TextureShape::k2D, .format = kFormats[seed % 5]};
    fill_levels(texture, {2 + dice.below(20), 1 + dice.below(20), seed % 2 ? 1 + dice.below(5) : 1}, true, dice);
    const resource::Image& larger = *texture.levels[0];
    resource::Image& smaller = *texture.levels[1];
    for (int layer = 0; layer < smaller.layers(); ++layer)
      sample::fill_mipmap_rows(larger, smaller, larger.format(), layer, 0, smaller.height());

    const auto weight = [](int to, int to_size, int from, int from_size) {
      return std::max(1 - std::abs((to + 0.5) * from_size / to_size - 0.5 - from), 0.0);
    };
    const int x = dice.below(smaller.width()), y = dice.below(smaller.height()), z = dice.below(smaller.layers());
    const int area = larger.width() * larger.height();
    double expected = 0;
    for (int k = 0; k < area * larger.layers(); ++k) {
      const int i = k % larger.width(), j = k % area / larger.width(), layer = k / area;
      expected += weight(x, smaller.width(), i, larger.width()) * weight(y, smaller.height(), j, larger.height()) *
                  weight(z, smaller.layers(), layer, larger.layers()) *
                  format::unpack_floats(texture.format, larger.texel(i, j, layer))[0];
    }
    EXPECT_NEAR(format::unpack_floats(texture.format, smaller.texel(x, y, z))[0], expected, 0.005) << "seed " << seed;
  }
}

}  // namespace
}  // namespace penumbra::shader_test

// The functions that name an architecture's instructions, against their definitions in scalar code.
#include "base/simd.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <random>

#include "base/float_environment.hpp"
#include "base/short_vectors.hpp"
#include "format/texel_vector.hpp"

namespace penumbra::simd {
namespace {

uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

// Calls check(a, b, c) with random words, among them the floats on which architectures disagree.
template <class Check>
void for_random_vectors(Check check) {
  constexpr uint32_t kOdd[] = {0,           1,           0x3F00'0000, 0x3FC0'0000, 0x4020'0000,
                               0x477F'F000, 0x4EFF'FFFF, 0x4F00'0000, 0x4F80'0000, 0x7F80'0000,
                               0x7FA0'0000, 0x7FC0'0000, 0x0000'8000};
  std::mt19937 random(1);
  const auto vector = [&] {
    VUint words;
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto word = static_cast<uint32_t>(random());
      words[lane] = random() % 2 ? word : kOdd[word % std::size(kOdd)] | (word & 1U << 31);
    }
    return bit_cast<VFloat>(words);
  };
  for (int round = 0; round < 2000 && !testing::Test::HasFailure(); ++round) {
    const VFloat a = vector(), b = vector(), c = vector();
    check(a, b, c);
  }
}

// One failure for a whole vector, with the bits of both sides.
template <class V, class Expected>
void expect_lanes(const char* name, V actual, Expected expected_in) {
  std::array<uint32_t, kLanes> expected;
  for (int lane = 0; lane < kLanes; ++lane) expected[lane] = static_cast<uint32_t>(expected_in(lane));
  EXPECT_EQ(load<decltype(expected)>(&actual), expected) << name;
}

TEST(Simd, ConversionsGiveTheLowestIntegerForWhatDoesNotFit) {
  const auto whole = [](float value) { return std::abs(value) < 0x1p31F ? static_cast<int32_t>(value) : INT32_MIN; };
  for_random_vectors([&](VFloat a, VFloat, VFloat) {
    expect_lanes("round", round_to_int(a), [&](int lane) { return whole(std::nearbyint(a[lane])); });
    expect_lanes("truncate", truncate_to_int(a), [&](int lane) { return whole(a[lane]); });
  });
}

TEST(Simd, ExtremesGiveTheSecondOperandForNan) {
  for_random_vectors([](VFloat a, VFloat b, VFloat) {
    expect_lanes("min", min(a, b),
                 [&](int lane) { return bits_of(std::isless(a[lane], b[lane]) ? a[lane] : b[lane]); });
    expect_lanes("max", max(a, b),
                 [&](int lane) { return bits_of(std::isless(b[lane], a[lane]) ? a[lane] : b[lane]); });
    expect_lanes("clamp", clamp(a, VFloat(-1.0F), VFloat(1.0F)),
                 [&](int lane) { return bits_of(std::isnan(a[lane]) ? -1.0F : std::clamp<float>(a[lane], -1, 1)); });
  });
}

TEST(Simd, FmaRoundsOnce) {
  for_random_vectors([](VFloat a, VFloat b, VFloat c) {
    const VFloat sums = fma(a, b, c);
    expect_lanes("fma", sums, [&](int lane) {
      const float sum = std::fma(a[lane], b[lane], c[lane]);
      return bits_of(std::isnan(sum) && std::isnan(sums[lane]) ? sums[lane] : sum);
    });
  });
}

TEST(Simd, HalvesEqualTheScalarOnes) {
  for_random_vectors([](VFloat a, VFloat, VFloat) {
    const auto words = bit_cast<VUint>(a);
    expect_lanes("narrow", format::float_to_half(a), [&](int lane) { return format::float_to_half(a[lane]); });
    expect_lanes("widen", format::half_to_float(words),
                 [&](int lane) { return bits_of(format::half_to_float(static_cast<uint16_t>(words[lane]))); });
  });
}

TEST(Simd, MasksAreSignBits) {
  for (uint32_t number = 0; number <= kAllLanes; ++number) {
    const auto bits = static_cast<LaneBits>(number);
    const VInt mask = lane_mask(bits), signs = mask ^ 0x7FFF'FF00;
    for (int lane = 0; lane < kLanes; ++lane) ASSERT_EQ(mask[lane], bits >> lane & 1 ? -1 : 0);
    ASSERT_EQ(lane_bits(signs), bits);
    ASSERT_EQ(any(signs), bits != 0);
    ASSERT_EQ(all(signs), bits == kAllLanes);
  }
}

TEST(Simd, LanesMoveAndMultiply) {
  for_random_vectors([](VFloat first, VFloat second, VFloat) {
    const auto a = bit_cast<VInt>(first), b = bit_cast<VInt>(second);
    expect_lanes("permute", permute(a, b), [&](int lane) { return a[b[lane] & 15]; });
    expect_lanes("gather", gather<VInt>(&a, b & 15), [&](int lane) { return a[b[lane] & 15]; });
    expect_lanes("dot", dot_pairs(a, b), [&](int lane) {
      return int64_t{static_cast<int16_t>(a[lane])} * static_cast<int16_t>(b[lane]) +
             int64_t{a[lane] >> 16} * (b[lane] >> 16);
    });
    const auto bytes = bit_cast<Vector<int8_t, 64>>(a), index = bit_cast<Vector<int8_t, 64>>(b);
    const auto shuffled = shuffle_in_quarters(bytes, index);
    for (int at = 0; at < 64; ++at) EXPECT_EQ(shuffled[at], index[at] < 0 ? 0 : bytes[(at & 48) | (index[at] & 15)]);
    VInt packed = 0;
    const int count = store_chosen(&packed, a, lane_bits(b));
    int next = 0;
    for (int lane = 0; lane < kLanes; ++lane)
      if (b[lane] < 0) EXPECT_EQ(packed[next++], a[lane]);
    EXPECT_EQ(count, next);
  });
}

TEST(ShortVectors, ShuffleAddAndNarrow) {
  using short_vectors::Bytes, short_vectors::Shorts;
  for_random_vectors([](VFloat a, VFloat b, VFloat) {
    const auto bytes = load<Bytes>(&a);
    Bytes sources = load<Bytes>(&b);
    for (int at = 0; at < 16; ++at) sources[at] &= sources[at] & 0x80 ? 0x80 : 15;
    const Bytes shuffled = short_vectors::shuffle(bytes, sources);
    const Shorts sums = short_vectors::add_pairs(bytes);
    const Bytes narrow = short_vectors::narrow(sums >> 1, sums & 0xFF);
    for (int at = 0; at < 16; ++at) {
      const int sum = bytes[at % 8 * 2] + bytes[at % 8 * 2 + 1];
      EXPECT_EQ(shuffled[at], sources[at] == 0x80 ? 0 : bytes[sources[at]]);
      EXPECT_EQ(narrow[at], at < 8 ? sum >> 1 : sum & 0xFF);
    }
  });
}

TEST(FloatEnvironment, RoundsToNearestAndGivesTheHostItsModeBack) {
  const auto rounds_up = [] {
    volatile float one = 1, tiny = 0x1p-30F;
    const volatile float sum = one + tiny;
    return sum > 1;
  };
  std::fesetround(FE_UPWARD);
  {
    const FloatEnvironment environment;
    EXPECT_FALSE(rounds_up());
  }
  EXPECT_TRUE(rounds_up());
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace penumbra::simd

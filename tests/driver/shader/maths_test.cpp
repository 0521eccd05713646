// The error bounds that docs/shader-maths.md states, against the C library's doubles.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <limits>
#include <vector>

#include "ir/builder.hpp"
#include "ir/math.hpp"
#include "shader/bench.hpp"
#include "shader/random_texture.hpp"
#include "shading/shader_code.hpp"

namespace penumbra::shader_test {
namespace {

using ir::Float;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

struct Range {
  float low = 0;
  float high = 0;
};

// An error may be `ulps` units in the last place of the exact result, or `absolute` if that is more.
struct Bound {
  const char* name;
  std::function<Float(Float, Float)> function;
  std::function<double(double, double)> exact;
  Range x;
  double ulps = 0;
  double absolute = 0;
  Range y;
};

#define OF_X(name) #name, [](Float x, Float) { return ir::name(x); }, [](double x, double) { return std::name(x); }
#define OF_XY(name) \
  #name, [](Float x, Float y) { return ir::name(x, y); }, [](double x, double y) { return std::name(x, y); }

std::vector<Bound> bounds() {
  return {
      {"inverse_sqrt",
       [](Float x, Float) { return ir::inverse_sqrt(x); },
       [](double x, double) { return 1 / std::sqrt(x); },
       {1e-37F, 1e38F},
       2},
      {OF_X(sin), {-1e4F, 1e4F}, 0, 2e-7},
      {OF_X(cos), {-1e4F, 1e4F}, 0, 2e-7},
      {OF_X(tan), {-1.5F, 1.5F}, 5},
      {OF_X(asin), {-1, 1}, 3},
      {OF_X(acos), {-1, 1}, 2},
      {OF_X(atan), {-1e30F, 1e30F}, 4},
      {OF_XY(atan2), {-1e6F, 1e6F}, 4, 0, {-1e6F, 1e6F}},
      {OF_X(exp2), {-125, 127}, 3},
      {OF_X(exp), {-10, 10}, 14},
      {OF_X(log2), {1e-37F, 1e38F}, 4},
      {OF_X(log), {1e-37F, 1e38F}, 5},
      {OF_XY(pow), {1e-2F, 1}, 32, 0, {0, 3}},
      {OF_X(sinh), {-88, 88}, 6},
      {OF_X(cosh), {-88, 88}, 6},
      {OF_X(tanh), {-1e30F, 1e30F}, 9},
      {OF_X(asinh), {-1e30F, 1e30F}, 7},
      {OF_X(acosh), {1, 1e30F}, 7},
      {OF_X(atanh), {-0.9999F, 0.9999F}, 7},
  };
}

// Half evenly over the range, and half evenly over the exponents in it.
float random_in(Range range, Dice& dice) {
  const float top = std::log2(range.high);
  const float bottom = range.low > 0 ? std::log2(range.low) : -20;
  if (range.high == 0 || dice.one_in(2)) return dice.between(range.low, range.high);
  const float magnitude = std::min(std::exp2(dice.between(bottom, top)), range.high);
  return range.low < 0 && dice.one_in(2) ? std::max(-magnitude, range.low) : std::max(magnitude, range.low);
}

// Runs the function in a kernel. The arguments are whole vectors.
std::vector<float> run_function(const std::function<Float(Float, Float)>& function,
                                const std::array<std::vector<float>, 2>& arguments) {
  ir::Builder builder(ir::Stage::kVertex);
  builder.set_output(kFirstOutput, function(Float(builder.input(0)), Float(builder.input(1))));
  const auto kernel = shading::make_code(builder.finish(), std::array{kFirstOutput});
  const size_t vectors = arguments[0].size() / kLanes;
  std::vector<Row> inputs;
  for (size_t vector = 0; vector < vectors; ++vector)
    for (const ir::Slot slot : kernel->inputs())
      std::memcpy(&inputs.emplace_back(), &arguments[slot][vector * kLanes], sizeof(Row));
  std::vector<Row> outputs(vectors);
  const FloatEnvironment environment;
  kernel->run({{}, inputs.data(), outputs.data(), static_cast<uint32_t>(vectors)});
  std::vector<float> results(arguments[0].size());
  std::memcpy(results.data(), outputs.data(), vectors * sizeof(Row));
  return results;
}

TEST(ShaderMaths, ErrorsAreWithinTheStatedBounds) {
  for (const Bound& bound : bounds()) {
    Dice dice(1);
    std::array<std::vector<float>, 2> arguments;
    for (uint32_t k = 0; k < 1000 * kLanes * effort(); ++k) {
      arguments[0].push_back(random_in(bound.x, dice));
      arguments[1].push_back(random_in(bound.y, dice));
    }
    const std::vector<float> results = run_function(bound.function, arguments);
    double worst = 0;
    for (size_t k = 0; k < results.size(); ++k) {
      const double exact = bound.exact(arguments[0][k], arguments[1][k]);
      const double ulp = std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
      const double share = std::abs(results[k] - exact) / std::max(bound.ulps * ulp, bound.absolute);
      if (!(share <= worst)) worst = std::isnan(share) ? kInfinity : share;
    }
    EXPECT_LE(worst, 1) << bound.name << " errs by this multiple of its bound";
    if (effort() > 1) std::printf("%s: %.2f of its bound\n", bound.name, worst);
  }
}

float value_of(Float constant) { return std::bit_cast<float>(constant.bits()); }

TEST(ShaderMaths, ValuesThatShadersRelyOnAreExact) {
  EXPECT_EQ(value_of(ir::sin(0.0F)), 0);
  EXPECT_EQ(value_of(ir::cos(0.0F)), 1);
  EXPECT_EQ(value_of(ir::acos(1.0F)), 0);
  EXPECT_EQ(value_of(ir::atan2(0.0F, 0.0F)), 0);
  EXPECT_EQ(value_of(ir::pow(0.0F, 0.0F)), 1);
  EXPECT_EQ(value_of(ir::pow(0.0F, 2.2F)), 0);
  EXPECT_EQ(value_of(ir::pow(1.0F, 2.2F)), 1);
  EXPECT_EQ(value_of(ir::exp2(-kInfinity)), 0);
  EXPECT_EQ(value_of(ir::exp2(200.0F)), kInfinity);
  EXPECT_EQ(value_of(ir::log2(0.0F)), -kInfinity);
  EXPECT_TRUE(std::isnan(value_of(ir::log2(-1.0F))));
  for (int power = -126; power < 128; ++power) {
    EXPECT_EQ(value_of(ir::exp2(static_cast<float>(power))), std::ldexp(1.0F, power));
    EXPECT_EQ(value_of(ir::log2(std::ldexp(1.0F, power))), static_cast<float>(power));
  }
}

TEST(ShaderMaths, EveryHalfSurvivesUnpackingAndPacking) {
  for (uint32_t bits = 0; bits < 0x10000; ++bits) {
    const float expected = std::bit_cast<_Float16>(static_cast<uint16_t>(bits));
    if (std::isnan(expected)) continue;
    ASSERT_EQ(value_of(ir::unpack_half(bits)), expected);
    ASSERT_EQ(ir::pack_half(expected).bits(), bits);
  }
}

}  // namespace
}  // namespace penumbra::shader_test

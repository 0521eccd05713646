// Sampling a drawn depth image through its blocks gives the bits that sampling its texels does.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "base/stats.hpp"
#include "exec/queue.hpp"
#include "raster/tile.hpp"
#include "reference/scene.hpp"
#include "reference/shaders.hpp"
#include "resource/image_users.hpp"
#include "shader/lookups.hpp"

namespace penumbra::reference {
namespace {

using format::Format;
using ir::LookupKind;
using pipeline::Wrap;

class ShadowBlocks {
 public:
  explicit ShadowBlocks(uint32_t seed) : random_(seed) {
    const Format format = pick({Format::kZ16, Format::kZ24, Format::kZ32F});
    image_ = std::make_shared<resource::Image>(format, 150 + random_() % 200, 150 + random_() % 200);
    draw_casters();
    const pipeline::Filter filter = pick({pipeline::Filter::kLinear, pipeline::Filter::kNearest});
    const auto wrap = [&] { return pick({Wrap::kClampToEdge, Wrap::kClampToBorder, Wrap::kClamp}); };
    texture_ = {.levels = {image_},
                .format = format,
                .swizzle = {pipeline::Channel::kRed, pipeline::Channel::kOne, pipeline::Channel::kRed,
                            pipeline::Channel::kBlue},
                .sampling = {.min_filter = filter,
                             .mag_filter = filter,
                             .wrap = {wrap(), wrap()},
                             .border = {std::bit_cast<uint32_t>(pick({0.0F, 0.5F, 1.0F}))},
                             .compare = random_() % 4 != 0,
                             .comparison = static_cast<pipeline::Compare>(random_() % 8)}};
  }

  void expect_same_results() {
    ASSERT_TRUE(sample::can_sample_by_blocks(texture_));
    const auto by_blocks =
        sample::describe(texture_, image_->users().depth_blocks(*image_, raster::tile_kernels().depth_blocks));
    std::vector<Call> calls;
    for (int index = 0; index < 30; ++index) calls.emplace_back(random_call()).run(*by_blocks);

    queue_.access(*image_, exec::ImageAccess::kRead);
    const auto plain = sample::describe(texture_);
    for (const Call& actual : calls) {
      Call expected = actual;
      expected.run(*plain);
      ASSERT_EQ(actual.results(), expected.results()) << "kind " << static_cast<int>(actual.kind);
    }
  }

 private:
  struct Call {
    LookupKind kind;
    LaneBits lanes;
    std::vector<shader_test::Lookup> taps;

    shader_test::Backend backend;

    void run(const sample::Descriptor& texture) { shader_test::answer(texture, kind, taps, lanes, backend); }
    [[nodiscard]] std::vector<uint32_t> results() const {
      std::vector<uint32_t> bits;
      for (const shader_test::Lookup& tap : taps)
        for (int at = 0; at < 4 * kLanes; ++at)
          if (lanes >> at % kLanes & 1) bits.push_back(tap.result[at / kLanes].bits[at % kLanes]);
      return bits;
    }
  };

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  float between(float low, float high) { return std::uniform_real_distribution(low, high)(random_); }

  // Leaves tiles that are constant, planes, lists of triangles and stored.
  void draw_casters() {
    std::vector<Vertex> vertices;
    for (int index = 0; index < 40; ++index) {
      const float size = index < 3 ? 1.5F : 0.1F, x = between(-0.5F, 0), y = between(-0.5F, 0),
                  z = between(-0.8F, 0.8F);
      for (int corner = 0; corner < 3; ++corner)
        vertices.push_back({{x + between(-size, size), y + between(-size, size), z + between(-0.1F, 0.1F), 1}});
    }
    const auto target = std::make_shared<pipeline::Target>(
        pipeline::Target{.depth = {image_}, .width = image_->width(), .height = image_->height()});
    const auto buffer = std::make_shared<resource::Buffer>(vertices.size() * sizeof(Vertex), vertices.data());
    const pipeline::State state{.viewport = {.width = target->width, .height = target->height},
                                .depth = {.test = true}};
    queue_.clear(target, {.depth = 1.0F});
    queue_.draw({.target = target,
                 .program = exec::make_draw_kernels(*make_shaders(Placing::kAsGiven, Shading::kNone)),
                 .state = std::make_shared<pipeline::State>(state),
                 .arrays = std::make_shared<pipeline::VertexArrays>(
                     pipeline::VertexArrays{{{.buffer = buffer, .stride = sizeof(Vertex)}}}),
                 .bindings = std::make_shared<pipeline::Bindings>()},
                {.call = {.count = static_cast<uint32_t>(vertices.size())}});
    queue_.finish();
  }

  Call random_call() {
    const LookupKind rare = texture_.sampling.compare ? LookupKind::kExplicitLod : LookupKind::kFetch;
    Call call{pick({LookupKind::kImplicitLod, LookupKind::kImplicitLod, LookupKind::kGather, rare}),
              pick({kAllLanes, static_cast<LaneBits>(random_() | 1)}),
              std::vector<shader_test::Lookup>(pick({1U, 4U, 16U}))};
    call.backend = {.isa = pick({best_isa(), best_isa() == Isa::kAvx512 ? Isa::kAvx2 : best_isa()}),
                    .compiled = pick({true, false})};
    const float lane_spread = pick({0.01F, 0.5F}), tap_spread = pick({0.0F, 0.01F, 0.2F}), slope = pick({0.0F, 0.05F});
    const float centre[2] = {between(-0.1F, 1.1F), between(-0.1F, 1.1F)};
    for (int lane = 0; lane < kLanes; ++lane) {
      const float reference = pick({between(0, 1), between(0, 1), between(-0.1F, 1.1F), 1.0F});
      const float own[2] = {between(-lane_spread, lane_spread), between(-lane_spread, lane_spread)};
      for (shader_test::Lookup& tap : call.taps) {
        for (int axis = 0; axis < 2; ++axis) {
          const float usual = centre[axis] + own[axis] + between(-tap_spread, tap_spread);
          const float at = random_() % 500 ? usual : pick({NAN, INFINITY, -INFINITY});
          tap.coords[axis].bits[lane] = call.kind == LookupKind::kFetch
                                            ? static_cast<uint32_t>(std::lround(usual * 250))
                                            : std::bit_cast<uint32_t>(at);
        }
        tap.reference.bits[lane] = std::bit_cast<uint32_t>(reference + between(-slope, slope));
      }
    }
    if (random_() % 4 == 0)
      for (shader_test::Lookup& tap : call.taps) tap.offset[0] = pick({-8, 0, 7}), tap.offset[1] = pick({-3, 2});
    return call;
  }

  std::mt19937 random_;
  exec::Queue queue_;
  std::shared_ptr<resource::Image> image_;
  pipeline::Texture texture_;
};

TEST(ShadowBlocks, GiveTheBitsOfTheTexels) {
  settings().stats = true;
  for (uint32_t seed = 1; seed <= 60; ++seed) {
    SCOPED_TRACE(seed);
    ShadowBlocks(seed).expect_same_results();
  }
  settings().stats = false;
  EXPECT_GT(Counter::total("shadow maps: tiles measured"), 300);
  EXPECT_GT(Counter::total("shadow maps: blocks written when sampled"), 1000);
}

}  // namespace
}  // namespace penumbra::reference

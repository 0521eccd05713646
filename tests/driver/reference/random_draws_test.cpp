// Random scenes through exec::Queue against the scalar reference. PENUMBRA_TEST_SEEDS=FIRST,COUNT runs other seeds.
#include <gtest/gtest.h>

#include <cstdlib>
#include <sstream>
#include <string>

#include "reference/random_scene.hpp"

namespace penumbra::reference {
namespace {

struct Seeds {
  uint32_t first, count;
};

Seeds seeds(uint32_t usual_count) {
  Seeds chosen{1, usual_count};
  char comma = 0;
  if (const char* text = std::getenv("PENUMBRA_TEST_SEEDS"))
    std::istringstream(text) >> chosen.first >> comma >> chosen.count;
  return chosen;
}

Picture expected_picture(const Scene& scene, uint32_t features) {
  return features & kBeyondTheReference ? draw_with_queue(scene, {.shortcuts = false}) : draw_with_reference(scene);
}

std::string describe(const Scene& scene) {
  const Draw& draw = *scene.steps.back().draw;
  const pipeline::State& state = draw.state;
  std::ostringstream out;
  out << scene.width << 'x' << scene.height << 'x' << scene.samples << ", formats "
      << static_cast<int>(scene.color_format) << " and " << static_cast<int>(scene.depth_format) << "; step "
      << scene.steps.size() << ": primitive " << static_cast<int>(draw.mesh->primitive) << ", " << draw.mesh->count()
      << " indices, " << draw.instances << " instances, depth test " << state.depth.test << " compare "
      << static_cast<int>(state.depth.compare) << " write " << state.depth.write << " clamp "
      << state.primitive.depth_clamp << " offset " << state.primitive.offset.fill << ", stencil " << state.stencil.test
      << ", blend " << +state.color.blended << ", multisample " << state.coverage.multisample;
  return out.str();
}

// Names the first step that goes wrong.
std::string first_fault(const Scene& whole, uint32_t features, QueueOptions options) {
  Scene scene = whole;
  scene.steps.clear();
  for (const Step& step : whole.steps) {
    scene.steps.push_back(step);
    const std::string fault = difference(scene, draw_with_queue(scene, options), expected_picture(scene, features));
    if (!fault.empty()) return describe(scene) + "\n" + fault;
  }
  return "it does not repeat";
}

void expect_same_pictures(uint32_t features, uint32_t usual_count) {
  const auto [first, count] = seeds(usual_count);
  for (uint32_t seed = first; seed < first + count; ++seed) {
    const Scene scene = random_scene(seed, features);
    const Picture expected = expected_picture(scene, features);
    for (const QueueOptions options : {QueueOptions{2, false}, QueueOptions{1, true}, QueueOptions{5, true}}) {
      if (difference(scene, draw_with_queue(scene, options), expected).empty()) continue;
      ADD_FAILURE() << "seed " << seed << ", " << options.threads << " threads, shortcuts " << options.shortcuts << ": "
                    << first_fault(scene, features, options);
      break;
    }
  }
}

TEST(RandomDraws, SharedEdgesTiesAndDepthFormats) { expect_same_pictures(0, 20); }
TEST(RandomDraws, Clipping) { expect_same_pictures(kClipping, 15); }
TEST(RandomDraws, HugeAndNotFiniteVertices) { expect_same_pictures(kClipping | kWildVertices, 15); }
TEST(RandomDraws, Multisampling) { expect_same_pictures(kMultisampling, 12); }
TEST(RandomDraws, StencilBoundsAndQueries) { expect_same_pictures(kStencil, 15); }
TEST(RandomDraws, Blending) { expect_same_pictures(kBlending, 15); }
TEST(RandomDraws, ShadersAndInterpolation) { expect_same_pictures(kShaders | kClipping, 15); }
TEST(RandomDraws, TopologiesAndRestarts) { expect_same_pictures(kTopologies, 12); }
TEST(RandomDraws, PointsAndLines) { expect_same_pictures(kPointsAndLines | kMultisampling | kClipping, 12); }
TEST(RandomDraws, LargeMeshesDrawnAgain) { expect_same_pictures(kLargeMeshes, 10); }
TEST(RandomDraws, EverythingTogether) { expect_same_pictures(kAllOfTheReference, 20); }
TEST(RandomDraws, OutlinesAndStipplesDependOnNoSetting) {
  expect_same_pictures(kAllOfTheReference | kBeyondTheReference, 8);
}

}  // namespace
}  // namespace penumbra::reference

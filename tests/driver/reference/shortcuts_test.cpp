// Each shortcut of geometry and the rasteriser is taken where it should be, is not taken when switched off, and changes
// nothing.
#include <gtest/gtest.h>

#include <bit>
#include <string_view>

#include "base/lanes.hpp"
#include "base/stats.hpp"
#include "reference/scene.hpp"
#include "reference/shaders.hpp"

namespace penumbra::reference {
namespace {

using pipeline::Compare;

constexpr int kSize = 192;

class RasterShortcut : public testing::TestWithParam<Compare> {
 protected:
  RasterShortcut() {
    exec::Clear clear;
    clear.colors[0].write_mask = 15;
    clear.depth = is_reversed() ? 0.0F : 1.0F;
    scene_.steps.push_back({.clear = clear});
  }

  // Tilted squares that fill [-reach, reach] on both axes. Greater distances are hidden by smaller ones.
  void add_grid(int squares, float reach, float distance, Shading shading = Shading::kColor,
                Placing placing = Placing::kAsGiven) {
    auto mesh = std::make_shared<Mesh>(Mesh{.instance_offsets = {{}}});
    for (int square = 0; square < squares * squares; ++square)
      for (const int corner : {0, 1, 2, 2, 1, 3}) {
        const auto along = [&](int step) {
          return reach * (2.0F * static_cast<float>(step) / static_cast<float>(squares) - 1);
        };
        const float x = along(square % squares + corner % 2), y = along(square / squares + corner / 2);
        const float z = distance + 0.01F * x;
        mesh->vertices.push_back({{x, y, is_reversed() ? -z : z, 1}, {x, y, distance, 1}});
      }
    Draw draw{.mesh = mesh, .shaders = make_shaders(placing, shading)};
    draw.state.viewport = {.width = kSize, .height = kSize};
    draw.state.depth = {.test = true, .compare = GetParam()};
    scene_.steps.push_back({.draw = draw});
  }

  uint64_t count(std::string_view counter, bool shortcuts) {
    settings().stats = true;
    const uint64_t before = Counter::total(counter);
    const Picture picture = draw_with_queue(scene_, {.threads = threads_, .shortcuts = shortcuts});
    settings().stats = false;
    EXPECT_EQ(difference(scene_, picture, draw_with_reference(scene_)), "") << "shortcuts " << shortcuts;
    return Counter::total(counter) - before;
  }

  void expect_taken(std::string_view counter) {
    EXPECT_GT(count(counter, true), 0);
    EXPECT_EQ(count(counter, false), 0);
  }

  int threads_ = 1;
  Scene scene_{.width = kSize, .height = kSize, .depth_format = format::Format::kZ32F};

 private:
  [[nodiscard]] static bool is_reversed() { return GetParam() == Compare::kGreaterEqual; }
};

TEST_P(RasterShortcut, ClearsWriteNoSamples) {
  add_grid(1, 0.2F, 0.1F);
  expect_taken("raster: tiles cleared without writing samples");
}

TEST_P(RasterShortcut, ACoveredTileStaysAPlane) {
  add_grid(1, 1, 0.1F);
  add_grid(5, 0.3F, 0.1F);
  expect_taken("raster: depth tiles kept as a plane");
}

TEST_P(RasterShortcut, FewTrianglesOfDepthAloneAreKeptAsTriangles) {
  add_grid(4, 0.9F, 0.1F, Shading::kNone);
  add_grid(20, 0.2F, -0.1F, Shading::kNone);
  expect_taken("raster: depth runs kept as triangles");
}

TEST_P(RasterShortcut, HiddenTrianglesAreRejectedWhole) {
  add_grid(6, 1, -0.5F);
  add_grid(24, 1, 0.5F);
  expect_taken("raster: triangles rejected by hierarchical depth");
}

TEST_P(RasterShortcut, HiddenBlocksOfLargeTrianglesAreRejected) {
  add_grid(6, 1, -0.5F);
  add_grid(1, 1, 0.5F);
  expect_taken("raster: blocks rejected by hierarchical depth");
}

TEST_P(RasterShortcut, CoveredPixelsKeepOneColour) {
  scene_.samples = 4;
  add_grid(2, 0.9F, 0.1F);
  expect_taken("raster: multisampled strips stored as one colour");
}

TEST_P(RasterShortcut, OnlyWhatStaysVisibleIsShadedInFullVectors) {
  for (const float distance : {0.5F, 0.0F, -0.5F}) add_grid(50, 1, distance);
  const uint64_t full_vectors = kSize * kSize / kLanes;
  const auto shaded = [&](bool shortcuts) {
    return count("raster: fragment vectors shaded as stamps", shortcuts) +
           count("raster: fragment vectors shaded packed", shortcuts);
  };
  EXPECT_LT(shaded(true), full_vectors * 5 / 4);
  EXPECT_GT(shaded(false), full_vectors * 3);
}

TEST_P(RasterShortcut, ASurfaceDrawnAgainNeedsNoLateTests) {
  scene_.samples = 4;
  add_grid(9, 0.9F, 0.1F);
  add_grid(9, 0.9F, 0.1F, Shading::kDiscard);
  scene_.steps.back().draw->state.depth.compare = Compare::kEqual;
  add_grid(7, 0.5F, -0.1F, Shading::kDiscard);
  expect_taken("raster: late depth tests left out");
}

TEST_P(RasterShortcut, AStencilMaskIsSettledForTilesInsideAndOutsideIt) {
  scene_.samples = 4;
  scene_.has_stencil = true;
  scene_.steps.back().clear->stencil_write_mask = 0xFF;
  const pipeline::StencilFace fill{.reference = 3, .on_pass = pipeline::StencilOp::kReplace};
  add_grid(9, 0.6F, 0.1F, Shading::kNone);
  scene_.steps.back().draw->state.depth.test = false;
  scene_.steps.back().draw->state.stencil = {true, fill, fill};
  for (const Compare compare : {Compare::kEqual, Compare::kNotEqual}) {
    const pipeline::StencilFace test{.compare = compare, .reference = 3};
    add_grid(5, 1, compare == Compare::kEqual ? 0.1F : 0.3F);
    scene_.steps.back().draw->state.stencil = {true, test, test};
  }
  expect_taken("raster: stencil tests settled for a whole tile");
}

TEST_P(RasterShortcut, ClustersOutsideTheViewAreCulledWhole) {
  add_grid(64, 6, 0.1F, Shading::kColor, Placing::kByMatrix);
  const Step drawn_again = scene_.steps.back();
  scene_.steps.insert(scene_.steps.end(), 3, drawn_again);
  expect_taken("geometry: clusters culled by their boxes");
  expect_taken("geometry: vertices welded in clusters");
}

TEST_P(RasterShortcut, OnlySurvivorsGetTheirVaryings) {
  constexpr int kSquares = 64;
  add_grid(kSquares, 6, 0.1F);
  const uint64_t shaded = count("geometry: vertices of survivors shaded in full", true);
  EXPECT_GT(shaded, 0);
  EXPECT_LT(shaded, 6 * kSquares * kSquares / 10);
}

TEST_P(RasterShortcut, HeavyTilesAreSharedAmongThreads) {
  threads_ = 4;
  scene_.samples = 4;
  add_grid(2, 0.9F, 0.3F);
  add_grid(30, 0.2F, 0.1F);
  expect_taken("exec: tiles cut into pieces");
}

INSTANTIATE_TEST_SUITE_P(BothDirections, RasterShortcut, testing::Values(Compare::kLess, Compare::kGreaterEqual));

}  // namespace
}  // namespace penumbra::reference

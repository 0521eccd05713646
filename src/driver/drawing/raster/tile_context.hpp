// What the stages of one tile's job share.
#pragma once

#include <array>

#include "geometry/stage.hpp"
#include "raster/attachment.hpp"
#include "raster/setup.hpp"

namespace penumbra::raster::PENUMBRA_ISA {

// Triangles of one draw that follow each other in a bin, all filled or all not.
struct Run {
  const geometry::Batch* batch;
  const geometry::Triangle* triangles;
  const geometry::Draw* draw;
  const Setup* setup;
  uint32_t count;
  bool is_filled;
  bool passes_stencil = false;  // Everywhere in this tile, and writes none.

  [[nodiscard]] bool tests_stencil() const { return setup->tests_stencil && !passes_stencil; }
  [[nodiscard]] bool is_stippled() const { return is_filled && setup->state->coverage.polygon_stipple; }
  [[nodiscard]] bool has_simple_tests() const {
    return setup->has_simple_depth() && !setup->tests_late && !tests_stencil();
  }
};

// A triangle's place in its run fits half of a 32-bit id.
inline constexpr uint32_t kLongestRun = 1U << 16;

struct TileContext {
  TileContext();

  CoverageCall coverage;
  TilePlace place;
  Rect part;  // From the tile's corner.
  std::array<Attachment, kAttachments> attachments;

  [[nodiscard]] Attachment& depth() { return attachments[kDepthAttachment]; }
  [[nodiscard]] Attachment& stencil() { return attachments[kStencilAttachment]; }
};

}  // namespace penumbra::raster::PENUMBRA_ISA

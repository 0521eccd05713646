// Points, lines and convex polygons in window coordinates, turned into triangles or captured as they are.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/batch_builder.hpp"
#include "geometry/kernels.hpp"
#include "geometry/view.hpp"

namespace penumbra::geometry {

struct Corner {
  ScreenVertex screen;
  const float* varyings;  // Its flat ones are not used.
};

// What the triangles, lines and points that come of one primitive have in common.
struct PrimitiveSource {
  const float* provoking_varyings;
  uint32_t primitive_id;
  uint32_t layer;
  bool back_facing;
};

class PrimitiveWriter {
 public:
  explicit PrimitiveWriter(BatchBuilder& builder) : builder_(builder) {}

  // After the builder's own begin_draw. With `captured`, primitives go there and not to the builder.
  void begin_draw(const View& view, std::vector<pipeline::CapturedPrimitive>* captured);

  [[nodiscard]] bool captures() const { return captured_ != nullptr; }
  [[nodiscard]] uint32_t varying_count() const { return varying_count_; }

  void point(const PrimitiveSource& source, const Corner& centre, float size);
  void line(const PrimitiveSource& source, const Corner& from, const Corner& to);
  // Parts that do not have the polygon's winding are slivers that rounding has turned over.
  void polygon(const PrimitiveSource& source, std::span<const Corner> corners, bool clockwise);
  // The edge from corner i to the next is a true one if `starts_edge[i]`; the others only cut a larger polygon up.
  void smooth_polygon(const PrimitiveSource& source, std::span<const Corner> corners, std::span<const bool> starts_edge,
                      bool clockwise);
  void restart_stipple() { stipple_counter_ = 0, stipple_restarted_ = true; }

 private:
  struct Subpixel {
    int32_t x, y;
  };
  // One end of a part of a line, which stretches from centre - reach to centre + reach.
  struct LineEnd {
    double share;  // Of the way along the line, in the window.
    Subpixel centre, reach;
    double slant = 0;  // Varyings are taken so much further on at centre + reach.
  };
  struct Line {
    const PrimitiveSource& source;
    const Corner &from, &to;
    float length = 0, width = 0;  // In pixels, for a smooth line.
  };

  void set_smoothing(float* varyings, const std::array<float, 4>& values) const;
  void set_flat_varyings(const PrimitiveSource& source, float* varyings) const;
  void capture(const PrimitiveSource& source, std::span<const Corner> corners);
  void join_quad(const PrimitiveSource& source, const std::array<ScreenVertex, 4>& corners);
  void dot(const PrimitiveSource& source, const Corner& centre, Subpixel at);
  void smooth_triangle(const PrimitiveSource& source, const std::array<Corner, 3>& corners,
                       std::array<bool, 3> is_edge);
  void aliased_line(const Line& line);
  void rectangular_line(Line line);
  void line_part(const Line& line, const LineEnd& start, const LineEnd& end);
  template <class DrawRun>
  void for_each_dash(int steps, DrawRun draw_run);

  BatchBuilder& builder_;
  const View* view_ = nullptr;
  const pipeline::PrimitiveState* state_ = nullptr;
  const VaryingLayout* layout_ = nullptr;
  std::vector<pipeline::CapturedPrimitive>* captured_ = nullptr;
  uint32_t varying_count_ = 0;
  bool multisampled_ = false;
  bool may_draw_dots_ = false;
  uint32_t stipple_counter_ = 0;
  bool stipple_restarted_ = true;
};

}  // namespace penumbra::geometry

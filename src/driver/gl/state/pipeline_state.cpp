// Translates RenderState into the pipeline's terms.
#include "state/pipeline_state.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "state/compatibility.hpp"
#include "state/context.hpp"
#include "state/enumerants.hpp"
#include "state/render_state.hpp"

namespace penumbra::state {
namespace {

pipeline::Compare to_pipeline_compare(GLenum function) { return static_cast<pipeline::Compare>(function - GL_NEVER); }

template <size_t kCount>
uint8_t to_bits(const std::array<bool, kCount>& flags) {
  uint8_t bits = 0;
  for (size_t i = 0; i < kCount; ++i) bits |= static_cast<uint8_t>(flags[i]) << i;
  return bits;
}

WindowRect in_whole_pixels(const ViewportState& viewport) {
  const auto [x, y, width, height] = viewport.box;
  const auto rounded = [](float value) { return static_cast<GLint>(std::lrint(value)); };
  return {rounded(x), rounded(y), std::min(rounded(x + width) - rounded(x), kMaxViewportSize),
          std::min(rounded(y + height) - rounded(y), kMaxViewportSize)};
}

pipeline::Viewport describe_viewport(const RenderState& render, int index) {
  const ViewportState& viewport = render.viewports[index];
  const WindowRect rect = in_whole_pixels(viewport);
  return {.x = rect.x,
          .y = rect.y,
          .width = rect.width,
          .height = rect.height,
          .near = static_cast<float>(viewport.near_depth),
          .far = static_cast<float>(viewport.far_depth),
          .upper_left_origin = render.clip.origin == GL_UPPER_LEFT,
          .zero_to_one_depth = render.clip.depth_mode == GL_ZERO_TO_ONE};
}

pipeline::PrimitiveState describe_primitives(const RenderState& render, bool multisampled) {
  const PolygonState& polygon = render.polygon;
  pipeline::PrimitiveState state;
  state.discard = render.rasterizer_discard;
  state.front_is_ccw = polygon.front_face == GL_CCW;
  state.cull_front = polygon.cull && polygon.cull_face != GL_BACK;
  state.cull_back = polygon.cull && polygon.cull_face != GL_FRONT;
  state.front_mode = static_cast<pipeline::PolygonMode>(polygon.mode[kFrontFace] - GL_POINT);
  state.back_mode = static_cast<pipeline::PolygonMode>(polygon.mode[kBackFace] - GL_POINT);
  state.offset = {polygon.offset_factor, polygon.offset_units, polygon.offset_clamp,
                  polygon.offset_point,  polygon.offset_line,  polygon.offset_fill};
  state.first_vertex_provokes = render.provoking_vertex == GL_FIRST_VERTEX_CONVENTION;
  state.depth_clamp = render.clip.depth_clamp;
  state.clip_distances = to_bits(render.clip.distances);
  state.point_size = std::min(render.point.size, kMaxPointSize);
  state.shader_point_size = render.point.program_size;
  state.min_point_size = 1;
  state.max_point_size = kMaxPointSize;
  state.point_coord_upper_left = render.point.sprite_origin == GL_UPPER_LEFT;
  state.smooth_lines = render.line.smooth && !multisampled;
  state.smooth_polygons = polygon.smooth && !multisampled;
  if (multisampled && render.point.fades()) state.point_fade_threshold = render.point.fade_threshold;
  state.line_width = std::min(render.line.width, kMaxLineWidth);
  state.tess_levels = render.patch.levels;
  return state;
}

Rect describe_rect(const WindowRect& rect) {
  const auto inside = [](int64_t value) { return static_cast<int>(std::clamp<int64_t>(value, 0, kMaxViewportSize)); };
  return {inside(rect.x), inside(rect.y), inside(int64_t{rect.x} + rect.width), inside(int64_t{rect.y} + rect.height)};
}

// Desktop GL drops a wide point with its centre, and lets it spill over the viewport. In ES it slides out of view.
Rect describe_scissor(const RenderState& render, int index, Api api) {
  const Rect scissor = render.scissor.enabled[index] ? describe_rect(render.scissor.rects[index]) : kEverywhere;
  return api == Api::kEs ? scissor.intersection(describe_rect(in_whole_pixels(render.viewports[index]))) : scissor;
}

static_assert(kMaxViewports == pipeline::kViewports);

std::vector<pipeline::Region> describe_regions(const RenderState& render, Api api) {
  std::vector<pipeline::Region> regions;
  const auto is_uniform = [](const auto& list) {
    return std::memcmp(&list[0], &list[1], sizeof list - sizeof list[0]) == 0;
  };
  if (is_uniform(render.viewports) && is_uniform(render.scissor.enabled) && is_uniform(render.scissor.rects))
    return regions;
  for (int index = 0; index < kMaxViewports; ++index)
    regions.push_back({describe_viewport(render, index), describe_scissor(render, index, api)});
  return regions;
}

pipeline::CoverageState describe_coverage(const RenderState& render, int samples) {
  const MultisampleState& multisample = render.multisample;
  pipeline::CoverageState state;
  state.multisample = multisample.enabled;
  state.alpha_to_coverage = multisample.alpha_to_coverage;
  state.alpha_to_one = multisample.alpha_to_one;
  state.shades_each_sample =
      multisample.sample_shading && multisample.min_sample_shading * static_cast<float>(samples) > 1;
  if (multisample.coverage_enabled) {
    const unsigned covered = (1U << std::lround(multisample.coverage * static_cast<float>(samples))) - 1;
    state.sample_mask = static_cast<uint8_t>(multisample.coverage_invert ? ~covered : covered);
  }
  if (multisample.mask_enabled) state.sample_mask &= multisample.mask;
  return state;
}

pipeline::DepthState describe_depth(const DepthState& depth) {
  return {depth.test,
          depth.write,
          to_pipeline_compare(depth.function),
          depth.bounds_test,
          static_cast<float>(depth.bounds[0]),
          static_cast<float>(depth.bounds[1])};
}

pipeline::StencilFace describe_stencil_face(const StencilFace& face) {
  const auto op = [](GLenum name) { return static_cast<pipeline::StencilOp>(index_in(kStencilOps, name)); };
  return {to_pipeline_compare(face.function),
          static_cast<uint8_t>(std::clamp(face.reference, 0, int{UINT8_MAX})),
          static_cast<uint8_t>(face.value_mask),
          static_cast<uint8_t>(face.write_mask),
          op(face.fail),
          op(face.depth_fail),
          op(face.pass)};
}

pipeline::BlendEquation describe_blend(GLenum equation, GLenum source, GLenum destination) {
  const auto factor = [](GLenum name) { return static_cast<pipeline::BlendFactor>(index_in(kBlendFactors, name)); };
  return {static_cast<pipeline::BlendOp>(index_in(kBlendEquations, equation)), factor(source), factor(destination)};
}

pipeline::ColorState describe_color(const ColorState& color) {
  pipeline::ColorState state{.constant = color.blend_color,
                             .blended = to_bits(color.blend),
                             .write_masks = color.write_masks,
                             .encode_srgb = color.framebuffer_srgb,
                             .logic = color.logic_op_enabled,
                             .logic_op = static_cast<uint8_t>(color.logic_op - GL_CLEAR)};
  for (int buffer = 0; buffer < kMaxDrawBuffers; ++buffer) {
    if (!color.blend[buffer]) continue;
    const BlendFactors& factors = color.factors[buffer];
    const BlendEquations& equations = color.equations[buffer];
    const bool is_as_before = buffer > 0 && color.blend[buffer - 1] && factors == color.factors[buffer - 1] &&
                              equations == color.equations[buffer - 1];
    state.blends[buffer] =
        is_as_before
            ? state.blends[buffer - 1]
            : pipeline::Blend{describe_blend(equations.rgb, factors.source_rgb, factors.destination_rgb),
                              describe_blend(equations.alpha, factors.source_alpha, factors.destination_alpha)};
  }
  return state;
}

}  // namespace

pipeline::State describe_render_state(Context& ctx, int samples) {
  const RenderState& render = ctx.render();
  pipeline::State state{.viewport = describe_viewport(render, 0),
                        .primitive = describe_primitives(render, samples > 1 && render.multisample.enabled),
                        .coverage = describe_coverage(render, samples),
                        .depth = describe_depth(render.depth),
                        .stencil = {render.stencil.test, describe_stencil_face(render.stencil.faces[kFrontFace]),
                                    describe_stencil_face(render.stencil.faces[kBackFace])},
                        .color = describe_color(render.color),
                        .regions = describe_regions(render, ctx.api())};
  state.coverage.scissor = describe_scissor(render, 0, ctx.api());
  state.primitive.keeps_wide_primitives_past_view = ctx.is_es();
  if (ctx.is_compat()) ctx.compatibility().complete_state(ctx, state);
  return state;
}

}  // namespace penumbra::state

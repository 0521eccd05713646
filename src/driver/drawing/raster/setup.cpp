#include "raster/setup.hpp"

#include <algorithm>

#include "base/settings.hpp"
#include "format/channel.hpp"
#include "format/texel.hpp"

namespace penumbra::raster {
namespace {

// Then the operations on alpha are skipped for every draw buffer (GL 3.3, section 4.1.3).
bool has_integer_alpha(const pipeline::Target& target) {
  return target.colors[0].image && format::info(target.colors[0].image->format()).is_integer();
}

using pipeline::Compare;

constexpr resource::Texel kAllBits{~0U, ~0U, ~0U, ~0U};

bool has_four_bytes(const format::Info& info) {
  return info.bytes == 4 && info.kind == format::Kind::kUnorm && !info.srgb && info.bits[0] == 8 && info.bits[1] == 8;
}

Merge choose_merge(const pipeline::ColorState& color, int buffer, const format::Info& info) {
  if (color.logic) return info.kind == format::Kind::kFloat || info.srgb ? Merge::kReplace : Merge::kLogic;
  if (!(color.blended >> buffer & 1) || info.is_integer() || (color.rgb.keeps_source() && color.alpha.keeps_source()))
    return Merge::kReplace;
  return has_four_bytes(info) ? Merge::kBlendBytes : Merge::kBlendFloats;
}

Rect viewport_rect(const pipeline::Viewport& viewport) {
  const int x = std::clamp(viewport.x, -kEverywhere.x1, kEverywhere.x1);
  const int y = std::clamp(viewport.y, -kEverywhere.y1, kEverywhere.y1);
  return {x, y, x + viewport.width, y + viewport.height};
}

bool acts_on_failures(const pipeline::StencilFace& face) {
  return face.write_mask &&
         (face.on_fail != pipeline::StencilOp::kKeep || face.on_depth_fail != pipeline::StencilOp::kKeep);
}

}  // namespace

resource::Texel channel_bits(const format::Info& info, uint8_t channels) {
  resource::Texel bits = kAllBits;
  bool has_any = false;
  for (int channel = 0; channel < 4; ++channel) {
    if (!info.bits[channel]) continue;
    if (channels >> channel & 1)
      has_any = true;
    else
      bits[info.offset[channel] / 32] &= ~(format::max_of_bits(info.bits[channel]) << info.offset[channel] % 32);
  }
  return has_any ? bits : resource::Texel{};
}

Setup::Setup(const FragmentProgram& program, const pipeline::State& state, const pipeline::Target& target,
             uint64_t textures_needing_quads, std::atomic<uint64_t>* samples_passed)
    : program(&program),
      state(&state),
      samples_passed(samples_passed),
      depth_info(nullptr),
      bounds(state.coverage.scissor.intersection({0, 0, target.width, target.height})),
      filled_bounds(bounds.intersection(viewport_rect(state.viewport))),
      target_height(target.height),
      samples(target.samples),
      is_multisampled(samples > 1 && state.coverage.multisample),
      sample_mask(static_cast<uint8_t>((is_multisampled ? state.coverage.sample_mask : 0xFF) & ((1 << samples) - 1))),
      alpha_to_coverage(is_multisampled && state.coverage.alpha_to_coverage && program.colors[0][3] != kNoRow &&
                        !has_integer_alpha(target)),
      alpha_to_one(is_multisampled && state.coverage.alpha_to_one && !has_integer_alpha(target)),
      tests_depth(target.depth.image && state.depth.test),
      writes_depth(tests_depth && state.depth.write),
      tests_depth_bounds(target.depth.image && state.depth.bounds_test),
      tests_stencil(target.stencil.image && state.stencil.test),
      writes_stencil(tests_stencil && (state.stencil.front.writes() || state.stencil.back.writes())),
      needs_quads(program.needs_quads(textures_needing_quads)),
      compresses(settings().shortcuts) {
  for (int sample = 0; sample < samples; ++sample)
    positions[sample] = is_multisampled ? pipeline::sample_position(samples, sample) : pipeline::sample_position(1, 0);
  if (tests_depth || tests_depth_bounds) depth_info = &format::info(target.depth.image->format());
  if (tests_depth_bounds) {
    min_bound_key = format::pack_floats(target.depth.image->format(), {state.depth.min_bound})[0];
    max_bound_key = format::pack_floats(target.depth.image->format(), {state.depth.max_bound})[0];
  }
  if (state.primitive.depth_clamp) {
    lowest_depth = std::max(0.0F, std::min(state.viewport.near, state.viewport.far));
    highest_depth = std::max({0.0F, state.viewport.near, state.viewport.far});
  }
  add_color_outputs(target);
  choose_path(target);
}

bool Setup::only_fills_stencil() const {
  const pipeline::StencilFace& face = state->stencil.front;
  return path == Path::kNoShading && tests_stencil && !depth_info && has_simple_depth() &&
         face == state->stencil.back && face.compare == Compare::kAlways &&
         face.on_pass == pipeline::StencilOp::kReplace && face.write_mask == 0xFF;
}

void Setup::add_color_outputs(const pipeline::Target& target) {
  const pipeline::ColorState& color = state->color;
  for (int buffer = 0; buffer < ir::kDrawBuffers; ++buffer) {
    const resource::Image* image = target.colors[buffer].image.get();
    const ColorRows& rows = program->colors[buffer];
    if (!image || rows == kNoRows) continue;
    const format::Format format = color.encode_srgb ? image->format() : format::without_srgb(image->format());
    const format::Info& info = format::info(format);
    const resource::Texel bits = channel_bits(info, color.write_masks[buffer]);
    if (bits == resource::Texel{}) continue;
    const Merge merge = choose_merge(color, buffer, info);
    ColorOutput& output = colors[color_count++];
    output = {.info = &info,
              .rows = rows,
              .written_bits = bits,
              .buffer = static_cast<uint8_t>(buffer),
              .merge = merge,
              .is_four_bytes = has_four_bytes(info),
              .overwrites = merge == Merge::kReplace && bits == kAllBits};
    if (merge == Merge::kBlendBytes)
      output.constant_bytes =
          format::pack_floats(info.offset[0] ? format::Format::kBgra8 : format::Format::kRgba8, color.constant);
  }
}

void Setup::choose_path(const pipeline::Target& target) {
  const bool shader_sets_depth = program->depth != kNoRow && tests_depth;
  const bool shader_decides = program->discards || alpha_to_coverage || shader_sets_depth;
  const bool tests_have_effects = writes_depth || writes_stencil || samples_passed;
  tests_late = shader_sets_depth || (shader_decides && tests_have_effects);
  // Under "not equal", a write that is still queued could let a failing sample pass.
  rejects_early = settings().shortcuts && tests_depth && !shader_sets_depth &&
                  state->depth.compare != Compare::kNotEqual &&
                  !(tests_stencil && (acts_on_failures(state->stencil.front) || acts_on_failures(state->stencil.back)));

  if (color_count == 0 && !tests_late) return;
  const auto attached = std::count_if(target.colors.begin(), target.colors.end(),
                                      [](const resource::ImageLayer& color) { return color.image != nullptr; });
  const bool hides_what_was_there =
      color_count == attached && !shader_decides &&
      std::all_of(colors.begin(), colors.begin() + color_count, [](const ColorOutput& one) { return one.overwrites; });
  path = hides_what_was_there && settings().shortcuts ? Path::kDeferred : Path::kInOrder;
}

}  // namespace penumbra::raster

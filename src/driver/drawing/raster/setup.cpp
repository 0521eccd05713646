#include "raster/setup.hpp"

#include <algorithm>
#include <bit>

#include "base/settings.hpp"
#include "format/channel.hpp"
#include "format/texel.hpp"
#include "raster/kernels/coverage_kernel.hpp"
#include "raster/kernels/fragment_kernel.hpp"
#include "sample/texel_code.hpp"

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
  const auto& [rgb, alpha] = color.blends[buffer];
  if (!(color.blended >> buffer & 1) || info.is_integer() || (rgb.keeps_source() && alpha.keeps_source()))
    return Merge::kReplace;
  return has_four_bytes(info) && !is_advanced(rgb.op) ? Merge::kBlendBytes : Merge::kBlendFloats;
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

Setup::Setup(const FragmentStage& stage, const pipeline::State& state, const pipeline::Target& target,
             const sample::Descriptor* const* textures, std::atomic<uint64_t>* samples_passed)
    : stage(&stage),
      state(&state),
      samples_passed(samples_passed),
      bounds(state.coverage.scissor.intersection({0, 0, target.width, target.height})),
      filled_bounds(bounds.intersection(state.viewport.rect())) {
  samples = static_cast<uint8_t>(target.samples);
  is_multisampled = samples > 1 && state.coverage.multisample;
  sample_mask = static_cast<uint8_t>((is_multisampled ? state.coverage.sample_mask : 0xFF) & ((1 << samples) - 1));
  counts_samples = samples_passed != nullptr;
  runtime.target_height = target.height;
  describe_depth(target);
  if (target.stencil.image && state.stencil.test) describe_stencil();
  describe_colors(target);
  choose_path(target);
  find_coverage_kernels();
  if (path != Path::kNoShading) find_fragment_kernels(textures);
}

bool Setup::has_simple_depth() const {
  return !tests_depth_bounds && !counts_samples && sample::has_narrow_keys(depth_info()) &&
         sample_mask == (1 << samples) - 1;
}

void Setup::describe_depth(const pipeline::Target& target) {
  if (state->primitive.depth_clamp) {
    runtime.lowest_depth = std::max(0.0F, std::min(state->viewport.near, state->viewport.far));
    runtime.highest_depth = std::max({0.0F, state->viewport.near, state->viewport.far});
  }
  const pipeline::DepthState& depth = state->depth;
  if (!target.depth.image || !(depth.test || depth.bounds_test)) return;
  depth_format = target.depth.image->format();
  tests_depth = depth.test;
  writes_depth = depth.test && depth.write;
  if (depth.test) depth_compare = depth.compare;
  tests_depth_bounds = depth.bounds_test;
  if (!tests_depth_bounds) return;
  runtime.min_bound_key = format::pack_floats(depth_format, {depth.min_bound})[0];
  runtime.max_bound_key = format::pack_floats(depth_format, {depth.max_bound})[0];
}

void Setup::describe_stencil() {
  const std::array faces{state->stencil.front, state->stencil.back};
  tests_stencil = true;
  writes_stencil = faces[0].writes() || faces[1].writes();
  is_two_sided = faces[0] != faces[1];
  for (size_t index = 0; index < 2; ++index) {
    const pipeline::StencilFace& face = faces[index];
    stencil[index] = face.writes() ? StencilKey{face.compare, face.on_fail, face.on_depth_fail, face.on_pass}
                                   : StencilKey{face.compare};
    runtime.stencil[index] = {face.reference, face.compare_mask, face.write_mask};
  }
}

void Setup::describe_colors(const pipeline::Target& target) {
  const pipeline::ColorState& color = state->color;
  const bool acts_on_alpha = is_multisampled && !has_integer_alpha(target);
  shading.alpha_to_coverage = acts_on_alpha && state->coverage.alpha_to_coverage && stage->colors[0][3] != kNoRow;
  shading.alpha_to_one = acts_on_alpha && state->coverage.alpha_to_one;
  shading.compresses = samples > 1 && settings().shortcuts;
  runtime.blend_constant = color.constant;
  for (int buffer = 0; buffer < ir::kDrawBuffers; ++buffer) {
    const resource::Image* image = target.colors[buffer].image.get();
    if (!image || stage->colors[buffer] == kNoRows) continue;
    const format::Format format = color.encode_srgb ? image->format() : format::without_srgb(image->format());
    const resource::Texel bits = channel_bits(format::info(format), color.write_masks[buffer]);
    if (bits == resource::Texel{}) continue;
    written_colors |= 1U << buffer;
    ColorKey& key = shading.colors[buffer];
    key = {format, choose_merge(color, buffer, format::info(format)),
           bits == kAllBits ? uint8_t{15} : color.write_masks[buffer]};
    if (key.merge == Merge::kLogic) key.logic_op = color.logic_op;
    if (key.merge >= Merge::kBlendBytes) key.rgb = color.blends[buffer].rgb, key.alpha = color.blends[buffer].alpha;
  }
}

void Setup::choose_path(const pipeline::Target& target) {
  const ir::Facts& facts = stage->facts;
  const bool shader_sets_depth = facts.writes_depth && tests_depth;
  const bool shader_decides = facts.discards || shading.alpha_to_coverage || shader_sets_depth ||
                              (is_multisampled && stage->sample_mask != kNoRow);
  const bool tests_have_effects = writes_depth || writes_stencil || counts_samples;
  // Such a shader could tell which samples had been turned away before it.
  const bool shader_sees_all = !stage->tests_early && (facts.has_effects || (is_multisampled && stage->reads_coverage));
  tests_late = !stage->tests_early && (shader_sets_depth || shader_sees_all || (shader_decides && tests_have_effects));
  shading.by_sample = is_multisampled && (stage->runs_by_sample || state->coverage.shades_each_sample);
  // Under "not equal", a write that is still queued could let a failing sample pass.
  rejects_early = settings().shortcuts && !shader_sees_all && tests_depth && !shader_sets_depth &&
                  depth_compare != Compare::kNotEqual &&
                  !(tests_stencil && (acts_on_failures(state->stencil.front) || acts_on_failures(state->stencil.back)));
  if (!stage->code || (!written_colors && !tests_late && !facts.has_effects)) return;
  bool hides_what_was_there = !shader_decides && !shading.by_sample && !(is_multisampled && stage->reads_coverage);
  for (int buffer = 0; buffer < ir::kDrawBuffers; ++buffer)
    hides_what_was_there &= !target.colors[buffer].image || shading.colors[buffer].overwrites();
  path = hides_what_was_there && facts.may_skip_invocations() ? Path::kDeferred : Path::kInOrder;
}

void Setup::find_coverage_kernels() {
  constexpr size_t kMostStates = 256;
  static shading::Variants& variants =
      *new shading::Variants(kMostStates);  // Never destroyed: threads may be drawing at exit.
  const TestKey& key = *this;
  coverage_kernels_ = variants.find_or_make(ir::hash_bytes(&key, sizeof key), [&](shading::Variant& kernels) {
    for (const bool with_stencil : {false, true})
      for (const Edges edges : {Edges::kNone, Edges::kSmall, Edges::kLarge}) {
        TestKey own = key;
        own.tests_stencil &= with_stencil;
        kernels.emplace_back("coverage kernel", [own, edges] { return make_coverage_kernel(own, edges); });
      }
  });
}

void Setup::find_fragment_kernels(const sample::Descriptor* const* textures) {
  const ir::FlatShader& shader = stage->code->flat();
  shading.needs_quads = shader.facts.takes_derivatives;
  for (const uint8_t texture : shader.facts.implicit_lod_textures)
    shading.needs_quads |= textures[texture]->key.uses_lod();
  shades_with_depths = stage->reads_depth || (tests_late && tests_depth && !shader.facts.writes_depth);
  // The numbers are estimates, and decide only speed. A packed vector gathers each varying for each quad or pixel.
  const auto varyings = static_cast<uint32_t>(stage->varyings.size());
  const uint32_t shared_cost = shader.facts.cost + 2 * varyings + 40 * std::popcount(written_colors);
  costs = {shared_cost, 50 + 2 * varyings,
           shared_cost + (packs_pixels(*this, shading) ? 220 + 25 * varyings : 130 + 10 * varyings)};

  // Tests that are over before the shader starts leave its kernels the same.
  const TestKey tests =
      tests_late ? TestKey(*this) : TestKey{.samples = samples, .is_multisampled = is_multisampled, .path = path};
  ir::Hasher hasher;
  hasher.add(stage->interface_hash);
  hasher.add_bytes_of(tests);
  hasher.add_bytes_of(shading);
  shading::add_texture_keys(shader, textures, hasher);
  fragment_kernels_ = stage->code->variants().find_or_make(hasher.finish(), [&](shading::Variant& kernels) {
    const auto recipe =
        std::make_shared<const FragmentRecipe>(shader, *stage, shading::texture_keys(shader, textures), tests, shading);
    for (int late = 0; late < (tests_late ? kKindsOfLateTests : 1); ++late)
      for (const Shape shape : {Shape::kStamp, Shape::kPacked})
        kernels.emplace_back(
            shape == Shape::kStamp ? "fragment kernel for stamps" : "fragment kernel for packed lanes",
            [recipe, shape, late] { return make_fragment_kernel(*recipe, shape, static_cast<LateTests>(late)); });
  });
}

}  // namespace penumbra::raster

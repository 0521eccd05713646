// The fixed fragment stage: texture environments, colour sum and fog. GL 3.3 compatibility, sections 3.9.16 to 3.11.
#include <numbers>
#include <optional>

#include "fixedfn/stages.hpp"
#include "ir/math.hpp"

namespace penumbra::fixedfn {
namespace {

Float fog_factor(Emitter& emitter, Fog fog, Float distance) {
  if (fog == Fog::kLinear) return (emitter.scalar(State::kFogEnd) - distance) * emitter.scalar(State::kFogScale);
  const Float thickness = emitter.scalar(State::kFogDensity) * distance;
  return ir::exp2((fog == Fog::kExp2 ? thickness * thickness : thickness) * -std::numbers::log2e_v<float>);
}

class FragmentStage {
 public:
  FragmentStage(glsl::LinkedProgram& program, const FragmentKey& key, bool clamps)
      : emitter_(program, ir::Stage::kFragment),
        key_(key),
        clamps_(clamps),
        primary_(emitter_.input4(ir::slot::kFrontColor)),
        color_(primary_) {}

  void apply_texture(int unit) {
    const TextureStage& stage = key_.stages[unit];
    Vec4 result;
    for (int channel = 0; channel < 3; ++channel) result[channel] = combine(stage.rgb, unit, channel);
    result[3] = stage.rgb.function == Combine::kDot3Alpha ? result[0] : combine(stage.alpha, unit, 3);
    color_ = result;
  }

  void add_secondary_color() {
    const Vec4 secondary = emitter_.input4(ir::slot::kFrontSecondaryColor);
    for (int channel = 0; channel < 3; ++channel) color_[channel] = limited(color_[channel] + secondary[channel]);
  }

  void apply_fog() { color_ = fogged(emitter_, key_.fog, color_); }

  ShaderPtr finish() {
    emitter_.set_output4(ir::slot::kFragColor, color_);
    return emitter_.share();
  }

 private:
  [[nodiscard]] Float limited(Float value) const { return clamps_ ? ir::saturate(value) : value; }

  const Vec4& texel(int unit) {
    if (texels_[unit]) return *texels_[unit];
    const TextureStage& stage = key_.stages[unit];
    const Vec4 coords = emitter_.input4(tex_coord_slot(unit));
    const bool is_cube = stage.shape == glsl::SamplerShape::kCube;
    const Float projection = is_cube ? Float(1.0F) : 1.0F / coords[3];

    ir::LookupRequest request{.texture = emitter_.add_sampler(stage.shape, stage.shadow, unit),
                              .coord_count = coordinate_count(stage.shape),
                              .shadow = stage.shadow};
    for (int axis = 0; axis < request.coord_count; ++axis) request.coords[axis] = coords[axis] * projection;
    if (stage.shadow) request.reference = is_cube ? coords[3] : coords[2] * projection;
    const std::array<ir::Value, 4> found = emitter_.lookup(request);
    return texels_[unit].emplace(Vec4{Float(found[0]), Float(found[stage.grey ? 0 : 1]),
                                      Float(found[stage.grey ? 0 : 2]), Float(found[stage.intensity ? 0 : 3])});
  }

  Vec4 source_color(Source source, int unit) {
    if (source == Source::kPrevious) return color_;
    if (source == Source::kPrimary) return primary_;
    if (source == Source::kConstant) return emitter_.state<4>(State::kTextureEnvColor, unit);
    return texel(static_cast<int>(source) - static_cast<int>(Source::kTexture));
  }

  Float argument(const Combiner& combiner, int index, int unit, int channel) {
    const auto operand = static_cast<unsigned>(combiner.operands[index]);
    const Float value = source_color(combiner.sources[index], unit)[has_bit(operand, 1) ? 3 : channel];
    return has_bit(operand, 0) ? 1.0F - value : value;
  }

  Float dot3(const Combiner& combiner, int unit) {
    std::array<Vec3, 2> centred;
    for (int index = 0; index < 2; ++index) {
      for (int channel = 0; channel < 3; ++channel) {
        centred[index][channel] = argument(combiner, index, unit, channel) - 0.5F;
      }
    }
    return 4.0F * dot(centred[0], centred[1]);
  }

  Float combine(const Combiner& combiner, int unit, int channel) {
    std::array<Float, 3> arguments;
    for (int index = 0; index < argument_count(combiner.function); ++index) {
      arguments[index] = argument(combiner, index, unit, channel);
    }
    const auto& [a, b, share] = arguments;
    const auto finished = [&](Float value, bool may_overflow) {
      if (combiner.scale != 1) return limited(value * static_cast<float>(combiner.scale));
      return may_overflow ? limited(value) : value;
    };
    switch (combiner.function) {
      case Combine::kReplace:
        return finished(a, false);
      case Combine::kModulate:
        return finished(a * b, false);
      case Combine::kInterpolate:
        return finished(ir::mix(b, a, share), false);
      case Combine::kAdd:
        return finished(a + b, true);
      case Combine::kAddSigned:
        return finished(a + b - 0.5F, true);
      case Combine::kSubtract:
        return finished(a - b, true);
      default:
        return finished(dot3(combiner, unit), true);
    }
  }

  Emitter emitter_;
  const FragmentKey& key_;
  bool clamps_;
  Vec4 primary_;
  Vec4 color_;
  std::array<std::optional<Vec4>, kMaxTextureUnits> texels_;
};

}  // namespace

Vec4 fogged(Emitter& emitter, Fog fog, Vec4 color) {
  const Float clearness = ir::saturate(fog_factor(emitter, fog, ir::abs(Float(emitter.input(ir::slot::kFogCoord)))));
  const Vec4 fog_color = emitter.state<4>(State::kFogColor);
  for (int channel = 0; channel < 3; ++channel) color[channel] = ir::mix(fog_color[channel], color[channel], clearness);
  return color;
}

ShaderPtr fixed_fragment_shader(glsl::LinkedProgram& program, const Key& key) {
  FragmentStage stage(program, key.fragment, key.lowering.clamp_fragment_color);
  for (int unit = 0; unit < kMaxTextureUnits; ++unit) {
    if (key.fragment.stages[unit].shape != glsl::SamplerShape::kNone) stage.apply_texture(unit);
  }
  if (key.fragment.color_sum) stage.add_secondary_color();
  if (key.fragment.fog != Fog::kOff) stage.apply_fog();
  return stage.finish();
}

}  // namespace penumbra::fixedfn

// The lighting equation of GL 3.3 compatibility, section 2.13.1.
#include <limits>

#include "fixedfn/stages.hpp"
#include "ir/math.hpp"

namespace penumbra::fixedfn {
namespace {

// How one light meets a vertex.
struct Incidence {
  Float diffuse_cosine;
  Float specular_cosine;
  Float strength = 1.0F;  // Attenuation and the spotlight's fall-off.
};

// The light that reaches one side, before the material scales it.
struct LightSums {
  Vec3 diffuse;
  Vec3 specular;
};

// Takes 0 to the power of 0 as 1, as the specification does.
Float cosine_power(Float cosine, Float exponent) {
  return ir::pow(ir::max(cosine, Float(std::numeric_limits<float>::min())), exponent);
}

void accumulate(Vec3& sum, const Vec3& color, Float weight) { sum = plus(sum, scaled(color, weight)); }

Vec4 material_value(Emitter& emitter, const LightingKey& key, int side, Material property) {
  const int index = material_index(side, property);
  if (has_bit(key.from_color, index)) return emitter.attribute(ir::kColorAttribute);
  if (has_bit(key.from_attribute, index)) return emitter.attribute(kMaterialAttribute + index);
  if (property == Material::kShininess) return {emitter.scalar(State::kMaterialShininess, side)};
  return emitter.state<4>(static_cast<State>(static_cast<int>(State::kMaterialEmission) + static_cast<int>(property)),
                          side);
}

Incidence incidence_of(Emitter& emitter, const LightingKey& key, int light, const Vec3& eye, const Vec3& normal) {
  Incidence incidence;
  const bool positional = has_bit(key.positional, light);
  Vec3 to_light;
  if (positional) {
    const Vec3 offset = minus(emitter.state<3>(State::kLightPlace, light), eye);
    const Float squared = dot(offset, offset);
    const Float inverse = inverse_length(squared);
    to_light = scaled(offset, inverse);
    if (has_bit(key.attenuated, light)) {
      incidence.strength = 1.0F / (emitter.scalar(State::kLightConstantAttenuation, light) +
                                   emitter.scalar(State::kLightLinearAttenuation, light) * (squared * inverse) +
                                   emitter.scalar(State::kLightQuadraticAttenuation, light) * squared);
    }
  } else {
    to_light = emitter.state<3>(State::kLightPlace, light);
  }
  if (has_bit(key.spot, light)) {
    const Float cosine = -dot(to_light, emitter.state<3>(State::kLightUnitSpotDirection, light));
    const Float inside = incidence.strength * cosine_power(cosine, emitter.scalar(State::kLightSpotExponent, light));
    incidence.strength = ir::select(cosine >= emitter.scalar(State::kLightSpotCosCutoff, light), inside, Float(0.0F));
  }

  incidence.diffuse_cosine = dot(normal, to_light);
  if (positional || key.local_viewer) {
    const Vec3 half =
        key.local_viewer ? minus(to_light, normalized(eye)) : Vec3{to_light[0], to_light[1], to_light[2] + 1.0F};
    incidence.specular_cosine = dot(normal, half) * inverse_length(dot(half, half));
  } else {
    incidence.specular_cosine = dot(normal, emitter.state<3>(State::kLightHalfVector, light));
  }
  return incidence;
}

void write_lit_colors(Emitter& emitter, const LightingKey& key, int side, const Vec3& ambient_light,
                      const LightSums& sums) {
  const Vec4 emission = material_value(emitter, key, side, Material::kEmission);
  const Vec4 ambient = material_value(emitter, key, side, Material::kAmbient);
  const Vec4 diffuse = material_value(emitter, key, side, Material::kDiffuse);
  const Vec4 specular = material_value(emitter, key, side, Material::kSpecular);
  Vec4 primary{0.0F, 0.0F, 0.0F, diffuse[3]};
  Vec4 secondary{0.0F, 0.0F, 0.0F, 1.0F};
  for (size_t channel = 0; channel < 3; ++channel) {
    primary[channel] = emission[channel] + ambient[channel] * ambient_light[channel];
    if (key.lights == 0) continue;
    primary[channel] = primary[channel] + diffuse[channel] * sums.diffuse[channel];
    Float& shiny = key.separate_specular ? secondary[channel] : primary[channel];
    shiny = shiny + specular[channel] * sums.specular[channel];
  }
  emitter.set_output4(side == 0 ? ir::slot::kFrontColor : ir::slot::kBackColor, primary);
  emitter.set_output4(side == 0 ? ir::slot::kFrontSecondaryColor : ir::slot::kBackSecondaryColor, secondary);
}

}  // namespace

// The lights are summed first and meet the material once, so a material that varies costs no more than one that does
// not, and a change of material rewrites only its own uniforms.
void emit_lighting(Emitter& emitter, const LightingKey& key, const Vec3& eye, const Vec3& normal) {
  const int sides = key.two_sided ? 2 : 1;
  Vec3 ambient = emitter.state<3>(State::kLightModelAmbient);
  std::array<LightSums, 2> sums;
  for (int light = 0; light < kMaxLights; ++light) {
    if (!has_bit(key.lights, light)) continue;
    const Incidence incidence = incidence_of(emitter, key, light, eye, normal);
    accumulate(ambient, emitter.state<3>(State::kLightAmbient, light), incidence.strength);
    for (int side = 0; side < sides; ++side) {
      const Float facing = side == 0 ? incidence.diffuse_cosine : -incidence.diffuse_cosine;
      const Float highlight = cosine_power(side == 0 ? incidence.specular_cosine : -incidence.specular_cosine,
                                           material_value(emitter, key, side, Material::kShininess)[0]);
      accumulate(sums[side].diffuse, emitter.state<3>(State::kLightDiffuse, light),
                 ir::max(facing, Float(0.0F)) * incidence.strength);
      accumulate(sums[side].specular, emitter.state<3>(State::kLightSpecular, light),
                 ir::select(facing > 0.0F, highlight * incidence.strength, Float(0.0F)));
    }
  }
  for (int side = 0; side < sides; ++side) write_lit_colors(emitter, key, side, ambient, sums[side]);
}

}  // namespace penumbra::fixedfn

// GLSL 3.30, section 8.7, with the extensions that add to it.
#include "glsl/builtin/textures.hpp"

#include <array>
#include <utility>

#include "ir/builder.hpp"

namespace penumbra::glsl {
namespace {

using ir::LookupKind;

struct ShapeTraits {
  int axes;  // Of coordinates, offsets and gradients.
  bool layered = false;
  bool mipmapped = true;
  bool filtered = true;
};

ShapeTraits traits_of(SamplerShape shape) {
  switch (shape) {
    case SamplerShape::k1D:
      return {1};
    case SamplerShape::k2D:
      return {2};
    case SamplerShape::k1DArray:
      return {1, true};
    case SamplerShape::k2DArray:
      return {2, true};
    case SamplerShape::kRectangle:
      return {2, false, false};
    case SamplerShape::kBuffer:
      return {1, false, false, false};
    case SamplerShape::k2DMultisample:
      return {2, false, false, false};
    case SamplerShape::k2DMultisampleArray:
      return {2, true, false, false};
    default:
      return {3};
  }
}

int coordinate_count(ShapeTraits traits) { return traits.axes + (traits.layered ? 1 : 0); }

// A one-dimensional shadow look-up skips the second component.
int reference_component(ShapeTraits traits) { return coordinate_count(traits) > 2 ? 3 : 2; }

bool fetch_takes_level_or_sample(SamplerShape shape) {
  return shape != SamplerShape::kRectangle && shape != SamplerShape::kBuffer;
}

bool take_prefix(std::string_view& name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return false;
  name.remove_prefix(prefix.size());
  return true;
}

SamplerShape take_shape_name(std::string_view& name) {
  constexpr auto kShapeNames = std::to_array<std::pair<std::string_view, SamplerShape>>({
      {"1DArray", SamplerShape::k1DArray},
      {"2DArray", SamplerShape::k2DArray},
      {"2DRect", SamplerShape::kRectangle},
      {"1D", SamplerShape::k1D},
      {"2D", SamplerShape::k2D},
      {"3D", SamplerShape::k3D},
      {"Cube", SamplerShape::kCube},
  });
  for (const auto& [text, shape] : kShapeNames) {
    if (take_prefix(name, text)) return shape;
  }
  return SamplerShape::kNone;
}

bool es100_has_old_name(const TextureFunction& function, std::string_view suffix, const Language& language) {
  const bool implicit = function.kind == LookupKind::kImplicitLod;
  if (function.only_shadow || (function.only_shape != SamplerShape::k2D && function.only_shape != SamplerShape::kCube))
    return false;
  if (suffix == "EXT") return !implicit && language.enabled(Feature::kEsShaderTextureLod);
  if (!suffix.empty() || function.kind == LookupKind::kGradients) return false;
  return implicit || language.stage == ir::Stage::kVertex;
}

bool desktop_has_old_name(const TextureFunction& function, std::string_view suffix, const Language& language) {
  const ShapeTraits traits = traits_of(function.only_shape);
  if (function.only_shadow && traits.axes == 3) return false;
  if (traits.layered && !language.enabled(Feature::kTextureArray)) return false;
  if (function.only_shape == SamplerShape::kRectangle && !language.has({140, 0, Feature::kTextureRectangle}))
    return false;
  if (function.kind == LookupKind::kGradients) {
    return suffix == "ARB" && !traits.layered && language.enabled(Feature::kShaderTextureLod);
  }
  return suffix.empty() && (function.kind == LookupKind::kImplicitLod || language.stage != ir::Stage::kFragment ||
                            language.has({130, 0, Feature::kShaderTextureLod}));
}

bool accepts_sampler(const TextureFunction& function, ValueType sampler, const Language& language) {
  const ShapeTraits traits = traits_of(sampler.shape);
  const bool cube = sampler.shape == SamplerShape::kCube;
  if (function.only_shape != SamplerShape::kNone &&
      sampler != ValueType{.shape = function.only_shape, .shadow = function.only_shadow}) {
    return false;
  }
  if (function.has_offset && (cube || !traits.filtered)) return false;
  if (function.projects && (cube || traits.layered)) return false;
  const bool four_component_shadow = sampler.shadow && coordinate_count(traits) == 3;
  switch (function.kind) {
    case LookupKind::kSize:
      return true;
    case LookupKind::kFetch:
      return !cube && !sampler.shadow;
    case LookupKind::kGather:
      return !sampler.shadow && traits.mipmapped && (traits.axes == 2 || cube);
    case LookupKind::kExplicitLod:
      return traits.mipmapped && !four_component_shadow;
    case LookupKind::kGradients:
      return traits.filtered;
    default:
      return traits.filtered && !(language.es && function.has_offset && four_component_shadow);
  }
}

BuiltinSignature lookup_signature(const TextureFunction& function, const Type& sampler, int coordinates) {
  const ValueType type = sampler.value;
  const ShapeTraits traits = traits_of(type.shape);
  const bool scalar_result = type.shadow && function.only_shape == SamplerShape::kNone;
  BuiltinSignature signature{.result = basic_type(type.scalar, scalar_result ? 1 : 4)};
  signature.add(&sampler);
  signature.add(function.kind == LookupKind::kFetch ? int_type(coordinates) : float_type(coordinates));
  if (function.kind == LookupKind::kFetch && fetch_takes_level_or_sample(type.shape)) signature.add(int_type());
  if (function.kind == LookupKind::kExplicitLod) signature.add(float_type());
  if (function.kind == LookupKind::kGradients) {
    signature.add(float_type(traits.axes));
    signature.add(float_type(traits.axes));
  }
  if (function.has_offset) signature.add(int_type(traits.axes));
  return signature;
}

}  // namespace

std::optional<TextureFunction> find_texture_function(std::string_view name, const Language& language) {
  TextureFunction function;
  if (name == "textureSize") {
    function.kind = LookupKind::kSize;
    return language.has({130, 300}) ? std::optional(function) : std::nullopt;
  }
  if (take_prefix(name, "texelFetch")) {
    function.kind = LookupKind::kFetch;
  } else if (language.enabled(Feature::kTextureGather) && take_prefix(name, "textureGather")) {
    function.kind = LookupKind::kGather;
  } else {
    function.only_shadow = take_prefix(name, "shadow");
    if (!function.only_shadow && !take_prefix(name, "texture")) return std::nullopt;
    function.only_shape = take_shape_name(name);
    function.projects = take_prefix(name, "Proj");
    if (take_prefix(name, "Lod")) {
      function.kind = LookupKind::kExplicitLod;
    } else if (take_prefix(name, "Grad")) {
      function.kind = LookupKind::kGradients;
    }
  }
  bool exists = false;
  if (function.only_shape == SamplerShape::kNone) {
    function.has_offset = take_prefix(name, "Offset");
    exists =
        name.empty() && !function.only_shadow && (function.kind == LookupKind::kGather || language.has({130, 300}));
  } else if (language.es) {
    exists = language.is_es100() && es100_has_old_name(function, name, language);
  } else {
    exists = desktop_has_old_name(function, name, language);
  }
  return exists ? std::optional(function) : std::nullopt;
}

std::vector<BuiltinSignature> texture_signatures(const TextureFunction& function, const Type& sampler,
                                                 const Language& language) {
  const ValueType type = sampler.value;
  if (!sampler.is_sampler() || !accepts_sampler(function, type, language)) return {};
  const ShapeTraits traits = traits_of(type.shape);
  const int coordinates = coordinate_count(traits);
  if (function.kind == LookupKind::kSize) {
    BuiltinSignature signature{.result = int_type(type.shape == SamplerShape::kCube ? 2 : coordinates)};
    signature.add(&sampler);
    if (traits.mipmapped) signature.add(int_type());
    return {signature};
  }

  const int size = (type.shadow ? reference_component(traits) + 1 : coordinates) + (function.projects ? 1 : 0);
  std::vector<BuiltinSignature> found = {lookup_signature(function, sampler, size)};
  if (function.projects && size < 4) found.push_back(lookup_signature(function, sampler, 4));

  if (function.kind == LookupKind::kImplicitLod && language.stage == ir::Stage::kFragment && traits.mipmapped &&
      !(type.shadow && type.shape == SamplerShape::k2DArray)) {
    for (size_t i = 0, unbiased = found.size(); i < unbiased; ++i) found.emplace_back(found[i]).add(float_type());
  }
  return found;
}

size_t offset_argument(const TextureFunction& function, ValueType sampler) {
  if (function.kind == LookupKind::kGradients) return 4;
  const bool has_level = function.kind == LookupKind::kExplicitLod ||
                         (function.kind == LookupKind::kFetch && fetch_takes_level_or_sample(sampler.shape));
  return has_level ? 3 : 2;
}

ir::LookupRequest make_lookup_request(const TextureFunction& function, ValueType sampler,
                                      std::span<const Values> arguments) {
  ir::LookupRequest request{.kind = function.kind, .coord_count = 0};
  if (function.kind == LookupKind::kSize) {
    if (arguments.size() > 1) request.lod = arguments[1][0];
    return request;
  }

  const ShapeTraits traits = traits_of(sampler.shape);
  const Values& point = arguments[1];
  const auto coordinate = [&](int i) {
    return function.projects ? ir::Float(point[i]) / ir::Float(point.back()) : ir::Float(point[i]);
  };
  request.coord_count = coordinate_count(traits);
  for (int i = 0; i < request.coord_count; ++i) request.coords[i] = coordinate(i);
  request.shadow = sampler.shadow;
  if (sampler.shadow) request.reference = coordinate(reference_component(traits));

  const size_t offset = offset_argument(function, sampler);
  if (offset == 3) request.lod = arguments[2][0];
  if (function.kind == LookupKind::kGradients) request.gradient_count = traits.axes;
  for (int axis = 0; axis < request.gradient_count; ++axis) {
    request.ddx[axis] = arguments[2][axis];
    request.ddy[axis] = arguments[3][axis];
  }
  for (int axis = 0; function.has_offset && axis < traits.axes; ++axis) {
    request.offset[axis] = static_cast<int32_t>(arguments[offset][axis].bits());
  }
  if (arguments.size() > offset + (function.has_offset ? 1 : 0)) {
    request.kind = LookupKind::kBiasedLod;
    request.lod = arguments.back()[0];
  }
  return request;
}

}  // namespace penumbra::glsl

// GLSL 4.60, section 8.9, with the extensions that add to it.
#include "glsl/builtin/textures.hpp"

#include <algorithm>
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
  bool is_cube = false;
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
    case SamplerShape::kCube:
    case SamplerShape::kCubeArray:
      return {.axes = 3, .layered = shape == SamplerShape::kCubeArray, .is_cube = true};
    default:
      return {3};
  }
}

int coordinate_count(ShapeTraits traits) { return traits.axes + (traits.layered ? 1 : 0); }

// A one-dimensional shadow look-up skips the second component.
int reference_component(ShapeTraits traits) { return coordinate_count(traits) > 2 ? 3 : 2; }

bool has_reference_argument(const TextureFunction& function, ValueType sampler) {
  return sampler.shadow && (function.kind == LookupKind::kGather || sampler.shape == SamplerShape::kCubeArray);
}

constexpr Since kAnyGather = {400, 310, Feature::kTextureGather | Feature::kGpuShader5};
constexpr Since kFullGather = {400, 310, Feature::kGpuShader5};

const Type* four_offsets_type() {
  static const Type type = {.kind = TypeKind::kArray,
                            .words = 8,
                            .contents = holds::kInteger | holds::kArray,
                            .element = int_type(2),
                            .length = 4};
  return &type;
}

std::optional<TextureFunction> find_texture_query(std::string_view name, const Language& language) {
  struct Query {
    std::string_view name;
    LookupKind kind;
    Since since;
  };
  static constexpr auto kQueries = std::to_array<Query>({
      {"textureSize", LookupKind::kSize, {130, 300}},
      {"textureQueryLod", LookupKind::kQueryLod, {400, 0, Feature::kTextureQueryLod}},
      {"textureQueryLOD", LookupKind::kQueryLod, {0, 0, Feature::kTextureQueryLod}},
      {"textureQueryLevels", LookupKind::kLevels, {430, 0, Feature::kTextureQueryLevels}},
      {"textureSamples", LookupKind::kSamples, {450, 0, Feature::kShaderTextureImageSamples}},
  });
  const auto* query = std::ranges::find(kQueries, name, &Query::name);
  if (query == kQueries.end() || !language.has(query->since)) return std::nullopt;
  if (query->kind == LookupKind::kQueryLod && language.stage != ir::Stage::kFragment) return std::nullopt;
  return TextureFunction{.kind = query->kind};
}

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
  const bool cube = traits.is_cube;
  if (function.only_shape != SamplerShape::kNone &&
      sampler != ValueType{.shape = function.only_shape, .shadow = function.only_shadow, .opaque = Opaque::kSampler}) {
    return false;
  }
  // Before GLSL 1.30, only the extension of cube map arrays brings the names that have no shape in them.
  if (function.only_shape == SamplerShape::kNone && ir::reads_texels(function.kind) &&
      function.kind != LookupKind::kGather && !language.has({130, 300}) && sampler.shape != SamplerShape::kCubeArray)
    return false;
  if (function.has_offset && (cube || !traits.filtered)) return false;
  if (function.projects && (cube || traits.layered)) return false;
  const bool four_component_shadow = sampler.shadow && coordinate_count(traits) >= 3;
  switch (function.kind) {
    case LookupKind::kSize:
      return true;
    case LookupKind::kQueryLod:
    case LookupKind::kLevels:
      return traits.mipmapped;
    case LookupKind::kSamples:
      return !traits.filtered && traits.axes == 2;
    case LookupKind::kFetch:
      return !cube && !sampler.shadow;
    case LookupKind::kGather:
      return traits.filtered && (traits.axes == 2 || cube) &&
             ((!sampler.shadow && traits.mipmapped) || language.has(kFullGather));
    case LookupKind::kExplicitLod:
      return traits.mipmapped && !four_component_shadow;
    case LookupKind::kGradients:
      return traits.filtered && !has_reference_argument(function, sampler);
    default:
      return traits.filtered && !(language.es && function.has_offset && four_component_shadow);
  }
}

BuiltinSignature lookup_signature(const TextureFunction& function, const Type& sampler, int coordinates) {
  const ValueType type = sampler.value;
  const ShapeTraits traits = traits_of(type.shape);
  const bool scalar_result =
      type.shadow && function.only_shape == SamplerShape::kNone && function.kind != LookupKind::kGather;
  BuiltinSignature signature{.result = basic_type(type.scalar, scalar_result ? 1 : 4)};
  signature.add(&sampler);
  signature.add(function.kind == LookupKind::kFetch ? int_type(coordinates) : float_type(coordinates));
  if (function.kind == LookupKind::kFetch && fetch_takes_level_or_sample(type.shape)) signature.add(int_type());
  if (function.kind == LookupKind::kExplicitLod || has_reference_argument(function, type)) signature.add(float_type());
  if (function.kind == LookupKind::kGradients) {
    signature.add(float_type(traits.axes));
    signature.add(float_type(traits.axes));
  }
  if (function.has_offset) signature.add(function.has_four_offsets ? four_offsets_type() : int_type(traits.axes));
  return signature;
}

BuiltinSignature query_signature(LookupKind kind, const Type& sampler) {
  const ShapeTraits traits = traits_of(sampler.value.shape);
  BuiltinSignature signature{.result = int_type()};
  signature.add(&sampler);
  if (kind == LookupKind::kQueryLod) {
    signature.result = float_type(2);
    signature.add(float_type(traits.axes));
  } else if (kind == LookupKind::kSize) {
    signature.result = int_type(coordinate_count(traits) - (traits.is_cube ? 1 : 0));
    if (traits.mipmapped) signature.add(int_type());
  }
  return signature;
}

ir::LookupRequest query_request(LookupKind kind, std::span<const Values> arguments) {
  ir::LookupRequest request{.kind = kind, .coord_count = 0};
  if (kind == LookupKind::kQueryLod) {
    request.coord_count = static_cast<int>(arguments[1].size());
    std::ranges::copy(arguments[1], request.coords.begin());
  } else if (arguments.size() > 1) {
    request.lod = arguments[1][0];
  }
  return request;
}

// All but its offset.
ir::LookupRequest texel_request(const TextureFunction& function, ValueType sampler, std::span<const Values> arguments) {
  const ShapeTraits traits = traits_of(sampler.shape);
  ir::LookupRequest request{.kind = function.kind, .coord_count = coordinate_count(traits), .shadow = sampler.shadow};
  const Values& point = arguments[1];
  const auto coordinate = [&](int i) {
    return function.projects ? ir::Float(point[i]) / ir::Float(point.back()) : ir::Float(point[i]);
  };
  for (int i = 0; i < request.coord_count; ++i) request.coords[i] = coordinate(i);
  if (has_reference_argument(function, sampler)) {
    request.reference = arguments[2][0];
  } else {
    if (sampler.shadow) request.reference = coordinate(reference_component(traits));
    if (offset_argument(function, sampler) == 3) request.lod = arguments[2][0];
  }
  if (function.kind == LookupKind::kGradients) request.gradient_count = traits.axes;
  for (int axis = 0; axis < request.gradient_count; ++axis) {
    request.ddx[axis] = arguments[2][axis];
    request.ddy[axis] = arguments[3][axis];
  }
  if (arguments.size() == component_argument(function, sampler)) return request;
  if (function.kind == LookupKind::kGather) {
    request.component = static_cast<int>(arguments.back()[0].bits());
  } else {
    request.kind = LookupKind::kBiasedLod;
    request.lod = arguments.back()[0];
  }
  return request;
}

void set_offset(ir::LookupRequest& request, std::span<const ir::Value> offset) {
  for (size_t axis = 0; axis < offset.size(); ++axis) {
    const auto texels = static_cast<int32_t>(offset[axis].bits());
    const bool is_fixed = offset[axis].is_constant() && texels >= -ir::kGatherReach && texels < ir::kGatherReach;
    request.offset[axis] = is_fixed ? texels : 0;
    if (request.kind == LookupKind::kGather) request.gather_offset[axis] = is_fixed ? ir::Int() : ir::Int(offset[axis]);
  }
}

}  // namespace

std::optional<TextureFunction> find_texture_function(std::string_view name, const Language& language) {
  if (!name.starts_with("tex") && !name.starts_with("shadow")) return std::nullopt;
  if (const std::optional<TextureFunction> query = find_texture_query(name, language)) return query;
  TextureFunction function;
  if (take_prefix(name, "texelFetch")) {
    function.kind = LookupKind::kFetch;
  } else if (language.has(kAnyGather) && take_prefix(name, "textureGather")) {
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
    function.has_four_offsets = function.has_offset && function.kind == LookupKind::kGather &&
                                language.has(since::kGpuShader5) && take_prefix(name, "s");
    exists = name.empty() && !function.only_shadow &&
             (function.kind == LookupKind::kGather || language.has({130, 300, Feature::kTextureCubeMapArray}));
  } else if (language.es) {
    exists = language.is_es100() && es100_has_old_name(function, name, language);
  } else {
    exists = desktop_has_old_name(function, name, language);
  }
  return exists ? std::optional(function) : std::nullopt;
}

BuiltinSignatures texture_signatures(const TextureFunction& function, const Type& sampler, const Language& language) {
  const ValueType type = sampler.value;
  if (!type.is_sampler() || !accepts_sampler(function, type, language)) return {};
  if (!ir::reads_texels(function.kind)) return {query_signature(function.kind, sampler)};
  const ShapeTraits traits = traits_of(type.shape);
  const bool holds_reference = type.shadow && !has_reference_argument(function, type);
  const int size =
      (holds_reference ? reference_component(traits) + 1 : coordinate_count(traits)) + (function.projects ? 1 : 0);
  BuiltinSignatures found = {lookup_signature(function, sampler, size)};
  if (function.projects && size < 4) found.push_back(lookup_signature(function, sampler, 4));

  if (function.kind == LookupKind::kImplicitLod && language.stage == ir::Stage::kFragment && traits.mipmapped &&
      !(type.shadow && traits.layered && traits.axes > 1)) {
    for (size_t i = 0, unbiased = found.size(); i < unbiased; ++i) found.emplace_back(found[i]).add(float_type());
  }
  if (function.kind == LookupKind::kGather && !type.shadow && language.has(kFullGather))
    found.emplace_back(found[0]).add(int_type());
  return found;
}

size_t offset_argument(const TextureFunction& function, ValueType sampler) {
  if (function.kind == LookupKind::kGradients) return 4;
  const bool has_level = function.kind == LookupKind::kExplicitLod ||
                         (function.kind == LookupKind::kFetch && fetch_takes_level_or_sample(sampler.shape));
  return has_level || has_reference_argument(function, sampler) ? 3 : 2;
}

size_t component_argument(const TextureFunction& function, ValueType sampler) {
  return offset_argument(function, sampler) + (function.has_offset ? 1 : 0);
}

std::array<ir::Value, 4> look_up(ir::Builder& builder, const TextureFunction& function, ValueType sampler, int texture,
                                 std::span<const Values> arguments) {
  ir::LookupRequest request = ir::reads_texels(function.kind) ? texel_request(function, sampler, arguments)
                                                              : query_request(function.kind, arguments);
  request.texture = texture;
  if (!function.has_offset) return builder.lookup(request);
  const std::span<const ir::Value> offsets = arguments[offset_argument(function, sampler)];
  if (!function.has_four_offsets) {
    set_offset(request, offsets);
    return builder.lookup(request);
  }
  std::array<ir::Value, 4> texels;
  for (size_t i = 0; i < texels.size(); ++i) {
    set_offset(request, offsets.subspan(2 * i, 2));
    texels[i] = builder.lookup(request)[3];  // The texel at the lower coordinates of its footprint.
  }
  return texels;
}

}  // namespace penumbra::glsl

// The built-in types, and the making and comparing of the others.
#include "glsl/type.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

constexpr Type kVoidType = {.name = "void"};

// Vectors by scalar type and size, then matrices by columns and rows.
constexpr auto kBasicTypes = [] {
  constexpr std::array<std::string_view, 25> kNames = {
      "float",  "vec2",   "vec3",  "vec4",   "int",    "ivec2",  "ivec3", "ivec4", "uint",
      "uvec2",  "uvec3",  "uvec4", "bool",   "bvec2",  "bvec3",  "bvec4", "mat2",  "mat2x3",
      "mat2x4", "mat3x2", "mat3",  "mat3x4", "mat4x2", "mat4x3", "mat4"};
  constexpr std::array<uint8_t, 4> kContents = {0, holds::kInteger, holds::kInteger, holds::kBool};
  std::array<Type, kNames.size()> types;
  for (size_t i = 0; i < types.size(); ++i) {
    const ValueType value = i < 16 ? ValueType{static_cast<ScalarType>(i / 4), static_cast<uint8_t>(i % 4 + 1)}
                                   : ValueType{ScalarType::kFloat, static_cast<uint8_t>((i - 16) % 3 + 2),
                                               static_cast<uint8_t>((i - 16) / 3 + 2)};
    types[i] = {TypeKind::kBasic, kNames[i], value, value.words(), kContents[static_cast<size_t>(value.scalar)]};
  }
  return types;
}();

constexpr Type sampler_named(std::string_view name, SamplerShape shape) {
  const ScalarType result = name[0] == 'i' ? ScalarType::kInt : name[0] == 'u' ? ScalarType::kUint : ScalarType::kFloat;
  return {TypeKind::kSampler, name, {result, 1, 1, shape, name.ends_with("Shadow")}, 1, holds::kSampler};
}

constexpr auto kSamplerTypes = [] {
  using enum SamplerShape;
  struct Family {
    SamplerShape shape;
    std::array<std::string_view, 4> names;
  };
  constexpr auto kFamilies = std::to_array<Family>({
      {k1D, {"sampler1D", "isampler1D", "usampler1D", "sampler1DShadow"}},
      {k2D, {"sampler2D", "isampler2D", "usampler2D", "sampler2DShadow"}},
      {k3D, {"sampler3D", "isampler3D", "usampler3D"}},
      {kCube, {"samplerCube", "isamplerCube", "usamplerCube", "samplerCubeShadow"}},
      {kRectangle, {"sampler2DRect", "isampler2DRect", "usampler2DRect", "sampler2DRectShadow"}},
      {k1DArray, {"sampler1DArray", "isampler1DArray", "usampler1DArray", "sampler1DArrayShadow"}},
      {k2DArray, {"sampler2DArray", "isampler2DArray", "usampler2DArray", "sampler2DArrayShadow"}},
      {kBuffer, {"samplerBuffer", "isamplerBuffer", "usamplerBuffer"}},
      {k2DMultisample, {"sampler2DMS", "isampler2DMS", "usampler2DMS"}},
      {k2DMultisampleArray, {"sampler2DMSArray", "isampler2DMSArray", "usampler2DMSArray"}},
  });
  std::array<Type, 36> types;
  size_t count = 0;
  for (const Family& family : kFamilies) {
    for (const std::string_view name : family.names) {
      if (!name.empty()) types[count++] = sampler_named(name, family.shape);
    }
  }
  return types;
}();

const Type* make_aggregate(Arena& arena, Type type, uint64_t scalars, Location where) {
  if (type.depth > kMaxNesting) fail(where, "structures are nested deeper than the limit of ", kMaxNesting);
  type.scalars = static_cast<uint32_t>(std::min<uint64_t>(scalars, kMostCountedScalars));
  return arena.make(type);
}

}  // namespace

int Type::find_member(std::string_view member) const {
  const auto found = std::find_if(members.begin(), members.end(), [&](const Member& m) { return m.name == member; });
  return found != members.end() ? static_cast<int>(found - members.begin()) : -1;
}

const Type* void_type() { return &kVoidType; }

const Type* basic_type(ScalarType scalar, int rows, int columns) {
  return &kBasicTypes[columns == 1 ? 4 * static_cast<int>(scalar) + rows - 1 : 16 + 3 * (columns - 2) + rows - 2];
}

const Type* find_builtin_type(std::string_view name) {
  if (name == kVoidType.name) return &kVoidType;
  if (name == "mat2x2" || name == "mat3x3" || name == "mat4x4") name.remove_suffix(2);
  for (const std::span<const Type> table : {std::span<const Type>(kBasicTypes), std::span<const Type>(kSamplerTypes)}) {
    for (const Type& type : table) {
      if (type.name == name) return &type;
    }
  }
  return nullptr;
}

const Type* array_type(Arena& arena, const Type* element, uint32_t length, Location where) {
  const Type type = {.kind = TypeKind::kArray,
                     .contents = static_cast<uint8_t>(element->contents | holds::kArray),
                     .depth = element->depth,
                     .element = element,
                     .length = length};
  return make_aggregate(arena, type, uint64_t{element->scalars} * length, where);
}

const Type* struct_type(Arena& arena, std::string_view name, std::span<const Member> members, bool is_block,
                        Location where) {
  Type type = {.kind = TypeKind::kStruct, .name = name, .contents = holds::kStruct, .is_block = is_block};
  const std::span<Member> placed = arena.copy(members);
  type.members = placed;
  uint64_t scalars = 0;
  for (Member& member : placed) {
    member.offset = static_cast<uint32_t>(scalars);
    scalars += member.type->scalars;
    type.contents |= member.type->contents;
    type.depth = std::max<uint16_t>(type.depth, member.type->depth + 1);
  }
  return make_aggregate(arena, type, scalars, where);
}

bool same_type(const Type& a, const Type& b) {
  return &a == &b || (a.is_array() && b.is_array() && a.length == b.length && a.element == b.element);
}

bool matching_types(const Type& a, const Type& b) {
  if (a.kind != b.kind || a.name != b.name) return false;
  if (a.is_array())
    return (a.length == b.length || a.is_unsized() || b.is_unsized()) && matching_types(*a.element, *b.element);
  return std::equal(
      a.members.begin(), a.members.end(), b.members.begin(), b.members.end(),
      [](const Member& x, const Member& y) { return x.name == y.name && matching_types(*x.type, *y.type); });
}

const Type* indexed_type(const Type& type) {
  if (type.is_array()) return type.element;
  return basic_type(type.value.scalar, type.is_matrix() ? type.value.rows : 1);
}

uint32_t index_count(const Type& type) {
  if (type.is_array()) return type.length;
  return type.is_matrix() ? type.value.columns : type.value.rows;
}

void append_text(std::string& text, const Type& part) {
  const std::string_view name = part.without_array().name;
  text += name.empty() ? "struct" : name;
  if (part.is_array()) text += part.length != 0 ? concat("[", part.length, "]") : "[]";
}

}  // namespace penumbra::glsl

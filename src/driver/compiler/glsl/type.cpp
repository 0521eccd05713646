// The built-in types, and the making and comparing of the others.
#include "glsl/type.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "glsl/limits.hpp"
#include "glsl/word_table.hpp"

namespace penumbra::glsl {
namespace {

constexpr Type kVoidType = {.name = "void"};

constexpr int kVectorTypes = 20;
constexpr int kMatrixShapes = 9;

constexpr size_t basic_type_index(ScalarType scalar, int rows, int columns) {
  if (columns == 1) return 4 * static_cast<int>(scalar) + rows - 1;
  return kVectorTypes + (scalar == ScalarType::kDouble ? kMatrixShapes : 0) + 3 * (columns - 2) + rows - 2;
}

// Vectors by scalar type and size, then matrices by scalar type, columns and rows.
constexpr auto kBasicTypes = [] {
  constexpr std::string_view kNames =
      "float vec2 vec3 vec4 int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4 bool bvec2 bvec3 bvec4 double dvec2 dvec3 "
      "dvec4 "
      "mat2 mat2x3 mat2x4 mat3x2 mat3 mat3x4 mat4x2 mat4x3 mat4 "
      "dmat2 dmat2x3 dmat2x4 dmat3x2 dmat3 dmat3x4 dmat4x2 dmat4x3 dmat4";
  constexpr std::array<uint8_t, 5> kContents = {0, holds::kInteger, holds::kInteger, holds::kBool, holds::kDouble};
  std::array<Type, kVectorTypes + 2 * kMatrixShapes> types;
  int i = 0;
  for_each_word(kNames, [&](std::string_view name) {
    const int shape = (i - kVectorTypes) % kMatrixShapes;
    const ValueType value = i < kVectorTypes
                                ? ValueType{static_cast<ScalarType>(i / 4), static_cast<uint8_t>(i % 4 + 1)}
                                : ValueType{name[0] == 'd' ? ScalarType::kDouble : ScalarType::kFloat,
                                            static_cast<uint8_t>(shape % 3 + 2), static_cast<uint8_t>(shape / 3 + 2)};
    types[i++] = {TypeKind::kBasic, name, value, value.words(), kContents[static_cast<size_t>(value.scalar)]};
  });
  return types;
}();

constexpr Type texture_type_named(std::string_view name, SamplerShape shape) {
  const bool is_image = name.starts_with("image") || name.substr(1).starts_with("image");
  const bool is_signed = name[0] == 'i' && name[1] != 'm';
  const ScalarType result = is_signed ? ScalarType::kInt : name[0] == 'u' ? ScalarType::kUint : ScalarType::kFloat;
  const ValueType value{result, 1, 1, shape, name.ends_with("Shadow"), is_image ? Opaque::kImage : Opaque::kSampler};
  return {TypeKind::kOpaque, name, value, 1, static_cast<uint8_t>(holds::kOpaque | (is_image ? holds::kImage : 0))};
}

constexpr auto kOpaqueTypes = [] {
  using enum SamplerShape;
  constexpr auto kFamilies = std::to_array<std::pair<SamplerShape, std::string_view>>({
      {k1D, "sampler1D isampler1D usampler1D sampler1DShadow image1D iimage1D uimage1D"},
      {k2D, "sampler2D isampler2D usampler2D sampler2DShadow image2D iimage2D uimage2D"},
      {k3D, "sampler3D isampler3D usampler3D image3D iimage3D uimage3D"},
      {kCube, "samplerCube isamplerCube usamplerCube samplerCubeShadow imageCube iimageCube uimageCube"},
      {kRectangle,
       "sampler2DRect isampler2DRect usampler2DRect sampler2DRectShadow image2DRect iimage2DRect uimage2DRect"},
      {k1DArray,
       "sampler1DArray isampler1DArray usampler1DArray sampler1DArrayShadow image1DArray iimage1DArray uimage1DArray"},
      {k2DArray,
       "sampler2DArray isampler2DArray usampler2DArray sampler2DArrayShadow image2DArray iimage2DArray uimage2DArray"},
      {kBuffer, "samplerBuffer isamplerBuffer usamplerBuffer imageBuffer iimageBuffer uimageBuffer"},
      {k2DMultisample, "sampler2DMS isampler2DMS usampler2DMS image2DMS iimage2DMS uimage2DMS"},
      {k2DMultisampleArray,
       "sampler2DMSArray isampler2DMSArray usampler2DMSArray image2DMSArray iimage2DMSArray uimage2DMSArray"},
      {kCubeArray,
       "samplerCubeArray isamplerCubeArray usamplerCubeArray samplerCubeArrayShadow imageCubeArray iimageCubeArray "
       "uimageCubeArray"},
  });
  std::array<Type, 74> types;
  size_t count = 0;
  for (const auto& family : kFamilies) {
    for_each_word(family.second,
                  [&](std::string_view name) { types[count++] = texture_type_named(name, family.first); });
  }
  types[count] = {TypeKind::kOpaque, "atomic_uint",
                  ValueType{.scalar = ScalarType::kUint, .opaque = Opaque::kAtomicCounter}, 1,
                  holds::kOpaque | holds::kAtomicCounter};
  return types;
}();

constexpr auto kTypesByName = [] {
  WordTable<Type, 256> table;
  table.add(kVoidType.name, &kVoidType);
  for (const Type& type : kBasicTypes) table.add(type.name, &type);
  for (const Type& type : kOpaqueTypes) table.add(type.name, &type);
  for_each_word("mat2x2 mat3x3 mat4x4 dmat2x2 dmat3x3 dmat4x4",
                [&](std::string_view name) { table.add(name, table.find(name.substr(0, name.size() - 2))); });
  return table;
}();

uint32_t counted(uint64_t count) { return static_cast<uint32_t>(std::min<uint64_t>(count, kMostCountedWords)); }

const Type* make_aggregate(Arena& arena, Type type, uint64_t words, Location where) {
  if (type.depth > kMaxNesting) fail(where, "structures and arrays are nested deeper than the limit of ", kMaxNesting);
  type.words = counted(words);
  return arena.make(type);
}

bool types_match(const Type& a, const Type& b, bool by_name) {
  if (a.kind != b.kind || (a.name != b.name && (by_name || !a.is_struct()))) return false;
  if (a.is_array())
    return (a.length == b.length || a.is_unsized() || b.is_unsized()) && types_match(*a.element, *b.element, by_name);
  return std::ranges::equal(a.members, b.members, [&](const Member& x, const Member& y) {
    return x.name == y.name && types_match(*x.type, *y.type, by_name);
  });
}

}  // namespace

int Type::find_member(std::string_view member) const {
  const auto found = std::find_if(members.begin(), members.end(), [&](const Member& m) { return m.name == member; });
  return found != members.end() ? static_cast<int>(found - members.begin()) : -1;
}

const Type* void_type() { return &kVoidType; }

uint32_t Type::element_count() const { return is_array() ? counted(uint64_t{length} * element->element_count()) : 1; }

const Type* basic_type(ScalarType scalar, int rows, int columns) {
  return &kBasicTypes[basic_type_index(scalar, rows, columns)];
}

const Type* find_builtin_type(std::string_view name) { return kTypesByName.find(name); }

const Type* array_type(Arena& arena, const Type* element, uint32_t length, Location where) {
  const Type type = {.kind = TypeKind::kArray,
                     .contents = static_cast<uint8_t>(element->contents | holds::kArray),
                     .depth = static_cast<uint16_t>(element->depth + (element->is_array() ? 1 : 0)),
                     .element = element,
                     .length = length};
  return make_aggregate(arena, type, uint64_t{element->words} * length, where);
}

const Type* resized_type(Arena& arena, const Type& array, uint32_t length) {
  Type type = array;
  type.length = length;
  return make_aggregate(arena, type, uint64_t{array.element->words} * length, {});
}

const Type* with_innermost_type(Arena& arena, const Type& type, const Type* innermost) {
  return type.is_array() ? array_type(arena, with_innermost_type(arena, *type.element, innermost), type.length)
                         : innermost;
}

const Type* struct_type(Arena& arena, std::string_view name, std::span<const Member> members, bool is_block,
                        Location where) {
  Type type = {.kind = TypeKind::kStruct, .name = name, .contents = holds::kStruct, .is_block = is_block};
  const std::span<Member> placed = arena.copy(members);
  type.members = placed;
  uint64_t words = 0;
  for (Member& member : placed) {
    member.offset = counted(words);
    words += member.type->words;
    type.contents |= member.type->contents;
    type.depth = std::max<uint16_t>(type.depth, member.type->depth + 1);
  }
  return make_aggregate(arena, type, words, where);
}

bool same_type(const Type& a, const Type& b) {
  return &a == &b || (a.is_array() && b.is_array() && a.length == b.length && same_type(*a.element, *b.element));
}

bool completes(const Type& type, const Type& declared) {
  if (!type.is_array() || !declared.is_array()) return &type == &declared;
  return type.length != 0 && (declared.is_unsized() || type.length == declared.length) &&
         completes(*type.element, *declared.element);
}

bool matching_types(const Type& a, const Type& b) { return types_match(a, b, true); }
bool matching_members(const Type& a, const Type& b) { return types_match(a, b, false); }

uint32_t location_count(const Type& type) {
  if (type.is_array()) return counted(uint64_t{type.length} * location_count(*type.element));
  if (!type.is_struct()) return type.value.columns * (type.words / type.value.columns > 4 ? 2 : 1);
  // No interface holds so many, and walking every member of such a type could take very long.
  if (type.words > kMaxDeclaredInterfaceWords) return kMostCountedWords;
  uint64_t count = 0;
  for (const Member& member : type.members) count += location_count(*member.type);
  return counted(count);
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
  for (const Type* array = &part; array->is_array(); array = array->element)
    text += array->length != 0 ? concat("[", array->length, "]") : "[]";
}

}  // namespace penumbra::glsl

// The types of the language. A value of any type is a flat run of scalars: columns, members and elements in order.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "glsl/arena.hpp"
#include "glsl/diagnostics.hpp"
#include "glsl/value_type.hpp"
#include "ir/slots.hpp"

namespace penumbra::glsl {

inline constexpr ir::Slot kNoSlot = 0xFFFF;

enum class Precision : uint8_t { kNone, kLow, kMedium, kHigh };
enum class InterpolationQualifier : uint8_t { kNone, kSmooth, kFlat, kNoPerspective };

// The qualifiers that a variable and a member of a block have in common.
struct Decorations {
  Precision precision = Precision::kNone;
  InterpolationQualifier interpolation = InterpolationQualifier::kNone;
  bool centroid = false;
  bool invariant = false;
  bool row_major = false;
};

struct Member {
  std::string_view name;
  const Type* type = nullptr;
  Decorations decorations;
  ir::Slot slot = kNoSlot;  // Of a member of gl_PerVertex.
  uint32_t offset = 0;      // In scalars. struct_type() sets it.
};

enum class TypeKind : uint8_t { kVoid, kBasic, kSampler, kStruct, kArray };  // kBasic: a scalar, vector or matrix.

// What a type is, or holds at any depth.
namespace holds {
inline constexpr uint8_t kBool = 1U << 0;
inline constexpr uint8_t kInteger = 1U << 1;
inline constexpr uint8_t kSampler = 1U << 2;
inline constexpr uint8_t kStruct = 1U << 3;
inline constexpr uint8_t kArray = 1U << 4;
}  // namespace holds

// A type may be of any size, since limits are on what a shader uses. Its count of scalars stops at this, which is past
// the limit of every kind of storage.
inline constexpr uint32_t kMostCountedScalars = 1U << 28;

// Only arrays can be equal without being the same object.
struct Type {
  TypeKind kind = TypeKind::kVoid;
  std::string_view name;  // Empty for an array or an anonymous structure.
  ValueType value;        // Of a basic type or a sampler.
  uint32_t scalars = 0;   // A sampler counts as one.
  uint8_t contents = 0;
  uint16_t depth = 0;
  bool is_block = false;
  std::span<const Member> members;
  const Type* element = nullptr;
  uint32_t length = 0;  // 0 while an array has no size.

  [[nodiscard]] bool is_void() const { return kind == TypeKind::kVoid; }
  [[nodiscard]] bool is_basic() const { return kind == TypeKind::kBasic; }
  [[nodiscard]] bool is_sampler() const { return kind == TypeKind::kSampler; }
  [[nodiscard]] bool is_struct() const { return kind == TypeKind::kStruct; }
  [[nodiscard]] bool is_array() const { return kind == TypeKind::kArray; }
  [[nodiscard]] bool is_unsized() const { return is_array() && length == 0; }
  [[nodiscard]] bool is_scalar() const { return is_basic() && scalars == 1; }
  [[nodiscard]] bool is_matrix() const { return is_basic() && value.columns > 1; }
  [[nodiscard]] bool is_vector() const { return is_basic() && scalars > 1 && value.columns == 1; }
  [[nodiscard]] bool is_of(ScalarType scalar) const { return is_basic() && value.scalar == scalar; }
  [[nodiscard]] bool is_integer() const { return is_of(ScalarType::kInt) || is_of(ScalarType::kUint); }
  [[nodiscard]] bool is_numeric() const { return is_basic() && value.scalar != ScalarType::kBool; }
  [[nodiscard]] bool has(uint8_t any) const { return (contents & any) != 0; }
  [[nodiscard]] const Type& without_array() const { return is_array() ? *element : *this; }

  [[nodiscard]] int find_member(std::string_view member) const;  // -1 if there is none.
};

const Type* void_type();
const Type* basic_type(ScalarType scalar, int rows = 1, int columns = 1);
inline const Type* float_type(int rows = 1, int columns = 1) { return basic_type(ScalarType::kFloat, rows, columns); }
inline const Type* int_type(int rows = 1) { return basic_type(ScalarType::kInt, rows); }
inline const Type* bool_type(int rows = 1) { return basic_type(ScalarType::kBool, rows); }
// In any version of the language. Null if the name is not a built-in type's.
const Type* find_builtin_type(std::string_view name);

// These fail at `where` past the limit of nesting.
const Type* array_type(Arena& arena, const Type* element, uint32_t length, Location where = {});
const Type* struct_type(Arena& arena, std::string_view name, std::span<const Member> members, bool is_block,
                        Location where = {});

// Within one shader, where each definition of a structure is a type of its own.
bool same_type(const Type& a, const Type& b);
// Between shaders, where structures match by their names and members, and an array with no size matches any size.
bool matching_types(const Type& a, const Type& b);

// What indexing an array, a matrix or a vector gives, and how many there are.
const Type* indexed_type(const Type& type);
uint32_t index_count(const Type& type);

// Calls visit(leaf) for each basic type and sampler in `type`, in order.
template <typename Visit>
void for_each_leaf(const Type& type, const Visit& visit) {
  if (type.is_array()) {
    for (uint32_t i = 0; i < type.length; ++i) for_each_leaf(*type.element, visit);
  } else if (type.is_struct()) {
    for (const Member& member : type.members) for_each_leaf(*member.type, visit);
  } else {
    visit(type);
  }
}

}  // namespace penumbra::glsl

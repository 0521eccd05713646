// The types of the language. A value of any type is a flat run of 32-bit words: columns, members and elements in order.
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

// The memory qualifiers.
namespace access {
inline constexpr uint8_t kCoherent = 1U << 0;
inline constexpr uint8_t kVolatile = 1U << 1;
inline constexpr uint8_t kRestrict = 1U << 2;
inline constexpr uint8_t kReadOnly = 1U << 3;
inline constexpr uint8_t kWriteOnly = 1U << 4;
}  // namespace access

struct ImageFormat {
  std::string_view name;
  ScalarType scalar = ScalarType::kFloat;
  bool is_in_es = false;

  // Whether a texel is one whole word, which atomic operations need.
  [[nodiscard]] bool is_one_word() const { return name.starts_with("r32"); }
};

// The qualifiers that a variable and a member of a block have in common.
struct Decorations {
  Precision precision = Precision::kNone;
  InterpolationQualifier interpolation = InterpolationQualifier::kNone;
  bool centroid = false;
  bool sample = false;
  bool patch = false;
  bool invariant = false;
  bool precise = false;
  bool row_major = false;
  uint8_t access = 0;
};

// The numbers that layout qualifiers give a variable or a member, each -1 where there is none. Offsets are in bytes.
struct Placement {
  int location = -1;
  int component = -1;
  int index = -1;
  int binding = -1;
  int offset = -1;
  int align = -1;
  int matrix_stride = -1;  // Only SPIR-V gives it.
  int stream = -1;
  int xfb_buffer = -1;
  int xfb_offset = -1;

  bool operator==(const Placement&) const = default;
};

struct Member {
  std::string_view name;
  const Type* type = nullptr;
  Decorations decorations;
  Placement placement;
  ir::Slot slot = kNoSlot;  // Of a member of gl_PerVertex.
  uint32_t offset = 0;      // In words, with no padding. struct_type() sets it.
};

enum class TypeKind : uint8_t { kVoid, kBasic, kOpaque, kStruct, kArray };  // kBasic: a scalar, vector or matrix.

// What a type is, or holds at any depth.
namespace holds {
inline constexpr uint8_t kBool = 1U << 0;
inline constexpr uint8_t kInteger = 1U << 1;
inline constexpr uint8_t kOpaque = 1U << 2;
inline constexpr uint8_t kStruct = 1U << 3;
inline constexpr uint8_t kArray = 1U << 4;
inline constexpr uint8_t kDouble = 1U << 5;
inline constexpr uint8_t kAtomicCounter = 1U << 6;
inline constexpr uint8_t kImage = 1U << 7;
}  // namespace holds

// A type may be of any size, since limits are on what a shader uses. Its count of words stops at this, which is past
// the limit of every kind of storage.
inline constexpr uint32_t kMostCountedWords = 1U << 28;

// Only arrays can be equal without being the same object.
struct Type {
  TypeKind kind = TypeKind::kVoid;
  std::string_view name;  // Empty for an array or an anonymous structure.
  ValueType value;        // Of a basic or an opaque type.
  uint32_t words = 0;     // An opaque type counts as one.
  uint8_t contents = 0;
  uint16_t depth = 0;  // Of structures and of arrays of arrays.
  bool is_block = false;
  bool is_runtime_sized = false;  // An array at the end of a storage block, which its buffer gives a length.
  std::span<const Member> members;
  const Type* element = nullptr;
  uint32_t length = 0;        // 0 while an array has no size.
  uint32_t stride_bytes = 0;  // Of an array in a block of SPIR-V.

  [[nodiscard]] bool is_void() const { return kind == TypeKind::kVoid; }
  [[nodiscard]] bool is_basic() const { return kind == TypeKind::kBasic; }
  [[nodiscard]] bool is_opaque() const { return kind == TypeKind::kOpaque; }
  [[nodiscard]] bool is_struct() const { return kind == TypeKind::kStruct; }
  [[nodiscard]] bool is_array() const { return kind == TypeKind::kArray; }
  [[nodiscard]] bool is_unsized() const { return is_array() && length == 0; }
  [[nodiscard]] bool lacks_a_size() const { return is_array() && (length == 0 || element->lacks_a_size()); }
  [[nodiscard]] bool is_scalar() const { return is_basic() && value.components() == 1; }
  [[nodiscard]] bool is_matrix() const { return is_basic() && value.columns > 1; }
  [[nodiscard]] bool is_vector() const { return is_basic() && value.rows > 1 && value.columns == 1; }
  [[nodiscard]] bool is_of(ScalarType scalar) const { return is_basic() && value.scalar == scalar; }
  [[nodiscard]] bool is_integer() const { return is_of(ScalarType::kInt) || is_of(ScalarType::kUint); }
  [[nodiscard]] bool is_numeric() const { return is_basic() && value.scalar != ScalarType::kBool; }
  [[nodiscard]] bool has(uint8_t any) const { return (contents & any) != 0; }
  [[nodiscard]] const Type& without_array() const {
    const Type* inner = this;
    while (inner->is_array()) inner = inner->element;
    return *inner;
  }
  // How many of without_array() it holds, up to kMostCountedWords.
  [[nodiscard]] uint32_t element_count() const;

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
// The same array with another length, and the same arrays around another type.
const Type* resized_type(Arena& arena, const Type& array, uint32_t length);
const Type* with_innermost_type(Arena& arena, const Type& type, const Type* innermost);
const Type* struct_type(Arena& arena, std::string_view name, std::span<const Member> members, bool is_block,
                        Location where = {});

// Within one shader, where each definition of a structure is a type of its own.
bool same_type(const Type& a, const Type& b);
// Whether `type` has all its sizes, and is `declared` but for those that `declared` lacks.
bool completes(const Type& type, const Type& declared);
// Between shaders, where structures match by their names and members, and an array with no size matches any size.
bool matching_types(const Type& a, const Type& b);
// The same, but the structures themselves may have other names.
bool matching_members(const Type& a, const Type& b);

// The locations that an input or an output takes, up to kMostCountedWords. A column of more than four words takes two.
uint32_t location_count(const Type& type);

// What indexing an array, a matrix or a vector gives, and how many there are.
const Type* indexed_type(const Type& type);
uint32_t index_count(const Type& type);

// Calls visit(leaf) for each basic or opaque type in `type`, in order.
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

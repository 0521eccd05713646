// Vertex array objects, and the values that attributes take where no array feeds them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "ir/slots.hpp"
#include "state/gl.hpp"
#include "state/limits.hpp"
#include "state/name_table.hpp"

namespace penumbra::pipeline {
struct VertexArrays;
}  // namespace penumbra::pipeline

namespace penumbra::state {

class Buffer;

using Float4 = std::array<float, 4>;
using Int4 = std::array<int32_t, 4>;
using Double4 = std::array<double, 4>;

// Arrays are numbered as ir's attributes, then come two more of the compatibility profile.
inline constexpr int kPositionArray = ir::kAttributes;  // glVertexPointer's. Feeds attribute 0 unless array 0 does.
inline constexpr int kColorIndexArray = kPositionArray + 1;  // Feeds nothing.
inline constexpr int kArrayCount = kColorIndexArray + 1;

struct ArrayFormat {
  GLint size = 4;  // 1 to 4, or GL_BGRA.
  GLenum type = GL_FLOAT;
  bool normalized = false;
  bool integer = false;
  bool keeps_doubles = false;

  [[nodiscard]] uint32_t bytes() const;  // Of one element.
};

struct AttributeArray {
  ArrayFormat format;
  GLsizei stride = 0;              // As the program gave it: 0 means tightly packed.
  const void* pointer = nullptr;   // An offset, if there is a buffer.
  std::shared_ptr<Buffer> buffer;  // Null for an array in the program's own memory.
  GLuint divisor = 0;
  GLsizei binding_stride = -1;  // If a VertexBinding feeds it. Then 0 means that all elements are the same.

  [[nodiscard]] uint32_t step() const {
    if (binding_stride >= 0) return static_cast<uint32_t>(binding_stride);
    return stride != 0 ? static_cast<uint32_t>(stride) : format.bytes();
  }
};

// GL 4.6, section 10.3.1: a generic attribute reads from one of these.
struct VertexBinding {
  std::shared_ptr<Buffer> buffer;
  GLintptr offset = 0;
  GLsizei stride = 16;
  GLuint divisor = 0;
  bool is_address = false;  // With no buffer, `offset` points into the program's own memory.
};

struct BindingChoice {
  GLuint binding = 0;
  GLuint relative_offset = 0;
  const void* stated_pointer = nullptr;  // Only reported.
};

// Plain data that may be copied. A change to the bound one sets kDirtyVertexArray.
struct VertexArray : Object {
  explicit VertexArray(GLuint object_name = 0);

  [[nodiscard]] bool is_enabled(int array) const { return (enabled >> array & 1) != 0; }
  void set_enabled(int array, bool on) { enabled = on ? enabled | 1U << array : enabled & ~(1U << array); }

  // Call these after changing a generic attribute's choice, or a binding.
  void resolve_attribute(GLuint attribute);
  void resolve_binding(GLuint binding);
  // For a buffer that is deleted.
  void detach(const Buffer& buffer);

  // Where a generic attribute's values lie follows from the next two.
  std::array<AttributeArray, kArrayCount> arrays;
  std::array<BindingChoice, kMaxVertexAttribs> choices;
  std::array<VertexBinding, kMaxVertexAttribBindings> bindings;
  uint32_t enabled = 0;  // A bit for each array.
  std::shared_ptr<Buffer> element_buffer;
  // What it became when last drawn from while bound. Only a hint: it is compared before it is used again.
  std::shared_ptr<const pipeline::VertexArrays> snapshot;
};

struct PrimitiveRestart {
  bool enabled = false;
  bool fixed_index = false;  // The largest value of the index type restarts.
  GLuint index = 0;
};

struct VertexState {
  VertexState();

  NameTable<VertexArray> names;
  std::shared_ptr<VertexArray> default_array;
  std::shared_ptr<VertexArray> bound;  // Never null.
  PrimitiveRestart restart;
  // By attribute; an integer's bits stand in the float. A change sets kDirtyCurrentAttributes.
  std::array<Float4, ir::kAttributes> current;
  std::array<Float4, kMaxVertexAttribs> current_high{};  // The third and fourth of an attribute's doubles.
};

}  // namespace penumbra::state

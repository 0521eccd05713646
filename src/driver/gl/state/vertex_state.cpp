// The initial state of vertex arrays and attributes.
#include "state/vertex_state.hpp"

namespace penumbra::state {

uint32_t ArrayFormat::bytes() const {
  const auto components = static_cast<uint32_t>(size == GL_BGRA ? 4 : size);
  switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE:
      return components;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
      return 2 * components;
    case GL_DOUBLE:
      return 8 * components;
    case GL_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_10F_11F_11F_REV:
      return 4;
    default:
      return 4 * components;
  }
}

VertexArray::VertexArray(GLuint object_name) : Object(object_name) {
  arrays[ir::kNormalAttribute].format.size = 3;
  arrays[ir::kSecondaryColorAttribute].format.size = 3;
  arrays[ir::kFogCoordAttribute].format.size = 1;
  arrays[ir::kEdgeFlagAttribute].format = {.size = 1, .type = GL_UNSIGNED_BYTE};
  arrays[kColorIndexArray].format.size = 1;
  for (GLuint attribute = 0; attribute < choices.size(); ++attribute) choices[attribute].binding = attribute;
}

void VertexArray::resolve_attribute(GLuint attribute) {
  const VertexBinding& binding = bindings[choices[attribute].binding];
  AttributeArray& array = arrays[attribute];
  // An offset must never be taken for an address.
  const bool has_source = binding.buffer || (binding.is_address && binding.offset != 0);
  const uintptr_t start = static_cast<uintptr_t>(binding.offset) + choices[attribute].relative_offset;
  array.pointer = reinterpret_cast<const void*>(has_source ? start : 0);  // NOLINT(performance-no-int-to-ptr)
  array.buffer = binding.buffer;
  array.divisor = binding.divisor;
  array.binding_stride = binding.stride;
}

void VertexArray::resolve_binding(GLuint binding) {
  for (GLuint attribute = 0; attribute < choices.size(); ++attribute) {
    if (choices[attribute].binding == binding) resolve_attribute(attribute);
  }
}

void VertexArray::detach(const Buffer& buffer) {
  if (element_buffer.get() == &buffer) element_buffer = nullptr;
  for (VertexBinding& binding : bindings) {
    if (binding.buffer.get() == &buffer) binding.buffer = nullptr;
  }
  for (AttributeArray& array : arrays) {
    if (array.buffer.get() != &buffer) continue;
    array.buffer = nullptr;
    array.pointer = nullptr;
    snapshot = nullptr;
  }
}

VertexState::VertexState() : default_array(std::make_shared<VertexArray>()), bound(default_array) {
  current.fill({0, 0, 0, 1});
  current[ir::kNormalAttribute] = {0, 0, 1, 1};
  current[ir::kColorAttribute] = {1, 1, 1, 1};
  current[ir::kEdgeFlagAttribute] = {1, 0, 0, 1};
}

}  // namespace penumbra::state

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
}

VertexState::VertexState() : default_array(std::make_shared<VertexArray>()), bound(default_array) {
  current.fill({0, 0, 0, 1});
  current[ir::kNormalAttribute] = {0, 0, 1, 1};
  current[ir::kColorAttribute] = {1, 1, 1, 1};
  current[ir::kEdgeFlagAttribute] = {1, 0, 0, 1};
}

}  // namespace penumbra::state

// The arguments of wild calls.
#pragma once

#include <climits>
#include <cmath>
#include <cstring>

#include "support/gl_context.hpp"

namespace gl_support {

inline constexpr GLuint kNames = 4;  // Of each kind of object.

// Reads choices off the bytes. Most are sound, so that calls get past validation.
class Choices {
 public:
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  [[nodiscard]] bool any_left() const { return !bytes_.empty(); }
  uint8_t byte() {
    if (bytes_.empty()) return 0;
    const uint8_t first = bytes_.front();
    bytes_ = bytes_.subspan(1);
    return first;
  }
  GLuint below(GLuint end) { return byte() % end; }
  GLboolean flag() { return below(2); }
  GLuint name() { return below(kNames + 1); }
  template <class T>
  T among(std::initializer_list<T> values) {
    return values.begin()[below(values.size())];
  }
  GLenum enumerant(std::initializer_list<GLenum> names) { return among(names); }
  GLint small() { return among({0, 0, 1, 1, 2, 3, 4, 4, 5, 8, 16, 17, 31, 32, 64, 70}); }
  GLint level() { return among({0, 0, 0, 0, 0, 1, 2, 14, 15, -1}); }
  GLint wild() {
    return byte() < 208 ? small() : among({-1, -70, 255, 16384, 65536, 1 << 24, INT_MAX, INT_MAX - 3, INT_MIN});
  }
  GLintptr offset() {
    return byte() < 240 ? wild() : among<GLintptr>({LONG_MAX, LONG_MAX - 7, LONG_MIN, 1L << 32, -(1L << 32)});
  }
  float real() {
    return byte() < 224 ? static_cast<float>(byte() - 128) / 96
                        : among<float>({NAN, INFINITY, -INFINITY, 1e30F, -1e30F, 1e-40F, 7e4F, 0});
  }
  std::vector<uint8_t> data(size_t size) {
    std::vector<uint8_t> made(size);
    const uint8_t style = byte();
    uint32_t state = byte();
    for (size_t at = 0; at + 4 <= size; at += 4) {
      state = state * 1664525 + 1013904223;
      const float tame = static_cast<float>(state >> 24) / 100 - 1.25F;
      const uint32_t index = state >> 28;
      std::memcpy(&made[at], style % 3 == 0 ? static_cast<const void*>(&tame) : style % 3 == 1 ? &index : &state, 4);
    }
    return made;
  }

  GLenum buffer_target() {
    return enumerant({GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_UNIFORM_BUFFER, GL_TEXTURE_BUFFER,
                      GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER, GL_SHADER_STORAGE_BUFFER,
                      GL_ATOMIC_COUNTER_BUFFER});
  }
  GLenum texture_target() {
    return enumerant({GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY,
                      GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE, GL_TEXTURE_1D_ARRAY, GL_TEXTURE_2D_MULTISAMPLE,
                      GL_TEXTURE_BUFFER, GL_TEXTURE_CUBE_MAP_ARRAY});
  }
  GLenum image_target() { return byte() < 48 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + below(6) : texture_target(); }
  GLenum internal_format() {
    return enumerant({GL_RGBA8,
                      GL_RGBA8,
                      GL_RGB8,
                      GL_R8,
                      GL_RG16,
                      GL_SRGB8_ALPHA8,
                      GL_RGBA16F,
                      GL_RGBA32F,
                      GL_R11F_G11F_B10F,
                      GL_RGB565,
                      GL_RGB10_A2,
                      GL_RGBA8_SNORM,
                      GL_R32UI,
                      GL_RGBA16I,
                      GL_LUMINANCE8_ALPHA8,
                      GL_RGB9_E5,
                      GL_DEPTH_COMPONENT16,
                      GL_DEPTH_COMPONENT24,
                      GL_DEPTH_COMPONENT32F,
                      GL_DEPTH24_STENCIL8,
                      GL_DEPTH32F_STENCIL8,
                      GL_STENCIL_INDEX8,
                      GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
                      GL_COMPRESSED_RED_RGTC1,
                      GL_COMPRESSED_RGB8_ETC2,
                      GL_COMPRESSED_RGBA_BPTC_UNORM,
                      GL_COMPRESSED_RGBA_ASTC_5x4_KHR});
  }
  GLenum pixel_format() {
    return enumerant({GL_RGBA, GL_RGBA, GL_BGRA, GL_RGB, GL_RED, GL_RGBA_INTEGER, GL_DEPTH_COMPONENT, GL_DEPTH_STENCIL,
                      GL_STENCIL_INDEX});
  }
  GLenum pixel_type() {
    return enumerant({GL_UNSIGNED_BYTE, GL_UNSIGNED_BYTE, GL_FLOAT, GL_SHORT, GL_UNSIGNED_INT, GL_UNSIGNED_INT_24_8,
                      GL_UNSIGNED_SHORT_5_6_5, GL_BITMAP});
  }
  GLenum attachment() {
    return enumerant({GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT,
                      GL_STENCIL_ATTACHMENT, GL_DEPTH_STENCIL_ATTACHMENT});
  }
  GLenum framebuffer_target() {
    return enumerant({GL_FRAMEBUFFER, GL_FRAMEBUFFER, GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER});
  }
  GLenum mode() { return flag() ? GL_TRIANGLES : below(14); }
  GLenum comparison() { return GL_NEVER + below(8); }
  GLbitfield buffer_bits() {
    return (flag() ? GL_COLOR_BUFFER_BIT : 0) | (flag() ? GL_DEPTH_BUFFER_BIT : 0) |
           (flag() ? GL_STENCIL_BUFFER_BIT : 0);
  }

 private:
  std::span<const uint8_t> bytes_;
};

using Call = void (*)(Choices&);

// After a buffer is deleted, its array's offset would be taken for a pointer, so this disables the array. It returns
// whether the indices have a buffer.
bool arrays_lie_in_buffers();

std::span<const Call> version4_calls();

}  // namespace gl_support

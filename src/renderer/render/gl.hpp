// OpenGL objects that delete themselves, and checks. Their context must be current throughout.
#pragma once

#include <string_view>
#include <utility>

#include "render/gl_functions.hpp"

namespace penumbra::render::gl {

template <auto Generate, auto Delete>
class Object {
 public:
  Object() { Generate(1, &name_); }
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object() { Delete(1, &name_); }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

using Buffer = Object<glGenBuffers, glDeleteBuffers>;
using Framebuffer = Object<glGenFramebuffers, glDeleteFramebuffers>;
using Renderbuffer = Object<glGenRenderbuffers, glDeleteRenderbuffers>;
using Sampler = Object<glGenSamplers, glDeleteSamplers>;
using Texture = Object<glGenTextures, glDeleteTextures>;
using VertexArray = Object<glGenVertexArrays, glDeleteVertexArrays>;

inline void set_enabled(GLenum capability, bool enabled) { enabled ? glEnable(capability) : glDisable(capability); }

// For as long as it lives.
class Enabled {
 public:
  explicit Enabled(GLenum capability) : capability_(capability) { glEnable(capability); }
  Enabled(const Enabled&) = delete;
  Enabled& operator=(const Enabled&) = delete;
  ~Enabled() { glDisable(capability_); }

 private:
  GLenum capability_;
};

// These throw scene::Error. `activity` completes "while ...".
void check_errors(std::string_view activity);
void check_framebuffer(std::string_view activity);

bool has_extension(std::string_view name);

}  // namespace penumbra::render::gl

// No list of names is kept here: each query is tried with every enumerant once, so new state is observed unasked.
#include "gl/observed_state.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

constexpr GLenum kEnumerantsEnd = 0x9700;
using Values = std::array<GLint, 64>;
using Query = std::function<void(GLenum pname, GLint* values)>;

class Observer {
 public:
  // `kind` says which queries take the same names.
  void ask(const std::string& kind, GLuint object, const Query& query) {
    static std::map<std::string, std::vector<GLenum>> known_names;
    const auto [names, is_new] = known_names.try_emplace(kind);
    Values values{};
    for (GLenum pname = 0; is_new && pname < kEnumerantsEnd; ++pname) {
      query(pname, values.data());
      if (glGetError() != GL_INVALID_ENUM && pname != GL_TIMESTAMP) names->second.push_back(pname);
    }
    for (const GLenum pname : names->second) {
      values = {};
      query(pname, values.data());
      keep(kind + " " + std::to_string(object) + ", name " + std::to_string(pname), values);
    }
  }

  template <typename Range>
  void keep(const std::string& question, const Range& values) {
    std::vector<double>& answer = state_[question];
    answer.assign(values.begin(), values.end());
    answer.push_back(glGetError());
  }

  ObservedState finish() { return std::move(state_); }

 private:
  ObservedState state_;
};

void observe_buffer(Observer& observer, GLuint name) {
  const GLint bound = integer_state(GL_COPY_READ_BUFFER_BINDING);
  glBindBuffer(GL_COPY_READ_BUFFER, name);
  observer.ask("buffer", name,
               [](GLenum pname, GLint* out) { glGetBufferParameteriv(GL_COPY_READ_BUFFER, pname, out); });
  std::array<uint8_t, 64> bytes{};
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, bytes.size(), bytes.data());
  observer.keep("bytes of buffer " + std::to_string(name), bytes);
  glBindBuffer(GL_COPY_READ_BUFFER, bound);
}

// Of the textures that are bound.
void observe_texture(Observer& observer, GLenum target) {
  const GLenum image = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target;
  observer.ask("texture", target, [&](GLenum pname, GLint* out) { glGetTexParameteriv(target, pname, out); });
  observer.ask("level", target, [&](GLenum pname, GLint* out) { glGetTexLevelParameteriv(image, 0, pname, out); });
  std::array<uint8_t, 1024> texels{};
  glGetnTexImageARB(image, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.size(), texels.data());
  observer.keep("texels of " + std::to_string(target), texels);
}

void observe_program(Observer& observer, GLuint name) {
  observer.ask("program", name, [&](GLenum pname, GLint* out) { glGetProgramiv(name, pname, out); });
  for (GLint location = 0; location < 8; ++location) {
    std::array<float, 16> values{};
    glGetUniformfv(name, location, values.data());
    observer.keep("uniform " + std::to_string(location) + " of " + std::to_string(name), values);
  }
  Values binding{};
  glGetActiveUniformBlockiv(name, 0, GL_UNIFORM_BLOCK_BINDING, binding.data());
  observer.keep("block of " + std::to_string(name), binding);
}

void observe_objects(Observer& observer, GLuint name) {
  observer.keep("kinds of " + std::to_string(name),
                std::array{glIsBuffer(name), glIsTexture(name), glIsSampler(name), glIsRenderbuffer(name),
                           glIsFramebuffer(name), glIsVertexArray(name), glIsQuery(name), glIsShader(name),
                           glIsProgram(name), glIsTransformFeedback(name)});
  if (glIsBuffer(name)) observe_buffer(observer, name);
  if (glIsProgram(name)) observe_program(observer, name);
  if (glIsShader(name))
    observer.ask("shader", name, [&](GLenum pname, GLint* out) { glGetShaderiv(name, pname, out); });
  if (glIsSampler(name))
    observer.ask("sampler", name, [&](GLenum pname, GLint* out) { glGetSamplerParameteriv(name, pname, out); });
}

}  // namespace

ObservedState observe_state() {
  Observer observer;
  observer.ask("state", 0, glGetIntegerv);
  for (GLuint index = 0; index < 2; ++index) {
    observer.ask("indexed", index, [&](GLenum pname, GLint* out) { glGetIntegeri_v(pname, index, out); });
    observer.ask("attribute", index, [&](GLenum pname, GLint* out) { glGetVertexAttribiv(index, pname, out); });
  }
  for (GLuint name = 1; name <= kNamesObserved; ++name) observe_objects(observer, name);
  for (const GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D})
    observe_texture(observer, target);
  observer.ask("renderbuffer", 0,
               [](GLenum pname, GLint* out) { glGetRenderbufferParameteriv(GL_RENDERBUFFER, pname, out); });
  for (const GLenum point : {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT}) {
    observer.ask("attachment", point, [&](GLenum pname, GLint* out) {
      glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point, pname, out);
    });
  }
  for (const GLenum target : {GL_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED, GL_TIME_ELAPSED})
    observer.ask("query", target, [&](GLenum pname, GLint* out) { glGetQueryiv(target, pname, out); });
  std::array<uint8_t, 64> pixels{};
  glReadPixels(0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  observer.keep("pixels", pixels);
  return observer.finish();
}

}  // namespace gl_support

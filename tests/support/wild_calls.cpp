#include "support/wild_calls.hpp"

#include <cstring>

#include "support/wild_choices.hpp"

namespace gl_support {
namespace {

// Pixels always go through a buffer object, so that any offset and pixel store may be tried.
constexpr GLuint kPixelBuffer = 99;

constexpr Call kBufferCalls[] = {
    [](Choices& c) { glBindBuffer(c.buffer_target(), c.name()); },
    [](Choices& c) {
      glBindBufferRange(c.buffer_target(), c.below(3), c.name(), c.flag() ? 0 : c.offset(), c.offset());
    },
    [](Choices& c) { glBindBufferBase(c.buffer_target(), c.below(3), c.name()); },
    [](Choices& c) {
      const std::vector<uint8_t> data = c.data(static_cast<size_t>(c.small()) * c.small());
      glBufferData(c.buffer_target(), std::ssize(data), c.flag() ? data.data() : nullptr, GL_STREAM_DRAW);
    },
    [](Choices& c) {
      const std::vector<uint8_t> data = c.data(c.small());
      glBufferSubData(c.buffer_target(), c.offset(), std::ssize(data), data.data());
    },
    [](Choices& c) {
      const GLsizeiptr length = c.offset();
      const GLenum target = c.buffer_target();
      const GLbitfield access = c.below(64) & ~GL_MAP_UNSYNCHRONIZED_BIT;
      void* bytes = glMapBufferRange(target, c.offset(), length, access);
      if (bytes && (access & GL_MAP_WRITE_BIT)) std::memset(bytes, c.byte(), length);
      if (c.below(4) != 0) glUnmapBuffer(target);
    },
    [](Choices& c) { glCopyBufferSubData(c.buffer_target(), c.buffer_target(), c.offset(), c.offset(), c.offset()); },
    [](Choices& c) {
      glClearBufferSubData(c.buffer_target(), c.internal_format(), c.offset(), c.offset(), GL_RGBA, GL_FLOAT,
                           c.data(16).data());
    },
    [](Choices& c) { glDeleteBuffers(1, std::array{c.name()}.data()); },
    [](Choices& c) {
      if (integer_state(GL_ARRAY_BUFFER_BINDING) == 0) return;
      const GLenum type = c.enumerant({GL_FLOAT, GL_FLOAT, GL_BYTE, GL_UNSIGNED_SHORT, GL_INT, GL_HALF_FLOAT, GL_DOUBLE,
                                       GL_FIXED, GL_INT_2_10_10_10_REV});
      const GLuint attribute = c.below(2);
      glVertexAttribPointer(attribute, c.among({1, 2, 3, 3, 4, GL_BGRA}), type, c.flag(), c.wild(),
                            buffer_offset(c.offset()));
      glEnableVertexAttribArray(attribute);
    },
    [](Choices& c) { glVertexAttribDivisor(c.below(2), c.wild()); },
};

constexpr Call kImageCalls[] = {
    [](Choices& c) { glBindTexture(c.texture_target(), c.name()); },
    [](Choices& c) { glDeleteTextures(1, std::array{c.name()}.data()); },
    [](Choices& c) {
      glTexImage2D(c.image_target(), c.level(), static_cast<GLint>(c.internal_format()), c.small(), c.small(),
                   c.below(8) == 0, c.pixel_format(), c.pixel_type(), buffer_offset(c.offset()));
    },
    [](Choices& c) {
      glTexImage3D(c.image_target(), c.level(), static_cast<GLint>(c.internal_format()), c.small(), c.small(),
                   c.below(6), 0, c.pixel_format(), c.pixel_type(), buffer_offset(c.offset()));
    },
    [](Choices& c) { glTexStorage2D(c.texture_target(), 1 + c.level(), c.internal_format(), c.small(), c.small()); },
    [](Choices& c) {
      glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, c.below(10), c.internal_format(), c.small(), c.small(),
                              GL_TRUE);
    },
    [](Choices& c) {
      glTexSubImage2D(c.image_target(), c.level(), c.wild(), c.wild(), c.wild(), c.wild(), c.pixel_format(),
                      c.pixel_type(), buffer_offset(c.offset()));
    },
    [](Choices& c) {
      glTexSubImage3D(c.image_target(), c.level(), c.wild(), c.wild(), c.wild(), c.wild(), c.wild(), c.wild(),
                      c.pixel_format(), c.pixel_type(), buffer_offset(c.offset()));
    },
    [](Choices& c) {
      glCompressedTexSubImage2D(c.image_target(), c.level(), c.wild(), c.wild(), c.wild(), c.wild(),
                                c.internal_format(), c.wild(), buffer_offset(c.offset()));
    },
    [](Choices& c) {
      glCopyTexImage2D(c.image_target(), c.level(), c.internal_format(), c.wild(), c.wild(), c.small(), c.small(), 0);
    },
    [](Choices& c) {
      glCopyTexSubImage2D(c.image_target(), c.level(), c.wild(), c.wild(), c.wild(), c.wild(), c.wild(), c.wild());
    },
    [](Choices& c) {
      glGetTexImage(c.image_target(), c.level(), c.pixel_format(), c.pixel_type(), reinterpret_cast<void*>(c.offset()));
    },
    [](Choices& c) { glTexBuffer(GL_TEXTURE_BUFFER, c.internal_format(), c.name()); },
    [](Choices& c) { glGenerateMipmap(c.texture_target()); },
    [](Choices& c) {
      glTexParameteri(c.texture_target(), GL_TEXTURE_MIN_FILTER,
                      c.among({GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_NEAREST}));
    },
    [](Choices& c) {
      glTexParameteri(c.texture_target(), GL_TEXTURE_WRAP_S + c.below(2),
                      c.among({GL_REPEAT, GL_CLAMP, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER, GL_MIRRORED_REPEAT}));
    },
    [](Choices& c) {
      glTexParameteri(
          c.texture_target(),
          c.enumerant({GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_GENERATE_MIPMAP, GL_TEXTURE_MAX_ANISOTROPY}),
          c.wild());
    },
    [](Choices& c) {
      glTexParameterf(c.texture_target(), c.enumerant({GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD, GL_TEXTURE_LOD_BIAS}),
                      c.real());
    },
    [](Choices& c) {
      glPixelStorei(
          c.enumerant({GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT,
                       GL_UNPACK_SKIP_IMAGES, GL_UNPACK_ALIGNMENT, GL_UNPACK_SWAP_BYTES, GL_PACK_ROW_LENGTH,
                       GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_ALIGNMENT}),
          c.wild());
    },
    [](Choices& c) { glBindFramebuffer(c.framebuffer_target(), c.name()); },
    [](Choices& c) { glDeleteFramebuffers(1, std::array{c.name()}.data()); },
    [](Choices& c) {
      glFramebufferTexture2D(c.framebuffer_target(), c.attachment(), c.image_target(), c.name(), c.level());
    },
    [](Choices& c) {
      glFramebufferTextureLayer(c.framebuffer_target(), c.attachment(), c.name(), c.level(), c.wild());
    },
    [](Choices& c) { glFramebufferTexture(c.framebuffer_target(), c.attachment(), c.name(), c.level()); },
    [](Choices& c) {
      const GLuint name = c.name();
      glBindRenderbuffer(GL_RENDERBUFFER, name);
      glRenderbufferStorageMultisample(GL_RENDERBUFFER, c.among({0, 0, 2, 4, 8}), c.internal_format(), c.small(),
                                       c.small());
      glFramebufferRenderbuffer(c.framebuffer_target(), c.attachment(), GL_RENDERBUFFER, name);
    },
    [](Choices& c) { glDeleteRenderbuffers(1, std::array{c.name()}.data()); },
    [](Choices& c) { glDrawBuffers(c.below(3), std::array<GLenum, 2>{c.attachment(), GL_COLOR_ATTACHMENT1}.data()); },
    [](Choices& c) {
      glBlitFramebuffer(c.wild(), c.wild(), c.wild(), c.wild(), c.wild(), c.wild(), c.wild(), c.wild(), c.buffer_bits(),
                        GL_NEAREST + c.below(2));
    },
    [](Choices& c) {
      glReadPixels(c.wild(), c.wild(), c.wild(), c.wild(), c.pixel_format(), c.pixel_type(),
                   reinterpret_cast<void*>(c.offset()));
    },
    [](Choices& c) { glClear(c.buffer_bits()); },
    [](Choices& c) {
      glClearBufferfv(c.enumerant({GL_COLOR, GL_DEPTH}), c.wild(),
                      std::array{c.real(), c.real(), c.real(), c.real()}.data());
    },
};

constexpr Call kStateCalls[] = {
    [](Choices& c) {
      (c.below(3) ? glEnable : glDisable)(c.enumerant({GL_DEPTH_TEST,
                                                       GL_DEPTH_TEST,
                                                       GL_BLEND,
                                                       GL_STENCIL_TEST,
                                                       GL_CULL_FACE,
                                                       GL_SCISSOR_TEST,
                                                       GL_DEPTH_CLAMP,
                                                       GL_POLYGON_OFFSET_FILL,
                                                       GL_PRIMITIVE_RESTART,
                                                       GL_CLIP_DISTANCE0,
                                                       GL_PROGRAM_POINT_SIZE,
                                                       GL_SAMPLE_ALPHA_TO_COVERAGE,
                                                       GL_COLOR_LOGIC_OP,
                                                       GL_FRAMEBUFFER_SRGB,
                                                       GL_LINE_SMOOTH,
                                                       GL_LINE_STIPPLE,
                                                       GL_TEXTURE_2D,
                                                       GL_TEXTURE_CUBE_MAP,
                                                       GL_TEXTURE_CUBE_MAP_SEAMLESS,
                                                       GL_LIGHTING,
                                                       GL_LIGHT0,
                                                       GL_FOG,
                                                       GL_ALPHA_TEST,
                                                       GL_POINT_SMOOTH}));
    },
    [](Choices& c) { glViewport(c.wild(), c.wild(), c.wild(), c.wild()); },
    [](Choices& c) { glScissor(c.wild(), c.wild(), c.wild(), c.wild()); },
    [](Choices& c) { glDepthFunc(c.comparison()); },
    [](Choices& c) { glDepthRange(c.real(), c.real()); },
    [](Choices& c) { glPolygonOffset(c.real(), c.real()); },
    [](Choices& c) { glPolygonMode(GL_FRONT_AND_BACK, GL_POINT + c.below(3)); },
    [](Choices& c) { (c.flag() ? glLineWidth : glPointSize)(c.real() * 9); },
    [](Choices& c) { glStencilFunc(c.comparison(), c.wild(), c.byte()); },
    [](Choices& c) { glStencilOp(GL_KEEP + c.below(4), GL_KEEP + c.below(4), GL_KEEP + c.below(4)); },
    [](Choices& c) { glBlendFunc(GL_SRC_COLOR + c.below(9), GL_SRC_COLOR + c.below(9)); },
    [](Choices& c) { glColorMask(c.flag(), c.flag(), c.flag(), c.flag()); },
    [](Choices& c) { glPrimitiveRestartIndex(c.wild()); },
    [](Choices& c) { glUseProgram(c.byte() < 240 ? integer_state(GL_CURRENT_PROGRAM) : 0); },
    [](Choices& c) { glUniform1i(static_cast<GLint>(c.below(4)), c.wild()); },
    [](Choices& c) { glScalef(c.real(), c.real(), c.real()); },
    [](Choices& c) { c.flag() ? glPushAttrib(c.byte() * 0x1111U) : glPopAttrib(); },
    [](Choices& c) {
      c.flag() ? glBeginQuery(c.enumerant({GL_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED}), c.name())
               : glEndQuery(GL_SAMPLES_PASSED);
    },
    [](Choices& c) {
      c.flag() ? glBeginTransformFeedback(c.enumerant({GL_POINTS, GL_TRIANGLES})) : glEndTransformFeedback();
    },
    [](Choices& c) { c.flag() ? glNewList(c.name(), GL_COMPILE_AND_EXECUTE) : glEndList(); },
};

void use_wild_program(Choices& c) {
  constexpr const char* kWildSubscripts = R"(Block { vec4 b[64]; };
      vec4 f(vec4 v) { vec4 a[3] = vec4[](v, v, v); a[wild] = b[int(v.x * wild)]; return a[int(v.y)]; })";
  const std::string look_up = c.among<const char*>(
      {"sampler2D s; vec4 f(vec4 v) { return texture(s, v.xy); }",
       "sampler2D s; vec4 f(vec4 v) { return texelFetch(s, ivec2(v.xy * wild), wild); }",
       "sampler2D s; vec4 f(vec4 v) { return textureGrad(s, v.xy, v.zw, v.wz); }",
       "sampler2DShadow s; vec4 f(vec4 v) { return vec4(textureProjOffset(s, v, ivec2(7, -8))); }",
       "sampler3D s; vec4 f(vec4 v) { return textureLod(s, v.xyz, v.w); }",
       "sampler2DArray s; vec4 f(vec4 v) { return texture(s, v.xyz * wild, v.w); }",
       "samplerCube s; vec4 f(vec4 v) { return texture(s, v.xyz); }",
       "usampler2DRect s; vec4 f(vec4 v) { return vec4(texture(s, v.xy * 40)); }",
       "sampler2DMS s; vec4 f(vec4 v) { return texelFetch(s, ivec2(v.xy * 40), wild); }",
       "samplerBuffer s; vec4 f(vec4 v) { return texelFetch(s, int(v.x * wild)); }", kWildSubscripts});
  const std::string ending = c.among<const char*>({"", "", "if (v.x < 0) discard;", "gl_FragDepth = v.z;"});
  const bool layered = c.below(4) == 0;
  use_program(
      std::string("layout(location = 0) in vec4 p; layout(location = 1) in vec4 q; out vec4 ") +
          (layered ? "u;\n#define v u\n" : "v;") +
          "void main() { gl_Position = p; v = q + p; gl_PointSize = q.x * 9; gl_ClipDistance[0] = q.y + 1; }",
      "uniform int wild; in vec4 v; uniform " + look_up + "void main() { gl_FragColor = f(v);" + ending + "}",
      !layered
          ? ""
          : R"(layout(triangles) in; layout(triangle_strip, max_vertices = 4) out; uniform int wild; in vec4 u[]; out vec4 v;
                void main() { for (int i = 0; i < 6; ++i) { gl_Position = gl_in[i].gl_Position; v = u[i]; gl_Layer = wild; EmitVertex(); } })",
      "v");
}

constexpr Call kDrawCalls[] = {
    use_wild_program,
    [](Choices& c) {
      arrays_lie_in_buffers();
      glDrawArraysInstanced(c.mode(), c.wild(), c.small() * 3, c.among({1, 1, 3}));
    },
    [](Choices& c) {
      if (!arrays_lie_in_buffers()) return;
      glDrawElementsInstancedBaseVertex(c.mode(), c.small() * 15, GL_UNSIGNED_BYTE + 2 * c.below(3),
                                        buffer_offset(c.offset()), c.among({1, 1, 3}), c.flag() ? 0 : c.wild());
    },
    [](Choices& c) {
      glBegin(c.mode());
      for (GLuint left = c.below(9); left > 0; --left)
        glVertex4f(c.real(), c.real(), c.real(), c.flag() ? 1 : c.real());
      glEnd();
    },
    [](Choices& c) { draw_plane(c.real()); },
    [](Choices& c) {
      if (integer_state(GL_LIST_INDEX) == 0) glCallList(c.name());  // A list that calls itself twice takes 2^64 steps.
    },
    [](Choices& c) {
      glRasterPos2f(c.real(), c.real());
      glPixelZoom(c.real(), c.real());
      c.flag() ? glDrawPixels(c.small(), c.small(), c.pixel_format(), c.pixel_type(), buffer_offset(c.offset()))
               : glCopyPixels(c.wild(), c.wild(), c.wild(), c.wild(), GL_COLOR + c.below(3));
    },
};

// Something that draws, so that a few bytes reach the pipeline.
void set_the_stage(Choices& c) {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, kPixelBuffer);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, kPixelBuffer);
  glBufferData(GL_PIXEL_PACK_BUFFER, 1 << 16, c.data(1 << 16).data(), GL_STREAM_COPY);
  bind_new_buffer(GL_ARRAY_BUFFER, c.data(4096));
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, c.data(4096));
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  bind_new_texture(GL_RGBA8, 16, 16, GL_RGBA, GL_UNSIGNED_BYTE, nullptr, GL_LINEAR);
  bind_new_framebuffer(70, 70, GL_RGBA8, GL_DEPTH24_STENCIL8, c.among({0, 4}));
  use_wild_program(c);
}

}  // namespace

bool arrays_lie_in_buffers() {
  for (GLuint attribute = 0; attribute < 2; ++attribute) {
    GLint buffer = 0;
    glGetVertexAttribiv(attribute, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &buffer);
    if (buffer == 0) glDisableVertexAttribArray(attribute);
  }
  return integer_state(GL_ELEMENT_ARRAY_BUFFER_BINDING) != 0;
}

void make_wild_calls(std::span<const uint8_t> bytes) {
  Choices choices(bytes);
  set_the_stage(choices);
  while (choices.any_left()) {
    const auto family = choices.among<std::span<const Call>>(
        {kBufferCalls, kImageCalls, kImageCalls, kStateCalls, kDrawCalls, version4_calls(), version4_calls()});
    family[choices.below(family.size())](choices);
  }
  glFinish();
}

}  // namespace gl_support

// Wild calls of what OpenGL 4 added.
#include "support/stages.hpp"
#include "support/wild_choices.hpp"

namespace gl_support {
namespace {

// Declares `vec4 f(vec4)`, which reads and writes memory wherever its argument and the uniform say.
std::string wild_effect(Choices& c) {
  return std::string("layout(location = 0) uniform int wild;") +
         c.among<const char*>(
             {"buffer B { int n; vec4 b[]; }; vec4 f(vec4 v) { b[int(v.x * wild)] = v; return b[atomicAdd(n, wild)] + "
              "b.length(); }",
              "layout(rgba8) uniform image2D i; vec4 f(vec4 v) { imageStore(i, ivec2(v.xy * wild), v); return "
              "imageLoad(i, ivec2(wild, 1)); }",
              "layout(r32ui) uniform uimage2DArray i; vec4 f(vec4 v) { return vec4(imageAtomicMax(i, ivec3(v.xyz * "
              "wild), 7u)); }",
              "layout(rgba32f) uniform imageBuffer i; vec4 f(vec4 v) { imageStore(i, int(v.x * wild), v); return "
              "vec4(imageSize(i)); }",
              "writeonly uniform image2DMS i; vec4 f(vec4 v) { imageStore(i, ivec2(v.xy * 9), wild, v); return v; }",
              "layout(binding = 0) uniform atomic_uint a[9]; vec4 f(vec4 v) { return v + "
              "atomicCounterIncrement(a[wild]); }",
              "uniform samplerCubeArray s; vec4 f(vec4 v) { return textureLod(s, v * wild, v.x); }",
              "uniform sampler2D s[2]; vec4 f(vec4 v) { return textureGatherOffset(s[wild], v.xy, ivec2(wild), 1); }"});
}

void dispatch_wild_kernel(Choices& c) {
  use_compute(wild_effect(c) + R"(layout(local_size_x = 5, local_size_y = 3) in; shared vec4 near[7];
      void main() { near[gl_LocalInvocationIndex] = f(vec4(gl_GlobalInvocationID, 1)); barrier(); f(near[wild]); })");
  glUniform1i(0, c.wild());
  glDispatchCompute(c.below(5), c.below(3), c.below(3));
}

void draw_wild_patches(Choices& c) {
  const std::string effect = wild_effect(c);
  const std::string domain =
      c.among<const char*>({"triangles", "quads, fractional_odd_spacing", "isolines, point_mode"});
  use_stages({{GL_VERTEX_SHADER, "layout(location = 0) in vec4 p; void main() { gl_Position = p; }"},
              {GL_TESS_CONTROL_SHADER, effect + R"(layout(vertices = 3) out;
                 void main() { vec4 p = gl_in[gl_InvocationID + wild].gl_Position; gl_out[gl_InvocationID].gl_Position = p;
                   gl_TessLevelOuter = float[](f(p).x, 2, 3, p.y * wild); gl_TessLevelInner[wild] = p.z * 5; })"},
              {GL_TESS_EVALUATION_SHADER,
               "layout(" + domain + ") in;" + effect +
                   "void main() { gl_Position = gl_in[wild].gl_Position + vec4(gl_TessCoord / 4, 0); }"},
              {GL_FRAGMENT_SHADER, effect + "void main() { gl_FragColor = f(gl_FragCoord); }"}});
  glUniform1i(0, c.wild());
  glPatchParameteri(GL_PATCH_VERTICES, c.wild());
  arrays_lie_in_buffers();
  glDrawArrays(GL_PATCHES, c.wild(), static_cast<GLsizei>(c.below(12)));
}

void draw_from_wild_commands(Choices& c) {
  constexpr GLuint kCommandBuffer = 98;
  const bool has_indices = arrays_lie_in_buffers();
  // The number of vertices and of instances stay small. Only the first command is whole in both layouts.
  const std::array commands{c.small() * 3, c.among({0, 1, 3}), c.wild(), c.wild(), c.wild()};
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, kCommandBuffer);
  glBufferData(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands.data(), GL_STREAM_DRAW);
  const void* offset = buffer_offset(c.among<GLintptr>({0, 0, 0, 1, 20, LONG_MAX - 3, -4}));
  const GLsizei count = c.among({1, 1, 1, 0, 2, -1, INT_MAX});
  const GLsizei stride = c.among({0, 0, 20, 3, -4, INT_MAX - 3});
  if (has_indices && c.flag())
    glMultiDrawElementsIndirect(c.mode(), GL_UNSIGNED_BYTE + 2 * c.below(3), offset, count, stride);
  else
    glMultiDrawArraysIndirect(c.mode(), offset, count, stride);
}

void make_wild_view(Choices& c) {
  GLuint view = 0;
  glGenTextures(1, &view);
  const GLenum target = c.texture_target();
  glTextureView(view, target, c.name(), c.internal_format(), c.level(), c.wild(), c.wild(), c.wild());
  glBindTexture(target, view);
  if (c.flag()) glFramebufferTexture(GL_FRAMEBUFFER, c.attachment(), view, c.level());
}

// Often at the origin, so that the box may fit.
GLint corner(Choices& c) { return c.flag() ? 0 : c.wild(); }

constexpr Call kVersion4Calls[] = {
    dispatch_wild_kernel,
    draw_wild_patches,
    draw_from_wild_commands,
    make_wild_view,
    [](Choices& c) {
      const GLenum target = c.texture_target();
      const GLsizei side = c.small();
      glBindTexture(target, c.name());
      glTexStorage3D(target, 1 + c.level(), c.internal_format(), side, c.flag() ? side : c.small(),
                     c.among({1, 3, 6, 12}));
    },
    [](Choices& c) {
      glBindImageTexture(0, c.name(), c.level(), c.flag(), corner(c), GL_READ_ONLY + c.below(3), c.internal_format());
    },
    [](Choices& c) {
      glCopyImageSubData(c.name(), c.texture_target(), c.level(), corner(c), corner(c), corner(c), c.name(),
                         c.texture_target(), c.level(), corner(c), corner(c), corner(c), c.wild(), c.wild(),
                         c.flag() ? 1 : c.wild());
    },
    [](Choices& c) {
      glClearTexSubImage(c.name(), c.level(), corner(c), corner(c), corner(c), c.wild(), c.wild(),
                         c.flag() ? 1 : c.wild(), c.pixel_format(), c.pixel_type(), c.data(16).data());
    },
    [](Choices& c) {
      glGetTextureSubImage(c.name(), c.level(), corner(c), corner(c), corner(c), c.wild(), c.wild(),
                           c.flag() ? 1 : c.wild(), c.pixel_format(), c.pixel_type(), INT_MAX,
                           reinterpret_cast<void*>(c.offset()));
    },
    [](Choices& c) {
      glGetCompressedTextureSubImage(c.name(), c.level(), corner(c), corner(c), corner(c), c.wild(), c.wild(), 1,
                                     INT_MAX, reinterpret_cast<void*>(c.offset()));
    },
    [](Choices& c) {
      glTextureSubImage3D(c.name(), c.level(), corner(c), corner(c), corner(c), c.wild(), c.wild(), c.wild(),
                          c.pixel_format(), c.pixel_type(), buffer_offset(c.offset()));
    },
    [](Choices& c) { glTexBufferRange(GL_TEXTURE_BUFFER, c.internal_format(), c.name(), c.offset(), c.offset()); },
    [](Choices& c) {
      glBindBufferBase(c.enumerant({GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER}), 0, c.name());
    },
    [](Choices& c) {
      glBindBuffersRange(c.buffer_target(), c.wild(), 2, std::array{c.name(), c.name()}.data(),
                         std::array{c.offset(), c.offset()}.data(), std::array{c.offset(), c.offset()}.data());
    },
    [](Choices& c) {
      const GLuint attribute = c.below(2);
      glBindVertexBuffer(attribute, 1 + c.below(kNames), c.offset(), c.wild());
      c.flag() ? glVertexAttribFormat(attribute, c.among({1, 3, 4}), GL_FLOAT, GL_FALSE, c.wild())
               : glVertexAttribLFormat(attribute, c.among({1, 3, 4}), GL_DOUBLE, c.wild());
    },
    [](Choices& c) { glGetQueryBufferObjectui64v(c.name(), c.name(), GL_QUERY_RESULT, c.offset()); },
    [](Choices& c) { glViewportIndexedf(c.flag() ? 0 : c.wild(), c.real(), c.real(), c.real() * 70, c.real() * 70); },
    [](Choices& c) {
      glFramebufferParameteri(c.framebuffer_target(), GL_FRAMEBUFFER_DEFAULT_WIDTH + c.below(4), c.small());
    },
    [](Choices& c) {
      glEnable(GL_SAMPLE_SHADING);
      glMinSampleShading(c.real());
    },
};

}  // namespace

std::span<const Call> version4_calls() { return kVersion4Calls; }

}  // namespace gl_support

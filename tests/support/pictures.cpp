#include "support/pictures.hpp"

#include <random>

#include "support/gl_context.hpp"

namespace gl_support {
namespace {

// A target to draw into, and the objects made for it. All go with it.
class Sheet {
 public:
  Sheet(GLenum color, GLenum depth, int samples) : color_(color), depth_(depth) {
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
    target = new_framebuffer(kPictureWidth, kPictureHeight, color, depth, samples);
    glClearColor(0.125F, 0.25F, 0.375F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  }
  Sheet(const Sheet&) = delete;
  Sheet& operator=(const Sheet&) = delete;
  ~Sheet() {
    glUseProgram(0);
    glDeleteFramebuffers(static_cast<GLsizei>(framebuffers_.size()), framebuffers_.data());
    glPopClientAttrib();
    glPopAttrib();
    glDeleteRenderbuffers(static_cast<GLsizei>(renderbuffers_.size()), renderbuffers_.data());
    glDeleteTextures(static_cast<GLsizei>(textures.size()), textures.data());
    glDeleteBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
  }

  GLuint new_framebuffer(int width, int height, GLenum color, GLenum depth, int samples = 0) {
    framebuffers_.push_back(bind_new_framebuffer(width, height, color, depth, samples));
    for (const GLenum point : {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT}) {
      GLint name = 0;
      glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
      renderbuffers_.push_back(name);
    }
    return framebuffers_.back();
  }

  void bind_noise(GLenum format, int width, int height) {
    std::minstd_rand random(7);
    std::vector<uint32_t> texels(static_cast<size_t>(width) * height);
    for (uint32_t& texel : texels) texel = random() * 2654435761U;
    textures.push_back(bind_new_texture(format, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texels.data(), GL_LINEAR));
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  }

  // A grid of `side` squares over -1 to 1, with random heights in z. Returns the number of its indices.
  GLsizei bind_grid(int side) {
    std::minstd_rand random(3);
    std::vector<float> vertices;
    std::vector<uint32_t> indices;
    for (int y = 0; y <= side; ++y) {
      for (int x = 0; x <= side; ++x) {
        const float step = 2.0F / static_cast<float>(side);
        vertices.insert(vertices.end(), {static_cast<float>(x) * step - 1, static_cast<float>(y) * step - 1,
                                         static_cast<float>(random() % 256) / 2048});
        const uint32_t here = y * (side + 1) + x, above = here + side + 1;
        if (x < side && y < side) indices.insert(indices.end(), {here, here + 1, above, above, here + 1, above + 1});
      }
    }
    buffers.push_back(bind_new_buffer(GL_ARRAY_BUFFER, vertices));
    buffers.push_back(bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices));
    glVertexPointer(3, GL_FLOAT, 0, nullptr);
    glEnableClientState(GL_VERTEX_ARRAY);
    return static_cast<GLsizei>(indices.size());
  }

  std::vector<uint32_t> read() {
    new_framebuffer(kPictureWidth, kPictureHeight, color_, depth_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
    glBlitFramebuffer(0, 0, kPictureWidth, kPictureHeight, 0, 0, kPictureWidth, kPictureHeight,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers_.back());
    constexpr size_t kPixels = size_t{kPictureWidth} * kPictureHeight;
    std::vector<uint32_t> words(2 * kPixels);
    glReadPixels(0, 0, kPictureWidth, kPictureHeight, GL_RGBA, GL_UNSIGNED_BYTE, words.data());
    glReadPixels(0, 0, kPictureWidth, kPictureHeight, GL_DEPTH_COMPONENT, GL_FLOAT, &words[kPixels]);
    return words;
  }

  GLuint target;
  std::vector<GLuint> textures;
  std::vector<GLuint> buffers;

 private:
  GLenum color_;
  GLenum depth_;
  std::vector<GLuint> framebuffers_;
  std::vector<GLuint> renderbuffers_;
};

std::vector<uint32_t> draw_shadowed_hills() {
  Sheet sheet(GL_RGBA8, GL_DEPTH_COMPONENT24, 4);
  const GLsizei count = sheet.bind_grid(32);
  const std::string place = R"(
    vec3 place() { return gl_InstanceID == 0 ? gl_Vertex.xyz : gl_Vertex.xyz * 0.25 + vec3(0.3 * gl_InstanceID - 0.6, 0.2, 0.4); }
    vec3 seen_by_light(vec3 at) { return vec3(at.xy * 0.8 + at.z * 0.4, -at.z); })";
  glEnable(GL_DEPTH_TEST);
  sheet.textures.push_back(
      bind_new_texture(GL_DEPTH_COMPONENT24, 192, 192, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr, GL_LINEAR));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  sheet.new_framebuffer(192, 192, GL_NONE, GL_NONE);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, sheet.textures.back(), 0);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(2, 64);
  use_program(place + "void main() { gl_Position = vec4(seen_by_light(place()), 1); }", "void main() {}");
  glDrawElementsInstanced(GL_TRIANGLES, count, GL_UNSIGNED_INT, nullptr, 4);

  glBindFramebuffer(GL_FRAMEBUFFER, sheet.target);
  glViewport(0, 0, kPictureWidth, kPictureHeight);
  glDisable(GL_POLYGON_OFFSET_FILL);
  glEnable(GL_CULL_FACE);
  use_program(place + R"(out vec3 at, in_map;
    void main() { at = place(); in_map = seen_by_light(at) * 0.5 + 0.5; gl_Position = vec4(at.x * 2, at.y + at.z * 2, at.y - at.z, at.y + 2); })",
              R"(uniform sampler2DShadow map; in vec3 at, in_map;
    void main() {
      float lit = 0;
      for (int i = 0; i < 16; ++i) lit += texture(map, in_map + vec3(vec2(i % 4, i / 4) - 1.5, 0) / 192);
      vec3 normal = normalize(cross(dFdx(at), dFdy(at)));
      gl_FragColor = vec4((0.6 + 0.4 * sin(at * 5)) * (0.2 + lit / 20 * pow(abs(normal.z), 1.5)), 1);
    })");
  glDrawElementsInstanced(GL_TRIANGLES, count, GL_UNSIGNED_INT, nullptr, 4);
  return sheet.read();
}

std::vector<uint32_t> draw_textures_and_sprites() {
  Sheet sheet(GL_RGBA8, GL_DEPTH_COMPONENT16, 0);
  sheet.bind_noise(GL_RGBA8, 64, 64);
  use_program(
      "out vec2 uv; void main() { uv = gl_Vertex.xy * 6; gl_Position = vec4(gl_Vertex.xy * 9 + vec2(0, 5), 0, "
      "gl_Vertex.y * 12 + 10); }",
      "uniform sampler2D noise; in vec2 uv; void main() { gl_FragColor = texture(noise, uv); }");
  draw_plane();
  sheet.bind_noise(GL_SRGB8_ALPHA8, 21, 13);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  use_program(R"(out vec2 uv;
    void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); gl_Position = vec4(sin(vec2(1.7, 2.9) * gl_InstanceID) + (uv - 0.5) * 0.4, 0, 1); })",
              R"(uniform sampler2D noise; in vec2 uv;
    void main() { if (length(uv - 0.5) > 0.5) discard; gl_FragColor = texture(noise, uv) * vec4(1, 1, 1, exp(-uv.x)); })");
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 40);
  return sheet.read();
}

void draw_lit_ridge() {
  glBegin(GL_QUAD_STRIP);
  for (int i = 0; i <= 32; ++i) {
    const float x = static_cast<float>(i - 16) / 16, height = static_cast<float>(i * i % 7) / 32;
    glNormal3f(height - 0.125F, 0.5F, 1);
    glColor3f(0.5F + x / 2, height * 4, 0.75F);
    glVertex3f(x, 0.75F + height, -0.5F);
    glVertex3f(x, 0.125F, 0.25F);
  }
  glEnd();
}

// As a simulator draws it: a list of lit shapes, mirrored in a stencilled floor.
std::vector<uint32_t> draw_fixed_function_mirror() {
  Sheet sheet(GL_RGBA8, GL_DEPTH32F_STENCIL8, 4);
  sheet.bind_noise(GL_RGB8, 32, 32);
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  draw_lit_ridge();
  glEndList();
  for (const GLenum capability :
       {GL_DEPTH_TEST, GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL, GL_NORMALIZE, GL_FOG, GL_STENCIL_TEST})
    glEnable(capability);
  glFogf(GL_FOG_DENSITY, 0.25F);
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  glDepthMask(GL_FALSE);
  glStencilFunc(GL_ALWAYS, 1, 255);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  glRectf(-0.875F, -0.875F, 0.75F, 0);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  glStencilFunc(GL_EQUAL, 1, 255);
  glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
  glScalef(1, -1, 1);
  glCallList(list);
  glLoadIdentity();
  glDisable(GL_STENCIL_TEST);
  glCallList(list);
  for (const GLenum capability : {GL_BLEND, GL_TEXTURE_2D, GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T}) glEnable(capability);
  glBlendFunc(GL_ONE, GL_ONE);
  glDepthFunc(GL_LEQUAL);
  glCallList(list);
  glRectf(-0.875F, -0.875F, 0.75F, 0);
  glDeleteLists(list, 1);
  return sheet.read();
}

std::vector<uint32_t> draw_outlines_in_floats() {
  Sheet sheet(GL_RGBA16F, GL_DEPTH_COMPONENT32F, 0);
  const GLsizei count = sheet.bind_grid(8);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE);
  glLineWidth(3);
  use_program(kPassThrough, "in vec3 tint; void main() { gl_FragColor = vec4(tint, 0.75); gl_FragDepth = tint.r; }",
              R"(layout(triangles) in; layout(line_strip, max_vertices = 3) out; out vec3 tint;
    void main() {
      for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position.xzyw * vec4(1, 6, 1, 1) - vec4(0, gl_in[i].gl_Position.y * 0.6, 0, 0);
        tint = fract(vec3(0.37, 0.61, 0.83) * (gl_PrimitiveIDIn + i));
        EmitVertex();
      }
    })");
  glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, nullptr);
  return sheet.read();
}

}  // namespace

std::span<const Picture> pictures() {
  static constexpr std::array<Picture, 4> kPictures{{{"shadowed-hills", draw_shadowed_hills},
                                                     {"textures-and-sprites", draw_textures_and_sprites},
                                                     {"fixed-function-mirror", draw_fixed_function_mirror},
                                                     {"outlines-in-floats", draw_outlines_in_floats}}};
  return kPictures;
}

// FNV-1a.
uint64_t hash_of(std::span<const uint32_t> words) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const std::byte byte : std::as_bytes(words)) hash = (hash ^ static_cast<uint64_t>(byte)) * 0x100000001B3;
  return hash;
}

}  // namespace gl_support

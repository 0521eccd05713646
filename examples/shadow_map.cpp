// A shadow map, looked up with 1, 4 and 16 taps from left to right. More taps give a wider, softer edge.
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "support/offscreen.hpp"
#include "support/shaders.hpp"
#include "support/shapes.hpp"

namespace {

constexpr int kPanelSize = 320;
constexpr int kMapSize = 256;  // Coarse, so that the filters are easy to tell apart.

constexpr const char* kVertexShader = R"(#version 330 compatibility
uniform mat4 model, camera, light;
out vec3 normal, color;
out vec4 in_map;

void main() {
  vec4 world = model * gl_Vertex;
  gl_Position = camera * world;
  in_map = light * world * 0.5 + 0.5;  // The light is orthographic, so this leaves w at 1.
  normal = mat3(model) * gl_Normal;
  color = gl_Color.rgb;
})";

// Each tap compares four texels with the fragment's depth, and blends the four answers.
constexpr const char* kFragmentShader = R"(#version 330 compatibility
uniform sampler2DShadow map;
uniform int taps_across;
uniform vec3 toward_light;
in vec3 normal, color;
in vec4 in_map;

void main() {
  vec2 texel = 1.0 / vec2(textureSize(map, 0));
  float lit = 0.0;
  for (int y = 0; y < taps_across; ++y) {
    for (int x = 0; x < taps_across; ++x) {
      vec2 offset = vec2(x, y) - 0.5 * float(taps_across - 1);
      lit += texture(map, vec3(in_map.xy + offset * texel, in_map.z));
    }
  }
  lit /= float(taps_across * taps_across);
  gl_FragColor = vec4(color * (0.3 + lit * max(dot(normalize(normal), toward_light), 0.0)), 1);
})";

void set_matrix(GLuint program, const char* name, const glm::mat4& matrix) {
  glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, &matrix[0][0]);
}

void draw_scene(GLuint program, const glm::mat4& camera) {
  const auto draw = [program](const Shape& shape, const glm::vec3& centre, const glm::vec3& size) {
    set_matrix(program, "model", glm::scale(glm::translate(glm::mat4(1), centre), size));
    glVertexPointer(3, GL_FLOAT, sizeof(Vertex), shape.vertices[0].position.data());
    glNormalPointer(GL_FLOAT, sizeof(Vertex), shape.vertices[0].normal.data());
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(shape.indices.size()), GL_UNSIGNED_SHORT, shape.indices.data());
  };
  set_matrix(program, "camera", camera);
  glColor3f(0.8F, 0.8F, 0.8F);
  draw(make_cube(), {0, -0.1F, 0}, {4, 0.1F, 4});
  glColor3f(0.8F, 0.3F, 0.1F);
  draw(make_cube(), {-1.6F, 0.7F, -0.5F}, glm::vec3(0.7F));
  glColor3f(0.1F, 0.4F, 0.8F);
  draw(make_cone(), {0.9F, 1, -1}, glm::vec3(1));
}

// Returns a texture with the depth of whatever the light meets first.
GLuint draw_shadow_map(GLuint program, const glm::mat4& light) {
  GLuint map = 0;
  glGenTextures(1, &map);
  glBindTexture(GL_TEXTURE_2D, map);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, kMapSize, kMapSize, 0, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glBindTexture(GL_TEXTURE_2D, 0);  // A texture must not be read while it is drawn into.

  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map, 0);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  glViewport(0, 0, kMapSize, kMapSize);
  glClear(GL_DEPTH_BUFFER_BIT);

  // The offset keeps a sloping surface from shadowing itself, as far out as the widest filter reaches.
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(5, 4);
  draw_scene(program, light);
  glDisable(GL_POLYGON_OFFSET_FILL);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  return map;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) fail("usage: shadow_map OUTPUT.png");
  open_context(Profile::kCompatibility, 3 * kPanelSize, kPanelSize);
  const GLuint program = link_program(kVertexShader, kFragmentShader);
  glUseProgram(program);
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(GL_NORMAL_ARRAY);
  glEnable(GL_DEPTH_TEST);

  const glm::vec3 up{0, 1, 0};
  const glm::vec3 toward_light{-0.48F, 0.64F, -0.6F};
  const glm::mat4 light = glm::ortho(-6.0F, 6.0F, -6.0F, 6.0F, -8.0F, 8.0F) * glm::lookAt(toward_light, {0, 0, 0}, up);
  const glm::mat4 camera = glm::perspective(0.7F, 1.0F, 1.0F, 30.0F) * glm::lookAt({-2, 7, 6}, {0, 0, 0}, up);
  set_matrix(program, "light", light);
  glUniform3fv(glGetUniformLocation(program, "toward_light"), 1, &toward_light[0]);
  glBindTexture(GL_TEXTURE_2D, draw_shadow_map(program, light));

  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (int panel = 0; panel < 3; ++panel) {
    glViewport(panel * kPanelSize, 0, kPanelSize, kPanelSize);
    glUniform1i(glGetUniformLocation(program, "taps_across"), 1 << panel);
    draw_scene(program, camera);
  }
  save_picture(argv[1]);
}

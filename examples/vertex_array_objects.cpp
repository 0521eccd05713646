// The picture of vertex_pointer.cpp, the way of the core profile: vertex array objects and shaders.
#include <cstddef>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "support/offscreen.hpp"
#include "support/shaders.hpp"
#include "support/shapes.hpp"

namespace {

constexpr const char* kVertexShader = R"(#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 projection, model_view;
uniform vec3 color;
out vec3 lit;

void main() {
  const vec3 toward_light = vec3(0.36, 0.48, 0.8);
  lit = color * (0.2 + max(dot(mat3(model_view) * normal, toward_light), 0.0));
  gl_Position = projection * model_view * vec4(position, 1);
})";

constexpr const char* kFragmentShader = R"(#version 330 core
in vec3 lit;
out vec4 pixel;

void main() { pixel = vec4(lit, 1); })";

struct Mesh {
  GLuint vertex_array = 0;
  GLsizei index_count = 0;
};

template <typename Element>
void fill_new_buffer(GLenum target, const std::vector<Element>& elements) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(elements.size() * sizeof(Element)), elements.data(), GL_STATIC_DRAW);
}

// The bound vertex array object remembers the index buffer, and each attribute's buffer, layout and switch.
Mesh upload(const Shape& shape) {
  Mesh mesh{.index_count = static_cast<GLsizei>(shape.indices.size())};
  glGenVertexArrays(1, &mesh.vertex_array);
  glBindVertexArray(mesh.vertex_array);
  fill_new_buffer(GL_ARRAY_BUFFER, shape.vertices);
  fill_new_buffer(GL_ELEMENT_ARRAY_BUFFER, shape.indices);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), buffer_offset(offsetof(Vertex, position)));
  glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), buffer_offset(offsetof(Vertex, normal)));
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
  return mesh;
}

void draw(GLuint program, const Mesh& mesh, float x, const glm::vec3& color) {
  glm::mat4 model_view = glm::translate(glm::mat4(1), {x, 0, -7});
  model_view = glm::rotate(model_view, glm::radians(25.0F), {1, 0, 0});
  model_view = glm::rotate(model_view, glm::radians(35.0F), {0, 1, 0});
  glUniformMatrix4fv(glGetUniformLocation(program, "model_view"), 1, GL_FALSE, &model_view[0][0]);
  glUniform3fv(glGetUniformLocation(program, "color"), 1, &color[0]);

  glBindVertexArray(mesh.vertex_array);  // One call brings all of that back.
  glDrawElements(GL_TRIANGLES, mesh.index_count, GL_UNSIGNED_SHORT, buffer_offset(0));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) fail("usage: vertex_array_objects OUTPUT.png");
  open_context(Profile::kCore, 480, 320);
  const Mesh cube = upload(make_cube());
  const Mesh cone = upload(make_cone());

  const GLuint program = link_program(kVertexShader, kFragmentShader);
  glUseProgram(program);
  const glm::mat4 projection = glm::frustum(-0.48F, 0.48F, -0.32F, 0.32F, 1.0F, 20.0F);
  glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, &projection[0][0]);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);

  glClearColor(0.2F, 0.2F, 0.2F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  draw(program, cube, -1.4F, {0.8F, 0.3F, 0.1F});
  draw(program, cone, 1.6F, {0.1F, 0.4F, 0.8F});
  save_picture(argv[1]);
}

// A cube and a cone from vertex and index buffers, the way of OpenGL 1.5: glVertexPointer and fixed-function lighting.
#include <array>
#include <cstddef>

#include "support/offscreen.hpp"
#include "support/shapes.hpp"

namespace {

struct Mesh {
  GLuint vertex_buffer = 0;
  GLuint index_buffer = 0;
  GLsizei index_count = 0;
};

// The data is copied once. Draws then only say where it lies.
Mesh upload(const Shape& shape) {
  Mesh mesh{.index_count = static_cast<GLsizei>(shape.indices.size())};
  glGenBuffers(1, &mesh.vertex_buffer);
  glBindBuffer(GL_ARRAY_BUFFER, mesh.vertex_buffer);
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(shape.vertices.size() * sizeof(Vertex)), shape.vertices.data(),
               GL_STATIC_DRAW);
  glGenBuffers(1, &mesh.index_buffer);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.index_buffer);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(shape.indices.size() * sizeof(GLushort)),
               shape.indices.data(), GL_STATIC_DRAW);
  return mesh;
}

void draw(const Mesh& mesh, float x) {
  // A pointer call remembers the buffer that is bound at that moment, so each mesh needs its own calls.
  glBindBuffer(GL_ARRAY_BUFFER, mesh.vertex_buffer);
  glVertexPointer(3, GL_FLOAT, sizeof(Vertex), buffer_offset(offsetof(Vertex, position)));
  glNormalPointer(GL_FLOAT, sizeof(Vertex), buffer_offset(offsetof(Vertex, normal)));
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.index_buffer);

  glLoadIdentity();
  glTranslatef(x, 0, -7);
  glRotatef(25, 1, 0, 0);
  glRotatef(35, 0, 1, 0);
  glDrawElements(GL_TRIANGLES, mesh.index_count, GL_UNSIGNED_SHORT, buffer_offset(0));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) fail("usage: vertex_pointer OUTPUT.png");
  open_context(Profile::kCompatibility, 480, 320);
  const Mesh cube = upload(make_cube());
  const Mesh cone = upload(make_cone());
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(GL_NORMAL_ARRAY);

  glMatrixMode(GL_PROJECTION);
  glFrustum(-0.48, 0.48, -0.32, 0.32, 1, 20);
  glMatrixMode(GL_MODELVIEW);

  const std::array<GLfloat, 4> toward_light{0.36F, 0.48F, 0.8F, 0};
  glLightfv(GL_LIGHT0, GL_POSITION, toward_light.data());
  glEnable(GL_LIGHT0);
  glEnable(GL_LIGHTING);
  glEnable(GL_COLOR_MATERIAL);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);

  glClearColor(0.2F, 0.2F, 0.2F, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glColor3f(0.8F, 0.3F, 0.1F);
  draw(cube, -1.4F);
  glColor3f(0.1F, 0.4F, 0.8F);
  draw(cone, 1.6F);
  save_picture(argv[1]);
}

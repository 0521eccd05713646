// An animation that clears the depth buffer only once.
//
// Even frames use depths from 0 (near) to 0.5 (far), and odd frames from 1 (near) to 0.5 (far), with the comparison
// reversed. Whatever the last frame left is then behind everything in this one. The price is one bit of precision,
// and that every frame must cover every pixel.
#include <cstdlib>

#include "support/offscreen.hpp"
#include "support/shapes.hpp"

namespace {

void start_frame(long frame) {
  const bool even = frame % 2 == 0;
  glDepthRange(even ? 0 : 1, 0.5);
  glDepthFunc(even ? GL_LEQUAL : GL_GEQUAL);
}

void draw(const Shape& shape, float x, float degrees) {
  glLoadIdentity();
  glTranslatef(x, 0, -6);
  glRotatef(25, 1, 0, 0);
  glRotatef(degrees, 0, 1, 0);
  glVertexPointer(3, GL_FLOAT, sizeof(Vertex), shape.vertices[0].position.data());
  glNormalPointer(GL_FLOAT, sizeof(Vertex), shape.vertices[0].normal.data());
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(shape.indices.size()), GL_UNSIGNED_SHORT, shape.indices.data());
}

// It is drawn last, and still lands behind the shapes. It also takes the place of a colour clear.
void draw_backdrop() {
  glLoadIdentity();
  glTranslatef(0, 0, -15);
  glNormal3f(0, 0, 1);
  glRectf(-10, -10, 10, 10);
}

}  // namespace

int main(int argc, char** argv) {
  const long frames = argc == 3 ? std::strtol(argv[2], nullptr, 10) : 0;
  if (frames < 1) fail("usage: depth_without_clears OUTPUT.png FRAMES");
  open_context(Profile::kCompatibility, 480, 320);
  const Shape cube = make_cube();
  const Shape cone = make_cone();
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(GL_NORMAL_ARRAY);
  glMatrixMode(GL_PROJECTION);
  glFrustum(-0.48, 0.48, -0.32, 0.32, 1, 20);
  glMatrixMode(GL_MODELVIEW);
  for (const GLenum capability : {GL_LIGHT0, GL_LIGHTING, GL_COLOR_MATERIAL, GL_DEPTH_TEST}) glEnable(capability);

  glClear(GL_DEPTH_BUFFER_BIT);
  for (long frame = 0; frame < frames; ++frame) {
    start_frame(frame);
    const auto remaining = static_cast<float>(frames - 1 - frame);  // The shapes end in the same place every time.
    glColor3f(0.8F, 0.3F, 0.1F);
    draw(cube, -0.6F - 0.1F * remaining, 35 - 10 * remaining);
    glColor3f(0.1F, 0.4F, 0.8F);
    draw(cone, 0.9F + 0.1F * remaining, 0);
    glColor3f(0.2F, 0.2F, 0.2F);
    draw_backdrop();
  }
  save_picture(argv[1]);
}

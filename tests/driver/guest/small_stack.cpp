// Shaders just within each limit of nesting, and ordinary pictures, on a thread with little stack.
#include <pthread.h>

#include <exception>
#include <future>

#include "guest/stories.hpp"
#include "support/gl_context.hpp"
#include "support/pictures.hpp"
#include "support/text.hpp"

namespace guest {
namespace {

using namespace gl_support;

using test_text::levels;

// Each makes x equal to 1 when the uniform `one` is.
struct DeepShader {
  std::string declarations;
  std::string body;
};

std::vector<DeepShader> deep_shaders() {
  constexpr int kNesting = 990;
  const auto nested = [](std::string_view open, const char* core, std::string_view close, int count) {
    return levels(open, count) + core + levels(close, count);
  };
  return {
      {"", "x = (one" + levels(" + one", 3990) + ") / 3991.0;"},
      {"", "x = " + nested("(", "one", ")", kNesting / 2) + ";"},
      {"", "x = " + nested("abs(", "one", ")", kNesting / 2) + ";"},
      {"", "x = " + levels("one > @.0 ? 0.0 : ", kNesting) + "one;"},
      {"", "x = float(one > 0.0" + levels(" && ++x > 0.0", kNesting) + ");"},
      {"", levels("if (one > @.0) x = 0.0; else ", kNesting) + "x = one;"},
      {"", nested("if (one < @.5) {", "x = one;", "}", kNesting / 2)},
      {"", nested("for (int i@ = 0; i@ < int(one); ++i@) ", "x = one;", "", 100)},
      {"#define F(a) a\n", "x = " + nested("F(", "one", ")", kNesting) + ";"},
      {"#if " + nested("(", "1", ")", kNesting) + "\n#endif\n", "x = one;"},
      {"struct S0 { float s; };" + levels("struct S@ { S$ s; };", kNesting),
       "S990 a, b; a" + levels(".s", kNesting + 1) + " = one; b = a; x = float(a == b);"},
      {"float f0() { return one; }" + levels("float f@() { return f$(); }", 5900), "x = f5900();"},
  };
}

void draw_everything() {
  const Context context;
  for (const Picture& picture : pictures()) picture.draw();
  for (const auto& [declarations, body] : deep_shaders()) {
    const std::string start = "uniform float one = 1.0;\n" + declarations + "void main() { float x = 0.0;" + body;
    use_program(start + "gl_Position = gl_Vertex * x; }", start + "gl_FragColor = vec4(x > 0.999 && x < 1.001); }");
    glClear(GL_COLOR_BUFFER_BIT);
    GLuint query = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);  // Its geometry runs inside the draw call.
    draw_plane();
    glEndQuery(GL_PRIMITIVES_GENERATED);
    require(color_at(3, 3) == 0xFFFFFF, "a wrong colour from " + body.substr(0, 60));
  }
}

}  // namespace

void draw_on_a_small_stack(int kibibytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, static_cast<size_t>(kibibytes) << 10);
  pthread_setattr_default_np(&attributes);  // The driver's own threads get it too.
  std::async(std::launch::async, draw_everything).get();
}

}  // namespace guest

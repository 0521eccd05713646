// A shader that never ends costs its context, and nothing else.
#include "guest/stories.hpp"
#include "support/gl_context.hpp"

namespace guest {

using namespace gl_support;

void loop_for_ever(int rounds) {
  const std::string endless = "uniform bool stop; float spin() { float n = 0; while (!stop) ++n; return n; }";
  for (int round = 0; round < rounds; ++round) {
    {
      const Context context;
      glEnable(GL_DEBUG_OUTPUT);
      bind_new_framebuffer(1024, 1024, GL_RGBA8, GL_NONE);
      if (round % 2 == 0)
        use_program(kPassThrough, endless + "void main() { gl_FragColor = vec4(spin()); }");
      else
        use_program(endless + "void main() { gl_Position = gl_Vertex * spin(); }",
                    "void main() { gl_FragColor = vec4(1); }");
      draw_plane();
      GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
      if (fence)
        require(glClientWaitSync(fence, 0, GL_TIMEOUT_IGNORED) != GL_WAIT_FAILED, "the fence is never reached");
      require(glGetError() == GL_CONTEXT_LOST, "the loss is not reported");
      std::array<char, 256> message{};
      glGetDebugMessageLog(1, message.size(), nullptr, nullptr, nullptr, nullptr, nullptr, message.data());
      require(std::string(message.data()).find("loops did not end") != std::string::npos, "no message names the cause");
      require(glCreateProgram() == 0 && glGetError() == GL_CONTEXT_LOST, "the lost context still works");
    }
    const Context fresh;
    draw_plane();
    require(color_at(0, 0) == 0xFFFFFF, "a new context does not draw");
  }
}

}  // namespace guest

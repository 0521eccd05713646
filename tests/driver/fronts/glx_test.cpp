// GLX, through libglvnd and a real X server.
#include "fronts/x_server.hpp"

// These come after GoogleTest too.
#include <GL/glx.h>

#include <array>
#include <optional>
#include <thread>
#include <utility>

#include "fronts/pictures.hpp"

namespace fronts {
namespace {

constexpr int kGlxBadConfig = 9;  // After the extension's first error.

class Glx : public testing::Test {
 protected:
  static void SetUpTestSuite() { server.emplace(); }
  static void TearDownTestSuite() { server.reset(); }

  void SetUp() override {
    ASSERT_STREQ(glXGetClientString(display, GLX_VENDOR), "Penumbra");
    XSetErrorHandler([](Display*, XErrorEvent* event) { return last_error = event->error_code; });
  }

  void TearDown() override {
    glXMakeCurrent(display, None, nullptr);
    for (GLXContext context : contexts_) glXDestroyContext(display, context);
    EXPECT_EQ(take_error(), 0);
  }

  int take_error() {
    XSync(display, False);
    return std::exchange(last_error, 0);
  }

  GLXFBConfig choose(std::vector<int> attributes) {
    attributes.push_back(None);
    int count = 0;
    GLXFBConfig* all = glXChooseFBConfig(display, 0, attributes.data(), &count);
    GLXFBConfig best = count > 0 ? all[0] : nullptr;
    XFree(all);
    return best;
  }

  int attribute(GLXFBConfig config, int name) {
    int value = -1;
    EXPECT_EQ(glXGetFBConfigAttrib(display, config, name, &value), Success);
    return value;
  }

  GLXContext keep(GLXContext context) {
    if (context) contexts_.push_back(context);
    return context;
  }

  GLXContext context_for(GLXFBConfig config, std::vector<int> attributes = {}) {
    const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
        glXGetProcAddress(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")));
    attributes.push_back(None);
    return keep(create(display, config, nullptr, True, attributes.data()));
  }

  // As a program of GLX 1.2 does it.
  Window current_window(std::vector<int> attributes) {
    attributes.insert(attributes.end(), {GLX_RGBA, None});
    XVisualInfo* visual = glXChooseVisual(display, 0, attributes.data());
    if (!visual) throw std::runtime_error("no visual");
    const Window window = server->open_window(visual->visualid, 40, 30);
    EXPECT_TRUE(glXMakeCurrent(display, window, keep(glXCreateContext(display, visual, nullptr, True))));
    XFree(visual);
    return window;
  }

  static inline std::optional<XServer> server;
  static inline int last_error = 0;
  Display* display = server->display();

 private:
  std::vector<GLXContext> contexts_;
};

TEST_F(Glx, SwapShowsTheBackBufferTheRightWayUp) {
  const Window window = current_window({GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 1});
  EXPECT_EQ(gl_integer(GL_DEPTH_BITS), 24);
  draw_green_below_red();
  glFinish();
  EXPECT_EQ(server->pixel(window, 0, 0), 0U);
  glXSwapBuffers(display, window);
  EXPECT_EQ(server->pixel(window, 0, 14), kRed);
  EXPECT_EQ(server->pixel(window, 39, 15), kGreen);

  clear_to(kBlue);
  glReadBuffer(GL_FRONT);
  EXPECT_EQ(read_pixel(0, 0), kGreen);
}

TEST_F(Glx, FlushShowsASingleBufferedWindow) {
  const Window window = current_window({});
  EXPECT_EQ(gl_integer(GL_DOUBLEBUFFER), 0);
  clear_to(kBlue);
  glFlush();
  EXPECT_EQ(server->pixel(window, 5, 5), kBlue);
}

TEST_F(Glx, BuffersFollowAResizedWindow) {
  const Window window = current_window({GLX_DOUBLEBUFFER});
  XResizeWindow(display, window, 200, 100);
  glViewport(0, 0, 200, 100);
  draw_green_below_red();
  glXSwapBuffers(display, window);
  EXPECT_EQ(server->pixel(window, 199, 49), kRed);
  EXPECT_EQ(server->pixel(window, 199, 50), kGreen);
}

TEST_F(Glx, MultisampledWindowIsResolved) {
  GLXFBConfig config = choose({GLX_DOUBLEBUFFER, True, GLX_SAMPLES, 4});
  const Window window = server->open_window(attribute(config, GLX_VISUAL_ID), 8, 1);
  const GLXWindow drawable = glXCreateWindow(display, config, window, nullptr);
  ASSERT_TRUE(glXMakeContextCurrent(display, drawable, drawable, context_for(config)));
  draw_green_below_red();
  glXSwapBuffers(display, drawable);
  EXPECT_EQ(server->pixel(window, 3, 0), 0x808000U);
  glXDestroyWindow(display, drawable);
}

TEST_F(Glx, CopiesFromAPbufferToAPixmap) {
  GLXFBConfig config = choose({GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT | GLX_PIXMAP_BIT, GLX_DOUBLEBUFFER, False});
  const std::array<int, 5> size{GLX_PBUFFER_WIDTH, 6, GLX_PBUFFER_HEIGHT, 4, None};
  const GLXPbuffer pbuffer = glXCreatePbuffer(display, config, size.data());
  const Pixmap pixmap = XCreatePixmap(display, DefaultRootWindow(display), 6, 4, 24);
  const GLXPixmap drawable = glXCreatePixmap(display, config, pixmap, nullptr);
  GLXContext context = context_for(config);
  unsigned width = 0;
  glXQueryDrawable(display, pbuffer, GLX_WIDTH, &width);
  EXPECT_EQ(width, 6U);

  ASSERT_TRUE(glXMakeContextCurrent(display, pbuffer, pbuffer, context));
  draw_green_below_red();
  ASSERT_TRUE(glXMakeContextCurrent(display, drawable, pbuffer, context));
  glCopyPixels(0, 0, 6, 4, GL_COLOR);
  glXWaitGL();
  EXPECT_EQ(server->pixel(pixmap, 5, 1), kRed);
  EXPECT_EQ(server->pixel(pixmap, 0, 2), kGreen);
}

TEST_F(Glx, APixmapKeepsWhatXDrawsBeforeAndBetween) {
  GLXFBConfig config = choose({GLX_DRAWABLE_TYPE, GLX_PIXMAP_BIT, GLX_DOUBLEBUFFER, False});
  const Pixmap pixmap = XCreatePixmap(display, DefaultRootWindow(display), 4, 4, 24);
  server->fill(pixmap, 4, 4, kRed);
  ASSERT_TRUE(glXMakeCurrent(display, glXCreatePixmap(display, config, pixmap, nullptr), context_for(config)));
  EXPECT_EQ(read_pixel(3, 3), kRed);
  server->fill(pixmap, 1, 1, kBlue);
  glXWaitX();
  glColor3f(0, 1, 0);
  glRectf(-1, -1, 1, 0);
  glXWaitGL();
  EXPECT_EQ(server->pixel(pixmap, 0, 0), kBlue);
  EXPECT_EQ(server->pixel(pixmap, 1, 0), kRed);
  EXPECT_EQ(server->pixel(pixmap, 0, 3), kGreen);

  glXCreateWindow(display, config, pixmap, nullptr);
  EXPECT_EQ(take_error(), BadWindow);
  glXCreatePixmap(display, config, DefaultRootWindow(display), nullptr);
  EXPECT_EQ(take_error(), BadPixmap);
}

TEST_F(Glx, CopyContextTakesTheChosenGroups) {
  const Window window = current_window({GLX_DOUBLEBUFFER});
  GLXContext source = glXGetCurrentContext();
  GLXContext destination = keep(glXCreateNewContext(display, choose({}), GLX_RGBA_TYPE, source, True));
  glColor3f(0, 1, 0);
  glViewport(1, 2, 3, 4);
  glDepthFunc(GL_GREATER);
  glBindTexture(GL_TEXTURE_2D, 5);
  glDrawBuffer(GL_FRONT);
  glXCopyContext(display, source, destination, GL_ALL_ATTRIB_BITS & ~GL_DEPTH_BUFFER_BIT);
  EXPECT_EQ(take_error(), 0);
  glXCopyContext(display, destination, source, GL_ALL_ATTRIB_BITS);
  EXPECT_EQ(take_error(), BadAccess);

  ASSERT_TRUE(glXMakeCurrent(display, window, destination));
  EXPECT_EQ(gl_integer(GL_DEPTH_FUNC), GL_LESS);
  EXPECT_EQ(gl_integer(GL_TEXTURE_BINDING_2D), 5);
  glClear(GL_COLOR_BUFFER_BIT);
  glRectf(-1, -1, 1, 1);
  glFinish();
  EXPECT_EQ(server->pixel(window, 1, 27), kGreen);
  EXPECT_EQ(server->pixel(window, 0, 27), 0U);

  GLXContext core = context_for(choose({}), {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3});
  glXCopyContext(display, source, core, GL_ALL_ATTRIB_BITS);
  ASSERT_TRUE(glXMakeCurrent(display, window, core));
  EXPECT_EQ(gl_integer(GL_DEPTH_FUNC), GL_GREATER);
  EXPECT_EQ(gl_integer(GL_TEXTURE_BINDING_2D), 0) << "it does not share that texture";
}

TEST_F(Glx, AttributesChooseTheVersionAndProfile) {
  GLXFBConfig config = choose({});
  ASSERT_TRUE(glXMakeContextCurrent(
      display, None, None, context_for(config, {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 2})));
  EXPECT_EQ(gl_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);
  ASSERT_TRUE(glXMakeContextCurrent(display, None, None,
                                    context_for(config, {GLX_CONTEXT_MAJOR_VERSION_ARB, 2, GLX_CONTEXT_PROFILE_MASK_ARB,
                                                         GLX_CONTEXT_ES2_PROFILE_BIT_EXT})));
  EXPECT_THAT(gl_string(GL_VERSION), testing::StartsWith("OpenGL ES 3.2"));
}

TEST_F(Glx, RefusalsReachTheErrorHandler) {
  int first_error = 0;
  int first_event = 0;
  ASSERT_TRUE(glXQueryExtension(display, &first_error, &first_event));
  GLXFBConfig config = choose({});
  setenv("PENUMBRA_GL_VERSION", "4.4", 1);
  EXPECT_EQ(context_for(config, {GLX_CONTEXT_MAJOR_VERSION_ARB, 4, GLX_CONTEXT_MINOR_VERSION_ARB, 5}), nullptr);
  unsetenv("PENUMBRA_GL_VERSION");
  EXPECT_EQ(take_error(), first_error + kGlxBadConfig);
  EXPECT_EQ(context_for(config, {GLX_CONTEXT_MAJOR_VERSION_ARB, 2, GLX_CONTEXT_MINOR_VERSION_ARB, 7}), nullptr);
  EXPECT_EQ(take_error(), BadMatch);
  EXPECT_EQ(choose({GLX_STEREO, True}), nullptr);

  const Window window = current_window({GLX_DOUBLEBUFFER});
  GLXContext context = glXGetCurrentContext();
  std::thread([&] { EXPECT_FALSE(glXMakeCurrent(display, window, context)); }).join();
  EXPECT_EQ(take_error(), BadAccess);
}

TEST_F(Glx, FontListsDrawWhatTheServerDraws) {
  const Window window = current_window({GLX_DOUBLEBUFFER});
  const Font font = XLoadFont(display, "fixed");
  glXUseXFont(font, 0, 128, 1);
  clear_to(0);
  glWindowPos2i(2, 10);
  glListBase(1);
  glCallLists(3, GL_UNSIGNED_BYTE, "Qg!");
  glXSwapBuffers(display, window);

  const Pixmap expected = XCreatePixmap(display, window, 40, 30, 24);
  XGCValues values{.foreground = 0, .font = font};
  GC pen = XCreateGC(display, expected, GCForeground | GCFont, &values);
  XFillRectangle(display, expected, pen, 0, 0, 40, 30);
  XSetForeground(display, pen, 0xFFFFFF);
  XDrawString(display, expected, pen, 2, 20, "Qg!", 3);
  XFreeGC(display, pen);
  int lit = 0;
  for (int y = 5; y < 25; ++y) {
    for (int x = 0; x < 24; ++x) {
      lit += server->pixel(expected, x, y) != 0;
      ASSERT_EQ(server->pixel(window, x, y), server->pixel(expected, x, y)) << x << ", " << y;
    }
  }
  EXPECT_GT(lit, 30);
}

}  // namespace
}  // namespace fronts

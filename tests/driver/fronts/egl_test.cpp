// EGL, through libglvnd: on the platforms without windows, and on a real X server.
#include "fronts/x_server.hpp"

// These come after GoogleTest too.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <thread>

#include "fronts/pictures.hpp"

namespace fronts {
namespace {

using List = std::vector<EGLint>;

List ended(List attributes) {
  attributes.push_back(EGL_NONE);
  return attributes;
}

// An initialised display, with desktop GL bound.
class EglDisplay {
 public:
  explicit EglDisplay(EGLenum platform = EGL_PLATFORM_SURFACELESS_MESA, void* native = nullptr)
      : handle_(eglGetPlatformDisplay(platform, native, nullptr)) {
    EXPECT_TRUE(eglInitialize(handle_, nullptr, nullptr));
    EXPECT_STREQ(eglQueryString(handle_, EGL_VENDOR), "Penumbra");
    eglBindAPI(EGL_OPENGL_API);
  }
  ~EglDisplay() {
    eglReleaseThread();
    eglTerminate(handle_);
  }
  EglDisplay(const EglDisplay&) = delete;
  EglDisplay& operator=(const EglDisplay&) = delete;

  operator EGLDisplay() const { return handle_; }

  [[nodiscard]] EGLConfig config(List wishes = {}, EGLint surface_type = EGL_PBUFFER_BIT) const {
    wishes.insert(wishes.end(), {EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE});
    EGLConfig best = nullptr;
    EGLint count = 0;
    EXPECT_TRUE(eglChooseConfig(handle_, wishes.data(), &best, 1, &count));
    return best;
  }

  [[nodiscard]] EGLint attribute(EGLConfig config, EGLint name) const {
    EGLint value = -1;
    EXPECT_TRUE(eglGetConfigAttrib(handle_, config, name, &value));
    return value;
  }

  [[nodiscard]] EGLContext context(const List& wishes = {}, EGLContext share = EGL_NO_CONTEXT) const {
    return eglCreateContext(handle_, EGL_NO_CONFIG_KHR, share, ended(wishes).data());
  }

  [[nodiscard]] EGLSurface pbuffer(int width, int height) const {
    return eglCreatePbufferSurface(handle_, config(), ended({EGL_WIDTH, width, EGL_HEIGHT, height}).data());
  }

  bool bind(EGLContext context, EGLSurface surface = EGL_NO_SURFACE) const {
    return eglMakeCurrent(handle_, surface, surface, context);
  }

 private:
  EGLDisplay handle_;
};

TEST(Egl, DrawsOnTheDevicePlatform) {
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  ASSERT_TRUE(reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count));
  const EglDisplay display(EGL_PLATFORM_DEVICE_EXT, device);
  ASSERT_TRUE(display.bind(display.context(), display.pbuffer(4, 4)));
  draw_green_below_red();
  EXPECT_EQ(read_pixel(3, 1), kGreen);
  EXPECT_EQ(read_pixel(3, 2), kRed);
}

TEST(Egl, ChoosesTheSmallestConfigThatIsEnough) {
  const EglDisplay display;
  EGLConfig config = display.config({EGL_RED_SIZE, 1, EGL_DEPTH_SIZE, 17, EGL_SAMPLES, 3});
  EXPECT_EQ(display.attribute(config, EGL_BUFFER_SIZE), 24);
  EXPECT_EQ(display.attribute(config, EGL_DEPTH_SIZE), 24);
  EXPECT_EQ(display.attribute(config, EGL_STENCIL_SIZE), 0);
  EXPECT_EQ(display.attribute(config, EGL_SAMPLES), 4);
  EXPECT_EQ(display.config({EGL_RED_SIZE, 64}), nullptr);
  EXPECT_EQ(display.config({}, EGL_WINDOW_BIT), nullptr);
}

TEST(Egl, RequestChoosesTheVersionAndProfile) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(display.context()));
  EXPECT_EQ(gl_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
  ASSERT_TRUE(display.bind(display.context({EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2})));
  EXPECT_EQ(gl_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);
  EXPECT_THAT(gl_string(GL_VERSION), testing::StartsWith("3.3"));
  EXPECT_EQ(display.context({EGL_CONTEXT_MAJOR_VERSION, 4}), EGL_NO_CONTEXT);
  EXPECT_EQ(eglGetError(), EGL_BAD_MATCH);

  eglBindAPI(EGL_OPENGL_ES_API);
  ASSERT_TRUE(display.bind(display.context({EGL_CONTEXT_MAJOR_VERSION, 2})));
  EXPECT_THAT(gl_string(GL_VERSION), testing::StartsWith("OpenGL ES 3.0"));
}

TEST(Egl, BadArgumentsGetTheirErrors) {
  const EglDisplay display;
  int stranger = 0;
  EXPECT_FALSE(display.bind(display.context(), &stranger));
  EXPECT_EQ(eglGetError(), EGL_BAD_SURFACE);
  EXPECT_EQ(display.context({}, &stranger), EGL_NO_CONTEXT);
  EXPECT_EQ(eglGetError(), EGL_BAD_CONTEXT);
  EXPECT_EQ(display.context({EGL_WIDTH, 1}), EGL_NO_CONTEXT);
  EXPECT_EQ(eglGetError(), EGL_BAD_ATTRIBUTE);
  EXPECT_EQ(display.pbuffer(-1, 1), EGL_NO_SURFACE);
  EXPECT_EQ(eglGetError(), EGL_BAD_PARAMETER);
  EXPECT_EQ(display.pbuffer(1 << 30, 1), EGL_NO_SURFACE);
  EXPECT_EQ(eglGetError(), EGL_BAD_ALLOC);
}

TEST(Egl, WhatIsCurrentOutlivesTermination) {
  const EglDisplay display;
  EGLContext context = display.context();
  ASSERT_TRUE(display.bind(context, display.pbuffer(4, 4)));
  ASSERT_TRUE(eglTerminate(display));
  clear_to(kBlue);
  EXPECT_EQ(read_pixel(0, 0), kBlue);
  EXPECT_TRUE(display.bind(EGL_NO_CONTEXT));
  ASSERT_TRUE(eglInitialize(display, nullptr, nullptr));
  EXPECT_FALSE(display.bind(context));
  EXPECT_EQ(eglGetError(), EGL_BAD_CONTEXT);
}

TEST(Egl, ASurfacePassesBetweenThreadsWithItsPicture) {
  const EglDisplay display;
  EGLContext context = display.context();
  EGLSurface surface = display.pbuffer(4, 4);
  ASSERT_TRUE(display.bind(context, surface));
  std::thread([&] {
    EXPECT_FALSE(display.bind(context, surface));
    EXPECT_EQ(eglGetError(), EGL_BAD_ACCESS);
  }).join();
  ASSERT_TRUE(display.bind(EGL_NO_CONTEXT));
  // A thread that ends lets go of what it has.
  std::thread([&] {
    ASSERT_TRUE(display.bind(context, surface));
    draw_green_below_red();
  }).join();
  ASSERT_TRUE(display.bind(display.context(), surface));
  EXPECT_EQ(read_pixel(0, 0), kGreen);
}

TEST(Egl, FenceIsSignalledOnceItHasBeenAwaited) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(display.context(), display.pbuffer(256, 256)));
  draw_green_below_red();
  EGLSync fence = eglCreateSync(display, EGL_SYNC_FENCE, nullptr);
  EXPECT_EQ(eglClientWaitSync(display, fence, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED);
  EGLAttrib status = 0;
  EXPECT_TRUE(eglGetSyncAttrib(display, fence, EGL_SYNC_STATUS, &status));
  EXPECT_EQ(status, EGL_SIGNALED);
}

// The parameter is Xvfb's option that turns an extension on or off.
class EglOnX11 : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(SharedMemory, EglOnX11, testing::Values("+extension", "-extension"));

TEST_P(EglOnX11, WindowShowsEachSwapAtItsSize) {
  const XServer server({GetParam(), "MIT-SHM"});
  const EglDisplay display(EGL_PLATFORM_X11_KHR, server.display());
  EGLConfig config = display.config({}, EGL_WINDOW_BIT);
  const Window window = server.open_window(display.attribute(config, EGL_NATIVE_VISUAL_ID), 41, 30);
  EGLSurface surface = eglCreateWindowSurface(display, config, window, nullptr);
  ASSERT_TRUE(display.bind(display.context(), surface));
  draw_green_below_red();
  XResizeWindow(server.display(), window, 300, 200);
  ASSERT_TRUE(eglSwapBuffers(display, surface));
  EXPECT_EQ(server.pixel(window, 40, 14), kRed);
  EXPECT_EQ(server.pixel(window, 40, 15), kGreen);

  clear_to(kBlue);
  ASSERT_TRUE(eglSwapBuffers(display, surface));
  EXPECT_EQ(server.pixel(window, 299, 199), kBlue);

  EXPECT_EQ(eglCreateWindowSurface(display, config, window, nullptr), EGL_NO_SURFACE);
  EXPECT_EQ(eglGetError(), EGL_BAD_ALLOC);
  XDestroyWindow(server.display(), window);
  EXPECT_FALSE(eglSwapBuffers(display, surface));
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);
}

}  // namespace
}  // namespace fronts

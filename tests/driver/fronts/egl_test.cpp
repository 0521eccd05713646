// EGL, through libglvnd: on the platforms without windows, and on a real X server.
#include <array>
#include <thread>

#include "fronts/egl_display.hpp"

namespace fronts {
namespace {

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
  EXPECT_THAT(gl_string(GL_VERSION), testing::StartsWith("4.6"));
  EXPECT_EQ(display.context({EGL_CONTEXT_MAJOR_VERSION, 5}), EGL_NO_CONTEXT);
  EXPECT_EQ(eglGetError(), EGL_BAD_MATCH);

  eglBindAPI(EGL_OPENGL_ES_API);
  ASSERT_TRUE(display.bind(display.context({EGL_CONTEXT_MAJOR_VERSION, 2})));
  EXPECT_THAT(gl_string(GL_VERSION), testing::StartsWith("OpenGL ES 3.2"));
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

// Each round has four times the work, so that one outlasts its waits however this thread is scheduled.
TEST(Egl, WaitsOfBothApisEndAtTheirTimeOut) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(display.es_context(), display.pbuffer(128, 128)));
  bool have_all_expired = false;
  for (int rounds = 1000; rounds < 2'000'000 && !have_all_expired; rounds *= 4) {
    shade_all("c = gl_FragCoord; for (int i = 0; i < " + std::to_string(rounds) + "; ++i) c = sin(c + 1.0);");
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    EGLSync fence = eglCreateSync(display, EGL_SYNC_FENCE, nullptr);
    glWaitSync(sync, 0, GL_TIMEOUT_IGNORED);
    ASSERT_TRUE(eglWaitSync(display, fence, 0));
    have_all_expired = glClientWaitSync(sync, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED &&
                       glClientWaitSync(sync, 0, 100'000) == GL_TIMEOUT_EXPIRED &&
                       eglClientWaitSync(display, fence, 0, 100'000) == EGL_TIMEOUT_EXPIRED;
    EXPECT_EQ(eglClientWaitSync(display, fence, 0, 100'000'000'000), EGL_CONDITION_SATISFIED);
    EXPECT_EQ(glClientWaitSync(sync, 0, 0), GL_ALREADY_SIGNALED);
  }
  EXPECT_TRUE(have_all_expired);
}

TEST(Egl, AServerWaitKeepsABufferWriteBehindAnotherContextsDraw) {
  const EglDisplay display;
  EGLContext drawing = display.context();
  EGLSurface surface = display.pbuffer(128, 128);
  ASSERT_TRUE(display.bind(drawing, surface));
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, 1);
  glBufferData(GL_UNIFORM_BUFFER, 16, std::array<float, 4>{0, 1, 0, 1}.data(), GL_STATIC_DRAW);
  use_es_program("void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
                 "uniform B { vec4 color; }; out vec4 c; void main() { float x = gl_FragCoord.x * gl_FragCoord.y;"
                 "for (int i = 0; i < 3000; ++i) x = sin(x); c = x < 2.0 ? color : vec4(0); }");
  glDrawArrays(GL_TRIANGLES, 0, 3);
  GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  ASSERT_TRUE(display.bind(display.context({}, drawing)));
  glWaitSync(sync, 0, GL_TIMEOUT_IGNORED);
  glBindBuffer(GL_UNIFORM_BUFFER, 1);
  glBufferSubData(GL_UNIFORM_BUFFER, 0, 16, std::array<float, 4>{1, 0, 0, 1}.data());
  ASSERT_TRUE(display.bind(drawing, surface));
  EXPECT_EQ(read_pixel(127, 127), kGreen);
}

TEST(Egl, MismatchesAndBadValuesAreRefused) {
  const EglDisplay display;
  EGLContext deep = eglCreateContext(display, display.config({EGL_DEPTH_SIZE, 24}), EGL_NO_CONTEXT, nullptr);
  EXPECT_FALSE(display.bind(deep, display.pbuffer(4, 4)));
  EXPECT_EQ(eglGetError(), EGL_BAD_MATCH);
  EGLint count = 0;
  for (const List& wish : {List{EGL_RED_SIZE, -4}, {EGL_CONFIG_CAVEAT, 7}, {EGL_BIND_TO_TEXTURE_RGB, 4}}) {
    EXPECT_FALSE(eglChooseConfig(display, ended(wish).data(), nullptr, 0, &count));
    EXPECT_EQ(eglGetError(), EGL_BAD_ATTRIBUTE);
  }
  EXPECT_FALSE(eglCreatePbufferSurface(display, display.config(), ended({EGL_TEXTURE_TARGET, EGL_TEXTURE_2D}).data()));
  EXPECT_EQ(eglGetError(), EGL_BAD_MATCH);
  EXPECT_FALSE(eglCreatePlatformPixmapSurface(display, display.config(), &count, nullptr));
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_PIXMAP);
}

TEST(EglPixmaps, ShareTheirPictureWithX) {
  const XServer server;
  Display* x11 = server.display();
  const EglDisplay display(EGL_PLATFORM_X11_KHR, x11);
  const Pixmap pixmap = XCreatePixmap(x11, DefaultRootWindow(x11), 4, 4, 24);
  server.fill(pixmap, 4, 4, kBlue);
  EGLConfig config = display.config({EGL_MATCH_NATIVE_PIXMAP, static_cast<EGLint>(pixmap)}, EGL_PIXMAP_BIT);
  EGLSurface surface = eglCreatePixmapSurface(display, config, pixmap, nullptr);
  ASSERT_TRUE(display.bind(display.context(), surface));
  EXPECT_EQ(read_pixel(0, 0), kBlue);
  draw_green_below_red();
  ASSERT_TRUE(eglWaitClient());
  EXPECT_EQ(server.pixel(pixmap, 0, 3), kGreen);
  server.fill(pixmap, 1, 1, kBlue);
  ASSERT_TRUE(eglWaitNative(EGL_CORE_NATIVE_ENGINE));
  EXPECT_EQ(read_pixel(0, 3), kBlue);
  EXPECT_EQ(read_pixel(1, 3), kRed);

  const Pixmap copy = XCreatePixmap(x11, DefaultRootWindow(x11), 4, 4, 24);
  ASSERT_TRUE(eglCopyBuffers(display, surface, copy));
  EXPECT_EQ(server.pixel(copy, 3, 3), kGreen);
  EXPECT_FALSE(eglCopyBuffers(display, surface, XCreatePixmap(x11, DefaultRootWindow(x11), 5, 4, 24)));
  EXPECT_EQ(eglGetError(), EGL_BAD_MATCH);
  EXPECT_FALSE(eglCreateWindowSurface(display, config, copy, nullptr));
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);
  EXPECT_FALSE(eglCreatePixmapSurface(display, config, pixmap, nullptr));
  EXPECT_EQ(eglGetError(), EGL_BAD_ALLOC);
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

  EXPECT_EQ(read_pixel(40, 29), kRed) << "a resize keeps the picture";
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

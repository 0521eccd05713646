// OSMesa, through the library that programs link.
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <gmock/gmock.h>

#include <array>
#include <cstdint>
#include <memory>
#include <thread>
#include <vector>

namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Context = std::unique_ptr<osmesa_context, decltype(&OSMesaDestroyContext)>;

constexpr uint32_t kRed = 0xFF0000FF;
constexpr uint32_t kGreen = 0xFF00FF00;
constexpr uint32_t kUntouched = 0x12345678;

Context own(OSMesaContext context) { return {context, OSMesaDestroyContext}; }
Context rgba_context(OSMesaContext share = nullptr) { return own(OSMesaCreateContext(OSMESA_RGBA, share)); }

Context with_attributes(std::vector<int> attributes) {
  attributes.push_back(0);
  return own(OSMesaCreateContextAttribs(attributes.data(), nullptr));
}

GLint gl_integer(GLenum name) {
  GLint value = -1;
  glGetIntegerv(name, &value);
  return value;
}

GLint osmesa_integer(GLint name) {
  GLint value = -1;
  OSMesaGetIntegerv(name, &value);
  return value;
}

void draw_green_below_red() {
  glClearColor(1, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glColor3f(0, 1, 0);
  glRectf(-1, -1, 1, 0);
  glFinish();
}

// The one pixel of a buffer that is cleared to (1, 0.2, 0, 0.6), and the channels' room after it.
template <typename Channel>
std::array<Channel, 4> cleared_pixel(GLenum order, GLenum type) {
  std::array<Channel, 4> pixel{9, 9, 9, 9};
  const Context context = own(OSMesaCreateContext(order, nullptr));
  EXPECT_TRUE(OSMesaMakeCurrent(context.get(), pixel.data(), type, 1, 1));
  glClearColor(1, 0.2F, 0, 0.6F);
  glClear(GL_COLOR_BUFFER_BIT);
  glFlush();
  return pixel;
}

TEST(OSMesa, StoresEachOrderAndTypeOfChannels) {
  EXPECT_THAT(cleared_pixel<uint8_t>(OSMESA_RGBA, GL_UNSIGNED_BYTE), ElementsAre(255, 51, 0, 153));
  EXPECT_THAT(cleared_pixel<uint8_t>(OSMESA_BGRA, GL_UNSIGNED_BYTE), ElementsAre(0, 51, 255, 153));
  EXPECT_THAT(cleared_pixel<uint8_t>(OSMESA_ARGB, GL_UNSIGNED_BYTE), ElementsAre(153, 255, 51, 0));
  EXPECT_THAT(cleared_pixel<uint8_t>(OSMESA_RGB, GL_UNSIGNED_BYTE), ElementsAre(255, 51, 0, 9));
  EXPECT_THAT(cleared_pixel<uint8_t>(OSMESA_BGR, GL_UNSIGNED_BYTE), ElementsAre(0, 51, 255, 9));
  EXPECT_THAT(cleared_pixel<uint16_t>(OSMESA_RGBA, GL_UNSIGNED_SHORT), ElementsAre(65535, 13107, 0, 39321));
  EXPECT_THAT(cleared_pixel<uint16_t>(OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5),
              ElementsAre(31 << 11 | 13 << 5, 9, 9, 9));
  EXPECT_THAT(cleared_pixel<float>(OSMESA_RGBA, GL_FLOAT), ElementsAre(1, 0.2F, 0, 0.6F));
  EXPECT_THAT(cleared_pixel<float>(OSMESA_BGR, GL_FLOAT), ElementsAre(0, 0.2F, 1, 9));
}

TEST(OSMesa, PixelStoreTurnsAndSpacesTheRows) {
  const Context context = rgba_context();
  std::vector<uint32_t> pixels(4, kUntouched);
  ASSERT_TRUE(OSMesaMakeCurrent(context.get(), pixels.data(), GL_UNSIGNED_BYTE, 1, 2));
  EXPECT_THAT(reinterpret_cast<const char*>(glGetString(GL_RENDERER)), HasSubstr("Penumbra"));
  draw_green_below_red();
  EXPECT_THAT(pixels, ElementsAre(kGreen, kRed, kUntouched, kUntouched));

  pixels.assign(4, kUntouched);
  OSMesaPixelStore(OSMESA_Y_UP, 0);
  OSMesaPixelStore(OSMESA_ROW_LENGTH, 3);
  draw_green_below_red();
  EXPECT_THAT(pixels, ElementsAre(kRed, kUntouched, kUntouched, kGreen));
  EXPECT_EQ(osmesa_integer(OSMESA_ROW_LENGTH), 3);
  EXPECT_EQ(osmesa_integer(OSMESA_Y_UP), 0);
  EXPECT_EQ(osmesa_integer(OSMESA_HEIGHT), 2);

  OSMesaPixelStore(OSMESA_ROW_LENGTH, -1);
  EXPECT_EQ(glGetError(), GL_INVALID_VALUE);
  EXPECT_EQ(osmesa_integer(OSMESA_ROW_LENGTH), 3);
}

TEST(OSMesa, MovesToAnotherBufferAndSize) {
  const Context context = rgba_context();
  std::vector<uint32_t> small(2);
  std::vector<uint32_t> large(4);
  ASSERT_TRUE(OSMesaMakeCurrent(context.get(), small.data(), GL_UNSIGNED_BYTE, 1, 2));
  ASSERT_TRUE(OSMesaMakeCurrent(context.get(), large.data(), GL_UNSIGNED_BYTE, 1, 4));
  glViewport(0, 0, 1, 4);
  draw_green_below_red();
  EXPECT_THAT(small, Each(0));
  EXPECT_THAT(large, ElementsAre(kGreen, kGreen, kRed, kRed));

  std::array<GLint, 3> described{};
  void* pixels = nullptr;
  ASSERT_TRUE(OSMesaGetColorBuffer(context.get(), &described[0], &described[1], &described[2], &pixels));
  EXPECT_THAT(described, ElementsAre(1, 4, OSMESA_RGBA));
  EXPECT_EQ(pixels, large.data());
}

TEST(OSMesa, DepthBufferFollowsLaterFrames) {
  const Context context = rgba_context();
  std::array<uint32_t, 2> pixels{};
  ASSERT_TRUE(OSMesaMakeCurrent(context.get(), pixels.data(), GL_UNSIGNED_BYTE, 1, 2));
  glClearStencil(0x5A);
  glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  std::array<GLint, 3> described{};
  void* memory = nullptr;
  ASSERT_TRUE(OSMesaGetDepthBuffer(context.get(), &described[0], &described[1], &described[2], &memory));
  EXPECT_THAT(described, ElementsAre(1, 2, 4));
  const auto* values = static_cast<const uint32_t*>(memory);
  EXPECT_EQ(values[0], 0x5AFFFFFFU);

  glEnable(GL_DEPTH_TEST);
  glDepthRange(0.2, 0.2);
  draw_green_below_red();
  EXPECT_EQ(values[0], 0x5A333333U);
  EXPECT_EQ(values[1], 0x5AFFFFFFU);
}

TEST(OSMesa, AttributesChooseTheProfileAndTheBuffers) {
  uint32_t pixel = 0;
  const Context core = with_attributes(
      {OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 2});
  ASSERT_TRUE(OSMesaMakeCurrent(core.get(), &pixel, GL_UNSIGNED_BYTE, 1, 1));
  EXPECT_EQ(gl_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);

  const Context legacy = with_attributes({OSMESA_DEPTH_BITS, 16, OSMESA_ACCUM_BITS, 16});
  ASSERT_TRUE(OSMesaMakeCurrent(legacy.get(), &pixel, GL_UNSIGNED_BYTE, 1, 1));
  EXPECT_EQ(OSMesaGetCurrentContext(), legacy.get());
  EXPECT_EQ(gl_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
  EXPECT_EQ(gl_integer(GL_DEPTH_BITS), 16);
  EXPECT_EQ(gl_integer(GL_STENCIL_BITS), 0);
  glClearAccum(0, 0.5F, 0, 0.5F);
  glClear(GL_ACCUM_BUFFER_BIT);
  glAccum(GL_RETURN, 2);
  glFinish();
  EXPECT_EQ(pixel, kGreen);
}

TEST(OSMesa, RefusesWhatItCannotGiveAndKeepsTheCurrentBuffer) {
  EXPECT_FALSE(with_attributes({OSMESA_CONTEXT_MAJOR_VERSION, 5}));
  EXPECT_FALSE(with_attributes({OSMESA_FORMAT, OSMESA_COLOR_INDEX}));
  EXPECT_FALSE(with_attributes({OSMESA_DEPTH_BITS, -1}));
  EXPECT_FALSE(with_attributes({0x7777, 1}));

  const Context context = rgba_context();
  std::array<uint32_t, 2> pixels{};
  uint32_t other = 0;
  ASSERT_TRUE(OSMesaMakeCurrent(context.get(), pixels.data(), GL_UNSIGNED_BYTE, 1, 2));
  EXPECT_FALSE(OSMesaMakeCurrent(context.get(), nullptr, GL_UNSIGNED_BYTE, 1, 1));
  EXPECT_FALSE(OSMesaMakeCurrent(context.get(), &other, GL_UNSIGNED_SHORT_5_6_5, 1, 1));
  EXPECT_FALSE(OSMesaMakeCurrent(context.get(), &other, GL_UNSIGNED_BYTE, 0, 1));
  EXPECT_FALSE(OSMesaMakeCurrent(context.get(), &other, GL_UNSIGNED_BYTE, osmesa_integer(OSMESA_MAX_WIDTH) + 1, 1));
  std::thread([&] { EXPECT_FALSE(OSMesaMakeCurrent(context.get(), &other, GL_UNSIGNED_BYTE, 1, 1)); }).join();
  draw_green_below_red();
  EXPECT_THAT(pixels, ElementsAre(kGreen, kRed));
  EXPECT_EQ(other, 0U);
}

TEST(OSMesa, SharedListsOutliveTheContextThatMadeThem) {
  Context first = rgba_context();
  const Context second = rgba_context(first.get());
  uint32_t pixel = 0;
  ASSERT_TRUE(OSMesaMakeCurrent(first.get(), &pixel, GL_UNSIGNED_BYTE, 1, 1));
  glNewList(1, GL_COMPILE);
  glColor3f(0, 1, 0);
  glRectf(-1, -1, 1, 1);
  glEndList();
  first.reset();
  EXPECT_EQ(OSMesaGetCurrentContext(), nullptr);

  ASSERT_TRUE(OSMesaMakeCurrent(second.get(), &pixel, GL_UNSIGNED_BYTE, 1, 1));
  glCallList(1);
  EXPECT_TRUE(OSMesaMakeCurrent(nullptr, nullptr, 0, 0, 0));
  EXPECT_EQ(pixel, kGreen);
}

TEST(OSMesa, FindsFunctionsByName) {
  const Context context = rgba_context();
  uint32_t pixel = 0;
  ASSERT_TRUE(OSMesaMakeCurrent(context.get(), &pixel, GL_UNSIGNED_BYTE, 1, 1));
  reinterpret_cast<void (*)(GLenum)>(OSMesaGetProcAddress("glActiveTextureARB"))(GL_TEXTURE3);
  EXPECT_EQ(gl_integer(GL_ACTIVE_TEXTURE), GL_TEXTURE3);
  EXPECT_EQ(reinterpret_cast<OSMesaContext (*)()>(OSMesaGetProcAddress("OSMesaGetCurrentContext"))(), context.get());
  EXPECT_EQ(OSMesaGetProcAddress("glNoSuchFunction"), nullptr);
}

}  // namespace

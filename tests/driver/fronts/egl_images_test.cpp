// Images that contexts share through EGL, and pbuffers as textures.
#include "fronts/egl_display.hpp"

namespace fronts {
namespace {

using AttributeList = std::vector<EGLAttrib>;

// A desktop context makes the images, and an ES context, which shares no objects with it, uses them.
class EglImages : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(display.bind(maker, surface)); }

  EGLImage image_of(EGLenum target, uintptr_t name, AttributeList attributes = {}) {
    attributes.push_back(EGL_NONE);
    return eglCreateImage(display, maker, target, reinterpret_cast<EGLClientBuffer>(name), attributes.data());
  }

  static void define(GLenum target, int level, int side, uint32_t color) {
    const std::vector<uint32_t> texels(static_cast<size_t>(side) * side, color);
    glTexImage2D(target, level, GL_RGBA, side, side, 0, GL_BGRA, GL_UNSIGNED_BYTE, texels.data());
  }

  static uint32_t sampled() {
    shade_all("c = texture(t, vec2(0.5));");
    return read_pixel(0, 0);
  }

  // Leaves the user current, with the image in its bound texture.
  uint32_t sampled_by_user(EGLImage image) {
    EXPECT_TRUE(display.bind(user, surface));
    bind_new_texture();
    target_texture(GL_TEXTURE_2D, image);
    return sampled();
  }

  EglDisplay display;
  EGLContext maker = display.context();
  EGLContext user = display.es_context();
  EGLSurface surface = display.pbuffer(2, 2);
  PFNGLEGLIMAGETARGETTEXTURE2DOESPROC target_texture =
      reinterpret_cast<PFNGLEGLIMAGETARGETTEXTURE2DOESPROC>(eglGetProcAddress("glEGLImageTargetTexture2DOES"));
  PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC target_renderbuffer =
      reinterpret_cast<PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC>(
          eglGetProcAddress("glEGLImageTargetRenderbufferStorageOES"));
};

TEST_F(EglImages, SiblingsSeeEachOthersWritesAndOutliveTheImage) {
  const GLuint texture = bind_new_texture();
  define(GL_TEXTURE_2D, 0, 2, kRed);
  EGLImage image = image_of(EGL_GL_TEXTURE_2D, texture);
  EXPECT_EQ(sampled_by_user(image), kRed);
  EXPECT_THAT(gl_string(GL_EXTENSIONS), testing::HasSubstr("GL_OES_EGL_image "));
  glBindRenderbuffer(GL_RENDERBUFFER, 1);
  target_renderbuffer(GL_RENDERBUFFER, image);
  ASSERT_TRUE(eglDestroyImage(display, image));
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1);
  clear_to(kGreen);
  ASSERT_EQ(glGetError(), GL_NO_ERROR);
  target_texture(GL_TEXTURE_2D, image);
  EXPECT_EQ(glGetError(), GL_INVALID_VALUE);
  ASSERT_TRUE(display.bind(maker, surface));
  EXPECT_EQ(sampled(), kGreen);
}

TEST_F(EglImages, AnImageMayBeALevelAFaceASliceOrARenderbuffer) {
  const GLuint mipmapped = bind_new_texture();
  define(GL_TEXTURE_2D, 0, 2, kRed);
  define(GL_TEXTURE_2D, 1, 1, 0x000001);
  const GLuint cube = bind_new_texture(GL_TEXTURE_CUBE_MAP);
  for (GLenum face = 0; face < 6; ++face) define(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 2, face);
  const GLuint volume = bind_new_texture(GL_TEXTURE_3D);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, 1, 1, 3, 0, GL_BGRA, GL_UNSIGNED_BYTE, std::array{0, 3, 4}.data());
  glBindRenderbuffer(GL_RENDERBUFFER, 1);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 2, 2);
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1);
  clear_to(5);
  uint32_t expected = 0;
  for (EGLImage image : {image_of(EGL_GL_TEXTURE_2D, mipmapped, {EGL_GL_TEXTURE_LEVEL, 1}),
                         image_of(EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_Y, cube),
                         image_of(EGL_GL_TEXTURE_3D, volume, {EGL_GL_TEXTURE_ZOFFSET, 1}),
                         image_of(EGL_GL_TEXTURE_3D, volume, {EGL_GL_TEXTURE_ZOFFSET, 2}),
                         image_of(EGL_GL_RENDERBUFFER, 1, {EGL_IMAGE_PRESERVED, EGL_TRUE})}) {
    EXPECT_EQ(sampled_by_user(image), ++expected);
  }
}

TEST_F(EglImages, NewStorageLeavesTheOtherSiblingsAlone) {
  const GLuint cube = bind_new_texture(GL_TEXTURE_CUBE_MAP);
  for (GLenum face = 0; face < 6; ++face) define(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, 2, kRed);
  EGLImage image = image_of(EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, cube);
  define(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z, 0, 2, kBlue);
  std::array<uint32_t, 4> texels{};
  glGetTexImage(GL_TEXTURE_CUBE_MAP_POSITIVE_Z, 0, GL_BGRA, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(texels[3], kRed);
  EXPECT_EQ(sampled_by_user(image), kRed);

  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_EQ(sampled(), kRed);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, std::array<uint32_t, 4>{}.data());
  EXPECT_EQ(sampled(), 0U);
  EXPECT_EQ(sampled_by_user(image), kRed);
}

TEST_F(EglImages, EachFaultHasItsError) {
  const auto error_of = [&](EGLenum target, uintptr_t name, const AttributeList& attributes = {}) {
    image_of(target, name, attributes);
    return eglGetError();
  };
  const GLuint texture = bind_new_texture();
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture), EGL_BAD_PARAMETER) << "it is empty";
  define(GL_TEXTURE_2D, 0, 4, kRed);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, 0), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_3D, texture), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_GL_RENDERBUFFER, texture), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_WIDTH, texture), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture, {EGL_WIDTH, 1}), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture, {EGL_GL_TEXTURE_LEVEL, 1}), EGL_BAD_MATCH);
  EXPECT_FALSE(eglCreateImage(display, EGL_NO_CONTEXT, EGL_GL_TEXTURE_2D, nullptr, nullptr));
  EXPECT_EQ(eglGetError(), EGL_BAD_CONTEXT);

  EGLImage image = image_of(EGL_GL_TEXTURE_2D, texture);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture), EGL_BAD_ACCESS);
  EXPECT_TRUE(eglDestroyImage(display, image));
  EXPECT_FALSE(eglDestroyImage(display, image));
  EXPECT_EQ(eglGetError(), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(EGL_GL_TEXTURE_2D, texture), EGL_SUCCESS);
}

TEST_F(EglImages, APbufferIsATextureUntilItIsReleased) {
  const List attributes = ended({EGL_WIDTH, 2, EGL_HEIGHT, 2, EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGBA, EGL_TEXTURE_TARGET,
                                 EGL_TEXTURE_2D, EGL_MIPMAP_TEXTURE, EGL_TRUE});
  EGLSurface pbuffer =
      eglCreatePbufferSurface(display, display.config({EGL_BIND_TO_TEXTURE_RGBA, EGL_TRUE}), attributes.data());
  ASSERT_TRUE(display.bind(maker, pbuffer));
  clear_to(kGreen);
  ASSERT_TRUE(eglSurfaceAttrib(display, pbuffer, EGL_MIPMAP_LEVEL, 1));
  clear_to(kBlue);

  ASSERT_TRUE(display.bind(user, surface));
  bind_new_texture();
  ASSERT_TRUE(eglBindTexImage(display, pbuffer, EGL_BACK_BUFFER));
  EXPECT_EQ(sampled(), kGreen);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
  EXPECT_EQ(sampled(), kBlue);
  EXPECT_FALSE(eglBindTexImage(display, pbuffer, EGL_BACK_BUFFER));
  EXPECT_EQ(eglGetError(), EGL_BAD_ACCESS);
  ASSERT_TRUE(eglReleaseTexImage(display, pbuffer, EGL_BACK_BUFFER));
  EXPECT_EQ(sampled(), 0U);
  EXPECT_TRUE(eglBindTexImage(display, pbuffer, EGL_BACK_BUFFER));
  EXPECT_FALSE(eglBindTexImage(display, surface, EGL_BACK_BUFFER));
  EXPECT_EQ(eglGetError(), EGL_BAD_MATCH);
}

}  // namespace
}  // namespace fronts

// The errors of textures, samplers, renderbuffers and framebuffers.
#include <gtest/gtest.h>

#include "gl/rejections.hpp"

namespace gl_support {
namespace {

constexpr GLenum k2D = GL_TEXTURE_2D;
constexpr GLenum kLayers = GL_TEXTURE_2D_ARRAY;
constexpr GLenum kByte = GL_UNSIGNED_BYTE;
constexpr GLenum kDxt1 = GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
constexpr GLenum kColor0 = GL_COLOR_ATTACHMENT0;

TEST(Rejections, OfTextureNamesAndParameters) {
  expect_rejections({
      REJECT(VALUE, glGenTextures(-1, scratch<GLuint>())),
      REJECT(VALUE, glDeleteTextures(-1, &kTexture)),
      REJECT(ENUM, glBindTexture(GL_RENDERBUFFER, kTexture)),
      REJECT(OPERATION, glBindTexture(k2D, kUnknown)),
      REJECT(OPERATION, glBindTexture(GL_TEXTURE_3D, kTexture)),
      REJECT(ENUM, glActiveTexture(GL_TEXTURE0 + integer_state(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS))),
      REJECT(ENUM, glTexParameteri(GL_TEXTURE_BUFFER, GL_TEXTURE_MAX_LEVEL, 1)),
      REJECT(ENUM, glTexParameteri(k2D, GL_TEXTURE_WIDTH, 1)),
      REJECT(ENUM, glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_TRUE)),
      REJECT(ENUM, glTexParameteri(k2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR_MIPMAP_LINEAR)),
      REJECT(ENUM, glTexParameteri(k2D, GL_TEXTURE_WRAP_S, GL_CLAMP)),
      REJECT(ENUM, glTexParameterf(k2D, GL_TEXTURE_BORDER_COLOR, 1)),
      REJECT(VALUE, glTexParameteri(k2D, GL_TEXTURE_BASE_LEVEL, -1)),
      REJECT(VALUE, glTexParameterf(k2D, GL_TEXTURE_MAX_ANISOTROPY, 0.5F)),
      REJECT(ENUM, glTexParameteriv(k2D, GL_TEXTURE_SWIZZLE_RGBA, std::array{GL_ONE, GL_ONE, GL_ONE, GL_RGB}.data())),
      REJECT(ENUM, glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_WRAP_S, GL_REPEAT)),
      REJECT(OPERATION, glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_BASE_LEVEL, 1)),
      REJECT(ENUM, glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_MIN_FILTER, GL_LINEAR)),
      REJECT(ENUM, glGetTexLevelParameteriv(GL_TEXTURE_CUBE_MAP, 0, GL_TEXTURE_WIDTH, scratch())),
      REJECT(VALUE, glGetTexLevelParameteriv(k2D, 15, GL_TEXTURE_WIDTH, scratch())),
  });
}

TEST(Rejections, OfTextureImages) {
  expect_rejections({
      REJECT(ENUM, glTexImage2D(GL_TEXTURE_3D, 0, GL_R8, 1, 1, 0, GL_RED, kByte, nullptr)),
      REJECT(VALUE, glTexImage2D(k2D, -1, GL_R8, 1, 1, 0, GL_RED, kByte, nullptr)),
      REJECT(VALUE, glTexImage2D(k2D, 0, GL_LUMINANCE8, 1, 1, 0, GL_RED, kByte, nullptr)),
      REJECT(VALUE, glTexImage2D(k2D, 0, GL_R8, -1, 1, 0, GL_RED, kByte, nullptr)),
      REJECT(VALUE, glTexImage2D(k2D, 0, GL_R8, 16385, 1, 0, GL_RED, kByte, nullptr)),
      REJECT(VALUE, glTexImage2D(k2D, 0, GL_R8, 3, 3, 1, GL_RED, kByte, nullptr)),
      REJECT(ENUM, glTexImage2D(k2D, 0, GL_R8, 1, 1, 0, GL_R8, kByte, nullptr)),
      REJECT(OPERATION, glTexImage2D(k2D, 0, GL_R8, 1, 1, 0, GL_RED, GL_UNSIGNED_SHORT_5_6_5, nullptr)),
      REJECT(OPERATION, glTexImage2D(k2D, 0, GL_R8, 1, 1, 0, GL_RED_INTEGER, kByte, nullptr)),
      REJECT(OPERATION, glTexImage2D(k2D, 0, GL_R8, 1, 1, 0, GL_DEPTH_COMPONENT, kByte, nullptr)),
      REJECT(VALUE, glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, GL_R8, 1, 2, 0, GL_RED, kByte, nullptr)),
      REJECT_AFTER(glBindBuffer(GL_PIXEL_UNPACK_BUFFER, kBuffer), OPERATION,
                   glTexImage2D(k2D, 0, GL_R8, 16, 16, 0, GL_RED, kByte, nullptr)),
      REJECT(OPERATION, glTexImage3D(kLayers, 0, GL_R8, 1, 1, 1, 0, GL_RED, kByte, nullptr)),
      REJECT(VALUE, glTexSubImage2D(k2D, 0, 3, 0, 2, 1, GL_RED, kByte, scratch())),
      REJECT(OPERATION, glTexSubImage2D(k2D, 1, 0, 0, 1, 1, GL_RED, kByte, scratch())),
      REJECT(VALUE, glCopyTexSubImage2D(k2D, 0, 0, 3, 0, 0, 2, 2)),
      REJECT(OPERATION, glCopyTexImage2D(k2D, 0, GL_DEPTH_COMPONENT16, 0, 0, 2, 2, 0)),
      REJECT(ENUM, glCompressedTexImage2D(k2D, 0, GL_COMPRESSED_RGB, 4, 4, 0, 8, scratch())),
      REJECT(VALUE, glCompressedTexImage2D(k2D, 0, kDxt1, 4, 4, 0, 9, scratch())),
      REJECT(OPERATION, glCompressedTexSubImage2D(k2D, 0, 0, 0, 4, 4, kDxt1, 8, scratch())),
      REJECT(OPERATION, glGetCompressedTexImage(k2D, 0, scratch())),
      REJECT(OPERATION, glGetnTexImageARB(k2D, 0, GL_RGBA, kByte, 63, scratch())),
      REJECT(ENUM, glTexStorage2D(k2D, 1, GL_RGBA, 4, 4)),
      REJECT(VALUE, glTexStorage2D(k2D, 0, GL_R8, 4, 4)),
      REJECT(OPERATION, glTexStorage2D(k2D, 4, GL_R8, 4, 4)),
      REJECT(OPERATION, glTexStorage3D(GL_TEXTURE_3D, 1, GL_R8, 4, 4, 4)),
      REJECT(OPERATION, glTexStorage3D(kLayers, 1, GL_R8, 4, 4, 4)),
      REJECT(OPERATION, glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 64, GL_R8, 1, 1, GL_TRUE)),
      REJECT(ENUM, glTexBuffer(GL_TEXTURE_BUFFER, GL_RGB8, kBuffer)),
      REJECT(OPERATION, glTexBuffer(GL_TEXTURE_BUFFER, GL_R8, kUnknown)),
      REJECT(ENUM, glGenerateMipmap(GL_TEXTURE_RECTANGLE)),
      REJECT(OPERATION, glGenerateMipmap(GL_TEXTURE_CUBE_MAP)),
      REJECT(VALUE, glInvalidateTexSubImage(kTexture, 0, 0, 0, 0, 5, 1, 1)),
      REJECT(VALUE, glPixelStorei(GL_UNPACK_ALIGNMENT, 3)),
  });
}

TEST(Rejections, OfSamplers) {
  expect_rejections({
      REJECT(VALUE, glGenSamplers(-1, scratch<GLuint>())),
      REJECT(VALUE, glDeleteSamplers(-1, &kSampler)),
      REJECT(VALUE, glBindSampler(integer_state(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS), kSampler)),
      REJECT(OPERATION, glBindSampler(0, kUnknown)),
      REJECT(OPERATION, glSamplerParameteri(kUnknown, GL_TEXTURE_MIN_FILTER, GL_LINEAR)),
      REJECT(ENUM, glSamplerParameteri(kSampler, GL_TEXTURE_BASE_LEVEL, 1)),
      REJECT(ENUM, glSamplerParameteri(kSampler, GL_TEXTURE_COMPARE_FUNC, GL_LINEAR)),
      REJECT(OPERATION, glGetSamplerParameteriv(kUnknown, GL_TEXTURE_MIN_FILTER, scratch())),
  });
}

TEST(Rejections, OfRenderbuffers) {
  expect_rejections({
      REJECT(VALUE, glGenRenderbuffers(-1, scratch<GLuint>())),
      REJECT(VALUE, glDeleteRenderbuffers(-1, &kRenderbuffer)),
      REJECT(ENUM, glBindRenderbuffer(k2D, 0)),
      REJECT(OPERATION, glBindRenderbuffer(GL_RENDERBUFFER, kUnknown)),
      REJECT(ENUM, glRenderbufferStorage(GL_RENDERBUFFER, kDxt1, 4, 4)),
      REJECT(VALUE, glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, -1, 4)),
      REJECT(VALUE, glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, 4, 16385)),
      REJECT(OPERATION, glRenderbufferStorageMultisample(GL_RENDERBUFFER, 64, GL_R8I, 4, 4)),
      REJECT_AFTER(glBindRenderbuffer(GL_RENDERBUFFER, 0), OPERATION,
                   glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, 1, 1)),
      REJECT(ENUM, glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_TEXTURE_WIDTH, scratch())),
  });
}

TEST(Rejections, OfFramebuffers) {
  expect_rejections({
      REJECT(VALUE, glGenFramebuffers(-1, scratch<GLuint>())),
      REJECT(VALUE, glDeleteFramebuffers(-1, &kFramebuffer)),
      REJECT(ENUM, glBindFramebuffer(GL_RENDERBUFFER, 0)),
      REJECT(OPERATION, glBindFramebuffer(GL_FRAMEBUFFER, kUnknown)),
      REJECT(ENUM, glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_BACK, GL_RENDERBUFFER, 0)),
      REJECT(OPERATION, glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT8, GL_RENDERBUFFER, 0)),
      REJECT(OPERATION, glFramebufferRenderbuffer(GL_FRAMEBUFFER, kColor0, GL_RENDERBUFFER, kUnknown)),
      REJECT_AFTER(glBindFramebuffer(GL_FRAMEBUFFER, 0), OPERATION,
                   glFramebufferTexture(GL_FRAMEBUFFER, kColor0, 0, 0)),
      REJECT(OPERATION, glFramebufferTexture2D(GL_FRAMEBUFFER, kColor0, k2D, kCube, 0)),
      REJECT(VALUE, glFramebufferTexture2D(GL_FRAMEBUFFER, kColor0, k2D, kTexture, -1)),
      REJECT(OPERATION, glFramebufferTextureLayer(GL_FRAMEBUFFER, kColor0, kTexture, 0, 0)),
      REJECT(VALUE, glFramebufferTextureLayer(GL_FRAMEBUFFER, kColor0, kFixedTexture, 0, -1)),
      REJECT(OPERATION, glDrawBuffer(GL_BACK)),
      REJECT(VALUE, glDrawBuffers(9, scratch<GLenum>())),
      REJECT(OPERATION, glDrawBuffers(2, std::array<GLenum, 2>{kColor0 + 1, kColor0 + 1}.data())),
      REJECT(ENUM, glReadBuffer(GL_DEPTH)),
      REJECT(VALUE, glClear(GL_COLOR_BUFFER_BIT | GL_ACCUM_BUFFER_BIT)),
      REJECT(VALUE, glClearBufferfv(GL_COLOR, 8, scratch<float>())),
      REJECT(ENUM, glClearBufferuiv(GL_DEPTH, 0, scratch<GLuint>())),
      REJECT(OPERATION, glBlitFramebuffer(0, 0, 1, 1, 1, 1, 2, 2, GL_DEPTH_BUFFER_BIT, GL_LINEAR)),
      REJECT(VALUE, glReadPixels(0, 0, -1, 1, GL_RGBA, kByte, scratch())),
      REJECT(OPERATION, glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, scratch())),
      REJECT(OPERATION, glReadPixels(0, 0, 1, 1, GL_RGBA_INTEGER, kByte, scratch())),
      REJECT(ENUM, glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, scratch<GLenum>())),
  });
}

}  // namespace
}  // namespace gl_support

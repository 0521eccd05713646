// Where OpenGL ES differs from desktop GL.
#include "fronts/egl_display.hpp"

namespace fronts {
namespace {

TEST(Es, ARobustContextHasTheExtensionsThatEglPromises) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(
      display.es_context({EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_TRUE,
                          EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_LOSE_CONTEXT_ON_RESET_EXT}),
      display.pbuffer(2, 2)));
  EXPECT_THAT(gl_string(GL_EXTENSIONS), testing::HasSubstr("GL_EXT_robustness "));
  EXPECT_THAT(gl_string(GL_EXTENSIONS), testing::HasSubstr("GL_OES_EGL_sync "));
  EXPECT_EQ(gl_integer(GL_CONTEXT_ROBUST_ACCESS), GL_TRUE);
  EXPECT_EQ(gl_integer(GL_RESET_NOTIFICATION_STRATEGY), GL_LOSE_CONTEXT_ON_RESET);
  const auto read = reinterpret_cast<PFNGLREADNPIXELSPROC>(eglGetProcAddress("glReadnPixelsEXT"));
  std::array<uint32_t, 4> pixels{};
  read(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, 16, pixels.data());
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  read(0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, 15, pixels.data());
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
}

TEST(Es, AShaderMayGiveBlendingASecondColour) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(display.es_context(), display.pbuffer(2, 2)));
  const GLuint program = glCreateProgram();
  for (const auto& [stage, text] :
       {std::pair{GL_VERTEX_SHADER, "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }"},
        {GL_FRAGMENT_SHADER,
         "#extension GL_EXT_blend_func_extended : require\n"
         "void main() { gl_FragColor = vec4(1); gl_SecondaryFragColorEXT = vec4(0, 1, 0, 1); }"}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  GLint is_complete = 0;
  glGetProgramiv(program, GL_COMPLETION_STATUS_KHR, &is_complete);
  EXPECT_EQ(is_complete, GL_TRUE);
  glUseProgram(program);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC1_COLOR, GL_ZERO);
  glDrawArrays(GL_POINTS, 0, 1);
  EXPECT_EQ(read_pixel(0, 0), kGreen);
}

TEST(Es, SixteenBitChannelsKeepTheirBits) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(display.es_context()));
  std::array<uint16_t, 4> texel{1001, 65534};
  glBindTexture(GL_TEXTURE_2D, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG, 1, 1, 0, GL_RG, GL_UNSIGNED_SHORT, texel.data());
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG16, 1, 1, 0, GL_RG, GL_UNSIGNED_SHORT, texel.data());
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT, texel.data());
  EXPECT_THAT(texel, testing::ElementsAre(1001, 65534, 0, 65535));
}

TEST(Es, AnArrayAttachedAsAPlainTextureGivesItsFirstLayer) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(display.es_context()));
  glBindTexture(GL_TEXTURE_2D_ARRAY, 1);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, 1, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               std::array{kGreen, kRed}.data());
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_ARRAY, 1, 0);
  EXPECT_EQ(read_pixel(0, 0), kGreen);
}

TEST(Es, AWidePointSlidesOutOfTheViewportWhereDesktopGlDropsIt) {
  const EglDisplay display;
  for (const bool es : {true, false}) {
    ASSERT_TRUE(display.bind(es ? display.es_context() : display.context(), display.pbuffer(16, 16)));
    if (!es) glEnable(GL_PROGRAM_POINT_SIZE);
    glViewport(4, 4, 8, 8);
    use_es_program("void main() { gl_Position = vec4(gl_VertexID == 0 ? -1.25 : 0.75, 0, 0, 1); gl_PointSize = 4.0; }",
                   "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }");
    glDrawArrays(GL_POINTS, 0, 2);
    EXPECT_EQ(read_pixel(3, 8), 0U);
    EXPECT_EQ(read_pixel(4, 8), es ? kGreen : 0U);
    EXPECT_EQ(read_pixel(11, 8), kGreen);
    EXPECT_EQ(read_pixel(12, 8), es ? 0U : kGreen);
  }
}

TEST(Es, OnlySomeUnsizedFormatsAreRenderable) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(display.es_context()));
  glBindFramebuffer(GL_FRAMEBUFFER, 1);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, bind_new_texture(), 0);
  const auto is_renderable = [](GLint internal_format, GLenum format, GLenum type) {
    glTexImage2D(GL_TEXTURE_2D, 0, internal_format, 2, 2, 0, format, type, nullptr);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  };
  EXPECT_TRUE(is_renderable(GL_RGB, GL_RGB, GL_UNSIGNED_SHORT_5_6_5));
  EXPECT_TRUE(is_renderable(GL_RGBA, GL_RGBA, GL_HALF_FLOAT));
  EXPECT_TRUE(is_renderable(GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV));
  EXPECT_FALSE(is_renderable(GL_RGB, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV));
  EXPECT_FALSE(is_renderable(GL_RGBA, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV));
  EXPECT_FALSE(is_renderable(GL_RGBA, GL_RGBA, GL_FLOAT));
}

TEST(Es, MipmapsOfAnUnsuitableFormatAreRefusedEvenIfItIsEmpty) {
  const EglDisplay display;
  ASSERT_TRUE(display.bind(display.es_context()));
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8_SNORM, 0, 0, 0, GL_RGB, GL_BYTE, nullptr);
  ASSERT_EQ(glGetError(), GL_NO_ERROR);
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
  glCompressedTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 4, 4, 1, GL_COMPRESSED_RGB8_ETC2, 8, nullptr);
  EXPECT_EQ(glGetError(), GL_INVALID_OPERATION);
}

}  // namespace
}  // namespace fronts

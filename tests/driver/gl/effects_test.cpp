// Which invocations of a draw change memory, and what images of each format and shape then hold.
#include <gmock/gmock.h>

#include <numeric>

#include "support/stages.hpp"

namespace gl_support {
namespace {

using testing::Each;
using testing::ElementsAre;

const std::string kCounts = "layout(std430, binding = 0) buffer Counts { uint counts[]; };";
constexpr GLuint kPixels = Context::kSide * Context::kSide;

GLuint fragments_counted(const std::string& declarations, const std::string& statements) {
  use_stages({{GL_VERTEX_SHADER, kPassThrough},
              {GL_FRAGMENT_SHADER, kCounts + declarations + "void main() {" + statements + "}"}});
  const GLuint buffer = bind_new_storage(0, 1);
  for (const float z : {0.5F, 0.0F, 0.7F}) draw_plane(z);
  return contents_of(buffer)[0];
}

TEST(Effects, HiddenFragmentsHaveThemUnlessTestsAreEarly) {
  const Context context;
  const std::string counting = "atomicAdd(counts[0], 1u); gl_FragColor = vec4(1);";
  for (const GLenum test : {GL_DEPTH_TEST, GL_STENCIL_TEST}) {
    glEnable(test);
    glStencilFunc(GL_NEVER, 0, 0);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    EXPECT_EQ(fragments_counted("", counting), 3 * kPixels);
    glClear(GL_DEPTH_BUFFER_BIT);
    EXPECT_EQ(fragments_counted("layout(early_fragment_tests) in;", counting), test == GL_DEPTH_TEST ? 2 * kPixels : 0);
  }
}

TEST(Effects, EarlyTestsWriteDepthWhateverTheShaderDoes) {
  const Context context;
  glEnable(GL_DEPTH_TEST);
  glClear(GL_DEPTH_BUFFER_BIT);
  fragments_counted("layout(early_fragment_tests) in;", "gl_FragDepth = 0.1; discard;");
  EXPECT_NEAR(depth_at(3, 3), 0.5, 1e-6);
}

TEST(Effects, HelpersAndDiscardedFragmentsHaveNone) {
  const Context context;
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  glEnable(GL_SCISSOR_TEST);
  glScissor(1, 1, 6, 3);
  EXPECT_EQ(fragments_counted("", "atomicAdd(counts[0], uint(dFdx(gl_FragCoord.x)));"), 3 * 18);
  EXPECT_EQ(
      fragments_counted("", "atomicAdd(counts[0], 1u); if (gl_FragCoord.x > 2.0) discard; atomicAdd(counts[0], 100u);"),
      3 * 318);
  EXPECT_EQ(fragments_counted("", "atomicAdd(counts[0], uint(abs(dFdxFine(float(gl_HelperInvocation)))));"), 3 * 6);
}

TEST(Effects, EveryStageHasThemThoughNothingIsDrawn) {
  const Context context;
  use_stages({{GL_VERTEX_SHADER, kCounts + "void main() { atomicAdd(counts[0], 1u); }"},
              {GL_TESS_CONTROL_SHADER, kCounts + R"(layout(vertices = 5) out;
                void main() { atomicAdd(counts[1], 1u); gl_TessLevelOuter = float[](2, 3, 1, 1); })"},
              {GL_TESS_EVALUATION_SHADER, kCounts + "layout(isolines) in; void main() { atomicAdd(counts[2], 1u); }"},
              {GL_GEOMETRY_SHADER, kCounts + R"(layout(lines, invocations = 3) in; layout(points, max_vertices = 1) out;
                void main() { atomicAdd(counts[3], 1u); })"}});
  const GLuint buffer = bind_new_storage(0, 4);
  glEnable(GL_RASTERIZER_DISCARD);
  glDrawArraysInstanced(GL_PATCHES, 0, 7 * 3, 3);
  EXPECT_THAT(contents_of(buffer), ElementsAre(21 * 3, 21 * 5, 21 * 8, 21 * 6 * 3));
}

TEST(Effects, ADrawSeesWhatTheOneBeforeHasWrittenInOtherTiles) {
  const Context context;
  bind_new_framebuffer(256, 256, GL_RGBA8, GL_NONE);
  use_stages({{GL_VERTEX_SHADER, kPassThrough}, {GL_FRAGMENT_SHADER, kCounts + R"(
    layout(location = 0) uniform int from;
    void main() {
      int own = int(gl_FragCoord.y) * 256 + int(gl_FragCoord.x);
      counts[65536 - from + own] = counts[from + 65535 - own] + 1u;
    })"}});
  const GLuint buffer = bind_new_storage(0, 2 * 65536);
  for (int round = 0; round < 6; ++round) {
    glUniform1i(0, round % 2 * 65536);
    draw_plane();
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
  }
  const std::vector<GLuint> counts = contents_of(buffer);
  EXPECT_THAT(std::vector(counts.begin(), counts.begin() + 65536), Each(6));
}

// The shader's images are 37 texels wide, and it reaches further.
TEST(Images, CopyEveryFormatBitForBit) {
  struct Case {
    GLenum name;
    std::string qualifier, prefix;
    GLenum format, type;
    size_t bytes;
  };
  const Context context;
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  for (const auto& [name, qualifier, prefix, format, type, bytes] :
       {Case{GL_R8, "r8", "", GL_RED, GL_UNSIGNED_BYTE, 1}, Case{GL_RG8_SNORM, "rg8_snorm", "", GL_RG, GL_BYTE, 2},
        Case{GL_R16F, "r16f", "", GL_RED, GL_HALF_FLOAT, 2},
        Case{GL_RGB10_A2UI, "rgb10_a2ui", "u", GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV, 4},
        Case{GL_R11F_G11F_B10F, "r11f_g11f_b10f", "", GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV, 4},
        Case{GL_RGBA16I, "rgba16i", "i", GL_RGBA_INTEGER, GL_SHORT, 8},
        Case{GL_RGBA32F, "rgba32f", "", GL_RGBA, GL_FLOAT, 16}})
    for (const std::string size : {"local_size_x = 16", "local_size_x = 4, local_size_y = 5", "local_size_x = 3"}) {
      std::vector<uint8_t> texels(bytes * 37 * 5), copied(texels.size());
      for (size_t at = 0; at < texels.size(); ++at) texels[at] = at * 7 % 59 & 0x3D;  // None is a NaN.
      for (const GLuint unit : {0, 1})
        glBindImageTexture(unit,
                           bind_new_texture(name, 37, 5, format, type, unit ? nullptr : texels.data(), GL_NEAREST), 0,
                           GL_FALSE, 0, GL_READ_WRITE, name);
      use_compute("layout(" + size + ") in; layout(binding = 0, " + qualifier + ") uniform " + prefix +
                  R"(image2D both[2];
        void main() { ivec2 at = ivec2(gl_GlobalInvocationID) - ivec2(2, 1); imageStore(both[1], at, imageLoad(both[0], at)); })");
      glDispatchCompute(15, 8, 1);
      glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
      glGetTexImage(GL_TEXTURE_2D, 0, format, type, copied.data());
      EXPECT_EQ(copied, texels) << qualifier << ", " << size;
    }
}

TEST(Images, LayersAndLevelsAreThoseOfTheUnit) {
  const Context context;
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_CUBE_MAP_ARRAY, texture);
  glTexStorage3D(GL_TEXTURE_CUBE_MAP_ARRAY, 2, GL_R32UI, 2, 2, 12);
  glBindImageTexture(0, texture, 1, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
  glBindImageTexture(1, texture, 1, GL_FALSE, 7, GL_READ_WRITE, GL_RGBA8UI);
  glBindImageTexture(2, texture, 1, GL_FALSE, 12, GL_READ_WRITE, GL_R32UI);  // There is no such layer,
  glBindImageTexture(3, texture, 1, GL_FALSE, 0, GL_READ_WRITE, GL_RG32UI);  // and this format has another size.
  use_compute(R"(
    layout(local_size_x = 14) in;
    layout(r32ui, binding = 0) uniform uimageCubeArray cubes;
    layout(binding = 1) writeonly uniform uimage2D faces[3];
    void main() {
      int own = int(gl_LocalInvocationIndex);
      ivec3 size = imageSize(cubes);
      if (own != 7) imageAtomicAdd(cubes, ivec3(0, 0, own), uint(100 * size.x + 10 * size.z));
      for (int unit = 0; unit < 3; ++unit) imageStore(faces[unit], ivec2(own, 0), uvec4(1, 1, 0, 0));
    })");
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
  std::vector<GLuint> texels(12), expected(12, 120);
  glGetTexImage(GL_TEXTURE_CUBE_MAP_ARRAY, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, texels.data());
  expected[7] = 257;
  EXPECT_EQ(texels, expected);
}

// Its memory is never touched but where it is written.
TEST(Images, AnyTexelOfAHugeOneCanBeReached) {
  const Context context;
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_3D, texture);
  glTexStorage3D(GL_TEXTURE_3D, 1, GL_R8UI, 2048, 2048, 1100);
  if (glGetError() == GL_OUT_OF_MEMORY) GTEST_SKIP() << "this machine gives no 4 GB of address space";
  glBindImageTexture(0, texture, 0, GL_TRUE, 0, GL_READ_WRITE, GL_R8UI);
  use_compute(kCounts + R"(
    layout(local_size_x = 4) in;
    layout(r8ui) coherent uniform uimage3D volume;
    ivec3 place(uint index) { return ivec3(2047, 2000, int[](1099, 3, 1100, 1020)[index]); }
    void main() {
      uint own = gl_LocalInvocationIndex;
      imageStore(volume, place(own), uvec4(own + 1u));
      barrier();
      counts[own] = imageLoad(volume, place(3u - own)).x;
    })");
  const GLuint buffer = bind_new_storage(0, 4);
  glDispatchCompute(1, 1, 1);
  EXPECT_THAT(contents_of(buffer), ElementsAre(4, 0, 2, 1));
}

}  // namespace
}  // namespace gl_support

// The errors of dispatches, image units, memory barriers and patches.
#include <gtest/gtest.h>

#include "gl/rejections.hpp"
#include "support/stages.hpp"

namespace gl_support {
namespace {

void use_empty_compute() { use_compute("layout(local_size_x = 1) in; void main() {}"); }

void use_compute_with_arguments() {
  use_empty_compute();
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, kBuffer);
}

void use_tessellation() {
  use_stages(
      {{GL_VERTEX_SHADER, "void main() {}"}, {GL_TESS_EVALUATION_SHADER, "layout(isolines) in; void main() {}"}});
}

TEST(Rejections, Dispatches) {
  expect_rejections({
      REJECT(OPERATION, glDispatchCompute(1, 1, 1)),
      REJECT_AFTER(use_empty_compute(), VALUE, glDispatchCompute(1, 65536, 1)),
      REJECT_AFTER(use_empty_compute(), OPERATION, glDispatchComputeIndirect(0)),
      REJECT_AFTER(use_compute_with_arguments(), VALUE, glDispatchComputeIndirect(2)),
      REJECT_AFTER(use_compute_with_arguments(), VALUE, glDispatchComputeIndirect(-4)),
      REJECT_AFTER(use_compute_with_arguments(), OPERATION, glDispatchComputeIndirect(56)),
      REJECT(VALUE, glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 3, scratch())),
      REJECT(VALUE, glMemoryBarrier(1U << 30)),
      REJECT(VALUE, glMemoryBarrierByRegion(GL_COMMAND_BARRIER_BIT)),
      REJECT(VALUE, glShaderStorageBlockBinding(kProgram, 0, 0)),
  });
}

TEST(Rejections, ImageUnits) {
  expect_rejections({
      REJECT(VALUE, glBindImageTexture(1000, kTexture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8)),
      REJECT(VALUE, glBindImageTexture(0, kUnknown, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8)),
      REJECT(VALUE, glBindImageTexture(0, kTexture, -1, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8)),
      REJECT(VALUE, glBindImageTexture(0, kTexture, 0, GL_FALSE, -1, GL_READ_ONLY, GL_RGBA8)),
      REJECT(VALUE, glBindImageTexture(0, kTexture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGB8)),
      REJECT(OPERATION, glBindImageTextures(0, 1, &kCube)),
      REJECT(OPERATION, glBindImageTextures(1000, 1, &kTexture)),
      REJECT(VALUE, glGetIntegeri_v(GL_IMAGE_BINDING_NAME, 1000, scratch())),
  });
}

TEST(Rejections, SamplingOfAMultisampleTexture) {
  expect_rejections({
      REJECT(ENUM, glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_WRAP_S, GL_REPEAT)),
      REJECT_AFTER(glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, scratch<GLuint>()), OPERATION,
                   glTextureParameteri(kCube + 1, GL_TEXTURE_WRAP_S, GL_REPEAT)),
  });
}

TEST(Rejections, Patches) {
  expect_rejections({
      REJECT(VALUE, glPatchParameteri(GL_PATCH_VERTICES, 0)),
      REJECT(VALUE, glPatchParameteri(GL_PATCH_VERTICES, 33)),
      REJECT(ENUM, glPatchParameteri(GL_PATCH_DEFAULT_INNER_LEVEL, 1)),
      REJECT(ENUM, glPatchParameterfv(GL_PATCH_VERTICES, scratch<float>())),
      REJECT(OPERATION, glDrawArrays(GL_PATCHES, 0, 3)),
      REJECT_AFTER(use_tessellation(), OPERATION, glDrawArrays(GL_LINES, 0, 2)),
  });
}

}  // namespace
}  // namespace gl_support

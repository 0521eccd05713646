// Drawing shadow maps into one array texture.
#include "render/shadow_maps.hpp"

#include <algorithm>

namespace penumbra::render {

ShadowMaps::ShadowMaps() {
  for (const GLuint sampler : {comparing_.name(), plain_.name()}) {
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }
  glSamplerParameteri(comparing_.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glSamplerParameteri(comparing_.name(), GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  glBindSampler(kShadowUnit, comparing_.name());
  glBindSampler(kShadowDepthUnit, plain_.name());
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
}

void ShadowMaps::allocate(int size, size_t layers) {
  drawn_.clear();
  for (const int unit : {kShadowUnit, kShadowDepthUnit}) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D_ARRAY, texture_.name());
  }
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 0);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, size, size, static_cast<GLsizei>(layers), 0,
               GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  gl::check_errors("making room for the shadow maps");
  size_ = size;
  drawn_.resize(layers);
}

void ShadowMaps::update(const std::shared_ptr<const scene::Snapshot>& scene, const ShadowPlan& plan, ShadowMode mode,
                        SceneDrawer& drawer) {
  if (plan.layers.empty()) return;
  if (plan.map_size != size_ || plan.layers.size() > drawn_.size()) allocate(plan.map_size, plan.layers.size());
  if (scene != scene_) std::ranges::fill(drawn_, std::nullopt);
  scene_ = scene;
  const GLint filter = mode == ShadowMode::kHard || mode == ShadowMode::kStochastic ? GL_NEAREST : GL_LINEAR;
  glSamplerParameteri(comparing_.name(), GL_TEXTURE_MIN_FILTER, filter);
  glSamplerParameteri(comparing_.name(), GL_TEXTURE_MAG_FILTER, filter);

  for (size_t i = 0; i < plan.layers.size(); ++i) {
    const glm::dmat4& to_clip = plan.layers[i].to_clip;
    if (drawn_[i] == to_clip) continue;
    drawn_[i].reset();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_.name(), 0, static_cast<GLint>(i));
    gl::check_framebuffer("drawing a shadow map");
    glViewport(0, 0, size_, size_);
    const float empty = 0;
    glDepthMask(GL_TRUE);
    glClearBufferfv(GL_DEPTH, 0, &empty);
    glDepthFunc(GL_GEQUAL);
    const Pass pass{.variant = {.pass_kind = PassKind::kShadowMap},
                    .to_clip = to_clip,
                    .pixels_per_unit = size_ / plan.layers[i].span.x};
    drawer.draw(pass, parts_in(*scene, to_clip));
    drawn_[i] = to_clip;
  }
}

}  // namespace penumbra::render

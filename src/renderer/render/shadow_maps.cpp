// Drawing shadow maps into one array texture.
#include "render/shadow_maps.hpp"

#include <algorithm>

#include "render/lighting/sampled_target.hpp"

namespace penumbra::render {
namespace {

// Turns the world so that the rays through the middle of a map run along the Z axis.
glm::dmat4 facing_along(const glm::dmat4& to_clip) {
  const glm::dmat4 rows = glm::transpose(to_clip);
  const glm::dvec3 ray = glm::cross(glm::normalize(glm::dvec3(rows[0])), glm::normalize(glm::dvec3(rows[1])));
  return glm::transpose(scene::frame_towards(glm::dvec3(0), ray, rows[1]));
}

}  // namespace

ShadowMaps::ShadowMaps() {
  for (const GLuint sampler : {comparing_.name(), plain_.name()}) {
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }
  glSamplerParameteri(comparing_.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glSamplerParameteri(comparing_.name(), GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  glBindSampler(number_of(Unit::kShadowMaps), comparing_.name());
  glBindSampler(number_of(Unit::kShadowDepths), plain_.name());
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
}

void ShadowMaps::allocate(int size, size_t layers, bool tinted) {
  drawn_.clear();
  const auto count = static_cast<GLsizei>(layers);
  for (const Unit unit : {Unit::kShadowMaps, Unit::kShadowDepths})
    bind_texture(unit, GL_TEXTURE_2D_ARRAY, texture_, GL_NEAREST);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, size, size, tinted ? 2 * count : count, 0,
               GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  bind_texture(Unit::kShadowTints, GL_TEXTURE_2D_ARRAY, tints_, GL_LINEAR);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, size, size, tinted ? count : 0, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  gl::check_errors("making room for the shadow maps");
  size_ = size;
  tinted_ = tinted;
  drawn_.resize(layers);
}

void ShadowMaps::begin_layer(size_t layer) const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_.name(), 0, static_cast<GLint>(layer));
  gl::check_framebuffer("drawing a shadow map");
  glViewport(0, 0, size_, size_);
  const float empty = 0;
  glDepthMask(GL_TRUE);
  glClearBufferfv(GL_DEPTH, 0, &empty);
  glDepthFunc(GL_GEQUAL);
}

// What lies behind an opaque caster tints nothing, so the tints are tested against that one's depth.
void ShadowMaps::draw_tints(size_t layer, size_t twin, Pass pass, const DrawList& casters, SceneDrawer& drawer) const {
  pass.variant.pass_kind = PassKind::kShadowTint;
  pass.writes_tint = false;
  begin_layer(twin);
  drawer.draw(pass, casters);
  glBindFramebuffer(GL_FRAMEBUFFER, tint_framebuffer_.name());
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_.name(), 0, static_cast<GLint>(layer));
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, tints_.name(), 0, static_cast<GLint>(layer));
  gl::check_framebuffer("drawing a shadow map");
  glClearBufferfv(GL_COLOR, 0, std::array<GLfloat, 4>{1, 1, 1, 1}.data());
  pass.writes_tint = true;
  drawer.draw(pass, casters);
}

void ShadowMaps::update(const std::shared_ptr<const scene::Snapshot>& scene, const ShadowPlan& plan, ShadowMode mode,
                        SceneDrawer& drawer) {
  const size_t count = plan.layers.size();
  if (count == 0) return;
  // Twins follow the last layer, so their places change with the count.
  if (plan.map_size != size_ || plan.tinted != tinted_ || count > drawn_.size() ||
      (tinted_ && count != drawn_.size())) {
    allocate(plan.map_size, count, plan.tinted);
  }
  if (scene != scene_) std::ranges::fill(drawn_, std::nullopt);
  scene_ = scene;
  const GLint filter = mode == ShadowMode::kHard || mode == ShadowMode::kStochastic ? GL_NEAREST : GL_LINEAR;
  glSamplerParameteri(comparing_.name(), GL_TEXTURE_MIN_FILTER, filter);
  glSamplerParameteri(comparing_.name(), GL_TEXTURE_MAG_FILTER, filter);

  for (size_t i = 0; i < count; ++i) {
    const glm::dmat4& to_clip = plan.layers[i].to_clip;
    if (drawn_[i] == to_clip) continue;
    drawn_[i].reset();
    const Pass pass{.variant = {.pass_kind = PassKind::kShadowMap},
                    .to_clip = to_clip,
                    .to_view = facing_along(to_clip),
                    .pixels_per_unit = size_ / plan.layers[i].span.x};
    DrawList casters = parts_in(*scene, to_clip);
    begin_layer(i);
    drawer.draw(pass, casters);
    std::erase_if(casters.draws, [](const Draw& draw) { return !is_blended(*draw.part->material); });
    if (tinted_) draw_tints(i, count + i, pass, casters, drawer);
    drawn_[i] = to_clip;
  }
}

}  // namespace penumbra::render

// Drawing the occluder into each layer of one array texture.
#include "render/lighting/dome_maps.hpp"

#include "render/lighting/occluder.hpp"
#include "render/lighting/sampled_target.hpp"

namespace penumbra::render {

void DomeMaps::update(const std::shared_ptr<const scene::Snapshot>& scene, const Dome& dome, SceneDrawer& drawer) {
  if (scene == scene_ && dome == dome_) return;
  scene_.reset();
  if (dome.map_size != size_) {
    size_ = 0;
    bind_texture(Unit::kDomeMaps, GL_TEXTURE_2D_ARRAY, texture_, GL_NEAREST);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT16, dome.map_size, dome.map_size, kDomeDirections, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
    gl::check_errors("making room for ambient occlusion");
    size_ = dome.map_size;
  }

  const Occluder occluder = make_occluder(*scene, dome);
  glBindVertexArray(vertex_array_.name());
  glBindBuffer(GL_ARRAY_BUFFER, positions_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(occluder.positions).size_bytes()),
               occluder.positions.data(), GL_STREAM_DRAW);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(occluder.indices).size_bytes()),
               occluder.indices.data(), GL_STREAM_DRAW);

  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  glViewport(0, 0, size_, size_);
  for (const GLenum capability : {GL_POLYGON_OFFSET_FILL, GL_CULL_FACE, GL_BLEND}) glDisable(capability);
  glDepthMask(GL_TRUE);
  glDepthFunc(GL_GEQUAL);
  gl::set_enabled(GL_DEPTH_CLAMP, dome.is_cropped);
  const LinkedVariant& program = drawer.use({.pass_kind = PassKind::kDepth, .surface = true});
  const glm::dmat4 to_clip =
      scene::translation_by({0, 0, 0.5}) * scene::scaling_by(1.0 / glm::dvec3(kDomeMargin, kDomeMargin, kDomeDepth));
  for (size_t i = 0; i < kDomeDirections; ++i) {
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_.name(), 0, static_cast<GLint>(i));
    const float empty = 0;
    glClearBufferfv(GL_DEPTH, 0, &empty);
    const glm::mat4 matrix = to_clip * glm::dmat4(glm::transpose(dome_axes(i)));
    glUniformMatrix4fv(program.to_clip, 1, GL_FALSE, &matrix[0].x);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(occluder.indices.size()), GL_UNSIGNED_INT, nullptr);
  }
  glDisable(GL_DEPTH_CLAMP);
  gl::check_framebuffer("drawing for ambient occlusion");
  lift_ = 0.9 * dome.texel() + 0.35 * occluder.cell;
  dome_ = dome;
  scene_ = scene;
}

}  // namespace penumbra::render

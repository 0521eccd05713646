// Issues the draw calls of a pass, into whatever framebuffer is bound.
#pragma once

#include <functional>
#include <memory>

#include "render/draw_order.hpp"
#include "render/frame_uniforms.hpp"
#include "render/shader_cache.hpp"

namespace penumbra::render {

struct Pass {
  Variant variant;        // The members that do not depend on the part.
  glm::dmat4 to_clip{1};  // Both from the world.
  glm::dmat4 to_view{1};
  double pixels_per_unit = 1;  // Where clip w is 1.
  double point_size = 0;       // As in Options.
  bool writes_tint = false;    // Of the two draws of PassKind::kShadowTint. The other writes depth.
  std::function<void(const scene::Part&, Glass)> before_blending;  // May change the active texture unit.
};

// A pass that sees what the view does, and stores depth as its buffer does.
Pass camera_pass(const View& view, PassKind pass_kind, double point_size);

// A fragment with less alpha than this is no part of the surface.
float least_alpha(const scene::Material& material, PassKind pass_kind);

// How far apart the points of a cloud lie, in model units.
double point_spacing(const scene::Part& part);

class SceneDrawer {
 public:
  SceneDrawer();

  void set_scene(const std::shared_ptr<const scene::Snapshot>& scene);
  void set(const FrameUniforms& uniforms);
  [[nodiscard]] Resident& resident() { return resident_; }

  void draw(const Pass& pass, const DrawList& list);
  // At the far plane, and only within the rectangle: left, bottom, width and height.
  void draw_screen(Variant variant, const glm::ivec4& rectangle);
  const LinkedVariant& use(const Variant& variant) { return programs_.use(variant); }

 private:
  void prepare(const Pass& pass, const scene::Part& part, const ResidentMesh& mesh);
  void set_material(const LinkedVariant& program, const Variant& variant, const scene::Part& part);

  ShaderCache programs_;
  Resident resident_;
  const scene::Snapshot* scene_ = nullptr;
  gl::Buffer uniforms_;
  gl::Buffer sorted_indices_;
  gl::VertexArray no_vertices_;
};

}  // namespace penumbra::render

// Issues the draw calls of a pass, into whatever framebuffer is bound.
#pragma once

#include <memory>

#include "render/draw_order.hpp"
#include "render/programs.hpp"
#include "render/setting.hpp"

namespace penumbra::render {

struct Pass {
  Variant variant;        // The members that do not depend on the part.
  glm::dmat4 to_clip{1};  // Both from the world.
  glm::dmat4 to_view{1};
  double pixels_per_unit = 1;  // Where clip w is 1.
  double point_size = 0;       // As in Options.
};

// A pass that sees what the view does, and stores depth as its buffer does.
Pass camera_pass(const View& view, Purpose purpose, double point_size);

class Painter {
 public:
  Painter();

  void set_scene(const std::shared_ptr<const scene::Snapshot>& scene);
  void set(const Setting& setting);
  [[nodiscard]] Resident& resident() { return resident_; }

  void draw(const Pass& pass, const DrawList& list);
  // Behind all that has been drawn, and only within the rectangle: left, bottom, width and height.
  void draw_ground(const Pass& pass, const glm::ivec4& rectangle);

 private:
  void prepare(const Pass& pass, const scene::Part& part, const ResidentMesh& mesh);
  void set_material(const Program& program, const Variant& variant, const scene::Material& material);

  Programs programs_;
  Resident resident_;
  const scene::Snapshot* scene_ = nullptr;
  gl::Buffer setting_;
  gl::Buffer sorted_indices_;
  gl::VertexArray no_vertices_;
};

}  // namespace penumbra::render

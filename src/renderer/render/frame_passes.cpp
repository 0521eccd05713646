// Depth, ids, normals and the shadow mask have passes of their own with one sample a pixel: an average over an edge
// would belong to no surface.
#include "render/frame_passes.hpp"

#include <algorithm>

#include "render/z_fighting.hpp"

namespace penumbra::render {
namespace {

class FramePasses {
 public:
  FramePasses(FrameResources& resources, const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera,
              const Options& options)
      : resources_(resources),
        drawer_(resources.drawer),
        scene_(*scene),
        options_(options),
        view_(make_view(scene_, camera, options.resolution, options.depth_buffer)),
        frame_{options.resolution,    camera, options.depth_buffer, scene, !options.background, camera.near.has_value(),
               camera.far.has_value()} {
    frame_.camera.near = view_.range.near;
    frame_.camera.far = view_.range.far;
  }

  Frame run(const std::optional<Dome>& shared_dome) {
    const Outputs& wanted = options_.outputs;
    drawer_.set_scene(frame_.scene);
    order_ = order_draws(scene_, view_, drawer_.resident(), refracts_light(options_));
    drawer_.set(make_frame_uniforms(scene_, view_));
    if (wanted.depth || wanted.ids || wanted.normals || wanted.albedo) draw_geometry();
    if (wanted.z_fighting) find_z_fighting(drawer_, view_, options_.point_size, frame_);
    if (needs_light(wanted)) draw_lit_outputs(resources_.lit, drawer_, view_, order_, options_, shared_dome, frame_);
    return std::move(frame_);
  }

 private:
  void draw_parts(const Pass& pass) {
    drawer_.draw(pass, order_.front_to_back);
    drawer_.draw(pass, order_.back_to_front);
  }

  void draw_geometry() {
    const Outputs& wanted = options_.outputs;
    // Unless depth is reversed, only the ids tell the farthest value from the background.
    const bool with_ids = wanted.ids || wanted.normals || wanted.albedo || !is_reversed(options_.depth_buffer);
    Target& target = resources_.geometry;
    Target::Layout layout{view_.resolution, options_.depth_buffer};
    if (with_ids) layout.colors[0] = GL_R32UI;
    if (wanted.normals) layout.colors[1] = GL_RGBA32F;
    if (wanted.albedo) layout.colors[2] = GL_SRGB8_ALPHA8;
    target.begin(layout);
    if (with_ids) glClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{}.data());
    if (wanted.normals) glClearBufferfv(GL_COLOR, 1, std::array<GLfloat, 4>{}.data());
    if (wanted.albedo) glClearBufferfv(GL_COLOR, 2, std::array<GLfloat, 4>{}.data());
    Pass pass = camera_pass(view_, with_ids ? PassKind::kIdsAndNormals : PassKind::kDepth, options_.point_size);
    pass.variant.albedo = wanted.albedo;
    gl::set_enabled(GL_FRAMEBUFFER_SRGB, wanted.albedo);
    draw_parts(pass);
    glDisable(GL_FRAMEBUFFER_SRGB);

    if (wanted.albedo) frame_.albedo = target.read<uint8_t>(2, GL_RGB, GL_UNSIGNED_BYTE, 3);
    if (with_ids) frame_.ids = target.read<uint32_t>(0, GL_RED_INTEGER, GL_UNSIGNED_INT, 1);
    if (wanted.normals) frame_.normals = target.read<float>(1, GL_RGB, GL_FLOAT, 3);
    if (wanted.depth) frame_.depth = target.read_distances(view_.range);
    if (wanted.depth && !is_reversed(options_.depth_buffer)) {
      std::ranges::transform(frame_.depth, frame_.ids, frame_.depth.begin(),
                             [](float distance, uint32_t id) { return id == 0 ? 0 : distance; });
    }
    if (!wanted.ids) frame_.ids = {};
  }

  FrameResources& resources_;
  SceneDrawer& drawer_;
  const scene::Snapshot& scene_;
  const Options& options_;
  View view_;
  DrawOrder order_;
  Frame frame_;
};

}  // namespace

Frame draw_frame(FrameResources& resources, const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera,
                 const Options& options, const std::optional<Dome>& shared_dome) {
  return FramePasses(resources, scene, camera, options).run(shared_dome);
}

}  // namespace penumbra::render

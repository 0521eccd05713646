// Most labels are arithmetic on depth, ids and normals. Only amodal masks, and the flow of meshes that bend, draw
// again.
#include "render/labels/labelled_frame.hpp"

#include <algorithm>
#include <cmath>

#include "render/labels/backdrop.hpp"
#include "render/labels/flow.hpp"
#include "render/labels/masks.hpp"
#include "render/labels/rows.hpp"
#include "scene/error.hpp"

namespace penumbra::render {
namespace {

// With what the outputs that are wanted are made from.
Options options_to_draw(const Options& given, bool is_pinhole) {
  Options options = given;
  Outputs& outputs = options.outputs;
  outputs.ids |= outputs.instance_ids || outputs.class_ids || outputs.instances || outputs.flow;
  outputs.normals |= outputs.camera_normals;
  outputs.depth |= is_pinhole && (outputs.ray_distance || outputs.flow);
  outputs.ray_distance |= !is_pinhole && outputs.flow;
  // A pinhole's picture is drawn over it. Through a lens it must not bend, so it is put behind afterwards.
  if (options.background_image && is_pinhole) options.background = true;
  if (options.background_image && !is_pinhole) {
    options.background_image.reset();
    options.background = false;
    options.shadow_in_alpha = true;
  }
  return options;
}

std::vector<uint32_t> relabelled(const Frame& frame, uint32_t scene::Part::* label) {
  std::vector<uint32_t> of_id(frame.scene->id_names.size() + 1);
  for (const scene::Part& part : frame.scene->parts) of_id[part.id] = part.*label;
  std::vector<uint32_t> labels(frame.ids.size());
  std::ranges::transform(frame.ids, labels.begin(), [table = of_id.data()](uint32_t id) { return table[id]; });
  return labels;
}

std::vector<float> normals_for_camera(const Frame& frame) {
  const glm::mat3 turn = glm::inverse(glm::dmat3(frame.camera.pose));
  std::vector<float> turned(frame.normals.size());
  for_each_pixel(frame.resolution, [turn, from = frame.normals.data(), to = turned.data()](int, int, size_t i) {
    const glm::vec3 normal = turn * glm::vec3(from[3 * i], from[3 * i + 1], from[3 * i + 2]);
    std::copy_n(&normal.x, 3, to + 3 * i);
  });
  return turned;
}

std::vector<float> pinhole_ray_distances(const Frame& frame) {
  std::vector<float> distances = frame.depth;
  if (frame.camera.orthographic_height > 0) return distances;
  const Intrinsics lens = intrinsics_of(frame.camera, frame.resolution);
  const glm::dvec2 step(1 / lens.fx, 1 / lens.fy);
  for_each_pixel(frame.resolution, [lens, step, values = distances.data()](int x, int y, size_t i) {
    const glm::dvec2 across = glm::dvec2(x - lens.cx, y - lens.cy) * step;
    values[i] *= std::sqrt(static_cast<float>(1 + glm::dot(across, across)));
  });
  return distances;
}

class Labeller {
 public:
  Labeller(RendererResources& resources, const Camera& camera, const Options& options)
      : resources_(resources), camera_(camera), options_(options) {}

  Frame run(const std::shared_ptr<const scene::Snapshot>& scene, const Motion& motion) {
    const Outputs& wanted = options_.outputs;
    const bool is_pinhole = camera_.is_pinhole();
    const Options drawn = options_to_draw(options_, is_pinhole);
    frame_ = is_pinhole ? draw_frame(resources_.frame, scene, camera_, drawn)
                        : draw_lens_frame(resources_.frame, resources_.lens, scene, camera_, drawn, seen_);
    frame_.depth_scale = options_.depth_scale;
    if (options_.background_image && !is_pinhole) put_behind(*options_.background_image, frame_);
    if (wanted.instance_ids) frame_.instance_ids = relabelled(frame_, &scene::Part::instance_id);
    if (wanted.class_ids) frame_.class_ids = relabelled(frame_, &scene::Part::class_id);
    if (wanted.camera_normals) frame_.camera_normals = normals_for_camera(frame_);
    if (wanted.ray_distance && is_pinhole) frame_.ray_distance = pinhole_ray_distances(frame_);
    if (wanted.flow && is_pinhole) frame_.flow = optical_flow(frame_, motion, {}, [this] { return draw_elements(); });
    if (wanted.flow && !is_pinhole)
      frame_.flow = optical_flow(frame_, motion, resources_.lens.rays->directions, [this] { return std::move(seen_); });
    if (wanted.instances) frame_.instances = find_instances();

    if (!wanted.ids) frame_.ids = std::vector<uint32_t>();
    if (!wanted.depth) frame_.depth = std::vector<float>();
    if (!wanted.normals) frame_.normals = std::vector<float>();
    if (!wanted.ray_distance) frame_.ray_distance = std::vector<float>();
    return std::move(frame_);
  }

 private:
  // Of whole parts, so that the driver's numbers for their triangles are the meshes' own.
  std::vector<SeenElement> draw_elements() {
    const View view = make_view(*frame_.scene, camera_, options_.resolution, DepthBuffer::kReversed);
    const Pass pass = camera_pass(view, PassKind::kNearestSurface, options_.point_size);
    resources_.elements.begin({view.resolution, view.range.buffer, {GL_RG32UI}});
    glClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{}.data());
    resources_.frame.drawer.draw(pass, parts_in(*frame_.scene, pass.to_clip));
    return resources_.elements.read<SeenElement>(0, GL_RG_INTEGER, GL_UNSIGNED_INT, 1);
  }

  void cast_amodal_masks(std::span<const scene::Body> bodies, std::span<Instance> instances) const {
    const RayCaster caster(*resources_.lens.rays, *frame_.scene, camera_, options_.point_size);
    parallel_for(static_cast<uint32_t>(bodies.size()), [&](uint32_t i) {
      instances[i].amodal = caster.silhouette(bodies[i].parts);
      instances[i].whole_area = instances[i].amodal.area;
      instances[i].whole_box = instances[i].amodal.box;
    });
  }

  std::vector<Instance> find_instances() {
    const std::vector<scene::Body> bodies = scene::bodies_of(*frame_.scene);
    std::vector<Instance> instances;
    for (const scene::Body& body : bodies) {
      instances.push_back({.id = body.instance_id,
                           .class_id = body.class_id,
                           .name = body.name,
                           .class_name = body.class_name,
                           .pose = body.to_world});
    }
    find_visible_masks(frame_, bodies, instances);
    if (camera_.is_pinhole()) {
      draw_amodal_masks(resources_.frame.drawer, resources_.silhouettes, *frame_.scene, camera_, options_, bodies,
                        instances);
    } else {
      cast_amodal_masks(bodies, instances);
    }
    parallel_for(static_cast<uint32_t>(bodies.size()), [&](uint32_t i) {
      if (instances[i].amodal.area == 0) return;
      instances[i].box = scene::box_of(bodies[i]);
      instances[i].fingerprint = scene::fingerprint_of(bodies[i]);
    });
    std::erase_if(instances, [](const Instance& instance) { return instance.amodal.area == 0; });
    return instances;
  }

  RendererResources& resources_;
  const Camera& camera_;
  const Options& options_;
  Frame frame_;
  std::vector<SeenElement> seen_;  // Through a lens.
};

}  // namespace

Frame draw_labelled_frame(RendererResources& resources, const std::shared_ptr<const scene::Snapshot>& scene,
                          const Camera& camera, const Options& options, const Motion& motion) {
  if (options.outputs.flow && !motion.scene && !motion.camera)
    scene::fail("optical flow needs the next pose of the scene, of the camera, or of both");
  return Labeller(resources, camera, options).run(scene, motion);
}

}  // namespace penumbra::render

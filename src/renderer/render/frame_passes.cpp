// Depth, ids, normals and the shadow mask have passes of their own with one sample a pixel: an average over an edge
// would belong to no surface.
#include "render/frame_passes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <type_traits>

#include "render/ground.hpp"
#include "render/lights.hpp"
#include "render/z_fighting.hpp"

namespace penumbra::render {
namespace {

constexpr int kHardwareSamples = 4;

// Offsets in a unit square about the origin: one in each row and column, and none on average.
glm::dvec2 jitter_offset(int index, int count) {
  int stride = static_cast<int>(std::sqrt(count));
  while (std::gcd(stride, count) != 1) ++stride;
  return (glm::dvec2(index, index * stride % count) + 0.5) / static_cast<double>(count) - 0.5;
}

class FramePasses {
 public:
  FramePasses(FrameResources& resources, const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera,
              const Options& options)
      : resources_(resources),
        drawer_(resources.drawer),
        scene_(*scene),
        options_(options),
        view_(make_view(scene_, camera, options.resolution, options.depth_buffer)),
        lights_(choose_lights(scene_, options)),
        frame_{options.resolution,    camera, options.depth_buffer, scene, !options.background, camera.near.has_value(),
               camera.far.has_value()} {
    frame_.camera.near = view_.range.near;
    frame_.camera.far = view_.range.far;
  }

  Frame run() {
    const Outputs& wanted = options_.outputs;
    drawer_.set_scene(frame_.scene);
    order_ = order_draws(scene_, view_, drawer_.resident());
    if (wanted.color || wanted.linear_color || wanted.shadow_mask) {
      shadows_ = plan_shadows(scene_, view_, lights_, options_, [this] { return depth_prepass(); });
      resources_.shadow_maps.update(frame_.scene, shadows_, options_.shadows, drawer_);
    }
    set_view(view_);
    if (wanted.depth || wanted.ids || wanted.normals || wanted.albedo) draw_geometry();
    if (wanted.z_fighting) find_z_fighting(drawer_, view_, options_.point_size, frame_);
    if (wanted.shadow_mask) draw_shadow_mask();
    if (wanted.color) frame_.color = draw_color<uint8_t>();
    if (wanted.color && frame_.transparent) scene::divide_by_alpha(frame_.color);
    if (wanted.linear_color) frame_.linear_color = draw_color<float>();
    return std::move(frame_);
  }

 private:
  void set_view(const View& view, const glm::vec4& background = glm::vec4(0)) {
    FrameUniforms uniforms = make_frame_uniforms(scene_, view, lights_, shadows_, options_.ambient);
    uniforms.background = background;
    drawer_.set(uniforms);
  }

  [[nodiscard]] Pass lit_pass(const View& view, PassKind pass_kind) const {
    Pass pass = camera_pass(view, pass_kind, options_.point_size);
    pass.variant.shadows = shadows_.layers.empty() ? ShadowMode::kOff : options_.shadows;
    pass.variant.light_count = static_cast<uint8_t>(lights_.size());
    pass.variant.local_lights = std::ranges::any_of(
        lights_, [](const scene::Light& light) { return light.type != scene::LightType::kDirectional; });
    pass.variant.single_layers = shadows_.layers.size() == lights_.size();
    return pass;
  }

  void draw_parts(const Pass& pass) {
    drawer_.draw(pass, order_.front_to_back);
    drawer_.draw(pass, order_.back_to_front);
  }

  void draw_parts_and_ground(const Pass& pass, const glm::ivec4& ground) {
    // A coarse buffer can hold a surface at its farthest value, where the ground would win the tie.
    const bool ground_first = options_.depth_buffer != DepthBuffer::kReversed;
    if (options_.ground && ground_first) drawer_.draw_ground(pass, ground);
    drawer_.draw(pass, order_.front_to_back);
    if (options_.ground && !ground_first) drawer_.draw_ground(pass, ground);
    drawer_.draw(pass, order_.back_to_front);
  }

  // What the camera sees, at about every eighth pixel.
  std::vector<SeenPoint> depth_prepass() {
    const auto coarse = [](int side) { return std::max((side + 7) / 8, std::min(side, 32)); };
    View view = view_.resized({coarse(view_.resolution.width), coarse(view_.resolution.height)});
    view.range.buffer = DepthBuffer::kReversed;
    resources_.prepass.begin({view.resolution, view.range.buffer});
    draw_parts(camera_pass(view, PassKind::kDepth, 1));
    const std::vector<float> distances = resources_.prepass.read_distances(view.range);
    std::vector<SeenPoint> points;
    for (size_t i = 0; i < distances.size(); ++i) {
      const glm::dvec2 pixel(i % view.resolution.width, i / view.resolution.width);
      double distance = distances[i];
      if (distance == 0 && options_.ground) {
        const glm::dvec3 origin = view.world_point(pixel, 0);
        distance = steps_to_ground(scene_, origin, view.world_point(pixel, 1) - origin).value_or(0);
      }
      if (distance > 0) points.push_back({view.world_point(pixel, distance), distance});
    }
    return points;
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

  void draw_shadow_mask() {
    if (shadows_.layers.empty()) {
      frame_.shadow_mask.assign(view_.resolution.pixels(), 1);
      return;
    }
    resources_.mask.begin({view_.resolution, options_.depth_buffer, {GL_R32F}});
    glClearBufferfv(GL_COLOR, 0, std::array<GLfloat, 4>{1, 1, 1, 1}.data());
    draw_parts_and_ground(lit_pass(view_, PassKind::kShadowMask),
                          {0, 0, view_.resolution.width, view_.resolution.height});
    frame_.shadow_mask = resources_.mask.read<float>(0, GL_RED, GL_FLOAT, 1);
  }

  // Bytes are sRGB, and floats are linear. Either has alpha multiplied in.
  template <class Channel>
  std::vector<Channel> draw_color_once(const View& view, bool multisampled) {
    constexpr bool kLinear = std::is_floating_point_v<Channel>;
    glm::vec4 background(options_.background_color, 1);
    for (int i = 0; kLinear && i < 3; ++i) background[i] = scene::srgb_to_linear(background[i]);
    if (!options_.background) background = glm::vec4(0);
    set_view(view, background);
    Pass pass = lit_pass(view, PassKind::kColor);
    pass.variant.linear_color = kLinear;

    Target& target = resources_.color;
    target.begin({view.resolution,
                  options_.depth_buffer,
                  {kLinear ? GL_RGBA32F : GL_RGBA8},
                  multisampled ? kHardwareSamples : 0});
    glClearBufferfv(GL_COLOR, 0, &background.x);
    const bool shows_ground = options_.background || options_.shadow_in_alpha;
    draw_parts_and_ground(pass, shows_ground ? shadowed_ground(scene_, view, shadows_) : glm::ivec4(0));
    if (multisampled) target.resolve_into(resources_.resolved);
    return (multisampled ? resources_.resolved : target)
        .read<Channel>(0, GL_RGBA, kLinear ? GL_FLOAT : GL_UNSIGNED_BYTE, 4);
  }

  // Drivers differ in the numbers of samples that they offer, but all have four. Others are averages of shifted
  // pictures.
  template <class Channel>
  std::vector<Channel> draw_color() {
    const bool multisampled = options_.samples % kHardwareSamples == 0;
    const int pictures = multisampled ? options_.samples / kHardwareSamples : options_.samples;
    if (pictures == 1) return draw_color_once<Channel>(view_, multisampled);
    std::vector<float> sum(view_.resolution.pixels() * 4);
    std::vector<Channel> picture;
    for (int i = 0; i < pictures; ++i) {
      const glm::dvec2 offset = jitter_offset(i, pictures) * (multisampled ? 0.5 : 1);
      View shifted = view_;
      shifted.lens.cx += offset.x;
      shifted.lens.cy += offset.y;
      picture = draw_color_once<Channel>(shifted, multisampled);
      std::ranges::transform(sum, picture, sum.begin(), std::plus<float>());
    }
    std::ranges::transform(sum, picture.begin(), [pictures](float total) {
      const float mean = total / static_cast<float>(pictures);
      return static_cast<Channel>(std::is_integral_v<Channel> ? std::round(mean) : mean);
    });
    return picture;
  }

  FrameResources& resources_;
  SceneDrawer& drawer_;
  const scene::Snapshot& scene_;
  const Options& options_;
  View view_;
  std::vector<scene::Light> lights_;
  DrawOrder order_;
  ShadowPlan shadows_;
  Frame frame_;
};

}  // namespace

Frame draw_frame(FrameResources& resources, const std::shared_ptr<const scene::Snapshot>& scene, const Camera& camera,
                 const Options& options) {
  return FramePasses(resources, scene, camera, options).run();
}

}  // namespace penumbra::render

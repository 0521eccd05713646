// First the maps of the lights and the dome, then each pixel's shares of their light, and then the picture.
#include "render/lighting/lit_passes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <type_traits>

#include "render/ground.hpp"
#include "render/labels/backdrop.hpp"
#include "render/lighting/refraction_source.hpp"
#include "render/lighting/srgb_pictures.hpp"
#include "render/lights.hpp"

namespace penumbra::render {
namespace {

constexpr int kHardwareSamples = 4;

// Offsets in a unit square about the origin: one in each row and column, and none on average.
glm::dvec2 jitter_offset(int index, int count) {
  int stride = static_cast<int>(std::sqrt(count));
  while (std::gcd(stride, count) != 1) ++stride;
  return (glm::dvec2(index, index * stride % count) + 0.5) / static_cast<double>(count) - 0.5;
}

class LitPasses {
 public:
  LitPasses(LitResources& resources, SceneDrawer& drawer, const View& view, const DrawOrder& order,
            const Options& options, Frame& frame)
      : resources_(resources),
        drawer_(drawer),
        view_(view),
        order_(order),
        options_(options),
        frame_(frame),
        scene_(*frame.scene),
        surroundings_(resources.environment.choose(options.hdri_file)),
        to_room_(world_to_room(scene_.up, options.hdri_rotation)),
        lighting_(choose_lighting(scene_, options, surroundings_.sources)),
        whole_picture_(0, 0, view.resolution.width, view.resolution.height) {}

  void run(const std::optional<Dome>& shared_dome) {
    const Outputs& wanted = options_.outputs;
    const bool colored = wanted.color || wanted.linear_color;
    const bool has_extent = !scene_.bounds.empty() && scene_.bounds.radius() > 0;
    const bool occludes =
        has_extent && colored && options_.ambient_occlusion && !options_.plain && options_.ambient > 0;
    if (colored || wanted.shadow_mask) draw_shadow_maps();
    if (occludes || (has_extent && wanted.ambient_occlusion)) {
      dome_ = shared_dome ? *shared_dome : fit_dome(scene_, view_, to_room_, [this] { return seen_points(); });
      resources_.dome_maps.update(frame_.scene, *dome_, drawer_);
    }
    variant_ = frame_variant(occludes);
    if (wanted.shadow_mask) frame_.shadow_mask = draw_shadow_mask();
    if (wanted.ambient_occlusion) frame_.ambient_occlusion = draw_occlusion();
    if (colored && (variant_.occlusion || variant_.shared_light)) draw_shares(variant_);
    if (colored) prepare_textures();
    if (wanted.linear_color) frame_.linear_color = draw_color<float>();
    if (!wanted.color) return;
    lighting_ = choose_lighting(scene_, options_, surroundings_.sources, true);
    frame_.color = draw_color<uint8_t>();
    if (frame_.transparent) divide_by_alpha_in_linear_light(frame_.color);
  }

 private:
  void draw_shadow_maps() {
    const std::span casting = std::span(lighting_.lights).first(std::min(lighting_.lights.size(), kMaxShadowLights));
    shadows_ = plan_shadows(scene_, view_, casting, options_, lighting_.shadows, [this] { return seen_points(); });
    resources_.shadow_maps.update(frame_.scene, shadows_, lighting_.shadows, drawer_);
  }

  // What the camera sees, at about every eighth pixel.
  std::vector<SeenPoint> seen_points() {
    if (seen_) return *seen_;
    const auto coarse = [](int side) { return std::max((side + 7) / 8, std::min(side, 32)); };
    View view = view_.resized({coarse(view_.resolution.width), coarse(view_.resolution.height)});
    view.range.buffer = DepthBuffer::kReversed;
    resources_.prepass.begin({view.resolution, view.range.buffer});
    const Pass pass = camera_pass(view, PassKind::kDepth, 1);
    drawer_.draw(pass, order_.front_to_back);
    drawer_.draw(pass, order_.back_to_front);
    const std::vector<float> distances = resources_.prepass.read_distances(view.range);
    std::vector<SeenPoint>& points = seen_.emplace();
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

  [[nodiscard]] Variant frame_variant(bool occludes) const {
    const std::vector<scene::Light>& lights = lighting_.lights;
    const glm::dvec3 eye = view_.to_world[3];
    const ShadowMode shadows = shadows_.layers.empty() ? ShadowMode::kOff : lighting_.shadows;
    Variant variant = camera_pass(view_, PassKind::kColor, 0).variant;
    variant.orthographic = view_.range.orthographic;
    variant.tone_mapping = options_.tone_mapping;
    variant.plain = options_.plain;
    variant.glass = refracts_light(options_) ? Glass::kRefracting : Glass::kClearSheet;
    variant.shadows = shadows;
    variant.light_count = static_cast<uint8_t>(std::min(lights.size(), kMaxShadowLights));
    variant.further_lights = lights.size() > kMaxShadowLights;
    variant.local_lights = std::ranges::any_of(
        lights, [](const scene::Light& light) { return light.type != scene::LightType::kDirectional; });
    variant.single_layers = shadows_.layers.size() == variant.light_count && !shadows_.layers.empty() &&
                            shadows_.layers.back().light + 1 == variant.light_count;
    variant.tinted = shadows_.tinted;
    variant.occlusion = occludes;
    variant.shared_light = shadows == ShadowMode::kSoft;
    variant.ground = options_.ground && !scene_.bounds.empty() &&
                     (view_.range.orthographic ? glm::dot(glm::dvec3(view_.to_world[2]), scene_.up) >= 0
                                               : glm::dot(eye, scene_.up) > ground_height(scene_));
    // A model's own lights were not placed with our ground in mind, and would throw shadows far out of the picture.
    variant.short_shadows =
        occludes && lighting_.is_models_own && options_.hdri_file.empty() && options_.shadows == ShadowMode::kAuto;
    variant.maybe_indoors =
        dome_ && (dome_->is_cropped || eye == glm::clamp(eye, scene_.bounds.min, scene_.bounds.max));
    return variant;
  }

  [[nodiscard]] Pass pass_of(const View& view, const Variant& variant) const {
    Pass pass = camera_pass(view, variant.pass_kind, options_.point_size);
    pass.variant = variant;
    return pass;
  }

  void set_view(const View& view) {
    const double exposure = std::exp2(options_.exposure.value_or(0));
    FrameUniforms uniforms = make_frame_uniforms(scene_, view);
    uniforms.set_surroundings(view, surroundings_, to_room_, options_.ambient, exposure);
    uniforms.set_lights(view, lighting_.lights, shadows_, exposure);
    if (dome_) uniforms.set_dome(view, *dome_, resources_.dome_maps.lift());
    drawer_.set(uniforms);
    if (!variant_.further_lights) return;
    std::vector<FrameUniforms::Light> rows;
    for (const scene::Light& light : std::span(lighting_.lights).subspan(kMaxShadowLights))
      rows.push_back(light_uniforms(light, view, exposure));
    bind_texture(Unit::kFurtherLights, GL_TEXTURE_2D, resources_.further_lights, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, sizeof rows[0] / sizeof(glm::vec4), static_cast<GLsizei>(rows.size()), 0,
                 GL_RGBA, GL_FLOAT, rows.data());
  }

  // Where the picture shows shade on the ground.
  [[nodiscard]] glm::ivec4 shaded_ground(const View& view, const Variant& variant) const {
    const bool is_shown = variant.pass_kind == PassKind::kOcclusion ||
                          (lighting_.shadows != ShadowMode::kOff && (options_.background || options_.shadow_in_alpha));
    if (!variant.ground || !is_shown) return glm::ivec4(0);
    const glm::ivec4 shadowed = variant.short_shadows ? glm::ivec4(0) : shadowed_ground(scene_, view, shadows_);
    return variant.occlusion ? joined(shadowed, occluded_ground(scene_, view, kGroundShadeReach * dome_->radius))
                             : shadowed;
  }

  void draw_parts(const Pass& pass, const glm::ivec4& ground) {
    const auto draw_behind = [&] {
      Variant variant = pass.variant;
      variant.subject = options_.hdri_skybox ? Subject::kSky : Subject::kPicture;
      if (pass.variant.pass_kind == PassKind::kColor && (options_.hdri_skybox || options_.background_image))
        drawer_.draw_screen(variant, whole_picture_);
      variant.subject = Subject::kGround;
      drawer_.draw_screen(variant, ground);
    };
    // A coarse buffer can hold a surface at its farthest value, where the ground would win the tie.
    const bool behind_first = options_.depth_buffer != DepthBuffer::kReversed;
    if (behind_first) draw_behind();
    drawer_.draw(pass, order_.front_to_back);
    if (!behind_first) draw_behind();
    drawer_.draw(pass, order_.back_to_front);
  }

  std::vector<float> draw_mask(const Variant& variant, bool with_ground) {
    set_view(view_);
    resources_.mask.begin({view_.resolution, options_.depth_buffer, {GL_R32F}});
    glClearBufferfv(GL_COLOR, 0, std::array<GLfloat, 4>{1, 1, 1, 1}.data());
    draw_parts(pass_of(view_, variant), with_ground ? whole_picture_ : glm::ivec4(0));
    return resources_.mask.read<float>(0, GL_RED, GL_FLOAT, 1);
  }

  std::vector<float> draw_shadow_mask() {
    if (shadows_.layers.empty()) return std::vector<float>(view_.resolution.pixels(), 1);
    Variant variant = variant_;
    variant.pass_kind = PassKind::kShadowMask;
    variant.occlusion = variant.shared_light = false;
    return draw_mask(variant, options_.ground);
  }

  std::vector<float> draw_occlusion() {
    if (!dome_) return std::vector<float>(view_.resolution.pixels(), 1);
    Variant variant = variant_;
    variant.pass_kind = PassKind::kOcclusion;
    variant.shadows = ShadowMode::kOff;
    variant.occlusion = true;
    variant.shared_light = false;
    draw_shares(variant);
    return draw_mask(variant, variant.ground);
  }

  // Shade is smooth, so a large picture has it at a smaller size, unless the light is small or more samples ask for
  // more.
  [[nodiscard]] View view_for_shares(const Variant& variant, double enough_pixels, double least_scale) const {
    const bool is_sharp = variant.shared_light && !is_wide(lighting_.lights.front());
    const double scale =
        std::max(std::sqrt(enough_pixels / static_cast<double>(view_.resolution.pixels())), least_scale) *
        (options_.samples > kHardwareSamples ? 2 : 1);
    const auto scaled = [scale](int side) { return static_cast<int>(std::ceil(side * scale)); };
    View view = is_sharp || scale > 0.9
                    ? view_
                    : view_.resized({scaled(view_.resolution.width), scaled(view_.resolution.height)});
    view.range.buffer = DepthBuffer::kReversed;
    return view;
  }

  void draw_shares(const Variant& variant) {
    View view = view_for_shares(variant, 640 * 360, 0.5);
    set_view(view);
    resources_.shares.draw_for_model(drawer_, view, order_, variant, pixels_of(scene_.bounds, view));
    if (!variant.ground) return;
    view = view_for_shares(variant, 320 * 180, 0.25);
    set_view(view);
    resources_.shares.draw_for_ground(drawer_, view, variant, shaded_ground(view, variant));
  }

  void prepare_textures() {
    EnvironmentMaps& environment = resources_.environment;
    environment.prepare_reflectance_table(std::ranges::any_of(
        scene_.parts, [](const scene::Part& part) { return part.material->sheen_color != glm::vec3(0); }));
    if (!options_.plain) environment.prepare_reflections(drawer_);
    if (options_.hdri_skybox) environment.prepare_sky();
    if (!options_.background_image) return;
    Frame cropped{.resolution = view_.resolution, .color = std::vector<uint8_t>(4 * view_.resolution.pixels())};
    put_behind(*options_.background_image, cropped);
    bind_texture(Unit::kPanorama, GL_TEXTURE_2D, resources_.background, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, view_.resolution.width, view_.resolution.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, cropped.color.data());
  }

  // Bytes are sRGB, and floats are linear. Either has alpha multiplied in, in linear light.
  template <class Channel>
  std::vector<Channel> draw_color_once(const View& view, bool multisampled) {
    constexpr bool kLinear = std::is_floating_point_v<Channel>;
    constexpr GLenum kFormat = kLinear ? GL_RGBA32F : GL_SRGB8_ALPHA8;
    const glm::vec4 background =
        options_.background ? glm::vec4(scene::srgb_to_linear(glm::vec3(options_.background_color)), 1) : glm::vec4(0);
    set_view(view);
    Target& target = resources_.color;
    RefractionSource source(resources_.backdrop, target, view, kFormat);
    Pass pass = pass_of(view, variant_);
    pass.variant.linear_color = kLinear;
    pass.before_blending = [&source](const scene::Part& part, Glass glass) { source.prepare_for(part, glass); };

    const gl::Enabled encoding(GL_FRAMEBUFFER_SRGB);
    target.begin({view.resolution, options_.depth_buffer, {kFormat}, multisampled ? kHardwareSamples : 0});
    glClearBufferfv(GL_COLOR, 0, &background.x);
    draw_parts(pass, shaded_ground(view, variant_));
    if (multisampled) target.resolve_into(resources_.resolved);
    glDisable(GL_FRAMEBUFFER_SRGB);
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
    PictureMean mean(view_.resolution.pixels());
    for (int i = 0; i < pictures; ++i) {
      const glm::dvec2 offset = jitter_offset(i, pictures) * (multisampled ? 0.5 : 1);
      View shifted = view_;
      shifted.lens.cx += offset.x;
      shifted.lens.cy += offset.y;
      mean.add(draw_color_once<Channel>(shifted, multisampled), 1.0F / static_cast<float>(pictures));
    }
    if constexpr (std::is_floating_point_v<Channel>) {
      return mean.linear();
    } else {
      return mean.encoded();
    }
  }

  LitResources& resources_;
  SceneDrawer& drawer_;
  const View& view_;
  const DrawOrder& order_;
  const Options& options_;
  Frame& frame_;
  const scene::Snapshot& scene_;
  const Surroundings& surroundings_;
  glm::dmat3 to_room_;
  Lighting lighting_;
  glm::ivec4 whole_picture_;
  std::optional<std::vector<SeenPoint>> seen_;
  ShadowPlan shadows_;
  std::optional<Dome> dome_;
  Variant variant_;  // What all of its passes share.
};

}  // namespace

void draw_lit_outputs(LitResources& resources, SceneDrawer& drawer, const View& view, const DrawOrder& order,
                      const Options& options, const std::optional<Dome>& shared_dome, Frame& frame) {
  LitPasses(resources, drawer, view, order, options, frame).run(shared_dome);
}

}  // namespace penumbra::render

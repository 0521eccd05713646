// Every light has layers that hold all of the model. Finer ones, fitted to a coarse sample of what the camera sees,
// are laid over them (after Lauritzen, Salvi and Lefohn, "Sample distribution shadow maps", 2011). A surface that
// the sample missed thus has a coarser shadow, but never none.
#include "render/shadow_fit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "render/draw_order.hpp"

namespace penumbra::render {
namespace {

using scene::Box;

// A filter reaches 2.5 texels, so an edge is then blurred over about 4 pixels to each side.
constexpr double kCoarsestPixelsPerTexel = 1.5;
constexpr size_t kMaxCascades = 6;
constexpr size_t kCubeFaces = 6;
constexpr size_t kMaxFineLayers = 12;

// A projection as seen from a light, before it is cropped. Where w is 1, x and y are in model units.
struct LightProjection {
  glm::dmat4 to_plane{1};
  double spread = 0;
  bool warped = false;
};

// Nothing for a point behind the light.
std::optional<glm::dvec3> project_point(const glm::dmat4& projection, const glm::dvec3& point) {
  const glm::dvec4 clip = projection * glm::dvec4(point, 1);
  return clip.w > 0 ? std::optional(glm::dvec3(clip) / clip.w) : std::nullopt;
}

Box overlap_of(const Box& a, const Box& b) { return {glm::max(a.min, b.min), glm::min(a.max, b.max)}; }

// The box of the model after a projection that has all of it in front.
Box projected_model(const scene::Snapshot& scene, const glm::dmat4& projection) {
  const auto add_corners = [](Box& into, const Box& box, const glm::dmat4& matrix) {
    for (const glm::dvec3& corner : box.corners()) {
      const std::optional<glm::dvec3> point = project_point(matrix, corner);
      into.add(point ? Box{*point, *point} : Box{Box().max, Box().min});
    }
  };
  Box whole;
  add_corners(whole, scene.bounds, projection);
  Box parts;
  for (const scene::Part& part : scene.parts) add_corners(parts, part.local_bounds, projection * part.to_world);
  const Box both = overlap_of(whole, parts);
  return both.empty() ? whole : both;  // Rounding can part two flat boxes.
}

int default_map_size(Resolution resolution, size_t layers) {
  constexpr size_t kTexelBudget = size_t{32} << 20U;
  const auto wanted = static_cast<size_t>(std::max(resolution.width, resolution.height)) * 3 / 2;
  size_t size = std::clamp<size_t>(std::bit_ceil(wanted), 256, 4096);
  while (layers * size * size > kTexelBudget) size /= 2;
  return static_cast<int>(size);
}

// A light's view of the whole model: one projection, or the faces of a cube.
struct Coverage {
  std::vector<LightProjection> projections;
  Box window;  // The same in each; only x and y count.
  bool holds_every_caster = true;
};

Coverage directional_coverage(const scene::Snapshot& scene, const scene::Light& light, double radius) {
  const glm::dmat4 to_light = glm::inverse(scene::frame_towards(scene.bounds.centre(), light.direction, scene.up));
  const Box box = projected_model(scene, to_light);
  // Room behind the model for its polygon offset.
  const double farthest = box.min.z - radius / 4;
  const double depth = box.max.z + radius / 100 - farthest;
  glm::dmat4 to_depth(1);
  to_depth[2].z = 1 / depth;
  to_depth[3].z = -farthest / depth;
  constexpr double kWidestDegrees = 120;
  return {{{to_depth * to_light, std::tan(glm::radians(std::min(light.size, kWidestDegrees)) / 2) * depth}}, box};
}

// Depth is near / distance, so that there is no far plane.
LightProjection local_projection(const scene::Light& light, const glm::dvec3& axis, const glm::dvec3& up, double near) {
  glm::dmat4 projection(1);
  projection[2] = {0, 0, 0, -1};
  projection[3] = {0, 0, near, 0};
  return {projection * glm::inverse(scene::frame_towards(light.position, axis, up)), light.size / 2 / near};
}

Coverage local_coverage(const scene::Snapshot& scene, const scene::Light& light, double radius) {
  constexpr double kLeastCosine = 0.5;  // One map serves up to 60 degrees from its axis.
  const glm::dvec3 nearest = glm::clamp(light.position, scene.bounds.min, scene.bounds.max);
  const double near = std::max(glm::distance(nearest, light.position) * kLeastCosine * 0.9, radius * 1e-5);
  const glm::dvec3 towards = glm::normalize(scene.bounds.centre() - light.position);
  double model_cosine = 1;
  for (const glm::dvec3& corner : scene.bounds.corners()) {
    const double cosine = glm::dot(glm::normalize(corner - light.position), towards);
    model_cosine = cosine > 0 ? std::min(model_cosine, cosine) : 0;
  }
  const double cone = glm::radians(light.outer_cone_degrees);
  if (light.type == scene::LightType::kSpot && std::cos(cone) >= std::max(kLeastCosine, model_cosine)) {
    const glm::dvec3 half(std::tan(cone));
    return {{local_projection(light, light.direction, scene.up, near)}, {-half, half}, false};
  }
  if (model_cosine >= kLeastCosine) {
    const LightProjection projection = local_projection(light, towards, scene.up, near);
    return {{projection}, projected_model(scene, projection.to_plane)};
  }
  Coverage cube{{}, {glm::dvec3(-1), glm::dvec3(1)}, false};
  for (size_t face = 0; face < kCubeFaces; ++face) {
    glm::dvec3 axis(0);
    axis[static_cast<int>(face / 2)] = face % 2 == 0 ? 1 : -1;
    cube.projections.push_back(local_projection(light, axis, {0, 1, 0}, near));
  }
  return cube;
}

class ShadowPlanner {
 public:
  ShadowPlanner(const scene::Snapshot& scene, const View& view, const Options& options, ShadowMode mode,
                const std::function<std::vector<SeenPoint>()>& look)
      : scene_(scene), view_(view), options_(options), mode_(mode), look_(look), radius_(scene.bounds.radius()) {}

  ShadowPlan run(std::span<const scene::Light> lights) {
    std::vector<Coverage> coverages;
    size_t whole_layers = 0;
    for (const scene::Light& light : lights) {
      const bool directional = light.type == scene::LightType::kDirectional;
      Coverage coverage = (directional ? directional_coverage : local_coverage)(scene_, light, radius_);
      if (whole_layers + coverage.projections.size() > kMaxShadowLayers - kMaxFineLayers) break;
      whole_layers += coverage.projections.size();
      coverages.push_back(std::move(coverage));
    }
    plan_.tinted = whole_layers > 0 && std::ranges::any_of(scene_.parts, [](const scene::Part& part) {
                     return is_blended(*part.material);
                   });
    // Translucent casters add two textures to each layer, and are shaded in both.
    const size_t cost = whole_layers * (plan_.tinted ? 4 : 1);
    plan_.map_size = options_.shadow_map_size > 0
                         ? options_.shadow_map_size
                         : default_map_size(view_.resolution, cost) /
                               (mode_ == ShadowMode::kSoft && std::ranges::all_of(lights, is_wide) ? 2 : 1);
    plan_.reach_texels = std::min(mode_ == ShadowMode::kStochastic ? 8.0 : 3.0, plan_.map_size / 4.0);
    fine_layers_left_ = kMaxFineLayers;
    for (light_index_ = 0; light_index_ < coverages.size(); ++light_index_)
      add_light(lights[light_index_], coverages[light_index_]);
    return std::move(plan_);
  }

 private:
  struct Cascades {
    std::vector<ShadowLayer> layers;  // The nearest last.
    double pixels_per_texel = 0;      // The worst.
  };

  void add_light(const scene::Light& light, const Coverage& coverage) {
    // Low light draws texels out along the ground.
    constexpr double kLowestSine = 0.08;
    const bool directional = light.type == scene::LightType::kDirectional;
    stretch_ = directional ? 0.7 / std::clamp(std::abs(glm::dot(light.direction, scene_.up)), kLowestSine, 0.7) : 1;
    coarsest_ = kCoarsestPixelsPerTexel * (mode_ == ShadowMode::kSoft && is_wide(light) ? 5 : 1);
    const size_t first = plan_.layers.size();
    for (const LightProjection& projection : coverage.projections) {
      ShadowLayer& layer = plan_.layers.emplace_back(crop(projection, coverage.window, directional ? 1 : 1.0 / 3));
      if (coverage.holds_every_caster) layer.margin = {0, 0};  // Its edge texels are empty, and lookups clamp to them.
    }
    if (options_.shadow_fit == ShadowFit::kFitted) return;
    for (size_t i = 0; i < coverage.projections.size(); ++i) {
      const ShadowLayer whole = plan_.layers[first + i];
      if (options_.shadow_fit == ShadowFit::kAuto && is_fine_everywhere(whole)) continue;
      const std::vector<SeenPoint> points = seen_in(whole);
      if (points.empty() || fine_layers_left_ == 0) continue;
      const LightProjection& projection = coverage.projections[i];
      const std::vector<ShadowLayer> fine =
          options_.shadow_fit == ShadowFit::kPerspective
              ? std::vector{crop_to(directional ? warp(projection, light, points) : projection, points)}
              : choose_cascades(projection, whole, points, coverage.projections.size() == 1 ? kMaxCascades : 2);
      plan_.layers.insert(plan_.layers.end(), fine.begin(), fine.end());
      fine_layers_left_ -= fine.size();
    }
  }

  // A layer that shows `window`, and around it as much as the filter reaches: at most that share of its side.
  [[nodiscard]] ShadowLayer crop(const LightProjection& projection, const Box& window, double widest_penumbra) const {
    constexpr double kMaxAspect = 16;
    const double longest = std::max({window.size().x, window.size().y, 1e-30});
    const glm::dvec2 size = glm::max(glm::dvec2(window.size()), longest / kMaxAspect);
    // The ground lies somewhat beyond depth 0.
    const double penumbra =
        mode_ == ShadowMode::kSoft ? std::min(1.1 * projection.spread, longest * widest_penumbra) : 0;
    const glm::dvec2 span = (size + 2 * penumbra) / (1 - 2 * plan_.reach_texels / plan_.map_size);
    glm::dmat4 to_clip(1);
    to_clip[0].x = 2 / span.x;
    to_clip[1].y = 2 / span.y;
    to_clip[3] = {-2.0 * glm::dvec2(window.centre()) / span, 0, 1};
    // A little less than the border, so that the faces of a cube overlap.
    const glm::dvec2 margin = 0.95 * (span - size) / (2.0 * span);
    return {
        light_index_,     to_clip * projection.to_plane, span, margin, projection.spread, penumbra / projection.spread,
        projection.warped};
  }

  // Allows for what lies between the points.
  [[nodiscard]] ShadowLayer crop_to(const LightProjection& projection, std::span<const SeenPoint> points) const {
    constexpr double kPixelsBetweenPoints = 8;
    constexpr double kSlack = 0.04;
    Box window;
    for (const SeenPoint& point : points) {
      const glm::dvec4 clip = projection.to_plane * glm::dvec4(point.position, 1);
      const double between = kPixelsBetweenPoints * view_.pixel_size(point.distance);
      const glm::dvec3 around(between, between / (projection.warped ? clip.w : stretch_), 0);
      window.add(Box{(glm::dvec3(clip) - around) / clip.w, (glm::dvec3(clip) + around) / clip.w});
    }
    return crop(projection, {window.min - window.size() * kSlack, window.max + window.size() * kSlack}, 1.0 / 3);
  }

  [[nodiscard]] double pixels_per_texel(const ShadowLayer& layer, const SeenPoint& point) const {
    const double w = (layer.to_clip * glm::dvec4(point.position, 1)).w;
    return std::max(layer.span.x, layer.span.y * stretch_) * w / plan_.map_size / view_.pixel_size(point.distance);
  }

  [[nodiscard]] double pixels_per_texel(const ShadowLayer& layer, std::span<const SeenPoint> points) const {
    double worst = 0;
    for (const SeenPoint& point : points) worst = std::max(worst, pixels_per_texel(layer, point));
    return worst;
  }

  [[nodiscard]] bool is_fine_everywhere(const ShadowLayer& layer) const {
    return std::ranges::all_of(scene_.bounds.corners(), [&](const glm::dvec3& corner) {
      return pixels_per_texel(layer, SeenPoint{corner, view_.range.near}) <= coarsest_;
    });
  }

  // The nearest first.
  std::vector<SeenPoint> seen_in(const ShadowLayer& layer) {
    if (!seen_) {
      seen_ = look_();
      std::ranges::stable_sort(*seen_, {}, &SeenPoint::distance);
    }
    std::vector<SeenPoint> inside;
    for (const SeenPoint& point : *seen_) {
      const std::optional<glm::dvec3> clip = project_point(layer.to_clip, point.position);
      if (clip && std::abs(clip->x) <= 1 && std::abs(clip->y) <= 1) inside.push_back(point);
    }
    return inside;
  }

  // Slices of equal ratio in distance, so that each has the same texels to a pixel.
  [[nodiscard]] Cascades slice(const LightProjection& projection, std::span<const SeenPoint> points,
                               size_t count) const {
    const double near = points.front().distance;
    const double far = points.back().distance;
    const auto boundary = [&](double index) {
      const double share = index / static_cast<double>(count);
      return view_.range.orthographic ? std::lerp(near, far, share) : near * std::pow(far / near, share);
    };
    constexpr double kOverlap = 0.12;
    Cascades cascades;
    for (size_t i = count; i-- > 0;) {
      const auto index = static_cast<double>(i);
      const std::span slice(std::ranges::lower_bound(points, boundary(index - kOverlap), {}, &SeenPoint::distance),
                            std::ranges::upper_bound(points, boundary(index + 1 + kOverlap), {}, &SeenPoint::distance));
      if (slice.empty()) continue;
      cascades.layers.push_back(crop_to(projection, slice));
      cascades.pixels_per_texel = std::max(cascades.pixels_per_texel, pixels_per_texel(cascades.layers.back(), slice));
    }
    return cascades;
  }

  // The fewest that are fine enough, or beyond which more gain little.
  [[nodiscard]] std::vector<ShadowLayer> choose_cascades(const LightProjection& projection, const ShadowLayer& whole,
                                                         std::span<const SeenPoint> points, size_t most) const {
    constexpr double kWorthwhileGain = 1.25;
    most = std::min(most, fine_layers_left_);
    Cascades best = options_.shadow_fit == ShadowFit::kCascaded ? slice(projection, points, std::min<size_t>(3, most))
                                                                : Cascades{{}, pixels_per_texel(whole, points)};
    for (size_t count = best.layers.size() + 1; count <= most && best.pixels_per_texel > coarsest_; ++count) {
      Cascades more = slice(projection, points, count);
      if (more.pixels_per_texel * kWorthwhileGain < best.pixels_per_texel) best = std::move(more);
    }
    return best.layers;
  }

  // Wimmer, Scherzer and Purgathofer, "Light space perspective shadow maps", 2004: a perspective that looks across
  // the light's rays, the way the camera does, and so gives more texels to what is near the camera.
  [[nodiscard]] LightProjection warp(const LightProjection& plain, const scene::Light& light,
                                     std::span<const SeenPoint> points) const {
    const glm::dvec3 forward = -view_.to_world[2];
    const double sine = glm::length(glm::cross(forward, light.direction));
    if (view_.range.orthographic || sine < 0.05) return plain;
    const glm::dmat4 to_light = glm::inverse(scene::frame_towards(view_.to_world[3], light.direction, forward));
    double start = std::numeric_limits<double>::infinity();
    for (const SeenPoint& point : points) start = std::min(start, scene::transform_point(to_light, point.position).y);
    const double near = points.front().distance;
    const double apex = (near + std::sqrt(near * points.back().distance)) / sine;

    glm::dmat4 rows = glm::transpose(to_light);
    rows[1].w -= start;
    rows[2] = glm::transpose(plain.to_plane)[2] / 2.0;  // Halved, because w falls below 1 in the border.
    rows[3] += rows[1] / apex;
    return {glm::transpose(rows), plain.spread * 2, true};
  }

  const scene::Snapshot& scene_;
  const View& view_;
  const Options& options_;
  ShadowMode mode_;
  const std::function<std::vector<SeenPoint>()>& look_;
  double radius_;
  std::optional<std::vector<SeenPoint>> seen_;
  ShadowPlan plan_;
  size_t fine_layers_left_ = 0;
  size_t light_index_ = 0;
  double stretch_ = 1;
  double coarsest_ = 0;  // Pixels for each texel.
};

}  // namespace

ShadowPlan plan_shadows(const scene::Snapshot& scene, const View& view, std::span<const scene::Light> lights,
                        const Options& options, ShadowMode mode, const std::function<std::vector<SeenPoint>()>& look) {
  if (mode == ShadowMode::kOff || scene.bounds.empty() || scene.bounds.radius() == 0) return {};
  return ShadowPlanner(scene, view, options, mode, look).run(lights);
}

}  // namespace penumbra::render

// An FBX camera has a film of one shape, and takes pictures of another.
#include "readers/fbx/fbx.hpp"

namespace penumbra::scene::fbx {
namespace {

enum ApertureMode : uint8_t { kBothAngles, kHorizontalAngle, kVerticalAngle, kFocalLength };
enum GateFit : uint8_t { kFitNone, kFitVertical, kFitHorizontal, kFitFill, kFitOverscan };

// 0 if the camera does not say.
double picture_aspect(const Object& camera) {
  enum AspectMode : uint8_t { kWindowSize, kFixedRatio, kFixedResolution, kFixedWidth, kFixedHeight };
  if (!camera.has_own("AspectWidth") && !camera.has_own("AspectHeight")) return 0;
  const double width = camera.number("AspectWidth", 320);
  const double height = camera.number("AspectHeight", 200);
  const int mode = camera.choice("AspectRatioMode", kWindowSize);
  return mode == kFixedRatio || mode == kFixedHeight ? width : mode == kFixedWidth ? 1 / height : width / height;
}

// The tangents of half the angles across the film.
glm::dvec2 film_tangents(const Object& camera, double aspect) {
  constexpr double kMillimetresPerInch = 25.4;
  const auto tangent = [&camera](const char* key) { return std::tan(glm::radians(camera.number(key, 40)) / 2); };
  const bool has_film = camera.property("FilmWidth") || !(aspect > 0);
  const glm::dvec2 film(camera.number("FilmWidth", 0.816), camera.number("FilmHeight", 0.612));
  const double film_aspect = has_film ? film.x / film.y : aspect;
  const int implied = camera.has_own("FieldOfView")    ? kVerticalAngle
                      : camera.has_own("FieldOfViewY") ? kBothAngles
                                                       : kFocalLength;
  switch (camera.choice("ApertureMode", implied)) {
    case kBothAngles:
      return {tangent("FieldOfViewX"), tangent("FieldOfViewY")};
    case kHorizontalAngle:
      return tangent("FieldOfView") * glm::dvec2(1, 1 / film_aspect);
    case kVerticalAngle:
      return tangent("FieldOfView") * glm::dvec2(film_aspect, 1);
    default:
      return film * kMillimetresPerInch / (2 * camera.number("FocalLength", 35));
  }
}

// Blender's zoom is in metres. That of Autodesk's programs is in steps of 30 units.
double orthographic_width(const Document& document, const Object& camera) {
  const Record& root = document.root();
  const bool is_blender = root["Creator"].word().starts_with("Blender") ||
                          root["FBXHeaderExtension"]["Creator"].word().starts_with("Blender");
  return std::abs(camera.number("OrthoZoom", 1)) *
         (is_blender ? 100 / document.settings().number("UnitScaleFactor", 1) : 30);
}

}  // namespace

// Its clipping planes are not read: programs write their defaults whether or not they clip.
Lens read_lens(const Document& document, const Object& camera) {
  Lens lens{.aspect = picture_aspect(camera)};
  const glm::dvec2 film = film_tangents(camera, lens.aspect);
  if (!(lens.aspect > 0)) lens.aspect = film.x / film.y;
  const double by_width = film.x / lens.aspect;
  const int fit = camera.choice("GateFit", kFitNone);
  const bool fits_width =
      fit == kFitHorizontal || (fit == kFitNone && camera.choice("ApertureMode", kVerticalAngle) == kHorizontalAngle);
  const double tangent = fits_width            ? by_width
                         : fit == kFitFill     ? std::min(by_width, film.y)
                         : fit == kFitOverscan ? std::max(by_width, film.y)
                                               : film.y;
  if (tangent > 0) lens.view_angle_degrees = glm::degrees(2 * std::atan(tangent));
  if (camera.choice("CameraProjectionType", 0) == 1) {
    lens.orthographic_height =
        orthographic_width(document, camera) / (fit == kFitVertical ? 1 : std::max(1.0, lens.aspect));
  }
  return lens;
}

// It looks down its node's +X axis, or at the node that is its target.
glm::dmat4 camera_transform(const Object& node) {
  if (const Object* target = node.input_to("LookAtProperty")) {
    const glm::dmat4 world = world_transform(node);
    const Object* above = node.input_to("UpVectorProperty");
    const glm::dvec3 up = above ? world_transform(*above)[3] - world[3] : world[1];
    const glm::dmat4 aimed = glm::inverse(world) * frame_towards(world[3], world_transform(*target)[3] - world[3], up);
    if (is_finite(aimed)) return aimed;
  }
  return frame_towards(glm::dvec3(0), {1, 0, 0}, {0, 1, 0});
}

}  // namespace penumbra::scene::fbx

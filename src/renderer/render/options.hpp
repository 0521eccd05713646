// Everything about a picture but its scene and camera.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "render/camera.hpp"

namespace penumbra::render {

// Each enumeration has its names beside it, in the same order. docs/depth.md and docs/shadows.md explain them.
enum class Driver : uint8_t { kPenumbra, kSystem };
inline constexpr std::array<std::string_view, 2> kDriverNames{"penumbra", "system"};

inline constexpr std::array<std::string_view, 2> kPoseAxesNames{"opengl", "opencv"};
inline constexpr std::array<std::string_view, 3> kLensModelNames{"perspective", "fisheye", "equirectangular"};
inline constexpr std::array<std::string_view, 3> kCameraFitNames{"view", "orbit", "sphere"};

enum class DepthBuffer : uint8_t { kNone, kZ8, kZ16, kZ24, kZ32, kZ32F, kReversed, kW };
inline constexpr std::array<std::string_view, 8> kDepthBufferNames{"none", "z8",   "z16",      "z24",
                                                                   "z32",  "z32f", "reversed", "w"};

enum class ShadowMode : uint8_t { kOff, kHard, kPcf1, kPcf4, kPcf16, kStochastic, kSoft, kAuto };
inline constexpr std::array<std::string_view, 8> kShadowModeNames{"off",   "hard",       "pcf1", "pcf4",
                                                                  "pcf16", "stochastic", "soft", "auto"};

enum class ShadowFit : uint8_t { kAuto, kFitted, kCascaded, kPerspective };
inline constexpr std::array<std::string_view, 4> kShadowFitNames{"auto", "fitted", "cascaded", "perspective"};

enum class ToneMapping : uint8_t { kPhoto, kNeutral, kFilmic, kNone };
inline constexpr std::array<std::string_view, 4> kToneMappingNames{"photo", "neutral", "filmic", "none"};

inline constexpr size_t kMaxLights = 1024;
inline constexpr size_t kMaxShadowLights = 32;
inline constexpr double kMaxExposure = 64;
inline constexpr int kMaxSamples = 64;
inline constexpr int kMinShadowMapSize = 16;
inline constexpr int kMaxShadowMapSize = 16384;

// Which of a Frame's arrays are filled in. What is not asked for costs nothing.
struct Outputs {
  bool color = true;
  bool linear_color = false;
  bool depth = false;
  bool ids = false;
  bool normals = false;
  bool shadow_mask = false;
  bool z_fighting = false;
  bool ambient_occlusion = false;

  bool albedo = false;
  bool camera_normals = false;
  bool ray_distance = false;
  bool flow = false;
  bool instance_ids = false;
  bool class_ids = false;
  bool instances = false;

  bool operator==(const Outputs&) const = default;
};

struct Options {
  Resolution resolution;
  Outputs outputs;
  int samples = 4;                                  // Of colour, for each pixel.
  glm::dvec3 background_color{0.95, 0.955, 0.965};  // As a screen shows it (sRGB).
  bool background = true;                           // False: transparent.
  bool ground = true;                               // An invisible plane under the model that catches its shadow.
  double point_size = 0;                            // In pixels. 0: as wide as the points lie apart.
  DepthBuffer depth_buffer = DepthBuffer::kReversed;

  std::vector<scene::Light> lights;  // If empty: the scene's own, or failing those the default light.
  bool scene_lights = true;          // False ignores the scene's own.
  bool default_light = true;         // False, with the one above, makes an empty list mean no lights.
  double light_intensity = 1;        // Multiplies every light's.
  double light_size = 0;             // For lights that have no size of their own; see scene::Light.
  double ambient = 1;                // The brightness of the surroundings: the studio, or the HDRI.

  std::string hdri_file;     // A Radiance or OpenEXR panorama, in place of the studio and the default light.
  double hdri_rotation = 0;  // Turns either by that many degrees, anticlockwise as seen from above.
  bool hdri_skybox = false;  // Shows the file as the background.

  std::optional<double>
      exposure;  // In stops. If absent it is 0, but a model's own lights are kept from blinding `color`.
  ToneMapping tone_mapping = ToneMapping::kPhoto;
  bool ambient_occlusion = true;
  bool plain =
      false;  // The fastest look: no ambient occlusion, mirrored surroundings or refraction, and kAuto is kOff.

  ShadowMode shadows = ShadowMode::kAuto;  // Soft if any light has a size, as the default one does; else kPcf16.
  ShadowFit shadow_fit = ShadowFit::kAuto;
  int shadow_map_size = 0;  // In texels on a side. 0: chosen from the resolution.

  bool allow_missing = false;  // Draws without the textures and material files that could not be had.

  bool shadow_in_alpha = false;  // With no background, keeps the ground's shadow. Else alpha is the model alone.
  std::shared_ptr<const scene::Image> background_image;  // Replaces the background, cropped to the picture's shape.
  double depth_scale = 1000;                             // A 16-bit PNG of distances holds them times this.
};

// Throws scene::Error for a value out of range.
void validate(const Options& options);

}  // namespace penumbra::render

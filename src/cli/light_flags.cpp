// The flags for lights, surroundings and shadows.
#include "cli/flag_values.hpp"
#include "cli/picture_flags.hpp"

namespace penumbra::cli {
namespace {

glm::dvec3 three_from(const Numbers& numbers, size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

void add_lamp_flags(CLI::App& command, render::Options& options) {
  using enum scene::LightType;
  // The number that may follow the others is the intensity.
  const auto add = [&options](scene::Light light, const Numbers& values, size_t others) {
    if (values.size() > others) light.intensity = values.back();
    options.lights.push_back(light);
  };
  add_numbers(
      command, "--light-direction", "X,Y,Z[,LUX]",
      [add](const Numbers& values) { add({.direction = three_from(values, 0)}, values, 3); },
      "A directional light that travels this way; default 2.5 lux. Lights may be repeated, and replace the file's");
  add_numbers(
      command, "--point-light", "X,Y,Z[,CD]",
      [add](const Numbers& values) { add({.type = kPoint, .position = three_from(values, 0)}, values, 3); },
      "A point light here; default 2.5 candela, which suits a distance of 1");
  add_numbers(
      command, "--spot-light", "X,Y,Z,DX,DY,DZ,DEG[,CD]",
      [add](const Numbers& values) {
        constexpr double kFullShare = 0.8;
        add({.type = kSpot,
             .position = three_from(values, 0),
             .direction = three_from(values, 3),
             .inner_cone_degrees = kFullShare * values[6],
             .outer_cone_degrees = values[6]},
            values, 7);
      },
      "A spot light: its place, its direction, and the angle from its axis to its rim");
  add_number(command, "--light-size", "SIZE", options.light_size,
             "For soft shadows: a directional light's width in degrees, or another's in model units");
  add_number(command, "--light-intensity", "FACTOR", options.light_intensity, "Multiplies every light; default 1");
  command.add_flag_callback(
      "--no-scene-lights", [&options] { options.scene_lights = false; }, "Ignore the file's own lights");
  command.add_flag_callback(
      "--no-lights", [&options] { options.scene_lights = options.default_light = false; },
      "Neither the file's lights nor the default one; the surroundings stay");
}

void add_surroundings_flags(CLI::App& command, render::Options& options) {
  command
      .add_option("--hdri-file", options.hdri_file,
                  "A panorama, .hdr or .exr, that lights the model in place of the studio")
      ->type_name("FILE")
      ->check([](const std::string& path) { return path.empty() ? "the name is empty" : ""; });
  add_number(command, "--hdri-rotation", "DEG", options.hdri_rotation,
             "Turn the panorama or the studio, anticlockwise from above");
  command.add_flag("--hdri-skybox", options.hdri_skybox, "Show the panorama as the background");
  add_number(command, "--ambient", "FACTOR", options.ambient,
             "The brightness of the panorama or the studio; default 1");
  command.add_flag_callback(
      "--no-ambient-occlusion", [&options] { options.ambient_occlusion = false; },
      "Let the surroundings reach into every corner");
}

}  // namespace

void PictureFlags::add_light_flags(CLI::App& command) {
  command.add_flag("--plain", options.plain,
                   "The fastest look: no shadows, ambient occlusion, mirrored surroundings or refraction");
  add_number(command, "--exposure", "STOPS", options.exposure, "Each stop doubles the brightness; default 0");
  add_choice(command, "--tone-mapping", options.tone_mapping, render::kToneMappingNames,
             "How highlights are brought into a PNG's range");
  add_surroundings_flags(command, options);
  add_lamp_flags(command, options);
  add_choice(command, "--shadows", options.shadows, render::kShadowModeNames, "How the shadow map is filtered");
  add_choice(command, "--shadow-fit", options.shadow_fit, render::kShadowFitNames, "Where its texels go");
  command
      .add_option("--shadow-map-size", options.shadow_map_size,
                  "In texels on a side; default chosen from the resolution")
      ->type_name("N");
}

}  // namespace penumbra::cli

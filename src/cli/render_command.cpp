// penumbra render: one model, one camera, any number of files.
#include <fmt/core.h>

#include <future>

#include "cli/commands.hpp"
#include "cli/flag_values.hpp"
#include "cli/picture_flags.hpp"
#include "output/camera_files.hpp"
#include "output/products.hpp"
#include "render/renderer.hpp"
#include "scene/error.hpp"
#include "scene/formats.hpp"
#include "scene/paths.hpp"

namespace penumbra::cli {
namespace {

using output::Product;

std::string describe_fights(const render::Frame& frame) {
  if (frame.fights.empty()) return "No surfaces lie closer than the depth buffer resolves.\n";
  const auto name = [&](uint32_t id) { return scene::one_line(frame.scene->id_names[id - 1]); };
  std::string lines;
  for (const render::Fight& fight : frame.fights) {
    lines += fmt::format("{} pixels: '{}' and '{}'\n", fight.pixels, name(fight.first_id), name(fight.second_id));
  }
  return lines;
}

struct RenderCommand {
  std::string model;
  std::string camera_file;
  std::string flow_camera_file;
  std::optional<int> flow_camera_index;
  std::optional<double> flow_time;
  std::array<std::optional<std::string>, output::kProductNames.size()> paths;
  PictureFlags flags;

  [[nodiscard]] std::vector<output::Destination> destinations() const {
    std::vector<output::Destination> wanted;
    for (size_t i = 0; i < paths.size(); ++i) {
      if (paths[i]) wanted.push_back({static_cast<Product>(i), *paths[i]});
    }
    // The model's own name with .png is often its texture.
    if (wanted.empty()) wanted.push_back({Product::kColor, scene::stem_of(model) + "-render.png"});
    return wanted;
  }

  [[nodiscard]] output::StoredCamera stored_camera(const std::string& path, std::optional<int> chosen,
                                                   std::span<const std::string> written) const {
    const std::vector<output::StoredCamera> cameras = output::read_cameras(path, flags.pose_axes);
    output::check_output_paths(written, output::inputs_of(path, cameras));
    const int index = chosen.value_or(0);
    if (index < 0 || std::cmp_greater_equal(index, cameras.size())) {
      scene::fail("there is no camera ", index, ": ", path, " has ", cameras.size());
    }
    return cameras[index];
  }

  [[nodiscard]] render::Motion next_pose(scene::Scene scene, std::span<const std::string> written) const {
    if (flow_time) scene.animate(*flow_time, flags.model.animation_index.value_or(0));
    if (flow_time && !flags.model.joints.empty()) scene.set_joints(flags.model.joints);
    render::CameraRequest request = flags.camera;
    const std::string& file = flow_camera_file.empty() ? camera_file : flow_camera_file;
    if (!flow_camera_file.empty() || (flow_camera_index && !file.empty())) {
      request = stored_camera(file, flow_camera_index, written).at(flags.options.resolution);
    } else if (flow_camera_index) {
      request = {.index = flow_camera_index,
                 .view_angle_degrees = request.view_angle_degrees,
                 .orthographic_height = request.orthographic_height,
                 .intrinsics = request.intrinsics,
                 .lens = request.lens,
                 .distortion = request.distortion};
    } else if (!request.index) {
      return {scene.snapshot()};  // The camera stays. One of the model's own moves with the animation.
    }
    return {scene.snapshot(), render::choose_camera(*scene.snapshot(), request, flags.options.resolution)};
  }

  void run() {
    flags.finish();
    if (paths[static_cast<size_t>(Product::kFlow)].has_value() !=
        (flow_time || flow_camera_index || !flow_camera_file.empty())) {
      scene::fail("--flow goes with a next pose: --flow-time, --flow-camera-file or --flow-camera-index");
    }
    const std::vector<output::Destination> wanted = destinations();
    flags.options.outputs = output::outputs_for(wanted);
    std::vector<std::string> written;
    for (const output::Destination& destination : wanted) written.push_back(destination.path);
    output::check_output_paths(written, {{model, camera_file, flags.background_file, flags.options.hdri_file}});
    if (!camera_file.empty()) {
      const output::StoredCamera stored = stored_camera(camera_file, flags.camera.index, written);
      flags.camera = flags.apply(stored, flags.options.resolution);
      flags.has_resolution |= stored.resolution.has_value();
    }

    // The driver starts, and the surroundings are blurred, while the model is read.
    std::future<render::Renderer> starting =
        std::async(std::launch::async, [driver = flags.driver, options = flags.options] {
          render::Renderer renderer(driver);
          renderer.prepare(options);
          return renderer;
        });
    const scene::Scene scene = open_model(model, flags.model);
    output::check_output_paths(written, *scene.snapshot()->inputs);
    std::ranges::for_each(warnings_of(scene, flags.options), print_warning);
    const render::Camera camera = flags.choose_camera(*scene.snapshot());
    const render::Frame frame = starting.get().render(
        scene, camera, flags.options, flags.options.outputs.flow ? next_pose(scene, written) : render::Motion());
    std::vector<output::File> files = output::encode_frame(frame, wanted);
    if (flags.options.outputs.z_fighting && std::ranges::count(written, "-") > 0) {
      print_aside(describe_fights(frame));
    } else if (flags.options.outputs.z_fighting) {
      files.push_back({"-", describe_fights(frame)});
    }
    output::write_files(files);

    if (std::ranges::none_of(paths, [](const auto& path) { return path.has_value(); })) {
      print_aside(fmt::format("Wrote {}\n", scene::one_line(written.front())), stdout);
    }
  }
};

}  // namespace

void add_render_command(CLI::App& app) {
  const auto state = std::make_shared<RenderCommand>();
  CLI::App& command =
      *app.add_subcommand("render", "Draw a model file: colour, metric depth, ids, normals and shadows");
  command.add_option("model", state->model, std::string(scene::kFormatNames))->type_name("FILE")->required();
  const auto add_product = [&](Product product, const std::string& flag, const std::string& description) {
    command.add_option(flag, state->paths[static_cast<size_t>(product)], description)
        ->type_name("FILE")
        ->group("Outputs");
  };
  add_product(Product::kColor, "-o,--output",
              "The picture: .png, .jpg or .exr, or - for PNG on stdout; default MODEL-render.png");
  add_product(Product::kDepth, "--depth",
              "Distance along the camera's axis, 0 for nothing: .npy, .exr, .pfm, or .png times --depth-scale");
  add_product(Product::kDepthPreview, "--depth-preview", "Depth in colours, to look at: .png or .jpg");
  add_product(Product::kIds, "--ids", "Each part's number, 0 for nothing: .npy or .png");
  add_product(Product::kNormals, "--normals", "In the model's axes: .npy, .exr, .pfm or .png");
  add_product(Product::kShadowMask, "--shadow-mask",
              "The lit share of each pixel for the first light: .npy, .exr, .pfm or .png");
  add_product(Product::kAmbientOcclusion, "--ambient-occlusion",
              "The share of light from all around that reaches each pixel: .npy, .exr, .pfm or .png");
  add_product(Product::kZFighting, "--z-fighting",
              "Where surfaces lie closer than the depth buffer resolves: .png or .jpg");
  add_product(Product::kSidecar, "--sidecar", "The camera and the ids' names: .json");
  add_product(Product::kAlbedo, "--albedo", "The base colour, without light: .png or .jpg");
  add_product(Product::kCameraNormals, "--camera-normals", "Normals in the camera's axes: .npy, .exr, .pfm or .png");
  add_product(Product::kRayDistance, "--ray-distance", "Distance from the camera, in the formats of --depth");
  add_product(Product::kInstanceIds, "--instance-ids", "Each pixel's instance, 0 for none: .npy or .png");
  add_product(Product::kClassIds, "--class-ids", "Each pixel's class, 0 for none: .npy or .png");
  add_product(Product::kLabels, "--labels", "The sidecar, with each instance's masks, boxes and pose: .json");
  add_product(Product::kFlow, "--flow", "Optical flow to the next pose, in pixels: .npy or .flo");
  command.option_defaults()->group("The next pose, for --flow");
  add_number(command, "--flow-time", "S", state->flow_time, "The animation's time");
  command.add_option("--flow-camera-file", state->flow_camera_file, "Its camera, as --camera-file")->type_name("FILE");
  command
      .add_option("--flow-camera-index", state->flow_camera_index,
                  "Its camera, from that file, or else from where --camera-index picks")
      ->type_name("N");
  state->flags.add_to(command);
  CLI::Option* camera_file =
      command
          .add_option("--camera-file", state->camera_file,
                      "A sidecar, a transforms.json or a COLMAP folder; --camera-index picks from it")
          ->type_name("FILE")
          ->group("Camera");
  PictureFlags::exclude_camera_flags(command, *camera_file);
  command.footer(R"(Examples:
  penumbra render arm.glb --output arm.png --depth arm.npy
  penumbra render part.stl --up +Z --no-background --resolution 512,512 --output thumbnail.png
  penumbra render room.glb --camera-position 0,1.5,4 --camera-focal-point 0,1,0 \
      --resolution 640,480 --intrinsics 525,525,319.5,239.5 --depth depth.png --ids ids.png --sidecar frame.json
  penumbra render tree.glb --shadows soft --light-size 3 --light-direction 1,-2,-1 --output tree.jpg)");
  command.callback([state] { state->run(); });
}

}  // namespace penumbra::cli

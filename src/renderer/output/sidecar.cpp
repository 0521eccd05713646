// Writing sidecars, and reading them back.
#include "output/sidecar.hpp"

#include "output/json_forms.hpp"

namespace penumbra::output {
namespace {

// A number is groups of five bits from the lowest, each in a letter from '0' on. The last group has the sign.
constexpr int kGroupBits = 5;
constexpr int kMoreGroups = 1 << kGroupBits;
constexpr int kGroupSign = kMoreGroups / 2;

Json mask_form(const render::Mask& mask, render::Resolution size) {
  return {{"size", {size.height, size.width}}, {"counts", counts_text(mask)}, {"area", mask.area}, {"box", mask.box}};
}

render::Mask mask_in(const Json& form) {
  return {runs_in(form.at("counts").get<std::string>()), form.at("area"), form.at("box").get<glm::ivec4>()};
}

Json instance_form(const render::Instance& instance, const render::Frame& frame) {
  return {{"id", instance.id},
          {"class_id", instance.class_id},
          {"name", instance.name},
          {"class_name", instance.class_name},
          {"visible", mask_form(instance.visible, frame.resolution)},
          {"amodal", mask_form(instance.amodal, frame.resolution)},
          {"whole_area", instance.whole_area},
          {"whole_box", instance.whole_box},
          {"visible_share", instance.visible_share()},
          {"pose", instance.pose},
          {"pose_in_camera", glm::inverse(render::swap_opencv_axes(frame.camera.pose)) * instance.pose},
          {"box_3d", instance.box},
          {"fingerprint", instance.fingerprint}};
}

render::Instance instance_in(const Json& form) {
  return {form.at("id"),
          form.at("class_id"),
          form.at("name"),
          form.at("class_name"),
          mask_in(form.at("visible")),
          mask_in(form.at("amodal")),
          form.at("whole_area"),
          form.at("whole_box").get<glm::ivec4>(),
          form.at("pose").get<glm::dmat4>(),
          form.at("box_3d").get<scene::Box>(),
          form.at("fingerprint").get<glm::dvec4>()};
}

Json camera_form(const render::Frame& frame) {
  const render::Camera& camera = frame.camera;
  Json form{{"projection", camera.lens},
            {"pose", camera.pose},
            {"pose_opencv", render::swap_opencv_axes(camera.pose)},
            {"intrinsics", render::intrinsics_of(camera, frame.resolution)},
            {"near", camera.near},
            {"far", camera.far},
            {"near_given", frame.near_given},
            {"far_given", frame.far_given}};
  if (camera.orthographic_height > 0)
    form.update({{"projection", "orthographic"}, {"orthographic_height", camera.orthographic_height}});
  if (!camera.is_pinhole() && camera.lens != render::LensModel::kEquirectangular) {
    // OpenCV takes lists of just these lengths.
    std::vector<double> distortion = camera.distortion;
    distortion.resize(camera.lens == render::LensModel::kFisheye ? 4 : distortion.size() <= 5 ? 5 : 8);
    form["distortion"] = distortion;
  }
  return form;
}

}  // namespace

std::vector<uint32_t> runs_in(std::string_view counts) {
  std::vector<uint32_t> runs;
  int64_t number = 0;
  int bits = 0;
  for (const char letter : counts) {
    const int group = letter - '0';
    if (group < 0 || group >= 2 * kMoreGroups || bits > 32) scene::fail("a mask is damaged");
    number |= int64_t{group % kMoreGroups} << bits;
    bits += kGroupBits;
    if (group >= kMoreGroups) continue;
    if (group >= kGroupSign) number -= int64_t{1} << bits;
    runs.push_back(static_cast<uint32_t>(number + (runs.size() > 2 ? runs[runs.size() - 2] : 0)));
    number = bits = 0;
  }
  return runs;
}

std::string counts_text(const render::Mask& mask) {
  std::string counts;
  for (size_t i = 0; i < mask.runs.size(); ++i) {
    int64_t number = int64_t{mask.runs[i]} - (i > 2 ? mask.runs[i - 2] : 0);
    for (bool more = true; more;) {
      const auto group = static_cast<int>(number & (kMoreGroups - 1));
      number >>= kGroupBits;
      more = number != (group >= kGroupSign ? -1 : 0);
      counts += static_cast<char>('0' + group + (more ? kMoreGroups : 0));
    }
  }
  return counts;
}

std::string sidecar_text(const render::Frame& frame) {
  const scene::Snapshot& scene = *frame.scene;
  Json names = Json::object();
  for (size_t i = 0; i < scene.id_names.size(); ++i) {
    if (!scene.id_names[i].empty()) names[std::to_string(i + 1)] = scene.id_names[i];
  }
  // A reader of version 1 would take another lens for a pinhole. It loses nothing by the other keys that it does not
  // know.
  Json sidecar{{"format", kSidecarFormat},         {"version", frame.camera.is_pinhole() ? 1 : kSidecarVersion},
               {"width", frame.resolution.width},  {"height", frame.resolution.height},
               {"camera", camera_form(frame)},     {"depth_buffer", frame.depth_buffer},
               {"depth_scale", frame.depth_scale}, {"up", scene.up},
               {"ids", std::move(names)}};
  if (!scene.bounds.empty()) sidecar["bounds"] = scene.bounds;
  if (scene.normalization) sidecar["normalization"] = *scene.normalization;
  for (const auto& [id, name] : scene.class_names) sidecar["classes"][std::to_string(id)] = name;
  if (frame.instances && !frame.depth.empty()) sidecar["greatest_depth"] = std::ranges::max(frame.depth);
  if (frame.instances) {
    Json& instances = sidecar["instances"] = Json::array();
    for (const render::Instance& instance : *frame.instances) instances.push_back(instance_form(instance, frame));
  }
  return json_text(sidecar, 1) + "\n";
}

render::Frame frame_of_sidecar(const Json& sidecar) {
  if (const int version = required_member<int>(sidecar, "version"); version > kSidecarVersion) {
    scene::fail("it has format version ", version, ", and this Penumbra reads up to ", kSidecarVersion);
  }
  const Json& form = sidecar.at("camera");
  render::Frame frame{.resolution = {required_member<int>(sidecar, "width"), required_member<int>(sidecar, "height")}};
  render::Camera& camera = frame.camera;
  camera.pose = required_member<glm::dmat4>(form, "pose");
  const std::optional<double> orthographic_height = optional_member<double>(form, "orthographic_height");
  camera.orthographic_height = orthographic_height.value_or(0);
  if (orthographic_height && !(*orthographic_height > 0)) scene::fail("the orthographic height must be positive");
  if (!orthographic_height) {
    read_member(form, "projection", camera.lens);
    read_member(form, "distortion", camera.distortion);
    if (camera.lens != render::LensModel::kEquirectangular)
      camera.intrinsics = required_member<render::Intrinsics>(form, "intrinsics");
  }
  frame.near_given = optional_member<bool>(form, "near_given") == true;
  frame.far_given = optional_member<bool>(form, "far_given") == true;
  if (frame.near_given) camera.near = required_member<double>(form, "near");
  if (frame.far_given) camera.far = required_member<double>(form, "far");
  read_member(sidecar, "depth_scale", frame.depth_scale);
  if (sidecar.contains("instances")) {
    frame.instances.emplace();
    for (const Json& instance : sidecar["instances"]) frame.instances->push_back(instance_in(instance));
  }
  return frame;
}

}  // namespace penumbra::output

// The table of endings.
#include "scene/formats.hpp"

#include <algorithm>
#include <array>

#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

struct Ending {
  std::string_view extension;
  Format format;
};

constexpr auto kEndings = std::to_array<Ending>({
    {"gltf", Format::kGltf},
    {"glb", Format::kGltf},
    {"vrm", Format::kGltf},
    {"obj", Format::kObj},
    {"stl", Format::kStl},
    {"ply", Format::kPly},
    {"off", Format::kOff},
    {"3mf", Format::k3mf},
    {"fbx", Format::kFbx},
    {"dae", Format::kCollada},
    {"zae", Format::kCollada},
    {"ifc", Format::kIfc},
    {"ifczip", Format::kIfc},
    {"urdf", Format::kUrdf},
    {"3ds", Format::kOther},
    {"x3d", Format::kOther},
    {"amf", Format::kOther},
});

const Ending* ending_of(std::string_view path) {
  const auto* found = std::ranges::find(kEndings, extension_of(path), &Ending::extension);
  return found == kEndings.end() ? nullptr : found;
}

}  // namespace

Format format_of(std::string_view path) {
  const Ending* ending = ending_of(path);
  return ending ? ending->format : Format::kOther;
}

bool has_model_extension(const std::string& path) { return ending_of(path) != nullptr; }

}  // namespace penumbra::scene

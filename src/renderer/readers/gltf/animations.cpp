// Animations (section 3.11), and KHR_animation_pointer where it points at a node.
#include <algorithm>

#include "readers/common/text.hpp"
#include "readers/gltf/accessor.hpp"
#include "readers/gltf/gltf.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene::gltf {
namespace {

// In the order of Property.
constexpr std::array<std::string_view, 5> kPaths{"translation", "rotation", "scale", "weights",
                                                 "extensions/KHR_node_visibility/visible"};

// A channel without its keys; nothing for a target that is not drawn.
std::optional<Channel> channel_for(int64_t node, std::string_view path) {
  constexpr std::string_view kOneWeight = "weights/";
  int64_t first_weight = 0;
  if (path.starts_with(kOneWeight)) {
    first_weight = parse_integer(path.substr(kOneWeight.size())).value_or(-1);
    path = "weights";
  }
  const auto* found = std::ranges::find(kPaths, path);
  if (found == kPaths.end() || node < 0) return std::nullopt;
  return Channel{.node = static_cast<int>(std::min<int64_t>(node, INT32_MAX)),
                 .property = static_cast<Property>(found - kPaths.begin()),
                 .first_weight = static_cast<int>(std::clamp<int64_t>(first_weight, -1, kMaxMorphTargets + 1))};
}

std::optional<Channel> channel_for_pointer(std::string_view pointer) {
  constexpr std::string_view kNodes = "/nodes/";
  const size_t slash = pointer.find('/', kNodes.size());
  if (!pointer.starts_with(kNodes) || slash == std::string_view::npos) return std::nullopt;
  return channel_for(parse_integer(pointer.substr(kNodes.size(), slash - kNodes.size())).value_or(-1),
                     pointer.substr(slash + 1));
}

}  // namespace

void read_animations(Document& document, const std::vector<bool>& is_in_scene, Model& model) {
  std::string_view ignored_pointer;
  for (const Value& source : document["animations"].elements()) {
    Animation animation{.name = std::string(source["name"].word())};
    for (const Value& described : source["channels"].elements()) {
      const Value target = described["target"];
      const std::string_view pointer = target.extension("KHR_animation_pointer")["pointer"].word();
      std::optional<Channel> channel =
          pointer.empty() ? channel_for(target["node"].index(), target["path"].word()) : channel_for_pointer(pointer);
      if (!channel && ignored_pointer.empty()) ignored_pointer = pointer;
      if (!channel) continue;
      if (static_cast<size_t>(channel->node) >= is_in_scene.size()) fail("node ", channel->node, " does not exist");
      if (channel->property == Property::kVisibility && !is_in_scene[channel->node]) continue;
      const Value sampler = source["samplers"].element(described["sampler"].index());
      channel->times = Accessor(document, sampler["input"].index()).floats();
      channel->values = Accessor(document, sampler["output"].index()).floats();
      if (sampler["interpolation"].word() == "STEP") channel->interpolation = Interpolation::kStep;
      if (sampler["interpolation"].word() == "CUBICSPLINE") channel->interpolation = Interpolation::kCubicSpline;
      animation.channels.push_back(std::move(*channel));
    }
    model.animations.push_back(std::move(animation));
  }
  if (!ignored_pointer.empty())
    model.warnings.push_back(text("only nodes are animated, not such as ", in_quotes(ignored_pointer)));
}

}  // namespace penumbra::scene::gltf

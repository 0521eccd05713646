// The transforms of nodes, at rest and in a take.
#include "readers/common/nodes.hpp"
#include "readers/fbx/fbx.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene::fbx {
namespace {

constexpr std::array<std::string_view, 3> kAnimatedProperties{"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};

// A node's InheritType: its parent's scale acts along its own axes, along its parent's, or not at all.
enum Inheritance : uint8_t { kScaleAfterTurn, kWholeMatrix, kNoParentScale };

glm::dmat4 euler_rotation(const glm::dvec3& degrees, int order = 0) {
  // The axes in the order in which they turn.
  constexpr std::array<std::array<int, 3>, 6> kOrders{
      {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
  glm::dmat4 rotation(1);
  for (const int axis : kOrders[order >= 0 && order < 6 ? order : 0]) {
    if (degrees[axis] != 0) rotation = rotation_about(glm::dmat3(1)[axis], glm::radians(degrees[axis])) * rotation;
  }
  return rotation;
}

// The scale that a node hands to children that do not inherit its whole matrix.
glm::dvec3 handed_scale(const Object* node, const PropertyValue& value_of) {
  glm::dvec3 scale(1);
  for (size_t depth = 0; node && depth < kMaxNodeDepth; ++depth) {
    scale *= value_of(*node, "Lcl Scaling", 1);
    const int inheritance = node->choice("InheritType", kWholeMatrix);
    if (inheritance == kWholeMatrix) break;
    node = parent_of(*node);
    if (node && inheritance == kNoParentScale) node = parent_of(*node);
  }
  return scale;
}

Curve read_curve(const Object& source) {
  constexpr double kTicksPerSecond = 46'186'158'000;
  constexpr uint32_t kConstantFlag = 2;
  const Record& record = *source.record;
  Curve curve{record["KeyTime"].numbers, record["KeyValueFloat"].numbers};
  for (double& time : curve.times) time /= kTicksPerSecond;
  const std::vector<double>& flags = record["KeyAttrFlags"].numbers;
  const std::vector<double>& runs = record["KeyAttrRefCount"].numbers;
  for (size_t i = 0; i < std::min(flags.size(), runs.size()); ++i) {
    const bool holds = to_index(flags[i]) != kAbsent && (to_index(flags[i]) & kConstantFlag) != 0;
    curve.holds.resize(std::min(curve.holds.size() + to_index(runs[i]), curve.times.size()), holds);
  }
  if (!curve.times.empty()) curve.check(1);
  return curve;
}

// The curves of one property of one object.
struct Track {
  const Object* source;
  std::array<Curve, 3> curves;  // Any may have no keys.

  [[nodiscard]] glm::dvec3 at(double seconds, glm::dvec3 value) const {
    for (int i = 0; i < 3; ++i)
      value[i] = curves[i].times.empty() ? source->number(text("d|", std::string(1, "XYZ"[i])), value[i])
                                         : curves[i].at(seconds);
    return value;
  }
};

Track read_track(const Object& source) {
  Track track{&source};
  for (const auto& [curve, component] : source.inputs) {
    if (curve->kind() == "AnimationCurve")
      track.curves[component == "d|Y" ? 1 : component == "d|Z" ? 2 : 0] = read_curve(*curve);
  }
  return track;
}

Channel weight_channel(const Curve& percents, int node, int place) {
  Channel channel{.node = node,
                  .property = Property::kMorphWeights,
                  .times = {percents.times.begin(), percents.times.end()},
                  .first_weight = place};
  for (const double percent : percents.values) channel.values.push_back(static_cast<float>(percent / 100));
  return channel;
}

}  // namespace

const Object* parent_of(const Object& node) {
  const auto is_parent = [](const Connection& output) {
    return output.property.empty() && output.object->kind() == "Model";
  };
  const auto found = std::ranges::find_if(node.outputs, is_parent);
  return found == node.outputs.end() ? nullptr : found->object;
}

// "Computing transformation matrices" in the FBX SDK's guide.
glm::dmat4 local_transform(const Object& node, const PropertyValue& value_of) {
  const glm::dvec3 rotation_pivot = node.vector("RotationPivot", 0);
  const glm::dvec3 scaling_pivot = node.vector("ScalingPivot", 0);
  const bool has_rotation_space =
      node.number("RotationActive", 1) != 0 && node.number("RotationSpaceForLimitOnly", 0) == 0;
  glm::dmat4 rotation =
      euler_rotation(value_of(node, "Lcl Rotation", 0), has_rotation_space ? node.choice("RotationOrder", 0) : 0);
  if (has_rotation_space)
    rotation = euler_rotation(node.vector("PreRotation", 0)) * rotation *
               glm::transpose(euler_rotation(node.vector("PostRotation", 0)));
  const glm::dmat4 scaling = scaling_by(value_of(node, "Lcl Scaling", 1));
  glm::dmat4 local =
      translation_by(value_of(node, "Lcl Translation", 0) + node.vector("RotationOffset", 0) + rotation_pivot) *
      rotation * translation_by(node.vector("ScalingOffset", 0) + scaling_pivot - rotation_pivot) * scaling *
      translation_by(-scaling_pivot);
  const int inheritance = node.choice("InheritType", kWholeMatrix);
  const Object* parent = parent_of(node);
  if (inheritance == kWholeMatrix || !parent) return local;
  const glm::dvec3 undone = handed_scale(parent, value_of);
  const glm::dvec3 kept = inheritance == kNoParentScale ? handed_scale(parent_of(*parent), value_of) : undone;
  return is_finite(1.0 / undone)
             ? translation_by(local[3]) * scaling_by(1.0 / undone) * rotation * scaling_by(kept) * scaling
             : local;
}

glm::dmat4 world_transform(const Object& node) {
  glm::dmat4 world(1);
  const Object* above = &node;
  for (size_t depth = 0; above && depth < kMaxNodeDepth; ++depth, above = parent_of(*above))
    world = local_transform(*above) * world;
  return world;
}

glm::dmat4 geometric_transform(const Object& node) {
  return translation_by(node.vector("GeometricTranslation", 0)) * euler_rotation(node.vector("GeometricRotation", 0)) *
         scaling_by(node.vector("GeometricScaling", 1));
}

// Where several layers animate one property, the first counts.
Animation read_take(const Object& stack, const std::map<const Object*, int>& nodes, const MorphUsers& morphs) {
  Animation animation{stack.name};
  std::map<std::pair<const Object*, std::string_view>, Track> tracks;
  std::map<int, const Object*> moved;
  for (const Object* layer : stack.inputs_of("AnimationLayer")) {
    for (const Object* source : layer->inputs_of("AnimationCurveNode")) {
      for (const auto& [target, property] : source->outputs) {
        const bool moves = nodes.contains(target) && std::ranges::count(kAnimatedProperties, property) > 0;
        if ((!moves && property != "DeformPercent") || tracks.contains({target, property})) continue;
        const Track& track = tracks[{target, property}] = read_track(*source);
        if (moves) moved[nodes.at(target)] = target;
        for (auto [user, end] = morphs.equal_range(target); user != end && !track.curves[0].times.empty(); ++user) {
          animation.channels.push_back(weight_channel(track.curves[0], user->second.first, user->second.second));
        }
      }
    }
  }
  for (const auto& [index, node] : moved) {
    std::vector<const Curve*> curves;
    for (auto track = tracks.lower_bound({node, {}}); track != tracks.end() && track->first.first == node; ++track) {
      for (const Curve& curve : track->second.curves) curves.push_back(&curve);
    }
    add_sampled_channels(animation, index, curves, [&tracks, node](double seconds) {
      return local_transform(*node, [&](const Object& object, std::string_view property, double fallback) {
        const auto track = tracks.find({&object, property});
        const glm::dvec3 at_rest = object.vector(property, fallback);
        return track == tracks.end() ? at_rest : track->second.at(seconds, at_rest);
      });
    });
  }
  return animation;
}

}  // namespace penumbra::scene::fbx

// Step, linear and cubic-spline interpolation of key frames.
#include "scene/animation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "base/assert.hpp"

namespace penumbra::scene {
namespace {

using KeyValue = std::span<const float>;

// The weights of two unit quaternions that give the point `t` of the way along the shorter arc between them.
glm::dvec2 slerp_weights(KeyValue from, KeyValue to, double t) {
  const double cosine = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  const double sign = cosine < 0 ? -1 : 1;
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  if (angle < 1e-6) return {1 - t, sign * t};
  return glm::dvec2(std::sin((1 - t) * angle), sign * std::sin(t * angle)) / std::sin(angle);
}

std::vector<double> sample_channel(const Channel& channel, double seconds) {
  PENUMBRA_ASSERT(!channel.times.empty() && std::ranges::is_sorted(channel.times));
  const bool cubic = channel.interpolation == Interpolation::kCubicSpline;
  const size_t slots_per_key = cubic ? 3 : 1;
  const size_t width = channel.values.size() / (channel.times.size() * slots_per_key);
  const auto slot = [&](size_t index) { return KeyValue(channel.values).subspan(index * width, width); };
  const auto value = [&](size_t key) { return slot(cubic ? 3 * key + 1 : key); };

  std::vector<double> result(width);
  const auto add = [&](KeyValue term, double weight) {
    for (size_t i = 0; i < width; ++i) result[i] += weight * term[i];
  };
  const auto time = static_cast<float>(seconds);  // So that asking for a key's own time finds that key.
  const size_t next = std::upper_bound(channel.times.begin(), channel.times.end(), time) - channel.times.begin();
  const size_t last = next == 0 ? 0 : next - 1;
  if (next == 0 || next == channel.times.size() || channel.interpolation == Interpolation::kStep) {
    add(value(last), 1);
    return result;
  }
  const double duration = channel.times[next] - channel.times[last];
  const double t = (time - channel.times[last]) / duration;
  glm::dvec2 weights(1 - t, t);
  if (cubic) {
    weights.y = t * t * (3 - 2 * t);
    weights.x = 1 - weights.y;
    add(slot(3 * last + 2), duration * t * (t - 1) * (t - 1));
    add(slot(3 * next), duration * t * t * (t - 1));
  } else if (channel.property == Property::kRotation) {
    weights = slerp_weights(value(last), value(next), t);
  }
  add(value(last), weights.x);
  add(value(next), weights.y);
  return result;
}

// A matrix as translation * rotation * shear * scale, so that a channel can replace one factor and leave the others.
struct Factors {
  Transform parts;
  glm::dmat3 shear{1};
};

// A matrix does not say which of its axes are mirrored. Believe the node's own scale if that can be right, and else
// take the axis that leaves the least rotation.
glm::dvec3 mirrored_axes(const glm::dmat3& axes, const glm::dvec3& own_scale) {
  glm::dvec3 signs = glm::mix(glm::dvec3(1), glm::dvec3(-1), glm::lessThan(own_scale, glm::dvec3(0)));
  if (glm::determinant(axes) * signs.x * signs.y * signs.z >= 0) return signs;
  const auto alignment = [&](int axis) { return signs[axis] * glm::normalize(axes[axis])[axis]; };
  signs[std::ranges::min({0, 1, 2}, {}, alignment)] *= -1;
  return signs;
}

Factors factors_of(const Transform& transform) {
  if (!transform.matrix) return {transform};
  glm::dmat3 axes(*transform.matrix);
  Factors factors{{.translation = (*transform.matrix)[3],
                   .rotation = transform.rotation,
                   .scale = mirrored_axes(axes, transform.scale)}};
  Transform& parts = factors.parts;
  for (int i = 0; i < 3; ++i) {
    parts.scale[i] *= glm::length(axes[i]);
    if (parts.scale[i] != 0) axes[i] /= parts.scale[i];
  }
  if (glm::length(glm::cross(axes[0], axes[1])) > 0) {
    parts.rotation = quaternion_of(frame_towards({}, glm::cross(axes[1], axes[0]), axes[1]));
  }
  const glm::dmat3 unturn = glm::transpose(glm::dmat3(compose({}, parts.rotation, glm::dvec3(1))));
  for (int i = 0; i < 3; ++i) {
    if (parts.scale[i] != 0) factors.shear[i] = unturn * axes[i];
  }
  return factors;
}

Transform product_of(const Factors& factors) {
  Transform transform = factors.parts;
  if (factors.shear != glm::dmat3(1)) {
    transform.matrix = compose(transform.translation, transform.rotation, glm::dvec3(1)) * glm::dmat4(factors.shear) *
                       compose({}, {0, 0, 0, 1}, transform.scale);
  }
  return transform;
}

}  // namespace

Transform decompose(const glm::dmat4& matrix) { return factors_of({.matrix = matrix}).parts; }

void apply_animation(const Animation& animation, double seconds, Model& model) {
  std::erase_if(model.rest_poses, [&](const auto& entry) {
    const auto& [node, rest] = entry;
    if (rest.owner != animation.owner) return false;
    model.nodes[node].transform = rest.transform;
    model.nodes[node].morph_weights = rest.morph_weights;
    if (rest.visible) model.nodes[node].visible = *rest.visible;
    return true;
  });
  std::map<int, Factors> moved;
  for (const Channel& channel : animation.channels) {
    Node& node = model.nodes[channel.node];
    RestPose& rest =
        model.rest_poses.try_emplace(channel.node, RestPose{animation.owner, node.transform, node.morph_weights})
            .first->second;
    std::vector<double> value = sample_channel(channel, seconds);
    if (channel.property == Property::kMorphWeights) {
      node.morph_weights.resize(std::max(node.morph_weights.size(), channel.first_weight + value.size()));
      std::ranges::copy(value, node.morph_weights.begin() + channel.first_weight);
      continue;
    }
    if (channel.property == Property::kVisibility) {
      if (!rest.visible) rest.visible = node.visible;
      node.visible = value[0] != 0;
      continue;
    }
    Transform& parts = moved.try_emplace(channel.node, factors_of(node.transform)).first->second.parts;
    if (channel.property == Property::kRotation) {
      parts.rotation = {value[0], value[1], value[2], value[3]};
    } else if (channel.property == Property::kScale) {
      parts.scale = {value[0], value[1], value[2]};
    } else {
      parts.translation = channel.origin + glm::dvec3(value[0], value[1], value[2]);
    }
  }
  for (const auto& [node, factors] : moved) model.nodes[node].transform = product_of(factors);
}

}  // namespace penumbra::scene

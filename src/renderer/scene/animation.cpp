// Step, linear and cubic-spline interpolation of key frames.
#include "scene/animation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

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

}  // namespace

void apply_channel(const Channel& channel, double seconds, Node& node) {
  std::vector<double> value = sample_channel(channel, seconds);
  switch (channel.property) {
    case Property::kTranslation:
      node.transform.translation = {value[0], value[1], value[2]};
      break;
    case Property::kRotation:
      node.transform.rotation = {value[0], value[1], value[2], value[3]};
      break;
    case Property::kScale:
      node.transform.scale = {value[0], value[1], value[2]};
      break;
    case Property::kMorphWeights:
      node.morph_weights = std::move(value);
      return;
  }
  node.transform.matrix.reset();
}

}  // namespace penumbra::scene

// Sampling transforms.
#include "readers/common/nodes.hpp"

#include <algorithm>
#include <cmath>

#include "scene/animation.hpp"
#include "scene/error.hpp"
#include "scene/limits.hpp"

namespace penumbra::scene {
namespace {

struct Key {
  double time;
  Transform transform;
};

class Sampler {
 public:
  explicit Sampler(const std::function<glm::dmat4(double)>& transform_at) : transform_at_(transform_at) {}

  std::vector<Key> run(std::span<const double> times) {
    for (const double time : times) {
      const Key next = key_at(time);
      if (!keys_.empty()) refine(keys_.back(), next, 0);
      keys_.push_back(next);
    }
    return std::move(keys_);
  }

 private:
  [[nodiscard]] Key key_at(double time) const { return {time, decompose(transform_at_(time))}; }

  // The probe is off the middle, where two whole turns would look like none.
  void refine(Key from, const Key& to, int depth) {
    constexpr double kShare = 0.43;
    constexpr double kShortestSeconds = 0.05;  // Curves that are baked have a key for every frame.
    constexpr double kLeastCosine = 0.99985;   // Of half the angle: 2 degrees.
    constexpr int kMaxDepth = 10;
    if (depth == kMaxDepth || to.time - from.time < kShortestSeconds) return;
    const Key probe = key_at(glm::mix(from.time, to.time, kShare));
    if (!(std::abs(glm::dot(from.transform.rotation, probe.transform.rotation)) < kLeastCosine)) return;
    refine(from, probe, depth + 1);
    keys_.push_back(probe);
    refine(probe, to, depth + 1);
  }

  const std::function<glm::dmat4(double)>& transform_at_;
  std::vector<Key> keys_;
};

}  // namespace

int add_node(Model& model, Node node, size_t depth) {
  if (depth > kMaxNodeDepth) fail("nodes form a cycle, or nest deeper than the limit of ", kMaxNodeDepth);
  if (model.nodes.size() >= kMaxNodes) fail("the model has more nodes than the limit of ", kMaxNodes);
  return append_item(model.nodes, std::move(node));
}

Light plain_light(LightType type, const glm::dvec3& color, double inner_cone, double outer_cone) {
  const double outer = std::clamp(outer_cone / 2, 1.0, 90.0);
  return {.type = type,
          .color = glm::max(color, 0.0) / std::max({color.r, color.g, color.b, 1.0}),
          .is_unitless = true,
          .inner_cone_degrees = std::clamp(inner_cone / 2, 0.0, std::max(0.0, outer)),
          .outer_cone_degrees = outer};
}

void Curve::check(size_t width) const {
  if (times.empty() || values.size() != times.size() * width) fail("an animation's values do not match its times");
  const auto is_finite = [](double time) { return std::isfinite(time); };
  if (!std::ranges::all_of(times, is_finite) || !std::ranges::is_sorted(times))
    fail("an animation's times do not ascend");
}

double Curve::at(double seconds, size_t component) const {
  const size_t width = values.size() / times.size();
  const size_t next = std::ranges::upper_bound(times, seconds) - times.begin();
  const size_t last = next == 0 ? 0 : next - 1;
  if (next == 0 || next == times.size() || (last < holds.size() && holds[last]))
    return values[last * width + component];
  return glm::mix(values[last * width + component], values[next * width + component],
                  (seconds - times[last]) / (times[next] - times[last]));
}

void add_sampled_channels(Animation& animation, int node, std::span<const Curve* const> curves,
                          const std::function<glm::dmat4(double seconds)>& transform_at) {
  constexpr double kInstant = 1e-4;
  std::vector<double> times;
  for (const Curve* curve : curves) {
    times.insert(times.end(), curve->times.begin(), curve->times.end());
    for (size_t i = 0; i < curve->holds.size() && i + 1 < curve->times.size(); ++i) {
      if (curve->holds[i]) times.push_back(curve->times[i + 1] - kInstant);
    }
  }
  if (times.empty()) return;
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  const std::vector<Key> keys = Sampler(transform_at).run(times);

  Channel translation{node, Property::kTranslation};
  Channel rotation{node, Property::kRotation};
  Channel scale{node, Property::kScale};
  translation.origin = keys.front().transform.translation;
  for (const Key& key : keys) {
    const auto add_key = [&key](Channel& channel, const auto& value) {
      channel.times.push_back(static_cast<float>(key.time));
      for (int i = 0; i < value.length(); ++i) channel.values.push_back(static_cast<float>(value[i]));
    };
    add_key(translation, key.transform.translation - translation.origin);
    add_key(rotation, key.transform.rotation);
    add_key(scale, key.transform.scale);
  }
  for (Channel* channel : {&translation, &rotation, &scale}) animation.channels.push_back(std::move(*channel));
}

}  // namespace penumbra::scene

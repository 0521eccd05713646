// Nodes, lights and key frames, for the formats whose own do not map onto glTF's one to one.
#pragma once

#include <functional>

#include "scene/model.hpp"

namespace penumbra::scene {

// Throws Error past the limits, which a small file can reach by instancing. `depth` is 1 for a node at the top.
int add_node(Model& model, Node node, size_t depth);

// These formats agree on no unit of brightness, so only a light's hue is kept. The cone is the whole one, in degrees.
Light plain_light(LightType type, const glm::dvec3& color, double inner_cone = 0, double outer_cone = 90);

// Numbers that change along straight lines between keys.
struct Curve {
  std::vector<double> times;   // Seconds.
  std::vector<double> values;  // As many for each key.
  std::vector<bool> holds;     // Whether a key's values last until the next key. It may be shorter than `times`.

  // Throws Error unless it has keys, in order, each with that many values.
  void check(size_t width) const;
  [[nodiscard]] double at(double seconds, size_t component = 0) const;
};

// Adds channels that move the node as `transform_at` does. It is sampled at the curves' keys, and between them wherever
// the channels would otherwise take another path, as they would for a whole turn.
void add_sampled_channels(Animation& animation, int node, std::span<const Curve* const> curves,
                          const std::function<glm::dmat4(double seconds)>& transform_at);

}  // namespace penumbra::scene

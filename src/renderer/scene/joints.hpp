// The joints of robots.
#pragma once

#include <map>
#include <string>

#include "scene/model.hpp"

namespace penumbra::scene {

// The joints whose links lie below that node, or all of them for kNone.
std::vector<int> joints_below(const Model& model, int node);

// Moves the named joints below that node, and those that mimic them. Throws Error, and then changes nothing, for a name
// that no joint or several have, a joint that mimics another, or a position that is not finite.
void move_joints(Model& model, const std::map<std::string, double>& positions, int below);

// Gives each link the transform that its joint's position implies.
void place_all_links(Model& model);

}  // namespace penumbra::scene

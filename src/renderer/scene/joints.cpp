// From the positions of joints to the transforms of their links.
#include "scene/joints.hpp"

#include <cmath>

#include "scene/error.hpp"

namespace penumbra::scene {
namespace {

void place_link(Model& model, const Joint& joint) {
  const glm::dmat4 motion = joint.type == JointType::kPrismatic ? translation_by(joint.axis * joint.position)
                                                                : rotation_about(joint.axis, joint.position);
  model.nodes[joint.node].transform.matrix = joint.origin * motion;
}

void follow_leader(Model& model, Joint& joint) {
  joint.position = joint.multiplier * model.joints[joint.mimics].position + joint.offset;
  place_link(model, joint);
}

[[noreturn]] void fail_unknown(const Model& model, const std::string& name, std::span<const int> joints) {
  std::string names;
  for (const int joint : joints) {
    if (model.joints[joint].mimics == kNone) names += text(names.empty() ? "" : ", ", model.joints[joint].name);
  }
  fail(one_line(text("no joint that moves is named '", name, "'; the model has ", names.empty() ? "none" : names)));
}

}  // namespace

std::vector<int> joints_below(const Model& model, int node) {
  std::vector<int> joints;
  for (size_t i = 0; i < model.joints.size(); ++i) {
    int above = model.joints[i].node;
    while (above != node && above != kNone) above = model.nodes[above].parent;
    if (above == node) joints.push_back(static_cast<int>(i));
  }
  return joints;
}

void move_joints(Model& model, const std::map<std::string, double>& positions, int below) {
  const std::vector<int> joints = joints_below(model, below);
  std::multimap<std::string_view, int> by_name;
  for (const int joint : joints) by_name.emplace(model.joints[joint].name, joint);
  std::map<int, double> moved;
  for (const auto& [name, position] : positions) {
    if (!by_name.contains(name)) fail_unknown(model, name, joints);
    if (by_name.count(name) > 1) fail("several robots have a joint '", name, "'; set it through its robot's node");
    const int index = by_name.find(name)->second;
    if (const int leader = model.joints[index].mimics; leader != kNone) {
      fail("the joint '", name, "' mimics '", model.joints[leader].name, "'; set that one");
    }
    if (!std::isfinite(position)) fail("the position of the joint '", name, "' must be finite");
    moved[index] = position;
  }
  for (const auto& [index, position] : moved) {
    model.joints[index].position = position;
    place_link(model, model.joints[index]);
  }
  for (Joint& joint : model.joints) {
    if (moved.contains(joint.mimics)) follow_leader(model, joint);
  }
}

void place_all_links(Model& model) {
  for (Joint& joint : model.joints) joint.mimics == kNone ? place_link(model, joint) : follow_leader(model, joint);
}

}  // namespace penumbra::scene

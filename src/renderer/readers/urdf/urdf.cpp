// URDF: a node for each link, below the link that its joint hangs from. Only what can be seen is read, so a file that a
// simulator would refuse for its limits or inertias is still drawn.
#include "readers/common/text.hpp"
#include "readers/readers.hpp"
#include "readers/urdf/visuals.hpp"
#include "scene/joints.hpp"

namespace penumbra::scene {
namespace urdf {
namespace {

void check_is_expanded(XmlNode robot) {
  const auto is_macro = [](XmlNode node) {
    const auto has_formula = [](pugi::xml_attribute attribute) {
      return std::string_view(attribute.value()).find("${") != std::string_view::npos;
    };
    return std::string_view(node.name()).starts_with("xacro:") || node.find_attribute(has_formula);
  };
  if (robot.find_node(is_macro)) fail("it has xacro's macros; expand them first with 'xacro FILE > robot.urdf'");
}

class RobotReader {
 public:
  RobotReader(XmlNode robot, ModelFiles& files) : robot_(robot), visuals_(robot, files, model_) {}

  Model run() {
    model_.up = {0, 0, 1};
    for_each_named("link", &RobotReader::add_link);
    for_each_named("joint", &RobotReader::add_joint);
    for_each_named("joint", &RobotReader::add_mimicry);
    place_all_links(model_);
    return std::move(model_);
  }

 private:
  void for_each_named(std::string_view kind, void (RobotReader::*read)(XmlNode, const std::string&)) {
    for (const XmlNode element : children_of(robot_, kind)) {
      const std::string name(attribute_of(element, "name"));
      try {
        (this->*read)(element, name);
      } catch (const Error& error) {
        fail(kind, " ", in_quotes(name), ": ", error.what());
      }
    }
  }

  void add_link(XmlNode link, const std::string& name) {
    if (!node_by_link_.try_emplace(name, static_cast<int>(model_.nodes.size())).second)
      fail("two links have that name");
    std::vector<Primitive> primitives = visuals_.read_link(link);
    primitives.empty() ? append_item(model_.nodes, {.name = name}) : add_mesh_node(model_, name, std::move(primitives));
  }

  [[nodiscard]] int link_in(XmlNode joint, std::string_view role) const {
    const std::string name(attribute_of(child_of(joint, role), "link"));
    if (!node_by_link_.contains(name)) fail("its ", role, " link ", in_quotes(name), " does not exist");
    return node_by_link_.at(name);
  }

  // Joints with more than one degree of freedom stay at their origins, as fixed ones do.
  void add_joint(XmlNode joint, const std::string& name) {
    if (!sources_.try_emplace(name, joint).second) fail("two joints have that name");
    const int child = link_in(joint, "child");
    Node& node = model_.nodes[child];
    if (node.parent != kNone) fail("the link ", in_quotes(node.name), " already has a parent");
    node.parent = link_in(joint, "parent");
    node.transform.matrix = origin_of(joint);
    const std::string_view type = attribute_of(joint, "type");
    if (type == "fixed" || type == "floating" || type == "planar" || type == "spherical") return;
    if (type != "revolute" && type != "continuous" && type != "prismatic")
      fail(in_quotes(type), " is not a type of joint");
    const std::vector<double> numbers = numbers_in(child_of(joint, "axis"), "xyz", {1, 0, 0});
    const glm::dvec3 axis = glm::normalize(glm::dvec3(numbers[0], numbers[1], numbers[2]));
    if (!is_finite(axis)) fail("its axis has no direction");
    index_by_joint_[name] =
        append_item(model_.joints, {name, child, type == "prismatic" ? JointType::kPrismatic : JointType::kRevolute,
                                    *node.transform.matrix, axis});
  }

  // A chain of joints that mimic each other becomes one rule.
  void add_mimicry(XmlNode source, const std::string& name) {
    if (!index_by_joint_.contains(name)) return;
    Joint& joint = model_.joints[index_by_joint_[name]];
    for (size_t steps = 0; const XmlNode mimic = child_of(source, "mimic"); ++steps) {
      const std::string leader(attribute_of(mimic, "joint"));
      if (!sources_.contains(leader)) fail("it mimics ", in_quotes(leader), ", which does not exist");
      if (steps > sources_.size()) fail("it mimics itself");
      joint.offset += joint.multiplier * number_in(mimic, "offset", 0);
      joint.multiplier *= number_in(mimic, "multiplier", 1);
      joint.mimics = index_by_joint_.contains(leader) ? index_by_joint_[leader] : kNone;
      joint.position = joint.offset;
      if (joint.mimics == kNone) break;
      source = sources_[leader];
    }
  }

  XmlNode robot_;
  Model model_;
  Visuals visuals_;
  std::map<std::string, int> node_by_link_;
  std::map<std::string, XmlNode> sources_;
  std::map<std::string, int> index_by_joint_;  // Of those that move.
};

}  // namespace
}  // namespace urdf

Model read_urdf(Bytes file, ModelFiles& files) {
  const XmlDocument document(std::move(file), "robot");
  urdf::check_is_expanded(document.root());
  return urdf::RobotReader(document.root(), files).run();
}

}  // namespace penumbra::scene

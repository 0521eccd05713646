// The tree of nodes, and their labels.
#include "python/bridge.hpp"

namespace penumbra::python {
namespace {

Json describe_node(const Json& arguments) {
  const scene::Scene& scene = scene_of(arguments);
  const std::vector<scene::Node>& nodes = scene.model().nodes;
  const scene::Node& node = nodes[scene.index_of(arguments.at("node"))];
  const auto inherited = [&](int scene::Node::* id) {
    const scene::Node* holder = &node;
    while (holder->*id == scene::kNone && holder->parent != scene::kNone) holder = &nodes[holder->parent];
    return std::max(holder->*id, 0);
  };
  return {{"name", node.name},
          {"transform", scene.transform(node.key)},
          {"visible", node.visible},
          {"parent", node.parent == scene::kNone ? scene::kNone : nodes[node.parent].key},
          {"instance_id", inherited(&scene::Node::instance_id)},
          {"class_id", inherited(&scene::Node::class_id)}};
}

// All of them, or the children of one.
Json list_nodes(const Json& arguments) {
  const scene::Scene& scene = scene_of(arguments);
  const int parent = arguments.contains("node") ? scene.index_of(arguments["node"]) : scene::kNone;
  Json keys = Json::array();
  for (const scene::Node& node : scene.model().nodes) {
    if (parent == scene::kNone || node.parent == parent) keys.push_back(node.key);
  }
  return keys;
}

Json copy_node(const Json& arguments) {
  scene::Scene& scene = scene_of(arguments);
  const int copy = scene.copy_node(arguments.at("node"), arguments.at("name"), arguments.at("shares_meshes"));
  try {
    if (const Json& transform = arguments.at("transform"); !transform.is_null())
      scene.set_transform(copy, transform.get<glm::dmat4>());
  } catch (const scene::Error&) {
    scene.remove_node(copy);
    throw;
  }
  return copy;
}

}  // namespace

void add_node_calls(Calls& calls) {
  calls["describe_node"] = describe_node;
  calls["nodes"] = calls["children"] = list_nodes;
  calls["copy_node"] = copy_node;
  calls["remove_node"] = [](const Json& arguments) {
    scene_of(arguments).remove_node(arguments.at("node"));
    return Json();
  };
  calls["normalize"] = [](const Json& arguments) -> Json { return scene_of(arguments).normalize(); };
  calls["label"] = [](const Json& arguments) {
    scene_of(arguments).label(arguments.at("node"), arguments.at("label").get<scene::Label>());
    return Json();
  };
  calls["label_matching"] = [](const Json& arguments) -> Json {
    return scene_of(arguments).label_matching(arguments.at("pattern"), arguments.at("label").get<scene::Label>());
  };
}

}  // namespace penumbra::python

// Building and editing scenes.
#include "python/bridge.hpp"
#include "scene/scene.hpp"
#include "scene/wire.hpp"

namespace penumbra::python {
namespace {

using scene::Scene;

Json add_mesh(const Json& arguments) {
  scene::Geometry geometry{.topology = static_cast<scene::Topology>(3 - arguments.at("corners").get<int>()),
                           .normals = copy_array<glm::vec3>(arguments.at("normals")),
                           .colors = copy_array<glm::vec4>(arguments.at("colors")),
                           .uvs = {copy_array<glm::vec2>(arguments.at("uvs"))},
                           .indices = copy_array<uint32_t>(arguments.at("indices")),
                           .flat = arguments.value("flat", false)};
  scene::set_positions(geometry, copy_array<glm::dvec3>(arguments.at("positions")));
  scene::validate(geometry);
  Scene& scene = scene_of(arguments);
  const Json& form = arguments.at("material");
  const int material = form.is_null() ? scene::kNone : scene.add_material(material_from(scene, form));
  return scene.add_mesh(arguments.at("name"), std::move(geometry), material,
                        arguments.at("transform").get<glm::dmat4>(), arguments.at("parent"));
}

Json lend_vertices(const Json& arguments) {
  const auto& geometry = scene_of(arguments).geometry(arguments.at("node"), arguments.at("primitive"));
  return {{"handle", give_to_python(geometry)},
          {"positions", lend_array(geometry->positions)},
          {"origin", geometry->origin}};
}

Json load_scene(const Json& arguments) {
  const scene::LoadOptions options{path_of(arguments.at("confine")), arguments.at("allow_missing")};
  return give_to_python(std::make_shared<Scene>(Scene::load(path_of(arguments.at("path")), options)));
}

Json list_model_files(const Json& arguments) {
  try {
    return give_paths(*Scene::load(path_of(arguments.at("path"))).snapshot()->inputs);
  } catch (const scene::LoadError& error) {
    return give_paths(scene::paths_of(error.source_files));
  }
}

Json restore_scene(const Json& arguments) {
  const Json& bytes = arguments.at("bytes");
  const std::string_view stored(reinterpret_cast<const char*>(bytes.at(0).get<uintptr_t>()), bytes.at(1).get<size_t>());
  return give_to_python(std::make_shared<Scene>(scene::model_from_bytes(stored)));
}

Json describe_scene(const Json& arguments) {
  const scene::Model& model = scene_of(arguments).model();
  Json animations = Json::array();
  for (const scene::Animation& animation : model.animations) animations.push_back(animation.name);
  return {{"animations", animations}, {"up", model.up}, {"variants", model.variants}, {"warnings", model.warnings}};
}

Json list_joints(const Json& arguments) {
  const Scene& scene = scene_of(arguments);
  Json joints = Json::array();
  for (const int index : scene.joints(arguments.at("node"))) {
    const scene::Joint& joint = scene.model().joints[index];
    if (joint.mimics == scene::kNone) joints.push_back({joint.name, joint.position});
  }
  return joints;
}

Json find_bounds(const Json& arguments) {
  const scene::Box& bounds = scene_of(arguments).snapshot()->bounds;
  return bounds.empty() ? Json() : Json::array({bounds.min, bounds.max});
}

}  // namespace

void add_scene_calls(Calls& calls) {
  calls["new_scene"] = [](const Json&) { return give_to_python(std::make_shared<Scene>()); };
  calls["load_scene"] = load_scene;
  calls["list_model_files"] = list_model_files;
  calls["copy_scene"] = [](const Json& arguments) {
    return give_to_python(std::make_shared<Scene>(scene_of(arguments)));
  };
  calls["store_scene"] = [](const Json& arguments) {
    return give_bytes(scene::model_to_bytes(scene_of(arguments).model()));
  };
  calls["restore_scene"] = restore_scene;
  calls["vertices"] = lend_vertices;
  calls["snapshot"] = [](const Json& arguments) { return give_to_python(scene_of(arguments).snapshot()); };
  calls["describe_scene"] = describe_scene;
  calls["bounds"] = find_bounds;
  calls["find_node"] = [](const Json& arguments) -> Json {
    return scene_of(arguments).find_node(arguments.at("name").get<std::string>());
  };
  calls["add_mesh"] = add_mesh;
  calls["add_node"] = [](const Json& arguments) -> Json {
    return scene_of(arguments).add_node(arguments.at("name"), arguments.at("transform").get<glm::dmat4>(),
                                        arguments.at("parent"));
  };
  calls["add_scene"] = [](const Json& arguments) -> Json {
    return scene_of(arguments).add_scene(arguments.at("name"), *object_of<Scene>(arguments.at("other")),
                                         arguments.at("transform").get<glm::dmat4>());
  };
  calls["set_transform"] = [](const Json& arguments) {
    scene_of(arguments).set_transform(arguments.at("node"), arguments.at("transform").get<glm::dmat4>());
    return Json();
  };
  calls["set_visible"] = [](const Json& arguments) {
    scene_of(arguments).set_visible(arguments.at("node"), arguments.at("visible"));
    return Json();
  };
  calls["set_vertices"] = [](const Json& arguments) {
    scene_of(arguments).set_precise_vertices(arguments.at("node"), copy_array<glm::dvec3>(arguments.at("positions")),
                                             copy_array<glm::vec3>(arguments.at("normals")), arguments.at("primitive"));
    return Json();
  };
  calls["set_up"] = [](const Json& arguments) {
    scene_of(arguments).set_up(arguments.at("up").get<glm::dvec3>());
    return Json();
  };
  calls["set_variant"] = [](const Json& arguments) {
    scene_of(arguments).set_variant(arguments.at("name").get<std::string>());
    return Json();
  };
  calls["joints"] = list_joints;
  calls["set_joints"] = [](const Json& arguments) {
    scene_of(arguments).set_joints(arguments.at("positions").get<std::map<std::string, double>>(),
                                   arguments.at("node"));
    return Json();
  };
  calls["animate"] = [](const Json& arguments) {
    scene_of(arguments).animate(arguments.at("seconds"), arguments.at("animation"));
    return Json();
  };
}

}  // namespace penumbra::python

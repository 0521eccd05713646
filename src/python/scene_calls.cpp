// Building and editing scenes.
#include "python/bridge.hpp"
#include "scene/scene.hpp"

namespace penumbra::python {
namespace {

using scene::Scene;

Scene& scene_of(const Json& arguments) { return *object_of<Scene>(arguments.at("scene")); }

int add_material(Scene& scene, const Json& form) {
  if (form.is_null()) return scene::kNone;
  constexpr std::array<std::string_view, 3> kAlphaModes{"opaque", "mask", "blend"};
  scene::Material material{.base_color = form.at("color").get<glm::vec4>(),
                           .emissive = form.at("emissive").get<glm::vec3>(),
                           .metallic = form.at("metallic"),
                           .roughness = form.at("roughness"),
                           .alpha_cutoff = form.at("alpha_cutoff"),
                           .alpha_mode = static_cast<scene::AlphaMode>(
                               output::index_of_name(kAlphaModes, form.at("alpha_mode").get<std::string>())),
                           .double_sided = form.at("double_sided"),
                           .unlit = form.at("unlit")};
  if (const Json& texture = form.at("texture"); !texture.is_null()) {
    material.textures[scene::kBaseColorMap].image =
        scene.add_image({texture.at("width"), texture.at("height"), copy_array<uint8_t>(texture.at("rgba"))});
  }
  return scene.add_material(material);
}

Json add_mesh(const Json& arguments) {
  scene::Geometry geometry{.topology = static_cast<scene::Topology>(3 - arguments.at("corners").get<int>()),
                           .positions = copy_array<glm::vec3>(arguments.at("positions")),
                           .normals = copy_array<glm::vec3>(arguments.at("normals")),
                           .colors = copy_array<glm::vec4>(arguments.at("colors")),
                           .uvs = {copy_array<glm::vec2>(arguments.at("uvs"))},
                           .indices = copy_array<uint32_t>(arguments.at("indices"))};
  scene::validate(geometry);
  Scene& scene = scene_of(arguments);
  return scene.add_mesh(arguments.at("name"), std::move(geometry), add_material(scene, arguments.at("material")),
                        arguments.at("transform").get<glm::dmat4>(), arguments.at("parent"));
}

Json describe_node(const Json& arguments) {
  const Scene& scene = scene_of(arguments);
  const int index = arguments.at("node");
  const glm::dmat4 transform = scene.transform(index);
  const scene::Node& node = scene.model().nodes[index];
  Json vertices = Json::array();
  if (node.mesh != scene::kNone) {
    for (const scene::Primitive& primitive : scene.model().meshes[node.mesh].primitives) {
      vertices.push_back(lend_array(primitive.geometry->positions));
    }
  }
  return {{"name", node.name}, {"transform", transform}, {"visible", node.visible}, {"vertices", vertices}};
}

Json describe_scene(const Json& arguments) {
  const scene::Model& model = scene_of(arguments).model();
  Json animations = Json::array();
  for (const scene::Animation& animation : model.animations) animations.push_back(animation.name);
  return {{"nodes", model.nodes.size()}, {"animations", animations}, {"up", model.up}, {"warnings", model.warnings}};
}

Json find_bounds(const Json& arguments) {
  const scene::Box& bounds = scene_of(arguments).snapshot()->bounds;
  return bounds.empty() ? Json() : Json::array({bounds.min, bounds.max});
}

}  // namespace

void add_scene_calls(Calls& calls) {
  calls["new_scene"] = [](const Json&) { return give_to_python(std::make_shared<Scene>()); };
  calls["load_scene"] = [](const Json& arguments) {
    return give_to_python(
        std::make_shared<Scene>(Scene::load(path_of(arguments.at("path")), {path_of(arguments.at("confine"))})));
  };
  calls["snapshot"] = [](const Json& arguments) { return give_to_python(scene_of(arguments).snapshot()); };
  calls["describe_scene"] = describe_scene;
  calls["describe_node"] = describe_node;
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
    scene_of(arguments).set_vertices(arguments.at("node"), copy_array<glm::vec3>(arguments.at("positions")),
                                     copy_array<glm::vec3>(arguments.at("normals")), arguments.at("primitive"));
    return Json();
  };
  calls["set_up"] = [](const Json& arguments) {
    scene_of(arguments).set_up(arguments.at("up").get<glm::dvec3>());
    return Json();
  };
  calls["animate"] = [](const Json& arguments) {
    scene_of(arguments).animate(arguments.at("seconds"), arguments.at("animation"));
    return Json();
  };
}

}  // namespace penumbra::python

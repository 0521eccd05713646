// Switching between the sets of materials that a model comes with.
#include <algorithm>

#include "scene/error.hpp"
#include "scene/scene.hpp"

namespace penumbra::scene {

void Scene::set_variant(std::string_view name) {
  if (!name.empty() && std::ranges::count(model_.variants, name) == 0) {
    std::string known;
    for (const std::string& variant : model_.variants) known += text(known.empty() ? "'" : ", '", variant, "'");
    fail(one_line(text("there is no variant '", name, "': the model has ", known.empty() ? "none" : known)));
  }
  for (Mesh& mesh : model_.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      // The entry for no variant comes first.
      for (const auto& [variant, material] : primitive.variant_materials) {
        if (variant == kNone || (!name.empty() && model_.variants[variant] == name)) primitive.material = material;
      }
    }
  }
  snapshot_.reset();
}

}  // namespace penumbra::scene

// This must follow what SceneDrawer samples for each kind of pass.
#include "render/missing.hpp"

#include <set>

#include "render/draw_order.hpp"
#include "scene/error.hpp"

namespace penumbra::render {
namespace {

void add_needs(const scene::Part& part, bool colored, bool albedo, bool shaded, std::set<int>& needs) {
  const scene::Material& material = *part.material;
  // Outside colour, only holes count: alpha in the base or opacity map, or a cut-out map that a material file may name.
  if (colored || albedo || !part.geometry->uvs[0].empty()) needs.insert(part.missing_material);
  if (albedo) needs.insert(material.textures[scene::kBaseColorMap].missing);
  if (colored || material.alpha_mode != scene::AlphaMode::kOpaque) {
    needs.insert(material.textures[scene::kBaseColorMap].missing);
    needs.insert(material.textures[scene::kOpacityMap].missing);
  }
  if (shaded && material.transmission > 0 && !material.unlit) {
    for (const scene::TextureRole role : kMapsOfPassingLight) needs.insert(material.textures[role].missing);
  }
  if (!colored || material.unlit) return;
  for (const scene::Texture& texture : material.textures) needs.insert(texture.missing);
}

}  // namespace

std::string missing_files_error(const scene::Snapshot& scene, const Outputs& outputs) {
  constexpr size_t kLongestList = 250;
  const bool colored = outputs.color || outputs.linear_color;
  const bool drawn = outputs != Outputs{.color = false};
  if (scene.missing.empty() || !drawn) return {};
  std::set<int> needs;
  for (const scene::Part& part : scene.parts)
    add_needs(part, colored, outputs.albedo, outputs.shadow_mask || outputs.ambient_occlusion, needs);
  for (size_t i = 0; i < scene.missing.size(); ++i) {
    if (scene.missing[i].is_geometry) needs.insert(static_cast<int>(i));
  }
  needs.erase(scene::kNone);
  if (needs.empty()) return {};

  const scene::MissingFile& first = scene.missing[needs.extract(needs.begin()).value()];
  std::string message = scene::text(first.model, ": cannot use ", first.what, ": ", first.reason,
                                    "; --allow-missing (allow_missing=True in Python) draws without it");
  std::string others;
  while (!needs.empty() && others.size() < kLongestList) {
    others += ", " + scene.missing[needs.extract(needs.begin()).value()].what;
  }
  if (!others.empty()) message += scene::text(". Also lacking:", others.substr(1));
  if (!needs.empty()) message += scene::text(" and ", needs.size(), " more");
  return scene::one_line(message);
}

void check_nothing_missing(const scene::Snapshot& scene, const Options& options) {
  if (options.allow_missing) return;
  if (const std::string error = missing_files_error(scene, options.outputs); !error.empty()) scene::fail(error);
}

}  // namespace penumbra::render

// A colour is reached through chains of entities that differ between versions. All of them lead to a surface style.
#include "readers/ifc/solids.hpp"

namespace penumbra::scene::ifc {

Styles::Styles(const StepFile& file, MaterialSet& materials) : file_(file), materials_(materials) {
  const auto link = [this](const Value& from, const Value& to) {
    if (from.kind == Value::Kind::kReference) sources_.try_emplace(from.id(), to);
  };
  for (const Entity& styled : file.all_of("STYLEDITEM")) link(styled[0], styled[1]);
  for (const Entity& look : file.all_of("MATERIALDEFINITIONREPRESENTATION")) link(look[3], look[2]);
  for (const char* type : {"RELASSOCIATESMATERIAL", "RELDEFINESBYTYPE"}) {
    for (const Entity& relation : file.all_of(type)) {
      for (const Value& object : relation[4].items) link(object, relation[5]);
    }
  }
  for (const Entity& map : file.all_of("INDEXEDCOLOURMAP")) color_maps_.try_emplace(map[0].id(), map);
}

int Styles::of(uint64_t id) {
  const auto source = sources_.find(id);
  return source == sources_.end() ? kNone : search(source->second, 0);
}

std::vector<int> Styles::of_faces(uint64_t item) {
  const auto found = color_maps_.find(item);
  if (found == color_maps_.end()) return {};
  const Entity& map = found->second;
  const Entity colors = file_[map[2]];
  std::vector<int> materials;
  for (const Value& index : map[3].items)
    materials.push_back(material_of(vector_of(colors[0][to_index(index.number() - 1)]), map[1].number_or(1)));
  return materials;
}

int Styles::search(const Value& value, size_t depth) {
  constexpr size_t kLongestChain = 24;
  if (depth > kLongestChain) return kNone;
  for (const Value& item : value.items) {
    if (const int material = search(item, depth + 1); material != kNone) return material;
  }
  if (value.kind != Value::Kind::kReference) return kNone;
  if (const auto [known, is_new] = found_.try_emplace(value.id(), kNone); !is_new) return known->second;
  const Entity entity = file_[value];
  int material = kNone;
  if (entity.type == "SURFACESTYLESHADING" || entity.type == "SURFACESTYLERENDERING") {
    const Entity color = file_[entity[0]];
    material = material_of({color[1].number(), color[2].number(), color[3].number()}, 1 - entity[1].number_or(0));
  } else if (sources_.contains(entity.id)) {
    material = search(sources_[entity.id], depth + 1);
  } else if (entity.type.starts_with("MATERIAL") || entity.type.starts_with("STYLED") ||
             entity.type == "SURFACESTYLE" || entity.type == "PRESENTATIONSTYLEASSIGNMENT") {
    material = search(entity.arguments, depth + 1);
  }
  return found_[entity.id] = material;
}

int Styles::material_of(const glm::dvec3& color, double opacity) {
  const auto [known, is_new] = by_color_.try_emplace({color.r, color.g, color.b, opacity});
  // Glass is often said to be wholly transparent.
  constexpr double kFaintest = 0.1;
  if (is_new) known->second = materials_.add({.diffuse = color, .opacity = std::max(opacity, kFaintest)});
  return known->second;
}

}  // namespace penumbra::scene::ifc

// An instance that is wholly hidden has no annotation.
#include "dataset/coco.hpp"

#include "output/sidecar.hpp"

namespace penumbra::dataset {

void CocoFile::name_class(uint32_t id, const std::string& name) {
  const std::string unnamed = scene::text("class ", id);
  std::string& known = classes_.try_emplace(id, name).first->second;
  if (known == unnamed) known = name;
  if (known != name && name != unnamed)
    scene::fail(
        scene::one_line(scene::text("class ", id, " is both '", known, "' and '", name, "'; give each class one id")));
}

void CocoFile::add(uint64_t image_id, const std::string& picture_path, const ViewFacts& facts) {
  const auto [width, height] = facts.frame.resolution;
  images_.add({{"id", image_id}, {"file_name", picture_path}, {"width", width}, {"height", height}});
  for (const auto& [id, name] : facts.classes) name_class(std::strtoul(id.c_str(), nullptr, 10), name);
  const auto runs_of = [&](const render::Mask& mask) -> output::Json {
    return {{"size", {height, width}}, {"counts", output::counts_text(mask)}};
  };
  for (const render::Instance& instance : *facts.frame.instances) {
    name_class(instance.class_id, instance.class_name);
    if (instance.visible.area == 0) continue;
    annotations_.add({{"id", ++annotation_count_},
                      {"image_id", image_id},
                      {"category_id", instance.class_id},
                      {"iscrowd", 0},
                      {"area", instance.visible.area},
                      {"bbox", instance.visible.box},
                      {"segmentation", runs_of(instance.visible)},
                      {"instance_id", instance.id},
                      {"amodal_bbox", instance.amodal.box},
                      {"amodal_segmentation", runs_of(instance.amodal)},
                      {"visible_share", instance.visible_share()}});
  }
}

std::string CocoFile::text() const {
  JsonLines categories;
  for (const auto& [id, name] : classes_) categories.add({{"id", id}, {"name", name}, {"supercategory", name}});
  return scene::text("{\n \"info\": {\"description\": \"Drawn by Penumbra\"},\n \"licenses\": [],\n \"categories\": ",
                     categories.list(), ",\n \"images\": ", images_.list(),
                     ",\n \"annotations\": ", annotations_.list(), "\n}\n");
}

}  // namespace penumbra::dataset

// The notes of Bambu Studio and OrcaSlicer, whose volumes are components, and of PrusaSlicer, whose volumes are runs of
// triangles.
#include "readers/3mf/3mf.hpp"

namespace penumbra::scene::threemf {
namespace {

std::string_view note_of(XmlNode element, std::string_view key) {
  return attribute_of(element.find_child([key](XmlNode child) { return attribute_of(child, "key") == key; }), "value");
}

void read_object(XmlNode object, SlicerNotes& notes) {
  const uint32_t id = index_in(object, "id");
  if (const std::string_view name = note_of(object, "name"); !name.empty()) notes.names[id] = name;
  for (const XmlNode part : children_of(object, "part")) {
    const std::string_view kind = attribute_of(part, "subtype");
    if (!kind.empty() && kind != "normal_part" && kind != "ModelPart")
      notes.helper_components.emplace(id, index_in(part, "id"));
    notes.has_negative_volumes |= kind == "negative_part";
  }
  for (const XmlNode volume : children_of(object, "volume")) {
    const std::string_view kind = note_of(volume, "volume_type");
    if (kind.empty() ? note_of(volume, "modifier") == "1" : kind != "ModelPart") {
      notes.helper_triangles.emplace(id, std::pair(index_in(volume, "firstid"), index_in(volume, "lastid")));
    }
    notes.has_negative_volumes |= kind == "NegativeVolume";
  }
}

}  // namespace

SlicerNotes read_slicer_notes(const Archive& archive) {
  SlicerNotes notes;
  for (const char* name : {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"}) {
    if (!archive.contains(name)) continue;
    try {
      const XmlDocument document(archive.read(name), "config");
      for (const XmlNode object : children_of(document.root(), "object")) read_object(object, notes);
    } catch (const Error& error) {
      notes.problem = text("the slicer's notes in '", name, "' are left out: ", error.what());
    }
  }
  return notes;
}

}  // namespace penumbra::scene::threemf

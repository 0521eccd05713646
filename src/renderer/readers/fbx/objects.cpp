// Version 7 connects objects by their ids, and version 6 by their names.
#include "readers/fbx/objects.hpp"

#include <algorithm>
#include <unordered_map>

#include "scene/error.hpp"

namespace penumbra::scene::fbx {
namespace {

const Record& own_property(const Record& record, std::string_view key) {
  const Record& list = record["Properties70"] ? record["Properties70"] : record["Properties60"];
  const auto found =
      std::ranges::find_if(list.children, [key](const Record& property) { return property.word() == key; });
  return found == list.children.end() ? list[{}] : *found;
}

// Text has `Model::arm`, and binary has the name, two marks, and the class.
std::string name_in(std::string_view full) {
  if (const size_t mark = full.find('\0'); mark != std::string_view::npos) return std::string(full.substr(0, mark));
  const size_t colons = full.find("::");
  return std::string(colons == std::string_view::npos ? full : full.substr(colons + 2));
}

// A kind has one template, for one of its subtypes.
const Record* template_for(const Record& definitions, const Object& object) {
  for (const Record& type : definitions.children) {
    const Record& defaults = type["PropertyTemplate"];
    if (type.word() == object.kind() && (object.kind() != "NodeAttribute" || defaults.word().ends_with(object.subtype)))
      return &defaults;
  }
  return nullptr;
}

}  // namespace

std::vector<const Object*> Object::inputs_of(std::string_view kind, std::string_view wanted_subtype) const {
  std::vector<const Object*> found;
  for (const Connection& input : inputs) {
    if (input.object->kind() == kind && (wanted_subtype.empty() || input.object->subtype == wanted_subtype))
      found.push_back(input.object);
  }
  return found;
}

const Object* Object::input_to(std::string_view key) const {
  const auto is_value = [key](const Connection& input) {
    return input.property == key && input.object->kind() != "AnimationCurveNode";
  };
  const auto found = std::ranges::find_if(inputs, is_value);
  return found == inputs.end() ? nullptr : found->object;
}

const Record& Object::property(std::string_view key) const {
  const Record& own = own_property(*record, key);
  return own || !defaults ? own : own_property(*defaults, key);
}

bool Object::has_own(std::string_view key) const { return static_cast<bool>(own_property(*record, key)); }

double Object::number(std::string_view key, double fallback) const {
  const std::vector<double>& numbers = property(key).numbers;
  return numbers.empty() ? fallback : numbers[0];
}

int Object::choice(std::string_view key, int fallback) const {
  const double value = number(key, fallback);
  return std::abs(value) < 100 ? static_cast<int>(value) : fallback;
}

glm::dvec3 Object::vector(std::string_view key, double fallback) const {
  const std::vector<double>& numbers = property(key).numbers;
  return numbers.size() < 3 ? glm::dvec3(fallback) : glm::dvec3(numbers[0], numbers[1], numbers[2]);
}

Document::Document(std::string_view file) : root_(parse_records(file)), is_binary_(fbx::is_binary(file)) {
  const Record& all = root_["Objects"];
  const int64_t version = root_["FBXHeaderExtension"]["FBXVersion"].ids[0];
  if (version < 6000 && (version > 0 || !all))
    fail("it is older than FBX 6, which is not read; export it again as FBX 7");
  if (!all) fail("the file is truncated: it has no objects");
  if (!root_["Connections"]) fail("the file is truncated: it has no connections");
  settings_.record = root_["GlobalSettings"] ? &root_["GlobalSettings"] : &all["GlobalSettings"];

  const bool by_name = version > 0 && version < 7000;
  std::unordered_map<std::string, Object*> by_key;
  for (const Record& record : all.children) {
    Object& object =
        objects_.emplace_back(Object{.record = &record, .name = name_in(record.word(0)), .subtype = record.word(1)});
    object.defaults = template_for(root_["Definitions"], object);
    by_key.try_emplace(by_name ? std::string(record.word(0)) : text(record.ids[0]), &object);
  }
  for (const Record& link : root_["Connections"].children) {
    if (link.word() != "OO" && link.word() != "OP") continue;
    const auto from = by_key.find(by_name ? std::string(link.word(1)) : text(link.ids[0]));
    const auto to = by_key.find(by_name ? std::string(link.word(2)) : text(link.ids[1]));
    if (from == by_key.end() || to == by_key.end() || (!by_name && link.ids[1] == 0)) continue;
    const std::string_view property = link.word(by_name ? 3 : 1);
    to->second->inputs.push_back({from->second, property});
    from->second->outputs.push_back({to->second, property});
  }
}

}  // namespace penumbra::scene::fbx

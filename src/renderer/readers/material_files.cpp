// An MTL file is damaged if it is not text, or lacks a material that the model uses.
#include "readers/material_files.hpp"

#include <assimp/material.h>

#include <sstream>

#include "scene/paths.hpp"

namespace penumbra::scene {
namespace {

// What exporters and Assimp call having no material.
bool means_no_material(const std::string& name) {
  static const std::set<std::string> names{"", "(null)", "none", "default", lower_case(AI_DEFAULT_MATERIAL_NAME)};
  return names.contains(lower_case(name));
}

}  // namespace

void MaterialFiles::add(const std::string& name, std::string_view contents) {
  last_name_ = name;
  bool has_statements = false;
  bool has_materials = false;
  std::istringstream lines{std::string(contents)};
  for (std::string keyword, rest; lines >> keyword;) {
    std::getline(lines, rest);
    has_statements |= !keyword.starts_with('#');
    if (lower_case(keyword) != "newmtl") continue;
    has_materials = true;
    defined_.insert(one_line(rest));
  }
  if (extension_of(name) == "mtl" && has_statements && !has_materials) add_failure(name, "it is not an MTL file");
}

void MaterialFiles::add_failure(const std::string& name, const std::string& reason) {
  // After one failure Assimp tries other spellings, which the user never wrote.
  if (!failure_) failure_ = {.what = text("material file '", name, "'"), .reason = reason};
}

int MaterialFiles::missing_for(const std::string& material, Model& model) {
  const std::string name = one_line(material);
  if (!failure_ && (last_name_.empty() || defined_.contains(name) || means_no_material(name))) return kNone;
  if (entry_ == kNone) {
    entry_ = static_cast<int>(model.missing.size());
    model.missing.push_back(failure_.value_or(
        MissingFile{.what = text("material '", name, "'"), .reason = text("'", last_name_, "' does not define it")}));
  }
  return entry_;
}

}  // namespace penumbra::scene

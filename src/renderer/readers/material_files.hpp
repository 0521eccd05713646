// Whether the material files of a model gave it all that it asks of them. Assimp passes over what they lack.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "scene/model.hpp"

namespace penumbra::scene {

class MaterialFiles {
 public:
  void add(const std::string& name, std::string_view contents);
  void add_failure(const std::string& name, const std::string& reason);

  // For Primitive::missing_material of a mesh with the material of that name. It adds the entry to the model.
  int missing_for(const std::string& material, Model& model);

 private:
  std::string last_name_;
  std::set<std::string> defined_;
  std::optional<MissingFile> failure_;
  int entry_ = kNone;
};

}  // namespace penumbra::scene

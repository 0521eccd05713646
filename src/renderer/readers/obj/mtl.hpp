// Wavefront's material libraries.
#pragma once

#include <map>
#include <string>

#include "readers/common/materials.hpp"

namespace penumbra::scene::obj {

struct Library {
  std::map<std::string, PhongMaterial> materials;  // A name may end in a comment, or in what looks like one.
  std::vector<std::string> files;                  // Every map that it names, drawn or not.
};

// Throws Error if it is damaged. It looks for files only to tell where a name ends.
Library parse_library(std::string_view source, ModelFiles& files);

// Up to a `#` that follows a blank, unless it numbers a name, as in 3ds Max's `Material #25`.
std::string_view without_comment(std::string_view line);

}  // namespace penumbra::scene::obj

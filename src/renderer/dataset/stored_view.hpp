// A view that is on the disk, and what its sidecar says.
#pragma once

#include <string>
#include <vector>

#include "output/json_forms.hpp"

namespace penumbra::dataset {

struct StoredView {
  std::string name;    // What its files' names start with.
  uint64_t stamp = 0;  // Changes with their contents.
  uint64_t coco_id = 0;
  size_t bop_scene = 0;
  size_t bop_image = 0;
};

// The views in one folder of a data set.
struct Sequence {
  std::string folder;
  std::string color_ending;
  std::string depth_ending;  // Empty if they have no depth.
  std::vector<StoredView> views;

  [[nodiscard]] std::string path_of(const StoredView& view, const std::string& ending) const {
    return folder + "/" + view.name + ending;
  }
};

struct ViewFacts {
  render::Frame frame;  // It has no arrays.
  scene::Box bounds;
  glm::dvec3 up{0, 1, 0};
  double greatest_depth = 0;
  std::map<std::string, std::string> classes;  // By their ids, seen or not.
};

// Throws scene::Error that names the file.
ViewFacts read_facts(const std::string& sidecar_path);

// The lines of a JSON list or object, for files too large to build as one tree.
class JsonLines {
 public:
  void add(const output::Json& item) { add_text(output::json_text(item)); }
  void add(size_t key, const output::Json& value) {
    add_text(scene::text("\"", key, "\": ", output::json_text(value)));
  }
  [[nodiscard]] std::string list() const { return "[" + text_ + "\n]"; }
  [[nodiscard]] std::string object() const { return "{" + text_ + "\n}\n"; }

 private:
  void add_text(const std::string& line) { text_.append(text_.empty() ? "\n " : ",\n ").append(line); }

  std::string text_;
};

}  // namespace penumbra::dataset

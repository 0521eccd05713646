// The scenes of a BOP data set, as bop_toolkit's docs/bop_datasets_format.md describes them.
#pragma once

#include "dataset/stored_view.hpp"

namespace penumbra::dataset {

// Its picture, its depth and two masks for each instance. `picture` and `depth` are the bytes of the view's own files.
std::vector<output::File> bop_view_files(const StoredView& view, const ViewFacts& facts, std::string picture,
                                         const std::string& picture_ending, std::string_view depth,
                                         double millimetres_per_unit);

// The three lists of one scene.
class BopScene {
 public:
  explicit BopScene(double millimetres_per_unit) : millimetres_(millimetres_per_unit) {}

  void add(const StoredView& view, const ViewFacts& facts);
  [[nodiscard]] std::vector<output::File> files(size_t scene) const;

 private:
  double millimetres_;
  JsonLines cameras_;
  JsonLines poses_;
  JsonLines details_;
};

output::File bop_camera_file(const ViewFacts& facts, double millimetres_per_unit);

}  // namespace penumbra::dataset

// What a data set consists of. docs/datasets.md describes each file.
#pragma once

#include <string>
#include <vector>

#include "output/products.hpp"

namespace penumbra::dataset {

// What is made of the views, once they are stored.
struct Formats {
  bool nerf = false;
  bool coco = false;
  bool bop = false;
  double metres_per_unit = 1;  // BOP is in millimetres.
};

inline constexpr const char* kCocoName = "coco.json";
inline constexpr const char* kBopName = "bop";

struct ViewFormats {
  std::string color = "png";
  std::string depth = "npy";  // And distances along the rays.
  std::string ids = "png";    // Of all three kinds.
};

// A file for each of those outputs, and last the sidecar. Each path is an ending for a view's name.
std::vector<output::Destination> view_files(const render::Outputs& outputs, const ViewFormats& formats);

// These throw scene::Error for what those formats cannot be made of.
void validate(const Formats& formats, const ViewFormats& view_formats);
void validate(const Formats& formats, const render::Camera& camera);

}  // namespace penumbra::dataset

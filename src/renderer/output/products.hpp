// The files that can be made of a frame. A name's ending, in either case, chooses the format.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "output/files.hpp"
#include "render/frame.hpp"

namespace penumbra::output {

enum class Product : uint8_t {
  kColor,
  kDepth,
  kDepthPreview,
  kIds,
  kNormals,
  kShadowMask,
  kZFighting,
  kSidecar,
  kAlbedo,
  kCameraNormals,
  kRayDistance,
  kFlow,
  kInstanceIds,
  kClassIds,
  kAmbientOcclusion,
  kLabels,  // The sidecar of a frame that has its instances.
};
inline constexpr auto kProductNames = std::to_array<std::string_view>(
    {"color", "depth", "depth_preview", "ids", "normals", "shadow_mask", "z_fighting", "sidecar", "albedo",
     "camera_normals", "ray_distance", "flow", "instance_ids", "class_ids", "ambient_occlusion", "labels"});

struct Destination {
  Product product = Product::kColor;
  std::string path;  // "-" is the standard output, in the product's first format.
};

// What must be rendered for them. Throws scene::Error for a format that its product does not have.
render::Outputs outputs_for(std::span<const Destination> destinations);

// Throws scene::Error if the frame lacks a product, or a value does not fit its format. The files know the model's own,
// which write_files refuses to replace.
std::vector<File> encode_frame(const render::Frame& frame, std::span<const Destination> destinations);

}  // namespace penumbra::output

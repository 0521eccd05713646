// What a Renderer returns.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "render/instance.hpp"
#include "render/options.hpp"

namespace penumbra::render {

// Two ids, perhaps equal, whose surfaces the depth buffer cannot tell apart.
struct Fight {
  uint32_t first_id = 0;
  uint32_t second_id = 0;
  size_t pixels = 0;
};

// Every array has the top row first, and is empty unless Options::outputs asked for it.
struct Frame {
  Resolution resolution;
  Camera camera;  // With the near and far distances that were used.
  DepthBuffer depth_buffer = DepthBuffer::kReversed;
  std::shared_ptr<const scene::Snapshot> scene;  // Has the ids' names.
  bool transparent = false;                      // Whether alpha may be less than 1.
  bool near_given = false;                       // False if it was fitted to the scene.
  bool far_given = false;
  scene::InputPaths inputs;  // The files that it was made from: the scene's, and the HDRI.

  std::vector<uint8_t> color;       // RGBA in sRGB; alpha is not multiplied in.
  std::vector<float> linear_color;  // RGBA with unbounded highlights; alpha is multiplied in, as EXR has it.
  std::vector<float>
      depth;  // Distance along the camera's axis, or in a panorama along the ray; 0 where nothing is hit.
  std::vector<uint32_t> ids;             // 0 where nothing is hit.
  std::vector<float> normals;            // XYZ in the model's axes, on the side that is seen; 0 where there is none.
  std::vector<float> shadow_mask;        // The share of the first light that arrives; 1 on the background.
  std::vector<float> ambient_occlusion;  // The share of even light from all around that arrives; 1 on the background.
  std::vector<uint8_t> z_fighting;       // 1 where the two nearest surfaces are closer than the depth buffer resolves.
  std::vector<Fight> fights;             // The largest first.

  std::vector<uint8_t> albedo;         // The base colour, unlit, as RGB in sRGB; black where nothing is hit.
  std::vector<float> camera_normals;   // As `normals`, in the camera's axes: X right, Y up, Z backwards.
  std::vector<float> ray_distance;     // From the camera; 0 where nothing is hit.
  std::vector<float> flow;             // Pixels to the right and down; 0 where nothing is hit, NaN if it has no place.
  std::vector<uint32_t> instance_ids;  // Both are 0 where nothing is hit, or nothing that has one.
  std::vector<uint32_t> class_ids;
  std::optional<std::vector<Instance>> instances;  // Those that reach into the picture, seen or not, by their ids.
  double depth_scale = 1000;
};

// The next pose, to which optical flow leads. What is left out does not move.
struct Motion {
  std::shared_ptr<const scene::Snapshot> scene;  // Of the same Scene, or of a copy of it.
  std::optional<Camera> camera;
};

// For each pixel with depth, in order, where it lies in the model's axes.
std::vector<glm::dvec3> point_cloud(const Frame& frame);

}  // namespace penumbra::render

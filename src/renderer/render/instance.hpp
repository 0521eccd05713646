// What a frame knows of one instance.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "render/camera.hpp"

namespace penumbra::render {

struct Mask {
  // As in COCO: down each column from the left, the lengths of the runs outside it and inside it, by turns.
  std::vector<uint32_t> runs;
  size_t area = 0;
  glm::ivec4 box{0};  // Left, top, width and height. Zeros if it is empty.

  // Row by row: `inside` or 0. Throws scene::Error if the runs are of another size.
  [[nodiscard]] std::vector<uint8_t> pixels(Resolution resolution, uint8_t inside = 1) const;
};

// A pixel, counted down each column from the left, at which a mask begins or ends. No run goes on into the next column.
using MaskEdges = std::vector<uint32_t>;
Mask mask_from_edges(MaskEdges edges, Resolution resolution);

struct Instance {
  uint32_t id = 0;
  uint32_t class_id = 0;
  std::string name;
  std::string class_name;

  Mask visible;
  Mask amodal;  // As if nothing else were there.
  // Of the amodal mask, and for a pinhole also of what lies up to a picture's size beyond each edge, as BOP counts it.
  size_t whole_area = 0;
  glm::ivec4 whole_box{0};

  glm::dmat4 pose{1};         // From its own axes to the world's, rigid.
  scene::Box box;             // Around its vertices, in its own axes.
  glm::dvec4 fingerprint{0};  // Of its shape; see scene/instances.hpp.

  [[nodiscard]] double visible_share() const {
    return whole_area > 0 ? static_cast<double>(visible.area) / static_cast<double>(whole_area) : 0;
  }
};

}  // namespace penumbra::render

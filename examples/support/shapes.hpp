// A cube and a cone as indexed triangles. Each fills the box from -1 to 1, and winds counter-clockwise from outside.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

struct Vertex {
  std::array<float, 3> position;
  std::array<float, 3> normal;
};

struct Shape {
  std::vector<Vertex> vertices;
  std::vector<uint16_t> indices;
};

Shape make_cube();
Shape make_cone();  // Its tip points up the y axis.

// While a buffer is bound, GL takes its "pointer" arguments as counts of bytes from that buffer's start.
inline const void* buffer_offset(size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

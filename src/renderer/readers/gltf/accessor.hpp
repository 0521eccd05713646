// Accessors: strided, normalised, quantised and sparse (section 3.6.2).
#pragma once

#include "readers/gltf/document.hpp"

namespace penumbra::scene::gltf {

class Accessor {
 public:
  // Throws Error if it is malformed.
  Accessor(Document& document, int index);

  [[nodiscard]] size_t count() const { return count_; }
  [[nodiscard]] size_t width() const { return width_; }
  [[nodiscard]] bool is_normalized() const { return normalized_; }

  // All components of the elements at the ascending `rows`, which must exist; of all elements if there are no rows.
  [[nodiscard]] std::vector<float> floats(std::span<const uint32_t> rows = {}) const;
  [[nodiscard]] std::vector<uint32_t> integers() const;

 private:
  template <class Out>
  std::vector<Out> read(std::span<const uint32_t> rows) const;

  Document& document_;
  Value json_;
  size_t count_;
  size_t width_;
  bool normalized_;
};

// Components past `width` come from `fill`. Throws Error, which names `use`, unless there are at least `least_width`.
template <class Vector>
std::vector<Vector> to_vectors(std::span<const float> values, size_t width, std::string_view use,
                               Vector fill = Vector(0), size_t least_width = Vector::length()) {
  if (width < least_width || width > Vector::length()) fail("the accessor of a ", use, " has the wrong type");
  std::vector<Vector> vectors(values.size() / width, fill);
  for (size_t i = 0; i < vectors.size(); ++i) {
    for (size_t k = 0; k < width; ++k) vectors[i][static_cast<int>(k)] = values[i * width + k];
  }
  return vectors;
}

}  // namespace penumbra::scene::gltf

// The steps of reading a Collada 1.4 or 1.5 file.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "readers/common/archive.hpp"
#include "readers/common/materials.hpp"
#include "readers/common/xml.hpp"

namespace penumbra::scene::collada {

// The elements of a <source>.
struct Source {
  std::vector<double> numbers;
  size_t stride = 1;

  [[nodiscard]] size_t count() const { return numbers.size() / stride; }
  [[nodiscard]] double at(size_t index, size_t component) const {
    return component < stride ? numbers[index * stride + component] : 0;
  }
};

// document.cpp
class Document {
 public:
  // A .zae file is a ZIP archive that holds the document and its images.
  Document(Bytes file, ModelFiles& files);

  [[nodiscard]] XmlNode root() const { return xml_->root(); }
  [[nodiscard]] ModelFiles& files() const { return files_; }

  // The element of that kind with that id or `#id`. Exporters give things of different kinds the same id.
  [[nodiscard]] XmlNode find(std::string_view kind, std::string_view id) const;
  // Throws Error if it does not exist.
  [[nodiscard]] XmlNode require(std::string_view kind, std::string_view id) const;
  // Everything of that kind in the libraries of that name.
  [[nodiscard]] std::vector<XmlNode> library(std::string_view name, std::string_view kind) const;

  // The <source> that an <input> names. One near the input comes first, because ids are often repeated.
  [[nodiscard]] XmlNode source_of(XmlNode input) const;
  [[nodiscard]] Source numbers_of(XmlNode input) const;
  [[nodiscard]] std::vector<std::string_view> words_of(XmlNode input) const;

  [[nodiscard]] MapSource image(XmlNode element) const;

 private:
  ModelFiles& files_;
  std::optional<Archive> archive_;
  std::string folder_in_archive_;
  std::optional<XmlDocument> xml_;
  std::unordered_map<std::string, XmlNode> by_kind_and_id_;
};

XmlNode input_of(XmlNode parent, std::string_view semantic);
// An element's text. Without a count, any number of numbers.
std::vector<double> numbers_of(XmlNode element, size_t least_count = 0);
glm::dmat4 matrix_from_rows(std::span<const double> numbers);

// geometry.cpp: a <geometry>, perhaps with the <controller>s that deform it.
struct Shape {
  std::vector<Patch> patches;
  std::vector<std::string_view> symbols;  // What each surface's material is called.
  std::string_view second_uv_set;         // The number of the set that is our second.
  std::vector<double> morph_weights;
  std::vector<std::string_view> joints;
  std::vector<glm::dmat4> inverse_bind_matrices;
};
Shape read_shape(const Document& document, XmlNode geometry_or_controller);

// effects.cpp: `second_set_names` are the `texcoord` names that mean our second set.
PhongMaterial read_material(const Document& document, XmlNode material,
                            std::span<const std::string_view> second_set_names);

// transforms.cpp
glm::dmat4 transform_of(XmlNode node);
// `instances` has the model's nodes for each <node>.
std::vector<Animation> read_animations(const Document& document, const std::multimap<XmlNode, int>& instances);

}  // namespace penumbra::scene::collada

// What the links of a robot look like.
#pragma once

#include <map>

#include "readers/common/materials.hpp"
#include "readers/common/xml.hpp"
#include "scene/scene.hpp"

namespace penumbra::scene::urdf {

// The transform that an element's <origin> gives.
glm::dmat4 origin_of(XmlNode element);

class Visuals {
 public:
  // Reads the robot's materials.
  Visuals(XmlNode robot, ModelFiles& files, Model& model);

  // All of a link's visuals, in the link's axes, so that it is one mesh with one id.
  std::vector<Primitive> read_link(XmlNode link);

 private:
  struct PlacedPrimitive {
    Primitive primitive;
    glm::dmat4 transform{1};
  };

  const std::vector<PlacedPrimitive>& mesh_file(const std::string& name);
  std::vector<PlacedPrimitive> take_parts(Model loaded, const std::string& name);
  std::shared_ptr<const Geometry> moved(const std::shared_ptr<const Geometry>& geometry, const glm::dmat4& transform);

  ModelFiles& files_;
  Model& model_;
  MaterialSet materials_;
  std::set<int> placeholders_;  // Materials that stand for a mesh having none.
  std::map<XmlNode, int> material_by_visual_;
  std::map<std::string, std::vector<Patch>> shapes_;
  std::map<std::string, std::vector<PlacedPrimitive>> mesh_files_;
  std::map<std::pair<std::shared_ptr<const Geometry>, std::array<double, 16>>, std::shared_ptr<const Geometry>> moved_;
};

}  // namespace penumbra::scene::urdf

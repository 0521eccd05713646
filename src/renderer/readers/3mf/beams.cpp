// Beams are rods with round or flat ends, and balls are spheres.
#include "readers/3mf/3mf.hpp"
#include "readers/common/shapes.hpp"

namespace penumbra::scene::threemf {

void add_beams(XmlNode lattice, const Surface& surface, Polygons& mesh) {
  const std::vector<XmlNode> beams = children_of(child_of(lattice, "beams"), "beam");
  // A lattice of very many beams is not looked at closely.
  const int sides = beams.size() < 2000 ? 24 : 12;
  const size_t vertices = mesh.positions.size();
  const auto position = [&](uint32_t vertex) {
    if (vertex >= vertices) fail("a beam uses a vertex that is not among the ", vertices, " that there are");
    return mesh.positions[vertex];
  };
  std::map<uint32_t, double> balls;
  const double ball_radius = number_in(lattice, "ballradius", 0);
  for (const XmlNode beam : beams) {
    const glm::dvec3 from = position(index_in(beam, "v1"));
    const glm::dvec3 to = position(index_in(beam, "v2"));
    const double length = glm::distance(from, to);
    if (!(length > 0) || length < number_in(lattice, "minlength", 0)) continue;
    const double radius = number_in(beam, "r1", number_in(lattice, "radius", 0));
    const auto steps = [&](const char* end) {
      const std::string_view cap = attribute_of(beam, end);
      return (cap.empty() ? attribute_of(lattice, "cap") : cap) == "butt" ? 0 : sides / 4;
    };
    add_revolved(mesh, rod_outline(length, {radius, number_in(beam, "r2", radius)}, {steps("cap1"), steps("cap2")}),
                 sides, frame_towards(from, from - to, {0, 0, 1}), surface);
    if (attribute_of(lattice, "ballmode") == "all")
      balls[index_in(beam, "v1")] = balls[index_in(beam, "v2")] = ball_radius;
  }
  for (const XmlNode ball : children_of(child_of(lattice, "balls"), "ball"))
    balls[index_in(ball, "vindex")] = number_in(ball, "r", ball_radius);
  for (const auto& [vertex, radius] : balls) {
    add_revolved(mesh, rod_outline(0, glm::dvec2(radius), glm::ivec2(sides / 4)), sides,
                 translation_by(position(vertex)), surface);
  }
}

}  // namespace penumbra::scene::threemf

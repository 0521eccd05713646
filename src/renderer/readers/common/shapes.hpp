// Solids that files describe by their measures. Their faces wind anticlockwise as seen from outside.
#pragma once

#include "readers/common/polygons.hpp"

namespace penumbra::scene {

using Path = std::vector<glm::dvec3>;
// An area in the XY plane: an outline that runs anticlockwise, and then holes that run clockwise.
using Region = std::vector<Path>;

void transform_path(Path& path, const glm::dmat4& affine);
Region placed(Region region, const glm::dmat4& frame);

// Joins sections whose rings match point for point. Its faces point outwards if it runs along the region's +Z.
void add_loft(std::span<const Region> sections, bool capped, Polygons& mesh);
void add_prism(const Region& region, const glm::dmat4& bottom, const glm::dmat4& top, Polygons& mesh);

void add_box(Polygons& mesh, const Box& box, const glm::dmat4& transform = glm::dmat4(1));

// The outline of a round solid: distances from the Z axis and heights on it, from the bottom up.
using Outline = std::vector<glm::dvec2>;

// A cone from z = 0 to `length`. An end that is round has half a sphere in as many steps; with 0 steps it is flat.
Outline rod_outline(double length, glm::dvec2 radii, glm::ivec2 round_steps = {0, 0});

void add_revolved(Polygons& mesh, const Outline& outline, int sides, const glm::dmat4& transform,
                  const Surface& surface = {});

}  // namespace penumbra::scene

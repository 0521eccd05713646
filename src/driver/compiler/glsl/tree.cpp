// Joins what separate declarations say of a stage.
#include "glsl/tree.hpp"

namespace penumbra::glsl {

std::string_view StageLayout::merge(const StageLayout& other) {
  const auto joins = [](auto& ours, const auto& theirs) {
    if (!ours) ours = theirs;
    return !theirs || ours == theirs;
  };
  if (!joins(input, other.input)) return "the input primitive";
  if (!joins(output, other.output)) return "the output primitive";
  if (!joins(max_vertices, other.max_vertices)) return "max_vertices";
  if (!joins(frag_coord, other.frag_coord)) return "the layout of gl_FragCoord";
  if (!joins(depth, other.depth)) return "the layout of gl_FragDepth";
  return {};
}

}  // namespace penumbra::glsl

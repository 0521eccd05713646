#include "glsl/tree.hpp"

#include <algorithm>

namespace penumbra::glsl {

bool Variable::is_constant() const { return is_const && initializer != nullptr && initializer->is_constant(); }

bool have_same_signature(const Function& a, const Function& b, bool (*agree)(const Type&, const Type&)) {
  const auto same_parameter = [&](const Variable* x, const Variable* y) {
    return x->passing == y->passing && agree(*x->type, *y->type);
  };
  return agree(*a.result, *b.result) && std::ranges::equal(a.parameters, b.parameters, same_parameter);
}

uint8_t Expression::access() const {
  uint8_t bits = 0;
  const Expression* part = this;
  for (; part->is_selection(); part = part->operands[0]) {
    if (part->kind == ExpressionKind::kMember)
      bits |= part->operands[0]->type->members[part->member].decorations.access;
  }
  return part->variable != nullptr ? bits | part->variable->decorations.access : bits;
}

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
  if (!joins(invocations, other.invocations)) return "the number of invocations";
  if (!joins(patch_vertices, other.patch_vertices)) return "the number of output vertices";
  if (!joins(domain, other.domain)) return "the primitive to tessellate";
  if (!joins(spacing, other.spacing)) return "the spacing";
  if (!joins(clockwise, other.clockwise)) return "the order of vertices";
  if (!joins(local_size, other.local_size)) return "the local size";
  for (size_t buffer = 0; buffer < xfb_strides.size(); ++buffer) {
    if (!joins(xfb_strides[buffer], other.xfb_strides[buffer])) return "xfb_stride";
  }
  has_xfb_qualifiers |= other.has_xfb_qualifiers;
  point_mode |= other.point_mode;
  early_fragment_tests |= other.early_fragment_tests;
  advanced_blends |= other.advanced_blends;
  return {};
}

}  // namespace penumbra::glsl

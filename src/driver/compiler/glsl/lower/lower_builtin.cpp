// Lowers the built-in functions that do more than compute a value: GLSL 4.60, chapter 8.
#include "glsl/builtin/functions.hpp"
#include "glsl/builtin/images.hpp"
#include "glsl/builtin/textures.hpp"
#include "glsl/lower/lowering.hpp"

namespace penumbra::glsl {

Values Lowering::builtin(const Expression& expression) {
  switch (expression.builtin->intrinsic) {
    case Intrinsic::kNone:
      return expression.builtin->output_count() != 0 ? builtin_with_outputs(expression) : operation(expression);
    case Intrinsic::kEmitVertex:
      builder_.emit_vertex(stream(expression));
      return {};
    case Intrinsic::kEndPrimitive:
      builder_.end_primitive(stream(expression));
      return {};
    case Intrinsic::kBarrier:
      builder_.barrier();
      return {};
    case Intrinsic::kMemoryBarrier:
      builder_.memory_barrier();
      return {};
    case Intrinsic::kGroupMemoryBarrier:
      return {};
    case Intrinsic::kInterpolate:
      return interpolation(expression);
    case Intrinsic::kCounter:
      return memory_.load(place(*expression.operands[0], Seek::kOpaque));
    default:
      return {atomic(expression)};
  }
}

Values Lowering::builtin_with_outputs(const Expression& expression) {
  const auto outputs = expression.operands.last(expression.builtin->output_count());
  std::vector<Values> inputs;
  for (const Expression* operand : expression.operands.first(expression.operands.size() - outputs.size()))
    inputs.push_back(value(*operand));
  Values result = evaluate(expression, inputs);
  auto next = result.begin() + expression.type->words;
  for (const Expression* output : outputs) {
    const Place target = place(output->kind == ExpressionKind::kConstruct ? *output->operands[0] : *output);
    memory_.store(target, convert_components(Values(next, next + output->type->words), output->type->value.scalar,
                                             target.type->value.scalar));
    next += output->type->words;
  }
  result.resize(expression.type->words);
  return result;
}

Values Lowering::texture_or_image(const Expression& expression) {
  const Place unit = place(*expression.operands[0], Seek::kOpaque);
  const ValueType type = unit.type->value;
  std::vector<Values> arguments(1);
  for (const Expression* operand : expression.operands.subspan(1)) arguments.push_back(value(*operand));
  const TextureFunction* texture = expression.texture;
  const bool fetches = texture != nullptr && texture->kind == ir::LookupKind::kFetch;
  return memory_.for_each_choice(unit.subscripts, *expression.type, [&](uint32_t offset) {
    const int index = uniforms_.unit_index(unit.offset + offset, type, stage_.stage, fetches);
    const std::array<ir::Value, 4> words = texture != nullptr
                                               ? look_up(builder_, *texture, type, index, arguments)
                                               : access_image(builder_, *expression.image, type, index, arguments);
    return Values(words.begin(), words.begin() + expression.type->words);
  });
}

// The second argument tells the three functions apart.
Values Lowering::interpolation(const Expression& expression) {
  const Place input = place(*expression.operands[0]);
  const Values where = expression.operands.size() > 1 ? value(*expression.operands[1]) : Values();
  return memory_.interpolate(input, [&](ir::Slot slot) {
    if (where.empty()) return builder_.input_at_centroid(slot);
    if (where.size() == 1) return builder_.input_at_sample(slot, ir::Int(where[0]));
    return builder_.input_at_offset(slot, ir::Float(where[0]), ir::Float(where[1]));
  });
}

ir::Value Lowering::atomic(const Expression& expression) {
  const Expression& first = *expression.operands[0];
  const Place target = place(first, first.type->is_opaque() ? Seek::kOpaque : Seek::kData);
  Values data;
  for (const Expression* operand : expression.operands.subspan(1)) data.push_back(value(*operand)[0]);
  switch (expression.builtin->intrinsic) {
    case Intrinsic::kCounterIncrement:
      return memory_.atomic(ir::Atomic::kAdd, target, ir::Int(1));
    case Intrinsic::kCounterDecrement:
      return ir::Int(memory_.atomic(ir::Atomic::kAdd, target, ir::Int(-1))) - 1;
    case Intrinsic::kCounterSubtract:
      return memory_.atomic(ir::Atomic::kAdd, target, -ir::Int(data[0]));
    default:
      return memory_.atomic(atomic_for(expression.builtin->atomic, first.type->value.scalar), target, data.back(),
                            data.size() > 1 ? data[0] : ir::Value());
  }
}

int Lowering::stream(const Expression& call) const {
  const uint32_t stream = call.operands.empty() ? 0 : call.operands[0]->constant[0];
  if (stream >= ir::kVertexStreams)
    fail_link(call.builtin->name, " names a stream outside the ", ir::kVertexStreams, " that there are");
  if (stream != 0 && stage_.layout.output != GeometryOutput::kPoints)
    fail_link("a geometry shader with several streams must emit points");
  return static_cast<int>(stream);
}

}  // namespace penumbra::glsl

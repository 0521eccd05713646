// What built-in functions ask of their arguments beyond their types: GLSL 4.60, sections 8.9 to 8.16.
#include "glsl/builtin/functions.hpp"
#include "glsl/builtin/images.hpp"
#include "glsl/builtin/textures.hpp"
#include "glsl/check/checker.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

void check_constant_range(const Expression& argument, int least, int most, std::string_view what) {
  if (!argument.is_constant()) fail(argument.where, "a ", what, " must be a constant expression");
  for (const uint32_t word : argument.constant) {
    if (const auto value = static_cast<int32_t>(word); value < least || value > most)
      fail(argument.where, what, " ", value, " is outside the range from ", least, " to ", most);
  }
}

}  // namespace

const Expression* Checker::call_builtin(std::string_view name, const BuiltinSignature& signature, Operands& arguments,
                                        Location where) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (i + signature.output_count >= arguments.size()) {
      make_.mark_written(*arguments[i]);
      if (arguments[i]->type != signature.parameters[i])
        arguments[i] = make_.node({ExpressionKind::kConstruct, signature.parameters[i], where}, {arguments[i]});
    } else {
      check_readable(*arguments[i]);
      arguments[i] = make_.convert(arguments[i], signature.parameters[i]);
    }
  }
  Expression result{.kind = ExpressionKind::kBuiltin,
                    .type = signature.result,
                    .where = where,
                    .must_be_guarded = true,
                    .builtin = signature.function};
  if (signature.function != nullptr) {
    result.must_be_guarded = signature.output_count != 0 || signature.function->intrinsic != Intrinsic::kNone;
    check_intrinsic_call(*signature.function, arguments, where);
  } else if (const std::optional<TextureFunction> texture = find_texture_function(name, language_)) {
    check_texture_call(*texture, arguments);
    result.kind = ExpressionKind::kTexture;
    result.texture = arena_.make(*texture);
  } else {
    result.kind = ExpressionKind::kImage;
    result.image = find_image_function(name, language_);
    check_image_call(*result.image, *arguments[0]);
  }
  return make_.node(result, arguments);
}

void Checker::check_texture_call(const TextureFunction& function, const Operands& arguments) const {
  const ValueType sampler = arguments[0]->type->value;
  const bool gathers = function.kind == ir::LookupKind::kGather;
  if (gathers && arguments.size() > component_argument(function, sampler))
    check_constant_range(*arguments.back(), 0, 3, "gather's component");
  if (!function.has_offset) return;
  const Expression& offset = *arguments[offset_argument(function, sampler)];
  if (!gathers) {
    check_constant_range(offset, kMinProgramTexelOffset, kMaxProgramTexelOffset, "texel offset");
  } else if (function.has_four_offsets || !language_.has(since::kGpuShader5)) {
    check_constant_range(offset, kMinProgramTextureGatherOffset, kMaxProgramTextureGatherOffset, "texel offset");
  }
}

void Checker::check_image_call(const ImageFunction& function, const Expression& image) const {
  const uint8_t forbidding = (function.reads() ? access::kWriteOnly : 0) | (function.writes() ? access::kReadOnly : 0);
  if (const uint8_t bits = image.access() & forbidding; bits != 0)
    fail(image.where, function.name, " cannot take an image that is ",
         (bits & access::kReadOnly) != 0 ? "readonly" : "writeonly");
  const Variable* variable = image.root_variable();
  if (function.kind == ImageFunction::Kind::kAtomic && language_.es && variable != nullptr &&
      variable->format != nullptr && !variable->format->is_one_word())
    fail(image.where, function.name, " cannot take an image of format ", variable->format->name);
}

void Checker::check_intrinsic_call(const BuiltinFunction& function, const Operands& arguments, Location where) {
  switch (function.intrinsic) {
    case Intrinsic::kEmitVertex:
    case Intrinsic::kEndPrimitive:
      if (!arguments.empty() && !arguments[0]->is_constant()) fail(where, "a stream must be a constant expression");
      return;
    case Intrinsic::kBarrier:
      if (language_.stage == ir::Stage::kTessControl && !language_.from_spirv &&
          (function_->name != "main" || function_->return_count + open_branches_ + open_loops_ + open_switches_ > 0)) {
        fail(where, "in a control shader, barrier() must be in main, outside control flow and before any return");
      }
      return;
    case Intrinsic::kInterpolate:
      return check_interpolant(*arguments[0]);
    case Intrinsic::kAtomic: {
      if (arguments[0]->type->is_opaque()) return;
      const Variable* variable = arguments[0]->root_variable();
      if (variable == nullptr || (variable->storage != Storage::kBuffer && variable->storage != Storage::kShared))
        fail(where, function.name, " needs a buffer variable or a shared variable");
      return make_.mark_written(*arguments[0]);
    }
    default:
      return;
  }
}

void Checker::check_interpolant(const Expression& argument) const {
  const Variable* variable = argument.root_variable();
  if (variable == nullptr || variable->storage != Storage::kIn)
    fail(argument.where, "only an input can be interpolated");
  for (const Expression* part = &argument; part->is_selection(); part = part->operands[0]) {
    if (part->kind == ExpressionKind::kSwizzle) language_.require({440}, part->where, "interpolating a swizzle");
    if (part->kind == ExpressionKind::kMember && !part->operands[0]->type->is_block)
      language_.require({110}, part->where, "interpolating a member of a structure");
  }
}

const Expression* Checker::fixed_transform(Location where) {
  const Expression* matrix = named_value("gl_ModelViewProjectionMatrix", where);
  return make_.binary(Operator::kMultiply, matrix, named_value("gl_Vertex", where), where);
}

}  // namespace penumbra::glsl

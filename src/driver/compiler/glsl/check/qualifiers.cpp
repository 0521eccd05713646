// GLSL 4.60, sections 4.3 to 4.5, 4.8 and 4.10.
#include "glsl/check/qualifiers.hpp"

#include <algorithm>

namespace penumbra::glsl {
namespace {

void check_varying_type(const Type& type, Storage storage, const Decorations& decorations, const Language& language,
                        Location where) {
  if (type.has(holds::kStruct)) language.require({150, 300}, where, "passing a structure between stages");
  if (type.has(holds::kInteger)) language.require({130, 300}, where, "passing an integer between stages");
  const bool is_interpolated =
      language.stage == ir::Stage::kFragment || (language.es && language.version == 300 && storage == Storage::kOut);
  if (is_interpolated && type.has(holds::kInteger | holds::kDouble) &&
      decorations.interpolation != InterpolationQualifier::kFlat) {
    fail(where, type.has(holds::kInteger) ? "an integer" : "a double",
         " that passes to the fragment shader must be flat");
  }
}

}  // namespace

bool is_varying(Storage storage, ir::Stage stage) {
  return (storage == Storage::kIn && stage != ir::Stage::kVertex) ||
         (storage == Storage::kOut && stage != ir::Stage::kFragment);
}

bool is_for_each_vertex(Storage storage, const Decorations& decorations, ir::Stage stage) {
  return !decorations.patch && (storage == Storage::kIn ? reads_several_vertices(stage)
                                                        : storage == Storage::kOut && stage == ir::Stage::kTessControl);
}

Storage global_storage(const syntax::Qualifiers& qualifiers, const Language& language, Location where) {
  constexpr Since kInAndOut = {
      130, 300, Feature::kExplicitAttribLocation | Feature::kFragCoordConventions | Feature::kSeparateShaderObjects};
  if (qualifiers.is_const && qualifiers.storage != syntax::Storage::kNone) {
    fail(where, "'const' cannot go with another storage qualifier");
  }
  switch (qualifiers.storage) {
    case syntax::Storage::kNone:
      return Storage::kGlobal;
    case syntax::Storage::kUniform:
      return qualifiers.is_subroutine ? Storage::kSubroutine : Storage::kUniform;
    case syntax::Storage::kBuffer:
      fail(where, "a buffer variable must be in a block");
    case syntax::Storage::kShared:
      if (language.stage != ir::Stage::kCompute) fail(where, "'shared' is only for compute shaders");
      return Storage::kShared;
    case syntax::Storage::kInOut:
      fail(where, "'inout' is only for parameters");
    case syntax::Storage::kIn:
    case syntax::Storage::kOut:
      language.require(kInAndOut, where, "'in' or 'out' at global scope");
      return qualifiers.storage == syntax::Storage::kIn ? Storage::kIn : Storage::kOut;
    default:
      break;
  }
  if (qualifiers.decorations.interpolation != InterpolationQualifier::kNone || qualifiers.decorations.sample ||
      (!qualifiers.layout.empty() && !language.enabled(Feature::kFragCoordConventions))) {
    fail(where, "interpolation and layout qualifiers go with 'in' and 'out', not with 'attribute' or 'varying'");
  }
  if (qualifiers.storage == syntax::Storage::kAttribute) {
    if (language.stage != ir::Stage::kVertex) fail(where, "'attribute' is only for vertex shaders");
    return Storage::kIn;
  }
  return language.stage == ir::Stage::kFragment ? Storage::kIn : Storage::kOut;
}

void check_decorations(const Decorations& decorations, Storage storage, const Language& language, Location where) {
  const bool varying = is_varying(storage, language.stage);
  if (!varying &&
      (decorations.interpolation != InterpolationQualifier::kNone || decorations.centroid || decorations.sample)) {
    fail(where, "interpolation qualifiers, 'centroid' and 'sample' are only for values that pass between stages");
  }
  if (decorations.patch && !(storage == Storage::kOut && language.stage == ir::Stage::kTessControl) &&
      !(storage == Storage::kIn && language.stage == ir::Stage::kTessEvaluation)) {
    fail(where, "'patch' is only for values that pass from a control shader to an evaluation shader");
  }
  const bool may_be_invariant =
      storage == Storage::kOut ? varying || language.has({130, 100}) : varying && !language.is_es3();
  if (decorations.invariant && !may_be_invariant) fail(where, "this variable cannot be invariant: it is not an output");
}

void check_stored_type(const Type& type, Storage storage, const Decorations& decorations, const Language& language,
                       Location where) {
  if (type.has(holds::kOpaque) && storage != Storage::kUniform && storage != Storage::kSubroutine)
    fail(where, "a sampler, an image or an atomic counter must be a uniform or a parameter");
  if (decorations.access != 0 && storage != Storage::kBuffer && !type.without_array().value.is_image())
    fail(where, "memory qualifiers are only for images and storage blocks");
  if (storage != Storage::kIn && storage != Storage::kOut) return;
  if (language.stage == ir::Stage::kCompute) fail(where, "a compute shader has no inputs or outputs of its own");
  if (type.has(holds::kBool)) fail(where, "an input or output cannot be or hold a bool");
  if (is_varying(storage, language.stage)) {
    check_varying_type(type, storage, decorations, language, where);
  } else if (storage == Storage::kOut) {
    if (type.has(holds::kStruct | holds::kDouble) || type.without_array().is_matrix())
      fail(where, "a fragment output cannot be ", type);
  } else {
    if (type.has(holds::kStruct)) fail(where, "a vertex input cannot be a structure");
    if (type.has(holds::kInteger)) language.require({130, 300}, where, "an integer vertex input");
    if (type.is_array()) language.require({150}, where, "an array of vertex inputs");
    if (type.has(holds::kDouble))
      language.require({410, 0, Feature::kVertexAttrib64BIT}, where, "a double vertex input");
  }
}

void check_es_interface_type(const Type& type, Location where) {
  if (type.is_array() && type.element->is_array()) fail(where, "an input or an output cannot be an array of arrays");
  if (type.has(holds::kStruct) && (type.has(holds::kArray) || type.depth > 1)) {
    fail(where, "a structure that passes between stages cannot be in an array, or hold an array or a structure");
  }
}

void check_component(const Type& type, const Placement& placement, Location where) {
  if (placement.component < 0) return;
  const Type& base = type.without_array();
  if (!base.is_basic() || base.is_matrix()) fail(where, "only a scalar or a vector can have a component");
  if (placement.component + base.words > 4 || placement.component % base.value.component_words() != 0)
    fail(where, base, " cannot start at component ", placement.component);
}

void check_binding(const Type& type, int binding, int limit, Location where) {
  if (binding >= 0 && int64_t{binding} + std::max(type.element_count(), 1U) > limit)
    fail(where, "from binding ", binding, ", ", type, " exceeds the limit of ", limit, " bindings");
}

void check_xfb_offset(const Type& type, int offset, Location where) {
  if (offset < 0) return;
  const int alignment = type.has(holds::kDouble) ? 8 : 4;
  if (offset % alignment != 0) fail(where, "the xfb_offset of ", type, " must be a multiple of ", alignment);
}

void check_image_qualifiers(const Variable& variable, const Language& language, Location where) {
  const uint8_t bits = variable.decorations.access;
  const ImageFormat* format = variable.format;
  if (format == nullptr) {
    if (language.es || ((bits & access::kWriteOnly) == 0 && !language.from_spirv))
      fail(where, "image '", variable.name, "' needs a format");
    return;
  }
  if (format->scalar != variable.type->without_array().value.scalar)
    fail(where, "format ", format->name, " does not fit ", *variable.type);
  if (language.es && !format->is_one_word() && (bits & (access::kReadOnly | access::kWriteOnly)) == 0)
    fail(where, "an image of format ", format->name, " must be 'readonly' or 'writeonly'");
}

}  // namespace penumbra::glsl

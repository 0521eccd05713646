// Applies layout qualifiers to variables and to whole interfaces: GLSL 4.60, section 4.4.
#include <algorithm>
#include <utility>

#include "glsl/check/checker.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

// What "layout(...) in;" or "layout(...) out;" may say of a stage as a whole.
uint32_t stage_layouts(ir::Stage stage, bool is_input) {
  switch (stage) {
    case ir::Stage::kTessControl:
      return is_input ? 0 : layouts::kPatchVertices;
    case ir::Stage::kTessEvaluation:
      return is_input ? layouts::kTessellation : 0;
    case ir::Stage::kGeometry:
      return is_input ? layouts::kGeometryInput | layouts::kInvocations : layouts::kGeometryOutput;
    case ir::Stage::kFragment:
      return is_input ? layouts::kEarlyTests : layouts::kBlendSupport;
    case ir::Stage::kCompute:
      return is_input ? layouts::kLocalSize : 0;
    default:
      return 0;
  }
}

uint32_t uniform_layouts(ValueType type) {
  switch (type.opaque) {
    case Opaque::kAtomicCounter:
      return layouts::kBinding | layouts::kCounterOffset;
    case Opaque::kImage:
      return layouts::kUniformLocation | layouts::kBinding | layouts::kFormat;
    case Opaque::kSampler:
      return layouts::kUniformLocation | layouts::kBinding;
    default:
      return layouts::kUniformLocation;
  }
}

}  // namespace

Layout Checker::layout_of(const syntax::Qualifiers& qualifiers, uint32_t allowed) {
  return read_layout(qualifiers.layout, allowed, language_, [this](const syntax::Expression& value) {
    return integer_value(*constant_integer(value, "the value of a layout qualifier"));
  });
}

// Of an input or an output, or of a block of any storage.
uint32_t Checker::interface_layouts(Storage storage) const {
  using namespace layouts;  // NOLINT(google-build-using-namespace)
  if (storage == Storage::kUniform) return kPacking | kMatrixOrder;
  if (storage == Storage::kBuffer) return kPacking | kMatrixOrder | kStd430;
  if (storage != Storage::kIn && storage != Storage::kOut) return 0;
  if (!is_varying(storage, language_.stage))
    return kOuterLocation | kComponent | (storage == Storage::kOut ? kOutputIndex : 0);
  if (storage == Storage::kIn) return kVaryingLocation | kComponent;
  return kVaryingLocation | kComponent | kXfbBuffer | kXfbOffset |
         (language_.stage == ir::Stage::kGeometry ? kStream : 0);
}

void Checker::place_variable(const syntax::Qualifiers& qualifiers, Variable& variable, Location where) {
  if (variable.storage == Storage::kLocal && qualifiers.layout.empty()) return;
  const Type& type = *variable.type;
  const ValueType base = type.without_array().value;
  const bool is_uniform = variable.storage == Storage::kUniform || variable.storage == Storage::kSubroutine;
  const Layout layout = layout_of(qualifiers, is_uniform ? uniform_layouts(base) : interface_layouts(variable.storage));
  Placement& placement = variable.placement;
  placement = variable.storage == Storage::kOut ? output_placement(layout, output_defaults_, where) : layout.placement;
  variable.format = layout.format;
  if ((placement.index >= 0 || placement.component >= 0) && placement.location < 0)
    fail(where, "layout qualifier '", placement.index >= 0 ? "index" : "component", "' needs a location");
  check_component(type, placement, where);
  check_xfb_offset(type, placement.xfb_offset, where);
  if (placement.xfb_offset >= 0 && type.is_unsized())
    fail(where, "array '", variable.name, "' needs a size to be captured");
  if (is_uniform && placement.location >= 0) {
    if (!language_.has({330, 310, Feature::kExplicitAttribLocation}))
      fail(where, "the location of a uniform needs GL_ARB_explicit_attrib_location too");
    const int limit = variable.storage == Storage::kUniform ? kMaxUniformLocations : kMaxSubroutineUniformLocations;
    if (placement.location + int64_t{std::max(type.element_count(), 1U)} > limit)
      fail(where, "from location ", placement.location, ", '", variable.name, "' exceeds the limit of ", limit,
           " locations");
  }
  if (base.is_sampler()) check_binding(type, placement.binding, kMaxCombinedTextureImageUnits, where);
  if (base.is_image()) {
    check_binding(type, placement.binding, kMaxImageUnits, where);
    check_image_qualifiers(variable, language_, where);
  }
  if (base.opaque == Opaque::kAtomicCounter) place_counter(variable, where);
}

void Checker::place_counter(Variable& variable, Location where) {
  Placement& placement = variable.placement;
  if (placement.binding < 0) fail(where, "atomic counter '", variable.name, "' needs a binding");
  if (variable.type->is_unsized()) fail(where, "array '", variable.name, "' needs a size");
  check_binding(variable.type->without_array(), placement.binding, kMaxAtomicCounterBufferBindings, where);
  int& next = next_counter_offsets_[placement.binding];
  if (placement.offset < 0) placement.offset = next;
  if (placement.offset % kBytesPerWord != 0) fail(where, "the offset of an atomic counter must be a multiple of 4");
  const int64_t end = placement.offset + int64_t{variable.type->words} * kBytesPerWord;
  if (end > kMaxAtomicCounterBufferSize)
    fail(where, "'", variable.name, "' exceeds the limit of ", kMaxAtomicCounterBufferSize,
         " bytes in a buffer of counters");
  next = static_cast<int>(end);
}

// Also notes what the qualifiers say of transform feedback as a whole.
Placement Checker::output_placement(const Layout& layout, const Placement& inherited, Location where) {
  Placement placement = layout.placement;
  shader_.layout.has_xfb_qualifiers |= placement.xfb_buffer >= 0 || placement.xfb_offset >= 0 || layout.xfb_stride >= 0;
  if (placement.stream < 0) placement.stream = inherited.stream;
  if (placement.xfb_buffer < 0) placement.xfb_buffer = inherited.xfb_buffer;
  if (layout.xfb_stride >= 0) {
    std::optional<int>& stride = shader_.layout.xfb_strides[placement.xfb_buffer];
    if (stride && *stride != layout.xfb_stride) fail(where, "xfb_stride differs from that of an earlier layout");
    stride = layout.xfb_stride;
  }
  return placement;
}

void Checker::default_layout(const syntax::Declaration& source) {
  syntax::Qualifiers qualifiers = source.qualifiers;
  const syntax::Storage storage = std::exchange(qualifiers.storage, syntax::Storage::kNone);
  if (qualifiers.has_variable_qualifiers()) fail(source.where, "a default layout can have no other qualifiers");
  if (storage == syntax::Storage::kUniform || storage == syntax::Storage::kBuffer) {
    const bool is_buffer = storage == syntax::Storage::kBuffer;
    // ARB_shader_atomic_counters has an example with a binding and an offset here. They set nothing.
    const bool may_place = !is_buffer && language_.enabled(Feature::kShaderAtomicCounters);
    const Layout layout = layout_of(qualifiers, interface_layouts(is_buffer ? Storage::kBuffer : Storage::kUniform) |
                                                    (may_place ? layouts::kBinding | layouts::kCounterOffset : 0));
    BlockDefaults& defaults = is_buffer ? buffer_defaults_ : uniform_defaults_;
    defaults = {layout.packing.value_or(defaults.packing), layout.row_major.value_or(defaults.row_major)};
    return;
  }
  uint32_t allowed = 0;
  if (storage == syntax::Storage::kIn) allowed = stage_layouts(language_.stage, true);
  if (storage == syntax::Storage::kOut && language_.stage != ir::Stage::kCompute) {
    allowed = stage_layouts(language_.stage, false) |
              (interface_layouts(Storage::kOut) & (layouts::kStream | layouts::kXfbBuffer));
  }
  const Layout layout = layout_of(qualifiers, allowed);
  if (storage == syntax::Storage::kOut) output_defaults_ = output_placement(layout, output_defaults_, source.where);
  if (const std::string_view conflict = shader_.layout.merge(layout.stage); !conflict.empty()) {
    fail(source.where, conflict, " differs from that of an earlier layout");
  }
  if (const auto& size = layout.stage.local_size;
      size && (*size)[0] * (*size)[1] * (*size)[2] > kMaxComputeWorkGroupInvocations)
    fail(source.where, "the local size exceeds the limit of ", kMaxComputeWorkGroupInvocations, " invocations");
  if (layout.stage.input) settle_vertex_count(vertex_count(*layout.stage.input), source.where);
  if (layout.stage.patch_vertices) settle_vertex_count(*layout.stage.patch_vertices, source.where);
}

void Checker::settle_vertex_count(uint32_t count, Location where) {
  if (vertex_count_ != 0 && vertex_count_ != count) {
    fail(where, "the layout has ", count, " vertices, but earlier arrays have ", vertex_count_);
  }
  vertex_count_ = count;
  make_.charge(shader_.globals.size(), where);
  for (Variable* variable : shader_.globals) {
    if (variable->per_vertex) size_per_vertex(*variable, where);
  }
}

void Checker::size_per_vertex(Variable& variable, Location where) {
  const Type& type = *variable.type;
  const bool is_input = variable.storage == Storage::kIn;
  if (!type.is_array())
    fail(where, is_input ? "input '" : "output '", variable.interface_name(), "' of a ", stage_name(language_.stage),
         " shader must be an array");
  const bool is_patch_input = is_input && language_.stage != ir::Stage::kGeometry;
  if (is_patch_input && language_.from_spirv && type.length <= kMaxPatchVertices && !type.is_unsized()) return;
  const uint32_t count = is_patch_input ? kMaxPatchVertices : vertex_count_;
  if (type.is_unsized()) {
    if (!is_patch_input && !shader_.layout.input && !shader_.layout.patch_vertices) return;
    if (variable.implied_length > count)
      fail(where, "'", variable.name, "' has a subscript beyond the primitive's ", count, " vertices");
    variable.type = resized_type(arena_, type, count);
  } else if (count != 0 && count != type.length) {
    fail(where, "'", variable.name, "' must have ", count, " elements, one for each vertex");
  }
  if (!is_patch_input) vertex_count_ = variable.type->length;
}

}  // namespace penumbra::glsl

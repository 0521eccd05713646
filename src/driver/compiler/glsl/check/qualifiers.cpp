// GLSL 3.30, sections 4.3 and 4.6.
#include "glsl/check/qualifiers.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

struct LayoutWord {
  std::string_view name;
  uint8_t kind;
  void (*apply)(Layout& layout, const syntax::LayoutItem& item);
  bool takes_value = false;
};

// Unlike the others, these may not be overridden further on in the list.
template <typename T>
void set_once(std::optional<T>& field, T value, const syntax::LayoutItem& item) {
  if (field && *field != value) fail(item.where, "layout qualifier '", item.name, "' conflicts with an earlier one");
  field = value;
}

FragCoordLayout& frag_coord_of(Layout& layout) {
  return layout.stage.frag_coord ? *layout.stage.frag_coord : layout.stage.frag_coord.emplace();
}

constexpr auto kLayoutWords = [] {
  using namespace layouts;  // NOLINT(google-build-using-namespace)
  using L = Layout&;
  using I = const syntax::LayoutItem&;
  using In = GeometryInput;
  using Out = GeometryOutput;
  return std::to_array<LayoutWord>({
      {"location", kLocation, [](L l, I i) { l.location = i.value.value_or(0); }, true},
      {"index", kIndex, [](L l, I i) { l.index = i.value.value_or(0); }, true},
      {"shared", kPacking, [](L l, I) { l.packing = BlockLayout::kShared; }},
      {"packed", kPacking, [](L l, I) { l.packing = BlockLayout::kPacked; }},
      {"std140", kPacking, [](L l, I) { l.packing = BlockLayout::kStd140; }},
      {"row_major", kMatrixOrder, [](L l, I) { l.row_major = true; }},
      {"column_major", kMatrixOrder, [](L l, I) { l.row_major = false; }},
      {"points", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kPoints, i); }},
      {"lines", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kLines, i); }},
      {"lines_adjacency", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kLinesAdjacency, i); }},
      {"triangles", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kTriangles, i); }},
      {"triangles_adjacency", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kTrianglesAdjacency, i); }},
      {"points", kGeometryOutput, [](L l, I i) { set_once(l.stage.output, Out::kPoints, i); }},
      {"line_strip", kGeometryOutput, [](L l, I i) { set_once(l.stage.output, Out::kLineStrip, i); }},
      {"triangle_strip", kGeometryOutput, [](L l, I i) { set_once(l.stage.output, Out::kTriangleStrip, i); }},
      {"max_vertices", kGeometryOutput, [](L l, I i) { l.stage.max_vertices = i.value; }, true},
      {"origin_upper_left", kFragCoord, [](L l, I) { frag_coord_of(l).origin_upper_left = true; }},
      {"pixel_center_integer", kFragCoord, [](L l, I) { frag_coord_of(l).pixel_center_integer = true; }},
      {"depth_any", kDepth, [](L l, I i) { set_once(l.stage.depth, DepthLayout::kAny, i); }},
      {"depth_greater", kDepth, [](L l, I i) { set_once(l.stage.depth, DepthLayout::kGreater, i); }},
      {"depth_less", kDepth, [](L l, I i) { set_once(l.stage.depth, DepthLayout::kLess, i); }},
      {"depth_unchanged", kDepth, [](L l, I i) { set_once(l.stage.depth, DepthLayout::kUnchanged, i); }},
  });
}();

Since layout_since(uint8_t kind) {
  switch (kind) {
    case layouts::kLocation:
      return {330, 300, Feature::kExplicitAttribLocation};
    case layouts::kIndex:
      return {330, 0, Feature::kExplicitAttribLocation};
    case layouts::kPacking:
    case layouts::kMatrixOrder:
      return {140, 300, Feature::kUniformBufferObject};
    case layouts::kFragCoord:
      return {150, 0, Feature::kFragCoordConventions};
    case layouts::kDepth:
      return {0, 0, Feature::kConservativeDepth};
    default:
      return {150};
  }
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

bool is_varying(Storage storage, ir::Stage stage) {
  return (storage == Storage::kIn && stage != ir::Stage::kVertex) ||
         (storage == Storage::kOut && stage != ir::Stage::kFragment);
}

void check_varying_type(const Type& type, Storage storage, const Decorations& decorations, const Language& language,
                        Location where) {
  if (type.has(holds::kStruct)) language.require({150, 300}, where, "passing a structure between stages");
  if (type.has(holds::kInteger)) language.require({130, 300}, where, "passing an integer between stages");
  if (language.es && type.has(holds::kStruct) && (type.has(holds::kArray) || type.depth > 1)) {
    fail(where, "a structure that passes between stages cannot be in an array, or hold an array or a structure");
  }
  const bool is_interpolated = language.stage == ir::Stage::kFragment || (language.es && storage == Storage::kOut);
  if (is_interpolated && type.has(holds::kInteger) && decorations.interpolation != InterpolationQualifier::kFlat) {
    fail(where, "an integer that passes to the fragment shader must be flat");
  }
}

}  // namespace

Layout read_layout(std::span<const syntax::LayoutItem> items, uint8_t allowed, const Language& language) {
  Layout layout;
  for (const syntax::LayoutItem& item : items) {
    const std::string name = language.es ? std::string(item.name) : lower_case(item.name);
    const auto* word = std::find_if(kLayoutWords.begin(), kLayoutWords.end(),
                                    [&](const LayoutWord& w) { return w.name == name && (w.kind & allowed) != 0; });
    if (word == kLayoutWords.end()) fail(item.where, "'", item.name, "' is not a layout qualifier of this declaration");
    language.require(layout_since(word->kind), item.where, concat("layout qualifier '", item.name, "'"));
    if (word->takes_value != item.value.has_value()) {
      fail(item.where, "layout qualifier '", item.name, word->takes_value ? "' needs a value" : "' takes no value");
    }
    word->apply(layout, item);
    if (layout.index > 1) fail(item.where, "the index of a fragment output must be 0 or 1");
    if (layout.stage.max_vertices > kMaxGeometryOutputVertices) {
      fail(item.where, "max_vertices exceeds the limit of ", kMaxGeometryOutputVertices);
    }
  }
  if (layout.index >= 0 && layout.location < 0) fail(items[0].where, "layout qualifier 'index' needs a location");
  return layout;
}

Storage global_storage(const syntax::Qualifiers& qualifiers, const Language& language, Location where) {
  constexpr Since kInAndOut = {130, 300, Feature::kExplicitAttribLocation | Feature::kFragCoordConventions};
  if (qualifiers.is_const && qualifiers.storage != syntax::Storage::kNone) {
    fail(where, "'const' cannot go with another storage qualifier");
  }
  switch (qualifiers.storage) {
    case syntax::Storage::kNone:
      return Storage::kGlobal;
    case syntax::Storage::kUniform:
      return Storage::kUniform;
    case syntax::Storage::kInOut:
      fail(where, "'inout' is only for parameters");
    case syntax::Storage::kIn:
    case syntax::Storage::kOut:
      language.require(kInAndOut, where, "'in' or 'out' at global scope");
      return qualifiers.storage == syntax::Storage::kIn ? Storage::kIn : Storage::kOut;
    default:
      break;
  }
  if (qualifiers.decorations.interpolation != InterpolationQualifier::kNone ||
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
  if (!varying && (decorations.interpolation != InterpolationQualifier::kNone || decorations.centroid)) {
    fail(where, "interpolation qualifiers and 'centroid' are only for values that pass between stages");
  }
  const bool may_be_invariant =
      storage == Storage::kOut ? varying || language.has({130, 100}) : varying && !language.is_es300();
  if (decorations.invariant && !may_be_invariant) fail(where, "this variable cannot be invariant: it is not an output");
}

void check_stored_type(const Type& type, Storage storage, const Decorations& decorations, const Language& language,
                       Location where) {
  if (type.has(holds::kSampler) && storage != Storage::kUniform)
    fail(where, "a sampler must be a uniform or a parameter");
  if (storage != Storage::kIn && storage != Storage::kOut) return;
  if (type.has(holds::kBool)) fail(where, "an input or output cannot be or hold a bool");
  if (is_varying(storage, language.stage)) {
    check_varying_type(type, storage, decorations, language, where);
  } else if (storage == Storage::kOut) {
    if (type.has(holds::kStruct) || type.without_array().is_matrix()) fail(where, "a fragment output cannot be ", type);
  } else {
    if (type.has(holds::kStruct)) fail(where, "a vertex input cannot be a structure");
    if (type.has(holds::kInteger)) language.require({130, 300}, where, "an integer vertex input");
    if (type.is_array()) language.require({150}, where, "an array of vertex inputs");
  }
}

}  // namespace penumbra::glsl

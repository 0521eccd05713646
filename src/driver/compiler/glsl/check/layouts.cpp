// GLSL 4.60, section 4.4.
#include "glsl/check/layouts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <limits>
#include <string>

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

// One qualifier, with its value worked out.
struct Item {
  const syntax::LayoutItem& source;
  int value;
};

struct LayoutWord {
  std::string_view name;
  uint32_t kinds;
  void (*apply)(Layout& layout, const Item& item);
  int least = -1;  // -1 if it takes no value.
  int most = std::numeric_limits<int>::max();
};

// Unlike the others, these may not be overridden further on in the list.
template <typename T>
void set_once(std::optional<T>& field, T value, const Item& item) {
  if (field && *field != value)
    fail(item.source.where, "layout qualifier '", item.source.name, "' conflicts with an earlier one");
  field = value;
}

FragCoordLayout& frag_coord_of(Layout& layout) {
  return layout.stage.frag_coord ? *layout.stage.frag_coord : layout.stage.frag_coord.emplace();
}

template <size_t kAxis>
void set_local_size(Layout& layout, const Item& item) {
  if (!layout.stage.local_size) layout.stage.local_size = {1, 1, 1};
  (*layout.stage.local_size)[kAxis] = item.value;
}

constexpr int kFarLocation = 1 << 24;  // Beyond every limit, and far from overflowing.

constexpr auto kLayoutWords = [] {
  using namespace layouts;  // NOLINT(google-build-using-namespace)
  using L = Layout&;
  using I = const Item&;
  using In = GeometryInput;
  using Out = GeometryOutput;
  using Domain = ir::TessDomain;
  using Spacing = ir::TessSpacing;
  return std::to_array<LayoutWord>({
      {"location", kOuterLocation | kVaryingLocation | kMemberLocation | kUniformLocation,
       [](L l, I i) { l.placement.location = std::min(i.value, kFarLocation); }, 0},
      {"binding", kBinding, [](L l, I i) { l.placement.binding = i.value; }, 0},
      {"std140", kPacking, [](L l, I) { l.packing = BlockLayout::kStd140; }},
      {"std430", kStd430, [](L l, I) { l.packing = BlockLayout::kStd430; }},
      {"shared", kPacking, [](L l, I) { l.packing = BlockLayout::kShared; }},
      {"packed", kPacking, [](L l, I) { l.packing = BlockLayout::kPacked; }},
      {"row_major", kMatrixOrder, [](L l, I) { l.row_major = true; }},
      {"column_major", kMatrixOrder, [](L l, I) { l.row_major = false; }},
      {"matrix_stride", kMatrixStride, [](L l, I i) { l.placement.matrix_stride = i.value; }, 4, 1 << 16},
      {"offset", kCounterOffset | kMemberOffset, [](L l, I i) { l.placement.offset = i.value; }, 0},
      {"align", kAlign, [](L l, I i) { l.placement.align = i.value; }, 1},
      {"component", kComponent, [](L l, I i) { l.placement.component = i.value; }, 0, 3},
      {"index", kOutputIndex, [](L l, I i) { l.placement.index = i.value; }, 0, 1},
      {"index", kSubroutineIndex, [](L l, I i) { l.placement.index = i.value; }, 0, kMaxSubroutines - 1},
      {"stream", kStream, [](L l, I i) { l.placement.stream = i.value; }, 0, ir::kVertexStreams - 1},
      {"xfb_buffer", kXfbBuffer, [](L l, I i) { l.placement.xfb_buffer = i.value; }, 0, kFeedbackBuffers - 1},
      {"xfb_stride", kXfbBuffer, [](L l, I i) { l.xfb_stride = i.value; }, 0},
      {"xfb_offset", kXfbOffset, [](L l, I i) { l.placement.xfb_offset = i.value; }, 0, kFarLocation},
      {"points", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kPoints, i); }},
      {"lines", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kLines, i); }},
      {"lines_adjacency", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kLinesAdjacency, i); }},
      {"triangles", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kTriangles, i); }},
      {"triangles_adjacency", kGeometryInput, [](L l, I i) { set_once(l.stage.input, In::kTrianglesAdjacency, i); }},
      {"invocations", kInvocations, [](L l, I i) { l.stage.invocations = i.value; }, 1, kMaxGeometryShaderInvocations},
      {"points", kGeometryOutput, [](L l, I i) { set_once(l.stage.output, Out::kPoints, i); }},
      {"line_strip", kGeometryOutput, [](L l, I i) { set_once(l.stage.output, Out::kLineStrip, i); }},
      {"triangle_strip", kGeometryOutput, [](L l, I i) { set_once(l.stage.output, Out::kTriangleStrip, i); }},
      {"max_vertices", kGeometryOutput, [](L l, I i) { l.stage.max_vertices = i.value; }, 0,
       kMaxGeometryOutputVertices},
      {"vertices", kPatchVertices, [](L l, I i) { l.stage.patch_vertices = i.value; }, 1, kMaxPatchVertices},
      {"triangles", kTessellation, [](L l, I i) { set_once(l.stage.domain, Domain::kTriangles, i); }},
      {"quads", kTessellation, [](L l, I i) { set_once(l.stage.domain, Domain::kQuads, i); }},
      {"isolines", kTessellation, [](L l, I i) { set_once(l.stage.domain, Domain::kIsolines, i); }},
      {"equal_spacing", kTessellation, [](L l, I i) { set_once(l.stage.spacing, Spacing::kEqual, i); }},
      {"fractional_even_spacing", kTessellation,
       [](L l, I i) { set_once(l.stage.spacing, Spacing::kFractionalEven, i); }},
      {"fractional_odd_spacing", kTessellation,
       [](L l, I i) { set_once(l.stage.spacing, Spacing::kFractionalOdd, i); }},
      {"cw", kTessellation, [](L l, I i) { set_once(l.stage.clockwise, true, i); }},
      {"ccw", kTessellation, [](L l, I i) { set_once(l.stage.clockwise, false, i); }},
      {"point_mode", kTessellation, [](L l, I) { l.stage.point_mode = true; }},
      {"local_size_x", kLocalSize, set_local_size<0>, 1, kMaxComputeWorkGroupInvocations},
      {"local_size_y", kLocalSize, set_local_size<1>, 1, kMaxComputeWorkGroupInvocations},
      {"local_size_z", kLocalSize, set_local_size<2>, 1, kMaxComputeWorkGroupInvocations},
      {"origin_upper_left", kFragCoord, [](L l, I) { frag_coord_of(l).origin_upper_left = true; }},
      {"pixel_center_integer", kFragCoord, [](L l, I) { frag_coord_of(l).pixel_center_integer = true; }},
      {"depth_any", kDepth, [](L l, I i) { set_once(l.stage.depth, DepthLayout::kAny, i); }},
      {"depth_greater", kDepth, [](L l, I i) { set_once(l.stage.depth, DepthLayout::kGreater, i); }},
      {"depth_less", kDepth, [](L l, I i) { set_once(l.stage.depth, DepthLayout::kLess, i); }},
      {"depth_unchanged", kDepth, [](L l, I i) { set_once(l.stage.depth, DepthLayout::kUnchanged, i); }},
      {"early_fragment_tests", kEarlyTests, [](L l, I) { l.stage.early_fragment_tests = true; }},
  });
}();

constexpr auto kImageFormats = [] {
  using enum ScalarType;
  return std::to_array<ImageFormat>({{"rgba32f", kFloat, true},
                                     {"rgba16f", kFloat, true},
                                     {"rg32f", kFloat},
                                     {"rg16f", kFloat},
                                     {"r11f_g11f_b10f", kFloat},
                                     {"r32f", kFloat, true},
                                     {"r16f", kFloat},
                                     {"rgba16", kFloat},
                                     {"rgb10_a2", kFloat},
                                     {"rgba8", kFloat, true},
                                     {"rg16", kFloat},
                                     {"rg8", kFloat},
                                     {"r16", kFloat},
                                     {"r8", kFloat},
                                     {"rgba16_snorm", kFloat},
                                     {"rgba8_snorm", kFloat, true},
                                     {"rg16_snorm", kFloat},
                                     {"rg8_snorm", kFloat},
                                     {"r16_snorm", kFloat},
                                     {"r8_snorm", kFloat},
                                     {"rgba32i", kInt, true},
                                     {"rgba16i", kInt, true},
                                     {"rgba8i", kInt, true},
                                     {"rg32i", kInt},
                                     {"rg16i", kInt},
                                     {"rg8i", kInt},
                                     {"r32i", kInt, true},
                                     {"r16i", kInt},
                                     {"r8i", kInt},
                                     {"rgba32ui", kUint, true},
                                     {"rgba16ui", kUint, true},
                                     {"rgba8ui", kUint, true},
                                     {"rg32ui", kUint},
                                     {"rg16ui", kUint},
                                     {"rg8ui", kUint},
                                     {"r32ui", kUint, true},
                                     {"r16ui", kUint},
                                     {"r8ui", kUint},
                                     {"rgb10_a2ui", kUint}});
}();

// After "blend_support_", in the order of AdvancedBlend.
constexpr auto kBlendNames = std::to_array<std::string_view>(
    {"multiply", "screen", "overlay", "darken", "lighten", "colordodge", "colorburn", "hardlight", "softlight",
     "difference", "exclusion", "hsl_hue", "hsl_saturation", "hsl_color", "hsl_luminosity"});

Since layout_since(uint32_t kind) {
  using namespace layouts;  // NOLINT(google-build-using-namespace)
  switch (kind) {
      // clang-format off
    case kOuterLocation: return {330, 300, Feature::kExplicitAttribLocation};
    case kVaryingLocation: return since::kSeparateShaders;
    case kMemberLocation: return {440, 310, Feature::kEnhancedLayouts};
    case kUniformLocation: case kSubroutineIndex: return {430, 310, Feature::kExplicitUniformLocation};
    case kOutputIndex: return {330, 0, Feature::kExplicitAttribLocation | Feature::kBlendFuncExtended};
    case kPacking: case kMatrixOrder: return {140, 300, Feature::kUniformBufferObject | Feature::kShaderStorageBufferObject};
    case kBinding: return {420, 310, Feature::kShadingLanguage420Pack | Feature::kShaderAtomicCounters |
                                     Feature::kShaderStorageBufferObject};
    case kComponent: case kMemberOffset: case kAlign: case kXfbBuffer: case kXfbOffset: return since::kEnhancedLayouts;
    case kStream: return since::kStreams;
    case kGeometryInput: case kGeometryOutput: return since::kGeometry;
    case kInvocations: return {400, 310, Feature::kGpuShader5};
    case kPatchVertices: case kTessellation: return since::kTessellation;
    case kFragCoord: return {150, 0, Feature::kFragCoordConventions};
    case kDepth: return since::kConservativeDepth;
    case kEarlyTests: return since::kImages;
    case kBlendSupport: return {0, 320, Feature::kBlendEquationAdvanced};
    default: return since::kAlways;  // The declaration itself needs as much.
      // clang-format on
  }
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

// The kind of a word from one of the two long lists, or 0.
uint32_t apply_listed_word(std::string_view name, uint32_t allowed, const Language& language, Layout& layout) {
  const auto* format = std::ranges::find(kImageFormats, name, &ImageFormat::name);
  if ((allowed & layouts::kFormat) != 0 && format != kImageFormats.end() && (format->is_in_es || !language.es)) {
    layout.format = format;
    return layouts::kFormat;
  }
  constexpr std::string_view kPrefix = "blend_support_";
  if ((allowed & layouts::kBlendSupport) == 0 || !name.starts_with(kPrefix)) return 0;
  name.remove_prefix(kPrefix.size());
  const size_t blend = std::ranges::find(kBlendNames, name) - kBlendNames.begin();
  if (blend == kBlendNames.size() && name != "all_equations") return 0;
  layout.stage.advanced_blends |= blend < kBlendNames.size() ? 1U << blend : (1U << blend) - 1;
  return layouts::kBlendSupport;
}

int value_of(const syntax::LayoutItem& item, const LayoutWord& word, const Language& language,
             const LayoutEvaluator& evaluate) {
  if (item.value == nullptr) return 0;
  if (item.value->kind != syntax::ExpressionKind::kLiteral)
    language.require(since::kEnhancedLayouts, item.where, "an expression as the value of '", item.name, "'");
  const int64_t value = evaluate(*item.value);
  if (value < word.least) fail(item.where, "'", item.name, "' must be at least ", word.least, ", not ", value);
  if (value > word.most) fail(item.where, "'", item.name, "' exceeds the limit of ", word.most);
  return static_cast<int>(value);
}

}  // namespace

Layout read_layout(std::span<const syntax::LayoutItem> items, uint32_t allowed, const Language& language,
                   const LayoutEvaluator& evaluate) {
  constexpr uint32_t kAlwaysRepeatable =
      layouts::kPacking | layouts::kStd430 | layouts::kMatrixOrder | layouts::kBinding | layouts::kCounterOffset;
  Layout layout;
  std::bitset<kLayoutWords.size()> in_this_list;
  for (const syntax::LayoutItem& item : items) {
    const std::string name = language.es ? std::string(item.name) : lower_case(item.name);
    const auto* word = std::ranges::find_if(
        kLayoutWords, [&](const LayoutWord& w) { return w.name == name && (w.kinds & allowed) != 0; });
    const bool is_listed = word == kLayoutWords.end();
    const uint32_t kind = is_listed ? apply_listed_word(name, allowed, language, layout) : word->kinds & allowed;
    if (kind == 0) fail(item.where, "'", item.name, "' is not a layout qualifier of this declaration");
    language.require(layout_since(kind), item.where, "layout qualifier '", item.name, "'");
    const bool takes_value = !is_listed && word->least >= 0;
    if (takes_value != (item.value != nullptr)) {
      fail(item.where, "layout qualifier '", item.name, takes_value ? "' needs a value" : "' takes no value");
    }
    if (item.starts_list) in_this_list.reset();
    if (is_listed) continue;
    if (in_this_list[word - kLayoutWords.begin()] && (kind & kAlwaysRepeatable) == 0)
      language.require({440, 300, Feature::kEnhancedLayouts}, item.where, "repeating layout qualifier '", item.name,
                       "'");
    in_this_list.set(word - kLayoutWords.begin());
    word->apply(layout, {item, value_of(item, *word, language, evaluate)});
    if (kind == layouts::kAlign && !std::has_single_bit(static_cast<unsigned>(layout.placement.align)))
      fail(item.where, "'align' must be a power of two");
  }
  return layout;
}

}  // namespace penumbra::glsl

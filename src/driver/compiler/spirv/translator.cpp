// The top of the translation, and the execution modes.
#include "spirv/translator.hpp"

#include <algorithm>
#include <cstring>

#include "base/stack.hpp"
#include "glsl/limits.hpp"

namespace penumbra::spirv {
namespace {

// What is written and then thrown away counts too.
constexpr size_t kMaxWrittenBytes = 4 * glsl::kMaxSourceBytes;

struct ModeLayout {
  spv::ExecutionMode mode;
  ir::Stage stage;
  std::string_view layout;  // A "$" stands for its literal.
};

constexpr auto kModeLayouts = [] {
  using enum spv::ExecutionMode;
  using enum ir::Stage;
  return std::to_array<ModeLayout>({
      {OutputVertices, kTessControl, "vertices = $) out"},
      {Triangles, kTessEvaluation, "triangles) in"},
      {Quads, kTessEvaluation, "quads) in"},
      {Isolines, kTessEvaluation, "isolines) in"},
      {SpacingEqual, kTessEvaluation, "equal_spacing) in"},
      {SpacingFractionalEven, kTessEvaluation, "fractional_even_spacing) in"},
      {SpacingFractionalOdd, kTessEvaluation, "fractional_odd_spacing) in"},
      {VertexOrderCw, kTessEvaluation, "cw) in"},
      {VertexOrderCcw, kTessEvaluation, "ccw) in"},
      {PointMode, kTessEvaluation, "point_mode) in"},
      {Invocations, kGeometry, "invocations = $) in"},
      {InputPoints, kGeometry, "points) in"},
      {InputLines, kGeometry, "lines) in"},
      {InputLinesAdjacency, kGeometry, "lines_adjacency) in"},
      {Triangles, kGeometry, "triangles) in"},
      {InputTrianglesAdjacency, kGeometry, "triangles_adjacency) in"},
      {OutputVertices, kGeometry, "max_vertices = $) out"},
      {OutputPoints, kGeometry, "points) out"},
      {OutputLineStrip, kGeometry, "line_strip) out"},
      {OutputTriangleStrip, kGeometry, "triangle_strip) out"},
      {EarlyFragmentTests, kFragment, "early_fragment_tests) in"},
  });
}();

// The stages and the execution models are in the same order.
const Instruction* find_entry_point(const Module& module, const Specialization& wanted) {
  for (const Instruction& instruction : module.instructions()) {
    if (instruction.op == spv::Op::OpEntryPoint && instruction[0] == static_cast<uint32_t>(wanted.stage) &&
        instruction.text(2) == wanted.entry_point)
      return &instruction;
  }
  return nullptr;
}

}  // namespace

std::vector<uint32_t> module_words(std::span<const std::byte> bytes) {
  if (bytes.size() % sizeof(uint32_t) != 0 || bytes.size() < kHeaderWords * sizeof(uint32_t)) return {};
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == __builtin_bswap32(spv::MagicNumber)) {
    for (uint32_t& word : words) word = __builtin_bswap32(word);
  }
  if (words[0] != spv::MagicNumber) words.clear();
  return words;
}

Translation translate(std::span<const uint32_t> words, const Specialization& specialization) {
  Translation result;
  const auto lack = [&](const auto&... what) {
    result.lacks_what_was_named = true;
    refuse("the module has no ", what...);
  };
  try {
    const Module module(words);
    const Instruction* entry_point = find_entry_point(module, specialization);
    if (entry_point == nullptr) lack("entry point '", specialization.entry_point, "' for this stage");
    for (const auto& [number, value] : specialization.constants) {
      if (!module.find_decorated(spv::Decoration::SpecId, number)) lack("specialization constant ", number);
    }
    with_ample_stack([&] { result.text = Translator(module, specialization, *entry_point).run(); });
  } catch (const glsl::Error& error) {
    result.log = concat("error: ", error.message, "\n");
  }
  return result;
}

std::string Translator::run() {
  declare("#version 460\n#extension GL_ARB_shader_viewport_layer_array : enable\n");
  declare_modes();
  const std::span<const Id> interface = entry_point_.from(3 + entry_point_.text(2).size() / 4);
  declare_per_vertex(spv::StorageClass::Input, interface);
  declare_per_vertex(spv::StorageClass::Output, interface);
  for (const Id variable : interface) term(variable);
  const std::string entry = function_name(entry_point_[1]);
  for (size_t next = 0; next < called_.size(); ++next) define_function(module_.definition(called_[next]));
  return concat(declarations_, functions_, "void main() {\n", start_, entry, "();\n}\n");
}

void Translator::charge(size_t bytes) {
  bytes_ += bytes;
  if (bytes_ > kMaxWrittenBytes) refuse("as text, the shader exceeds the limit of ", glsl::kMaxSourceBytes, " bytes");
}

void Translator::declare(std::string_view text) {
  charge(text.size());
  declarations_ += text;
}

void Translator::write(std::string_view text) {
  charge(text.size() + 1);
  body_.text += concat(text, "\n");
}

glsl::NestingGuard Translator::descend() {
  return {depth_, glsl::kMaxNesting, {}, "types, constants or control flow are"};
}

void Translator::declare_modes() {
  using enum spv::ExecutionMode;
  std::string frag_coord;
  std::array<std::string, 3> size;
  for (const Instruction& instruction : module_.instructions()) {
    if (instruction.op != spv::Op::OpExecutionMode && instruction.op != spv::Op::OpExecutionModeId) continue;
    if (instruction[0] != entry_point_[1]) continue;
    const auto mode = instruction.as<spv::ExecutionMode>(1);
    captures_ |= mode == Xfb;
    if (mode == OriginUpperLeft) frag_coord += "layout(origin_upper_left) ";
    if (mode == PixelCenterInteger) frag_coord += "layout(pixel_center_integer) ";
    for (size_t axis = 0; axis < size.size() && (mode == LocalSize || mode == LocalSizeId); ++axis)
      size[axis] = mode == LocalSize ? concat(instruction[2 + axis], "u") : text(instruction[2 + axis]);
    for (const auto& [listed, stage, layout] : kModeLayouts) {
      if (listed != mode || stage != specialization_.stage) continue;
      const size_t mark = layout.find('$');
      declare(mark == std::string_view::npos
                  ? concat("layout(", layout, ";\n")
                  : concat("layout(", layout.substr(0, mark), instruction[2], layout.substr(mark + 1), ";\n"));
    }
  }
  if (!frag_coord.empty() && specialization_.stage == ir::Stage::kFragment)
    declare(frag_coord + "in vec4 gl_FragCoord;\n");
  if (specialization_.stage != ir::Stage::kCompute) return;
  if (const auto overriding =
          module_.find_decorated(spv::Decoration::BuiltIn, static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))) {
    for (size_t axis = 0; axis < size.size(); ++axis) size[axis] = concat(text(*overriding), "[", axis, "]");
  }
  if (size[0].empty()) refuse("the compute shader has no local size");
  declare(
      concat("layout(local_size_x = ", size[0], ", local_size_y = ", size[1], ", local_size_z = ", size[2], ") in;\n"));
}

const Term& Translator::term(Id id) {
  if (const auto local = body_.terms.find(id); local != body_.terms.end()) {
    const Term& found = local->second;
    charge(found.text.size() + found.parts.size());
    if (!std::ranges::binary_search(body_.open_scopes, found.scope))
      hoisted_.insert(found.parts.begin(), found.parts.end());
    return found;
  }
  if (const auto known = terms_.find(id); known != terms_.end()) return known->second;
  const glsl::NestingGuard guard = descend();
  const Instruction& definition = module_.definition(id);
  Term made = definition.op == spv::Op::OpVariable ? global(definition) : Term{constant(definition)};
  return terms_.emplace(id, std::move(made)).first->second;
}

}  // namespace penumbra::spirv

// Runs the steps of linking in turn: GL 4.6, section 7.3.
#include <algorithm>
#include <bit>
#include <memory>

#include "base/float_environment.hpp"
#include "base/stack.hpp"
#include "glsl/check/qualifiers.hpp"
#include "glsl/compiler.hpp"
#include "glsl/limits.hpp"
#include "glsl/link/interfaces.hpp"
#include "glsl/link/uniforms.hpp"
#include "glsl/lower/lowering.hpp"

namespace penumbra::glsl {
namespace {

using AttachedShaders = std::span<const std::shared_ptr<const CompiledShader>>;

void check_shaders_can_link(AttachedShaders shaders, Api api) {
  if (shaders.empty() && api != Api::kCompat) fail_link("the program has no shaders");
  if (std::ranges::count(shaders, nullptr) != 0) fail_link("an attached shader has not been compiled successfully");
  for (const auto& shader : shaders) {
    const Language& first = shaders[0]->language;
    const Language& language = shader->language;
    if (first.from_spirv != language.from_spirv) fail_link("shaders of SPIR-V and of GLSL cannot be linked together");
    if (first.es != language.es ||
        (first.es && first.version != language.version && (first.version < 310 || language.version < 310))) {
      fail_link("shaders of ", first.name(), " and ", language.name(), " cannot be linked together");
    }
  }
}

// What comes from SPIR-V has only the names that its translation made up.
void drop_names(LinkedProgram& program) {
  const auto drop = [](auto&... lists) {
    (std::ranges::for_each(lists, [](auto& record) { record.name.clear(); }), ...);
  };
  drop(program.inputs, program.outputs, program.uniforms, program.buffer_variables, program.blocks,
       program.storage_blocks, program.feedback);
}

class Linker {
 public:
  Linker(const LinkOptions& options, LinkedProgram& program)
      : options_(options), program_(program), uniforms_(program, packing_) {}

  void link(AttachedShaders shaders) {
    program_.es = !shaders.empty() && shaders[0]->language.es;
    program_.separable = options_.separable;
    sort_into_stages(shaders);
    check_stages_are_complete();
    for (LinkedStage& stage : stages_) {
      join_shaders(stage, arena_);
      resolve_functions(stage);
      find_precise_operations(stage);
      program_.has_scalar_shadow_lookups |= stage.has({130, 300});
    }
    uniforms_.link(stages_, arena_);
    for (LinkedStage& stage : stages_) {
      stage.globals.finish(arena_);
      place_builtin_variables(stage);
      check_shared_size(stage);
    }
    link_interfaces();
    record_layouts();
    for (const LinkedStage& stage : stages_) {
      program_.shaders[static_cast<size_t>(stage.stage)] =
          std::make_shared<ir::Shader>(Lowering(stage, uniforms_, packing_).run());
      uniforms_.end_stage(stage.stage);
    }
    uniforms_.list_default_block();
    uniforms_.list_builtin_state();
    check_geometry_output_size();
    list_interfaces();
    check_output_resources();
    if (!shaders.empty() && shaders[0]->language.from_spirv) drop_names(program_);
  }

 private:
  void sort_into_stages(AttachedShaders shaders) {
    stages_.reserve(kStages);  // A stage points into itself.
    for (int number = 0; number < kStages; ++number) {
      const auto stage = static_cast<ir::Stage>(number);
      for (const auto& shader : shaders) {
        if (shader->language.stage != stage) continue;
        if (find(stage) == nullptr) stages_.emplace_back().stage = stage;
        if (shader->language.from_spirv && !stages_.back().shaders.empty())
          fail_link("a stage can have only one shader of SPIR-V");
        stages_.back().shaders.push_back(shader.get());
      }
    }
  }

  LinkedStage* find(ir::Stage stage) {
    const auto found = std::ranges::find(stages_, stage, &LinkedStage::stage);
    return found != stages_.end() ? &*found : nullptr;
  }

  void check_stages_are_complete() {
    using enum ir::Stage;
    const auto has = [&](ir::Stage stage) { return find(stage) != nullptr; };
    if (has(kCompute) && stages_.size() > 1) fail_link("a compute shader cannot be linked with other stages");
    if (has(kCompute) || options_.separable) return;
    for (const ir::Stage stage : {kTessControl, kTessEvaluation, kGeometry}) {
      if (has(stage) && !has(kVertex)) fail_link("a ", stage_name(stage), " shader needs a vertex shader");
    }
    if (has(kTessControl) && !has(kTessEvaluation))
      fail_link("a tessellation control shader needs an evaluation shader");
    if (options_.api != Api::kEs) return;
    if (has(kTessEvaluation) && !has(kTessControl))
      fail_link("in OpenGL ES, a tessellation evaluation shader needs a control shader");
    if (!has(kVertex) || !has(kFragment)) fail_link("OpenGL ES needs both a vertex and a fragment shader");
  }

  static void check_shared_size(const LinkedStage& stage) {
    uint64_t bytes = 0;
    for (const Global& global : stage.globals)
      bytes += global.storage == Storage::kShared && global.active ? global.type->words * kBytesPerWord : 0;
    if (bytes > kMaxComputeSharedMemorySize)
      fail_link("the shared variables take ", bytes, " bytes, over the limit of ", kMaxComputeSharedMemorySize);
  }

  // Whether a stage of another program may lie on that side of it.
  [[nodiscard]] bool is_open(const LinkedStage& stage, Storage storage) const {
    const bool is_outermost = &stage == (storage == Storage::kIn ? &stages_.front() : &stages_.back());
    return options_.separable && is_outermost && is_varying(storage, stage.stage);
  }

  void link_interfaces() {
    LinkedStage* last = nullptr;
    for (LinkedStage& stage : stages_) {
      for (const Storage storage : {Storage::kIn, Storage::kOut}) {
        if (is_varying(storage, stage.stage) && !stage.language().from_spirv) check_cells(stage, storage);
        if (is_open(stage, storage)) place_by_cells(stage, storage);
      }
      if (stage.stage < ir::Stage::kFragment && stage.stage != ir::Stage::kTessControl) last = &stage;
    }
    if (LinkedStage* vertex = find(ir::Stage::kVertex)) link_attributes(*vertex, options_);
    if (last != nullptr) check_position_is_written(*last);
    for (size_t i = 1; i < stages_.size(); ++i) {
      // Many programs break this rule, so it is held only where two stages that share the block are linked.
      if (options_.separable && stages_[i].stage != ir::Stage::kFragment) {
        check_per_vertex_is_redeclared(stages_[i - 1], Storage::kOut);
        check_per_vertex_is_redeclared(stages_[i], Storage::kIn);
      }
      link_varyings(stages_[i - 1], stages_[i]);
    }
    link_feedback(last, options_, packing_, program_);
    for (const ir::Slot slot : {ir::slot::kPrimitiveId, ir::slot::kLayer, ir::slot::kViewportIndex})
      program_.interpolation[slot] = ir::Interpolation::kFlat;
    if (last != nullptr) record_interpolation(*last, Storage::kOut, program_);
    if (LinkedStage* fragment = find(ir::Stage::kFragment)) {
      record_interpolation(*fragment, Storage::kIn, program_);
      link_fragment_outputs(*fragment, options_, program_);
    }
  }

  void list_interfaces() {
    if (stages_.empty()) return;
    LinkedStage& first = stages_.front();
    LinkedStage& last = stages_.back();
    program_.inputs = list_interface(first, Storage::kIn, *program_.shader(first.stage), packing_);
    program_.outputs = list_interface(last, Storage::kOut, *program_.shader(last.stage), packing_);
    if (is_open(first, Storage::kIn)) program_.input_signature = interface_signature(first, Storage::kIn);
    if (is_open(last, Storage::kOut)) program_.output_signature = interface_signature(last, Storage::kOut);
  }

  void check_output_resources() {
    int64_t images = 0;
    for (const Sampler& image : program_.images) images += std::popcount(image.stages);
    if (images > kMaxCombinedImageUniforms)
      fail_link("the program exceeds the limit of ", kMaxCombinedImageUniforms, " images");
    int64_t resources = images;
    for (const Block& block : program_.storage_blocks) resources += std::popcount(block.stages);
    for (const InterfaceVariable& output : program_.outputs) {
      if (output.location >= 0 && find(ir::Stage::kFragment) != nullptr) resources += std::max(output.array_size, 1U);
    }
    if (resources > kMaxCombinedShaderOutputResources)
      fail_link("the program exceeds the limit of ", kMaxCombinedShaderOutputResources,
                " images, storage blocks and fragment outputs");
  }

  // From GLSL 1.40, and in ES, the position is merely undefined.
  static void check_position_is_written(const LinkedStage& stage) {
    if (!stage.writes("gl_Position") && !stage.has({140, 100})) {
      fail_link("the vertex shader does not write gl_Position");
    }
  }

  void record_layouts() {
    if (const LinkedStage* geometry = find(ir::Stage::kGeometry)) {
      const StageLayout& layout = geometry->layout;
      program_.geometry = {layout.input.value_or(GeometryInput()), layout.output.value_or(GeometryOutput()),
                           static_cast<uint32_t>(layout.max_vertices.value_or(0))};
    }
    if (const LinkedStage* fragment = find(ir::Stage::kFragment)) {
      const FragCoordLayout frag_coord = fragment->layout.frag_coord.value_or(FragCoordLayout());
      program_.origin_upper_left = frag_coord.origin_upper_left;
      program_.pixel_center_integer = frag_coord.pixel_center_integer;
      program_.advanced_blends = fragment->layout.advanced_blends;
      program_.depth_layout = fragment->layout.depth.value_or(DepthLayout::kAny);
    }
  }

  void check_geometry_output_size() const {
    const std::shared_ptr<const ir::Shader>& shader = program_.shader(ir::Stage::kGeometry);
    if (!shader) return;
    const int64_t components = std::ranges::count(shader->writes, true) * shader->vertices_out;
    if (components > kMaxGeometryTotalOutputComponents) {
      fail_link("the geometry shader may emit ", components, " components, over the limit of ",
                kMaxGeometryTotalOutputComponents);
    }
  }

  const LinkOptions& options_;
  LinkedProgram& program_;
  Arena arena_;
  Packing packing_;
  UniformLinker uniforms_;
  std::vector<LinkedStage> stages_;  // In the order of the pipeline.
};

}  // namespace

LinkResult link(AttachedShaders shaders, const LinkOptions& options) {
  const FloatEnvironment environment;
  auto program = std::make_shared<LinkedProgram>();
  Log log;
  try {
    check_shaders_can_link(shaders, options.api);
    with_ample_stack([&] { Linker(options, *program).link(shaders); });
  } catch (const Error& error) {
    log.add(error);
    program = nullptr;
  }
  return {std::move(program), log.text()};
}

}  // namespace penumbra::glsl

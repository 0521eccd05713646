// Runs the steps of linking in turn: GL 3.3, section 2.11.2.
#include <algorithm>
#include <memory>

#include "base/float_environment.hpp"
#include "base/stack.hpp"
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
    if ((first.es || language.es) && (first.es != language.es || first.version != language.version)) {
      fail_link("shaders of ", first.name(), " and ", language.name(), " cannot be linked together");
    }
  }
}

class Linker {
 public:
  Linker(const LinkOptions& options, LinkedProgram& program)
      : options_(options), program_(program), uniforms_(program, packing_) {}

  void link(AttachedShaders shaders) {
    program_.es = !shaders.empty() && shaders[0]->language.es;
    sort_into_stages(shaders);
    check_stages_are_complete();
    for (LinkedStage& stage : stages_) {
      join_shaders(stage, arena_);
      resolve_functions(stage);
      program_.has_scalar_shadow_lookups |= stage.has({130, 300});
    }
    uniforms_.link(stages_, arena_);
    for (LinkedStage& stage : stages_) {
      stage.globals.finish(arena_);
      place_builtin_variables(stage);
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
  }

 private:
  void sort_into_stages(AttachedShaders shaders) {
    stages_.reserve(kStages);  // A stage points into itself.
    for (const ir::Stage stage : {ir::Stage::kVertex, ir::Stage::kGeometry, ir::Stage::kFragment}) {
      for (const auto& shader : shaders) {
        if (shader->language.stage != stage) continue;
        if (find(stage) == nullptr) stages_.emplace_back().stage = stage;
        stages_.back().shaders.push_back(shader.get());
      }
    }
  }

  LinkedStage* find(ir::Stage stage) {
    const auto found = std::ranges::find(stages_, stage, &LinkedStage::stage);
    return found != stages_.end() ? &*found : nullptr;
  }

  void check_stages_are_complete() {
    const bool has_vertex = find(ir::Stage::kVertex) != nullptr;
    if (find(ir::Stage::kGeometry) != nullptr && !has_vertex) fail_link("a geometry shader needs a vertex shader");
    if (options_.api == Api::kEs && (!has_vertex || find(ir::Stage::kFragment) == nullptr)) {
      fail_link("OpenGL ES needs both a vertex and a fragment shader");
    }
  }

  void link_interfaces() {
    LinkedStage* vertex = find(ir::Stage::kVertex);
    LinkedStage* geometry = find(ir::Stage::kGeometry);
    LinkedStage* fragment = find(ir::Stage::kFragment);
    LinkedStage* last = geometry != nullptr ? geometry : vertex;
    if (vertex != nullptr) link_attributes(*vertex, options_, program_);
    if (last != nullptr) check_position_is_written(*last);
    for (size_t i = 1; i < stages_.size(); ++i) link_varyings(stages_[i - 1], stages_[i]);
    link_feedback(last, options_, packing_, program_);
    program_.interpolation[ir::slot::kPrimitiveId] = ir::Interpolation::kFlat;
    program_.interpolation[ir::slot::kLayer] = ir::Interpolation::kFlat;
    if (last != nullptr) record_interpolation(*last, Storage::kOut, program_);
    if (fragment == nullptr) return;
    record_interpolation(*fragment, Storage::kIn, program_);
    link_fragment_outputs(*fragment, options_, program_);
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

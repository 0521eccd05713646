#include "api/stage_queries.hpp"

#include <optional>

#include "ir/shader.hpp"
#include "state/enumerants.hpp"

namespace penumbra::api {
namespace {

std::optional<ir::Stage> stage_asked_about(const Context& ctx, GLenum pname) {
  const bool has_geometry = !ctx.is_es() || ctx.has(Feature::kEsGeometryShader);
  if (has_geometry && is_among(pname, {GL_GEOMETRY_VERTICES_OUT, GL_GEOMETRY_INPUT_TYPE, GL_GEOMETRY_OUTPUT_TYPE,
                                       GL_GEOMETRY_SHADER_INVOCATIONS}))
    return ir::Stage::kGeometry;
  if (pname == GL_COMPUTE_WORK_GROUP_SIZE && ctx.has(Feature::kComputeShader)) return ir::Stage::kCompute;
  if (pname < GL_TESS_CONTROL_OUTPUT_VERTICES || pname > GL_TESS_GEN_POINT_MODE ||
      !ctx.has(Feature::kTessellationShader))
    return std::nullopt;
  return pname == GL_TESS_CONTROL_OUTPUT_VERTICES ? ir::Stage::kTessControl : ir::Stage::kTessEvaluation;
}

}  // namespace

bool find_stage_parameter(Context& ctx, const glsl::LinkedProgram& program, GLenum pname, StateValue& value) {
  const std::optional<ir::Stage> stage = stage_asked_about(ctx, pname);
  if (!stage) return ctx.fail(GL_INVALID_ENUM, "pname is not a parameter of programs");
  const ir::Shader* shader = program.shader(*stage).get();
  if (!shader)
    return ctx.fail(GL_INVALID_OPERATION, "the program has no linked shader of the stage that pname is about");
  const auto choose = [&](auto index, std::initializer_list<GLenum> names) {
    return value.set(names.begin()[static_cast<size_t>(index)]);
  };
  const ir::Layout& layout = shader->layout;
  switch (pname) {
    case GL_COMPUTE_WORK_GROUP_SIZE:
      return value.set_all(layout.group_size);
    case GL_GEOMETRY_INPUT_TYPE:
      return choose(program.geometry.input,
                    {GL_POINTS, GL_LINES, GL_LINES_ADJACENCY, GL_TRIANGLES, GL_TRIANGLES_ADJACENCY});
    case GL_GEOMETRY_OUTPUT_TYPE:
      return choose(program.geometry.output, {GL_POINTS, GL_LINE_STRIP, GL_TRIANGLE_STRIP});
    case GL_GEOMETRY_SHADER_INVOCATIONS:
      return value.set(layout.invocations);
    case GL_GEOMETRY_VERTICES_OUT:
      return value.set(program.geometry.max_vertices);
    case GL_TESS_GEN_MODE:
      return choose(layout.domain, {GL_TRIANGLES, GL_QUADS, GL_ISOLINES});
    case GL_TESS_GEN_POINT_MODE:
      return value.set(layout.point_mode);
    case GL_TESS_GEN_SPACING:
      return choose(layout.spacing, {GL_EQUAL, GL_FRACTIONAL_EVEN, GL_FRACTIONAL_ODD});
    case GL_TESS_GEN_VERTEX_ORDER:
      return choose(layout.clockwise, {GL_CCW, GL_CW});
    default:
      return value.set(shader->vertices_out);
  }
}

}  // namespace penumbra::api

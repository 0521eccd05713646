// Lanes: one vertex each. The vectors that lie within one patch are a group, so work on the patch alone is done once.
// The others run a kernel that gathers.
#include "geometry/tessellation/evaluation.hpp"

#include "base/assert.hpp"

namespace penumbra::geometry {
namespace {

using ir::Uint;

constexpr size_t kMostEvaluationVariants = 16;

struct EvaluationCall {
  shading::Resources resources;
  const uint32_t *u_ids, *v_ids;
  Row* outputs;
  const Row* patches;
  uint32_t rows_in_group, patch_vertices, vertex_count;
  std::array<uint32_t, kMaxVectorsInRun> vectors;  // Those to run.
  std::array<uint32_t, kMaxVectorsInRun> patch_of_group;
};

}  // namespace

Evaluation::Evaluation(std::shared_ptr<const shading::ShaderCode> code, const ControlStage& control)
    : code_(std::move(code)), control_(control), variants_(kMostEvaluationVariants) {}

ir::Function Evaluation::make_kernel(const shading::TextureKeys& textures, bool mixes_patches) const {
  ir::KernelBuilder code;
  const ir::Pointer call = code.arguments();
  const auto number = [&](size_t field) { return Uint(code.load_word(call + field)); };
  const Uint vector(code.load_word(code.for_vector(call + offsetof(EvaluationCall, vectors), sizeof(uint32_t))));
  const auto own_rows = [&](size_t field, size_t rows) {
    return code.advance(code.load_pointer(call + field), vector, rows * sizeof(Row));
  };
  const Uint u(code.load_row(own_rows(offsetof(EvaluationCall, u_ids), 1)));
  const Uint second_id(code.load_row(own_rows(offsetof(EvaluationCall, v_ids), 1))),
      v = second_id & ((1U << kPatchShift) - 1);
  const Uint patch(mixes_patches ? ir::Value(second_id >> uint32_t{kPatchShift})
                                 : code.load_word(code.for_group(call + offsetof(EvaluationCall, patch_of_group),
                                                                 sizeof(uint32_t))));
  const Uint first_word = patch / kLanes * number(offsetof(EvaluationCall, rows_in_group)) * kLanes + patch % kLanes;
  const Uint patch_vertices = number(offsetof(EvaluationCall, patch_vertices));

  const auto patch_input = [&](ir::Slot slot, Uint vertex) {
    const std::optional<uint32_t> row = control_.row_of(slot);
    if (!row) return ir::Value();
    const Uint word = first_word + min(patch_vertices - 1U, vertex) * (control_.rows_in_vertex() * kLanes);
    return code.gather(code.load_pointer(call + offsetof(EvaluationCall, patches)).row(*row), word, 2, 1)[0];
  };
  const auto input = [&](uint32_t row) -> ir::Value {
    const ir::Slot slot = code_->inputs()[row];
    if (slot < ir::slot::kTessCoord) return patch_input(slot, 0U);
    const Uint w = control_.layout.domain == ir::TessDomain::kTriangles ? (1U << kTessCoordBits) - u - v : Uint();
    return to_float(ir::Int(std::array{u, v, w}[slot - ir::slot::kTessCoord])) * (1.0F / (1U << kTessCoordBits));
  };
  const ir::Bool is_vertex = vector * kLanes + Uint(code.lane_index()) < number(offsetof(EvaluationCall, vertex_count));
  const shading::ShaderResults results = shading::inline_shader(
      code, code_->flat(), textures,
      {.resources = call + offsetof(EvaluationCall, resources),
       .live = code_->facts().has_effects ? is_vertex : ir::Bool(true),
       .input = input,
       .stage_operation = [&](ir::Op op, uint32_t row, const std::array<ir::Value, 3>& operands) -> ir::Value {
         return op == ir::Op::kUniformInput ? ir::Value(patch_vertices)
                                            : patch_input(code_->inputs()[row], Uint(operands[0]));
       }});
  const ir::Pointer outputs = own_rows(offsetof(EvaluationCall, outputs), code_->output_rows());
  for (size_t row = 0; row < results.outputs.size(); ++row) code.write_row(outputs.row(row), results.outputs[row]);
  return code.finish();
}

void Evaluation::run(const shading::Resources& resources, VertexIds ids, Row* outputs) const {
  PENUMBRA_ASSERT(ids.vectors() <= kMaxVectorsInRun);
  const ir::FlatShader& flat = code_->flat();
  ir::Hasher hasher;
  shading::add_texture_keys(flat, resources.textures, hasher);
  const std::shared_ptr<const shading::Variant> kernels =
      variants_.find_or_make(hasher.finish(), [&](shading::Variant& made) {
        for (const bool mixes : {false, true})
          made.emplace_back("evaluation kernel", [this, mixes, keys = shading::texture_keys(flat, resources.textures)] {
            return make_kernel(keys, mixes);
          });
      });
  const Patches& patches = Patches::of_thread();
  const shading::PaddedBlocks blocks(flat, resources.blocks);
  EvaluationCall call{resources,          ids.vertices, ids.instances, outputs, patches.rows(), patches.rows_in_group(),
                      patches.vertices(), ids.count};
  call.resources.blocks = blocks.data();

  std::array<uint32_t, kMaxVectorsInRun> group_ends, mixed;
  uint32_t groups = 0, whole_count = 0, mixed_count = 0;
  for (uint32_t vector = 0; vector < ids.vectors(); ++vector) {
    const uint32_t* const lanes = ids.instances + size_t{vector} * kLanes;
    uint32_t differences = settings().shortcuts ? 0 : ~0U;
    for (int lane = 0; lane < kLanes; ++lane) differences |= lanes[lane] ^ lanes[0];
    if (differences >> kPatchShift) {
      mixed[mixed_count++] = vector;
      continue;
    }
    const uint32_t patch = lanes[0] >> kPatchShift;
    if (groups == 0 || call.patch_of_group[groups - 1] != patch) call.patch_of_group[groups++] = patch;
    call.vectors[whole_count++] = vector;
    group_ends[groups - 1] = whole_count;
  }
  if (groups > 0) (*kernels)[0].run({&call, std::span(group_ends).first(groups)});
  std::copy_n(mixed.begin(), mixed_count, call.vectors.begin());
  if (mixed_count > 0) (*kernels)[1].run(&call, mixed_count);
}

}  // namespace penumbra::geometry

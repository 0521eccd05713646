#include "shading/shader_code.hpp"

#include <mutex>
#include <unordered_map>

#include "base/settings.hpp"
#include "shading/inlining.hpp"

namespace penumbra::shading {
namespace {

constexpr size_t kMostVariantsOfShader = 64;

const char* kernel_name(ir::Stage stage) { return stage == ir::Stage::kGeometry ? "geometry kernel" : "vertex kernel"; }

ir::Function make_row_kernel(const ShaderCode& shader, const TextureKeys& textures) {
  ir::KernelBuilder code;
  const ir::Pointer call = code.arguments();
  const auto own = [&](size_t array, size_t bytes) { return code.for_vector(code.load_pointer(call + array), bytes); };
  const ir::Pointer inputs = own(offsetof(RowCall, inputs), shader.input_rows() * sizeof(Row));
  const ir::Pointer outputs = own(offsetof(RowCall, outputs), shader.output_rows() * sizeof(Row));
  const ir::Pointer lanes = own(offsetof(RowCall, lanes), sizeof(LaneBits));
  const bool uses_lanes = shader.facts().discards || shader.facts().has_effects;
  const ir::Bool live = uses_lanes ? code.load_mask(lanes) : ir::Bool(true);

  const auto rows_per_vertex = static_cast<int>(shader.outputs().size() + 1);
  const auto write_vertex = [&](uint32_t row, ir::Int vertex, ir::Value value, ir::Bool chosen) {
    if (code.uniformity_of(vertex) <= ir::Uniformity::kPerVector) {
      const ir::Int within =
          min(vertex, static_cast<int>(shader.flat().vertices_out) - 1);  // No lane is chosen beyond.
      return code.write_row(code.advance(outputs.row(1 + row), within, rows_per_vertex * sizeof(Row)), value, chosen);
    }
    // Other lanes write to the row of counts, which is filled last.
    code.write_lanes(
        outputs,
        select(chosen, vertex * rows_per_vertex + static_cast<int>(1 + row), ir::Int(0)) * kLanes + code.lane_index(),
        value);
  };
  const ShaderResults results =
      inline_shader(code, shader.flat(), textures,
                    {call + offsetof(RowCall, resources), live,
                     [&](uint32_t row) { return code.load_row(inputs.row(row)); }, write_vertex});
  for (size_t row = 0; row < results.outputs.size(); ++row) code.write_row(outputs.row(row), results.outputs[row]);
  if (shader.facts().discards) code.write_mask(lanes, live & results.kept);
  return code.finish();
}

// The shaders that are alive, under the hashes of what was asked and of what came of it.
class CodeRegistry {
 public:
  std::shared_ptr<const ShaderCode> find(ir::Hash key) {
    const std::scoped_lock lock(mutex_);
    const auto entry = shaders_.find(key);
    return entry == shaders_.end() ? nullptr : entry->second.lock();
  }

  void add(ir::Hash key, const std::shared_ptr<const ShaderCode>& code) {
    const std::scoped_lock lock(mutex_);
    if (shaders_.size() >= sweep_at_) {
      std::erase_if(shaders_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = (2 * shaders_.size()) + 64;
    }
    shaders_[key] = code;
  }

 private:
  struct LowBits {
    size_t operator()(const ir::Hash& hash) const { return hash.low; }
  };

  Mutex mutex_;
  std::unordered_map<ir::Hash, std::weak_ptr<const ShaderCode>, LowBits> shaders_;
  size_t sweep_at_ = 0;
};

ir::Hash key_of(ir::Hash content, std::span<const ir::Slot> slots) {
  ir::Hasher hasher;
  hasher.add(content);
  hasher.add(std::vector<uint32_t>(slots.begin(), slots.end()));
  hasher.add(code_settings());
  return hasher.finish();
}

}  // namespace

ShaderCode::ShaderCode(ir::FlatShader flat)
    : flat_(std::move(flat)),
      without_textures_(kernel_name(flat_.stage), [this] { return make_row_kernel(*this, {}); }),
      variants_(kMostVariantsOfShader) {
  flat_.function.tables.resize(flat_.function.tables.size() + ir::kWordsPastGather);
}

uint32_t ShaderCode::output_rows() const {
  const auto count = static_cast<uint32_t>(flat_.outputs.size());
  return flat_.stage == ir::Stage::kGeometry ? 1 + flat_.vertices_out * (count + 1) : count;
}

void ShaderCode::run(RowCall call) const {
  const PaddedBlocks blocks(flat_, call.resources.blocks);
  call.resources.blocks = blocks.data();
  if (facts().textures.empty()) return without_textures_.run(&call, call.vectors);
  ir::Hasher hasher;
  add_texture_keys(flat_, call.resources.textures, hasher);
  const std::shared_ptr<const Variant> variant = variants_.find_or_make(hasher.finish(), [&](Variant& made) {
    made.emplace_back(kernel_name(flat_.stage), [this, keys = texture_keys(flat_, call.resources.textures)] {
      return make_row_kernel(*this, keys);
    });
  });
  variant->front().run(&call, call.vectors);
}

std::shared_ptr<const ShaderCode> make_code(const ir::Shader& shader, std::span<const ir::Slot> wanted_outputs) {
  static CodeRegistry& registry = *new CodeRegistry;  // Never destroyed: threads may be drawing at exit.
  const ir::Hash request_key = key_of(shader.hash, wanted_outputs);
  if (std::shared_ptr<const ShaderCode> code = registry.find(request_key)) return code;
  ir::FlatShader flat = ir::lower(shader, wanted_outputs, settings().shortcuts);
  const ir::Hash flat_key = key_of(flat.hash, {});
  std::shared_ptr<const ShaderCode> code = registry.find(flat_key);
  if (!code) registry.add(flat_key, code = std::make_shared<const ShaderCode>(std::move(flat)));
  registry.add(request_key, code);
  return code;
}

}  // namespace penumbra::shading

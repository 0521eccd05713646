#include "state/shader_bindings.hpp"

#include "ir/shader.hpp"
#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"
#include "state/program.hpp"
#include "state/texture_state.hpp"

namespace penumbra::state {
namespace {

pipeline::BufferRange describe_range(const BufferRange& range) {
  return {range.buffer ? range.buffer->storage() : nullptr, static_cast<size_t>(range.offset),
          range.size == 0 ? SIZE_MAX : static_cast<size_t>(range.size)};
}

void list_written(const ir::Shader& shader, pipeline::Bindings& bindings) {
  for (size_t space = 0; space < bindings.memory.size(); ++space)
    for (size_t index = 0; index < bindings.memory[space].size(); ++index)
      if (const auto& buffer = bindings.memory[space][index].buffer; buffer && shader.written_memory[space][index])
        bindings.written_buffers.push_back(buffer);
  for (size_t index = 0; index < bindings.images.size(); ++index) {
    const pipeline::Texture& image = bindings.images[index];
    if (!shader.written_memory[static_cast<size_t>(ir::Space::kImages)][index]) continue;
    if (image.buffer) bindings.written_buffers.push_back(image.buffer);
    if (!image.levels.empty()) bindings.written_images.push_back(image.levels[0]);
  }
}

// All but the textures.
pipeline::Bindings describe_memory(Context& ctx, const glsl::LinkedProgram& program, const LoadedProgram& user,
                                   std::span<const uint32_t> uniforms) {
  pipeline::Bindings bindings;
  const BufferBindings& buffers = ctx.buffers();
  auto& [storage_blocks, counters] = bindings.memory;
  bindings.uniform_blocks.reserve(user.block_bindings.size());
  for (const GLuint binding : user.block_bindings)
    bindings.uniform_blocks.push_back(describe_range(buffers.uniform_ranges[binding]));
  for (const GLuint binding : user.storage_bindings)
    storage_blocks.push_back(describe_range(buffers.storage_ranges[binding]));
  for (const glsl::Block& block : program.atomic_buffers)
    counters.push_back(describe_range(buffers.atomic_ranges[block.binding]));
  for (const glsl::Sampler& image : program.images)
    bindings.images.push_back(
        describe_image(ctx.api(), ctx.textures().image_units.at(uniforms[image.unit_word]), image.type));
  for (const auto& shader : program.shaders)
    if (shader && shader->writes_memory()) list_written(*shader, bindings);
  return bindings;
}

bool has_same_memory(const pipeline::Bindings& a, const pipeline::Bindings& b) {
  return a.uniform_blocks == b.uniform_blocks && a.memory == b.memory && a.images == b.images &&
         a.written_buffers == b.written_buffers && a.written_images == b.written_images;
}

}  // namespace

const std::shared_ptr<const pipeline::Bindings>& ShaderBindings::update(Context& ctx,
                                                                        const glsl::LinkedProgram& program,
                                                                        const LoadedProgram* user,
                                                                        std::span<const uint32_t> uniforms,
                                                                        Dirty changes) {
  if (changes & (kDirtyProgram | kDirtyTextures)) {
    sampler_uses_.clear();
    for (const glsl::Sampler& sampler : program.samplers) {
      PENUMBRA_ASSERT(uniforms[sampler.unit_word] < kMaxCombinedTextureImageUnits);
      sampler_uses_.push_back({static_cast<int>(uniforms[sampler.unit_word]), sampler.type,
                               sampler.type.shadow && program.has_scalar_shadow_lookups, sampler.is_fetched});
    }
    // Dropped first, so that it is made again if memory runs out below.
    if (textures_.update(ctx, sampler_uses_)) bindings_ = nullptr;
  }
  pipeline::Bindings fresh = user ? describe_memory(ctx, program, *user, uniforms) : pipeline::Bindings();
  if (bindings_ && has_same_memory(fresh, *bindings_)) return bindings_;
  fresh.textures = textures_.textures();
  return bindings_ = std::make_shared<const pipeline::Bindings>(std::move(fresh));
}

}  // namespace penumbra::state

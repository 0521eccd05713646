// Turns a draw's textures, images and blocks into the tables that shaders read.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/memory.hpp"
#include "exec/buffer_reads.hpp"
#include "pipeline/draw.hpp"
#include "pipeline/target.hpp"
#include "sample/descriptor.hpp"
#include "shading/resources.hpp"

namespace penumbra::exec {

// Whether draws into `target` read the texture's tile states as they are, so that these need no expanding.
bool samples_tile_states(const pipeline::Texture& texture, const pipeline::Target& target);

// The tables live as long as this object and the arena do.
class BoundResources {
 public:
  BoundResources(const pipeline::Target& target, Arena& arena, BufferReads& buffers)
      : target_(target), arena_(arena), buffers_(buffers) {}

  void update(const std::shared_ptr<const pipeline::Bindings>& bindings);

  [[nodiscard]] shading::Resources with_uniforms(const uint32_t* uniforms) const {
    return {uniforms, blocks_, textures_, memory_};
  }
  [[nodiscard]] const sample::Descriptor* const* textures() const { return textures_; }
  // Changes whenever the key of any texture does.
  [[nodiscard]] uint64_t keys_version() const { return keys_version_; }

 private:
  struct Prepared {
    pipeline::Texture texture;
    std::shared_ptr<const sample::Descriptor> descriptor;
  };
  struct BoundStorage {
    const resource::Buffer* buffer;
    resource::BufferStorage* storage;
  };

  [[nodiscard]] bool storage_is_unchanged() const;
  const shading::MemoryBlock* describe_memory(std::span<const pipeline::BufferRange> ranges);
  std::span<const std::byte> read_range(const resource::Buffer& buffer, size_t offset, size_t size);
  const sample::Descriptor& descriptor_of(const pipeline::Texture& texture);
  const sample::Descriptor& find_or_make(const pipeline::Texture& texture);

  const pipeline::Target& target_;
  Arena& arena_;
  BufferReads& buffers_;
  std::shared_ptr<const pipeline::Bindings> bindings_;
  std::vector<BoundStorage> storages_;
  std::unordered_multimap<const void*, Prepared> prepared_;  // By the address of their texels.
  const shading::UniformBlock* blocks_ = nullptr;
  const sample::Descriptor* const* textures_ = nullptr;
  std::array<const shading::MemoryBlock*, 2> memory_{};
  std::vector<sample::TextureKey> keys_;
  uint64_t keys_version_ = 0;
};

}  // namespace penumbra::exec

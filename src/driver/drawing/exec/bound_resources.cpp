#include "exec/bound_resources.hpp"

#include <algorithm>
#include <utility>

#include "raster/tile.hpp"
#include "resource/image_users.hpp"

namespace penumbra::exec {
namespace {

std::shared_ptr<const sample::Descriptor> describe(const pipeline::Texture& texture, const pipeline::Target& target) {
  if (!samples_tile_states(texture, target)) return sample::describe(texture);
  const resource::Image& image = *texture.levels[0];
  return sample::describe(texture, image.users().depth_blocks(image, raster::tile_kernels().depth_blocks));
}

}  // namespace

bool samples_tile_states(const pipeline::Texture& texture, const pipeline::Target& target) {
  return sample::can_sample_by_blocks(texture) &&
         (!target.depth.image || texture.levels[0].get() != &target.depth.image->whole());
}

bool BoundResources::storage_is_unchanged() const {
  return std::all_of(storages_.begin(), storages_.end(), [&](const BoundStorage& bound) {
    buffers_.follow_writer(*bound.storage);
    return bound.buffer->has_storage(bound.storage);
  });
}

void BoundResources::update(const std::shared_ptr<const pipeline::Bindings>& bindings) {
  if (bindings == bindings_ && storage_is_unchanged()) return;
  bindings_ = nullptr;
  storages_.clear();

  auto* blocks = arena_.allocate_array<shading::UniformBlock>(bindings->uniform_blocks.size());
  blocks_ = blocks;
  for (const pipeline::BufferRange& range : bindings->uniform_blocks) {
    const auto bytes =
        range.buffer ? read_range(*range.buffer, range.offset, range.size) : std::span<const std::byte>();
    *blocks++ = {reinterpret_cast<const uint32_t*>(bytes.data()),
                 static_cast<uint32_t>(std::min<size_t>(bytes.size() / 4, INT32_MAX))};
  }

  for (size_t space = 0; space < memory_.size(); ++space) memory_[space] = describe_memory(bindings->memory[space]);

  const size_t count = bindings->images.empty() ? bindings->textures.size() : ir::kFirstImage + bindings->images.size();
  auto* textures = arena_.allocate_array<const sample::Descriptor*>(count);
  textures_ = textures;
  keys_.resize(std::max(keys_.size(), count));
  const auto enter = [&](size_t index, const pipeline::Texture& texture) {
    textures[index] = &descriptor_of(texture);
    keys_version_ += std::exchange(keys_[index], textures[index]->key) != textures[index]->key;
  };
  for (size_t index = 0; index < bindings->textures.size(); ++index) enter(index, bindings->textures[index]);
  for (size_t index = 0; index < bindings->images.size(); ++index)
    enter(ir::kFirstImage + index, bindings->images[index]);
  bindings_ = bindings;
}

const shading::MemoryBlock* BoundResources::describe_memory(std::span<const pipeline::BufferRange> ranges) {
  static constexpr std::array<Row, 2> kNoWords{};
  auto* const blocks = arena_.allocate_array<shading::MemoryBlock>(ranges.size());
  std::ranges::transform(ranges, blocks, [&](const pipeline::BufferRange& range) -> shading::MemoryBlock {
    const auto bytes = range.buffer ? read_range(*range.buffer, range.offset, range.size)
                                    : std::as_bytes(std::span(kNoWords)).first(0);
    return {bytes.data(), static_cast<uint32_t>(std::min<size_t>(bytes.size() / 4, INT32_MAX))};
  });
  return blocks;
}

std::span<const std::byte> BoundResources::read_range(const resource::Buffer& buffer, size_t offset, size_t size) {
  BufferReads::Held& held = buffers_.hold(buffer);
  storages_.push_back({&buffer, held.storage.get()});
  offset = std::min(offset, held.storage->size());
  size = std::min(size, held.storage->size() - offset);
  held.by_tiles.include({static_cast<int64_t>(offset), static_cast<int64_t>(offset + size)});
  return {held.storage->data() + offset, size};
}

const sample::Descriptor& BoundResources::descriptor_of(const pipeline::Texture& texture) {
  if (!texture.buffer) return find_or_make(texture);
  pipeline::Texture filled = texture;
  const std::span<const std::byte> bytes = read_range(*texture.buffer, texture.buffer_offset, texture.buffer_limit);
  filled.buffer_data = bytes.data();
  filled.buffer_size = bytes.size();
  return find_or_make(filled);
}

const sample::Descriptor& BoundResources::find_or_make(const pipeline::Texture& texture) {
  constexpr int kMostCompared = 8;  // A program may run one image through any number of sampling states.
  const void* key = texture.levels.empty() ? static_cast<const void*>(texture.buffer_data) : texture.levels[0].get();
  auto entry = prepared_.find(key);
  for (int left = kMostCompared; left > 0 && entry != prepared_.end() && entry->first == key; --left, ++entry)
    if (entry->second.texture == texture) return *entry->second.descriptor;
  return *prepared_.emplace(key, Prepared{texture, describe(texture, target_)})->second.descriptor;
}

}  // namespace penumbra::exec

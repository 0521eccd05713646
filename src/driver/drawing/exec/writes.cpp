#include "exec/writes.hpp"

#include <algorithm>

namespace penumbra::exec {

Writes Writes::of(const pipeline::Bindings& bindings) {
  Writes writes{.images = bindings.written_images};
  for (const auto& buffer : bindings.written_buffers) writes.buffers.push_back(buffer->storage());
  return writes;
}

bool Writes::has(const resource::Buffer& buffer) const {
  return std::ranges::any_of(buffers, [&](const auto& storage) { return buffer.has_storage(storage.get()); });
}

// Views of one image share its users.
bool Writes::has(const resource::Image& image) const {
  return std::ranges::any_of(images, [&](const auto& own) { return &own->users() == &image.users(); });
}

bool Writes::are_named_by(const pipeline::Bindings& bindings) const {
  const auto has_range = [&](const pipeline::BufferRange& range) { return range.buffer && has(*range.buffer); };
  const auto has_texture = [&](const pipeline::Texture& texture) {
    return (texture.buffer && has(*texture.buffer)) ||
           std::ranges::any_of(texture.levels, [&](const auto& level) { return has(*level); });
  };
  return std::ranges::any_of(bindings.uniform_blocks, has_range) ||
         std::ranges::any_of(bindings.memory[0], has_range) || std::ranges::any_of(bindings.memory[1], has_range) ||
         std::ranges::any_of(bindings.textures, has_texture) || std::ranges::any_of(bindings.images, has_texture);
}

Writes Writes::without(const Writes& others) const {
  Writes rest = *this;
  std::erase_if(rest.buffers, [&](const auto& storage) { return std::ranges::count(others.buffers, storage) > 0; });
  std::erase_if(rest.images, [&](const auto& image) { return others.has(*image); });
  return rest;
}

void Writes::outdate_buffers() const {
  for (const auto& storage : buffers) storage->note_write();
}

}  // namespace penumbra::exec

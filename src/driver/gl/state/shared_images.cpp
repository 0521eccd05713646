#include "state/shared_images.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "base/fork.hpp"
#include "exec/queue.hpp"
#include "state/compressed_surface.hpp"

namespace penumbra::state {
namespace {

constinit Mutex living_images_mutex;

// Never destroyed, because other threads may still be drawing at exit.
std::set<const void*>& living_images() {
  static auto* const images = new std::set<const void*>;
  return *images;
}

// The sibling may be in another API, which lacks the format's unsized or compressed name.
const InternalFormat& plain_sized_format(const InternalFormat& format) {
  const auto is_plain = [](const InternalFormat& row) {
    return !row.has(InternalFormat::kUnsized) && !row.is_compressed();
  };
  const auto found = std::ranges::find_if(internal_formats(), [&](const InternalFormat& row) {
    return is_plain(row) && row.base == format.base && row.storage == format.storage;
  });
  return is_plain(format) || found == internal_formats().end() ? format : *found;
}

void copy_layers(Context& ctx, const Surface& from, const Surface& to) {
  for (const auto plane : {&Surface::image, &Surface::stencil}) {
    if (!(from.*plane)) continue;
    resource::Image& source = *(from.*plane);
    ctx.queue().access(source, exec::ImageAccess::kRead);
    std::memcpy((to.*plane)->texel(0, 0, to.first_layer), source.texel(0, 0, from.first_layer),
                source.layer_pitch() * from.extent.depth);
  }
  if (!from.compressed) return;
  const size_t bytes = compressed_size(*from.format, from.extent);
  std::memcpy(&to.compressed->bytes[bytes * to.first_layer], &from.compressed->bytes[bytes * from.first_layer], bytes);
}

// A cube's faces share one image, so they all move together.
void move_level_to_own_images(Context& ctx, Texture& texture, int level) {
  std::vector<Surface> faces(texture.faces());
  for (int face = 0; face < texture.faces(); ++face) std::swap(faces[face], texture.defined_surface(level, face));
  for (int face = 0; face < texture.faces(); ++face) {
    if (!faces[face].format) continue;
    Surface description = faces[face];
    description.image = description.stencil = nullptr;
    description.siblings.clear();
    texture.define(level, face, std::move(description));
    copy_layers(ctx, faces[face], texture.surface(level, face));
  }
}

}  // namespace

SharedImage::SharedImage(Surface surface) : surface_(std::move(surface)) {
  const std::lock_guard lock(living_images_mutex);
  living_images().insert(this);
}

SharedImage::~SharedImage() {
  const std::lock_guard lock(living_images_mutex);
  living_images().erase(this);
}

std::optional<Surface> SharedImage::find(const void* handle) {
  const std::lock_guard lock(living_images_mutex);
  if (!living_images().contains(handle)) return std::nullopt;
  return static_cast<const SharedImage*>(handle)->surface_;
}

Surface share_layer(Surface& source, int layer) {
  source.siblings.resize(source.extent.depth);
  if (!source.siblings[layer]) source.siblings[layer] = std::make_shared<SiblingToken>();
  Surface sibling = describe_surface(plain_sized_format(*source.format), {source.extent.width, source.extent.height});
  sibling.image = source.image;
  sibling.stencil = source.stencil;
  sibling.first_layer = source.first_layer + layer;
  sibling.siblings = {source.siblings[layer]};
  return sibling;
}

void adopt_levels(Context& ctx, Texture& texture, std::span<const Surface> levels) {
  texture.clear_levels();
  texture.may_share_images = true;
  ctx.touch(kDirtyTextures | kDirtyFramebuffer);
  for (size_t level = 0; level < levels.size(); ++level) texture.describe(static_cast<int>(level), 0, levels[level]);
}

void leave_siblings(Context& ctx, Texture& texture, int replaced_level) {
  if (!std::exchange(texture.may_share_images, false)) return;
  for (int level = 0; level < target_info(texture.target()).max_levels; ++level) {
    bool was_shared = false;
    for (int face = 0; face < texture.faces(); ++face) was_shared |= !texture.surface(level, face).siblings.empty();
    if (was_shared && (level != replaced_level || texture.faces() > 1)) move_level_to_own_images(ctx, texture, level);
  }
}

}  // namespace penumbra::state

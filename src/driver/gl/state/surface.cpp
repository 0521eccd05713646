// Makes surfaces and their images.
#include "state/surface.hpp"
#include "pipeline/target.hpp"

#include <algorithm>
#include <bit>

namespace penumbra::state {

static_assert(kMaxTextureSize == resource::kMaxImageSize && kMaxSamples == resource::kMaxSamples);
static_assert(kSubpixelBits == pipeline::kSubpixelBits);

int round_up_samples(int samples) {
  PENUMBRA_ASSERT(samples >= 0 && samples <= kMaxSamples);
  return samples == 0 ? 0 : static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(samples, 2))));
}

bool fits_in_memory(const InternalFormat& format, const Extent& extent, int samples) {
  constexpr size_t kPlaneLimit = size_t{1} << 31;
  const size_t plane = static_cast<size_t>(extent.width) * extent.height * format.info().bytes;
  return plane < kPlaneLimit && plane * extent.depth * std::max(samples, 1) <= kMaxSurfaceBytes;
}

bool lies_within(const Offset& offset, const Extent& extent, const Extent& whole) {
  const auto fits = [](int64_t start, int size, int limit) { return size >= 0 && start >= 0 && start + size <= limit; };
  return fits(offset.x, extent.width, whole.width) && fits(offset.y, extent.height, whole.height) &&
         fits(offset.z, extent.depth, whole.depth);
}

Surface describe_surface(const InternalFormat& format, const Extent& extent, int samples) {
  Surface surface;
  surface.format = &format;
  surface.internal_format = format.has(InternalFormat::kGenericCompressed) ? format.base : format.name;
  surface.extent = extent;
  surface.samples = samples;
  return surface;
}

void allocate_images(Surface& surface, int layers) {
  const Extent& extent = surface.extent;
  if (extent.empty()) return;
  const auto make = [&](format::Format storage) {
    return std::make_shared<resource::Image>(storage, extent.width, extent.height, layers,
                                             std::max(surface.samples, 1));
  };
  if (surface.format->base != GL_STENCIL_INDEX) surface.image = make(surface.format->storage);
  if (surface.format->has_stencil()) surface.stencil = make(format::Format::kS8);
  if (!surface.format->is_compressed()) return;
  const format::Compression compression = surface.format->compression;
  surface.compressed = std::make_shared<CompressedBlocks>(
      std::vector<std::byte>(format::compressed_bytes(compression, extent.width, extent.height) * layers),
      std::vector<CompressedBlocks::Decoding>{{compression, surface.image}});
}

Surface make_surface(const InternalFormat& format, const Extent& extent, int samples) {
  Surface surface = describe_surface(format, extent, samples);
  allocate_images(surface, extent.depth);
  return surface;
}

}  // namespace penumbra::state

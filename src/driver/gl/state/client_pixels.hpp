// Finds a program's pixels, in its own memory or a pixel buffer, by the rules of glPixelStore.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "resource/buffer.hpp"
#include "state/client_format.hpp"
#include "state/compressed_surface.hpp"
#include "state/context.hpp"
#include "state/pixel_store.hpp"
#include "state/surface.hpp"

namespace penumbra::state {

class Buffer;

inline constexpr size_t kNoSizeLimit = SIZE_MAX;

template <typename Byte>
struct ClientPixels {
  ClientFormat format;  // Its layout says whether to swap bytes.
  Extent extent;
  Byte* data = nullptr;  // The first pixel, past those skipped. Null if there are none to read or write.
  size_t pixel_bytes = 0;
  size_t row_stride = 0;
  size_t image_stride = 0;
  int first_bit = 0;  // Of a bitmap's rows, whose pixel_bytes is 0.
  bool lsb_first = false;

  [[nodiscard]] Byte* at(int x, int y, int z = 0) const {
    return data + static_cast<size_t>(z) * image_stride + static_cast<size_t>(y) * row_stride +
           static_cast<size_t>(x) * pixel_bytes;
  }

  // The part of that size that starts at `start`.
  [[nodiscard]] ClientPixels part(const Offset& start, const Extent& size) const {
    ClientPixels result = *this;
    result.extent = size;
    if (data) result.data = at(start.x, start.y, start.z);
    result.first_bit += start.x;
    return result;
  }

  // Each row as a layer of its own, as a 1D array stores it.
  [[nodiscard]] ClientPixels rows_as_layers() const {
    ClientPixels result = *this;
    result.extent = {extent.width, 1, extent.height};
    result.image_stride = row_stride;
    return result;
  }
};

using PixelSource = ClientPixels<const std::byte>;

struct PixelDestination : ClientPixels<std::byte> {
  const resource::Buffer* buffer = nullptr;  // The pack buffer, if one is bound.
};

// These raise the error, and give nothing, if the pixels are not all inside an unmapped pixel buffer or `size_limit`.
// Sizes are not negative. Only with 3 `dimensions` are images skipped.
std::optional<PixelSource> open_source(Context& ctx, const ClientFormat& format, const Extent& extent, int dimensions,
                                       const void* pixels);
std::optional<PixelDestination> open_destination(Context& ctx, const ClientFormat& format, const Extent& extent,
                                                 int dimensions, void* pixels, size_t size_limit = kNoSizeLimit);

// The same for plain bytes, whose offset in a pixel buffer must be a multiple of `alignment`.
std::optional<const std::byte*> open_source_bytes(Context& ctx, const void* data, size_t size, size_t alignment = 1);
std::optional<std::byte*> open_destination_bytes(Context& ctx, void* data, size_t size, size_t alignment = 1,
                                                 size_t size_limit = kNoSizeLimit);

// The same for the blocks of a box of that format, whose sizes are at most kMaxTextureSize.
std::optional<BlockRows<const std::byte>> open_source_blocks(Context& ctx, const InternalFormat& format,
                                                             const Extent& extent, int dimensions, const void* data);
std::optional<BlockRows<std::byte>> open_destination_blocks(Context& ctx, const InternalFormat& format,
                                                            const Extent& extent, int dimensions, void* data,
                                                            size_t size_limit);

// For GL_BITMAP pixels.
bool read_bit(const PixelSource& source, int x, int y, int z = 0);
void write_bit(const PixelDestination& destination, int x, int y, bool value);

// Pixels copied for a display list, with no gaps and in the machine's byte order.
class KeptPixels {
 public:
  KeptPixels() = default;
  // Keeps nothing if the arguments are invalid: the replayed command will say so.
  KeptPixels(Context& ctx, GLenum format, GLenum type, const Extent& extent, int dimensions, const void* pixels);
  KeptPixels(Context& ctx, const void* data, GLsizei size);
  KeptPixels(Context& ctx, const InternalFormat& compressed, const Extent& extent, int dimensions, const void* data);

  // To pass to the replayed command, during the life of a TightUnpacking.
  [[nodiscard]] const void* data() const { return bytes_.empty() ? nullptr : bytes_.data(); }

 private:
  std::vector<std::byte> bytes_;
};

// While it lives, pixels are unpacked as KeptPixels holds them, and from no buffer.
class TightUnpacking {
 public:
  explicit TightUnpacking(Context& ctx);
  ~TightUnpacking();
  TightUnpacking(const TightUnpacking&) = delete;
  TightUnpacking& operator=(const TightUnpacking&) = delete;

 private:
  Context& ctx_;
  PixelAddressing addressing_;
  std::shared_ptr<Buffer> buffer_;
};

}  // namespace penumbra::state

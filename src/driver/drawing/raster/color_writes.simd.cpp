#include "raster/color_writes.hpp"

#include "base/settings.hpp"
#include "raster/blend.hpp"
#include "raster/byte_blender.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

// A vector's colours, in any format and under any merge.
class AnyColors {
 public:
  PENUMBRA_INLINE AnyColors(const Setup& setup, const ColorOutput& output, const Row* outputs)
      : setup_(setup), output_(output) {
    prepare_source(setup, output, outputs, source_);
  }

  [[nodiscard]] PENUMBRA_INLINE int word_count() const { return output_.info->words(); }
  [[nodiscard]] PENUMBRA_INLINE bool overwrites() const { return output_.overwrites; }
  [[nodiscard]] PENUMBRA_INLINE const VUint* words() const { return source_.words; }
  PENUMBRA_INLINE void merge_into(VUint* texels) const { merge_texels(setup_, output_, source_, texels); }

 private:
  const Setup& setup_;
  const ColorOutput& output_;
  SourceColor source_;
};

// The same for four bytes that are all written, under factors that don't read the stored alpha.
template <BlendFactor kSource, BlendFactor kDestination>
class ByteColors {
 public:
  PENUMBRA_INLINE ByteColors(const Setup& /*setup*/, const ColorOutput& output, const Row* outputs) {
    VFloat rgba[4];
    read_color(outputs, output.rows, 1.0F, rgba);
    word_ = encode_four_bytes(*output.info, rgba);
  }

  [[nodiscard]] PENUMBRA_INLINE static int word_count() { return 1; }
  [[nodiscard]] PENUMBRA_INLINE static bool overwrites() { return kDestination == BlendFactor::kZero; }
  [[nodiscard]] PENUMBRA_INLINE const VUint* words() const { return &word_; }
  PENUMBRA_INLINE void merge_into(VUint* texels) const {
    *texels = ByteBlender(word_, 0U, *texels, 0).blend({BlendOp::kAdd, kSource, kDestination});
  }

 private:
  VUint word_;
};

// One lane at a time, because several may hold other samples of the same pixel.
void overwrite_samples(const Attachment& buffer, const Row& addresses, const VUint* words, VInt samples,
                       uint32_t lanes) {
  const auto word_at = [](Row* plane, uint32_t address) -> uint32_t& {
    return reinterpret_cast<uint32_t*>(plane)[address];
  };
  const int sample_count = buffer.samples();
  Row masks;
  simd::store(&masks, samples);
  for (; lanes; lanes &= lanes - 1) {
    const int lane = __builtin_ctz(lanes);
    const uint32_t address = addresses.bits[lane];
    const bool was_split = std::exchange(word_at(buffer.split_plane(), address), ~0U) != 0;
    for (int word = 0; word < buffer.words(); ++word) {
      const uint32_t incoming = reinterpret_cast<const uint32_t*>(&words[word])[lane];
      const uint32_t first = word_at(buffer.plane(0, word), address);
      const uint32_t keep_own = was_split ? ~0U : 0U;
      for (int sample = 0; sample < sample_count; ++sample) {
        uint32_t& stored = word_at(buffer.plane(sample, word), address);
        const uint32_t old = first ^ ((first ^ stored) & keep_own);
        stored = old ^ ((old ^ incoming) & -(masks.bits[lane] >> sample & 1));
      }
    }
  }
}

// The lanes that cover their whole pixel, and may leave it as one colour.
PENUMBRA_INLINE VInt whole_pixels(const Setup& setup, VInt samples) {
  return setup.samples == 1 || setup.compresses ? samples == (1 << setup.samples) - 1 : VInt(0);
}

template <class Place, class Colors>
PENUMBRA_INLINE void overwrite(const Setup& setup, const Attachment& buffer, const Fragments& fragments,
                               const Place& place, const Colors& colors, VInt samples) {
  const VUint* words = colors.words();
  const VInt whole = whole_pixels(setup, samples);
  for (int word = 0; word < colors.word_count(); ++word) place.store(buffer.plane(0, word), words[word], whole);
  if (setup.samples == 1) return;
  place.store(buffer.split_plane(), 0U, whole);
  if (const LaneBits partial = simd::lane_bits((samples != 0) & ~whole))
    overwrite_samples(buffer, fragments.addresses, words, samples, partial);
}

template <class Place, class Colors>
PENUMBRA_INLINE void merge(const Setup& setup, const Attachment& buffer, const Place& place, const Colors& colors,
                           VInt samples) {
  const int word_count = colors.word_count();
  VUint first[4];
  for (int word = 0; word < word_count; ++word) first[word] = place.load(buffer.plane(0, word));
  VInt first_covered = samples != 0;
  if (setup.samples > 1) {
    const auto was_split = simd::bit_cast<VInt>(place.load(buffer.split_plane()));
    const VInt apart = first_covered & (was_split | ~whole_pixels(setup, samples));
    if (simd::any(apart)) {
      for (int sample = 1; sample < setup.samples; ++sample) {
        VUint old[4], merged[4];
        for (int word = 0; word < word_count; ++word)
          old[word] = merged[word] = simd::select(was_split, place.load(buffer.plane(sample, word)), first[word]);
        colors.merge_into(merged);
        const VInt covered = (samples >> sample & 1) != 0;
        for (int word = 0; word < word_count; ++word)
          place.store(buffer.plane(sample, word), simd::select(covered, merged[word], old[word]), apart);
      }
      place.store(buffer.split_plane(), ~0U, apart);
      first_covered = (samples & 1) != 0;
    }
  }
  colors.merge_into(first);
  for (int word = 0; word < word_count; ++word) place.store(buffer.plane(0, word), first[word], first_covered);
}

template <class Colors>
void write_batch(const Setup& setup, const ColorOutput& output, const Attachment& buffer,
                 std::span<const Fragments> batch, const Row* outputs) {
  for (const Fragments& fragments : batch) {
    const Row* own = std::exchange(outputs, outputs + setup.program->output_count);
    const auto samples = simd::load<VInt>(&fragments.samples);
    if (!simd::any(samples != 0)) continue;
    const Colors colors(setup, output, own);
    const StampPlace stamp{static_cast<int>(fragments.addresses.bits[0] / kLanes)};
    const QuadsPlace quads{&fragments.addresses};
    if (!colors.overwrites() && fragments.shape == Fragments::Shape::kStamp)
      merge(setup, buffer, stamp, colors, samples);
    else if (!colors.overwrites())
      merge(setup, buffer, quads, colors, samples);
    else if (fragments.shape == Fragments::Shape::kStamp)
      overwrite(setup, buffer, fragments, stamp, colors, samples);
    else if (fragments.shape == Fragments::Shape::kQuads)
      overwrite(setup, buffer, fragments, quads, colors, samples);
    else
      overwrite(setup, buffer, fragments, PixelsPlace{&fragments.addresses}, colors, samples);
  }
}

auto writer_for(const Setup& setup, const ColorOutput& output) -> decltype(&write_batch<AnyColors>) {
  using enum BlendFactor;
  if (!settings().shortcuts || !output.is_four_bytes || setup.alpha_to_one) return write_batch<AnyColors>;
  if (output.overwrites) return write_batch<ByteColors<kOne, kZero>>;
  const pipeline::ColorState& color = setup.state->color;
  const auto blends = [&](BlendFactor source, BlendFactor destination) {
    return output.merge == Merge::kBlendBytes && output.written_bits[0] == ~0U && color.alpha == color.rgb &&
           color.rgb == BlendEquation{BlendOp::kAdd, source, destination};
  };
  if (blends(kSrcAlpha, kOneMinusSrcAlpha)) return write_batch<ByteColors<kSrcAlpha, kOneMinusSrcAlpha>>;
  if (blends(kOne, kOneMinusSrcAlpha)) return write_batch<ByteColors<kOne, kOneMinusSrcAlpha>>;
  if (blends(kSrcAlpha, kOne)) return write_batch<ByteColors<kSrcAlpha, kOne>>;
  if (blends(kOne, kOne)) return write_batch<ByteColors<kOne, kOne>>;
  return write_batch<AnyColors>;
}

}  // namespace

void write_colors(const Setup& setup, const ColorOutput& output, const Attachment& buffer,
                  std::span<const Fragments> batch, const Row* outputs) {
  writer_for(setup, output)(setup, output, buffer, batch, outputs);
}

}  // namespace penumbra::raster::PENUMBRA_ISA

#include "raster/color_writes.hpp"

#include "raster/blend.hpp"

namespace penumbra::raster::PENUMBRA_ISA {
namespace {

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

template <class Place>
PENUMBRA_INLINE void overwrite(const Setup& setup, const Attachment& buffer, const Fragments& fragments,
                               const Place& place, const VUint* words, VInt samples) {
  const VInt whole = whole_pixels(setup, samples);
  for (int word = 0; word < buffer.words(); ++word) place.store(buffer.plane(0, word), words[word], whole);
  if (setup.samples == 1) return;
  place.store(buffer.split_plane(), 0U, whole);
  if (const LaneBits partial = simd::lane_bits((samples != 0) & ~whole))
    overwrite_samples(buffer, fragments.addresses, words, samples, partial);
}

template <class Place>
PENUMBRA_INLINE void merge(const Setup& setup, const ColorOutput& output, const Attachment& buffer, const Place& place,
                           const SourceColor& source, VInt samples) {
  const int word_count = buffer.words();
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
        merge_texels(setup, output, source, merged);
        const VInt covered = (samples >> sample & 1) != 0;
        for (int word = 0; word < word_count; ++word)
          place.store(buffer.plane(sample, word), simd::select(covered, merged[word], old[word]), apart);
      }
      place.store(buffer.split_plane(), ~0U, apart);
      first_covered = (samples & 1) != 0;
    }
  }
  merge_texels(setup, output, source, first);
  for (int word = 0; word < word_count; ++word) place.store(buffer.plane(0, word), first[word], first_covered);
}

}  // namespace

void write_colors(const Setup& setup, const ColorOutput& output, const Attachment& buffer, const Fragments& fragments,
                  VInt samples, const Row* outputs) {
  SourceColor source;
  if (output.overwrites && output.is_four_bytes && !setup.alpha_to_one) {
    VFloat rgba[4];
    read_color(outputs, output.rows, 1.0F, rgba);
    source.words[0] = encode_four_bytes(*output.info, rgba);
  } else {
    prepare_source(setup, output, outputs, source);
  }
  const StampPlace stamp{static_cast<int>(fragments.addresses.bits[0] / kLanes)};
  const QuadsPlace quads{&fragments.addresses};
  if (fragments.shape == Fragments::Shape::kPixels)
    overwrite(setup, buffer, fragments, PixelsPlace{&fragments.addresses}, source.words, samples);
  else if (fragments.shape == Fragments::Shape::kQuads && output.overwrites)
    overwrite(setup, buffer, fragments, quads, source.words, samples);
  else if (fragments.shape == Fragments::Shape::kQuads)
    merge(setup, output, buffer, quads, source, samples);
  else if (output.overwrites)
    overwrite(setup, buffer, fragments, stamp, source.words, samples);
  else
    merge(setup, output, buffer, stamp, source, samples);
}

}  // namespace penumbra::raster::PENUMBRA_ISA

// Reduces a level by linear filtering, whatever its format and size.
#include "sample/mipmap.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <span>

#include "base/short_vectors.hpp"
#include "format/format.hpp"
#include "format/texel.hpp"
#include "resource/image.hpp"

namespace penumbra::sample {
namespace {

using resource::Image;

// The texels of the larger level around the centre of one of the smaller, along an axis.
struct Coverage {
  int first;
  int count;
  std::array<float, 2> weights;
};

Coverage coverage_of(int index, int smaller, int larger) {
  if (larger == smaller) return {index, 1, {1.0F}};
  if (larger != 2 * smaller + 1) return {std::min(2 * index, larger - 1), 2 * index + 1 < larger ? 2 : 1, {0.5F, 0.5F}};
  // The centre lies this many 2 * `smaller`ths of a texel beyond the centre of texel 2 * index + 1.
  const int offset = 2 * index + 1 - smaller;
  const float share = static_cast<float>(std::abs(offset)) / static_cast<float>(2 * smaller);
  return offset < 0 ? Coverage{2 * index, 2, {share, 1 - share}} : Coverage{2 * index + 1, 2, {1 - share, share}};
}

// Keeps a weighted mean as it goes, which is exact where all the values are alike.
class RunningMean {
 public:
  // How far the mean moves towards a new value of that weight.
  float step(float weight) {
    total_ += weight;
    return weight / total_;
  }

  static void move(format::Float4& mean, const format::Float4& value, float step) {
    using short_vectors::Floats;
    const auto old = short_vectors::load<Floats>(mean.data());
    short_vectors::store(mean.data(), old + (short_vectors::load<Floats>(value.data()) - old) * step);
  }

 private:
  float total_ = 0.0F;
};

constexpr int kChunkTexels = 128;
using WideChunk = std::array<format::Float4, 2 * kChunkTexels + 1>;

// The mean of the rows that are covered, for `count` columns from `first_column`.
void average_rows(const Image& larger, format::Format read_as, const Coverage& slices, const Coverage& rows,
                  int first_column, size_t count, WideChunk& means) {
  RunningMean running;
  WideChunk row;
  for (int i = 0; i < slices.count * rows.count; ++i) {
    const int slice = i / rows.count;
    const int y = i % rows.count;
    const float step = running.step(slices.weights[slice] * rows.weights[y]);
    format::unpack_row(read_as, larger.texel(first_column, rows.first + y, slices.first + slice),
                       std::span((i == 0 ? means : row).data(), count));
    for (size_t x = 0; x < count && i != 0; ++x) RunningMean::move(means[x], row[x], step);
  }
}

void reduce_row_in_floats(const Image& larger, format::Format read_as, const Coverage& slices, const Coverage& rows,
                          int width, std::byte* destination) {
  WideChunk columns;
  std::array<format::Float4, kChunkTexels> reduced;
  for (int first = 0; first < width; first += kChunkTexels) {
    const int count = std::min(kChunkTexels, width - first);
    const int first_column = coverage_of(first, width, larger.width()).first;
    const Coverage last = coverage_of(first + count - 1, width, larger.width());
    average_rows(larger, read_as, slices, rows, first_column, last.first + last.count - first_column, columns);
    for (int x = 0; x < count; ++x) {
      const Coverage covered = coverage_of(first + x, width, larger.width());
      const format::Float4* values = &columns[covered.first - first_column];
      RunningMean running;
      running.step(covered.weights[0]);
      reduced[x] = values[0];
      for (int i = 1; i < covered.count; ++i)
        RunningMean::move(reduced[x], values[i], running.step(covered.weights[i]));
    }
    format::pack_row(read_as, std::span<const format::Float4>(reduced.data(), count),
                     destination + first * larger.texel_size());
  }
}

// The rounded mean of 2x2 texels of 8-bit channels. Loads may overhang the rows, into the image's slack.
void reduce_row_of_bytes(const std::byte* row, const std::byte* next_row, size_t texel_size, size_t bytes,
                         std::byte* destination) {
  using short_vectors::Bytes, short_vectors::Shorts;
  const Bytes side_by_side = texel_size == 4   ? Bytes{0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15}
                             : texel_size == 2 ? Bytes{0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15}
                                               : Bytes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto pair_sums = [&](const std::byte* texels) {
    return short_vectors::add_pairs(short_vectors::shuffle(short_vectors::load<Bytes>(texels), side_by_side));
  };
  // Ties go to the even value, or a chain of levels would grow brighter.
  const auto means = [&](size_t at) -> Shorts {
    const Shorts sums = pair_sums(row + at) + pair_sums(next_row + at);
    return (sums + 1 + (sums >> 2 & 1)) >> 2;
  };
  for (size_t at = 0; at < bytes; at += 16) {
    const Bytes packed = short_vectors::narrow(means(2 * at), means(2 * at + 16));
    if (bytes - at >= 16) {
      short_vectors::store(destination + at, packed);
    } else {
      std::memcpy(destination + at, &packed, bytes - at);
    }
  }
}

}  // namespace

void fill_mipmap_rows(const Image& larger, Image& smaller, format::Format read_as, int layer, int first_row,
                      int end_row) {
  const format::Info& format = format::info(read_as);
  const size_t size = larger.texel_size();
  const Coverage slices = coverage_of(layer, smaller.layers(), larger.layers());
  const bool halves_bytes = format.kind == format::Kind::kUnorm && !format.srgb &&
                            std::max(format.bits[0], format.bits[3]) == 8 && larger.width() == 2 * smaller.width();
  for (int y = first_row; y < end_row; ++y) {
    const Coverage rows = coverage_of(y, smaller.height(), larger.height());
    std::byte* destination = smaller.texel(0, y, layer);
    if (format.is_integer() || format.kind == format::Kind::kStencil) {
      for (int x = 0; x < smaller.width(); ++x) {
        const int column = coverage_of(x, smaller.width(), larger.width()).first;
        std::memcpy(destination + x * size, larger.texel(column, rows.first, slices.first), size);
      }
    } else if (halves_bytes && slices.count == 1 && (rows.count == 1 || rows.weights[0] == rows.weights[1])) {
      reduce_row_of_bytes(larger.texel(0, rows.first, slices.first),
                          larger.texel(0, rows.first + rows.count - 1, slices.first), size, size * smaller.width(),
                          destination);
    } else {
      reduce_row_in_floats(larger, read_as, slices, rows, smaller.width(), destination);
    }
  }
}

}  // namespace penumbra::sample

#include "exec/blit.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <vector>

namespace penumbra::exec {
namespace {

constexpr int kRowsInBlitJob = 16;

// Where the destination's pixels along one axis lie in the source.
struct BlitAxis {
  struct Tap {
    int nearest;
    int low, high;
    float high_weight;
  };

  // The ends are as the blit gives them; the destination is limited to [lowest, end).
  BlitAxis(int source0, int source1, int source_size, int destination0, int destination1, int lowest, int end) {
    const double length = static_cast<double>(destination1) - destination0;
    const double source_length = static_cast<double>(source1) - source0;
    end = std::min(end, std::max(destination0, destination1));
    for (int pixel = std::max(lowest, std::min(destination0, destination1)); pixel < end; ++pixel) {
      const double position = source0 + (pixel + 0.5 - destination0) * source_length / length;
      if (position < 0 || position >= source_size) continue;
      if (taps.empty()) first = pixel;
      const double low = std::floor(position - 0.5);
      const Tap& tap = taps.emplace_back(static_cast<int>(position), std::max(static_cast<int>(low), 0),
                                         std::min(static_cast<int>(low) + 1, source_size - 1),
                                         static_cast<float>(position - 0.5 - low));
      first_read = std::min(first_read, tap.low);
      last_read = std::max(last_read, tap.high);
    }
    is_scaled = std::abs(length) != std::abs(source_length);
    is_moved_only = length == source_length;
  }

  int first = 0;
  std::vector<Tap> taps;
  int first_read = resource::kMaxImageSize, last_read = 0;
  bool is_scaled, is_moved_only;
};

class RowBlitter {
 public:
  RowBlitter(const Blit& blit, const Rect& limits)
      : blit_(blit),
        conversion_(blit),
        columns_(blit.source_rect.x0, blit.source_rect.x1, blit.source.image->width(), blit.destination_rect.x0,
                 blit.destination_rect.x1, limits.x0, limits.x1),
        rows_(blit.source_rect.y0, blit.source_rect.y1, blit.source.image->height(), blit.destination_rect.y0,
              blit.destination_rect.y1, limits.y0, limits.y1) {
    const format::Info& info = format::info(conversion_.from);
    is_filtered_ = blit.filter == pipeline::Filter::kLinear && (columns_.is_scaled || rows_.is_scaled) &&
                   info.is_color() && !info.is_integer();
  }

  [[nodiscard]] uint32_t job_count() const {
    return columns_.taps.empty() ? 0 : static_cast<uint32_t>((rows_.taps.size() + kRowsInBlitJob - 1) / kRowsInBlitJob);
  }

  void run(uint32_t job) const {
    const resource::Image& destination = *blit_.destination.image;
    const int end = std::min(static_cast<int>(job + 1) * kRowsInBlitJob, static_cast<int>(rows_.taps.size()));
    std::vector<format::Float4> scratch;
    for (int row = static_cast<int>(job) * kRowsInBlitJob; row < end; ++row)
      for (int sample = 0; sample < destination.samples(); ++sample) {
        std::byte* to = destination.texel(columns_.first, rows_.first + row, blit_.destination.layer, sample);
        const int source_sample = sample % blit_.source.image->samples();
        if (is_filtered_)
          filter_row(rows_.taps[row], source_sample, to, scratch);
        else
          pick_row(source_row(rows_.taps[row].nearest, source_sample), to, scratch);
      }
  }

 private:
  [[nodiscard]] const std::byte* source_row(int y, int sample) const {
    return blit_.source.image->texel(0, y, blit_.source.layer, sample);
  }

  void pick_row(const std::byte* from, std::byte* to, std::vector<format::Float4>& scratch) const {
    const size_t size = blit_.source.image->texel_size(), count = columns_.taps.size();
    if (columns_.is_moved_only) return conversion_.run(from + columns_.taps[0].nearest * size, to, count);
    scratch.resize(count);
    auto* picked = reinterpret_cast<std::byte*>(scratch.data());
    // Images may be read past their end, and a copy of known size needs no call.
    for (size_t at = 0; at < count; ++at)
      std::memcpy(picked + at * size, from + columns_.taps[at].nearest * size, sizeof(format::Float4));
    conversion_.run(picked, to, count);
  }

  void filter_row(const BlitAxis::Tap& row, int sample, std::byte* to, std::vector<format::Float4>& scratch) const {
    const size_t read = columns_.last_read - columns_.first_read + 1, count = columns_.taps.size();
    const size_t skipped = columns_.first_read * blit_.source.image->texel_size();
    scratch.resize(2 * read + count);
    const std::span<format::Float4> low(scratch.data(), read), high(&scratch[read], read),
        mixed(&scratch[2 * read], count);
    format::unpack_row(conversion_.from, source_row(row.low, sample) + skipped, low);
    format::unpack_row(conversion_.from, source_row(row.high, sample) + skipped, high);
    for (size_t at = 0; at < read; ++at) low[at] = mix(low[at], high[at], row.high_weight);
    for (size_t at = 0; at < count; ++at) {
      const BlitAxis::Tap& tap = columns_.taps[at];
      mixed[at] = mix(low[tap.low - columns_.first_read], low[tap.high - columns_.first_read], tap.high_weight);
    }
    format::convert_row(format::Format::kRgba32F, mixed.data(), conversion_.to, to, count, conversion_.swizzle);
  }

  static format::Float4 mix(format::Float4 low, const format::Float4& high, float high_weight) {
    for (size_t channel = 0; channel < 4; ++channel) low[channel] += (high[channel] - low[channel]) * high_weight;
    return low;
  }

  Blit blit_;
  TexelConversion conversion_;
  BlitAxis columns_, rows_;
  bool is_filtered_;
};

}  // namespace

TexelConversion::TexelConversion(const Blit& blit)
    : from(blit.decode_srgb ? blit.source.image->format() : format::without_srgb(blit.source.image->format())),
      to(blit.encode_srgb ? blit.destination.image->format() : format::without_srgb(blit.destination.image->format())) {
  static_assert(static_cast<uint8_t>(pipeline::Channel::kZero) == format::kSwizzleZero &&
                static_cast<uint8_t>(pipeline::Channel::kOne) == format::kSwizzleOne);
  for (size_t channel = 0; channel < 4; ++channel) swizzle[channel] = static_cast<uint8_t>(blit.swizzle[channel]);
}

void TexelConversion::run(const std::byte* source, std::byte* destination, size_t count) const {
  if (is_copy())
    std::memcpy(destination, source, count * format::info(from).bytes);
  else
    format::convert_row(from, source, to, destination, count, swizzle);
}

Work blit_by_rows(const Blit& blit) {
  const auto blitter = std::make_shared<RowBlitter>(blit, blit.scissor.intersection(blit.destination.image->bounds()));
  return {.count = blitter->job_count(),
          .job = [blitter](uint32_t job) { blitter->run(job); },
          .read = {blit.source.image},
          .written = {blit.destination.image}};
}

}  // namespace penumbra::exec

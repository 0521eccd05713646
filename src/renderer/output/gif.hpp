// Animated GIFs.
#pragma once

#include <memory>
#include <string>

#include "output/codecs.hpp"

struct GifFileType;

namespace penumbra::output {

// It loops for ever. Every method throws scene::Error if the library fails.
class GifEncoder {
 public:
  GifEncoder(render::Resolution size, double frames_per_second);
  GifEncoder(const GifEncoder&) = delete;
  GifEncoder& operator=(const GifEncoder&) = delete;
  ~GifEncoder();

  // A pixel with less than half alpha is transparent.
  void add(Pixels<uint8_t> rgba);
  std::string finish();

 private:
  void check(int status) const;

  std::string bytes_;
  GifFileType* file_ = nullptr;
  double frames_per_second_;
  int frames_ = 0;
};

}  // namespace penumbra::output

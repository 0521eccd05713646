// Runs texture look-ups whose arguments and results are rows in memory.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "jit/kernel.hpp"
#include "sample/descriptor.hpp"
#include "sample/lookup.hpp"
#include "shader/backend.hpp"

namespace penumbra::shader_test {

struct Lookup {
  Row coords[4]{};
  Row reference{}, lod{};
  Row ddx[3]{}, ddy[3]{};
  std::array<int, 3> offset{};
  int component = 0;
  Row result[4]{};
};

// Fills in the taps' results, in `lanes`. They are asked together, as the taps of one shader are.
inline void answer(const sample::Descriptor& texture, ir::LookupKind kind, std::span<Lookup> taps, LaneBits lanes,
                   Backend backend) {
  const UsingBackend chosen(backend);
  const jit::Kernel kernel("look-ups", [&] {
    ir::KernelBuilder code;
    std::vector<ir::LookupRequest> requests;
    for (const Lookup& tap : taps) {
      const ir::Pointer own = code.arguments() + (&tap - taps.data()) * sizeof(Lookup);
      const auto row = [&](size_t field, size_t index = 0) { return code.load_row((own + field).row(index)); };
      ir::LookupRequest request{.kind = kind, .offset = tap.offset, .component = tap.component};
      request.reference = row(offsetof(Lookup, reference));
      request.lod = row(offsetof(Lookup, lod));
      for (size_t axis = 0; axis < 4; ++axis) request.coords[axis] = row(offsetof(Lookup, coords), axis);
      for (size_t axis = 0; axis < 3; ++axis) {
        request.ddx[axis] = row(offsetof(Lookup, ddx), axis);
        request.ddy[axis] = row(offsetof(Lookup, ddy), axis);
      }
      requests.push_back(request);
    }
    const std::vector<ir::Words> results = sample::look_up(code, texture.key, code.address_of(&texture), requests,
                                                           code.load_mask(code.address_of(&lanes)));
    for (size_t tap = 0; tap < taps.size(); ++tap)
      for (size_t channel = 0; channel < 4; ++channel)
        code.write_row((code.arguments() + tap * sizeof(Lookup) + offsetof(Lookup, result)).row(channel),
                       results[tap][channel]);
    return code.finish();
  });
  kernel.run(taps.data(), 1);
}

}  // namespace penumbra::shader_test

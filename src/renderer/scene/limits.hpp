// The largest models that are accepted. docs/reliability.md lists them.
#pragma once

#include <cstddef>

namespace penumbra::scene {

inline constexpr size_t kMaxFileBytes = (size_t{1} << 32U) - 1;  // Each file; GLB's own limit.
inline constexpr size_t kMaxVertices = 200'000'000;              // In one mesh.
inline constexpr size_t kMaxTriangles = 500'000'000;             // Drawn, counting every instance.
inline constexpr size_t kMaxParts = 2'000'000;                   // Draws, counting every instance.
inline constexpr size_t kMaxNodeDepth = 1024;
inline constexpr size_t kMaxNodes = 4'000'000;  // Counting every instance.
inline constexpr int kMaxMorphTargets = 65536;
inline constexpr size_t kMaxJsonDepth = 128;
inline constexpr size_t kMaxNesting = 128;  // Of records in FBX; of lists and of shapes in IFC.
inline constexpr int kMaxImageSide = 16384;
inline constexpr size_t kMaxTexels = size_t{1} << 31U;  // In all images together.

}  // namespace penumbra::scene

// The numbers of a shader's scalar inputs and outputs. An output feeds the next stage's input of the same number.
#pragma once

#include <cstdint>

namespace penumbra::ir {

enum class Stage : uint8_t { kVertex, kGeometry, kFragment };

// Vertex attributes: the generic ones, then those of the compatibility profile. gl_Vertex is generic attribute 0.
inline constexpr int kGenericAttributes = 16;
inline constexpr int kNormalAttribute = 16;
inline constexpr int kColorAttribute = 17;
inline constexpr int kSecondaryColorAttribute = 18;
inline constexpr int kFogCoordAttribute = 19;
inline constexpr int kEdgeFlagAttribute = 20;
inline constexpr int kTexCoordAttribute = 21;  // The first of kTexCoordSets.
inline constexpr int kTexCoordSets = 8;
inline constexpr int kAttributes = kTexCoordAttribute + kTexCoordSets;

inline constexpr int kClipDistances = 8;
inline constexpr int kGenericVaryings = 128;  // Scalars.
inline constexpr int kDrawBuffers = 8;

using Slot = uint16_t;

// A name stands for the first of its components. Values are floats unless marked.
namespace slot {

// Read by vertex shaders.
inline constexpr Slot kAttribute = 0;                            // + 4 * attribute + component; any type.
inline constexpr Slot kVertexId = kAttribute + 4 * kAttributes;  // int
inline constexpr Slot kInstanceId = kVertexId + 1;               // int

// Written by vertex and geometry shaders, read by geometry shaders and the primitive stage.
inline constexpr Slot kPosition = kInstanceId + 1;  // 4
inline constexpr Slot kPointSize = kPosition + 4;
inline constexpr Slot kEdgeFlag = kPointSize + 1;   // Non-zero for an edge; unwritten means an edge.
inline constexpr Slot kClipVertex = kEdgeFlag + 1;  // 4. Only `fixedfn` acts on it, by writing clip distances.
inline constexpr Slot kLayer = kClipVertex + 4;     // int

// Varyings, which fragment shaders may read as well. One that no earlier stage writes reads as 0.
inline constexpr Slot kFirstVarying = kLayer + 1;
inline constexpr Slot kClipDistance = kFirstVarying;  // kClipDistances
// int. The primitive's number, as an input of a geometry shader or of a fragment shader that follows none.
inline constexpr Slot kPrimitiveId = kClipDistance + kClipDistances;
inline constexpr Slot kFrontColor = kPrimitiveId + 1;            // 4. A fragment shader's gl_Color.
inline constexpr Slot kFrontSecondaryColor = kFrontColor + 4;    // 4
inline constexpr Slot kBackColor = kFrontSecondaryColor + 4;     // 4
inline constexpr Slot kBackSecondaryColor = kBackColor + 4;      // 4
inline constexpr Slot kFogCoord = kBackSecondaryColor + 4;       //
inline constexpr Slot kTexCoord = kFogCoord + 1;                 // + 4 * set + component
inline constexpr Slot kVarying = kTexCoord + 4 * kTexCoordSets;  // kGenericVaryings; any type.
// Varyings that the primitive stage makes.
inline constexpr Slot kPointCoord = kVarying + kGenericVaryings;  // 2
// 4, in pixels, for smooth points and lines: the offset (x, y) from the primitive's centre, for a line along and
// across it; then the half extents (x, y) in the same axes. All 0 for plain triangles. For a smooth polygon or
// a faded point: the distances inside three edges, and then the most that it covers of any pixel, negated.
inline constexpr Slot kSmoothing = kPointCoord + 2;
inline constexpr Slot kVaryingsEnd = kSmoothing + 4;

// Read by fragment shaders, from the rasteriser.
inline constexpr Slot kFragCoord = kVaryingsEnd;      // 4; x and y already follow the program's layout qualifiers.
inline constexpr Slot kFrontFacing = kFragCoord + 4;  // boolean

// Written by fragment shaders.
inline constexpr Slot kFragColor = kFrontFacing + 1;                     // + 4 * draw buffer + component; any type.
inline constexpr Slot kSecondFragColor = kFragColor + 4 * kDrawBuffers;  // 4, for dual-source blending.
inline constexpr Slot kFragDepth = kSecondFragColor + 4;

inline constexpr Slot kCount = kFragDepth + 1;

}  // namespace slot

enum class Interpolation : uint8_t { kSmooth, kFlat, kNoPerspective, kSmoothCentroid, kNoPerspectiveCentroid };
inline constexpr int kKindsOfInterpolation = 5;

}  // namespace penumbra::ir

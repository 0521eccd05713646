// The numbers of a shader's scalar inputs and outputs. An output feeds the next stage's input of the same number.
#pragma once

#include <cstdint>

namespace penumbra::ir {

enum class Stage : uint8_t { kVertex, kTessControl, kTessEvaluation, kGeometry, kFragment, kCompute };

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

// Words 4 to 7 of generic attribute i, which holds three or four doubles, count as attribute kAttributes + i.
inline constexpr int kAttributesWithHalves = kAttributes + kGenericAttributes;

inline constexpr int kClipDistances = 8;
inline constexpr int kCullDistances = 8;
inline constexpr int kGenericVaryings = 128;  // Scalars.
inline constexpr int kPatchVaryings = 128;    // Likewise.
inline constexpr int kMaxPatchVertices = 32;
inline constexpr int kVertexStreams = 4;
inline constexpr int kDrawBuffers = 8;

using Slot = uint16_t;

// A name stands for the first of its components. Values are floats unless marked.
namespace slot {

// Read by vertex shaders.
inline constexpr Slot kAttribute = 0;  // + 4 * attribute + component; any type.
// Likewise, for generic attributes: words 4 to 7 of one that holds three or four doubles.
inline constexpr Slot kAttributeHigh = kAttribute + 4 * kAttributes;
inline constexpr Slot kVertexId = kAttributeHigh + 4 * kGenericAttributes;  // int, as the next four are.
inline constexpr Slot kInstanceId = kVertexId + 1;
inline constexpr Slot kBaseVertex = kInstanceId + 1;
inline constexpr Slot kBaseInstance = kBaseVertex + 1;
inline constexpr Slot kDrawId = kBaseInstance + 1;

// Written by the stages before the rasteriser, and read by the next of them or by the primitive stage.
inline constexpr Slot kPosition = kDrawId + 1;  // 4
inline constexpr Slot kPointSize = kPosition + 4;
inline constexpr Slot kEdgeFlag = kPointSize + 1;   // Non-zero for an edge; unwritten means an edge.
inline constexpr Slot kClipVertex = kEdgeFlag + 1;  // 4. Only `fixedfn` acts on it, by writing clip distances.

// Varyings, which fragment shaders may read as well. One that no earlier stage writes reads as 0.
inline constexpr Slot kFirstVarying = kClipVertex + 4;
inline constexpr Slot kClipDistance = kFirstVarying;                   // kClipDistances
inline constexpr Slot kCullDistance = kClipDistance + kClipDistances;  // kCullDistances
inline constexpr Slot kLayer = kCullDistance + kCullDistances;         // int
inline constexpr Slot kViewportIndex = kLayer + 1;                     // int
// int. As an input, the number of the patch or primitive; in a fragment shader, what a geometry shader has written.
inline constexpr Slot kPrimitiveId = kViewportIndex + 1;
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
inline constexpr Slot kHelperInvocation = kFrontFacing + 1;  // boolean
inline constexpr Slot kSampleCount = kHelperInvocation + 1;  // int
inline constexpr Slot kSampleMaskIn = kSampleCount + 1;      // int
// A shader that reads one of these two, or a varying that is interpolated by sample, runs once for each sample.
inline constexpr Slot kSampleId = kSampleMaskIn + 1;    // int
inline constexpr Slot kSamplePosition = kSampleId + 1;  // 2

// Written by fragment shaders.
inline constexpr Slot kFragColor = kSamplePosition + 2;                  // + 4 * draw buffer + component; any type.
inline constexpr Slot kSecondFragColor = kFragColor + 4 * kDrawBuffers;  // 4, for dual-source blending.
inline constexpr Slot kFragDepth = kSecondFragColor + 4;
inline constexpr Slot kSampleMask = kFragDepth + 1;  // int
inline constexpr Slot kFragmentOutputsEnd = kSampleMask + 1;

// Of a whole patch: written by control shaders, read by evaluation shaders.
inline constexpr Slot kFirstOfPatch = kFragmentOutputsEnd;
inline constexpr Slot kTessLevelOuter = kFirstOfPatch;        // 4
inline constexpr Slot kTessLevelInner = kTessLevelOuter + 4;  // 2
inline constexpr Slot kBoundingBox = kTessLevelInner + 2;     // 8. A hint, on which nothing acts.
inline constexpr Slot kPatchVarying = kBoundingBox + 8;       // kPatchVaryings; any type.
inline constexpr Slot kPatchEnd = kPatchVarying + kPatchVaryings;

// Read by tessellation and geometry shaders.
inline constexpr Slot kInvocationId = kPatchEnd;           // int
inline constexpr Slot kPatchVertices = kInvocationId + 1;  // int. Of the patch that the shader reads.
inline constexpr Slot kTessCoord = kPatchVertices + 1;     // 3

// Read by compute shaders. All are unsigned. The global id is kWorkGroupId * the group's size + kLocalId.
inline constexpr Slot kLocalIndex = kTessCoord + 3;
inline constexpr Slot kLocalId = kLocalIndex + 1;          // 3
inline constexpr Slot kWorkGroupId = kLocalId + 3;         // 3
inline constexpr Slot kWorkGroupCount = kWorkGroupId + 3;  // 3

inline constexpr Slot kCount = kWorkGroupCount + 3;

constexpr bool is_of_patch(Slot slot) { return slot >= kFirstOfPatch && slot < kPatchEnd; }

}  // namespace slot

enum class Interpolation : uint8_t {
  kSmooth,
  kFlat,
  kNoPerspective,
  kSmoothCentroid,
  kNoPerspectiveCentroid,
  kSmoothSample,
  kNoPerspectiveSample,
};
inline constexpr int kKindsOfInterpolation = 7;

constexpr bool is_linear_in_window(Interpolation kind) {
  using enum Interpolation;
  return kind == kNoPerspective || kind == kNoPerspectiveCentroid || kind == kNoPerspectiveSample;
}
constexpr bool is_by_sample(Interpolation kind) { return kind >= Interpolation::kSmoothSample; }

}  // namespace penumbra::ir

// The pieces of context state that a program can read as built-in uniforms.
#pragma once

#include <cstdint>

namespace penumbra::glsl {

// All are floats. Matrices are column-major; a material side is 0 for front and 1 for back.
enum class BuiltinState : uint8_t {
  // 16 words. Each matrix is followed by its three variants, always in this order.
  kModelViewMatrix,
  kModelViewMatrixInverse,
  kModelViewMatrixTranspose,
  kModelViewMatrixInverseTranspose,
  kProjectionMatrix,
  kProjectionMatrixInverse,
  kProjectionMatrixTranspose,
  kProjectionMatrixInverseTranspose,
  kModelViewProjectionMatrix,
  kModelViewProjectionMatrixInverse,
  kModelViewProjectionMatrixTranspose,
  kModelViewProjectionMatrixInverseTranspose,
  kTextureMatrix,  // The index of these four is the texture coordinate set.
  kTextureMatrixInverse,
  kTextureMatrixTranspose,
  kTextureMatrixInverseTranspose,
  kProgramMatrix,  // These four are only for assembly programs.
  kProgramMatrixInverse,
  kProgramMatrixTranspose,
  kProgramMatrixInverseTranspose,

  // 9 words.
  kNormalMatrix,

  // 4 words.
  kClipPlane,         // Index: the plane. In eye space.
  kMaterialEmission,  // The index of these four is the side.
  kMaterialAmbient,
  kMaterialDiffuse,
  kMaterialSpecular,
  kLightAmbient,  // The index of every kLight value but the two of the model is the light.
  kLightDiffuse,
  kLightSpecular,
  kLightPosition,
  kLightHalfVector,
  kLightModelAmbient,
  kLightModelSceneColor,      // Index: the side.
  kFrontLightProductAmbient,  // The index of these six is the light.
  kFrontLightProductDiffuse,
  kFrontLightProductSpecular,
  kBackLightProductAmbient,
  kBackLightProductDiffuse,
  kBackLightProductSpecular,
  kTextureEnvColor,  // The index of these nine is the texture unit.
  kEyePlaneS,
  kEyePlaneT,
  kEyePlaneR,
  kEyePlaneQ,
  kObjectPlaneS,
  kObjectPlaneT,
  kObjectPlaneR,
  kObjectPlaneQ,
  kFogColor,
  kVertexEnvParameter,  // These four are only for assembly programs.
  kVertexLocalParameter,
  kFragmentEnvParameter,
  kFragmentLocalParameter,

  // 3 words.
  kLightSpotDirection,
  kLightUnitSpotDirection,  // These two have no name in GLSL.
  kLightPlace,              // The position over its w; if that is 0, the unit vector towards the light.

  // 1 word.
  kDepthRangeNear,
  kDepthRangeFar,
  kDepthRangeDiff,
  kNormalScale,
  kPointSize,
  kPointSizeMin,
  kPointSizeMax,
  kPointFadeThresholdSize,
  kPointConstantAttenuation,
  kPointLinearAttenuation,
  kPointQuadraticAttenuation,
  kMaterialShininess,  // Index: the side.
  kLightSpotExponent,
  kLightSpotCutoff,  // In degrees.
  kLightSpotCosCutoff,
  kLightConstantAttenuation,
  kLightLinearAttenuation,
  kLightQuadraticAttenuation,
  kFogDensity,
  kFogStart,
  kFogEnd,
  kFogScale,        // 1 / (end - start)
  kAlphaReference,  // Has no name in GLSL.
};

constexpr uint32_t state_words(BuiltinState state) {
  if (state < BuiltinState::kNormalMatrix) return 16;
  if (state == BuiltinState::kNormalMatrix) return 9;
  if (state < BuiltinState::kLightSpotDirection) return 4;
  return state < BuiltinState::kDepthRangeNear ? 3 : 1;
}

// Before a draw, state_words(state) words of the default block, from `word_offset`, must hold the state's value.
struct BuiltinUniform {
  BuiltinState state;
  uint16_t index = 0;
  uint32_t word_offset = 0;
};

}  // namespace penumbra::glsl

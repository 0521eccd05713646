// Section 3.6 of each desktop specification, and 3.7 or 3.8 of the ES ones.
#include "glsl/parse/keywords.hpp"

#include <array>

#include "glsl/word_table.hpp"

namespace penumbra::glsl {
namespace {

struct WordGroup {
  TokenKind kind;
  Since usable;
  Since reserved;  // Where it is not usable.
  std::string_view words;
  Since also_needs = since::kAlways;
};

constexpr FeatureSet kLayoutExtensions =
    Feature::kTessellationShader | Feature::kBlendEquationAdvanced | Feature::kExplicitAttribLocation |
    Feature::kFragCoordConventions | Feature::kUniformBufferObject | Feature::kConservativeDepth |
    Feature::kShadingLanguage420Pack | Feature::kSeparateShaderObjects | Feature::kExplicitUniformLocation |
    Feature::kShaderImageLoadStore | Feature::kShaderAtomicCounters | Feature::kComputeShader |
    Feature::kShaderStorageBufferObject;
constexpr Since kAccess = {420, 310, Feature::kShaderImageLoadStore | Feature::kShaderStorageBufferObject};
constexpr Since kDesktopImages = {420, 0, Feature::kShaderImageLoadStore};

constexpr auto kWordGroups = [] {
  using enum TokenKind;
  using namespace since;  // NOLINT(google-build-using-namespace)
  return std::to_array<WordGroup>({
      {kKeyword, kAlways, {}, "break continue do for while if else true false discard return struct"},
      {kKeyword, {130, 100}, {120}, "precision"},
      {kKeyword, {130, 300}, kAlways, "switch default"},
      {kKeyword, {130, 300}, {}, "case"},

      {kQualifier, kAlways, {}, "attribute const uniform varying in out inout"},
      {kQualifier, {120, 100}, {}, "invariant"},
      {kQualifier, {120, 300}, {}, "centroid"},
      {kQualifier, {130, 100}, {120}, "lowp mediump highp"},
      {kQualifier, {130, 300}, {}, "smooth"},
      {kQualifier, {130, 300}, {0, 100}, "flat"},
      {kQualifier, {130}, {0, 300}, "noperspective"},
      {kQualifier, {140, 300, kLayoutExtensions}, {}, "layout"},
      {kQualifier, kGpuShader5, {0, 310}, "precise"},
      {kQualifier, kInterpolateAt, {0, 300}, "sample"},
      {kQualifier, kTessellation, {0, 300}, "patch"},
      {kQualifier, kSubroutines, {0, 300}, "subroutine"},
      {kQualifier, kStorageBlocks, {}, "buffer"},
      {kQualifier, kCompute, {}, "shared"},
      {kQualifier, kAccess, {0, 300}, "coherent restrict readonly writeonly"},
      {kQualifier, kAccess, kAlways, "volatile"},

      {kTypeName,
       kAlways,
       {},
       "void float int bool vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler2D samplerCube"},
      {kTypeName, {120, 300}, {}, "mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4"},
      {kTypeName,
       {130, 300},
       {},
       "uint uvec2 uvec3 uvec4 samplerCubeShadow isampler2D isampler3D isamplerCube isampler2DArray usampler2D "
       "usampler3D usamplerCube usampler2DArray"},
      {kTypeName, kDoubles, kAlways, "double dvec2 dvec3 dvec4"},
      {kTypeName,
       kDoubles,
       {},
       "dmat2 dmat3 dmat4 dmat2x2 dmat2x3 dmat2x4 dmat3x2 dmat3x3 dmat3x4 dmat4x2 dmat4x3 dmat4x4"},
      {kTypeName, {110}, kAlways, "sampler1D sampler1DShadow"},
      {kTypeName, {110, 300}, kAlways, "sampler3D sampler2DShadow"},
      {kTypeName, {140, 0, Feature::kTextureRectangle}, kAlways, "sampler2DRect sampler2DRectShadow"},
      {kTypeName, {130, 0, Feature::kTextureArray}, {0, 300}, "sampler1DArray sampler1DArrayShadow"},
      {kTypeName, {130, 300, Feature::kTextureArray}, {}, "sampler2DArray sampler2DArrayShadow"},
      {kTypeName, {130}, {0, 300}, "isampler1D isampler1DArray usampler1D usampler1DArray"},
      {kTypeName, {140, 320, Feature::kEsTextureBuffer}, {130, 300}, "samplerBuffer"},
      {kTypeName, {140, 320, Feature::kEsTextureBuffer}, {0, 300}, "isamplerBuffer usamplerBuffer"},
      {kTypeName, {140}, {0, 300}, "isampler2DRect usampler2DRect"},
      {kTypeName, {150, 310, Feature::kTextureMultisample}, {0, 300}, "sampler2DMS isampler2DMS usampler2DMS"},
      {kTypeName,
       {150, 320, Feature::kTextureMultisample | Feature::kEsMultisampleArray},
       {0, 300},
       "sampler2DMSArray isampler2DMSArray usampler2DMSArray"},
      {kTypeName,
       {400, 320, Feature::kTextureCubeMapArray},
       {0, 310},
       "samplerCubeArray isamplerCubeArray usamplerCubeArray samplerCubeArrayShadow"},
      {kTypeName, kAtomicCounters, {0, 300}, "atomic_uint"},
      {kTypeName,
       kImages,
       {130, 300},
       "image2D iimage2D uimage2D image3D iimage3D uimage3D imageCube iimageCube uimageCube image2DArray iimage2DArray "
       "uimage2DArray"},
      {kTypeName, kDesktopImages, {130, 300}, "image1D iimage1D uimage1D image1DArray iimage1DArray uimage1DArray"},
      {kTypeName,
       kDesktopImages,
       {0, 310},
       "image2DRect iimage2DRect uimage2DRect image2DMS iimage2DMS uimage2DMS image2DMSArray iimage2DMSArray "
       "uimage2DMSArray"},
      {kTypeName, kImages, {130, 300}, "imageBuffer iimageBuffer uimageBuffer", {110, 320, Feature::kEsTextureBuffer}},
      {kTypeName,
       kImages,
       {0, 310},
       "imageCubeArray iimageCubeArray uimageCubeArray",
       {110, 320, Feature::kTextureCubeMapArray}},

      {kReserved,
       {},
       kAlways,
       "asm class union enum typedef template this goto inline noinline public static extern external interface long "
       "short half fixed unsigned input output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace "
       "using packed"},
      {kReserved, {}, {130, 100}, "superp"},
      {kReserved, {}, {130}, "row_major"},
      {kReserved,
       {},
       {130, 300},
       "common partition active filter image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow"},
      {kReserved, {}, {420, 300}, "resource"},
  });
}();

constexpr auto kWords = [] {
  WordTable<WordGroup, 512> table;
  for (const WordGroup& group : kWordGroups) {
    for_each_word(group.words, [&](std::string_view word) { table.add(word, &group); });
  }
  return table;
}();

}  // namespace

TokenKind classify_word(std::string_view word, const Language& language) {
  const WordGroup* group = kWords.find(word);
  if (group == nullptr) return TokenKind::kIdentifier;
  // The words that later versions took away.
  if (language.is_es3() && (word == "attribute" || word == "varying")) return TokenKind::kReserved;
  if (language.has({430, 300}) && (word == "packed" || word == "row_major")) return TokenKind::kIdentifier;
  if (language.has(group->usable) && language.has(group->also_needs)) return group->kind;
  return language.has(group->reserved) ? TokenKind::kReserved : TokenKind::kIdentifier;
}

}  // namespace penumbra::glsl

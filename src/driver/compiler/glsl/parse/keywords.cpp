// Section 3.6 of each desktop specification, and 3.7 or 3.8 of the ES ones.
#include "glsl/parse/keywords.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

namespace penumbra::glsl {
namespace {

struct WordGroup {
  TokenKind kind;
  Since usable;
  Since reserved;  // Where it is not usable.
  std::string_view words;
};

constexpr Since kEveryVersion = {110, 100};
constexpr FeatureSet kLayoutExtensions = Feature::kExplicitAttribLocation | Feature::kFragCoordConventions |
                                         Feature::kUniformBufferObject | Feature::kConservativeDepth;

constexpr auto kWordGroups = [] {
  using enum TokenKind;
  return std::to_array<WordGroup>({
      {kKeyword,
       kEveryVersion,
       {},
       "attribute const uniform varying break continue do for while if else in out inout true false discard return "
       "struct"},
      {kKeyword, {120, 100}, {}, "invariant"},
      {kKeyword, {120, 300}, {}, "centroid"},
      {kKeyword, {130, 100}, {120}, "lowp mediump highp precision"},
      {kKeyword, {130, 300}, kEveryVersion, "switch default"},
      {kKeyword, {130, 300}, {}, "case smooth"},
      {kKeyword, {130, 300}, {0, 100}, "flat"},
      {kKeyword, {130}, {0, 300}, "noperspective"},
      {kKeyword, {140, 300, kLayoutExtensions}, {}, "layout"},

      {kTypeName,
       kEveryVersion,
       {},
       "void float int bool vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 sampler2D samplerCube"},
      {kTypeName, {120, 300}, {}, "mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4"},
      {kTypeName,
       {130, 300},
       {},
       "uint uvec2 uvec3 uvec4 samplerCubeShadow isampler2D isampler3D isamplerCube isampler2DArray usampler2D "
       "usampler3D usamplerCube usampler2DArray"},
      {kTypeName, {110}, kEveryVersion, "sampler1D sampler1DShadow"},
      {kTypeName, {110, 300}, kEveryVersion, "sampler3D sampler2DShadow"},
      {kTypeName, {140, 0, Feature::kTextureRectangle}, kEveryVersion, "sampler2DRect sampler2DRectShadow"},
      {kTypeName, {130, 0, Feature::kTextureArray}, {0, 300}, "sampler1DArray sampler1DArrayShadow"},
      {kTypeName, {130, 300, Feature::kTextureArray}, {}, "sampler2DArray sampler2DArrayShadow"},
      {kTypeName, {130}, {0, 300}, "isampler1D isampler1DArray usampler1D usampler1DArray"},
      {kTypeName, {140}, {130, 300}, "samplerBuffer"},
      {kTypeName, {140}, {0, 300}, "isamplerBuffer usamplerBuffer isampler2DRect usampler2DRect"},
      {kTypeName,
       {150, 0, Feature::kTextureMultisample},
       {0, 300},
       "sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray usampler2DMSArray"},

      {kReserved,
       {},
       kEveryVersion,
       "asm class union enum typedef template this goto inline noinline volatile public static extern external "
       "interface long short double half fixed unsigned input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 "
       "fvec4 sampler3DRect sizeof cast namespace using packed"},
      {kReserved, {}, {130, 100}, "superp"},
      {kReserved, {}, {130}, "row_major"},
      {kReserved,
       {},
       {130, 300},
       "common partition active filter image1D image2D image3D imageCube iimage1D iimage2D iimage3D iimageCube "
       "uimage1D uimage2D uimage3D uimageCube image1DArray image2DArray iimage1DArray iimage2DArray uimage1DArray "
       "uimage2DArray image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow imageBuffer iimageBuffer "
       "uimageBuffer"},
      {kReserved, {}, {0, 300}, "coherent restrict readonly writeonly resource atomic_uint patch sample subroutine"},
  });
}();

struct Word {
  std::string_view text;
  const WordGroup* group = nullptr;
};

constexpr size_t kWordBuckets = 512;

constexpr size_t word_bucket(std::string_view word) {
  size_t hash = 0;
  for (const char c : word) hash = hash * 37 + static_cast<unsigned char>(c);
  return hash % kWordBuckets;
}

// Open addressing; more than half of the buckets stay empty.
constexpr auto kWords = [] {
  std::array<Word, kWordBuckets> words;
  for (const WordGroup& group : kWordGroups) {
    for (size_t start = 0; start < group.words.size();) {
      const std::string_view text = group.words.substr(start, group.words.find(' ', start) - start);
      size_t bucket = word_bucket(text);
      while (words[bucket].group != nullptr) bucket = (bucket + 1) % kWordBuckets;
      words[bucket] = {text, &group};
      start += text.size() + 1;
    }
  }
  return words;
}();

}  // namespace

TokenKind classify_word(std::string_view word, const Language& language) {
  if (language.is_es300()) {  // The only version that took words away.
    if (word == "attribute" || word == "varying") return TokenKind::kReserved;
    if (word == "packed") return TokenKind::kIdentifier;
  }
  for (size_t bucket = word_bucket(word); kWords[bucket].group != nullptr; bucket = (bucket + 1) % kWordBuckets) {
    if (kWords[bucket].text != word) continue;
    const WordGroup& group = *kWords[bucket].group;
    if (language.has(group.usable)) return group.kind;
    return language.has(group.reserved) ? TokenKind::kReserved : TokenKind::kIdentifier;
  }
  return TokenKind::kIdentifier;
}

}  // namespace penumbra::glsl

// What each kind of context offers, as features.txt lists it. Its limits are constants in features/limits.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "features/names.hpp"

namespace penumbra {

// The kinds of context. One of OpenGL ES runs the programs of every version from 2.0.
enum class Api : uint8_t { kCore, kCompat, kEs };

using ApiBits = uint8_t;
constexpr ApiBits api_bit(Api api) { return static_cast<ApiBits>(1U << static_cast<unsigned>(api)); }

extern const ApiBits kFeatureApis[kFeatureCount];
inline bool has_feature(Api api, Feature feature) {
  return (kFeatureApis[static_cast<size_t>(feature)] & api_bit(api)) != 0;
}

// The last version of which every feature works, as 10 * major + minor.
int whole_version(Api api);

struct Extension {
  std::string_view name;  // It ends in a NUL.
  Feature feature;
  ApiBits apis;
  // The first version of each language whose shaders may enable it, or 0.
  uint16_t first_glsl;
  uint16_t first_glsl_es;

  [[nodiscard]] bool is_in(Api api) const { return (apis & api_bit(api)) != 0; }
};

// Those that some context offers, sorted by name.
std::span<const Extension> extensions();

class FeatureSet {
 public:
  constexpr FeatureSet() = default;
  constexpr FeatureSet(Feature feature) {  // NOLINT(google-explicit-constructor): tables list features as sets.
    words_[static_cast<size_t>(feature) / kWordBits] = uint64_t{1} << static_cast<size_t>(feature) % kWordBits;
  }

  constexpr FeatureSet& operator|=(const FeatureSet& other) {
    for (size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  [[nodiscard]] constexpr FeatureSet without(const FeatureSet& other) const {
    FeatureSet rest = *this;
    for (size_t i = 0; i < words_.size(); ++i) rest.words_[i] &= ~other.words_[i];
    return rest;
  }
  [[nodiscard]] constexpr bool has_any(const FeatureSet& other) const { return without(other) != *this; }
  bool operator==(const FeatureSet&) const = default;

 private:
  static constexpr size_t kWordBits = 64;

  std::array<uint64_t, (kFeatureCount + kWordBits - 1) / kWordBits> words_{};
};

constexpr FeatureSet operator|(FeatureSet left, const FeatureSet& right) { return left |= right; }
constexpr FeatureSet operator|(Feature left, Feature right) { return FeatureSet(left) | right; }

}  // namespace penumbra

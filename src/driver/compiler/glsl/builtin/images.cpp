#include "glsl/builtin/images.hpp"

#include <algorithm>

#include "glsl/builtin/functions.hpp"
#include "ir/builder.hpp"

namespace penumbra::glsl {
namespace {

using ImageKind = ImageFunction::Kind;

constexpr Since kImageAtomics = {420, 320, Feature::kShaderImageLoadStore | Feature::kEsImageAtomic};
constexpr Since kFloatExchange = {450, 320, Feature::kEs31Compatibility | Feature::kEsImageAtomic};

constexpr auto kImageFunctions = std::to_array<ImageFunction>({
    {"imageLoad", ImageKind::kLoad, since::kImages},
    {"imageStore", ImageKind::kStore, since::kImages},
    {"imageSize", ImageKind::kSize, {430, 310, Feature::kShaderImageSize}},
    {"imageSamples", ImageKind::kSamples, {450, 0, Feature::kShaderTextureImageSamples}},
    {"imageAtomicAdd", ImageKind::kAtomic, kImageAtomics, ir::Atomic::kAdd},
    {"imageAtomicMin", ImageKind::kAtomic, kImageAtomics, ir::Atomic::kUintMin},
    {"imageAtomicMax", ImageKind::kAtomic, kImageAtomics, ir::Atomic::kUintMax},
    {"imageAtomicAnd", ImageKind::kAtomic, kImageAtomics, ir::Atomic::kAnd},
    {"imageAtomicOr", ImageKind::kAtomic, kImageAtomics, ir::Atomic::kOr},
    {"imageAtomicXor", ImageKind::kAtomic, kImageAtomics, ir::Atomic::kXor},
    {"imageAtomicExchange", ImageKind::kAtomic, kImageAtomics, ir::Atomic::kExchange},
    {"imageAtomicCompSwap", ImageKind::kAtomic, kImageAtomics, ir::Atomic::kCompareExchange},
});

bool is_multisample(SamplerShape shape) {
  return shape == SamplerShape::k2DMultisample || shape == SamplerShape::k2DMultisampleArray;
}

// The faces of cubes count as layers.
int image_coordinates(SamplerShape shape) {
  using enum SamplerShape;
  if (shape == k1D || shape == kBuffer) return 1;
  return shape == k2D || shape == kRectangle || shape == k1DArray || shape == k2DMultisample ? 2 : 3;
}

}  // namespace

const ImageFunction* find_image_function(std::string_view name, const Language& language) {
  if (!name.starts_with("image")) return nullptr;
  const auto* found = std::ranges::find(kImageFunctions, name, &ImageFunction::name);
  return found != kImageFunctions.end() && language.has(found->since) ? found : nullptr;
}

BuiltinSignatures image_signatures(const ImageFunction& function, const Type& image, const Language& language) {
  const ValueType type = image.value;
  if (!type.is_image() || (function.kind == ImageKind::kSamples && !is_multisample(type.shape))) return {};
  BuiltinSignature signature{.result = int_type()};
  signature.add(&image);
  if (function.kind == ImageKind::kSize)
    signature.result = int_type(type.shape == SamplerShape::kCube ? 2 : image_coordinates(type.shape));
  if (!function.reads() && !function.writes()) return {signature};

  signature.add(int_type(image_coordinates(type.shape)));
  if (is_multisample(type.shape)) signature.add(int_type());
  const bool is_atomic = function.kind == ImageKind::kAtomic;
  if (is_atomic && type.scalar == ScalarType::kFloat &&
      (function.atomic != ir::Atomic::kExchange || !language.has(kFloatExchange)))
    return {};
  const Type* data = basic_type(type.scalar, is_atomic ? 1 : 4);
  signature.result = function.reads() ? data : void_type();
  if (function.writes()) signature.add(data);
  if (is_atomic && function.atomic == ir::Atomic::kCompareExchange) signature.add(data);
  return {signature};
}

std::array<ir::Value, 4> access_image(ir::Builder& builder, const ImageFunction& function, ValueType type, int image,
                                      std::span<const Values> arguments) {
  if (function.kind == ImageKind::kSize) return builder.image_size(image);
  if (function.kind == ImageKind::kSamples) return {builder.image_size(image)[3]};
  ir::ImagePlace place{.image = image};
  for (size_t axis = 0; axis < arguments[1].size(); ++axis) place.coords[axis] = ir::Int(arguments[1][axis]);
  if (is_multisample(type.shape)) place.sample = ir::Int(arguments[2][0]);
  if (function.kind == ImageKind::kLoad) return builder.load(place);
  const Values& data = arguments.back();
  if (function.kind == ImageKind::kStore) {
    builder.store(place, {data[0], data[1], data[2], data[3]});
    return {};
  }
  const bool compares = function.atomic == ir::Atomic::kCompareExchange;
  return {builder.atomic(atomic_for(function.atomic, type.scalar), place, data[0],
                         compares ? arguments[arguments.size() - 2][0] : ir::Value())};
}

}  // namespace penumbra::glsl

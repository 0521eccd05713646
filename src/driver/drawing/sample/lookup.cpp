// Every kind of look-up on every shape of texture.
#include "sample/lookup.hpp"

#include <cfloat>

#include "base/settings.hpp"
#include "ir/math.hpp"
#include "sample/filter.hpp"
#include "sample/shadow_blocks.hpp"

namespace penumbra::sample {
namespace {

using ir::LookupKind;
using ir::Op;
using pipeline::Channel;

// Half the base-2 logarithm. A float's bits are its logarithm if that is taken as linear between powers of two; a
// parabola over the mantissa brings the error down to 0.004 levels.
Int lod_of_squared(Float squared_length) {
  constexpr uint32_t kBulge = 22'713;  // 0.3466, in 16 bits.
  const Uint linear = Uint(abs(squared_length)) >> 7U;
  const Uint bulge(apply(Op::kMultiplyPairsHigh, apply(Op::kMultiplyPairsHigh, linear, ~linear), Uint(kBulge)));
  return Int(linear + bulge - (127U << 16)) >> (17 - kFractionBits);
}

// A float reference is not clamped to [0, 1] (GL 4.6, section 8.23.1). Negative ones sort below all texels as integers.
// Only a border can be negative too, and then both are negated magnitudes, which keep their order.
Value reference_key_of(const TextureCode& texture, Float reference) {
  if (!texture.info.float_key) return depth_to_key(texture.info, ir::saturate(reference));
  if (!texture.key.has_border(0) && !texture.key.has_border(1)) return ir::clamp(reference, -1.0F, 2.0F) + 0.0F;
  const Float bounded = ir::clamp(reference, -FLT_MAX, FLT_MAX);
  const Int sign = Int(Value(bounded)) >> 31;
  return (Int(Value(abs(bounded))) ^ sign) - sign;
}

class Lookup {
 public:
  Lookup(const TextureCode& texture, const ir::LookupRequest& request)
      : texture_(texture), code_(texture.code), key_(texture.key), request_(request) {}

  // Before the swizzle.
  Words run(Bool lanes) {
    if (request_.kind == LookupKind::kFetch) return fetch();
    Probe probe = place_probe(lanes);
    if (request_.kind == LookupKind::kQueryLod) return query_lod(probe);
    if (request_.kind == LookupKind::kGather) return gather(probe);
    if (!key_.uses_lod()) return filter(texture_, probe);
    if (request_.kind == LookupKind::kExplicitLod) {
      probe.lod = clamp_lod(shader_lod() + texture_.field(offsetof(Descriptor, lod_bias)));
      return filter(texture_, probe);
    }
    const Steps steps = find_steps(probe.coordinates);
    if (key_.is_anisotropic) return filter_anisotropic(steps, probe);
    probe.lod = lod_of_footprint(max(steps.squared_texels[0], steps.squared_texels[1]), lanes);
    return filter(texture_, probe);
  }

  [[nodiscard]] Words size() const {
    if (request_.kind == LookupKind::kLevels) return {texture_.field(offsetof(Descriptor, level_count))};
    if (request_.kind == LookupKind::kSamples) return {texture_.field(offsetof(Descriptor, samples))};
    const Level level = texture_.level(key_.has_levels() ? min(max(Int(request_.lod), 0), 31) : Int(0));
    Words sizes{level.size[0], level.size[1], level.size[2]};
    if (key_.is_array()) sizes[key_.dimensions()] = texture_.field(offsetof(Descriptor, layers));
    return sizes;
  }

 private:
  // How the coordinates change from one pixel to the next, along x and along y.
  struct Steps {
    std::array<Vector3, 2> along;
    std::array<Float, 2> squared_texels;
  };

  [[nodiscard]] int spatial_count() const { return key_.is_cube() ? 3 : key_.dimensions(); }

  [[nodiscard]] Probe place_probe(Bool lanes) const {
    Probe probe{.lanes = lanes};
    for (int axis = 0; axis < spatial_count(); ++axis) {
      probe.coordinates[axis] = Float(request_.coords[axis]);
      probe.offset[axis] = (axis < 2 ? request_.gather_offset[axis] : Int()) + request_.offset[axis];
    }
    if (key_.is_array())
      probe.layer = to_int(ir::clamp(Float(request_.coords[spatial_count()]) + 0.5F, 0.0F,
                                     to_float(texture_.field(offsetof(Descriptor, layers)) - 1)));
    if (key_.compares) probe.reference_key = reference_key_of(texture_, Float(request_.reference));
    return probe;
  }

  [[nodiscard]] Int shader_lod() const {
    return round_to_int(ir::clamp(Float(request_.lod), -64.0F, 64.0F) * float{kOne});
  }

  [[nodiscard]] Int total_bias() const {
    const Int own = texture_.field(offsetof(Descriptor, lod_bias));
    return request_.kind == LookupKind::kBiasedLod ? min(max(shader_lod() + own, -kMaxLodBias), kMaxLodBias) : own;
  }

  [[nodiscard]] Int clamp_lod(Int lod) const {
    return min(max(lod, texture_.field(offsetof(Descriptor, min_lod))), texture_.field(offsetof(Descriptor, max_lod)));
  }

  // Where the texture is magnified, the addresses of the texels need not wait for this long chain.
  Int lod_of_footprint(Float squared_length, Bool lanes) {
    const auto general = [&] { return ir::Values{clamp_lod(lod_of_squared(squared_length) + total_bias())}; };
    if (!settings().shortcuts) return Int(general()[0]);
    constexpr float kLongestAtZero = 1.001F;
    const Int least = texture_.field(offsetof(Descriptor, min_lod));
    const Bool is_least = squared_length <= select(total_bias() <= least, Float(kLongestAtZero), Float(-1.0F));
    return Int(code_.if_any(lanes & !is_least, {least}, general)[0]);
  }

  [[nodiscard]] Float squared_texels(const Vector3& origin, Vector3 step) const {
    if (key_.is_cube()) step = CubeFace(origin).step_on_face(step);
    Float sum;
    for (int axis = 0; axis < key_.dimensions(); ++axis) {
      const Float texels = key_.is_rectangle() ? step[axis] : step[axis] * to_float(texture_.base_size(axis));
      sum = axis == 0 ? texels * texels : fma(texels, texels, sum);
    }
    return sum;
  }

  [[nodiscard]] Steps find_steps(const Vector3& coordinates) const {
    Steps steps;
    if (request_.kind == LookupKind::kGradients) {
      for (int axis = 0; axis < spatial_count(); ++axis)
        steps.along[0][axis] = Float(request_.ddx[axis]), steps.along[1][axis] = Float(request_.ddy[axis]);
      steps.squared_texels = {squared_texels(coordinates, steps.along[0]), squared_texels(coordinates, steps.along[1])};
      return steps;
    }
    // A quad's second lane works out the step along x, and its third the step along y.
    Vector3 origin, step;
    for (int axis = 0; axis < spatial_count(); ++axis) {
      origin[axis] = Float(code_.from_quad_lane(coordinates[axis], 0));
      step[axis] = coordinates[axis] - origin[axis];
    }
    const Float squared = squared_texels(origin, step);
    for (uint32_t direction = 0; direction < 2; ++direction) {
      steps.squared_texels[direction] = Float(code_.from_quad_lane(squared, direction + 1));
      for (int axis = 0; axis < spatial_count(); ++axis)
        steps.along[direction][axis] = Float(code_.from_quad_lane(step[axis], direction + 1));
    }
    return steps;
  }

  // GLSL 4.60, section 8.9.1.
  [[nodiscard]] Words query_lod(const Probe& probe) const {
    const auto [along_x, along_y] = find_steps(probe.coordinates).squared_texels;
    const Int lod = lod_of_squared(max(along_x, along_y)) + total_bias();
    Int level = clamp_lod(lod);
    if (key_.mip_filter == pipeline::MipFilter::kNone) level = 0;
    if (key_.mip_filter == pipeline::MipFilter::kNearest) level = (level + (kOne / 2 - 1)) & -kOne;
    return {to_float(level) * (1.0F / kOne), to_float(lod) * (1.0F / kOne)};
  }

  // As GL 4.6, section 8.14.1, suggests: the mean of several probes along the footprint's longer axis, at the level
  // that suits their spacing. There are no more probes than texels of the base level.
  Words filter_anisotropic(const Steps& steps, const Probe& centre) {
    const auto [along_x, along_y] = steps.squared_texels;
    const Float longer = max(along_x, along_y), shorter = max(min(along_x, along_y), 1.0F);
    // The margin keeps rounding from doubling the work on footprints that are round.
    const Float probes = ir::clamp(ceil(sqrt(longer / shorter) - 1.0F / 64), 1.0F,
                                   Float(texture_.field(offsetof(Descriptor, max_anisotropy))));
    const Float share = 1.0F / probes;
    const Int lod = clamp_lod(lod_of_squared(longer * share * share) + total_bias());
    Vector3 spacing;
    for (int axis = 0; axis < spatial_count(); ++axis)
      spacing[axis] = select(
          probes > 1.0F, select(along_x > along_y, steps.along[0][axis], steps.along[1][axis]) * share, Float(0.0F));

    // The running mean of each channel, which stays exact where the texels are all alike, and the number of the probe.
    const ir::Values last = code_.repeat({Value(), Value(), Value(), Value(), Float(1.0F)}, [&](ir::Values& state) {
      const Float count(state[4]);
      Probe probe = centre;
      probe.lod = lod;
      probe.lanes = centre.lanes & (count <= probes);
      for (int axis = 0; axis < spatial_count(); ++axis)
        probe.coordinates[axis] = fma(count - fma(probes, 0.5F, 0.5F), spacing[axis], centre.coordinates[axis]);
      const Words values = filter(texture_, probe);
      for (size_t channel = 0; channel < 4; ++channel) {
        const Float mean(state[channel]);
        state[channel] = select(probe.lanes, fma(Float(values[channel]) - mean, 1.0F / count, mean), mean);
      }
      state[4] = count + 1.0F;
      return centre.lanes & (count < probes);
    });
    return {last[0], last[1], last[2], last[3]};
  }

  [[nodiscard]] Words gather(const Probe& probe) const {
    const Channel channel = key_.compares ? Channel::kRed : key_.swizzle[request_.component & 3];
    if (channel < Channel::kZero) return gather_channel(texture_, probe, static_cast<int>(channel));
    const Value constant = channel == Channel::kOne ? one_of(texture_.info) : Value();
    return {constant, constant, constant, constant};
  }

  // A texel that doesn't exist reads as zeros, as ARB_robust_buffer_access_behavior has it.
  [[nodiscard]] Words fetch() const {
    Bool exists = true;
    const auto checked = [&](Int index, Int end) {
      if (index.is_constant() && index.bits() == 0) return index;
      exists = exists & (Uint(index) < Uint(end));
      return Int(min(Uint(index), Uint(end - 1)));
    };
    const Level level = texture_.level(
        key_.has_levels() ? checked(Int(request_.lod), texture_.field(offsetof(Descriptor, level_count))) : Int(0));
    std::array<Int, 3> at;
    for (int axis = 0; axis < key_.dimensions(); ++axis)
      at[axis] = checked(Int(request_.coords[axis]) + request_.offset[axis], level.size[axis]);
    Int plane = key_.is_array()
                    ? checked(Int(request_.coords[key_.dimensions()]), texture_.field(offsetof(Descriptor, layers)))
                    : at[2];
    if (key_.is_multisampled()) {
      const Int samples = texture_.field(offsetof(Descriptor, samples));
      plane = plane * samples + checked(Int(request_.lod), samples);
    }
    Words texel = texture_.load_texel(level, plane, at[0], at[1]);
    for (Value& word : texel) word = select(exists, word, Value());
    return decode_texel(texture_.info, texel);
  }

  const TextureCode& texture_;
  ir::KernelBuilder& code_;
  const TextureKey& key_;
  const ir::LookupRequest& request_;
};

Words swizzled(const TextureKey& key, const Words& rgba) {
  Words result;
  for (size_t at = 0; at < 4; ++at) {
    const Channel channel = key.swizzle[at];
    result[at] = channel < Channel::kZero   ? rgba[static_cast<size_t>(channel)]
                 : channel == Channel::kOne ? one_of(key.info())
                                            : Value();
  }
  return result;
}

Words look_up_missing(const TextureKey& key, const ir::LookupRequest& request) {
  const Value one = !ir::reads_texels(request.kind) ? Value() : one_of(key.info());
  if (request.kind != LookupKind::kGather) return {Value(), Value(), Value(), one};
  return request.component == 3 ? Words{one, one, one, one} : Words();
}

}  // namespace

std::vector<Words> look_up(ir::KernelBuilder& code, const TextureKey& key, ir::Pointer descriptor,
                           std::span<const ir::LookupRequest> requests, Bool lanes) {
  const TextureCode texture(code, key, descriptor);
  const LookupKind kind = requests[0].kind;
  const auto read_texels = [&](const TextureCode& from, Bool wanted) {
    std::vector<Words> results;
    for (const ir::LookupRequest& request : requests)
      results.push_back(!key.is_complete            ? look_up_missing(key, request)
                        : kind >= LookupKind::kSize ? Lookup(from, request).size()
                                                    : Lookup(from, request).run(wanted));
    return results;
  };
  if (!key.is_complete || !ir::reads_texels(kind)) return read_texels(texture, lanes);
  ir::Values reference_keys;
  for (const ir::LookupRequest& request : requests)
    if (key.compares) reference_keys.push_back(reference_key_of(texture, Float(request.reference)));
  std::vector<Words> results = key.by_blocks ? look_up_by_blocks(texture, requests, reference_keys, lanes, read_texels)
                                             : read_texels(texture, lanes);
  if (kind != LookupKind::kGather)
    for (Words& result : results) result = swizzled(key, result);
  return results;
}

}  // namespace penumbra::sample

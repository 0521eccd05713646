// Texture targets, the definition of levels, and completeness (GL 3.3, section 3.8.14).
#include "state/texture.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "base/fork.hpp"
#include "state/compressed_surface.hpp"

namespace penumbra::state {
namespace {

constexpr int kLevels2D = std::bit_width(unsigned{kMaxTextureSize});
constexpr int kLevels3D = std::bit_width(unsigned{kMax3DTextureSize});

// In the order of TextureTarget.
// clang-format off
constexpr std::array<TextureTargetInfo, kTextureTargetCount> kTextureTargets{{
    {GL_TEXTURE_1D, GL_PROXY_TEXTURE_1D, GL_TEXTURE_BINDING_1D,
     1, 1, kMaxTextureSize, kLevels2D, Feature::kDesktop, false, false},
    {GL_TEXTURE_2D, GL_PROXY_TEXTURE_2D, GL_TEXTURE_BINDING_2D,
     2, 2, kMaxTextureSize, kLevels2D, Feature::kEveryContext, false, false},
    {GL_TEXTURE_3D, GL_PROXY_TEXTURE_3D, GL_TEXTURE_BINDING_3D,
     3, 3, kMax3DTextureSize, kLevels3D, Feature::kEveryContext, false, false},
    {GL_TEXTURE_CUBE_MAP, GL_PROXY_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP,
     2, 2, kMaxTextureSize, kLevels2D, Feature::kEveryContext, false, false},
    {GL_TEXTURE_RECTANGLE, GL_PROXY_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE,
     2, 2, kMaxTextureSize, 1, Feature::kTextureRectangle, false, false},
    {GL_TEXTURE_1D_ARRAY, GL_PROXY_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY,
     2, 1, kMaxTextureSize, kLevels2D, Feature::kDesktop, true, false},
    {GL_TEXTURE_2D_ARRAY, GL_PROXY_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY,
     3, 2, kMaxTextureSize, kLevels2D, Feature::kEveryContext, true, false},
    {GL_TEXTURE_BUFFER, GL_NONE, GL_TEXTURE_BINDING_BUFFER,
     0, 1, kMaxTextureBufferSize, 1, Feature::kTextureBuffer, false, false},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_PROXY_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE,
     2, 2, kMaxTextureSize, 1, Feature::kTextureMultisample, false, true},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
     3, 2, kMaxTextureSize, 1, Feature::kTextureMultisample, true, true},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_PROXY_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY,
     3, 2, kMaxTextureSize, kLevels2D, Feature::kTextureCubeMapArray, true, false},
}};
// clang-format on

uint64_t new_storage_stamp() {
  static constinit std::atomic<uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

bool is_filtered(const SamplerParameters& sampler) {
  return sampler.mag_filter != GL_NEAREST ||
         (sampler.min_filter != GL_NEAREST && sampler.min_filter != GL_NEAREST_MIPMAP_NEAREST);
}

}  // namespace

const TextureTargetInfo& target_info(TextureTarget target) { return kTextureTargets[static_cast<size_t>(target)]; }

std::optional<TextureTarget> parse_texture_target(Api api, GLenum name) {
  for (int index = 0; index < kTextureTargetCount; ++index) {
    const TextureTargetInfo& info = kTextureTargets[index];
    if (info.name == name && has_feature(api, info.feature)) return static_cast<TextureTarget>(index);
  }
  return std::nullopt;
}

Extent shrink(TextureTarget target, const Extent& extent, int steps) {
  const int axes = target_info(target).axes;
  const auto halved = [&](int size, int axis) { return axis < axes ? std::max(size >> steps, 1) : size; };
  return {halved(extent.width, 0), halved(extent.height, 1), halved(extent.depth, 2)};
}

int full_level_count(TextureTarget target, const Extent& extent) {
  if (target_info(target).max_levels == 1) return 1;
  const int longest = std::max({extent.width, extent.height, target == TextureTarget::k3D ? extent.depth : 1});
  return static_cast<int>(std::bit_width(static_cast<unsigned>(longest)));
}

format::Format sampled_storage(const InternalFormat& format, const SamplerParameters& sampler) {
  return sampler.srgb_decode == GL_DECODE_EXT ? format.storage : format::without_srgb(format.storage);
}

Texture::Texture(GLuint object_name, TextureTarget target, Api api)
    : Object(object_name),
      target_(target),
      storage_stamp_(new_storage_stamp()),
      buffer_format_(find_internal_format(api, api == Api::kCompat ? GL_LUMINANCE8 : GL_R8)) {
  if (api != Api::kCompat) parameters.depth_mode = GL_RED;
  const bool has_samples = target_info(target).is_multisample;
  if (target == TextureTarget::kRectangle || has_samples) {
    parameters.sampler.min_filter = parameters.sampler.mag_filter = has_samples ? GL_NEAREST : GL_LINEAR;
    parameters.sampler.wrap.fill(GL_CLAMP_TO_EDGE);
  }
  if (target_info(target).is_multisample) parameters.sampler.min_filter = parameters.sampler.mag_filter = GL_NEAREST;
}

const Surface& Texture::surface(int level, int face) const {
  [[clang::no_destroy]] static const Surface undefined;
  const size_t index = static_cast<size_t>(level) * faces() + face;
  return index < surfaces_.size() ? surfaces_[index] : undefined;
}

void Texture::define(int level, int face, Surface description) {
  PENUMBRA_ASSERT(immutable_levels_ == 0 && level < target_info(target_).max_levels);
  // Faces that agree share one image, so those of a complete cube always do.
  for (int other = 0; other < faces() && !description.has_texels(); ++other) {
    const Surface& sibling = surface(level, other);
    if (other != face && sibling.format == description.format && sibling.extent == description.extent) {
      description.image = sibling.image;
      description.stencil = sibling.stencil;
      description.compressed = sibling.compressed;
    }
  }
  if (!description.has_texels()) allocate_images(description, description.extent.depth * faces());
  description.first_layer = face;
  describe(level, face, std::move(description));
}

void Texture::describe(int level, int face, Surface description) {
  const NoFork section;  // A child may delete a texture that a loader was defining.
  surfaces_.resize(std::max(surfaces_.size(), static_cast<size_t>(level + 1) * faces()));
  defined_surface(level, face) = std::move(description);
  storage_stamp_ = new_storage_stamp();
}

void Texture::define_immutable(int levels, const Surface& base) {
  std::vector<Surface> surfaces;
  for (int level = 0; level < levels; ++level) {
    Surface next = base;
    next.extent = shrink(target_, base.extent, level);
    allocate_images(next, next.extent.depth * faces());
    for (; next.first_layer < faces(); ++next.first_layer) surfaces.push_back(next);
  }
  surfaces_ = std::move(surfaces);
  immutable_levels_ = storage_levels_ = levels;
  view_range_ = {0, levels, 0, target_ == TextureTarget::k3D ? 1 : base.extent.depth * faces()};
  storage_stamp_ = new_storage_stamp();
}

void Texture::define_view(const Texture& origin, const InternalFormat& format, const ViewRange& range) {
  std::vector<Surface> surfaces;
  for (int level = 0; level < range.levels; ++level) {
    const Surface whole = origin.whole_level(range.first_level + level);
    const int layers = target_ == TextureTarget::k3D ? whole.extent.depth : range.layers;
    Surface next = describe_surface(format, {whole.extent.width, whole.extent.height, layers / faces()}, whole.samples);
    next.fixed_sample_locations = whole.fixed_sample_locations;
    next.compressed = whole.compressed;
    if (whole.compressed) {
      next.image =
          view_of(decoding_for(whole, format), format.storage, whole.image->first_layer() + range.first_layer, layers);
    } else if (whole.image) {
      next.image = view_of(whole.image, format.storage, range.first_layer, layers);
    }
    if (whole.stencil) next.stencil = view_of(whole.stencil, whole.stencil->format(), range.first_layer, layers);
    for (; next.first_layer < faces(); ++next.first_layer) surfaces.push_back(next);
  }
  surfaces_ = std::move(surfaces);
  immutable_levels_ = range.levels;
  storage_levels_ = origin.storage_levels_;
  view_range_ = {origin.view_range_.first_level + range.first_level, range.levels,
                 origin.view_range_.first_layer + range.first_layer, range.layers};
  storage_stamp_ = new_storage_stamp();
}

Surface Texture::whole_level(int level) const {
  Surface whole = surface(level);
  if (!level_matches(level, whole, whole.extent)) return {};
  whole.extent.depth *= faces();
  return whole;
}

void Texture::clear_levels() {
  surfaces_.clear();
  storage_stamp_ = new_storage_stamp();
}

void Texture::attach_buffer(BufferRange range, const InternalFormat& format) {
  buffer_range_ = std::move(range);
  buffer_format_ = &format;
  storage_stamp_ = new_storage_stamp();
}

LevelRange Texture::level_range() const {
  if (immutable_levels_ > 0) {
    const int first = std::min(parameters.base_level, immutable_levels_ - 1);
    return {first, std::clamp(parameters.max_level, first, immutable_levels_ - 1)};
  }
  const int max_levels = target_info(target_).max_levels;
  const int first = std::min(parameters.base_level, max_levels);
  const int last = first + full_level_count(target_, surface(first).extent) - 1;
  return {first, std::min({last, parameters.max_level, max_levels - 1})};
}

bool Texture::level_matches(int level, const Surface& base, const Extent& extent) const {
  for (int face = 0; face < faces(); ++face) {
    const Surface& other = surface(level, face);
    if (other.format != base.format || other.border != base.border || other.extent != extent) return false;
  }
  return true;
}

bool Texture::is_base_complete() const {
  const int first = level_range().first;
  const Surface& base = surface(first);
  return base.has_texels() && level_matches(first, base, base.extent);
}

bool Texture::is_mipmap_complete() const {
  const LevelRange range = level_range();
  const Surface& base = surface(range.first);
  for (int level = range.first; level <= range.last; ++level) {
    if (!level_matches(level, base, shrink(target_, base.extent, level - range.first))) return false;
  }
  return base.has_texels() && range.first <= range.last;
}

bool Texture::shows_stencil() const {
  const Surface& base = base_surface();
  return base.stencil && (!base.image || parameters.depth_stencil_mode == GL_STENCIL_INDEX);
}

bool Texture::is_complete(const SamplerParameters& sampler, Api api) const {
  if (target_ == TextureTarget::kBuffer) return buffer_range_.buffer != nullptr;
  if (!is_base_complete()) return false;
  if (target_info(target_).is_multisample) return true;
  const Surface& base = base_surface();
  // ES 3.0, section 3.8.13. The unsized depth formats are those of ES 2.0, which may be filtered.
  const bool is_raw_es_depth = api == Api::kEs && base.format->has_depth() && sampler.compare_mode == GL_NONE &&
                               base.internal_format == base.format->name;
  if ((base.format->is_integer() || shows_stencil() || is_raw_es_depth) && is_filtered(sampler)) return false;
  return !sampler.uses_mipmaps() || is_mipmap_complete();
}

}  // namespace penumbra::state

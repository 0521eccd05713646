// Configs. EGL 1.5, section 3.4.
#include <algorithm>
#include <array>
#include <vector>

#include "egl/commands.hpp"
#include "egl/objects.hpp"
#include "resource/image.hpp"

namespace penumbra::egl {
namespace {

using window::Attributes;
using window::Criterion;
using window::kDontCare;
using window::Match;

constexpr auto kCriteria = std::to_array<Criterion>({
    {EGL_BUFFER_SIZE, Match::kAtLeast, 0},
    {EGL_RED_SIZE, Match::kAtLeast, 0},
    {EGL_GREEN_SIZE, Match::kAtLeast, 0},
    {EGL_BLUE_SIZE, Match::kAtLeast, 0},
    {EGL_LUMINANCE_SIZE, Match::kAtLeast, 0},
    {EGL_ALPHA_SIZE, Match::kAtLeast, 0},
    {EGL_ALPHA_MASK_SIZE, Match::kAtLeast, 0},
    {EGL_DEPTH_SIZE, Match::kAtLeast, 0},
    {EGL_STENCIL_SIZE, Match::kAtLeast, 0},
    {EGL_SAMPLE_BUFFERS, Match::kAtLeast, 0},
    {EGL_SAMPLES, Match::kAtLeast, 0},
    {EGL_BIND_TO_TEXTURE_RGB, Match::kExact, kDontCare},
    {EGL_BIND_TO_TEXTURE_RGBA, Match::kExact, kDontCare},
    {EGL_COLOR_BUFFER_TYPE, Match::kExact, EGL_RGB_BUFFER},
    {EGL_CONFIG_CAVEAT, Match::kExact, kDontCare},
    {EGL_CONFIG_ID, Match::kExact, kDontCare},
    {EGL_LEVEL, Match::kExact, 0},
    {EGL_MAX_SWAP_INTERVAL, Match::kExact, kDontCare},
    {EGL_MIN_SWAP_INTERVAL, Match::kExact, kDontCare},
    {EGL_NATIVE_RENDERABLE, Match::kExact, kDontCare},
    {EGL_NATIVE_VISUAL_TYPE, Match::kExact, kDontCare},
    {EGL_TRANSPARENT_TYPE, Match::kExact, EGL_NONE},
    {EGL_CONFORMANT, Match::kMask, 0},
    {EGL_RENDERABLE_TYPE, Match::kMask, EGL_OPENGL_ES_BIT},
    {EGL_SURFACE_TYPE, Match::kMask, EGL_WINDOW_BIT},
    {EGL_MAX_PBUFFER_WIDTH, Match::kIgnored, 0},
    {EGL_MAX_PBUFFER_HEIGHT, Match::kIgnored, 0},
    {EGL_MAX_PBUFFER_PIXELS, Match::kIgnored, 0},
    {EGL_NATIVE_VISUAL_ID, Match::kIgnored, 0},
    {EGL_TRANSPARENT_RED_VALUE, Match::kIgnored, 0},
    {EGL_TRANSPARENT_GREEN_VALUE, Match::kIgnored, 0},
    {EGL_TRANSPARENT_BLUE_VALUE, Match::kIgnored, 0},
});

Attributes describe(const window::BufferFormat& format, int id, uint32_t x_visual) {
  constexpr int kApis = EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT;
  constexpr int kTrueColor = 4;
  // The fast paths are for 8-bit channels. The caveat also keeps 16-bit colour from a program that names no sizes.
  const bool is_slow = format.color == format::Format::kRgb565;
  const bool has_windows = x_visual != 0 && !is_slow;
  const bool is_texture = format.samples == 0;
  Attributes attributes = {
      {EGL_BIND_TO_TEXTURE_RGB, is_texture && format.bits(3) == 0},
      {EGL_BIND_TO_TEXTURE_RGBA, is_texture && format.bits(3) > 0},
      {EGL_BUFFER_SIZE, format.color_bits()},
      {EGL_RED_SIZE, format.bits(0)},
      {EGL_GREEN_SIZE, format.bits(1)},
      {EGL_BLUE_SIZE, format.bits(2)},
      {EGL_ALPHA_SIZE, format.bits(3)},
      {EGL_DEPTH_SIZE, format.depth_bits},
      {EGL_STENCIL_SIZE, format.stencil_bits},
      {EGL_SAMPLE_BUFFERS, format.samples > 0 ? 1 : 0},
      {EGL_SAMPLES, format.samples},
      {EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER},
      {EGL_CONFIG_CAVEAT, is_slow ? EGL_SLOW_CONFIG : EGL_NONE},
      {EGL_CONFIG_ID, id},
      {EGL_MAX_SWAP_INTERVAL, 1},
      {EGL_NATIVE_RENDERABLE, has_windows},
      {EGL_NATIVE_VISUAL_ID, has_windows ? static_cast<int>(x_visual) : 0},
      {EGL_NATIVE_VISUAL_TYPE, has_windows ? kTrueColor : EGL_NONE},
      {EGL_TRANSPARENT_TYPE, EGL_NONE},
      {EGL_CONFORMANT, kApis},
      {EGL_RENDERABLE_TYPE, kApis},
      {EGL_SURFACE_TYPE,
       EGL_PBUFFER_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT | (has_windows ? EGL_WINDOW_BIT | EGL_PIXMAP_BIT : 0)},
      {EGL_MAX_PBUFFER_WIDTH, resource::kMaxImageSize},
      {EGL_MAX_PBUFFER_HEIGHT, resource::kMaxImageSize},
      {EGL_MAX_PBUFFER_PIXELS, resource::kMaxImageSize * resource::kMaxImageSize},
  };
  for (const Criterion& criterion : kCriteria) attributes.try_emplace(criterion.name, 0);
  return attributes;
}

bool may_wish_for(EGLint name, EGLint value) {
  if (value == kDontCare) return name != EGL_LEVEL;
  switch (name) {
    case EGL_BIND_TO_TEXTURE_RGB:
    case EGL_BIND_TO_TEXTURE_RGBA:
    case EGL_NATIVE_RENDERABLE:
      return value == EGL_TRUE || value == EGL_FALSE;
    case EGL_COLOR_BUFFER_TYPE:
      return value == EGL_RGB_BUFFER || value == EGL_LUMINANCE_BUFFER;
    case EGL_CONFIG_CAVEAT:
      return value == EGL_NONE || value == EGL_SLOW_CONFIG || value == EGL_NON_CONFORMANT_CONFIG;
    case EGL_TRANSPARENT_TYPE:
      return value == EGL_NONE || value == EGL_TRANSPARENT_RGB;
    default:
      return value >= 0 || std::ranges::find(kCriteria, name, &Criterion::name)->match != Match::kAtLeast;
  }
}

// A program that names no API gets configs although none has the default, OpenGL ES 1: it means to bind another.
Attributes read_wishes(const Display& display, const EGLint* list) {
  Attributes wishes = window::default_wishes(kCriteria);
  wishes[EGL_RENDERABLE_TYPE] = kDontCare;
  EGLint pixmap = EGL_NONE;
  for_each_attribute(list, [&](EGLint name, EGLint value) {
    if (name == EGL_MATCH_NATIVE_PIXMAP && value != kDontCare) {
      pixmap = value;
      return;
    }
    if (!wishes.contains(name) || !may_wish_for(name, value)) fail_attribute(name);
    wishes[name] = value;
  });
  EGLint& surfaces = wishes[EGL_SURFACE_TYPE];
  if (surfaces != kDontCare && (surfaces & EGL_WINDOW_BIT) == 0) wishes[EGL_NATIVE_VISUAL_TYPE] = kDontCare;
  if (pixmap != EGL_NONE) {
    constexpr EGLint kNoConfigHas = EGL_VG_COLORSPACE_LINEAR_BIT;
    surfaces = (surfaces == kDontCare ? 0 : surfaces) | (open_pixmap(display, pixmap) ? EGL_PIXMAP_BIT : kNoConfigHas);
  }
  return wishes;
}

bool is_wanted(const Config& config, const Attributes& wishes) {
  const int id = wishes.at(EGL_CONFIG_ID);
  return id == kDontCare ? window::satisfies(config.attributes, wishes, kCriteria)
                         : id == config.attributes.at(EGL_CONFIG_ID);
}

// Smaller is better. Table 3.4.
auto preference(const Attributes& config, const Attributes& wishes) {
  const int color = window::wished_bits(config, wishes, {EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE});
  return std::array{config.at(EGL_CONFIG_CAVEAT), -color,
                    config.at(EGL_BUFFER_SIZE),   config.at(EGL_SAMPLES),
                    config.at(EGL_DEPTH_SIZE),    config.at(EGL_STENCIL_SIZE),
                    config.at(EGL_CONFIG_ID)};
}

EGLBoolean hand_out(const std::vector<Config*>& found, EGLConfig* configs, EGLint capacity, EGLint* count) {
  const auto total = static_cast<EGLint>(found.size());
  result(count) = configs ? std::clamp(capacity, 0, total) : total;
  if (configs) std::copy_n(found.begin(), *count, configs);
  return EGL_TRUE;
}

}  // namespace

std::vector<Config> make_configs(uint32_t x_visual) {
  std::vector<Config> configs;
  for (const format::Format color : {format::Format::kRgba8, format::Format::kRgbx8, format::Format::kRgb565})
    for (const window::BufferFormat& format : window::buffer_formats(color))
      configs.push_back({format, describe(format, static_cast<int>(configs.size()) + 1, x_visual)});
  return configs;
}

const Config& find_config(const Display& display, EGLConfig handle) {
  const auto found = std::ranges::find_if(display.configs, [&](const Config& config) { return &config == handle; });
  if (found == display.configs.end()) fail(EGL_BAD_CONFIG, "the display has no such config");
  return *found;
}

EGLBoolean get_configs(EGLDisplay handle, EGLConfig* configs, EGLint capacity, EGLint* count) {
  std::vector<Config*> found;
  for (Config& config : find_display(handle).configs) found.push_back(&config);
  return hand_out(found, configs, capacity, count);
}

EGLBoolean choose_config(EGLDisplay handle, const EGLint* attributes, EGLConfig* configs, EGLint capacity,
                         EGLint* count) {
  Display& display = find_display(handle);
  const Attributes wishes = read_wishes(display, attributes);
  std::vector<Config*> found;
  for (Config& config : display.configs)
    if (is_wanted(config, wishes)) found.push_back(&config);
  std::ranges::sort(found, {}, [&](const Config* config) { return preference(config->attributes, wishes); });
  return hand_out(found, configs, capacity, count);
}

EGLBoolean get_config_attrib(EGLDisplay handle, EGLConfig config, EGLint attribute, EGLint* value) {
  const Attributes& attributes = find_config(find_display(handle), config).attributes;
  if (!attributes.contains(attribute)) fail_attribute(attribute);
  result(value) = attributes.at(attribute);
  return EGL_TRUE;
}

}  // namespace penumbra::egl

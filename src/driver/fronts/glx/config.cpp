// Configs, and the X visuals that stand for them. GLX 1.4, sections 3.3.3 and 3.4.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <mutex>
#include <new>
#include <span>
#include <utility>

#include "glx/commands.hpp"
#include "resource/image.hpp"

namespace penumbra::glx {
namespace {

using window::Attributes;
using window::Criterion;
using window::kDontCare;
using window::Match;

constexpr auto kCriteria = std::to_array<Criterion>({
    {GLX_BUFFER_SIZE, Match::kAtLeast, 0},
    {GLX_AUX_BUFFERS, Match::kAtLeast, 0},
    {GLX_RED_SIZE, Match::kAtLeast, 0},
    {GLX_GREEN_SIZE, Match::kAtLeast, 0},
    {GLX_BLUE_SIZE, Match::kAtLeast, 0},
    {GLX_ALPHA_SIZE, Match::kAtLeast, 0},
    {GLX_DEPTH_SIZE, Match::kAtLeast, 0},
    {GLX_STENCIL_SIZE, Match::kAtLeast, 0},
    {GLX_ACCUM_RED_SIZE, Match::kAtLeast, 0},
    {GLX_ACCUM_GREEN_SIZE, Match::kAtLeast, 0},
    {GLX_ACCUM_BLUE_SIZE, Match::kAtLeast, 0},
    {GLX_ACCUM_ALPHA_SIZE, Match::kAtLeast, 0},
    {GLX_SAMPLE_BUFFERS, Match::kAtLeast, 0},
    {GLX_SAMPLES, Match::kAtLeast, 0},
    {GLX_FBCONFIG_ID, Match::kExact, kDontCare},
    {GLX_LEVEL, Match::kExact, 0},
    {GLX_DOUBLEBUFFER, Match::kExact, kDontCare},
    {GLX_STEREO, Match::kExact, False},
    {GLX_X_RENDERABLE, Match::kExact, kDontCare},
    {GLX_X_VISUAL_TYPE, Match::kExact, kDontCare},
    {GLX_CONFIG_CAVEAT, Match::kExact, kDontCare},
    {GLX_TRANSPARENT_TYPE, Match::kExact, GLX_NONE},
    {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, Match::kExact, kDontCare},
    {GLX_RENDER_TYPE, Match::kMask, GLX_RGBA_BIT},
    {GLX_DRAWABLE_TYPE, Match::kMask, GLX_WINDOW_BIT},
    {GLX_TRANSPARENT_INDEX_VALUE, Match::kIgnored, 0},
    {GLX_TRANSPARENT_RED_VALUE, Match::kIgnored, 0},
    {GLX_TRANSPARENT_GREEN_VALUE, Match::kIgnored, 0},
    {GLX_TRANSPARENT_BLUE_VALUE, Match::kIgnored, 0},
    {GLX_TRANSPARENT_ALPHA_VALUE, Match::kIgnored, 0},
    {GLX_MAX_PBUFFER_WIDTH, Match::kIgnored, 0},
    {GLX_MAX_PBUFFER_HEIGHT, Match::kIgnored, 0},
    {GLX_MAX_PBUFFER_PIXELS, Match::kIgnored, 0},
    {GLX_VISUAL_ID, Match::kIgnored, 0},
    {GLX_SCREEN, Match::kIgnored, 0},
    {GLX_USE_GL, Match::kIgnored, 0},
    {GLX_RGBA, Match::kIgnored, 0},
});

Attributes describe(const window::BufferFormat& format, int id, int screen, VisualID visual) {
  // Every config has an accumulation buffer, since one costs nothing until it is used.
  constexpr int kAccumulationBits = 16;
  Attributes attributes = {
      {GLX_BUFFER_SIZE, format.color_bits()},
      {GLX_RED_SIZE, format.bits(0)},
      {GLX_GREEN_SIZE, format.bits(1)},
      {GLX_BLUE_SIZE, format.bits(2)},
      {GLX_ALPHA_SIZE, format.bits(3)},
      {GLX_DEPTH_SIZE, format.depth_bits},
      {GLX_STENCIL_SIZE, format.stencil_bits},
      {GLX_ACCUM_RED_SIZE, kAccumulationBits},
      {GLX_ACCUM_GREEN_SIZE, kAccumulationBits},
      {GLX_ACCUM_BLUE_SIZE, kAccumulationBits},
      {GLX_ACCUM_ALPHA_SIZE, kAccumulationBits},
      {GLX_SAMPLE_BUFFERS, format.samples > 0 ? 1 : 0},
      {GLX_SAMPLES, format.samples},
      {GLX_FBCONFIG_ID, id},
      {GLX_DOUBLEBUFFER, format.has_back},
      {GLX_X_RENDERABLE, visual != 0},
      {GLX_X_VISUAL_TYPE, visual != 0 ? GLX_TRUE_COLOR : GLX_NONE},
      {GLX_CONFIG_CAVEAT, GLX_NONE},
      {GLX_TRANSPARENT_TYPE, GLX_NONE},
      {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, format::info(format.color).srgb},
      {GLX_RENDER_TYPE, GLX_RGBA_BIT},
      {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT | (visual != 0 ? GLX_WINDOW_BIT | GLX_PIXMAP_BIT : 0)},
      {GLX_MAX_PBUFFER_WIDTH, resource::kMaxImageSize},
      {GLX_MAX_PBUFFER_HEIGHT, resource::kMaxImageSize},
      {GLX_MAX_PBUFFER_PIXELS, resource::kMaxImageSize * resource::kMaxImageSize},
      {GLX_VISUAL_ID, static_cast<int>(visual)},
      {GLX_SCREEN, screen},
      {GLX_USE_GL, True},
      {GLX_RGBA, True},
  };
  for (const Criterion& criterion : kCriteria) attributes.try_emplace(criterion.name, 0);
  return attributes;
}

// The most useful come first, because they get the root's visual, and visuals of their own on a server with few.
std::vector<window::BufferFormat> offered_formats() {
  using format::Format;
  std::vector<window::BufferFormat> formats;
  for (const Format color : {Format::kRgba8, Format::kRgbx8, Format::kSrgba8, Format::kSrgbx8})
    for (window::BufferFormat format : window::buffer_formats(color))
      for (const bool has_back : {true, false}) {
        format.has_front = format.has_accumulation = true;
        format.has_back = has_back;
        formats.push_back(format);
      }
  std::ranges::stable_partition(formats, [](const window::BufferFormat& format) { return format.stencil_bits > 0; });
  return formats;
}

std::vector<Config> make_configs(int screen, const std::vector<uint32_t>& visuals) {
  std::vector<Config> configs;
  for (const window::BufferFormat& format : offered_formats()) {
    const size_t index = configs.size();
    const VisualID visual = visuals.empty() ? 0 : visuals[index % visuals.size()];
    configs.push_back({format, describe(format, static_cast<int>(index) + 1, screen, visual), index < visuals.size()});
  }
  return configs;
}

// By screen and visuals; under front_mutex().
using KnownConfigs = std::map<std::pair<int, std::vector<uint32_t>>, std::vector<Config>>;

// Smaller is better. Table 3.4, but for depth: a program that asks for some gets 24 bits, as it does on other drivers.
auto preference(const Attributes& config, const Attributes& wishes) {
  const int color = window::wished_bits(config, wishes, {GLX_RED_SIZE, GLX_GREEN_SIZE, GLX_BLUE_SIZE, GLX_ALPHA_SIZE});
  const int depth = config.at(GLX_DEPTH_SIZE);
  return std::array{-color,
                    config.at(GLX_BUFFER_SIZE),
                    config.at(GLX_DOUBLEBUFFER),
                    config.at(GLX_SAMPLES),
                    wishes.at(GLX_DEPTH_SIZE) > 0 ? std::abs(depth - 24) : depth,
                    config.at(GLX_STENCIL_SIZE),
                    config.at(GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB),
                    config.at(GLX_FBCONFIG_ID)};
}

std::vector<const Config*> best_first(const std::vector<Config>& configs, const Attributes& wishes) {
  const int id = wishes.at(GLX_FBCONFIG_ID);
  std::vector<const Config*> found;
  for (const Config& config : configs)
    if (id == kDontCare ? window::satisfies(config.attributes, wishes, kCriteria)
                        : id == config.attributes.at(GLX_FBCONFIG_ID))
      found.push_back(&config);
  std::ranges::sort(found, {}, [&](const Config* config) { return preference(config->attributes, wishes); });
  return found;
}

// In an array that the program gives to XFree.
GLXFBConfig* hand_out(const std::vector<const Config*>& found, int* count) {
  if (count) *count = static_cast<int>(found.size());
  if (found.empty()) return nullptr;
  auto* handles = static_cast<const Config**>(std::malloc(found.size() * sizeof(GLXFBConfig)));
  if (!handles) throw std::bad_alloc();
  std::ranges::copy(found, handles);
  return reinterpret_cast<GLXFBConfig*>(const_cast<Config**>(handles));
}

XVisualInfo* visual_of(Display* display, const Config& config) {
  XVisualInfo pattern{.visualid = static_cast<VisualID>(config.attributes.at(GLX_VISUAL_ID)),
                      .screen = config.attributes.at(GLX_SCREEN)};
  int count = 0;
  return PENUMBRA_X11(XGetVisualInfo)(display, VisualIDMask | VisualScreenMask, &pattern, &count);
}

int read_attribute(const Config& config, int attribute, int* value) {
  if (!config.attributes.contains(attribute)) return GLX_BAD_ATTRIBUTE;
  *value = config.attributes.at(attribute);
  return Success;
}

}  // namespace

const std::vector<Config>& screen_configs(Display* display, int screen) {
  std::pair key(screen, connection_of(display)->x11->visuals(screen));
  const std::lock_guard lock(window::front_mutex());
  std::vector<Config>& configs = window::process_wide<KnownConfigs>()[key];
  if (configs.empty()) configs = make_configs(screen, key.second);
  return configs;
}

const Config* find_config(GLXFBConfig handle) {
  const std::lock_guard lock(window::front_mutex());
  for (const auto& [key, configs] : window::process_wide<KnownConfigs>())
    for (const Config& config : configs)
      if (&config == static_cast<const void*>(handle)) return &config;
  return nullptr;
}

const Config* config_of_visual(Display* display, const XVisualInfo* visual) {
  if (!visual) return nullptr;
  const std::vector<Config>& configs = screen_configs(display, visual->screen);
  const auto found = std::ranges::find_if(configs, [&](const Config& config) {
    return static_cast<VisualID>(config.attributes.at(GLX_VISUAL_ID)) == visual->visualid;
  });
  return found == configs.end() ? nullptr : &*found;
}

GLXFBConfig* get_fb_configs(Display* display, int screen, int* count) {
  std::vector<const Config*> all;
  for (const Config& config : screen_configs(display, screen)) all.push_back(&config);
  return hand_out(all, count);
}

GLXFBConfig* choose_fb_config(Display* display, int screen, const int* attributes, int* count) {
  Attributes wishes = window::default_wishes(kCriteria);
  for (; attributes && attributes[0] != None; attributes += 2) {
    // Programs pass attributes of extensions that they never asked about, and 0 asks for nothing.
    if (wishes.contains(attributes[0]))
      wishes[attributes[0]] = attributes[1];
    else if (attributes[1] != 0 && attributes[1] != kDontCare)
      return hand_out({}, count);
  }
  return hand_out(best_first(screen_configs(display, screen), wishes), count);
}

int get_fb_config_attrib(Display* /*display*/, GLXFBConfig config, int attribute, int* value) {
  const Config* found = find_config(config);
  if (!found) fail(GlxError::kConfig);
  return read_attribute(*found, attribute, value);
}

XVisualInfo* get_visual_from_fb_config(Display* display, GLXFBConfig config) {
  const Config* found = find_config(config);
  return found ? visual_of(display, *found) : nullptr;
}

XVisualInfo* choose_visual(Display* display, int screen, int* attributes) {
  Attributes wishes = window::default_wishes(kCriteria);
  wishes[GLX_DOUBLEBUFFER] = False;
  while (attributes && *attributes != None) {
    const int name = *attributes++;
    if (!wishes.contains(name)) return nullptr;
    const bool has_no_value = name == GLX_USE_GL || name == GLX_RGBA || name == GLX_DOUBLEBUFFER || name == GLX_STEREO;
    wishes[name] = has_no_value ? True : *attributes++;
  }
  if (!wishes.at(GLX_RGBA)) return nullptr;  // That asks for colour indices.
  for (const Config* config : best_first(screen_configs(display, screen), wishes))
    if (config->owns_visual) return visual_of(display, *config);
  return nullptr;
}

int get_config(Display* display, XVisualInfo* visual, int attribute, int* value) {
  if (const Config* config = config_of_visual(display, visual)) return read_attribute(*config, attribute, value);
  if (attribute != GLX_USE_GL) return GLX_BAD_VISUAL;
  *value = False;
  return Success;
}

}  // namespace penumbra::glx

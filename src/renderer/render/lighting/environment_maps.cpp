// Uploading panoramas, and blurring them into a cube map.
#include "render/lighting/environment_maps.hpp"

#include <cmath>

#include "render/lighting/reflectance_table.hpp"
#include "render/lighting/sampled_target.hpp"
#include "scene/paths.hpp"

namespace penumbra::render {
namespace {

gl::Texture upload_panorama(const scene::Panorama& panorama) {
  gl::Texture texture;
  bind_texture(Unit::kPanorama, GL_TEXTURE_2D, texture, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, panorama.width, panorama.height, 0, GL_RGB, GL_FLOAT,
               panorama.texels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  gl::check_errors("storing the surroundings");
  return texture;
}

// The steps are finer among smooth surfaces. reflection() in lighting.glsl has the inverse.
double roughness_of_level(int level) { return (1.6 - std::sqrt(2.56 - 2.4 * level / (kReflectionLevels - 1))) / 1.2; }

// For each face: the directions of s and t, and its centre. GL 3.3 core, table 3.19.
constexpr std::array<std::array<glm::vec3, 3>, 6> kCubeAxes{{{{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}},
                                                             {{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}},
                                                             {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},
                                                             {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
                                                             {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},
                                                             {{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}}};

}  // namespace

const Surroundings& EnvironmentMaps::choose(const std::string& hdri_file) {
  const std::string path = hdri_file.empty() ? "" : scene::absolute_path(hdri_file);
  const scene::FileStamp stamp = path.empty() ? scene::FileStamp() : scene::stamp_of(path);
  if (path != path_ || stamp != stamp_ || hdri_file.empty() == from_file_.has_value()) {
    from_file_ = hdri_file.empty() ? std::nullopt : std::optional(surroundings_of(scene::load_panorama(hdri_file)));
    path_ = path;
    stamp_ = stamp;
    reflections_.reset();
    sky_.reset();
  }
  return chosen();
}

void EnvironmentMaps::prepare_reflections(SceneDrawer& drawer) {
  if (reflections_) return;
  const gl::Texture source = upload_panorama(chosen().rest);
  const int finest = chosen().rest.width / 4;
  gl::Texture cube;
  bind_texture(Unit::kReflections, GL_TEXTURE_CUBE_MAP, cube, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAX_LEVEL, kReflectionLevels - 1);
  for (int level = 0; level < kReflectionLevels; ++level) {
    for (GLenum face = 0; face < kCubeAxes.size(); ++face) {
      glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, GL_RGBA32F, finest >> level, finest >> level, 0,
                   GL_RGBA, GL_FLOAT, nullptr);
    }
  }
  const gl::Framebuffer framebuffer;
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
  const Variant variant{.subject = Subject::kReflections};
  const GLint location = drawer.use(variant).material;
  for (int level = 0; level < kReflectionLevels; ++level) {
    // A photograph has small bright spots, which need more samples than soft boxes do.
    const int samples = level == 0 ? 1 : (from_file_ ? 16 : 4) << level;
    const int side = finest >> level;
    glViewport(0, 0, side, side);
    for (GLenum face = 0; face < kCubeAxes.size(); ++face) {
      const auto& [s, t, centre] = kCubeAxes[face];
      const float texel = 2.0F / static_cast<float>(side);
      const std::array<glm::vec4, 4> values{glm::vec4(s * texel, 0), glm::vec4(t * texel, 0),
                                            glm::vec4(centre - s - t, 0),
                                            glm::vec4(std::pow(roughness_of_level(level), 2), samples, 0, 0)};
      glUniform4fv(location, values.size(), &values[0].x);
      glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, cube.name(),
                             level);
      drawer.draw_screen(variant, {0, 0, side, side});
    }
  }
  gl::check_framebuffer("blurring the surroundings");
  reflections_ = std::move(cube);
}

void EnvironmentMaps::prepare_sky() {
  if (!sky_) sky_ = upload_panorama(from_file_ ? from_file_->sky : studio().rest);
  glActiveTexture(GL_TEXTURE0 + number_of(Unit::kPanorama));
  glBindTexture(GL_TEXTURE_2D, sky_->name());
}

void EnvironmentMaps::prepare_reflectance_table(bool with_sheen) {
  if (table_ && (table_has_sheen_ || !with_sheen)) return;
  table_.reset();
  gl::Texture table;
  bind_texture(Unit::kReflectanceTable, GL_TEXTURE_2D, table, GL_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, kReflectanceTableSide, kReflectanceTableSide, 0, GL_RGBA, GL_FLOAT,
               make_reflectance_table(with_sheen).data());
  gl::check_errors("storing a table");
  table_ = std::move(table);
  table_has_sheen_ = with_sheen;
}

}  // namespace penumbra::render

// From parts and materials to shader variants, uniforms and GL state.
#include "render/scene_drawer.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "render/lighting/material_uniforms.hpp"

namespace penumbra::render {
namespace {

using scene::AlphaMode;
using scene::Topology;

// Whether it asks how much light passes a surface, and not just whether the surface is there.
bool follows_light(PassKind pass_kind) {
  using enum PassKind;
  return pass_kind == kShadowMap || pass_kind == kShadowTint || pass_kind == kReceivers || pass_kind == kColor;
}

// What is not lit needs none of the frame's lighting, and so shares its shader between frames.
Variant unlit_variant(const Variant& variant) {
  return {.pass_kind = variant.pass_kind,
          .quantise_depth = variant.quantise_depth,
          .linear_depth = variant.linear_depth,
          .linear_color = variant.linear_color};
}

Variant variant_for(const Pass& pass, const scene::Part& part, const ResidentMesh& mesh) {
  const scene::Material& material = *part.material;
  const scene::Geometry& geometry = *part.geometry;
  const PassKind kind = pass.variant.pass_kind;
  const bool colored = kind == PassKind::kColor;
  const bool surface = geometry.topology == Topology::kTriangles;
  // The colours of scanned points already hold their lighting.
  const bool unlit = material.unlit || !mesh.has_normals || (!surface && !geometry.colors.empty());
  Variant variant = colored && unlit ? unlit_variant(pass.variant) : pass.variant;
  const auto use_map = [&](size_t role) {
    const scene::Texture& texture = material.textures[role];
    if (texture.image != scene::kNone && !geometry.uvs[texture.uv_set].empty()) variant.maps[role] = texture.uv_set + 1;
  };
  variant.points = geometry.topology == Topology::kPoints;
  variant.surface = surface;
  variant.unlit = colored && unlit;
  variant.translucent = (follows_light(kind) || kind == PassKind::kOcclusion) && is_blended(material);
  variant.cutout =
      material.alpha_mode == AlphaMode::kMask || (material.alpha_mode == AlphaMode::kBlend && !follows_light(kind));
  const bool refracts = pass.variant.glass == Glass::kRefracting && is_refracting(material);
  variant.glass = !variant.translucent || unlit || material.transmission <= 0 ? Glass::kNone
                  : refracts                                                  ? Glass::kRefracting
                                                                              : Glass::kClearSheet;
  variant.normals =
      mesh.has_normals && (colored ? !unlit
                                   : kind == PassKind::kIdsAndNormals || kind == PassKind::kReceivers ||
                                         (kind == PassKind::kShadowTint && variant.glass != Glass::kNone));
  if (colored || variant.cutout || variant.translucent || variant.albedo) {
    variant.colors = !geometry.colors.empty();
    use_map(scene::kBaseColorMap);
    use_map(scene::kOpacityMap);
  }
  if (variant.glass != Glass::kNone) std::ranges::for_each(kMapsOfPassingLight, use_map);
  if (colored && !unlit) {
    for (size_t role = 0; role < scene::kTextureRoleCount; ++role) use_map(role);
    add_layers(material, variant);
    const bool needs_tangents =
        variant.maps[scene::kNormalMap] != 0 || variant.maps[scene::kClearcoatNormalMap] != 0 || variant.anisotropy;
    variant.tangents = needs_tangents && !geometry.tangents.empty() && !geometry.normals.empty();
  }
  // Points and lines have no slope to bias by, so they cast shadows but receive none.
  if (!surface) {
    variant.shadows = ShadowMode::kOff;
    variant.shared_light = variant.occlusion = false;
  }
  return variant;
}

// Every colour has its alpha multiplied in.
void set_blending(const Pass& pass, const Variant& variant, const scene::Material& material) {
  const bool colored = variant.pass_kind == PassKind::kColor;
  const bool replaces = variant.glass == Glass::kRefracting && material.alpha_mode != AlphaMode::kBlend;
  const bool blends = pass.writes_tint || (colored && variant.translucent && !replaces);
  gl::set_enabled(GL_BLEND, blends);
  glDepthMask(!blends);
  if (pass.writes_tint) {
    glBlendFunc(GL_ZERO, GL_SRC_COLOR);
  } else {
    // Even with blending off, Mesa refuses a second source colour if there are several targets.
    glBlendFunc(GL_ONE, blends && variant.glass == Glass::kClearSheet ? GL_SRC1_COLOR : GL_ONE_MINUS_SRC_ALPHA);
  }
}

void set_matrix(GLint location, const glm::mat4& matrix) { glUniformMatrix4fv(location, 1, GL_FALSE, &matrix[0].x); }

}  // namespace

// In depth and ids, a blended surface counts where it is at least half opaque.
float least_alpha(const scene::Material& material, PassKind pass_kind) {
  if (material.alpha_mode == AlphaMode::kMask) return material.alpha_cutoff;
  return material.alpha_mode == AlphaMode::kOpaque || follows_light(pass_kind) ? 0 : 0.5F;
}

// As if the points covered the two largest sides of their box evenly.
double point_spacing(const scene::Part& part) {
  const glm::dvec3 size = part.local_bounds.transformed(part.to_world).size();
  const double area = std::max({size.x * size.y, size.y * size.z, size.z * size.x});
  return std::sqrt(area / static_cast<double>(scene::element_count(*part.geometry)));
}

Pass camera_pass(const View& view, PassKind pass_kind, double point_size) {
  return {{.pass_kind = pass_kind,
           .quantise_depth = view.range.buffer == DepthBuffer::kZ8,
           .linear_depth = view.range.buffer == DepthBuffer::kW},
          view.world_to_clip(),
          view.from_world,
          view.lens.fy,
          point_size};
}

SceneDrawer::SceneDrawer() {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDisable(GL_DITHER);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  // A bilinear comparison reads up to a texel away, so a caster recedes by more than its slope. See shadows.glsl.
  glPolygonOffset(-1.5F, 0);
  set({});
}

void SceneDrawer::set_scene(const std::shared_ptr<const scene::Snapshot>& scene) {
  resident_.update(scene);
  scene_ = scene.get();
}

void SceneDrawer::set(const FrameUniforms& uniforms) {
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, uniforms_.name());
  glBufferData(GL_UNIFORM_BUFFER, sizeof uniforms, &uniforms, GL_STREAM_DRAW);
}

void SceneDrawer::set_material(const LinkedVariant& program, const Variant& variant, const scene::Part& part) {
  const scene::Material& material = *part.material;
  const auto values = material_uniforms(part, least_alpha(material, variant.pass_kind));
  glUniform4fv(program.material, values.size(), &values[0].x);
  if (program.uv_transforms < 0) return;
  // Each map has two rows of its transform, and a strength.
  std::array<glm::vec4, 2 * scene::kTextureRoleCount> rows{};
  for (size_t role = 0; role < scene::kTextureRoleCount; ++role) {
    if (variant.maps[role] == 0) continue;
    resident_.bind(material.textures[role], static_cast<scene::TextureRole>(role));
    const glm::mat3 transform = glm::transpose(material.textures[role].uv_transform);
    rows[2 * role] = {transform[0], strength_of(material, static_cast<scene::TextureRole>(role))};
    rows[2 * role + 1] = {transform[1], 0};
  }
  glUniform4fv(program.uv_transforms, rows.size(), &rows[0].x);
}

void SceneDrawer::prepare(const Pass& pass, const scene::Part& part, const ResidentMesh& mesh) {
  PENUMBRA_ASSERT(scene_ && &part >= scene_->parts.data() && &part < scene_->parts.data() + scene_->parts.size());
  const Variant variant = variant_for(pass, part, mesh);
  if (variant.translucent && pass.before_blending) pass.before_blending(part, variant.glass);
  const LinkedVariant& program = programs_.use(variant);
  glm::dmat4 to_world = part.to_world;
  to_world[3] = to_world * glm::dvec4(mesh.origin, 1);
  set_matrix(program.to_clip, pass.to_clip * to_world);
  if (program.to_view >= 0) set_matrix(program.to_view, pass.to_view * to_world);
  if (program.normal_to_view >= 0) {
    const glm::mat3 matrix = scene::normal_matrix(pass.to_view * to_world);
    glUniformMatrix3fv(program.normal_to_view, 1, GL_FALSE, &matrix[0].x);
  }
  if (program.identity >= 0)
    glUniform2ui(program.identity, part.id, static_cast<GLuint>(&part - scene_->parts.data()) + 1);
  if (variant.points) {
    const double spacing = pass.point_size > 0 ? 0 : point_spacing(part) * pass.pixels_per_unit;
    glUniform2f(program.point_size, static_cast<float>(spacing), static_cast<float>(std::max(pass.point_size, 1.0)));
  }
  if (program.material >= 0) set_material(program, variant, part);

  const bool casting = variant.pass_kind == PassKind::kShadowMap || variant.pass_kind == PassKind::kShadowTint;
  gl::set_enabled(GL_POLYGON_OFFSET_FILL, casting);
  gl::set_enabled(GL_CULL_FACE, !casting && !part.material->double_sided);
  // Pictures are drawn upside down, which reverses the winding once more.
  glFrontFace(scene::is_mirror(to_world) ? GL_CCW : GL_CW);
  set_blending(pass, variant, *part.material);
  glBindVertexArray(mesh.buffers->vertex_array.name());
}

void SceneDrawer::draw(const Pass& pass, const DrawList& list) {
  if (!list.indices.empty()) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, sorted_indices_.name());
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(std::span(list.indices).size_bytes()),
                 list.indices.data(), GL_STREAM_DRAW);
  }
  for (const Draw& draw : list.draws) {
    const scene::Part& part = *draw.part;
    if (pass.variant.pass_kind == PassKind::kReceivers && part.geometry->topology != Topology::kTriangles) continue;
    const ResidentMesh& mesh = resident_.mesh(part);
    prepare(pass, part, mesh);
    constexpr std::array<GLenum, 3> kModes{GL_TRIANGLES, GL_LINES, GL_POINTS};
    const GLenum mode = kModes[static_cast<size_t>(part.geometry->topology)];
    const bool sorted = draw.index_count > 0;
    const auto count = static_cast<GLsizei>(sorted ? draw.index_count
                                                   : scene::element_count(*part.geometry) *
                                                         scene::vertices_per_element(part.geometry->topology));
    if (sorted || mesh.indexed) {
      glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, (sorted ? sorted_indices_ : mesh.buffers->indices).name());
      const size_t first = sorted ? draw.first_index : mesh.first_index;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer.
      glDrawElements(mode, count, GL_UNSIGNED_INT, reinterpret_cast<const void*>(first * sizeof(uint32_t)));
    } else {
      glDrawArrays(mode, 0, count);
    }
  }
}

void SceneDrawer::draw_screen(Variant variant, const glm::ivec4& rectangle) {
  if (rectangle.z <= 0 || rectangle.w <= 0) return;
  variant.quantise_depth = variant.linear_depth = false;
  programs_.use(variant);
  for (const GLenum capability : {GL_POLYGON_OFFSET_FILL, GL_CULL_FACE}) glDisable(capability);
  const bool blends = variant.subject == Subject::kGround && variant.pass_kind == PassKind::kColor;
  gl::set_enabled(GL_BLEND, blends);
  glBlendFunc(GL_ONE, blends ? GL_SRC1_COLOR : GL_ZERO);
  glDepthMask(GL_FALSE);
  glBindVertexArray(no_vertices_.name());
  glEnable(GL_SCISSOR_TEST);
  glScissor(rectangle.x, rectangle.y, rectangle.z, rectangle.w);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace penumbra::render

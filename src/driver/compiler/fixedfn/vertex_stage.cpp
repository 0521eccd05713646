// The fixed vertex stage: GL 3.3 compatibility, section 2.12.
#include <optional>

#include "fixedfn/stages.hpp"
#include "ir/math.hpp"

namespace penumbra::fixedfn {
namespace {

// Values in eye space are made on demand, so that a shader lists only the matrices that it uses.
class VertexStage {
 public:
  VertexStage(glsl::LinkedProgram& program, const VertexKey& key)
      : emitter_(program, ir::Stage::kVertex), key_(key), object_(emitter_.attribute(0)) {
    emitter_.set_output4(ir::slot::kPosition, emitter_.transform(State::kModelViewProjectionMatrix, object_));
  }

  void write_clip_vertex() { emitter_.set_output4(ir::slot::kClipVertex, eye()); }

  void write_colors() {
    const LightingKey& lighting = key_.lighting;
    if (!lighting.enabled) {
      emitter_.set_output4(ir::slot::kFrontColor, emitter_.attribute(ir::kColorAttribute));
      emitter_.set_output4(ir::slot::kFrontSecondaryColor, emitter_.attribute(ir::kSecondaryColorAttribute));
      return;
    }
    const bool needs_eye = lighting.positional != 0 || lighting.local_viewer;
    emit_lighting(emitter_, lighting, needs_eye ? xyz(eye()) : Vec3{}, lighting.lights != 0 ? normal() : Vec3{});
  }

  void write_fog_coord() {
    const Float distance = key_.fog_from_attribute ? emitter_.attribute(ir::kFogCoordAttribute)[0] : ir::abs(eye()[2]);
    emitter_.set_output(ir::slot::kFogCoord, distance);
  }

  void write_tex_coord(int set) {
    Vec4 coords = emitter_.attribute(ir::kTexCoordAttribute + set);
    for (int axis = 0; axis < 4; ++axis) {
      if (key_.texgen[set][axis] != TexGen::kOff) coords[axis] = generated(set, axis);
    }
    if (has_bit(key_.texture_matrices, set)) coords = emitter_.transform(State::kTextureMatrix, coords, set);
    emitter_.set_output4(tex_coord_slot(set), coords);
  }

  void write_point_size() {
    const Vec3 position = xyz(eye());
    const Float squared = dot(position, position);
    const Float attenuation = emitter_.scalar(State::kPointConstantAttenuation) +
                              emitter_.scalar(State::kPointLinearAttenuation) * ir::sqrt(squared) +
                              emitter_.scalar(State::kPointQuadraticAttenuation) * squared;
    emitter_.set_output(ir::slot::kPointSize, emitter_.scalar(State::kPointSize) * inverse_length(attenuation));
  }

  ShaderPtr finish() { return emitter_.share(); }

 private:
  const Vec4& eye() {
    if (!eye_) eye_ = emitter_.transform(State::kModelViewMatrix, object_);
    return *eye_;
  }

  const Vec3& normal() {
    if (normal_) return *normal_;
    const std::array<Float, 9> m = emitter_.state<9>(State::kNormalMatrix);
    const Vec3 given = xyz(emitter_.attribute(ir::kNormalAttribute));
    Vec3 result;
    for (size_t row = 0; row < 3; ++row) result[row] = dot(Vec3{m[row], m[3 + row], m[6 + row]}, given);
    if (key_.normal_length == NormalLength::kNormalized) result = normalized(result);
    if (key_.normal_length == NormalLength::kRescaled) result = scaled(result, emitter_.scalar(State::kNormalScale));
    return normal_.emplace(result);
  }

  Vec3 reflection() {
    const Vec3 incident = normalized(xyz(eye()));
    return minus(incident, scaled(normal(), 2.0F * dot(normal(), incident)));
  }

  Float generated(int set, int axis) {
    const auto plane = [&](State of_s) {
      return emitter_.state<4>(static_cast<State>(static_cast<int>(of_s) + axis), set);
    };
    switch (key_.texgen[set][axis]) {
      case TexGen::kObjectLinear:
        return dot(plane(State::kObjectPlaneS), object_);
      case TexGen::kEyeLinear:
        return dot(plane(State::kEyePlaneS), eye());
      case TexGen::kNormalMap:
        return normal()[axis];
      case TexGen::kReflectionMap:
        return reflection()[axis];
      default: {
        Vec3 half = reflection();
        half[2] = half[2] + 1.0F;
        return normalized(half)[axis] * 0.5F + 0.5F;
      }
    }
  }

  Emitter emitter_;
  const VertexKey& key_;
  Vec4 object_;
  std::optional<Vec4> eye_;
  std::optional<Vec3> normal_;
};

}  // namespace

ShaderPtr fixed_vertex_shader(glsl::LinkedProgram& program, const Key& key, const ir::Shader* fragment) {
  const auto is_read = [fragment](ir::Slot first, int count) {
    return fragment != nullptr && any_slot(fragment->reads, first, count);
  };
  VertexStage stage(program, key.vertex);
  if (key.lowering.clip_planes != 0) stage.write_clip_vertex();
  if (key.vertex.point_attenuation) stage.write_point_size();
  if (is_read(ir::slot::kFrontColor, ir::slot::kFogCoord - ir::slot::kFrontColor)) stage.write_colors();
  if (is_read(ir::slot::kFogCoord, 1)) stage.write_fog_coord();
  for (int set = 0; set < ir::kTexCoordSets; ++set) {
    if (is_read(tex_coord_slot(set), 4)) stage.write_tex_coord(set);
  }
  return stage.finish();
}

}  // namespace penumbra::fixedfn

// What a draw asks of the compatibility profile: its program, its state, and whether it is captured.
#include <algorithm>
#include <functional>
#include <string_view>
#include <unordered_map>

#include "fixedfn/program.hpp"
#include "pipeline/state.hpp"
#include "state/executable.hpp"
#include "state/legacy/legacy_state.hpp"
#include "state/legacy/program_key.hpp"
#include "state/legacy_hooks.hpp"
#include "state/program.hpp"

namespace penumbra::state::legacy {

// Programs are made again if they are needed after they have been dropped.
class ProgramCache {
 public:
  std::shared_ptr<const Executable> find(const std::shared_ptr<const Executable>& user, const fixedfn::Key& key) {
    const Identity identity{user ? user->id : 0, key};
    auto found = variants_.find(identity);
    if (found == variants_.end()) {
      make_room();
      const std::shared_ptr<const glsl::Program> made = fixedfn::complete(user ? user->linked.get() : nullptr, key);
      found = variants_.emplace(identity, Variant{user, made ? make_executable(made) : nullptr}).first;
    }
    return found->second.completed ? found->second.completed : user;
  }

 private:
  static constexpr size_t kSweepInterval = 64;
  static constexpr size_t kMaxVariants = 4096;

  struct Identity {
    uint64_t user;
    fixedfn::Key key;

    bool operator==(const Identity&) const = default;
  };
  struct IdentityHash {
    size_t operator()(const Identity& identity) const {
      const std::string_view bytes(reinterpret_cast<const char*>(&identity.key), sizeof identity.key);
      return std::hash<std::string_view>{}(bytes) + identity.user;
    }
  };
  struct Variant {
    std::weak_ptr<const Executable> user;
    std::shared_ptr<const Executable> completed;  // Null where the user's serves as it is.
  };

  void make_room() {
    if (++made_ % kSweepInterval != 0) return;
    std::erase_if(variants_, [](const auto& entry) { return entry.first.user != 0 && entry.second.user.expired(); });
    if (variants_.size() >= kMaxVariants) variants_.clear();
  }

  std::unordered_map<Identity, Variant, IdentityHash> variants_;
  size_t made_ = 0;
};

namespace {

// A rectangle of pixels is drawn in window coordinates, and no state of polygons applies to it.
void prepare_for_pixels(pipeline::State& state) {
  state.viewport = {.width = kMaxViewportSize, .height = kMaxViewportSize, .zero_to_one_depth = true};
  state.primitive = {.discard = state.primitive.discard, .depth_clamp = true};
}

}  // namespace

std::shared_ptr<const Executable> complete_program(Context& ctx, const std::shared_ptr<const Executable>& user,
                                                   PrimitiveClass primitives) {
  std::shared_ptr<ProgramCache>& cache = ctx.programs().variants;
  if (!cache) cache = std::make_shared<ProgramCache>();
  return cache->find(user, program_key(ctx, user ? user->linked.get() : nullptr, primitives));
}

void complete_state(Context& ctx, pipeline::State& state) {
  const LegacyState& legacy = ctx.legacy();
  if (fixedfn::draws_pixels(legacy.purpose)) return prepare_for_pixels(state);
  pipeline::PrimitiveState& primitive = state.primitive;
  if (legacy.purpose == fixedfn::Purpose::kCapture) primitive.discard = false;

  const FixedPointState& point = legacy.point;
  primitive.point_sprite = point.sprite;
  primitive.smooth_points = point.smooth && !point.sprite && !is_multisampling(ctx);
  primitive.shader_point_size = primitive.shader_point_size || point.attenuation != Float3{1, 0, 0};
  primitive.min_point_size = std::clamp(point.min_size, primitive.min_point_size, primitive.max_point_size);
  primitive.max_point_size = std::clamp(point.max_size, primitive.min_point_size, primitive.max_point_size);
  primitive.point_size = std::clamp(primitive.point_size, primitive.min_point_size, primitive.max_point_size);

  if (legacy.line_stipple.enabled) {
    primitive.line_stipple = true;
    primitive.line_stipple_pattern = legacy.line_stipple.pattern;
    primitive.line_stipple_factor = static_cast<uint16_t>(legacy.line_stipple.factor);
  }
  if (legacy.polygon_stipple) {
    state.coverage.polygon_stipple = true;
    state.coverage.stipple_rows = legacy.polygon_stipple_pattern;
  }
}

bool captures_primitives(Context& ctx) {
  const LegacyState& state = ctx.legacy();
  return state.render_mode.mode != GL_RENDER || state.purpose == fixedfn::Purpose::kCapture;
}

void take_primitives(Context& ctx, std::span<const pipeline::CapturedPrimitive> primitives) {
  LegacyState& state = ctx.legacy();
  if (state.purpose != fixedfn::Purpose::kCapture) return report_primitives(ctx, primitives);
  if (!primitives.empty()) state.raster = captured_vertex(primitives.front(), 0);
}

bool set_point_parameter(Context& ctx, GLenum pname, const float* values) {
  FixedPointState& point = ctx.legacy().point;
  if (pname == GL_POINT_DISTANCE_ATTENUATION) {
    std::copy_n(values, point.attenuation.size(), point.attenuation.begin());
  } else if (pname != GL_POINT_SIZE_MIN && pname != GL_POINT_SIZE_MAX) {
    return false;
  } else if (values[0] >= 0) {
    (pname == GL_POINT_SIZE_MIN ? point.min_size : point.max_size) = values[0];
  } else {
    ctx.error(GL_INVALID_VALUE, "the size is negative");
  }
  ctx.touch(kDirtyFixedFunction | kDirtyBuiltinUniforms | kDirtyRaster);
  return true;
}

}  // namespace penumbra::state::legacy

// A GL context: what kind it is, its errors and dirty bits, and a separate part for each area of state.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/assert.hpp"
#include "features/features.hpp"
#include "state/gl.hpp"

namespace penumbra::exec {
class Queue;
}  // namespace penumbra::exec

namespace penumbra::state {

struct BufferBindings;    // buffer_bindings.hpp
class DebugState;         // debug_state.hpp
class DrawState;          // draw_state.hpp
struct FeedbackState;     // feedback_state.hpp
struct FramebufferState;  // framebuffer_state.hpp
struct PixelStore;        // pixel_store.hpp
struct ProgramState;      // program.hpp
struct QueryState;        // query_state.hpp
struct RenderState;       // render_state.hpp
struct ShareGroup;        // share_group.hpp
struct TextureState;      // texture_state.hpp
struct VertexState;       // vertex_state.hpp

struct Compatibility;  // compatibility.hpp
struct CompatibilityState;

struct ContextConfig {
  Api api = Api::kCompat;
  int version = 33;  // The one that is reported: 10 * major + minor.
  bool forward_compatible = false;
  bool debug = false;
  bool robust_access = false;
  bool lose_on_reset = false;
  // These two only allow the driver to do less. It checks for errors, and flushes on release, either way.
  bool no_error = false;
  bool flush_on_release = true;
};

// What an entry point tests, all at once, before its function runs.
using Gates = uint32_t;
inline constexpr Gates kCoreContext = 1 << 0;  // Exactly one of these three is set.
inline constexpr Gates kCompatContext = 1 << 1;
inline constexpr Gates kEsContext = 1 << 2;
inline constexpr Gates kInsideBeginEnd = 1 << 3;   // Only per-vertex commands are legal.
inline constexpr Gates kPendingVertices = 1 << 4;  // Any other command first calls Compatibility::flush_vertices.
inline constexpr Gates kCompilingList = 1 << 5;    // Listable commands are recorded,
inline constexpr Gates kCompileOnly = 1 << 6;      // and with this bit not executed.
inline constexpr Gates kContextLost = 1 << 7;  // Only the commands that ask about the loss, or would wait, still work.

// What has changed since the last draw.
using Dirty = uint32_t;
inline constexpr Dirty kDirtyRaster = 1 << 0;    // RenderState, before the fragment shader.
inline constexpr Dirty kDirtyFragment = 1 << 1;  // RenderState, after it.
inline constexpr Dirty kDirtyProgram = 1 << 2;
inline constexpr Dirty kDirtyUniforms = 1 << 3;
inline constexpr Dirty kDirtyBufferRanges = 1 << 4;
inline constexpr Dirty kDirtyVertexArray = 1 << 5;
inline constexpr Dirty kDirtyCurrentAttributes = 1 << 6;
inline constexpr Dirty kDirtyTextures = 1 << 7;          // Any binding, parameter, sampler or image definition.
inline constexpr Dirty kDirtyFramebuffer = 1 << 8;       // The draw framebuffer, its attachments or its draw buffers.
inline constexpr Dirty kDirtyFixedFunction = 1 << 9;     // Legacy state that decides which shaders run.
inline constexpr Dirty kDirtyBuiltinUniforms = 1 << 10;  // Legacy state that they only read, such as matrices.
inline constexpr Dirty kDirtyFeedback = 1 << 11;
inline constexpr Dirty kDirtyQueries = 1 << 12;
inline constexpr Dirty kDirtyAll = (1 << 13) - 1;

class Context {
 public:
  // With no group, the context starts one of its own. Only a compatibility context uses `compatibility`.
  Context(const ContextConfig& config, std::shared_ptr<ShareGroup> group, const Compatibility& compatibility);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  [[nodiscard]] const ContextConfig& config() const { return config_; }
  [[nodiscard]] Api api() const { return config_.api; }
  [[nodiscard]] bool is_core() const { return config_.api == Api::kCore; }
  [[nodiscard]] bool is_compat() const { return config_.api == Api::kCompat; }
  [[nodiscard]] bool is_es() const { return config_.api == Api::kEs; }
  [[nodiscard]] bool has(Feature feature) const { return has_feature(config_.api, feature); }

  // Sets the error flag unless it is set, and sends a debug message that names the entry point and the cause.
  [[gnu::cold]] void error(GLenum code, std::string_view cause);
  // The same, for `return ctx.fail(...)` in a function that answers whether its checks passed.
  [[gnu::cold]] bool fail(GLenum code, std::string_view cause);
  GLenum take_error();
  // Learns what has happened on other threads: sends new notices as debug messages, and loses the context if its queue
  // is.
  void take_news();
  // GL 4.6 core, section 2.3.2. `cause` goes into a debug message.
  [[gnu::cold]] void lose(std::string_view cause);
  // Tells of the loss once, and only a context that asked to be told.
  GLenum take_reset_status();
  [[nodiscard]] const char* entry_point() const { return entry_point_; }
  void set_entry_point(const char* name) { entry_point_ = name; }

  [[nodiscard]] Gates gates() const { return gates_; }
  void set_gates(Gates bits, bool on) { gates_ = on ? gates_ | bits : gates_ & ~bits; }

  void touch(Dirty bits) { dirty_ |= bits; }
  [[nodiscard]] Dirty dirty() const { return dirty_; }
  void clean(Dirty bits) { dirty_ &= ~bits; }

  exec::Queue& queue() { return *queue_; }
  ShareGroup& shared() { return *shared_; }
  [[nodiscard]] const std::shared_ptr<ShareGroup>& share_group() const { return shared_; }

  DebugState& debug() { return *debug_; }
  RenderState& render() { return *render_; }
  BufferBindings& buffers() { return *buffers_; }
  VertexState& vertices() { return *vertices_; }
  ProgramState& programs() { return *programs_; }
  QueryState& queries() { return *queries_; }
  FeedbackState& feedback() { return *feedback_; }
  TextureState& textures() { return *textures_; }
  FramebufferState& framebuffers() { return *framebuffers_; }
  PixelStore& pixel_store() { return *pixel_store_; }
  DrawState& draws() { return *draws_; }

  [[nodiscard]] const Compatibility& compatibility() const {
    PENUMBRA_ASSERT(is_compat());
    return compatibility_;
  }
  CompatibilityState& compatibility_state() {
    PENUMBRA_ASSERT(is_compat());
    return *compatibility_state_;
  }

 private:
  Gates gates_;
  Dirty dirty_ = kDirtyAll;
  const char* entry_point_ = "";
  GLenum error_ = GL_NO_ERROR;
  GLenum reset_status_ = GL_NO_ERROR;
  uint32_t notices_sent_ = 0;
  ContextConfig config_;
  const Compatibility& compatibility_;

  // Built in this order, each from the context if it has such a constructor.
  std::shared_ptr<ShareGroup> shared_;
  std::unique_ptr<exec::Queue> queue_;
  std::unique_ptr<DebugState> debug_;
  std::unique_ptr<RenderState> render_;
  std::unique_ptr<BufferBindings> buffers_;
  std::unique_ptr<VertexState> vertices_;
  std::unique_ptr<ProgramState> programs_;
  std::unique_ptr<QueryState> queries_;
  std::unique_ptr<FeedbackState> feedback_;
  std::unique_ptr<TextureState> textures_;
  std::unique_ptr<FramebufferState> framebuffers_;
  std::unique_ptr<PixelStore> pixel_store_;
  std::unique_ptr<CompatibilityState> compatibility_state_;
  std::unique_ptr<DrawState> draws_;
};

}  // namespace penumbra::state

// Makes a context's parts, and keeps its error flag.
#include "state/context.hpp"

#include <utility>

#include "base/notices.hpp"
#include "exec/queue.hpp"
#include "ir/call.hpp"
#include "state/buffer_bindings.hpp"
#include "state/compatibility.hpp"
#include "state/debug_state.hpp"
#include "state/draw_state.hpp"
#include "state/feedback_state.hpp"
#include "state/framebuffer_state.hpp"
#include "state/pixel_store.hpp"
#include "state/program.hpp"
#include "state/query_state.hpp"
#include "state/render_state.hpp"
#include "state/share_group.hpp"
#include "state/texture_state.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::state {

static_assert(kCoreContext << static_cast<int>(Api::kCompat) == kCompatContext);
static_assert(kCoreContext << static_cast<int>(Api::kEs) == kEsContext);

Context::Context(const ContextConfig& config, std::shared_ptr<ShareGroup> group, const Compatibility& compatibility)
    : gates_(kCoreContext << static_cast<int>(config.api)),
      config_(config),
      compatibility_(compatibility),
      shared_(group ? std::move(group) : std::make_shared<ShareGroup>()),
      queue_(std::make_unique<exec::Queue>()),
      debug_(std::make_unique<DebugState>()),
      render_(std::make_unique<RenderState>()),
      buffers_(std::make_unique<BufferBindings>()),
      vertices_(std::make_unique<VertexState>()),
      programs_(std::make_unique<ProgramState>()),
      queries_(std::make_unique<QueryState>()),
      feedback_(std::make_unique<FeedbackState>()),
      textures_(std::make_unique<TextureState>(*this)),
      framebuffers_(std::make_unique<FramebufferState>()),
      pixel_store_(std::make_unique<PixelStore>()),
      compatibility_state_(is_compat() ? compatibility.make_state() : nullptr),
      draws_(std::make_unique<DrawState>()) {
  debug_->output_enabled = config.debug;
  // ES has no switch for these.
  render_->point.program_size = render_->color.framebuffer_srgb = render_->seamless_cube_maps = is_es();
}

// A deleted program keeps its name in the share group for as long as it is in use.
Context::~Context() {
  hold(shared(), programs_->current, nullptr);
  for (const GLuint name : programs_->pipelines.names_between(1, UINT32_MAX)) {
    if (const std::shared_ptr<ProgramPipeline> pipeline = programs_->pipelines.find(name))
      release_programs(shared(), *pipeline);
  }
}

void Context::error(GLenum code, std::string_view cause) {
  if (error_ == GL_NO_ERROR) error_ = code;
  debug_->report_error(code, entry_point_, cause);
}

bool Context::fail(GLenum code, std::string_view cause) {
  error(code, cause);
  return false;
}

GLenum Context::take_error() {
  take_news();
  return std::exchange(error_, GL_NO_ERROR);
}

void Context::take_news() {
  while (debug_->output_enabled && notices_sent_ < notice_count())
    debug_->send({GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_PERFORMANCE, GL_DEBUG_SEVERITY_MEDIUM, 0,
                  notice(notices_sent_++)});
  if (queue_->is_lost()) lose(ir::EndlessLoop().what());
}

void Context::lose(std::string_view cause) {
  if (gates_ & kContextLost) return;
  set_gates(kContextLost, true);
  if (config_.lose_on_reset) reset_status_ = GL_GUILTY_CONTEXT_RESET;
  error_ = GL_NO_ERROR;  // The loss matters more than an earlier error.
  error(GL_CONTEXT_LOST, cause);
}

GLenum Context::take_reset_status() {
  take_news();
  return std::exchange(reset_status_, GL_NO_ERROR);
}

}  // namespace penumbra::state

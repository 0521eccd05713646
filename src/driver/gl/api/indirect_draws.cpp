// Draws whose arguments lie in a buffer: GL 4.6, section 10.4.
#include <algorithm>
#include <bit>
#include <cstring>

#include "api/draws.hpp"
#include "base/settings.hpp"
#include "exec/queue.hpp"
#include "state/buffer.hpp"
#include "state/buffer_bindings.hpp"
#include "state/draw.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {
namespace {

constexpr GLsizeiptr kWordBytes = sizeof(GLuint);

struct IndirectDraws {
  GLenum mode;
  GLenum index_type;  // GL_NONE without indices.
  const void* commands;
  GLsizei count;
  GLsizei stride;

  [[nodiscard]] GLsizeiptr command_bytes() const { return (index_type == GL_NONE ? 4 : 5) * kWordBytes; }
  [[nodiscard]] GLsizeiptr step() const { return stride != 0 ? stride : command_bytes(); }
  [[nodiscard]] GLsizeiptr bytes() const { return count == 0 ? 0 : (count - 1) * step() + command_bytes(); }
};

bool check_argument_buffer(Context& ctx, const Buffer* buffer, GLintptr offset, GLsizeiptr bytes) {
  if (offset % kWordBytes != 0) return ctx.fail(GL_INVALID_VALUE, "the offset of the arguments is not a multiple of 4");
  if (!buffer) return ctx.fail(GL_INVALID_OPERATION, "no buffer is bound for the arguments");
  if (buffer->is_locked()) return ctx.fail(GL_INVALID_OPERATION, "the buffer of the arguments is mapped");
  return buffer->contains(offset, bytes) || ctx.fail(GL_INVALID_OPERATION, "the arguments reach outside their buffer");
}

// ES 3.2, section 10.5.
bool check_arrays_are_in_buffers(Context& ctx, const VertexArray& arrays) {
  bool are_in_buffers = arrays.name != 0;
  for (uint32_t rest = arrays.enabled; rest != 0; rest &= rest - 1)
    are_in_buffers = are_in_buffers && arrays.arrays[std::countr_zero(rest)].buffer;
  return are_in_buffers || ctx.fail(GL_INVALID_OPERATION, "an indirect draw needs a vertex array object with buffers");
}

bool check_indirect_draws(Context& ctx, const IndirectDraws& draws) {
  if (draws.count < 0 || draws.stride < 0 || draws.stride % kWordBytes != 0)
    return ctx.fail(GL_INVALID_VALUE, "the number of draws is negative, or stride is not a multiple of 4");
  const VertexArray& arrays = *ctx.vertices().bound;
  if (!can_draw(ctx, draws.mode) || (ctx.is_es() && !check_arrays_are_in_buffers(ctx, arrays))) return false;
  if (draws.index_type != GL_NONE && !arrays.element_buffer)
    return ctx.fail(GL_INVALID_OPERATION, "an indirect draw needs its indices in a buffer");
  const Buffer* buffer = ctx.buffers().draw_indirect.get();
  if (!buffer && ctx.is_compat() && draws.commands) return true;  // They lie in the program's own memory.
  return check_argument_buffer(ctx, buffer, reinterpret_cast<GLintptr>(draws.commands), draws.bytes());
}

DrawCall read_command(const IndirectDraws& draws, const std::byte* command) {
  std::array<GLuint, 5> words{};
  std::memcpy(words.data(), command, draws.command_bytes());
  const auto count = [](GLuint word) { return static_cast<GLsizei>(std::min<GLuint>(word, INT32_MAX)); };
  DrawCall call{.mode = draws.mode, .count = count(words[0]), .instances = count(words[1])};
  if (draws.index_type == GL_NONE) {
    call.first = count(words[2]);
    call.base_instance = words[3];
    return call;
  }
  const uintptr_t offset = uintptr_t{words[2]} * ArrayFormat{.size = 1, .type = draws.index_type}.bytes();
  call.index_type = draws.index_type;
  call.indices = reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
  call.first = static_cast<GLint>(words[3]);
  call.base_instance = words[4];
  return call;
}

// Returns whether the queue has taken the draws, to read their arguments once it has written them.
bool leave_to_queue(Context& ctx, const IndirectDraws& draws, const Buffer* parameters = nullptr,
                    GLintptr count_offset = 0) {
  const Buffer* buffer = ctx.buffers().draw_indirect.get();
  const auto is_pending = [&](const Buffer* source) { return source && ctx.queue().will_write(*source->storage()); };
  return buffer && settings().shortcuts && (is_pending(buffer) || is_pending(parameters)) &&
         draw_later(ctx, draws.mode, draws.index_type,
                    {buffer->storage().get(), reinterpret_cast<uintptr_t>(draws.commands),
                     static_cast<size_t>(draws.step()), static_cast<uint32_t>(draws.count),
                     parameters ? parameters->storage().get() : nullptr, static_cast<size_t>(count_offset)});
}

void run_indirect_draws(Context& ctx, const IndirectDraws& draws) {
  Buffer* buffer = ctx.buffers().draw_indirect.get();
  // All are read first, because one of the draws may write the buffer.
  const std::byte* commands = buffer ? buffer->read(ctx, reinterpret_cast<GLintptr>(draws.commands), draws.bytes())
                                     : static_cast<const std::byte*>(draws.commands);
  std::vector<DrawCall> calls(draws.count);
  for (GLuint i = 0; i < calls.size(); ++i) {
    calls[i] = read_command(draws, commands + i * draws.step());
    calls[i].draw_id = i;
  }
  for (const DrawCall& call : calls) draw(ctx, call);
}

void run_counted_draws(Context& ctx, IndirectDraws draws, GLintptr count_offset) {
  Buffer* parameters = ctx.buffers().parameter.get();
  if (!check_indirect_draws(ctx, draws) || !check_argument_buffer(ctx, parameters, count_offset, kWordBytes)) return;
  if (leave_to_queue(ctx, draws, parameters, count_offset)) return;
  GLuint count = 0;
  std::memcpy(&count, parameters->read(ctx, count_offset, kWordBytes), sizeof count);
  draws.count = static_cast<GLsizei>(std::min<GLuint>(count, draws.count));
  run_indirect_draws(ctx, draws);
}

}  // namespace

void multi_draw_arrays_indirect(Context& ctx, GLenum mode, const void* commands, GLsizei count, GLsizei stride) {
  const IndirectDraws draws{mode, GL_NONE, commands, count, stride};
  if (check_indirect_draws(ctx, draws) && !leave_to_queue(ctx, draws)) run_indirect_draws(ctx, draws);
}

void multi_draw_elements_indirect(Context& ctx, GLenum mode, GLenum type, const void* commands, GLsizei count,
                                  GLsizei stride) {
  const IndirectDraws draws{mode, type, commands, count, stride};
  if (check_index_type(ctx, type) && check_indirect_draws(ctx, draws) && !leave_to_queue(ctx, draws))
    run_indirect_draws(ctx, draws);
}

void draw_arrays_indirect(Context& ctx, GLenum mode, const void* command) {
  multi_draw_arrays_indirect(ctx, mode, command, 1, 0);
}

void draw_elements_indirect(Context& ctx, GLenum mode, GLenum type, const void* command) {
  multi_draw_elements_indirect(ctx, mode, type, command, 1, 0);
}

void multi_draw_arrays_indirect_count(Context& ctx, GLenum mode, const void* commands, GLintptr count_offset,
                                      GLsizei most, GLsizei stride) {
  run_counted_draws(ctx, {mode, GL_NONE, commands, most, stride}, count_offset);
}

void multi_draw_elements_indirect_count(Context& ctx, GLenum mode, GLenum type, const void* commands,
                                        GLintptr count_offset, GLsizei most, GLsizei stride) {
  if (check_index_type(ctx, type)) run_counted_draws(ctx, {mode, type, commands, most, stride}, count_offset);
}

}  // namespace penumbra::api

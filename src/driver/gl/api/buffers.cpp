// The names and bindings of buffer objects: GL 4.6, section 6.1.
#include "api/buffers.hpp"

#include <algorithm>
#include <span>

#include "api/transform_feedback.hpp"
#include "state/enumerants.hpp"
#include "state/feedback_state.hpp"
#include "state/share_group.hpp"
#include "state/vertex_state.hpp"

namespace penumbra::api {
namespace {

struct BufferTarget {
  GLenum name;
  GLenum binding;                                    // For glGet.
  std::shared_ptr<Buffer> BufferBindings::* member;  // Null for elements, which belong to the vertex array.
  Feature feature = Feature::kEveryContext;
};

constexpr BufferTarget kBufferTargets[] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, &BufferBindings::array},
    {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING, nullptr},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, &BufferBindings::uniform},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, &BufferBindings::copy_read},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, &BufferBindings::copy_write},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, &BufferBindings::pixel_pack},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, &BufferBindings::pixel_unpack},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, &BufferBindings::feedback},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING, &BufferBindings::texture, Feature::kTextureBuffer},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, &BufferBindings::storage,
     Feature::kShaderStorageBufferObject},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING, &BufferBindings::atomic,
     Feature::kShaderAtomicCounters},
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING, &BufferBindings::draw_indirect, Feature::kDrawIndirect},
    {GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING, &BufferBindings::dispatch_indirect,
     Feature::kComputeShader},
    {GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING, &BufferBindings::parameter, Feature::kIndirectParameters},
    {GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, &BufferBindings::query, Feature::kQueryBufferObject},
};

// A target that also has a row of binding points for ranges.
struct IndexedTarget {
  GLenum name;
  std::array<GLenum, 3> queries;  // Of a range's buffer, start and size.
  GLintptr offset_alignment;
  GLsizeiptr size_alignment;
  Dirty dirty;
  std::span<BufferRange> (*ranges)(Context& ctx);
};

constexpr IndexedTarget kIndexedTargets[] = {
    {GL_UNIFORM_BUFFER,
     {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE},
     kUniformBufferOffsetAlignment,
     1,
     kDirtyBufferRanges,
     [](Context& ctx) -> std::span<BufferRange> { return ctx.buffers().uniform_ranges; }},
    {GL_SHADER_STORAGE_BUFFER,
     {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE},
     kShaderStorageBufferOffsetAlignment,
     1,
     kDirtyBufferRanges,
     [](Context& ctx) -> std::span<BufferRange> { return ctx.buffers().storage_ranges; }},
    {GL_ATOMIC_COUNTER_BUFFER,
     {GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_ATOMIC_COUNTER_BUFFER_START, GL_ATOMIC_COUNTER_BUFFER_SIZE},
     4,
     1,
     kDirtyBufferRanges,
     [](Context& ctx) -> std::span<BufferRange> { return ctx.buffers().atomic_ranges; }},
    {GL_TRANSFORM_FEEDBACK_BUFFER,
     {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE},
     4,
     4,
     kDirtyFeedback,
     [](Context& ctx) -> std::span<BufferRange> { return ctx.feedback().bound->ranges; }},
};
constexpr const IndexedTarget& kFeedbackTarget = kIndexedTargets[3];

// Null if the context has no target of which `key` is that name.
std::shared_ptr<Buffer>* find_binding_point(Context& ctx, GLenum BufferTarget::* key, GLenum name) {
  const BufferTarget* target = std::ranges::find(kBufferTargets, name, key);
  if (target == std::end(kBufferTargets) || !ctx.has(target->feature)) return nullptr;
  return target->member ? &(ctx.buffers().*target->member) : &ctx.vertices().bound->element_buffer;
}

// Null after an error.
std::shared_ptr<Buffer>* buffer_binding_point(Context& ctx, GLenum target) {
  std::shared_ptr<Buffer>* point = find_binding_point(ctx, &BufferTarget::name, target);
  if (!point) ctx.error(GL_INVALID_ENUM, "target is not a buffer binding point");
  return point;
}

bool check_bindable_buffer(Context& ctx, GLuint name) {
  return name == 0 || !ctx.is_core() || ctx.shared().buffers.is_reserved(name) ||
         ctx.fail(GL_INVALID_OPERATION, "the name does not come from glGenBuffers");
}

std::shared_ptr<Buffer> buffer_to_bind(Context& ctx, GLuint name) {
  return name == 0 ? nullptr : ctx.shared().buffers.find_or_create(name);
}

// A deleted buffer leaves this context's bindings and its bound containers, and stays in any other.
void unbind_deleted_buffer(Context& ctx, const std::shared_ptr<Buffer>& buffer) {
  for (const BufferTarget& target : kBufferTargets) {
    if (target.member && ctx.buffers().*target.member == buffer) ctx.buffers().*target.member = nullptr;
  }
  ctx.vertices().bound->detach(*buffer);
  for (const IndexedTarget& target : kIndexedTargets) {
    for (BufferRange& range : target.ranges(ctx)) {
      if (range.buffer == buffer) range = {};
    }
  }
  ctx.touch(kDirtyVertexArray | kDirtyBufferRanges | kDirtyFeedback);
}

// Null after an error.
const IndexedTarget* changeable_indexed_target(Context& ctx, GLenum name) {
  const IndexedTarget* target = std::ranges::find(kIndexedTargets, name, &IndexedTarget::name);
  if (target == std::end(kIndexedTargets) || !find_binding_point(ctx, &BufferTarget::name, name)) {
    ctx.error(GL_INVALID_ENUM, "target has no indexed binding points");
  } else if (target == &kFeedbackTarget && ctx.feedback().bound->is_active()) {
    ctx.error(GL_INVALID_OPERATION, "transform feedback is active");
  } else {
    return target;
  }
  return nullptr;
}

// Without a size it is the rest of the buffer. It may pass the end, since the buffer may still grow.
struct StatedRange {
  GLintptr offset = 0;
  std::optional<GLsizeiptr> size;

  [[nodiscard]] BufferRange of(const std::shared_ptr<Buffer>& buffer) const {
    return buffer ? BufferRange{buffer, offset, size.value_or(0)} : BufferRange{};
  }
};

bool check_stated_range(Context& ctx, const IndexedTarget& target, const StatedRange& range) {
  if (range.offset < 0 || range.offset % target.offset_alignment != 0)
    return ctx.fail(GL_INVALID_VALUE, "offset is negative, or not aligned as the target needs");
  return !range.size || (*range.size > 0 && *range.size % target.size_alignment == 0) ||
         ctx.fail(GL_INVALID_VALUE, "size is not positive, or not aligned as the target needs");
}

bool check_range_index(Context& ctx, std::span<const BufferRange> ranges, GLuint index) {
  return index < ranges.size() || ctx.fail(GL_INVALID_VALUE, "index is beyond the target's binding points");
}

void bind_indexed_buffer(Context& ctx, GLenum target_name, GLuint index, GLuint name, const StatedRange& range) {
  const IndexedTarget* target = changeable_indexed_target(ctx, target_name);
  if (!target || !check_range_index(ctx, target->ranges(ctx), index) || !check_bindable_buffer(ctx, name) ||
      (name != 0 && !check_stated_range(ctx, *target, range))) {
    return;
  }
  std::shared_ptr<Buffer> buffer = buffer_to_bind(ctx, name);
  target->ranges(ctx)[index] = range.of(buffer);
  *buffer_binding_point(ctx, target_name) = std::move(buffer);
  ctx.touch(target->dirty);
}

// Like the multi-bind commands, this leaves the target's plain binding point alone.
void set_existing_range(Context& ctx, const IndexedTarget& target, BufferRange& point, GLuint name,
                        const StatedRange& range) {
  if (name != 0 && !check_stated_range(ctx, target, range)) return;
  if (const auto buffer = existing_buffer(ctx, name)) point = range.of(*buffer);
  ctx.touch(target.dirty);
}

void set_feedback_range(Context& ctx, GLuint object, GLuint index, GLuint name, const StatedRange& range) {
  Feedback* feedback = existing_feedback(ctx, object);
  if (!feedback || !check_range_index(ctx, feedback->ranges, index)) return;
  if (feedback->is_active()) return ctx.error(GL_INVALID_OPERATION, "transform feedback is active");
  if (name != 0 && !ctx.shared().buffers.find(name)) return ctx.error(GL_INVALID_VALUE, "no buffer has that name");
  set_existing_range(ctx, kFeedbackTarget, feedback->ranges[index], name, range);
}

bool get_range_part(Context& ctx, std::span<const BufferRange> ranges, GLuint index, int part, StateValue& value) {
  if (!check_range_index(ctx, ranges, index)) return false;
  const BufferRange& range = ranges[index];
  return part == 0 ? value.set(name_of(range.buffer)) : value.set(part == 1 ? range.offset : range.size);
}

template <typename T>
void answer_feedback_range(Context& ctx, GLuint object, GLenum pname, GLuint index, T* out) {
  const Feedback* feedback = existing_feedback(ctx, object);
  if (!feedback) return;
  const int part = index_in(kFeedbackTarget.queries, pname);
  if (part < 0 || (part == 0) != std::is_same_v<T, GLint>)
    return ctx.error(GL_INVALID_ENUM, "pname is not one that this function reads");
  if (StateValue value; get_range_part(ctx, feedback->ranges, index, part, value)) value.store(out);
}

}  // namespace

Buffer* find_buffer(Context& ctx, Selector which, GLenum error_if_unbound) {
  if (which.is_name) return find_named(ctx, ctx.shared().buffers, which.value, "no buffer has that name").get();
  const std::shared_ptr<Buffer>* point = buffer_binding_point(ctx, which.value);
  if (point && !*point) ctx.error(error_if_unbound, "no buffer is bound to target");
  return point ? point->get() : nullptr;
}

bool check_buffer_range(Context& ctx, const Buffer& buffer, GLintptr offset, GLsizeiptr size) {
  if (!buffer.contains(offset, size)) return ctx.fail(GL_INVALID_VALUE, "the range lies outside the buffer");
  return !buffer.is_locked(offset, size) || ctx.fail(GL_INVALID_OPERATION, "the range is mapped");
}

std::optional<std::shared_ptr<Buffer>> existing_buffer(Context& ctx, GLuint name) {
  if (name == 0) return nullptr;
  std::shared_ptr<Buffer> buffer = find_named(ctx, ctx.shared().buffers, name, "no buffer has that name");
  return buffer ? std::optional(std::move(buffer)) : std::nullopt;
}

std::optional<GLuint> bound_buffer_name(Context& ctx, GLenum pname) {
  const std::shared_ptr<Buffer>* point = find_binding_point(ctx, &BufferTarget::binding, pname);
  return point ? std::optional(name_of(*point)) : std::nullopt;
}

std::optional<bool> get_buffer_range_state(Context& ctx, GLenum pname, GLuint index, StateValue& value) {
  for (const IndexedTarget& target : kIndexedTargets) {
    const int part = index_in(target.queries, pname);
    if (part >= 0 && find_binding_point(ctx, &BufferTarget::name, target.name))
      return get_range_part(ctx, target.ranges(ctx), index, part, value);
  }
  return std::nullopt;
}

void gen_buffers(Context& ctx, GLsizei count, GLuint* names) {
  generate_names(ctx, ctx.shared().buffers, count, names);
}

void create_buffers(Context& ctx, GLsizei count, GLuint* names) {
  create_objects(ctx, ctx.shared().buffers, count, names);
}

void delete_buffers(Context& ctx, GLsizei count, const GLuint* names) {
  delete_names(ctx, ctx.shared().buffers, count, names, [&](const std::shared_ptr<Buffer>& buffer) {
    buffer->unmap();
    unbind_deleted_buffer(ctx, buffer);
  });
}

GLboolean is_buffer(Context& ctx, GLuint name) { return to_boolean(ctx.shared().buffers.find(name) != nullptr); }

void bind_buffer(Context& ctx, GLenum target, GLuint name) {
  std::shared_ptr<Buffer>* point = buffer_binding_point(ctx, target);
  if (point && check_bindable_buffer(ctx, name)) *point = buffer_to_bind(ctx, name);
}

void bind_buffer_base(Context& ctx, GLenum target, GLuint index, GLuint name) {
  bind_indexed_buffer(ctx, target, index, name, {});
}

void bind_buffer_range(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
  bind_indexed_buffer(ctx, target, index, name, {offset, size});
}

void bind_buffer_offset_ext(Context& ctx, GLenum target, GLuint index, GLuint name, GLintptr offset) {
  if (target != GL_TRANSFORM_FEEDBACK_BUFFER)
    return ctx.error(GL_INVALID_ENUM, "target is not GL_TRANSFORM_FEEDBACK_BUFFER");
  bind_indexed_buffer(ctx, target, index, name, {offset});
}

// A binding point whose arguments are wrong is left as it is, and the others still change.
void bind_buffers_range(Context& ctx, GLenum target_name, GLuint first, GLsizei count, const GLuint* names,
                        const GLintptr* offsets, const GLsizeiptr* sizes) {
  const IndexedTarget* target = changeable_indexed_target(ctx, target_name);
  if (!target || !check_binding_run(ctx, first, count, target->ranges(ctx).size())) return;
  for (GLsizei i = 0; i < count; ++i) {
    set_existing_range(ctx, *target, target->ranges(ctx)[first + i], names ? names[i] : 0,
                       names && offsets && sizes ? StatedRange{offsets[i], sizes[i]} : StatedRange{});
  }
}

void bind_buffers_base(Context& ctx, GLenum target, GLuint first, GLsizei count, const GLuint* names) {
  bind_buffers_range(ctx, target, first, count, names, nullptr, nullptr);
}

void transform_feedback_buffer_base(Context& ctx, GLuint object, GLuint index, GLuint name) {
  set_feedback_range(ctx, object, index, name, {});
}

void transform_feedback_buffer_range(Context& ctx, GLuint object, GLuint index, GLuint name, GLintptr offset,
                                     GLsizeiptr size) {
  set_feedback_range(ctx, object, index, name, {offset, size});
}

void get_transform_feedbacki_indexed(Context& ctx, GLuint object, GLenum pname, GLuint index, GLint* out) {
  answer_feedback_range(ctx, object, pname, index, out);
}

void get_transform_feedbacki64_indexed(Context& ctx, GLuint object, GLenum pname, GLuint index, GLint64* out) {
  answer_feedback_range(ctx, object, pname, index, out);
}

}  // namespace penumbra::api

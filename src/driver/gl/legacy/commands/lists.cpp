// Display lists: GL 3.3 compatibility, section 5.5.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "legacy/commands/parameters.hpp"
#include "legacy/display_list.hpp"
#include "state/share_group.hpp"

namespace penumbra::api {
namespace {

template <typename Number>
std::vector<GLuint> numeric_list_names(GLsizei n, const void* lists) {
  std::vector<GLuint> names(n);
  for (size_t i = 0; i < names.size(); ++i) {
    Number number;
    std::memcpy(&number, static_cast<const std::byte*>(lists) + i * sizeof number, sizeof number);
    const auto real = static_cast<double>(number);
    names[i] = std::abs(real) <= UINT32_MAX ? static_cast<GLuint>(static_cast<int64_t>(real)) : 0;
  }
  return names;
}

// Each has `bytes` bytes, the highest first.
std::vector<GLuint> big_endian_list_names(GLsizei n, const void* lists, size_t bytes) {
  std::vector<GLuint> names(n);
  const auto* next = static_cast<const GLubyte*>(lists);
  for (size_t i = 0; i < names.size() * bytes; ++i) names[i / bytes] = names[i / bytes] << 8 | next[i];
  return names;
}

bool is_list_name_type(GLenum type) { return type >= GL_BYTE && type <= GL_4_BYTES; }

std::vector<GLuint> read_list_names(GLsizei n, GLenum type, const void* lists) {
  if (!lists) return {};
  switch (type) {
    case GL_BYTE:
      return numeric_list_names<GLbyte>(n, lists);
    case GL_UNSIGNED_BYTE:
      return numeric_list_names<GLubyte>(n, lists);
    case GL_SHORT:
      return numeric_list_names<GLshort>(n, lists);
    case GL_UNSIGNED_SHORT:
      return numeric_list_names<GLushort>(n, lists);
    case GL_INT:
    case GL_UNSIGNED_INT:
      return numeric_list_names<GLuint>(n, lists);
    case GL_FLOAT:
      return numeric_list_names<GLfloat>(n, lists);
    default:
      return big_endian_list_names(n, lists, 2 + type - GL_2_BYTES);
  }
}

void execute_lists(Context& ctx, const std::vector<GLuint>& names) {
  const GLuint base = legacy::state_of(ctx).list_base;
  for (const GLuint name : names) legacy::execute_list(ctx, base + name);
}

}  // namespace

GLuint gen_lists(Context& ctx, GLsizei range) {
  if (range < 0) ctx.error(GL_INVALID_VALUE, "range is negative");
  return range > 0 ? ctx.shared().display_lists.generate_range(range) : 0;
}

void delete_lists(Context& ctx, GLuint list, GLsizei range) {
  if (range < 0) return ctx.error(GL_INVALID_VALUE, "range is negative");
  if (range == 0) return;
  const auto last = static_cast<GLuint>(std::min<uint64_t>(uint64_t{list} + range - 1, UINT32_MAX));
  NameTable<DisplayList>& lists = ctx.shared().display_lists;
  for (const GLuint name : lists.names_between(list, last)) lists.remove(name);
}

GLboolean is_list(Context& ctx, GLuint list) { return to_boolean(ctx.shared().display_lists.is_reserved(list)); }

void new_list(Context& ctx, GLuint list, GLenum mode) {
  if (list == 0) return ctx.error(GL_INVALID_VALUE, "list is 0");
  if (!is_among(mode, {GL_COMPILE, GL_COMPILE_AND_EXECUTE}))
    return ctx.error(GL_INVALID_ENUM, "mode is not a way to compile");
  if (legacy::state_of(ctx).compiler) return ctx.error(GL_INVALID_OPERATION, "another list is being compiled");
  legacy::state_of(ctx).compiler = std::make_unique<legacy::ListCompiler>(ctx, list, mode);
  ctx.set_gates(mode == GL_COMPILE ? kCompilingList | kCompileOnly : kCompilingList, true);
}

void end_list(Context& ctx) {
  const std::unique_ptr<legacy::ListCompiler> compiler = std::move(legacy::state_of(ctx).compiler);
  if (!compiler) return ctx.error(GL_INVALID_OPERATION, "no list is being compiled");
  ctx.set_gates(kCompilingList | kCompileOnly, false);
  const GLuint name = compiler->name();
  ctx.shared().display_lists.replace(name, compiler->finish());
}

void call_list(Context& ctx, GLuint list) { legacy::execute_list(ctx, list); }

void call_lists(Context& ctx, GLsizei n, GLenum type, const void* lists) {
  if (!is_list_name_type(type)) return ctx.error(GL_INVALID_ENUM, "type is not a type of list names");
  if (n < 0) return ctx.error(GL_INVALID_VALUE, "n is negative");
  execute_lists(ctx, read_list_names(n, type, lists));
}

void record_call_lists(Context& ctx, GLsizei n, GLenum type, const void* lists) {
  if (!is_list_name_type(type) || n < 0) return record_call(ctx, Gating::kPerVertex, &call_lists, n, type, nullptr);
  record_call(ctx, Gating::kPerVertex, &execute_lists, read_list_names(n, type, lists));
}

void list_base(Context& ctx, GLuint base) { legacy::state_of(ctx).list_base = base; }

}  // namespace penumbra::api

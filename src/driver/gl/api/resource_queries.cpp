// The queries of a program's resources: those of GL 4.6, section 7.3.1.1, and the older ones, which stand for them.
#include <algorithm>
#include <span>

#include "api/program_resources.hpp"
#include "api/strings.hpp"
#include "state/enumerants.hpp"
#include "state/joined_program.hpp"
#include "state/limits.hpp"

namespace penumbra::api {
namespace {

std::optional<ProgramResource> find_resource(Context& ctx, GLuint program, GLenum interface, GLuint index) {
  const std::optional<ResourceList> list = ResourceList::find(ctx, program, interface);
  return list ? list->require(ctx, index) : std::nullopt;
}

bool check_has_names(Context& ctx, GLenum interface) {
  return !is_among(interface, {GL_ATOMIC_COUNTER_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER}) ||
         ctx.fail(GL_INVALID_ENUM, "the resources of the interface have no names");
}

// Without a location after an error, or if the program lacks `stage`.
ProgramResource locate_resource(Context& ctx, GLuint program, GLenum interface, const GLchar* name,
                                std::optional<ir::Stage> stage = {}) {
  const std::shared_ptr<LoadedProgram> linked = find_linked_program(ctx, program);
  const std::optional<ResourceList> list = linked ? ResourceList::find(ctx, program, interface) : std::nullopt;
  return list && (!stage || linked->interface().shader(*stage)) ? list->locate(given_string(name)) : ProgramResource();
}

void describe_active_variable(Context& ctx, GLuint program, GLenum interface, GLuint index, GLsizei capacity,
                              GLsizei* length, GLint* size, GLenum* type, GLchar* name) {
  const std::optional<ProgramResource> resource = find_resource(ctx, program, interface, index);
  if (!resource || !return_string(ctx, resource->listed_name(), capacity, length, name)) return;
  if (size) *size = resource->array_size;
  if (type) *type = static_cast<GLenum>(resource->type);
}

// Pairs of an older command's name for a property, and the property.
using Synonyms = std::initializer_list<std::pair<GLenum, GLenum>>;

// GL_NONE after an error.
GLenum translate_pname(Context& ctx, Synonyms synonyms, GLenum pname) {
  const auto* found = std::ranges::find(synonyms, pname, &std::pair<GLenum, GLenum>::first);
  return found != synonyms.end() ? found->second
                                 : ctx.fail(GL_INVALID_ENUM, "pname is not a parameter of this kind of resource");
}

void answer_block(Context& ctx, GLuint program, GLenum interface, GLuint index, Synonyms synonyms, GLenum pname,
                  GLint* out) {
  const std::optional<ProgramResource> resource = find_resource(ctx, program, interface, index);
  if (!resource) return;
  if (const GLenum property = translate_pname(ctx, synonyms, pname))
    std::ranges::copy(resource->values_of(property), out);
}

}  // namespace

void get_program_interfaceiv(Context& ctx, GLuint program, GLenum interface, GLenum pname, GLint* out) {
  const std::optional<ResourceList> list = ResourceList::find(ctx, program, interface);
  if (!list) return;
  if (pname == GL_ACTIVE_RESOURCES) return void(*out = list->count());
  const GLenum property = translate_pname(ctx,
                                          {{GL_MAX_NAME_LENGTH, GL_NAME_LENGTH},
                                           {GL_MAX_NUM_ACTIVE_VARIABLES, GL_NUM_ACTIVE_VARIABLES},
                                           {GL_MAX_NUM_COMPATIBLE_SUBROUTINES, GL_NUM_COMPATIBLE_SUBROUTINES}},
                                          pname);
  if (property != GL_NONE && check_resource_property(ctx, interface, property)) *out = list->largest(property);
}

GLuint get_program_resource_index(Context& ctx, GLuint program, GLenum interface, const GLchar* name) {
  const std::optional<ResourceList> list = ResourceList::find(ctx, program, interface);
  return list && check_has_names(ctx, interface) ? list->index_of(given_string(name)) : GL_INVALID_INDEX;
}

void get_program_resource_name(Context& ctx, GLuint program, GLenum interface, GLuint index, GLsizei capacity,
                               GLsizei* length, GLchar* name) {
  if (check_has_names(ctx, interface))
    describe_active_variable(ctx, program, interface, index, capacity, length, nullptr, nullptr, name);
}

void get_program_resourceiv(Context& ctx, GLuint program, GLenum interface, GLuint index, GLsizei property_count,
                            const GLenum* properties, GLsizei capacity, GLsizei* length, GLint* out) {
  const std::optional<ProgramResource> resource = find_resource(ctx, program, interface, index);
  if (!resource) return;
  if (property_count <= 0 || capacity < 0)
    return ctx.error(GL_INVALID_VALUE, "there are no properties, or bufSize is negative");
  std::vector<GLint> values;
  for (const GLenum property : std::span(properties, property_count)) {
    if (!check_resource_property(ctx, interface, property)) return;
    std::ranges::copy(resource->values_of(property), std::back_inserter(values));
  }
  const auto count = std::min(capacity, static_cast<GLsizei>(values.size()));
  std::copy_n(values.begin(), count, out);
  if (length) *length = count;
}

GLint get_program_resource_location(Context& ctx, GLuint program, GLenum interface, const GLchar* name) {
  if (is_among(interface, {GL_UNIFORM, GL_PROGRAM_INPUT, GL_PROGRAM_OUTPUT}) || is_of_subroutine_uniforms(interface))
    return locate_resource(ctx, program, interface, name).location;
  if (find_linked_program(ctx, program)) ctx.error(GL_INVALID_ENUM, "the resources of the interface have no locations");
  return -1;
}

GLint get_program_resource_location_index(Context& ctx, GLuint program, GLenum interface, const GLchar* name) {
  if (interface == GL_PROGRAM_OUTPUT) return locate_resource(ctx, program, interface, name).location_index;
  if (find_linked_program(ctx, program)) ctx.error(GL_INVALID_ENUM, "programInterface is not GL_PROGRAM_OUTPUT");
  return -1;
}

GLint get_uniform_location(Context& ctx, GLuint program, const GLchar* name) {
  return locate_resource(ctx, program, GL_UNIFORM, name).location;
}

GLint get_attrib_location(Context& ctx, GLuint program, const GLchar* name) {
  return locate_resource(ctx, program, GL_PROGRAM_INPUT, name, ir::Stage::kVertex).location;
}

GLint get_frag_data_location(Context& ctx, GLuint program, const GLchar* name) {
  return locate_resource(ctx, program, GL_PROGRAM_OUTPUT, name, ir::Stage::kFragment).location;
}

GLint get_frag_data_index(Context& ctx, GLuint program, const GLchar* name) {
  return get_program_resource_location_index(ctx, program, GL_PROGRAM_OUTPUT, name);
}

void get_active_attrib(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length, GLint* size,
                       GLenum* type, GLchar* name) {
  const std::shared_ptr<ProgramObject> found = find_program(ctx, program);
  if (!found) return;
  if (!interface_of(*found).shader(ir::Stage::kVertex))
    return ctx.error(GL_INVALID_VALUE, "the program has no linked vertex shader");
  // Programs look for an array of attributes by its bare name.
  const std::optional<ProgramResource> input = find_resource(ctx, program, GL_PROGRAM_INPUT, index);
  if (!input || !return_string(ctx, input->name, capacity, length, name)) return;
  if (size) *size = input->array_size;
  if (type) *type = static_cast<GLenum>(input->type);
}

void get_active_uniform(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length, GLint* size,
                        GLenum* type, GLchar* name) {
  describe_active_variable(ctx, program, GL_UNIFORM, index, capacity, length, size, type, name);
}

void get_transform_feedback_varying(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length,
                                    GLsizei* size, GLenum* type, GLchar* name) {
  describe_active_variable(ctx, program, GL_TRANSFORM_FEEDBACK_VARYING, index, capacity, length, size, type, name);
}

void get_active_uniform_name(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length,
                             GLchar* name) {
  get_program_resource_name(ctx, program, GL_UNIFORM, index, capacity, length, name);
}

void get_active_uniform_block_name(Context& ctx, GLuint program, GLuint index, GLsizei capacity, GLsizei* length,
                                   GLchar* name) {
  get_program_resource_name(ctx, program, GL_UNIFORM_BLOCK, index, capacity, length, name);
}

GLuint get_uniform_block_index(Context& ctx, GLuint program, const GLchar* name) {
  return get_program_resource_index(ctx, program, GL_UNIFORM_BLOCK, name);
}

void get_uniform_indices(Context& ctx, GLuint program, GLsizei count, const GLchar* const* names, GLuint* out) {
  const std::optional<ResourceList> list = ResourceList::find(ctx, program, GL_UNIFORM);
  if (!list) return;
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "uniformCount is negative");
  for (GLsizei i = 0; i < count; ++i) out[i] = list->index_of(given_string(names[i]));
}

void get_active_uniformsiv(Context& ctx, GLuint program, GLsizei count, const GLuint* indices, GLenum pname,
                           GLint* out) {
  if (count < 0) return ctx.error(GL_INVALID_VALUE, "uniformCount is negative");
  const std::optional<ResourceList> list = ResourceList::find(ctx, program, GL_UNIFORM);
  if (!list ||
      !std::all_of(indices, indices + count, [&](GLuint index) { return list->require(ctx, index).has_value(); }))
    return;
  const GLenum property = translate_pname(ctx,
                                          {{GL_UNIFORM_ARRAY_STRIDE, GL_ARRAY_STRIDE},
                                           {GL_UNIFORM_BLOCK_INDEX, GL_BLOCK_INDEX},
                                           {GL_UNIFORM_IS_ROW_MAJOR, GL_IS_ROW_MAJOR},
                                           {GL_UNIFORM_MATRIX_STRIDE, GL_MATRIX_STRIDE},
                                           {GL_UNIFORM_NAME_LENGTH, GL_NAME_LENGTH},
                                           {GL_UNIFORM_OFFSET, GL_OFFSET},
                                           {GL_UNIFORM_SIZE, GL_ARRAY_SIZE},
                                           {GL_UNIFORM_TYPE, GL_TYPE},
                                           {GL_UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX, GL_ATOMIC_COUNTER_BUFFER_INDEX}},
                                          pname);
  for (GLsizei i = 0; i < count && property != GL_NONE; ++i)
    out[i] = list->at(indices[i]).value_or(ProgramResource()).values_of(property).front();
}

void get_active_uniform_blockiv(Context& ctx, GLuint program, GLuint index, GLenum pname, GLint* out) {
  answer_block(ctx, program, GL_UNIFORM_BLOCK, index,
               {{GL_UNIFORM_BLOCK_BINDING, GL_BUFFER_BINDING},
                {GL_UNIFORM_BLOCK_DATA_SIZE, GL_BUFFER_DATA_SIZE},
                {GL_UNIFORM_BLOCK_NAME_LENGTH, GL_NAME_LENGTH},
                {GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, GL_NUM_ACTIVE_VARIABLES},
                {GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, GL_ACTIVE_VARIABLES},
                {GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER, GL_REFERENCED_BY_VERTEX_SHADER},
                {GL_UNIFORM_BLOCK_REFERENCED_BY_TESS_CONTROL_SHADER, GL_REFERENCED_BY_TESS_CONTROL_SHADER},
                {GL_UNIFORM_BLOCK_REFERENCED_BY_TESS_EVALUATION_SHADER, GL_REFERENCED_BY_TESS_EVALUATION_SHADER},
                {GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER, GL_REFERENCED_BY_GEOMETRY_SHADER},
                {GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER, GL_REFERENCED_BY_FRAGMENT_SHADER},
                {GL_UNIFORM_BLOCK_REFERENCED_BY_COMPUTE_SHADER, GL_REFERENCED_BY_COMPUTE_SHADER}},
               pname, out);
}

void get_active_atomic_counter_bufferiv(Context& ctx, GLuint program, GLuint index, GLenum pname, GLint* out) {
  answer_block(
      ctx, program, GL_ATOMIC_COUNTER_BUFFER, index,
      {{GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_BUFFER_BINDING},
       {GL_ATOMIC_COUNTER_BUFFER_DATA_SIZE, GL_BUFFER_DATA_SIZE},
       {GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS, GL_NUM_ACTIVE_VARIABLES},
       {GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES, GL_ACTIVE_VARIABLES},
       {GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_VERTEX_SHADER, GL_REFERENCED_BY_VERTEX_SHADER},
       {GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TESS_CONTROL_SHADER, GL_REFERENCED_BY_TESS_CONTROL_SHADER},
       {GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TESS_EVALUATION_SHADER, GL_REFERENCED_BY_TESS_EVALUATION_SHADER},
       {GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_GEOMETRY_SHADER, GL_REFERENCED_BY_GEOMETRY_SHADER},
       {GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_FRAGMENT_SHADER, GL_REFERENCED_BY_FRAGMENT_SHADER},
       {GL_ATOMIC_COUNTER_BUFFER_REFERENCED_BY_COMPUTE_SHADER, GL_REFERENCED_BY_COMPUTE_SHADER}},
      pname, out);
}

void uniform_block_binding(Context& ctx, GLuint program, GLuint index, GLuint binding) {
  if (!find_resource(ctx, program, GL_UNIFORM_BLOCK, index)) return;
  if (binding >= kMaxUniformBufferBindings)
    return ctx.error(GL_INVALID_VALUE, "the binding is not less than GL_MAX_UNIFORM_BUFFER_BINDINGS");
  find_linked_program(ctx, program)->block_bindings[index] = binding;
  if (ctx.programs().active) gather_parts(*ctx.programs().active);
  ctx.touch(kDirtyBufferRanges);
}

}  // namespace penumbra::api

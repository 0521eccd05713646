#include "api/program_resources.hpp"

#include <algorithm>
#include <bit>

#include "state/enumerants.hpp"

namespace penumbra::api {
namespace {

// All stages' subroutines count as one kind, and so do their subroutine uniforms.
constexpr std::array<GLenum, 11> kKinds{GL_UNIFORM,
                                        GL_BUFFER_VARIABLE,
                                        GL_PROGRAM_INPUT,
                                        GL_PROGRAM_OUTPUT,
                                        GL_TRANSFORM_FEEDBACK_VARYING,
                                        GL_UNIFORM_BLOCK,
                                        GL_SHADER_STORAGE_BLOCK,
                                        GL_ATOMIC_COUNTER_BUFFER,
                                        GL_TRANSFORM_FEEDBACK_BUFFER,
                                        GL_VERTEX_SUBROUTINE,
                                        GL_VERTEX_SUBROUTINE_UNIFORM};

// A bit for each of kKinds.
constexpr unsigned kUniforms = 1, kBufferVariables = 2, kInputs = 4, kOutputs = 8, kFeedback = 16, kBlocks = 32 | 64,
                   kCounterBuffers = 128, kFeedbackBuffers = 256, kSubroutineUniforms = 1024;
constexpr unsigned kMembers = kUniforms | kBufferVariables, kEnds = kInputs | kOutputs,
                   kBuffers = kBlocks | kCounterBuffers;

int kind_of(GLenum interface) {
  return index_in(kKinds, is_of_subroutines(interface)           ? GL_VERTEX_SUBROUTINE
                          : is_of_subroutine_uniforms(interface) ? GL_VERTEX_SUBROUTINE_UNIFORM
                                                                 : interface);
}

struct Property {
  GLenum name;
  unsigned kinds;
  GLint ProgramResource::* member = nullptr;
};

// GL 4.6, table 7.2. The row of the vertex shader stands for all stages.
constexpr auto kProperties = std::to_array<Property>({
    {GL_NAME_LENGTH, ~(kCounterBuffers | kFeedbackBuffers)},
    {GL_TYPE, kMembers | kEnds | kFeedback, &ProgramResource::type},
    {GL_ARRAY_SIZE, kMembers | kEnds | kFeedback | kSubroutineUniforms, &ProgramResource::array_size},
    {GL_OFFSET, kMembers | kFeedback, &ProgramResource::offset},
    {GL_BLOCK_INDEX, kMembers, &ProgramResource::block},
    {GL_ARRAY_STRIDE, kMembers, &ProgramResource::array_stride},
    {GL_MATRIX_STRIDE, kMembers, &ProgramResource::matrix_stride},
    {GL_IS_ROW_MAJOR, kMembers, &ProgramResource::is_row_major},
    {GL_ATOMIC_COUNTER_BUFFER_INDEX, kUniforms, &ProgramResource::atomic_buffer},
    {GL_TOP_LEVEL_ARRAY_SIZE, kBufferVariables, &ProgramResource::top_level_array_size},
    {GL_TOP_LEVEL_ARRAY_STRIDE, kBufferVariables, &ProgramResource::top_level_array_stride},
    {GL_LOCATION, kUniforms | kEnds | kSubroutineUniforms, &ProgramResource::location},
    {GL_LOCATION_INDEX, kOutputs, &ProgramResource::location_index},
    {GL_LOCATION_COMPONENT, kEnds, &ProgramResource::component},
    {GL_IS_PER_PATCH, kEnds, &ProgramResource::is_per_patch},
    {GL_BUFFER_BINDING, kBuffers | kFeedbackBuffers, &ProgramResource::binding},
    {GL_BUFFER_DATA_SIZE, kBuffers, &ProgramResource::data_size},
    {GL_NUM_ACTIVE_VARIABLES, kBuffers | kFeedbackBuffers},
    {GL_ACTIVE_VARIABLES, kBuffers | kFeedbackBuffers},
    {GL_NUM_COMPATIBLE_SUBROUTINES, kSubroutineUniforms},
    {GL_COMPATIBLE_SUBROUTINES, kSubroutineUniforms},
    {GL_TRANSFORM_FEEDBACK_BUFFER_INDEX, kFeedback, &ProgramResource::feedback_buffer},
    {GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE, kFeedbackBuffers, &ProgramResource::feedback_stride},
    {GL_REFERENCED_BY_VERTEX_SHADER, kMembers | kEnds | kBuffers},
});

bool asks_of_stage(GLenum property) { return property - GL_REFERENCED_BY_VERTEX_SHADER < glsl::kStages; }

// Null for a name that is none.
const Property* find_property(GLenum name) {
  const auto* found =
      std::ranges::find(kProperties, asks_of_stage(name) ? GL_REFERENCED_BY_VERTEX_SHADER : name, &Property::name);
  return found == kProperties.end() ? nullptr : found;
}

GLint as_int(size_t value) { return static_cast<GLint>(value); }

template <typename Variable>
ProgramResource describe_variable(const Variable& variable) {
  ProgramResource resource{variable.name, variable.array_size > 0 && !variable.name.empty(), GL_NONE,
                           as_int(std::max(variable.array_size, 1U))};
  if constexpr (requires { variable.type; }) resource.type = as_int(type_enumerant(variable.type));
  if constexpr (requires { variable.location; }) resource.location = variable.location;
  return resource;
}

ProgramResource describe_uniform(const glsl::Uniform& uniform) {
  ProgramResource resource = describe_variable(uniform);
  if (uniform.is_unsized) resource.is_array = !uniform.name.empty(), resource.array_size = 0;
  resource.stages = uniform.stages;
  resource.block = uniform.block;
  resource.atomic_buffer = uniform.atomic_buffer;
  if (uniform.block < 0 && uniform.atomic_buffer < 0) return resource;
  resource.offset = as_int(uniform.byte_offset);
  resource.array_stride = as_int(uniform.array_stride_bytes);
  resource.matrix_stride = as_int(uniform.matrix_stride_bytes);
  resource.is_row_major = uniform.row_major && uniform.type.is_matrix();
  resource.top_level_array_size = as_int(uniform.top_level_array_size);
  resource.top_level_array_stride = as_int(uniform.top_level_array_stride_bytes);
  return resource;
}

ProgramResource describe_end(const glsl::LinkedProgram& program, bool is_output, GLuint index) {
  const glsl::InterfaceVariable& variable = (is_output ? program.outputs : program.inputs)[index];
  unsigned stages = 0;
  for (int stage = 0; stage < glsl::kStages; ++stage)
    stages |= static_cast<unsigned>(program.shaders[stage] != nullptr) << stage;
  ProgramResource resource = describe_variable(variable);
  resource.stages = static_cast<glsl::StageBits>(is_output ? std::bit_floor(stages) : stages & -stages);
  resource.location_stride = variable.location_stride;
  resource.component = variable.component;
  resource.is_per_patch = variable.patch;
  if (is_output && variable.location >= 0 && program.shader(ir::Stage::kFragment))
    resource.location_index = variable.index;
  return resource;
}

ProgramResource describe_block(const glsl::Block& block, GLuint binding) {
  return {.name = block.name,
          .binding = as_int(binding),
          .data_size = as_int(block.size_bytes),
          .stages = block.stages,
          .members = {block.members.begin(), block.members.end()}};
}

std::vector<uint32_t> used_feedback_buffers(const glsl::LinkedProgram& program) {
  std::vector<uint32_t> buffers;
  for (uint32_t buffer = 0; buffer < program.feedback_buffers.size(); ++buffer)
    if (program.feedback_buffers[buffer].stride_bytes != 0) buffers.push_back(buffer);
  return buffers;
}

ProgramResource describe_feedback_varying(const glsl::LinkedProgram& program, const glsl::FeedbackVarying& varying) {
  if (varying.slots.empty()) return {.name = varying.name, .array_size = as_int(varying.array_size)};
  const std::vector<uint32_t> buffers = used_feedback_buffers(program);
  ProgramResource resource = describe_variable(varying);
  resource.is_array = false;  // It is listed as it was given.
  resource.offset = as_int(varying.byte_offset);
  resource.feedback_buffer = as_int(std::ranges::find(buffers, varying.buffer) - buffers.begin());
  return resource;
}

ProgramResource describe_feedback_buffer(const glsl::LinkedProgram& program, uint32_t buffer) {
  ProgramResource resource{.binding = as_int(buffer),
                           .feedback_stride = as_int(program.feedback_buffers[buffer].stride_bytes)};
  for (size_t index = 0; index < program.feedback.size(); ++index)
    if (program.feedback[index].buffer == buffer && !program.feedback[index].slots.empty())
      resource.members.push_back(as_int(index));
  return resource;
}

}  // namespace

std::vector<GLint> ProgramResource::values_of(GLenum property) const {
  if (asks_of_stage(property)) return {stages >> (property - GL_REFERENCED_BY_VERTEX_SHADER) & 1};
  if (property == GL_NAME_LENGTH) return {as_int(listed_name().size() + 1)};
  if (is_among(property, {GL_NUM_ACTIVE_VARIABLES, GL_NUM_COMPATIBLE_SUBROUTINES})) return {as_int(members.size())};
  const auto member = find_property(property)->member;
  return member ? std::vector{this->*member} : members;
}

bool check_resource_property(Context& ctx, GLenum interface, GLenum property) {
  const Property* found = find_property(property);
  if (!found) return ctx.fail(GL_INVALID_ENUM, "the name is not that of a property of resources");
  return found->kinds >> kind_of(interface) & 1 ||
         ctx.fail(GL_INVALID_OPERATION, "the resources of the interface have no such property");
}

std::optional<ResourceList> ResourceList::find(Context& ctx, GLuint program_name, GLenum interface) {
  const std::shared_ptr<ProgramObject> program = find_program(ctx, program_name);
  if (!program) return std::nullopt;
  if (kind_of(interface) >= 0 && (!ctx.is_es() || kind_of(interface) < kind_of(GL_TRANSFORM_FEEDBACK_BUFFER)))
    return ResourceList(*program, interface);
  ctx.error(GL_INVALID_ENUM, "programInterface is not an interface of programs");
  return std::nullopt;
}

ResourceList::ResourceList(const ProgramObject& program, GLenum interface)
    : loaded_(program.linked), linked_(&interface_of(program)), interface_(interface) {}

GLuint ResourceList::size() const {
  const glsl::LinkedProgram& program = *linked_;
  if (is_of_subroutines(interface_)) return program.subroutines[interface_ - GL_VERTEX_SUBROUTINE].functions.size();
  if (is_of_subroutine_uniforms(interface_))
    return program.subroutines[interface_ - GL_VERTEX_SUBROUTINE_UNIFORM].uniforms.size();
  if (interface_ == GL_TRANSFORM_FEEDBACK_BUFFER) return used_feedback_buffers(program).size();
  return std::array{program.uniforms.size(),       program.buffer_variables.size(), program.inputs.size(),
                    program.outputs.size(),        program.feedback.size(),         program.blocks.size(),
                    program.storage_blocks.size(), program.atomic_buffers.size()}[kind_of(interface_)];
}

std::optional<ProgramResource> ResourceList::at(GLuint index) const {
  if (index >= size()) return std::nullopt;
  const glsl::LinkedProgram& program = *linked_;
  switch (interface_) {
    case GL_UNIFORM:
      return describe_uniform(program.uniforms[index]);
    case GL_BUFFER_VARIABLE:
      return describe_uniform(program.buffer_variables[index]);
    case GL_PROGRAM_INPUT:
    case GL_PROGRAM_OUTPUT:
      return describe_end(program, interface_ == GL_PROGRAM_OUTPUT, index);
    case GL_TRANSFORM_FEEDBACK_VARYING:
      return describe_feedback_varying(program, program.feedback[index]);
    case GL_UNIFORM_BLOCK:
      return describe_block(program.blocks[index], loaded_->block_bindings[index]);
    case GL_SHADER_STORAGE_BLOCK:
      return describe_block(program.storage_blocks[index], loaded_->storage_bindings[index]);
    case GL_ATOMIC_COUNTER_BUFFER:
      return describe_block(program.atomic_buffers[index], program.atomic_buffers[index].binding);
    case GL_TRANSFORM_FEEDBACK_BUFFER:
      return describe_feedback_buffer(program, used_feedback_buffers(program)[index]);
    default:
      break;
  }
  if (is_of_subroutines(interface_)) {
    const std::string& name = program.subroutines[interface_ - GL_VERTEX_SUBROUTINE].functions[index];
    return name.empty() ? std::nullopt : std::optional(ProgramResource{name});
  }
  const glsl::SubroutineUniform& uniform =
      program.subroutines[interface_ - GL_VERTEX_SUBROUTINE_UNIFORM].uniforms[index];
  ProgramResource resource = describe_variable(uniform);
  resource.members.assign(uniform.compatibles.begin(), uniform.compatibles.end());
  return resource;
}

std::optional<ProgramResource> ResourceList::require(Context& ctx, GLuint index) const {
  std::optional<ProgramResource> resource = at(index);
  if (!resource) ctx.error(GL_INVALID_VALUE, "the program has nothing active of that kind at that index");
  return resource;
}

GLuint ResourceList::index_of_exactly(std::string_view name) const {
  if (name.empty() || !loaded_) return GL_INVALID_INDEX;
  if (interface_ == GL_UNIFORM) return loaded_->find_uniform(name);
  for (GLuint index = 0, end = size(); index < end; ++index) {
    const std::optional<ProgramResource> resource = at(index);
    const bool is_marker = interface_ == GL_TRANSFORM_FEEDBACK_VARYING && linked_->feedback[index].slots.empty();
    if (resource && resource->name == name && !is_marker) return index;
  }
  return GL_INVALID_INDEX;
}

GLuint ResourceList::index_of(std::string_view name) const {
  if (const GLuint index = index_of_exactly(name); index != GL_INVALID_INDEX) return index;
  const ElementName wanted(name);
  const GLuint index = wanted.element == 0U ? index_of_exactly(wanted.base) : GL_INVALID_INDEX;
  if (at(index).value_or(ProgramResource()).is_array) return index;
  // The elements of an array of blocks are listed apart.
  const bool is_of_blocks = kBlocks >> kind_of(interface_) & 1;
  return is_of_blocks ? index_of_exactly(std::string(name) + "[0]") : GL_INVALID_INDEX;
}

ProgramResource ResourceList::locate(std::string_view name) const {
  if (std::optional<ProgramResource> whole = at(index_of_exactly(name))) return std::move(*whole);
  const ElementName wanted(name);
  ProgramResource array = at(index_of_exactly(wanted.base)).value_or(ProgramResource());
  if (!wanted.element || !array.is_array || array.location < 0 ||
      *wanted.element >= static_cast<uint32_t>(array.array_size))
    return {};
  array.location += as_int(*wanted.element) * array.location_stride;
  return array;
}

GLint ResourceList::count() const {
  if (!is_of_subroutines(interface_)) return as_int(size());
  const std::vector<std::string>& names = linked_->subroutines[interface_ - GL_VERTEX_SUBROUTINE].functions;
  return as_int(names.size() - std::ranges::count(names, ""));
}

GLint ResourceList::largest(GLenum property) const {
  GLint largest = 0;
  for (GLuint index = 0, end = size(); index < end; ++index)
    if (const std::optional<ProgramResource> resource = at(index))
      largest = std::max(largest, resource->values_of(property).front());
  return largest;
}

}  // namespace penumbra::api

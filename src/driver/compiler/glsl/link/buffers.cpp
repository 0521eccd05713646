// Uniform blocks, storage blocks and buffers of atomic counters: GL 4.6, sections 7.3.1.1 and 7.6 to 7.8.
#include <algorithm>
#include <map>
#include <string>

#include "glsl/limits.hpp"
#include "glsl/link/uniforms.hpp"

namespace penumbra::glsl {
namespace {

// In words. Where SPIR-V gives a stride, a buffer need not hold the padding after the last element or column.
uint32_t needed_size(const Type& type, Form form, Packing& packing) {
  if (type.is_struct() && !type.members.empty()) {
    const auto last = static_cast<uint32_t>(type.members.size() - 1);
    const Type& member = *type.members[last].type;
    const Form inner = form_of_member(type, last, form);
    const uint32_t needed = needed_size(member, inner, packing);
    const uint32_t start = packing.member_offset(type, last, form);
    bool ends_last = needed < packing.size(member, inner);
    for (uint32_t other = 0; other < last && ends_last; ++other)
      ends_last = packing.member_offset(type, other, form) < start;
    if (ends_last) return start + needed;
  } else if (type.is_array() && type.stride_bytes != 0 && type.length > 0) {
    return packing.size(type, form) - packing.stride(type, form) + needed_size(*type.element, form, packing);
  } else if (type.is_matrix() && form.matrix_stride != 0) {
    const uint32_t components = form.row_major ? type.value.columns : type.value.rows;
    return packing.size(type, form) - form.matrix_stride + components * type.value.component_words();
  }
  return packing.size(type, form);
}

struct Limits {
  std::string_view what;
  int in_stage;
  int combined;
};

// Fails if a stage, or all of them together, use too many. `count` says how many one record stands for.
template <typename Records, typename Count>
void check_counts(const Records& records, const Limits& limits, const Count& count) {
  int64_t combined = 0;
  for (int s = 0; s < kStages; ++s) {
    const auto stage = static_cast<ir::Stage>(s);
    int64_t used = 0;
    for (const auto& record : records) used += count(record, stage_bit(stage));
    if (used > limits.in_stage)
      fail_link("the ", stage_name(stage), " shader uses ", used, " ", limits.what, ", over the limit of ",
                limits.in_stage);
    combined += used;
  }
  if (combined > limits.combined) fail_link("the program exceeds the limit of ", limits.combined, " ", limits.what);
}

uint32_t elements_in_stage(const SharedGlobal& shared, StageBits stage) {
  return (shared.users & stage) != 0 ? shared.global->type->element_count() : 0;
}

// "[1][2]" for an element of an array of arrays.
std::string subscripts_of(const Type& type, uint32_t element) {
  if (!type.is_array()) return {};
  const uint32_t inner = type.element->element_count();
  return concat("[", element / inner, "]", subscripts_of(*type.element, element % inner));
}

void list_member(const Type& type, std::string name, Form form, uint32_t offset, const Uniform& common,
                 Packing& packing, std::vector<Uniform>& listed) {
  for (NamedPart& part : packing.named_parts(type, std::move(name), form, offset)) {
    Uniform& uniform = listed.emplace_back(common);
    const Type& base = part.type->without_array();
    uniform.name = std::move(part.name);
    uniform.type = base.value;
    uniform.array_size = part.type->length;
    uniform.is_unsized = part.type->is_runtime_sized;
    uniform.byte_offset = part.offset * kBytesPerWord;
    if (part.type->is_array()) uniform.array_stride_bytes = packing.stride(*part.type, part.form) * kBytesPerWord;
    if (base.is_matrix()) uniform.matrix_stride_bytes = Packing::matrix_stride(base, part.form) * kBytesPerWord;
    uniform.row_major = base.is_matrix() && part.form.row_major;
  }
}

// Of an array of structures or arrays directly in a storage block, only the first element is listed.
void list_members(const Global& block, StageBits stages, Packing& packing, std::vector<Uniform>& listed) {
  const Type& type = block.type->without_array();
  for (uint32_t i = 0; i < type.members.size(); ++i) {
    const Type* part = type.members[i].type;
    const Form form = form_of_member(type, i, form_of_block(block));
    std::string name = block.name.empty() ? concat(type.members[i].name) : concat(type.name, ".", type.members[i].name);
    Uniform common{.stages = stages, .block = block.first_block};
    if (block.storage == Storage::kBuffer && part->is_array() && !part->element->is_basic()) {
      common.top_level_array_size = part->length;
      common.top_level_array_stride_bytes = packing.stride(*part, form) * kBytesPerWord;
      name += "[0]";
      part = part->element;
    }
    list_member(*part, std::move(name), form, packing.member_offset(type, i, form_of_block(block)), common, packing,
                listed);
  }
}

void add_indices(std::vector<uint32_t>& indices, size_t first, size_t end) {
  for (size_t i = first; i < end; ++i) indices.push_back(static_cast<uint32_t>(i));
}

}  // namespace

void link_blocks(std::span<const SharedGlobal> blocks, Storage storage, Packing& packing, LinkedProgram& program) {
  const bool is_uniform = storage == Storage::kUniform;
  const Limits limits = is_uniform ? Limits{"uniform blocks", kMaxStageUniformBlocks, kMaxCombinedUniformBlocks}
                                   : Limits{"storage blocks", kMaxStageStorageBlocks, kMaxCombinedShaderStorageBlocks};
  const uint32_t most_bytes = is_uniform ? kMaxUniformBlockSize : kMaxShaderStorageBlockSize;
  std::vector<Block>& listed = is_uniform ? program.blocks : program.storage_blocks;
  std::vector<Uniform>& members = is_uniform ? program.uniforms : program.buffer_variables;
  check_counts(blocks, limits, elements_in_stage);
  int64_t spare = limits.combined;
  for (const SharedGlobal& shared : blocks) spare -= elements_in_stage(shared, shared.users);
  for (const auto& [block, users] : blocks) {
    const Type& type = block->type->without_array();
    const uint32_t bytes = packing.size(type, form_of_block(*block)) * kBytesPerWord;
    const uint32_t elements = block->type->element_count();
    // A block that nothing uses is listed too, unless it would take the program past a limit.
    if (users == 0 && (block->block_layout == BlockLayout::kPacked || bytes > most_bytes || (spare -= elements) < 0))
      continue;
    if (bytes > most_bytes)
      fail_link(is_uniform ? "uniform" : "storage", " block '", type.name, "' exceeds the limit of ", most_bytes,
                " bytes");
    block->first_block = static_cast<int>(listed.size());
    const size_t first_member = members.size();
    list_members(*block, users, packing, members);
    const uint32_t needed_bytes = std::min(bytes, needed_size(type, form_of_block(*block), packing) * kBytesPerWord);
    Block element{.size_bytes = (needed_bytes + 15) / 16 * 16, .stages = users};
    add_indices(element.members, first_member, members.size());
    for (uint32_t i = 0; i < elements; ++i) {
      element.name = concat(type.name, subscripts_of(*block->type, i));
      element.binding = block->placement.binding < 0 ? 0 : block->placement.binding + i;
      listed.push_back(element);
    }
  }
}

void link_counters(std::span<const SharedGlobal> counters, Packing& packing, LinkedProgram& program) {
  check_counts(counters, {"atomic counters", kMaxStageAtomicCounters, kMaxCombinedAtomicCounters}, elements_in_stage);
  std::multimap<std::pair<int, int>, SharedGlobal> by_place;
  for (const SharedGlobal& shared : counters)
    by_place.emplace(std::pair(shared.global->placement.binding, shared.global->placement.offset), shared);
  std::pair<int, int> end = {-1, 0};
  for (const auto& [place, shared] : by_place) {
    const auto& [counter, users] = shared;
    if (place < end) fail_link("atomic counter '", counter->name, "' overlaps another");
    end = {place.first, place.second + static_cast<int>(counter->type->words * kBytesPerWord)};
    if (users == 0) continue;
    const auto binding = static_cast<uint32_t>(place.first);
    if (program.atomic_buffers.empty() || program.atomic_buffers.back().binding != binding)
      program.atomic_buffers.push_back({.binding = binding});
    Block& buffer = program.atomic_buffers.back();
    buffer.size_bytes = end.second;
    buffer.stages |= users;
    counter->first_block = static_cast<int>(program.atomic_buffers.size() - 1);
    counter->word_offset = place.second / kBytesPerWord;
    const size_t first = program.uniforms.size();
    list_member(*counter->type, std::string(counter->name), {}, counter->word_offset,
                {.stages = users, .atomic_buffer = counter->first_block}, packing, program.uniforms);
    add_indices(buffer.members, first, program.uniforms.size());
  }
  check_counts(program.atomic_buffers,
               {"buffers of atomic counters", kMaxStageAtomicCounterBuffers, kMaxCombinedAtomicCounterBuffers},
               [](const Block& buffer, StageBits stage) { return (buffer.stages & stage) != 0 ? 1 : 0; });
}

}  // namespace penumbra::glsl

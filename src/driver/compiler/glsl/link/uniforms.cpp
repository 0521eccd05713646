// GL 4.6, sections 7.6 and 7.10 to 7.12.
#include "glsl/link/uniforms.hpp"

#include <algorithm>
#include <string>

#include "glsl/limits.hpp"
#include "glsl/link/location_pool.hpp"

namespace penumbra::glsl {
namespace {

bool is_shared_by_stages(const Global& global) {
  return global.storage == Storage::kUniform || global.storage == Storage::kBuffer;
}

// Each element of each basic or opaque type takes a location.
uint32_t uniform_location_count(const Global& uniform) {
  if (uniform.type->words > kMaxDeclaredUniformComponents) return kMostCountedWords;
  uint32_t count = 0;
  for_each_leaf(*uniform.type, [&](const Type&) { ++count; });
  return count;
}

// GLSL ES 1.00 lets a declaration that is not used differ, and 3.10 the members of a block.
void check_same_precision(const Global& earlier, const Global& later, const Language& language) {
  if (language.is_es100() ? !(earlier.used && later.used) : language.version >= 310 && later.is_block()) return;
  const auto precisions_of = [](const Global& global) {
    std::vector<Precision> precisions = {global.decorations.precision};
    for (const Member& member : global.type->without_array().members)
      precisions.push_back(member.decorations.precision);
    return precisions;
  };
  if (matching_types(*earlier.type, *later.type) && precisions_of(earlier) != precisions_of(later)) {
    fail_link("uniform '", later.interface_name(), "' has different precisions in the two stages");
  }
}

// GLSL ES 3.10 wants this of every member of a block, not only of its matrices.
void check_same_order(const Global& earlier, const Global& later) {
  const auto order_of = [](const Member& member) { return member.decorations.row_major; };
  if (later.is_block() && matching_types(*earlier.type, *later.type) &&
      !std::ranges::equal(earlier.type->without_array().members, later.type->without_array().members, {}, order_of,
                          order_of))
    fail_link("the declarations of block '", later.interface_name(), "' differ in row_major or column_major");
}

// In OpenGL ES a block counts against its stage's limit though nothing reads it, unless it is packed.
void check_declared_blocks(const LinkedStage& stage, Storage storage, std::string_view what, int limit) {
  int64_t count = 0;
  for (const Global& global : stage.globals) {
    if (global.storage == storage && global.is_block() && global.block_layout != BlockLayout::kPacked)
      count += global.type->element_count();
  }
  if (count > limit)
    fail_link("the ", stage_name(stage.stage), " shader declares ", count, " ", what, ", over the limit of ", limit);
}

StageBits stages_using(const Global& uniform, std::span<const LinkedStage> stages) {
  StageBits bits = 0;
  for (const LinkedStage& stage : stages) {
    const Global* own = stage.globals.counterpart(uniform, uniform.storage);
    if (own != nullptr && own->active) bits |= stage_bit(stage.stage);
  }
  return bits;
}

}  // namespace

void UniformLinker::link(std::span<LinkedStage> stages, Arena& arena) {
  for (const LinkedStage& stage : stages) {
    if (program_.es) {
      check_declared_blocks(stage, Storage::kUniform, "uniform blocks", kMaxStageUniformBlocks);
      check_declared_blocks(stage, Storage::kBuffer, "storage blocks", kMaxStageStorageBlocks);
    }
    for (const Global& global : stage.globals) {
      if (!is_shared_by_stages(global)) continue;
      const Global* earlier = uniforms_.counterpart(global, global.storage);
      if (earlier != nullptr && program_.es) check_same_precision(*earlier, global, stage.language());
      if (earlier != nullptr && program_.es && stage.language().version >= 310) check_same_order(*earlier, global);
      uniforms_.add(global);
    }
  }
  uniforms_.finish(arena);
  std::vector<SharedGlobal> blocks;
  std::vector<SharedGlobal> storage_blocks;
  std::vector<SharedGlobal> counters;
  for (Global& uniform : uniforms_) {
    const StageBits users = stages_using(uniform, stages);
    uniform.active = false;
    if (uniform.is_block()) {
      (uniform.storage == Storage::kUniform ? blocks : storage_blocks).push_back({&uniform, users});
    } else if (uniform.type->has(holds::kAtomicCounter)) {
      counters.push_back({&uniform, users});
    } else if (users != 0 || (uniform.initializer != nullptr && uniform.type->words <= kMaxStageUniformComponents)) {
      // Programs expect to find a uniform that has an initialiser, even if nothing reads it.
      place_in_default_block(uniform, users);
    }
  }
  link_blocks(blocks, Storage::kUniform, packing_, program_);
  link_blocks(storage_blocks, Storage::kBuffer, packing_, program_);
  link_counters(counters, packing_, program_);
  for (LinkedStage& stage : stages) {
    for (Global& own : stage.globals) {
      if (!is_shared_by_stages(own)) continue;
      const Global& uniform = *uniforms_.counterpart(own, own.storage);
      own.type = uniform.type;
      own.word_offset = uniform.word_offset;
      own.first_block = uniform.first_block;
    }
    place_subroutine_uniforms(stage);
  }
  words_read_.resize(program_.default_block.size());
  stage_words_read_ = words_read_;
}

void UniformLinker::place_in_default_block(Global& uniform, StageBits stages) {
  std::vector<uint32_t>& words = program_.default_block;
  if (words.size() + uniform.type->words > kMaxDeclaredUniformComponents) {
    fail_link("with '", uniform.name, "', the uniforms in use are declared with more than the limit of ",
              kMaxDeclaredUniformComponents, " components");
  }
  uniform.active = true;
  uniform.word_offset = static_cast<uint32_t>(words.size());
  if (uniform.initializer != nullptr) {
    const uint32_t* next = uniform.initializer->constant.data();
    for_each_leaf(*uniform.type, [&](const Type& leaf) {
      const uint32_t mask = leaf.is_of(ScalarType::kBool) ? 1 : ~0U;  // A query gives true as 1.
      for (uint32_t i = 0; i < leaf.words; ++i) words.push_back(*next++ & mask);
    });
  }
  for (uint32_t i = 0; uniform.placement.binding >= 0 && i < uniform.type->words; ++i)
    words.push_back(uniform.placement.binding + i);
  words.resize(uniform.word_offset + uniform.type->words);
  in_default_block_.push_back({&uniform, stages});
}

void UniformLinker::place_subroutine_uniforms(LinkedStage& stage) {
  Subroutines& listed = program_.subroutines[static_cast<size_t>(stage.stage)];
  for (const auto& [function, index] : stage.subroutines) {
    listed.functions.resize(std::max<size_t>(listed.functions.size(), index + 1));
    listed.functions[index] = function->name;
  }
  LocationPool locations(kMaxSubroutineUniformLocations);
  for (const Global& uniform : stage.globals) {
    if (uniform.storage == Storage::kSubroutine && uniform.placement.location >= 0)
      locations.reserve(uniform.placement.location, uniform.type->words, uniform.name);
  }
  for (Global& uniform : stage.globals) {
    if (uniform.storage != Storage::kSubroutine) continue;
    const int location = uniform.placement.location >= 0 ? uniform.placement.location
                                                         : locations.take(uniform.type->words, uniform.name);
    if (locations.end() > kMaxSubroutineUniformLocations)
      fail_link("the ", stage_name(stage.stage), " shader exceeds the limit of ", kMaxSubroutineUniformLocations,
                " subroutine uniforms");
    std::vector<uint32_t> compatibles;
    for (const Subroutine& subroutine : stage.subroutines_of(uniform.type->without_array().name))
      compatibles.push_back(subroutine.index);
    if (compatibles.empty()) fail_link("no function has the type of subroutine uniform '", uniform.name, "'");
    uniform.word_offset = static_cast<uint32_t>(program_.default_block.size());
    program_.default_block.resize(uniform.word_offset + uniform.type->words, compatibles[0]);
    for (NamedPart& part : packing_.named_parts(*uniform.type, std::string(uniform.name), {})) {
      listed.uniforms.push_back({std::move(part.name), part.type->length, location + static_cast<int>(part.offset),
                                 uniform.word_offset + part.offset, compatibles});
    }
  }
  listed.locations = locations.end();
}

int UniformLinker::unit_index(uint32_t unit_word, ValueType type, ir::Stage stage, bool fetches) {
  std::vector<Sampler>& units = type.is_image() ? program_.images : program_.samplers;
  const auto index = std::ranges::find(units, unit_word, &Sampler::unit_word) - units.begin();
  if (index == std::ssize(units)) units.push_back({.type = type, .unit_word = unit_word});
  units[index].stages |= stage_bit(stage);
  units[index].is_fetched |= fetches;
  const auto in_stage = [&](const Sampler& unit) { return (unit.stages & stage_bit(stage)) != 0; };
  if (const int limit = type.is_image() ? kMaxStageImageUniforms : kMaxStageTextureUnits;
      std::ranges::count_if(units, in_stage) > limit) {
    fail_link("the ", stage_name(stage), " shader exceeds the limit of ", limit,
              type.is_image() ? " images" : " samplers");
  }
  return static_cast<int>(index);
}

void UniformLinker::note_read(uint32_t first_word, uint32_t last_word) {
  std::fill(stage_words_read_.begin() + first_word, stage_words_read_.begin() + last_word + 1, true);
}

void UniformLinker::end_stage(ir::Stage stage) {
  int64_t components = 0;
  for (const auto& [uniform, stages] : in_default_block_) {
    uint32_t uncounted = uniform->word_offset;
    for (uint32_t word = uniform->word_offset; word < uniform->word_offset + uniform->type->words; ++word) {
      if (!stage_words_read_[word]) continue;
      // OpenGL ES counts an array up to its last active element.
      if (!uniform->builtin) components += program_.es ? word + 1 - uncounted : 1;
      uncounted = word + 1;
      words_read_[word] = true;
      stage_words_read_[word] = false;
    }
  }
  if (components > kMaxStageUniformComponents) {
    fail_link("the ", stage_name(stage), " shader uses ", components, " uniform components, over the limit of ",
              kMaxStageUniformComponents);
  }
}

uint32_t UniformLinker::elements_read(const Uniform& uniform) const {
  const uint32_t element_words = uniform.type.words();
  uint32_t words = std::max(uniform.array_size, 1U) * element_words;
  while (words > 0 && !words_read_[uniform.word_offset + words - 1]) --words;
  return (words + element_words - 1) / element_words;
}

// An array is listed up to its last active element (section 7.3.1.1), and built-in state only where it is read.
void UniformLinker::list_default_block() {
  LocationPool locations(kMaxUniformLocations);
  for (const Global& uniform : uniforms_) {
    const int first = uniform.placement.location;
    if (first < 0) continue;
    const uint32_t count = uniform_location_count(uniform);
    locations.reserve(first, count, uniform.name);
    for (uint32_t i = 0; !uniform.active && i < count; ++i)
      program_.inactive_locations.push_back(first + static_cast<int>(i));
  }
  for (const auto& [global, stages] : in_default_block_) {
    int next_location = global->placement.location;
    const bool stays_whole = global->initializer != nullptr || next_location >= 0 ||
                             (global->type->is_array() && global->type->element->is_array());
    for (NamedPart& part : packing_.named_parts(*global->type, std::string(global->name), {}, global->word_offset)) {
      Uniform uniform{.name = std::move(part.name),
                      .type = part.type->without_array().value,
                      .array_size = part.type->length,
                      .stages = stages,
                      .word_offset = part.offset};
      if (global->builtin && elements_read(uniform) == 0) continue;
      if (uniform.array_size > 0 && !stays_whole && uniform.type.opaque == Opaque::kNone)
        uniform.array_size = std::max(elements_read(uniform), 1U);
      const uint32_t elements = std::max(uniform.array_size, 1U);
      if (next_location >= 0) {
        uniform.location = std::exchange(next_location, next_location + elements);
      } else if (!global->builtin) {
        uniform.location = locations.take(elements, uniform.name);
      }
      program_.uniforms.push_back(std::move(uniform));
    }
  }
  program_.uniform_locations = locations.end();
}

void UniformLinker::list_builtin_state() {
  for (const Global& uniform : uniforms_) {
    if (!uniform.builtin || !uniform.active) continue;
    uint32_t word = uniform.word_offset;
    for (uint32_t element = 0; element < uniform.type->element_count(); ++element) {
      for (const BuiltinState state : uniform.states) {
        const auto first = words_read_.begin() + word;
        const auto last = first + state_words(state);
        if (std::find(first, last, true) != last) {
          program_.builtin_uniforms.push_back({state, static_cast<uint8_t>(uniform.state_index + element), word});
        }
        word += state_words(state);
      }
    }
  }
}

}  // namespace penumbra::glsl

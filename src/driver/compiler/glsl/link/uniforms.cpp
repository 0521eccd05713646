// GL 3.3, sections 2.11.4 and 2.11.5.
#include "glsl/link/uniforms.hpp"

#include <algorithm>
#include <string>

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

constexpr uint32_t kBytesPerWord = 4;

uint32_t element_count(const Type& type) { return type.is_array() ? type.length : 1; }

// GLSL ES 1.00 lets a declaration that is not used differ.
void check_same_precision(const Global& earlier, const Global& later, bool must_be_used) {
  if (must_be_used && !(earlier.used && later.used)) return;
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

StageBits stages_using(const Global& uniform, std::span<const LinkedStage> stages) {
  StageBits bits = 0;
  for (const LinkedStage& stage : stages) {
    const Global* own = stage.globals.counterpart(uniform, Storage::kUniform);
    if (own != nullptr && own->active) bits |= stage_bit(stage.stage);
  }
  return bits;
}

}  // namespace

void UniformLinker::link(std::span<LinkedStage> stages, Arena& arena) {
  for (const LinkedStage& stage : stages) {
    for (const Global& global : stage.globals) {
      if (global.storage != Storage::kUniform) continue;
      const Global* earlier = uniforms_.counterpart(global, Storage::kUniform);
      if (earlier != nullptr && program_.es)
        check_same_precision(*earlier, global, stage.shaders[0]->language.is_es100());
      uniforms_.add(global);
    }
  }
  uniforms_.finish(arena);
  for (const LinkedStage& stage : stages) check_block_count(stage);
  // A block that nothing uses is listed too, unless it would take the program past a limit.
  int64_t spare_blocks = kMaxCombinedUniformBlocks;
  for (const Global& uniform : uniforms_)
    if (uniform.is_block() && stages_using(uniform, stages) != 0) spare_blocks -= element_count(*uniform.type);
  const auto spares_room_for = [&](const Global& block) {
    return block_bytes(block) <= kMaxUniformBlockSize && (spare_blocks -= element_count(*block.type)) >= 0;
  };
  for (Global& uniform : uniforms_) {
    const StageBits users = stages_using(uniform, stages);
    if (!uniform.is_block()) {
      // Programs expect to find a uniform that has an initialiser, even if nothing reads it.
      if (users != 0 || (uniform.initializer != nullptr && uniform.type->scalars <= kMaxStageUniformComponents))
        place_in_default_block(uniform, users);
    } else if (users != 0 || (uniform.block_layout != BlockLayout::kPacked && spares_room_for(uniform))) {
      place_block(uniform, users);
    }
    for (const LinkedStage& stage : stages) {
      Global* own = stage.globals.counterpart(uniform, Storage::kUniform);
      if (own == nullptr) continue;
      own->type = uniform.type;
      own->word_offset = uniform.word_offset;
      own->first_block = uniform.first_block;
    }
  }
  words_read_.resize(program_.default_block.size());
  stage_words_read_ = words_read_;
}

void UniformLinker::check_block_count(const LinkedStage& stage) const {
  uint64_t blocks = 0;
  for (const Global& global : stage.globals) {
    if (global.storage == Storage::kUniform && global.active && global.is_block())
      blocks += element_count(*uniforms_.counterpart(global, Storage::kUniform)->type);
  }
  if (blocks > kMaxStageUniformBlocks) {
    fail_link("the ", stage_name(stage.stage), " shader uses ", blocks, " uniform blocks, over the limit of ",
              kMaxStageUniformBlocks);
  }
}

void UniformLinker::place_in_default_block(Global& uniform, StageBits stages) {
  std::vector<uint32_t>& words = program_.default_block;
  if (words.size() + uniform.type->scalars > kMaxDeclaredUniformComponents) {
    fail_link("with '", uniform.name, "', the uniforms in use are declared with more than the limit of ",
              kMaxDeclaredUniformComponents, " components");
  }
  uniform.active = true;
  uniform.word_offset = static_cast<uint32_t>(words.size());
  if (uniform.initializer != nullptr) {
    const uint32_t* next = uniform.initializer->constant.data();
    for_each_leaf(*uniform.type, [&](const Type& leaf) {
      const uint32_t mask = leaf.is_of(ScalarType::kBool) ? 1 : ~0U;  // A query gives true as 1.
      for (uint32_t i = 0; i < leaf.scalars; ++i) words.push_back(*next++ & mask);
    });
  }
  words.resize(uniform.word_offset + uniform.type->scalars);
  in_default_block_.emplace_back(&uniform, stages);
}

// Exact, unless the type's count of scalars has stopped.
uint64_t UniformLinker::block_bytes(const Global& block) const {
  const Type& type = block.type->without_array();
  return uint64_t{type.scalars == kMostCountedScalars ? type.scalars : packing_.size(type, Form::kColumnMajor)} *
         kBytesPerWord;
}

void UniformLinker::place_block(Global& block, StageBits stages) {
  const Type& type = block.type->without_array();
  if (block_bytes(block) > kMaxUniformBlockSize)
    fail_link("uniform block '", type.name, "' exceeds the limit of ", kMaxUniformBlockSize, " bytes");
  UniformBlock listed{.size_bytes = static_cast<uint32_t>(block_bytes(block)), .stages = stages};
  if (program_.blocks.size() + element_count(*block.type) > kMaxCombinedUniformBlocks) {
    fail_link("the program exceeds the limit of ", kMaxCombinedUniformBlocks, " uniform blocks");
  }
  block.first_block = static_cast<int>(program_.blocks.size());
  const auto first = static_cast<uint32_t>(program_.uniforms.size());
  list_parts(type, block.name.empty() ? "" : type.name, {.stages = stages, .block = block.first_block});
  for (uint32_t i = first; i < program_.uniforms.size(); ++i) listed.uniforms.push_back(i);
  for (uint32_t i = 0; i < element_count(*block.type); ++i) {
    listed.name = block.type->is_array() ? concat(type.name, "[", i, "]") : concat(type.name);
    program_.blocks.push_back(listed);
  }
}

void UniformLinker::list_parts(const Type& type, std::string_view name, const Uniform& common) {
  const bool in_block = common.block >= 0;
  for (NamedPart& part : packing_.named_parts(type, std::string(name), in_block ? Form::kColumnMajor : Form::kTight)) {
    Uniform& uniform = program_.uniforms.emplace_back(common);
    uniform.name = std::move(part.name);
    uniform.type = part.type->without_array().value;
    uniform.array_size = part.type->length;
    if (!in_block) {
      uniform.word_offset += part.offset;
      continue;
    }
    uniform.byte_offset = part.offset * kBytesPerWord;
    if (part.type->is_array()) uniform.array_stride_bytes = packing_.stride(*part.type, part.form) * kBytesPerWord;
    if (uniform.type.is_matrix()) uniform.matrix_stride_bytes = 4 * kBytesPerWord;
    uniform.row_major = uniform.type.is_matrix() && part.form == Form::kRowMajor;
  }
}

int UniformLinker::texture_index(uint32_t unit_word, ValueType type, ir::Stage stage, ir::LookupKind kind) {
  std::vector<Sampler>& samplers = program_.samplers;
  const auto index = std::ranges::find(samplers, unit_word, &Sampler::unit_word) - samplers.begin();
  if (index == std::ssize(samplers)) samplers.push_back({.type = type, .unit_word = unit_word});
  samplers[index].stages |= stage_bit(stage);
  samplers[index].is_fetched |= kind == ir::LookupKind::kFetch;
  const auto in_stage = [&](const Sampler& sampler) { return (sampler.stages & stage_bit(stage)) != 0; };
  if (std::ranges::count_if(samplers, in_stage) > kMaxStageTextureUnits) {
    fail_link("the ", stage_name(stage), " shader exceeds the limit of ", kMaxStageTextureUnits, " samplers");
  }
  return static_cast<int>(index);
}

void UniformLinker::note_read(uint32_t first_word, uint32_t last_word) {
  std::fill(stage_words_read_.begin() + first_word, stage_words_read_.begin() + last_word + 1, true);
}

void UniformLinker::end_stage(ir::Stage stage) {
  int64_t components = 0;
  for (const auto& [uniform, stages] : in_default_block_) {
    for (uint32_t word = uniform->word_offset; word < uniform->word_offset + uniform->type->scalars; ++word) {
      if (!stage_words_read_[word]) continue;
      components += uniform->builtin ? 0 : 1;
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

// An array is listed up to its last active element (section 2.11.4), and built-in state only where it is read.
void UniformLinker::list_default_block() {
  std::vector<Uniform>& listed = program_.uniforms;
  for (const auto& [global, stages] : in_default_block_) {
    const auto first = std::ssize(listed);
    list_parts(*global->type, global->name,
               {.stages = stages, .builtin = global->builtin, .word_offset = global->word_offset});
    if (global->initializer != nullptr) continue;
    const auto is_unread_state = [&](const Uniform& part) { return part.builtin && elements_read(part) == 0; };
    listed.erase(std::remove_if(listed.begin() + first, listed.end(), is_unread_state), listed.end());
    for (Uniform& part : std::span(listed).subspan(first)) {
      if (part.array_size > 0 && !part.type.is_sampler()) part.array_size = std::max(elements_read(part), 1U);
    }
  }
}

void UniformLinker::list_builtin_state() {
  for (const Global& uniform : uniforms_) {
    if (!uniform.builtin || !uniform.active) continue;
    uint32_t word = uniform.word_offset;
    for (uint32_t element = 0; element < element_count(*uniform.type); ++element) {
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

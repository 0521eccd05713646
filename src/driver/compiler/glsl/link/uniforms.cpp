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
  for (const LinkedStage& stage : stages) check_limits(stage);
  for (Global& uniform : uniforms_) {
    const StageBits users = stages_using(uniform, stages);
    if (!uniform.is_block()) {
      // Programs expect to find a uniform that has an initialiser, even if nothing reads it.
      if (users != 0 || (uniform.initializer != nullptr && uniform.type->scalars <= kMaxUniformComponents))
        place_in_default_block(uniform, users);
    } else if (users != 0 || uniform.block_layout != BlockLayout::kPacked) {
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
}

void UniformLinker::check_limits(const LinkedStage& stage) const {
  uint64_t components = 0;
  uint64_t blocks = 0;
  for (const Global& global : stage.globals) {
    if (global.storage != Storage::kUniform || !global.active || global.builtin) continue;
    const Type& type = *uniforms_.counterpart(global, Storage::kUniform)->type;
    if (global.is_block()) {
      blocks += element_count(type);
    } else if (!type.without_array().is_sampler() || element_count(type) > kMaxCombinedTextureImageUnits) {
      components += type.scalars;
    }
  }
  if (components > kMaxUniformComponents) {
    fail_link("the ", stage_name(stage.stage), " shader uses ", components, " uniform components, over the limit of ",
              kMaxUniformComponents);
  }
  if (blocks > kMaxUniformBlocks) {
    fail_link("the ", stage_name(stage.stage), " shader uses ", blocks, " uniform blocks, over the limit of ",
              kMaxUniformBlocks);
  }
}

void UniformLinker::place_in_default_block(Global& uniform, StageBits stages) {
  std::vector<uint32_t>& words = program_.default_block;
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
  list_parts(*uniform.type, uniform.name,
             {.stages = stages, .builtin = uniform.builtin, .word_offset = uniform.word_offset});
}

void UniformLinker::place_block(Global& block, StageBits stages) {
  const Type& type = block.type->without_array();
  UniformBlock listed{.size_bytes = packing_.size(type, Form::kColumnMajor) * kBytesPerWord, .stages = stages};
  if (listed.size_bytes > kMaxUniformBlockBytes) {
    fail_link("uniform block '", type.name, "' has ", listed.size_bytes, " bytes, over the limit of ",
              kMaxUniformBlockBytes);
  }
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

int UniformLinker::texture_index(uint32_t unit_word, ValueType type, ir::Stage stage) {
  std::vector<Sampler>& samplers = program_.samplers;
  const auto index = std::ranges::find(samplers, unit_word, &Sampler::unit_word) - samplers.begin();
  if (index == std::ssize(samplers)) samplers.push_back({.type = type, .unit_word = unit_word});
  samplers[index].stages |= stage_bit(stage);
  const auto in_stage = [&](const Sampler& sampler) { return (sampler.stages & stage_bit(stage)) != 0; };
  if (std::ranges::count_if(samplers, in_stage) > kMaxTextureImageUnits) {
    fail_link("the ", stage_name(stage), " shader exceeds the limit of ", kMaxTextureImageUnits, " samplers");
  }
  return static_cast<int>(index);
}

void UniformLinker::note_read(uint32_t first_word, uint32_t last_word) {
  std::fill(words_read_.begin() + first_word, words_read_.begin() + last_word + 1, true);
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

// A subscript known only at run time becomes an address where the IR has one, and a chain of selects elsewhere.
#include "glsl/lower/memory.hpp"

#include <algorithm>
#include <utility>

#include "glsl/builtin/variables.hpp"
#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

uint32_t max_run_time_offset(const Place& place) {
  uint32_t sum = 0;
  for (const Subscript& subscript : place.subscripts) sum += (subscript.count - 1) * subscript.stride;
  return sum;
}

Subscript subscript_among(const std::array<uint32_t, 4>& components, uint32_t count, ir::Uint index) {
  Subscript subscript{components[0], components[0] + 1, 1};
  for (uint32_t i = 1; i < count; ++i) {
    subscript.index = select(index == i, ir::Uint(components[i]), subscript.index);
    subscript.count = std::max(subscript.count, components[i] + 1);
  }
  return subscript;
}

}  // namespace

ir::Uint run_time_offset(const Place& place) {
  std::optional<ir::Uint> sum;
  for (const auto& [index, count, stride] : place.subscripts) {
    const ir::Uint term = stride == 1 ? index : index * stride;
    sum = sum ? *sum + term : term;
  }
  return sum.value_or(0U);
}

void normalize_booleans(const Type& type, Values& words) {
  if (!type.has(holds::kBool)) return;
  size_t next = 0;
  for_each_leaf(type, [&](const Type& leaf) {
    for (const size_t end = next + leaf.words; next < end; ++next) {
      if (leaf.is_of(ScalarType::kBool)) words[next] = ir::Int(words[next]) != 0;
    }
  });
}

void Memory::charge(size_t steps) {
  steps_ += steps;
  if (steps_ > kMaxLoweringSteps) {
    fail_link("with every call inlined, the ", stage_name(builder_.stage()), " shader exceeds the limit of ",
              kMaxLoweringSteps, " steps");
  }
  if (builder_.too_large()) {
    fail_link("with every call inlined, the ", stage_name(builder_.stage()), " shader exceeds the limit of ",
              ir::kMaxInstructions, " instructions, ", ir::kMaxArrayWords, " components in arrays, or ",
              ir::kMaxNesting, " levels of control flow");
  }
}

Place Memory::make_backing(const Type& type, Backing backing) {
  constexpr size_t kStepsPerBacking = 4;
  charge(kStepsPerBacking + backing.values.size());
  return {.backing = &backings_.emplace_back(std::move(backing)), .type = &type};
}

Place Memory::hold(const Type& type, Values values) {
  const bool is_constant = std::ranges::all_of(values, &ir::Value::is_constant);
  return make_backing(type, {.is_constant = is_constant, .values = std::move(values)});
}

Place Memory::hold_constant(const Type& type, std::span<const uint32_t> words) {
  Backing*& backing = constants_[{words.data(), words.size()}];
  if (backing == nullptr) backing = hold(type, constant_values(words)).backing;
  return {.backing = backing, .type = &type};
}

Place Memory::make_variables(const Type& type) {
  charge(type.words);
  Backing backing{.kind = Backing::Kind::kVariables};
  for (uint32_t i = 0; i < type.words; ++i) backing.variables.push_back(builder_.variable());
  return make_backing(type, std::move(backing));
}

Place Memory::make_array(const Type& type) {
  return make_backing(type, {.kind = Backing::Kind::kArray, .array = builder_.array(type.words)});
}

Place Memory::interface(const Global& global) {
  using enum Backing::Kind;
  const Type& type = *global.type;
  const bool is_patch_output = global.storage == Storage::kOut && builder_.stage() == ir::Stage::kTessControl;
  if (global.storage == Storage::kIn || is_patch_output) {
    return make_backing(type, {.kind = is_patch_output ? kPatchOutputs : kInputs,
                               .slots = global.slots,
                               .vertices = global.per_vertex ? &type : nullptr});
  }
  if (global.storage == Storage::kOut) {
    Backing backing{.kind = kVariables};
    for (const ir::Slot slot : global.slots) backing.variables.push_back(ir::Builder::output_variable(slot));
    return make_backing(type, std::move(backing));
  }
  const bool is_shared = global.storage == Storage::kShared;
  Backing backing{.kind = global.is_block() ? kUniformBlock : kDefaultBlock};
  if (global.storage == Storage::kBuffer) backing = {.kind = kMemory, .space = ir::Space::kStorageBlocks};
  if (type.has(holds::kAtomicCounter)) backing = {.kind = kMemory, .space = ir::Space::kAtomicCounters};
  if (is_shared) backing = {.kind = kMemory, .space = ir::Space::kShared};
  Place place = make_backing(type, std::move(backing));
  if (global.is_block()) place.form = form_of_block(global);
  place.block = is_shared ? static_cast<int>(builder_.shared(type.words).index) : global.first_block;
  place.offset = global.word_offset;
  return place;
}

Place Memory::member(Place whole, uint32_t member) {
  const Type& type = *whole.type;
  whole.offset += packing_.member_offset(type, member, whole.form);
  whole.form = form_of_member(type, member, whole.form);
  whole.type = type.members[member].type;
  return whole;
}

Place Memory::element(Place whole, ir::Uint index) {
  const Type& type = *whole.type;
  const uint32_t count = index_count(type);
  const Backing& backing = *whole.backing;
  whole.type = indexed_type(type);
  if (&type == backing.vertices && !index.is_constant()) {
    whole.vertex = ir::Int(index);
    return whole;
  }
  const bool chooses_block = whole.type->without_array().is_block && !whole.form.is_tight();
  // The IR bounds each access to memory, and is quicker if it sees the subscript as it is.
  if (backing.kind != Backing::Kind::kMemory || chooses_block)
    index = count == 1 ? ir::Uint() : min(index, ir::Uint(count - 1));
  if (chooses_block) {
    if (index.is_constant()) {
      whole.block += static_cast<int>(index.bits() * whole.type->element_count());
    } else {
      whole.block_subscripts.push_back({index, count, whole.type->element_count()});
    }
    return whole;
  }
  const Subscript subscript = whole.components ? subscript_among(*whole.components, count, index)
                                               : Subscript{index, count, packing_.stride(type, whole.form)};
  if (subscript.index.is_constant()) {
    whole.offset += subscript.index.bits() * subscript.stride;
  } else {
    whole.subscripts.push_back(subscript);
  }
  whole.components.reset();
  if (type.is_matrix() && whole.form.row_major) {
    const uint32_t stride = Packing::matrix_stride(type, whole.form);
    whole.components = {0, stride, 2 * stride, 3 * stride};
  }
  return whole;
}

Place Memory::swizzle(Place whole, const Type& type, std::array<uint8_t, 4> letters) {
  std::array<uint32_t, 4> components{};
  for (uint32_t i = 0; i < type.value.rows; ++i)
    components[i] = whole.components ? (*whole.components)[letters[i]] : letters[i] * type.value.component_words();
  whole.components = components;
  whole.type = &type;
  return whole;
}

std::vector<Memory::Choice> Memory::choices(std::span<const Subscript> subscripts, uint32_t words) {
  std::vector<Choice> found = {{0, true}};
  for (const auto& [index, count, stride] : subscripts) {
    charge(found.size() * count * (1 + words));
    std::vector<Choice> longer;
    for (const Choice& outer : found) {
      for (uint32_t i = 0; i < count; ++i) {
        longer.push_back(
            {outer.offset + (i * stride), outer.chosen.is_constant() ? index == i : outer.chosen & (index == i)});
      }
    }
    found = std::move(longer);
  }
  return found;
}

// Unrolling a loop often leaves just one branch.
Values Memory::for_each_choice(std::span<const Subscript> subscripts, const Type& type,
                               const std::function<Values(uint32_t)>& action) {
  if (subscripts.empty()) return action(0);
  const Place result = make_variables(type);
  for (const auto& [offset, chosen] : choices(subscripts, type.words)) {
    builder_.begin_if(chosen);
    store(result, action(offset));
    builder_.end();
  }
  return load(result);
}

std::vector<uint32_t> Memory::word_offsets(const Place& place) {
  const Type& type = *place.type;
  charge(size_t{type.words} * (1 + type.depth));
  std::vector<uint32_t> offsets;
  offsets.reserve(type.words);
  if (!place.components) {
    packing_.word_offsets(type, place.form, place.offset, offsets);
  } else {
    const uint32_t width = type.value.component_words();
    for (uint32_t i = 0; i < type.words; ++i)
      offsets.push_back(place.offset + (*place.components)[i / width] + (i % width));
  }
  return offsets;
}

Values Memory::load(const Place& place) {
  const std::vector<uint32_t> offsets = word_offsets(place);
  Backing& backing = *place.backing;
  if (backing.kind == Backing::Kind::kDefaultBlock) return load_words(place, offsets);
  if (backing.kind == Backing::Kind::kUniformBlock || backing.kind == Backing::Kind::kMemory)
    return load_from_buffer(place, offsets);
  const bool from_table = backing.is_constant && !place.subscripts.empty();
  if (!from_table && backing.kind != Backing::Kind::kArray)
    return load_by_selecting(place, offsets, [&](uint32_t offset) { return load_word(place, offset); });
  if (from_table && !backing.table) {
    std::vector<uint32_t> words(backing.values.size());
    std::ranges::transform(backing.values, words.begin(), &ir::Value::bits);
    backing.table = builder_.table(words);
  }
  const ir::Uint start = run_time_offset(place);
  Values values;
  for (const uint32_t offset : offsets) {
    const ir::Int index(start + offset);
    values.push_back(from_table ? builder_.load(*backing.table, index) : builder_.load(backing.array, index));
  }
  return values;
}

Values Memory::load_words(const Place& place, std::span<const uint32_t> offsets) {
  const ir::Int start(run_time_offset(place));
  const uint32_t reach = max_run_time_offset(place);
  Values words = generate(offsets.size(), [&](size_t i) { return builder_.uniform(offsets[i], start, reach); });
  uniforms_.note_read(std::ranges::min(offsets), std::ranges::max(offsets) + reach);
  normalize_booleans(*place.type, words);
  return words;
}

template <typename Read>
Values Memory::load_by_selecting(const Place& place, std::span<const uint32_t> offsets, const Read& read) {
  if (place.subscripts.empty()) return generate(offsets.size(), [&](size_t i) { return read(offsets[i]); });
  Values values(offsets.size());
  for (const auto& [start, chosen] : choices(place.subscripts, place.type->words)) {
    for (size_t i = 0; i < offsets.size(); ++i) {
      const ir::Value value = read(start + offsets[i]);
      values[i] = start == 0 ? value : select(chosen, value, values[i]);
    }
  }
  return values;
}

ir::Value Memory::load_word(const Place& place, uint32_t offset) {
  const Backing& backing = *place.backing;
  if (backing.kind == Backing::Kind::kValues) return backing.values[offset];
  if (backing.kind == Backing::Kind::kVariables) return builder_.load(backing.variables[offset]);
  if (backing.slots.empty()) return {};
  return load_input(place, backing.slots[offset % backing.slots.size()],
                    static_cast<uint32_t>(offset / backing.slots.size()));
}

// `vertex` counts unless the place chooses one at run time.
ir::Value Memory::load_input(const Place& place, ir::Slot slot, uint32_t vertex) {
  const ir::Int chosen = place.vertex.value_or(static_cast<int32_t>(vertex));
  if (place.backing->kind == Backing::Kind::kPatchOutputs) return builder_.patch_output(slot, chosen);
  if (place.vertex || (place.backing->vertices != nullptr && builder_.stage() != ir::Stage::kGeometry))
    return builder_.vertex_input(slot, chosen);
  if (slot < kGlobalIdSlot) return builder_.input(slot, static_cast<int>(vertex));
  const int axis = slot - kGlobalIdSlot;
  return ir::Uint(builder_.input(ir::slot::kWorkGroupId + axis)) * builder_.layout().group_size[axis] +
         ir::Uint(builder_.input(ir::slot::kLocalId + axis));
}

Values Memory::interpolate(const Place& place, const std::function<ir::Value(ir::Slot)>& read) {
  const std::span<const ir::Slot> slots = place.backing->slots;
  return load_by_selecting(place, word_offsets(place),
                           [&](uint32_t offset) { return slots.empty() ? ir::Value() : read(slots[offset]); });
}

void Memory::store(const Place& place, const Values& values) {
  const std::vector<uint32_t> offsets = word_offsets(place);
  const Backing& backing = *place.backing;
  if (backing.kind == Backing::Kind::kMemory) return store_to_buffer(place, offsets, values);
  if (backing.kind == Backing::Kind::kArray) {
    const ir::Uint start = run_time_offset(place);
    for (size_t i = 0; i < offsets.size(); ++i) builder_.store(backing.array, ir::Int(start + offsets[i]), values[i]);
  } else if (backing.kind == Backing::Kind::kPatchOutputs) {
    // In branches, since another invocation may be writing the other elements.
    for_each_choice(place.subscripts, *void_type(), [&](uint32_t start) {
      for (size_t i = 0; i < offsets.size(); ++i)
        builder_.set_patch_output(backing.slots[(start + offsets[i]) % backing.slots.size()], values[i]);
      return Values();
    });
  } else if (place.subscripts.empty()) {
    for (size_t i = 0; i < offsets.size(); ++i) builder_.store(backing.variables[offsets[i]], values[i]);
  } else {
    for (const auto& [start, chosen] : choices(place.subscripts, place.type->words)) {
      for (size_t i = 0; i < offsets.size(); ++i) {
        const ir::Variable variable = backing.variables[start + offsets[i]];
        builder_.store(variable, select(chosen, values[i], builder_.load(variable)));
      }
    }
  }
}

}  // namespace penumbra::glsl

// A subscript known only at run time becomes an address where the IR has one, and a chain of selects elsewhere.
#include "glsl/lower/memory.hpp"

#include <algorithm>
#include <utility>

#include "glsl/limits.hpp"

namespace penumbra::glsl {
namespace {

ir::Uint run_time_offset(const Place& place) {
  std::optional<ir::Uint> sum;
  for (const auto& [index, count, stride] : place.subscripts) {
    const ir::Uint term = stride == 1 ? index : index * stride;
    sum = sum ? *sum + term : term;
  }
  return sum.value_or(0U);
}

uint32_t max_run_time_offset(const Place& place) {
  uint32_t sum = 0;
  for (const Subscript& subscript : place.subscripts) sum += (subscript.count - 1) * subscript.stride;
  return sum;
}

// The API stores true as any word but 0.
void normalize_booleans(const Type& type, Values& words) {
  if (!type.has(holds::kBool)) return;
  size_t next = 0;
  for_each_leaf(type, [&](const Type& leaf) {
    for (const size_t end = next + leaf.scalars; next < end; ++next) {
      if (leaf.is_of(ScalarType::kBool)) words[next] = ir::Int(words[next]) != 0;
    }
  });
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

Place Memory::make_home(const Type& type, Home home) {
  constexpr size_t kStepsPerHome = 4;
  charge(kStepsPerHome + home.values.size());
  return {.home = &homes_.emplace_back(std::move(home)), .type = &type};
}

Place Memory::hold(const Type& type, Values values) {
  const bool is_constant = std::ranges::all_of(values, &ir::Value::is_constant);
  return make_home(type, {.is_constant = is_constant, .values = std::move(values)});
}

Place Memory::hold_constant(const Type& type, std::span<const uint32_t> words) {
  Home*& home = constants_[{words.data(), words.size()}];
  if (home == nullptr) home = hold(type, constant_values(words)).home;
  return {.home = home, .type = &type};
}

Place Memory::make_variables(const Type& type) {
  charge(type.scalars);
  Home home{.kind = Home::Kind::kVariables};
  for (uint32_t i = 0; i < type.scalars; ++i) home.variables.push_back(builder_.variable());
  return make_home(type, std::move(home));
}

Place Memory::make_array(const Type& type) {
  return make_home(type, {.kind = Home::Kind::kArray, .array = builder_.array(type.scalars)});
}

Place Memory::interface(const Global& global) {
  if (global.storage == Storage::kIn)
    return make_home(*global.type, {.kind = Home::Kind::kInputs, .slots = global.slots});
  if (global.storage == Storage::kOut) {
    Home home{.kind = Home::Kind::kVariables};
    for (const ir::Slot slot : global.slots) home.variables.push_back(ir::Builder::output_variable(slot));
    return make_home(*global.type, std::move(home));
  }
  Place place =
      make_home(*global.type, {.kind = global.is_block() ? Home::Kind::kUniformBlock : Home::Kind::kDefaultBlock});
  place.form = global.is_block() ? Form::kColumnMajor : Form::kTight;
  place.block = global.first_block;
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
  whole.type = indexed_type(type);
  index = count == 1 ? ir::Uint() : min(index, ir::Uint(count - 1));
  if (whole.type->is_block && whole.home->kind == Home::Kind::kUniformBlock) {
    whole.block += static_cast<int>(index.bits());  // The checker allows only constants here.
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
  if (type.is_matrix() && whole.form == Form::kRowMajor) whole.components = {0, 4, 8, 12};
  return whole;
}

Place Memory::swizzle(Place whole, const Type& type, std::array<uint8_t, 4> letters) {
  std::array<uint32_t, 4> components{};
  for (uint32_t i = 0; i < type.scalars; ++i)
    components[i] = whole.components ? (*whole.components)[letters[i]] : letters[i];
  whole.components = components;
  whole.type = &type;
  return whole;
}

std::vector<Memory::Choice> Memory::choices(const Place& place) {
  std::vector<Choice> found = {{0, true}};
  for (const auto& [index, count, stride] : place.subscripts) {
    charge(found.size() * count * (1 + place.type->scalars));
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

std::vector<uint32_t> Memory::scalar_offsets(const Place& place) {
  const Type& type = *place.type;
  charge(size_t{type.scalars} * (1 + type.depth));
  std::vector<uint32_t> offsets;
  offsets.reserve(type.scalars);
  if (!place.components) {
    packing_.scalar_offsets(type, place.form, place.offset, offsets);
  } else {
    for (uint32_t i = 0; i < type.scalars; ++i) offsets.push_back(place.offset + (*place.components)[i]);
  }
  return offsets;
}

Values Memory::load(const Place& place) {
  const std::vector<uint32_t> offsets = scalar_offsets(place);
  Home& home = *place.home;
  if (home.kind == Home::Kind::kDefaultBlock || home.kind == Home::Kind::kUniformBlock)
    return load_words(place, offsets);
  const bool from_table = home.is_constant && !place.subscripts.empty();
  if (!from_table && home.kind != Home::Kind::kArray) return load_by_selecting(place, offsets);
  if (from_table && !home.table) {
    std::vector<uint32_t> words(home.values.size());
    std::ranges::transform(home.values, words.begin(), &ir::Value::bits);
    home.table = builder_.table(words);
  }
  const ir::Uint start = run_time_offset(place);
  Values values;
  for (const uint32_t offset : offsets) {
    const ir::Int index(start + offset);
    values.push_back(from_table ? builder_.load(*home.table, index) : builder_.load(home.array, index));
  }
  return values;
}

Values Memory::load_words(const Place& place, std::span<const uint32_t> offsets) {
  const bool in_block = place.home->kind == Home::Kind::kUniformBlock;
  const ir::Int start(run_time_offset(place));
  const uint32_t reach = max_run_time_offset(place);
  Values words;
  words.reserve(offsets.size());
  for (const uint32_t offset : offsets) {
    words.push_back(in_block ? builder_.block_word(place.block, offset, start)
                             : builder_.uniform(offset, start, reach));
  }
  if (!in_block) uniforms_.note_read(std::ranges::min(offsets), std::ranges::max(offsets) + reach);
  normalize_booleans(*place.type, words);
  return words;
}

Values Memory::load_by_selecting(const Place& place, std::span<const uint32_t> offsets) {
  Values values(offsets.size());
  for (const auto& [start, chosen] : choices(place)) {
    for (size_t i = 0; i < offsets.size(); ++i) {
      const ir::Value value = load_scalar(*place.home, start + offsets[i]);
      values[i] = start == 0 ? value : select(chosen, value, values[i]);
    }
  }
  return values;
}

ir::Value Memory::load_scalar(const Home& home, uint32_t offset) {
  if (home.kind == Home::Kind::kValues) return home.values[offset];
  if (home.kind == Home::Kind::kVariables) return builder_.load(home.variables[offset]);
  if (home.slots.empty()) return {};
  return builder_.input(home.slots[offset % home.slots.size()], static_cast<int>(offset / home.slots.size()));
}

void Memory::store(const Place& place, const Values& values) {
  const std::vector<uint32_t> offsets = scalar_offsets(place);
  const Home& home = *place.home;
  if (home.kind == Home::Kind::kArray) {
    const ir::Uint start = run_time_offset(place);
    for (size_t i = 0; i < offsets.size(); ++i) builder_.store(home.array, ir::Int(start + offsets[i]), values[i]);
    return;
  }
  for (const auto& [start, chosen] : choices(place)) {
    for (size_t i = 0; i < offsets.size(); ++i) {
      const ir::Variable variable = home.variables[start + offsets[i]];
      builder_.store(variable,
                     place.subscripts.empty() ? values[i] : select(chosen, values[i], builder_.load(variable)));
    }
  }
}

}  // namespace penumbra::glsl
